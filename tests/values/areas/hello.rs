//! The example that the demo runs.

use testkit::{Source, args, ulp_distance, value_test};

value_test! {
    fn prints_and_agrees_with_libm(on) {
        for level in ["-O0", "-O2"] {
            let program = Source::c(include_str!("../../../examples/hello.c")).sm(75).flag(level).build(on);
            let mut wave = [0.0f64; 4];
            let printed = program.run("hello", wave.len(), args![&mut wave]);

            let mut expected = String::new();
            for (thread, t) in [0.5f64, 1.0, 1.5, 2.0].into_iter().enumerate() {
                let libm = (-t * t / 4.0).exp() * (3.0 * t).sin();
                assert!(ulp_distance(wave[thread], libm) <= 4, "wave({t}) is {}, not {libm}", wave[thread]);
                expected += &format!("thread {thread}: wave({t:.1}) = {libm:+.6}\n");
            }
            assert_eq!(printed, expected);
        }
    }
}
