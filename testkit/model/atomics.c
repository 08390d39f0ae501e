// Atomics with a scope. Threads run one at a time, so each is a plain update.

#include "model.h"

static uint16_t add_half(uint16_t a, uint16_t b) {
    return BIT_CAST(uint16_t, (_Float16)(BIT_CAST(_Float16, a) + BIT_CAST(_Float16, b)));
}

static uint16_t add_bfloat(uint32_t a, uint32_t b) {
    uint32_t sum = BIT_CAST(uint32_t, BIT_CAST(float, a << 16) + BIT_CAST(float, b << 16));
    return (sum + 0x7fff + (sum >> 16 & 1)) >> 16;
}

#define UPDATE(name, type, expression)                                                                                 \
    uint64_t asm_atom_##name(type *place, uint64_t bits) {                                                             \
        type old = *place, value = bits;                                                                               \
        *place = (expression);                                                                                         \
        return old;                                                                                                    \
    }
#define ATOMIC(name, ...)                                                                                              \
    UPDATE(sys_##name, __VA_ARGS__) UPDATE(sys_global_##name, __VA_ARGS__)                                             \
    UPDATE(cta_##name, __VA_ARGS__) UPDATE(cta_global_##name, __VA_ARGS__)
#define ATOMICS(bits, real)                                                                                            \
    ATOMIC(exch_b##bits, uint##bits##_t, value)                                                                        \
    ATOMIC(and_b##bits, uint##bits##_t, old & value)                                                                   \
    ATOMIC(or_b##bits, uint##bits##_t, old | value)                                                                    \
    ATOMIC(xor_b##bits, uint##bits##_t, old ^ value)                                                                   \
    ATOMIC(add_u##bits, uint##bits##_t, old + value)                                                                   \
    ATOMIC(min_u##bits, uint##bits##_t, old < value ? old : value)                                                     \
    ATOMIC(max_u##bits, uint##bits##_t, old > value ? old : value)                                                     \
    ATOMIC(min_s##bits, int##bits##_t, old < value ? old : value)                                                      \
    ATOMIC(max_s##bits, int##bits##_t, old > value ? old : value)                                                      \
    ATOMIC(add_f##bits, uint##bits##_t, BIT_CAST(uint##bits##_t, BIT_CAST(real, old) + BIT_CAST(real, value)))

ATOMICS(32, float)
ATOMICS(64, double)
ATOMIC(inc_u32, uint32_t, old >= value ? 0 : old + 1)
ATOMIC(dec_u32, uint32_t, old == 0 || old > value ? value : old - 1)
ATOMIC(add_noftz_f16, uint16_t, add_half(old, value))
ATOMIC(add_noftz_bf16, uint16_t, add_bfloat(old, value))
