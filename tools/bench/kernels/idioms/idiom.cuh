// IDIOM(name, expression) makes name_f64 and name_f32, which sum the expression over n steps of x in a compute-bound
// loop. T is the type, and `a` is a value that the loop does not change and the compiler does not know.
#pragma once

#define IDIOM_IN(Type, name, ...)                                       \
    extern "C" __global__ void name(const Type *in, Type *out, int n) { \
        using T = Type;                                                 \
        int i = blockIdx.x * blockDim.x + threadIdx.x;                  \
        [[maybe_unused]] T a = in[i ^ 1];                               \
        T x = in[i], sum = 0;                                           \
        for (int k = 0; k < n; k++) {                                   \
            sum += __VA_ARGS__;                                         \
            x += T(1) / 4096;                                           \
        }                                                               \
        out[i] = sum;                                                   \
    }

#define IDIOM(name, ...) IDIOM_IN(double, name##_f64, __VA_ARGS__) IDIOM_IN(float, name##_f32, __VA_ARGS__)
