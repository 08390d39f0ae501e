use super::{BLOCKS, assert_same, build, ptx_of};
use testkit::{Backend, value_test};

/// Whole and partial warps, and blocks whose rows reduce by themselves.
const SHAPES: [[u32; 3]; 9] =
    [[256, 1, 1], [1024, 1, 1], [64, 1, 1], [100, 1, 1], [33, 1, 1], [7, 1, 1], [1, 1, 1], [64, 2, 1], [24, 2, 2]];

/// `a` is the part of shared memory for the thread's row, and `v` its element. Every thread then reads the result.
#[track_caller]
fn check(on: Backend, body: &str) {
    let text = format!(
        "TEST(test) {{
            __shared__ float rows[2048];
            float *a = rows + 512 * (Z * blockDim.y + Y), v = __uint_as_float(in[I]);
            for (u32 i = X + blockDim.x; i < 512; i += blockDim.x) a[i] = 1;
            a[X] = v;
            {body}
            out[I] = __float_as_uint(v + a[0]);
        }}"
    );
    let builds = build(&text, on);
    assert!(ptx_of(&builds, "test").contains("bar.warp.sync"), "{}", builds.ours.ptx);
    SHAPES.into_iter().for_each(|threads| assert_same(&builds, "test", threads, 1024 * BLOCKS as usize, 3));
}

value_test! {
    fn halving(on) {
        check(on, "
            __syncthreads();
            for (int s = blockDim.x / 2; s > 0; s /= 2) { if ((int)X < s) a[X] += a[X + s]; __syncthreads(); }");
    }

    fn unrolled_with_a_running_sum(on) {
        check(on, "
            __syncthreads();
            for (u32 s = 128; s > 0; s >>= 1) { if (X < s) a[X] = v = v + a[X + s]; __syncthreads(); }");
    }

    fn barrier_first(on) {
        check(on, "
            for (u32 s = blockDim.x / 2; s > 0; s >>= 1) { __syncthreads(); if (X < s && a[X + s] > v) a[X] = v = a[X + s] * 1.5f; }
            __syncthreads();");
    }

    fn by_quarters_inside_another_loop(on) {
        check(on, "
            for (u32 round = 0; round < n; round++) {
                __syncthreads();
                for (u32 s = blockDim.x / 4; s > 0; s /= 4) {
                    if (X < s) _Pragma(\"nounroll\") for (u32 k = 1; k <= n; k++) a[X] = v = v * 0.5f + a[X + k * s];
                    __syncthreads();
                }
                v += a[0];
            }");
    }

    fn one_after_another(on) {
        check(on, "
            __syncthreads();
            for (u32 s = 32; s > 0; s >>= 1) { if (X < s) a[X] = v = v + a[X + s]; __syncthreads(); }
            for (u32 s = 16; s > 0; s >>= 1) { if (X < s) a[X] = v = v - a[X + s]; __syncthreads(); }
            for (u32 s = blockDim.x; s > 1; s >>= 1) { if (X < s / 2) a[X] = v = v + a[X + s / 2]; __syncthreads(); }");
    }
}
