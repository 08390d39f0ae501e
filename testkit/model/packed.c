// Instructions on parts of a word.

#include <stdlib.h>

#include "model.h"

#define DOT_PRODUCTS(signs, a_sign, b_sign)                                                                            \
    uint32_t nvvm_idp4a_##signs(uint32_t a, uint32_t b, uint32_t sum) {                                                \
        for (int i = 0; i < 32; i += 8) sum += (a_sign char)(a >> i) * (b_sign char)(b >> i);                          \
        return sum;                                                                                                    \
    }                                                                                                                  \
    uint32_t nvvm_idp2a_##signs(uint32_t a, uint32_t b, int high, uint32_t sum) {                                      \
        if (high & 1) b >>= 16;                                                                                        \
        return sum + (a_sign short)a * (b_sign char)b + (a_sign short)(a >> 16) * (b_sign char)(b >> 8);               \
    }
DOT_PRODUCTS(s_s, signed, signed)
DOT_PRODUCTS(s_u, signed, unsigned)
DOT_PRODUCTS(u_s, unsigned, signed)
DOT_PRODUCTS(u_u, unsigned, unsigned)

static uint32_t byte_distance(uint32_t a, uint32_t b, int at) { return abs((uint8_t)(a >> at) - (uint8_t)(b >> at)); }

uint32_t asm_vabsdiff4_u32_u32_u32(uint32_t a, uint32_t b, uint32_t) {
    uint32_t result = 0;
    for (int at = 0; at < 32; at += 8) result |= byte_distance(a, b, at) << at;
    return result;
}

uint32_t asm_vabsdiff4_u32_u32_u32_add(uint32_t a, uint32_t b, uint32_t sum) {
    for (int at = 0; at < 32; at += 8) sum += byte_distance(a, b, at);
    return sum;
}

uint32_t nvvm_mul24_ui(uint32_t a, uint32_t b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
uint32_t nvvm_mul24_i(uint32_t a, uint32_t b) { return (int64_t)((int32_t)(a << 8) >> 8) * ((int32_t)(b << 8) >> 8); }

uint32_t nvvm_fshl_clamp_i32(uint32_t high, uint32_t low, uint32_t count) {
    return ((uint64_t)high << 32 | low) << (count < 32 ? count : 32) >> 32;
}

uint32_t nvvm_fshr_clamp_i32(uint32_t high, uint32_t low, uint32_t count) {
    return ((uint64_t)high << 32 | low) >> (count < 32 ? count : 32);
}

int32_t nvvm_fns(uint32_t mask, int32_t at, int32_t n) {
    if (n == 0) return mask >> at & 1 ? at : -1;
    for (int left = abs(n); at >= 0 && at < 32; at += n > 0 ? 1 : -1)
        if (mask >> at & 1 && --left == 0) return at;
    return -1;
}
