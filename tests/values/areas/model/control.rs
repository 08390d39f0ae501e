//! Calls, branches, and threads that wait for each other.

use testkit::{Grid, Source, args, value_test};

value_test! {
    fn lanes_call_and_branch_apart(on) needs(since_llvm19, "needs LLVM 19: variadic functions") {
        let source = "
            static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
            static int negate(int n) { return -n; }
            __attribute__((noinline)) int add(int count, ...) {
                __builtin_va_list rest;
                __builtin_va_start(rest, count);
                int sum = __builtin_va_arg(rest, double);
                while (count--) sum += __builtin_va_arg(rest, int);
                return sum;
            }
            int (*functions[])(int) = {fibonacci, negate};
            KERNEL void k(int *out) {
                int n = THREAD;
                volatile int *mine = out + n;
                switch (n % 7) {
                case 0: case 1: *mine = functions[n % 2](n % 9); break;
                case 2: *mine = add(n % 3, 1.5, 10, 100); break;
                case 3: *mine ^= 1; break;
                case 4: *mine += 4; break;
                case 5: *mine -= 5; break;
                }
            }";
        let expected = std::array::from_fn(|n| match n % 7 {
            0 | 1 if n % 2 == 0 => [0, 1, 1, 2, 3, 5, 8, 13, 21][n % 9],
            0 | 1 => -(n as i32 % 9),
            2 => [1, 11, 111][n % 3],
            other => [1, 4, -5, 0][other - 3],
        });
        for level in ["-O0", "-O2"] {
            let mut out = [0i32; 70];
            Source::c(source).without_plugin().flag(level).build(on).run("k", out.len(), args![&mut out]);
            assert_eq!(out, expected, "{level}");
        }
    }

    fn barriers_work_in_called_functions(on) {
        let source = "__device__ __noinline__ int from_next_warp(int value) {
                __shared__ int tile[96];
                tile[threadIdx.x] = value;
                __syncthreads();
                value = tile[(threadIdx.x + 32) % 96];
                return value + __syncthreads_count(threadIdx.x < 50);
            }
            KERNEL void k(int *out) { out[THREAD] = from_next_warp(from_next_warp(threadIdx.x)); }";
        let mut out = [0u32; 192];
        Source::cuda(source).without_plugin().build(on).run("k", Grid::new(2, 96), args![&mut out]);
        assert_eq!(out, std::array::from_fn(|thread| (thread as u32 + 64) % 96 + 100));
    }

    fn a_named_barrier_joins_only_some_warps(on) {
        let source = r#"KERNEL void k(volatile int *out) {
            int warp = THREAD / 32, lane = THREAD % 32;
            if (warp == 0) {
                asm volatile("bar.sync 1, 64;" ::: "memory");
                out[lane] += 1;
            } else if (warp == 2) {
                out[lane] = lane;
                __threadfence_block();
                asm volatile("bar.arrive 1, 64;" ::: "memory");
            }
            __syncthreads();
        }"#;
        let mut out = [-9i32; 32];
        Source::cuda(source).without_plugin().build(on).run("k", 96, args![&mut out]);
        assert_eq!(out, std::array::from_fn(|lane| lane as i32 + 1));
    }

    fn a_thread_that_spins_lets_others_run(on) {
        // Each thread waits for the one after it, in its own warp or the next.
        let source = "KERNEL void k(volatile int *turn, volatile int *out) {
            while (*turn != THREAD) {}
            out[THREAD] = out[THREAD + 1] + 1;
            __threadfence();
            *turn = THREAD - 1;
        }";
        let mut out = [0i32; 65];
        Source::cuda(source).without_plugin().build(on).run("k", 64, args![&mut [63i32], &mut out]);
        assert_eq!(out[0], 64);
    }
}
