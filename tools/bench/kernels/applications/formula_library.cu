// Generated code: a module of many kernels that each evaluate one long formula, with no loop.
// bench: kind=no-idiom range=0.5..2 threads=4194304
#define FORMULA(T, name, k)                                                              \
    extern "C" __global__ void name(const T *in, T *out, int n) {                        \
        int i = blockIdx.x * blockDim.x + threadIdx.x;                                   \
        T x = in[i], a = sin(x + k) + cos(x * k) + tan(x / 2), b = exp(-x) + log(x + k); \
        out[i] = pow(b, x) + tanh(a) + sqrt(b) + atan2(a, b) + erf(a) + log1p(b) + cbrt(a + 9); \
    }
#define BOTH(name, k) FORMULA(double, name##_f64, k) FORMULA(float, name##_f32, k)

// bench: formula type=f64,f32
BOTH(formula, 2)
BOTH(formula3, 3)
BOTH(formula4, 4)
BOTH(formula5, 5)
BOTH(formula6, 6)
BOTH(formula7, 7)
