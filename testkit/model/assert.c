// The device's assert.

#include <stdio.h>
#include <stdlib.h>

#include "model.h"

uint32_t nvvm_read_ptx_sreg_ctaid_x(void), nvvm_read_ptx_sreg_ctaid_y(void), nvvm_read_ptx_sreg_ctaid_z(void);
uint32_t nvvm_read_ptx_sreg_tid_x(void), nvvm_read_ptx_sreg_tid_y(void), nvvm_read_ptx_sreg_tid_z(void);

#define XYZ(name) nvvm_read_ptx_sreg_##name##_x(), nvvm_read_ptx_sreg_##name##_y(), nvvm_read_ptx_sreg_##name##_z()

void __assertfail(const char *condition, const char *file, uint32_t line, const char *function, uint64_t) {
    fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line, function,
            XYZ(ctaid), XYZ(tid), condition);
    abort();
}
