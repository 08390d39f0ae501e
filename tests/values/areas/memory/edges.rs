//! What the generator's kernels seldom or never meet.

use testkit::{Source, args, value_test};

const SOURCE: &str = "
KERNEL void in_place(unsigned *data, int n, long stride) {
    unsigned *p = data + THREAD + 200;
    for (int i = 0; i < n; i++, p += stride) p[0] = p[0] * 3 + p[1];
}

KERNEL void two_pitches(unsigned *restrict out, const unsigned *restrict in, int n, int out_pitch, int in_pitch) {
    for (int i = 0; i < n; i++) out[THREAD * out_pitch + i] = in[THREAD * in_pitch + i] + 1;
}

KERNEL void count_odd(unsigned *count, const unsigned *in, int n, int threads) {
    for (int i = THREAD; i < n; i += threads)
        if (in[i] & 1) __atomic_fetch_add(count, in[i], __ATOMIC_RELAXED);
}";

fn source() -> Source {
    Source::c(SOURCE).flags(["-Rpass=nvptx-optimize-memory"])
}

value_test! {
    fn a_stride_may_be_shorter_than_a_trip_reaches(on) {
        let program = source().build(on);
        assert!(program.diagnostics.contains("its loads come first"), "{}", program.diagnostics);
        for stride in -2..=2i64 {
            let mut data: Vec<u32> = (0..400).collect();
            let mut expected = data.clone();
            for at in (0..70).map(|i| (200 + i * stride) as usize) {
                expected[at] = expected[at].wrapping_mul(3).wrapping_add(expected[at + 1]);
            }
            program.run("in_place", 1, args![&mut data, 70i32, stride]);
            assert_eq!(data, expected, "stride {stride}");
        }
    }

    fn the_rows_of_two_arrays_may_differ_in_pitch(on) {
        let program = source().build(on);
        assert!(program.diagnostics.contains("pairs of lanes"), "{}", program.diagnostics);
        for (out_pitch, in_pitch) in [(128, 128), (128, 160), (160, 128), (128, 0)] {
            let (input, mut out): (Vec<u32>, _) = ((0..33 * 160).collect(), vec![0u32; 33 * out_pitch]);
            program.run("two_pitches", 33, args![&mut out, &input, 100i32, out_pitch as i32, in_pitch as i32]);
            let value = |at: usize| if at % out_pitch < 100 { input[at / out_pitch * in_pitch + at % out_pitch] + 1 } else { 0 };
            assert_eq!(out, (0..out.len()).map(value).collect::<Vec<_>>(), "pitches {out_pitch} and {in_pitch}");
        }
    }

    fn prefetches_change_no_sum(on) {
        let program = source().build(on);
        assert!(program.diagnostics.contains("trips later"), "{}", program.diagnostics);
        let (input, mut count): (Vec<u32>, _) = ((0..1000).collect(), [0u32]);
        program.run("count_odd", 48, args![&mut count, &input, 1000i32, 48i32]);
        assert_eq!(count, [500 * 500]);
    }
}
