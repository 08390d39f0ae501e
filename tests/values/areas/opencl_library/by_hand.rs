//! What needs a kernel of its own: the other memories, work-groups, and results that the specification spells out.

use super::samples::Element;
use super::source;
use testkit::{Grid, args, value_test};

value_test! {
    fn copies_by_a_work_group(on) {
        let source = source(
            "KERNEL void copy(__global int3 *out, __global short *spread, const __global int3 *in,
                              const __global short *shorts, int count) {
                __local int3 tile[50];
                __local short row[50];
                int group = get_group_id(0), item = get_local_linear_id();
                event_t events[2];
                events[0] = async_work_group_copy(tile, in + count * group, count, 0);
                events[1] = async_work_group_strided_copy(row, shorts + group, count, 3, 0);
                prefetch(in, count);
                wait_group_events(2, events);
                int3 last = tile[count - 1 - item];
                barrier(CLK_LOCAL_MEM_FENCE);
                tile[item] += 1000 * last;
                barrier(CLK_LOCAL_MEM_FENCE);
                event_t both = async_work_group_copy(out + count * group, tile, count, 0);
                both = async_work_group_strided_copy(spread + group, row, count, 4, both);
                wait_group_events(1, &both);
            }",
        )
        .flag("-cl-std=CL2.0");
        let (points, shorts): (Vec<i32>, Vec<i16>) = ((0..4 * 94).collect(), (0..150).collect());
        for level in ["-O0", "-O2"] {
            let (mut out, mut spread) = (vec![-1i32; 4 * 95], vec![-1i16; 4 * 48]);
            let grid = Grid { blocks: [2, 1, 1], threads: [5, 4, 2] };
            let program = source.clone().flag(level).build(on);
            program.run("copy", grid, args![&mut out, &mut spread, &points, &shorts, 47i32]);
            for at in (0..4 * 95).filter(|at| at % 4 < 3) {
                let (group, item) = (at / 4 / 47, at / 4 % 47);
                let added = if item < 40 { 4 * (47 * group + 46 - item) + at % 4 } else { 0 };
                assert_eq!(out[at], if group < 2 { (at + 1000 * added) as i32 } else { -1 }, "{at} at {level}");
            }
            let expected = (0..4 * 48).map(|at| if at % 4 < 2 && at < 4 * 47 { at / 4 * 3 + at % 4 } else { -1 });
            assert_eq!(spread, expected.collect::<Vec<i16>>());
        }
    }

    fn vectors_in_every_memory(on) {
        let source = source(
            "__constant float table[7] = {0, 1.5f, 2.5f, 3.5f, 4.5f, 5.5f, 2049};
            KERNEL void relay(__global float *out, __constant half *terms, int one) {
                __local float shared[8];
                ushort4 own[2];
                vstore3(vload3(one, table + one), one, shared + one);
                vstorea_half3_rtp(vload3(one, shared + one), one, (half *)own);
                vstore3(vloada_half3(one, (half *)own) + vload_half3(one, terms), one, out);
            }",
        );
        for (sm, level) in [(52, "-O0"), (90, "-O2")] {
            let mut out = [9f32; 7];
            source.clone().sm(sm).flag(level).build(on).run("relay", 1, args![&mut out, &[0u16, 0, 0, 0x3c00, 0x4000, 0], 1i32]);
            assert_eq!(out, [9.0, 9.0, 9.0, 5.5, 7.5, 2050.0, 9.0]);
        }
    }

    fn points_of_extreme_sizes(on) {
        let program = source(
            "KERNEL void measure(__global float *lengths, __global float2 *directions, __global float2 *points) {
                lengths[THREAD] = length(points[THREAD]);
                directions[THREAD] = normalize(points[THREAD]);
            }",
        )
        .build(on);
        let (huge, tiny, infinity, nan) = (2f32.powi(125), f32::from_bits(1), f32::INFINITY, f32::NAN);
        let rows = [
            ([3.0 * huge, -4.0 * huge], 5.0 * huge, [0.6, -0.8]),
            ([3.0 * tiny, -4.0 * tiny], 5.0 * tiny, [0.6, -0.8]),
            ([2f32.powi(64), 2f32.powi(-60)], 2f32.powi(64), [1.0, 2f32.powi(-124)]),
            ([0.0, -0.0], 0.0, [0.0, -0.0]),
            ([-infinity, -7.0], infinity, [-1.0, -0.0]),
            ([infinity, nan], nan, [nan, nan]),
        ];
        let (points, mut lengths, mut directions) = (rows.map(|row| row.0), [0f32; 6], [[0f32; 2]; 6]);
        program.run("measure", 6, args![&mut lengths, &mut directions, &points]);
        let is_close = |a: f32, b: f32| a.is_nan() && b.is_nan() || a.to_bits().abs_diff(b.to_bits()) <= 3;
        for (at, (point, length, [x, y])) in rows.into_iter().enumerate() {
            let found = (lengths[at], directions[at]);
            assert!(is_close(found.0, length) && is_close(found.1[0], x) && is_close(found.1[1], y), "{point:?}: {found:?}");
        }
    }

    fn where_libclc_errs(on) {
        let program = source(
            "KERNEL void of_nan(__global long *out, float x, double y) {
                long8 wide = (long8)(convert_long_sat(x), convert_ulong_sat_rte(x), convert_long_sat_rtp(y),
                                     convert_ulong_sat(y), convert_int_sat(y), convert_ushort_sat_rtn(y), as_int(sign(x)),
                                     !isnan(normalize(y)));
                vstore8(wide, 0, out);
            }
            KERNEL void of_tiny(__global half *out, float x, double y) {
                vstore_half2_rtp((float2)(x, -x), 0, out);
                vstore_half2_rtn((float2)(x, -x), 1, out);
                vstore_half2_rtp((double2)(y, -y), 2, out);
                vstore2(convert_half2_rtn((double2)(y, -y)), 3, out);
            }
            KERNEL void products(__global long *out, __global long *in) {
                long3 x = vload3(THREAD, in);
                out[THREAD] = mad_sat(x.s0, x.s1, x.s2);
            }",
        )
        .build(on);
        let (mut zeros, mut halves) = ([1i64; 8], [9u16; 8]);
        program.run("of_nan", 1, args![&mut zeros, -f32::NAN, f64::NAN]);
        program.run("of_tiny", 1, args![&mut halves, 1e-30f32, 1e-300f64]);
        assert_eq!((zeros, halves), ([0; 8], [1, 0x8000, 0, 0x8001, 1, 0x8000, 0, 0x8001]));

        let (long, mut rng) = (Element::Integer { bits: 64, is_signed: true }, fastrand::Rng::with_seed(3));
        let inputs: Vec<_> = (0..3 * 2048).map(|_| long.sample(&mut rng) as i64).collect();
        let mut sums = vec![0i64; 2048];
        program.run("products", sums.len(), args![&mut sums, &inputs]);
        for (x, sum) in inputs.chunks(3).zip(sums) {
            let exact = i128::from(x[0]) * i128::from(x[1]) + i128::from(x[2]);
            assert_eq!(i128::from(sum), exact.clamp(i64::MIN.into(), i64::MAX.into()), "{x:?}");
        }
    }

    fn relaxed_math_and_constant_arguments(on) {
        let source = source(
            "KERNEL void k(__global float *out, float x) {
                float4 p = (float4)(x, 0, 4, 0);
                vstore4(normalize(p) * distance(p, -p), 0, out);
                vstore4(shuffle2(p, p + 1, (uint4)(7, 2, 12, 0)), 1, out);
                vstore4(convert_float4(convert_uchar4_sat_rte((float4)(-1, 2.5f, 300, 3.5f))), 2, out);
                out[12] = length((float2)(3, 4)) + clamp(x, 0.f, 1.f) + mad24(2, 3, 4) + convert_float_rtz(0x1ffffff) / 0x1fffffe;
            }",
        );
        for flag in ["-cl-fast-relaxed-math", "-cl-denorms-are-zero", "-O0"] {
            let mut out = [0f32; 13];
            source.clone().flag(flag).build(on).run("k", 1, args![&mut out, 3f32]);
            let expected = [6.0, 0.0, 8.0, 0.0, 1.0, 4.0, 4.0, 3.0, 0.0, 2.0, 255.0, 4.0, 17.0];
            assert!(out.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{out:?} with {flag}");
        }
    }
}
