// Integer instructions, and the multi-word sequences that libdevice writes in assembly.

#include "model.h"

typedef unsigned __int128 Wide;

int32_t nvvm_mulhi_i(int32_t a, int32_t b) { return (int64_t)a * b >> 32; }
uint32_t nvvm_mulhi_ui(uint32_t a, uint32_t b) { return (uint64_t)a * b >> 32; }
int64_t nvvm_mulhi_ll(int64_t a, int64_t b) { return (__int128)a * b >> 64; }
uint64_t nvvm_mulhi_ull(uint64_t a, uint64_t b) { return (Wide)a * b >> 64; }

uint32_t nvvm_sad_i(int32_t a, int32_t b, uint32_t c) { return c + (a < b ? (int64_t)b - a : (int64_t)a - b); }
uint32_t nvvm_sad_ui(uint32_t a, uint32_t b, uint32_t c) { return c + (a < b ? b - a : a - b); }

// Each nibble of the selector picks a byte; its top bit asks for that byte's sign instead.
uint32_t nvvm_prmt(uint32_t a, uint32_t b, uint32_t selector) {
    uint32_t result = 0;
    for (int i = 0; i < 4; i++, selector >>= 4) {
        int8_t byte = ((uint64_t)b << 32 | a) >> 8 * (selector & 7);
        result |= (uint32_t)(uint8_t)(selector & 8 ? byte >> 7 : byte) << 8 * i;
    }
    return result;
}

uint32_t asm_bfind_shiftamt_u32(uint32_t a) { return a ? __builtin_clz(a) : -1; }

static Wide join(uint64_t low, uint64_t high) { return (Wide)high << 64 | low; }
static Pair split(Wide value) { return (Pair){value, value >> 64}; }

Pair asm_mad_lo_cc_u32__madc_hi_u32(uint32_t a, uint32_t b, uint32_t c) {
    uint64_t sum = (uint64_t)a * b + c;
    return (Pair){(uint32_t)sum, sum >> 32};
}

Pair asm_add_cc_u32__addc_cc_u32__addc_cc_u32__addc_u32(uint64_t a0, uint64_t a1, uint64_t b0, uint64_t b1) {
    return split(join(a0, a1) + join(b0, b1));
}

Pair asm_sub_cc_u32__subc_cc_u32__subc_cc_u32__subc_u32(uint64_t a0, uint64_t a1, uint64_t b0, uint64_t b1) {
    return split(join(a0, a1) - join(b0, b1));
}

Pair asm_mul_lo_u32__mul_hi_u32__mad_lo_cc_u32__madc_hi_u32__mad_lo_cc_u32__madc_hi_cc_u32__madc_hi_u32__mad_lo_cc_u32__addc_u32(
    uint64_t a, uint64_t b) {
    return split((Wide)a * b);
}

Pair asm_mad_lo_cc_u32__madc_hi_cc_u32__madc_hi_u32__mad_lo_cc_u32__madc_hi_cc_u32__madc_hi_u32__mad_lo_cc_u32__madc_lo_cc_u32__addc_u32(
    uint64_t a, uint64_t b, uint64_t c) {
    return split((Wide)a * b + c);
}
