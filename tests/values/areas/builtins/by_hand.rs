//! Each way to declare a builtin, and what has no counterpart to compare with, against values worked out here.

use super::{bare_cuda, include_flag};
use testkit::{Grid, Source, args, value_test};

const TILE_SUM: &str = "
    __global__ void sum(int *total, const char4 *bytes, __half2 *pairs) {
        __shared__ int tile[64];
        tile[threadIdx.x] = __dp4a(__ldg(&bytes[threadIdx.x]), make_char4(1, 2, 3, -4), 0);
        __syncthreads();
        int mine = tile[blockDim.x - 1 - threadIdx.x];
        for (int step = warpSize / 2; step; step /= 2) mine += __shfl_down_sync(~0u, mine, step);
        __threadfence();
        if (threadIdx.x % warpSize == 0) atomicAdd(total, mine);
        if (threadIdx.x == 0) pairs[0] = __hfma2(pairs[0], pairs[1], __floats2half2_rn(0.5f, -1));
    }";

value_test! {
    fn the_header_serves_c_cpp_and_cuda(on) {
        let in_c = format!("#include <math.h>\n#include <nvptx_builtins.h>\n{TILE_SUM}");
        let in_cpp = format!("#include <nvptx_builtins.h>\n#include <cmath>\nextern \"C\" {TILE_SUM}");
        let sources = [Source::c(in_c), Source::cpp(in_cpp), bare_cuda(&format!("extern \"C\" {TILE_SUM}"))];
        for source in sources {
            for (sm, level) in [(52, "-O2"), (90, "-O0")] {
                let program = source.clone().flag(include_flag()).sm(sm).flag(level).build(on);
                let bytes: Vec<i8> = (0..=255u8).map(|byte| byte as i8).collect();
                let (mut total, mut pairs) = ([0i32], [0x4000u16, 0x4200, 0x4400, 0xC000]);
                program.run("sum", 64, args![&mut total, &bytes, &mut pairs]);
                let expected: i32 =
                    bytes.iter().zip([1, 2, 3, -4].into_iter().cycle()).map(|(&a, b)| i32::from(a) * b).sum();
                assert_eq!(total, [expected]);
                assert_eq!(pairs[..2], [0x4840, 0xC700], "2 * 4 + 0.5 and 3 * -2 - 1");
            }
        }
    }

    fn operators_and_native_half_types(on) needs(since_llvm19, "needs LLVM 19: _Float16 in clang") {
        let source = "KERNEL void k(float *out, float x) {
            __half a = x, b = 3;
            __nv_bfloat16 c = 257;
            a += b * b;
            __half2 pair = make_half2(a, b) / make_half2(2.0, -b);
            out[0] = pair.x, out[1] = pair.y, out[2] = -c, out[3] = a > b;
            out[4] = __hadd((_Float16)x, (_Float16)0.25f), out[5] = __hadd(3, 6), out[6] = min(powf(x, 2), 3.0f);
        }";
        let mut out = [0f32; 7];
        bare_cuda(source).sm(52).build(on).run("k", 1, args![&mut out, 1.5f32]);
        assert_eq!(out, [5.25, -1.0, -256.0, 1.0, 1.75, 4.0, 2.25]);
    }

    fn c_declares_them_for_itself(on) needs(since_llvm19, "needs LLVM 19: _Float16 in clang") {
        let source = "
            typedef struct uchar4 { unsigned char x, y, z, w; } uchar4;
            unsigned __dp4a(uchar4, uchar4, unsigned);
            _Float16 __hfma(_Float16, _Float16, _Float16);
            unsigned short __float2half_rz(float);
            int __brev(int), (*volatile reverse)(int) = __brev;
            void atomicAdd(int *, int);
            KERNEL void k(int *out) {
                out[0] = __dp4a((uchar4){255, 1, 0, 0}, (uchar4){255, 2, 0, 0}, 1);
                out[1] = __hfma(3, 5, 1), out[2] = __float2half_rz(1e9f), out[3] = reverse(1 << 30) + __brev(0);
                atomicAdd(&out[4], 5);
            }";
        for level in ["-O0", "-O2"] {
            let mut out = [1i32; 5];
            Source::c(source).sm(50).flags([level, "-gline-tables-only"]).build(on).run("k", 1, args![&mut out]);
            assert_eq!(out, [255 * 255 + 3, 16, 0x7BFF, 2, 6]);
        }
    }

    fn ir_passes_structs_in_many_ways(on) needs(since_llvm19, "needs LLVM 19: bfloat below sm_80") {
        let source = r#"
            %struct.__nv_bfloat16 = type { i16 }
            %pair = type { { i16 }, { i16 } }
            declare half @__hadd(half, half)
            declare i32 @__hadd2(i32, i32)
            declare [2 x half] @__hsub2([2 x half], <2 x half>)
            declare %struct.__nv_bfloat16 @__hmul(%struct.__nv_bfloat16, %struct.__nv_bfloat16)
            declare void @_Z7__hmul27__half2S_(ptr sret(%pair), ptr byval(%pair), ptr byval(%pair))
            declare i32 @_Z6__dp4ajjj(i32, i32, i32)
            declare i32 @__dp4a(i32, i32, i32)
            declare i32 @__hlt(bfloat, bfloat)
            declare i32 @__popc(i32)
            @table = global ptr @__popc

            define ptx_kernel void @k(ptr %out, ptr %in) {
              %word = load i32, ptr %in
              %low = load half, ptr %in
              %array = load [2 x half], ptr %in
              %wrapped = load %struct.__nv_bfloat16, ptr %in
              %r0 = call half @__hadd(half %low, half 1.0)
              %r1 = call i32 @__hadd2(i32 %word, i32 %word)
              %r2 = call [2 x half] @__hsub2([2 x half] %array, <2 x half> <half 1.0, half 1.0>)
              %r3 = call %struct.__nv_bfloat16 @__hmul(%struct.__nv_bfloat16 %wrapped, %struct.__nv_bfloat16 { i16 16448 })
              %p4 = getelementptr i32, ptr %out, i32 4
              call void @_Z7__hmul27__half2S_(ptr sret(%pair) %p4, ptr byval(%pair) %in, ptr byval(%pair) %in)
              %r5 = call i32 @_Z6__dp4ajjj(i32 %word, i32 16843009, i32 0)
              %r6 = call i32 @__dp4a(i32 %word, i32 16843009, i32 0)
              %r7 = call i32 @__hlt(bfloat 1.0, bfloat 2.0)
              %count = load volatile ptr, ptr @table
              %r8 = call i32 %count(i32 %word)
              store half %r0, ptr %out
              STORES
              ret void
            }"#;
        let results = [(1, "i32"), (2, "[2 x half]"), (3, "%struct.__nv_bfloat16"), (5, "i32"), (6, "i32"), (7, "i32"), (8, "i32")];
        let store = |(at, ty)| format!("%p{at} = getelementptr i32, ptr %out, i32 {at}\nstore {ty} %r{at}, ptr %p{at}\n");
        for sm in [52, 90] {
            let mut out = [0u32; 9];
            // The halves 2 and -3; the low one is 2 as a bfloat as well.
            Source::ir(source.replace("STORES", &results.map(store).concat())).sm(sm).build(on).run("k", 1, args![&mut out, &[0xC200_4000u32]]);
            assert_eq!(out, [0x4200, 0xC600_4400, 0xC400_3C00, 0x40C0, 0x4880_4400, 0xC2 + 0x40, 2, 1, 4]);
        }
    }

    fn dot_products_extend_signs_on_any_card(on) needs(since_llvm20, "needs LLVM 20: the idp4a intrinsics") {
        let source = "
            declare i32 @llvm.nvvm.idp4a.s.s(i32, i32, i32)
            declare i32 @llvm.nvvm.idp2a.s.u(i32, i32, i1, i32)
            define ptx_kernel void @k(ptr %out, i32 %a, i32 %b) {
              %four = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 10)
              %two = call i32 @llvm.nvvm.idp2a.s.u(i32 %a, i32 %a, i1 true, i32 0)
              %next = getelementptr i32, ptr %out, i32 1
              store i32 %four, ptr %out
              store i32 %two, ptr %next
              ret void
            }";
        for sm in [35, 52, 61] {
            let mut out = [0i32; 2];
            Source::ir(source).sm(sm).ptx(63).build(on).run("k", 1, args![&mut out, 0xFF02_0304u32, 0x0101_0101u32]);
            assert_eq!(out, [18, 0x0304 * 2 - 254 * 255]);
        }
    }

    fn old_shuffles_and_votes_cover_the_active_lanes(on) {
        let source = "
            declare i32 @llvm.nvvm.shfl.down.i32(i32, i32, i32)
            declare { i32, i1 } @llvm.nvvm.shfl.up.i32p(i32, i32, i32)
            declare i32 @llvm.nvvm.vote.ballot(i1)
            define ptx_kernel void @k(ptr %out) {
              %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              %above = call i32 @llvm.nvvm.shfl.down.i32(i32 %lane, i32 2, i32 31)
              %below = call { i32, i1 } @llvm.nvvm.shfl.up.i32p(i32 %lane, i32 1, i32 0)
              %has_below = extractvalue { i32, i1 } %below, 1
              %has_above = icmp ugt i32 %above, %lane
              %both = and i1 %has_below, %has_above
              %stays = icmp ne i32 %lane, 4
              br i1 %stays, label %vote, label %end
            vote:
              %lanes = call i32 @llvm.nvvm.vote.ballot(i1 %both)
              %place = getelementptr i32, ptr %out, i32 %lane
              store i32 %lanes, ptr %place
              br label %end
            end:
              ret void
            }";
        for sm in [70, 75, 90] {
            let mut out = [0u32; 32];
            Source::ir(source).sm(sm).build(on).run("k", 32, args![&mut out]);
            assert_eq!(out, std::array::from_fn(|lane| if lane == 4 { 0 } else { 0x3FFF_FFEE }));
        }
    }

    fn reductions_and_matches_over_part_of_a_warp(on) {
        let source = "KERNEL void k(unsigned *out) {
            unsigned lane = THREAD, mask = lane % 3 ? 0x36DB6 : 0x49249;
            out[2 * lane] = __reduce_add_sync(mask, lane);
            out[2 * lane + 1] = __match_any_sync(mask, lane / 8);
        }";
        for sm in [52, 75, 80] {
            let mut out = [[0u32; 2]; 19];
            bare_cuda(source).sm(sm).build(on).run("k", out.len(), args![&mut out]);
            for (lane, result) in (0..).zip(out) {
                let group = (0..19u32).filter(|other| (other % 3 == 0) == (lane % 3 == 0));
                let peers: u32 = group.clone().filter(|other| other / 8 == lane / 8).map(|other| 1 << other).sum();
                assert_eq!(result, [group.sum::<u32>(), peers], "lane {lane} on sm_{sm}");
            }
        }
    }

    fn opencl_work_items(on) {
        let source = "KERNEL void k(global uint *out, global int *counters, uint axis) {
            local uint ids[24];
            ids[get_local_linear_id()] = get_local_id(0) + 10 * get_local_id(1) + 100 * get_local_id(2);
            barrier(CLK_LOCAL_MEM_FENCE);
            global uint *mine = out + 4 * get_global_linear_id();
            mine[0] = ids[23 - get_local_linear_id()];
            mine[1] = get_global_id(axis) + get_global_offset(0) + get_global_id(axis + 2);
            mine[2] = get_group_id(0) + 10 * get_num_groups(1) + 100 * get_work_dim();
            mine[3] = get_global_size(0) + 10 * get_local_size(axis) + 100 * get_global_size(3);
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_inc(counters);
            atomic_min(counters + 1, -(int)get_global_id(0));
        }";
        let (mut out, mut counters) = ([[0u32; 4]; 240], [0i32; 2]);
        let grid = Grid { blocks: [2, 5, 1], threads: [4, 3, 2] };
        Source::opencl(source).flag("-cl-std=CL2.0").build(on).run("k", grid, args![&mut out, &mut counters, 1u32]);
        for (item, result) in (0..).zip(out) {
            let (x, y, z) = (item % 8, item / 8 % 15, item / 120);
            assert_eq!(result, [123 - (x % 4 + 10 * (y % 3) + 100 * z), y, x / 4 + 350, 138]);
        }
        assert_eq!(counters, [240, -7]);
    }

    fn approximations_are_close(on) needs(since_llvm19, "needs LLVM 19: _Float16 in clang") {
        type Exact = fn(f64) -> f64;
        let functions: [(&str, Exact); 11] = [
            ("exp", f64::exp), ("exp10", |x| 10f64.powf(x)), ("log", f64::ln), ("log2", f64::log2), ("log10", f64::log10),
            ("sin", f64::sin), ("cos", f64::cos), ("tanh", f64::tanh), ("tan", f64::tan), ("exp2", f64::exp2),
            ("rsqrt", |x| x.sqrt().recip()),
        ];
        let mut checks: Vec<(String, Exact, f64)> = vec![
            ("__powf(x, 3)".into(), |x| x * x * x, 1e-5),
            ("half_exp2(x)".into(), f64::exp2, 1.0 / 2000.0),
            ("__fdividef(2, x)".into(), |x| 2.0 / x, 1e-6),
            ("__hdiv(__half(2), __half(x))".into(), |x| 2.0 / x, 1.0 / 2048.0),
            ("({ float s, c; __sincosf(x, &s, &c); s + 2 * c; })".into(), |x| x.sin() + 2.0 * x.cos(), 1e-5),
        ];
        for (name, exact) in functions {
            if !matches!(name, "exp2" | "rsqrt") {
                checks.push((format!("__{name}f(x)"), exact, if name == "tanh" { 1e-3 } else { 1e-5 }));
            }
            if name != "tan" {
                checks.push((format!("h{name}(__half(x))"), exact, 1.0 / 2000.0));
                checks.push((format!("h2{name}(__floats2bfloat162_rn(1, x)).y"), exact, 1.0 / 250.0));
            }
        }
        let body: String = checks.iter().map(|(call, ..)| format!("*out++ = {call};\n")).collect();
        let intrinsic = r#"__device__ _Float16 half_exp2(_Float16) asm("llvm.nvvm.ex2.approx.f16");"#;
        let program = bare_cuda(&format!("{intrinsic} KERNEL void k(float *out, float x) {{ {body} }}")).sm(52).build(on);
        for x in [0.375f32, 1.25] {
            let mut out = vec![0f32; checks.len()];
            program.run("k", 1, args![&mut out, x]);
            for ((call, exact, tolerance), value) in checks.iter().zip(out) {
                assert!((f64::from(value) / exact(x.into()) - 1.0).abs() <= *tolerance, "{call} of {x} is {value}");
            }
        }
    }
}
