//! Address spaces, initialisers and the heap.

use testkit::{Arg, Fence, Placement, Source, args, value_test};

value_test! {
    fn generic_addresses_reach_each_space(on) {
        let source = "__device__ int in_global[32];
            __constant__ int in_constant[2] = {5, 7};
            __device__ __noinline__ int inspect(const int *p) {
                return *p * 100 + 2 * __isShared(p) + 8 * __isLocal(p) + (__isConstant(p) ? 4 : __isGlobal(p));
            }
            KERNEL void k(int *out) {
                __shared__ int in_shared[32];
                int lane = THREAD, in_local[2] = {-1, lane + 3};
                in_global[lane] = lane + 1, in_shared[lane] = lane + 2;
                const int *places[] = {in_global + lane, in_shared + lane, in_constant + 1, in_local + 1};
                out[lane] = inspect(places[lane % 4]);
            }";
        for level in ["-O0", "-O2"] {
            let mut out = [0i32; 32];
            Source::cuda(source).without_plugin().flag(level).build(on).run("k", 32, args![&mut out]);
            for (lane, found) in (0..).zip(out) {
                let value = [lane + 1, lane + 2, 7, lane + 3][lane as usize % 4];
                assert_eq!(found, 100 * value + (1 << (lane % 4)), "lane {lane} at {level}");
            }
        }
    }

    fn bad_addresses_fault(on) {
        let source = "KERNEL void k(char *bytes, long offset) { *(volatile int *)(bytes + offset) = 1; }";
        let program = Source::c(source).without_plugin().build(on);
        for (offset, is_good) in [(4i64, true), (2, false), (1 << 46, false)] {
            assert_eq!(program.try_run("k", 1, args![&mut [0u8; 8], offset]).is_ok(), is_good, "at {offset}");
        }
    }

    fn placed_buffers_lie_where_they_are_told(on) {
        let source = "KERNEL void k(long *placed, long *within) { placed[-1] = (long)placed % 16, *within = 7; }";
        let program = Source::c(source).without_plugin().build(on).resident();
        for (fence, skew) in [(None, 8), (Some(Fence::Before), 0), (Some(Fence::After), 8)] {
            let mut bytes = [0u8; 24];
            let placed = Arg::Placed(&mut bytes, Placement { skew, fence, pointer_offset: 8 });
            program.run("k", 1, &mut [placed, Arg::Within { argument: 0, offset: 8 }]);
            assert_eq!([bytes[0], bytes[8], bytes[16]], [8 - skew as u8, 0, 7], "with {fence:?}");
        }
    }

    fn initialisers_hold_addresses(on) {
        let source = "int numbers[] = {1, 2, 3}, *second = &numbers[1];
            struct __attribute__((packed)) { char tag; int *place; } packed = {9, &numbers[2]};
            static int twice(int x) { return 2 * x; }
            int (*function)(int) = twice;
            KERNEL void k(int *out) { out[0] = function(*second), out[1] = packed.tag + *packed.place, ++*second; }";
        let program = Source::c(source).without_plugin().build(on);
        for _ in 0..2 {
            let mut out = [0i32; 2];
            program.run("k", 1, args![&mut out]);
            assert_eq!(out, [4, 12]);
        }
    }

    fn structs_by_value_may_be_indexed(on) {
        let source = "struct Table { char tag; short values[7]; };
            __attribute__((noinline)) int read(struct Table table, int at) { return table.values[at]; }
            __attribute__((noinline)) struct Table raise(struct Table table, int at) { return table.values[at]++, table; }
            KERNEL void k(struct Table table, int *out) {
                int at = THREAD;
                out[at] = table.values[at] + 100 * read(raise(table, at), at) + 10000 * table.tag;
            }";
        for level in ["-O0", "-O2"] {
            let (table, mut out) = (Arg::Scalar((3..11i16).flat_map(i16::to_le_bytes).collect()), [0i32; 7]);
            Source::c(source).without_plugin().flag(level).build(on).run("k", 7, args![table, &mut out]);
            assert_eq!(out, [4, 5, 6, 7, 8, 9, 10].map(|value| value + 100 * (value + 1) + 30000), "{level}");
        }
    }

    fn each_thread_has_its_own_allocations(on) needs(since_llvm19, "needs LLVM 19: dynamic alloca") {
        // For the stack's own alignment LLVM 19 writes 0, which ptxas refuses.
        let source = "void *malloc(unsigned long), free(void *);
            __attribute__((noinline)) static int total(volatile int *cells, int n) {
                int sum = 0;
                for (int at = 0; at < n; at++) cells[at] = n;
                for (int at = 0; at < n; at++) sum += cells[at];
                return sum;
            }
            __attribute__((noinline)) static int on_stack(int n) {
                return total(__builtin_alloca_with_align(4 * n, 128), n);
            }
            KERNEL void k(int *out) {
                int n = THREAD % 5 + 1, *block = malloc(4 * n);
                out[THREAD] = on_stack(n) + on_stack(2) + total(block, n);
                free(block);
            }";
        let mut out = [0u32; 40];
        Source::c(source).without_plugin().build(on).run("k", out.len(), args![&mut out]);
        assert_eq!(out, std::array::from_fn(|thread| 2 * (thread as u32 % 5 + 1).pow(2) + 4));
    }
}
