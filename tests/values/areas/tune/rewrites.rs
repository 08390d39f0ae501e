//! The rewrites that the generator does not reach.

use super::{Builds, INPUTS, with_flags, words};
use testkit::{Backend, Program, Source, args, value_test};

const PRELUDE: &str = "
    typedef unsigned u32;
    #define TEST(...) KERNEL void test(u32 *restrict out, const u32 *restrict in, u32 n) { \\
        u32 t = THREAD, *row = out + 128 * t; \\
        __VA_ARGS__ \\
    }
    #define FOUR(f, at) f((at)) f((at + 1)) f((at + 2)) f((at + 3))
    #define SIXTEEN(f, at) FOUR(f, at) FOUR(f, at + 4) FOUR(f, at + 8) FOUR(f, at + 12)
    #define EIGHTY(f, at) SIXTEEN(f, at) SIXTEEN(f, at + 16) SIXTEEN(f, at + 32) SIXTEEN(f, at + 48) SIXTEEN(f, at + 64)
";

fn source(text: &str) -> Source {
    Source::c(PRELUDE.to_owned() + text)
}

#[track_caller]
fn compare(builds: &Builds, remark: &str) {
    builds.assert_remark(remark);
    for number in [0, 1, 2, 3, 700] {
        builds.assert_same("test", &words(number.into(), INPUTS), number, "");
    }
}

#[track_caller]
fn check(on: Backend, remark: &str, text: &str) {
    compare(&Builds::of(source(text), on), remark);
}

value_test! {
    fn inlined_calls(on) {
        check(on, "mix is inlined", "
            #define STEP(at) x = (x ^ x >> 7) * 2654435761u + from[(x + at) & 7], to[at & 7] += x;
            static u32 mix(u32 *to, const u32 *from, u32 x) { EIGHTY(STEP, 0) EIGHTY(STEP, 3) return x; }
            TEST(
                u32 held[8] = {t, n};
                row[8] = mix(held, in + t, n);
                row[9] = n & 1 ? mix(row, held, t) : 0;
            )");
    }

    fn repeated_calls(on) {
        check(on, "a repeated call takes the result", "
            static u32 walk(const u32 *from, u32 x) { for (u32 left = x & 7; left; left--) x += from[x & 7]; return x; }
            TEST(
                row[8] = walk(row, in[t]) * walk(row, in[t]);
                u32 before = walk(row, in[t + 64]);
                row[n & 7] += t + 1;
                row[9] = before - walk(row, in[t + 64]);
            )");
    }

    fn selects_ahead_of_guarded_stores(on) {
        check(on, "selects stay ahead", "
            static u32 nearest(const u32 *knots, u32 x) {
                u32 at = 63, left = 0, right = 127, below = 0, above = -1;
                for (int step = 32; step; step /= 2) {
                    u32 knot = knots[at];
                    if (knot < x) left = at, below = knot, at += step;
                    else right = at, above = knot, at -= step;
                }
                if (knots[at] < x) return x - knots[at] < above - x ? at : right;
                return knots[at] - x < x - below ? at : left;
            }
            #define SIX(f) FOUR(f, 0) f(4) f(5)
            #define SEARCH(k) found[k] = nearest(row, in[t + 64 * k]);
            #define STORE(k) if (t + k < n + 9) row[(n + k) & 127] = found[k];
            TEST(u32 found[6]; SIX(SEARCH) SIX(STORE))");
    }

    fn remainders_of_counters(on) {
        check(on, "a remainder is kept", "TEST(
            unsigned long sum = 0;
            for (u32 i = in[t]; i != in[t] + n; i++) sum += i % 7 + (unsigned long)in[i % 1000];
            row[0] = sum, row[1] = sum >> 32;
        )");
    }

    fn inner_loops_and_differing_bits(on) {
        check(on, "compared as signed", "TEST(
            u32 sum = 0;
            for (u32 y = 0; y < (in[t] & 7); y++)
                for (u32 x = 0; x < (in[t + 64] + n & 31); x++) sum = sum * 3 + in[y * 40 + x];
            row[0] = sum;
            u32 count = 0;
            for (u32 bits = in[t] ^ in[t + n]; bits; bits &= bits - 1) count++;
            row[1] = count;
        )");
    }

    fn divergent_switches(on) {
        check(on, "a divergent switch compares", "
            #define CASE(at) case at: row[at] += in[t + at] * (at + n); if (at % 3) break;
            TEST(switch (in[t] % 19) { SIXTEEN(CASE, 0) default: row[20] = n; })");
    }

    fn tables_on_the_stack(on) {
        check(on, "bytes is kept in global memory", "TEST(
            struct { char tag; short step; double scale; } table[3];
            __builtin_memset(table, 0, 2);
            table[0].step = -1, table[1].step = 2, table[2].step = 300;
            table[0].scale = 0.5, table[1].scale = 1e6, table[2].scale = 3;
            row[0] = table[in[t] % 3].step + (u32)(table[t % 3].scale * n);

            u32 changed[4];
            changed[0] = 1, changed[1] = 2, changed[2] = 3, changed[3] = 4;
            row[1] = changed[t & 3];
            changed[2] = 9;
            row[2] = changed[t & 3];
        )");
    }

    fn copies_of_parameters(on) {
        let source = Source::ir("
            define ptx_kernel void @pick(ptr %out, ptr byval([4 x i16]) align 8 %given) {
              %copy = alloca [3 x i16]
              %tail = getelementptr i16, ptr %given, i64 1
              call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %tail, i64 6, i1 false)
              %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              %from = getelementptr i16, ptr %copy, i32 %lane
              %to = getelementptr i16, ptr %out, i32 %lane
              %picked = load i16, ptr %from
              store i16 %picked, ptr %to
              ret void
            }
            declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
            declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()");
        let lowered = source.pass("nvptx-tune").lower();
        assert!(!lowered.ir().contains("alloca"));
        let mut picked = [0u16; 3];
        lowered.build(on).run("pick", picked.len(), args![&mut picked, 0x0004_0003_0002_0001u64]);
        assert_eq!(picked, [2, 3, 4]);
    }

    fn read_only_parameters(on) {
        check(on, "parameter 2 is only read", "TEST(
            row[0] = (unsigned long)in % 16 ? 0 : in[t + n];
            row[1] = ((unsigned long)out & 3) + row[2] + in[t];
            row[2] = row[1 + (n & 1)] + 1;
        )");
    }

    fn dynamic_shared_memory(on) {
        let source = source("
            extern __attribute__((address_space(3))) u32 tile[];
            TEST(
                for (int k = 0; k < 4; k++) tile[4 * t + k] = in[t + 64 * k];
                __syncthreads();
                u32 other = (t + n) % 62;
                for (int k = 0; k < 4; k++) row[k] = tile[4 * other + k + 1], row[4 + k] = tile[2 * other + k];
            )");
        // Launches give no dynamic shared memory, so the array gets a size. It keeps the alignment that it declares.
        let [ours, stock] = Builds::sources(with_flags(source)).map(|source| {
            let lowered = source.lower();
            lowered.assemble();
            let ptx = lowered.ptx.replace(".extern .shared", ".shared").replace("tile[]", "tile[1024]");
            let mut program = Program::from_ptx(&[ptx], on);
            program.diagnostics = lowered.diagnostics;
            program
        });
        compare(&Builds { ours, stock }, "shared memory is aligned to 16 bytes");
    }

    fn values_computed_again_after_a_loop(on) {
        check(on, "computed again after a loop", "
            #define BEFORE(at) if ((int)t + 50 * at < (int)n) row[at] = in[t + at];
            #define AFTER(at) if ((int)t + 50 * at < (int)n) row[at + 16] = x;
            TEST(
                u32 x = in[t];
                SIXTEEN(BEFORE, 1)
                while (x % 5) x = x / 2 + (in[x & 1023] & 1) * (x > 9);
                SIXTEEN(AFTER, 1)
                row[40] = x;
            )");
    }

    fn arrays_promoted_through_a_long_loop(on) {
        check(on, "stays in registers through a long loop", "
            #define ADD(at) sums[at % 8] = sums[at % 8] * in[i + at] + in[i + t + 200 + at];
            TEST(
                u32 sums[8] = {t, n};
                for (int i = 0; i < (int)n % 9; i++) { EIGHTY(ADD, 0) EIGHTY(ADD, 80) }
                row[0] = sums[t % 8];
            )");
    }

    fn barriers_in_unswitched_and_unrolled_loops(on) {
        check(on, "gets a copy for each value", "
            static __attribute__((address_space(3), loader_uninitialized)) u32 ring[64];
            TEST(
                u32 x = in[t];
                for (u32 i = 0; i < (n + 2) % 11; i++) {
                    ring[t] = x;
                    __syncthreads();
                    if (n & 1) x += ring[(t + 33) % 64], row[i] = x;
                    if (t & 1) row[i + 16] = x;
                    __syncthreads();
                }
                row[32] = x;
            )");
    }

    fn a_carry_passes_between_pieces_of_assembly(on) {
        let builds = Builds::of(Source::cuda("
            KERNEL void test(unsigned *out, const unsigned *in, unsigned n) {
                unsigned t = THREAD, a = in[t], b = in[t + 64], low, high;
                for (unsigned i = 0; i < n; i++) {
                    asm(\"add.cc.u32 %0, %1, %2;\" : \"=r\"(low) : \"r\"(a), \"r\"(b));
                    asm(\"addc.cc.u32 %0, %1, %1;\" : \"=r\"(high) : \"r\"(in[t + i]));
                    out[128 * t + i] = high ^ low;
                }
            }").flags(["-nocudainc", "-nocudalib"]), on);
        builds.assert_same("test", &words(1, INPUTS), 5, "");
    }
}

value_test! {
    fn static_shared_arrays_of_nvvm_ir(on) {
        let program = Source::ir("
            @small = addrspace(3) global [4 x i32] undef, align 4
            @tile = addrspace(3) global [128 x i32] undef, align 4
            declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
            declare void @llvm.nvvm.barrier0()
            define ptx_kernel void @test(ptr %out) {
              %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              %own = getelementptr i32, ptr addrspace(3) @tile, i32 %t
              store i32 %t, ptr addrspace(3) %own
              store volatile i32 0, ptr addrspace(3) @small
              call void @llvm.nvvm.barrier0()
              %row = lshr i32 %t, 2
              %first.at = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %row, i32 2
              %second.at = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %row, i32 3
              %first = load i32, ptr addrspace(3) %first.at
              %second = load i32, ptr addrspace(3) %second.at
              %product = mul i32 %first, %second
              %to = getelementptr i32, ptr %out, i32 %t
              store i32 %product, ptr %to
              ret void
            }
            !nvvmir.version = !{!0}
            !0 = !{i32 2, i32 0}").build(on);
        assert!(program.ptx.contains("ld.shared.v2"), "{}", program.ptx);
        let mut out = [0u32; 128];
        program.run("test", 128, args![&mut out]);
        assert_eq!(out, std::array::from_fn(|at| (at as u32 / 4 * 4 + 2) * (at as u32 | 3)));
    }
}
