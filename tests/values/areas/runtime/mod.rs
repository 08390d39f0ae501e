//! What front ends call unasked. The tests that need flang are among the recipes.

mod fortran;
mod heap;
mod text;

use testkit::{Source, args, value_test};

value_test! {
    fn exit_ends_the_thread_or_fails_the_launch(on) {
        let source = "#include <stdlib.h>
            __attribute__((noinline)) static void leave(int status) { if (THREAD % 2) exit(status); }
            KERNEL void k(int *out, int status) { out[THREAD] = 1; leave(status); out[THREAD] = 2; }";
        for level in ["-O0", "-O2"] {
            let (program, mut out) = (Source::c(source).flag(level).build(on), [0i32; 4]);
            program.run("k", 4, args![&mut out, 0i32]);
            assert_eq!(out, [2, 1, 2, 1]);
            assert!(program.try_run("k", 4, args![&mut out, 3i32]).is_err());
        }
    }

    fn one_thread_initialises_a_static(on) {
        let source = "struct Table {
                int squares[40];
                Table(int *runs) {
                    __atomic_fetch_add(runs, 1, __ATOMIC_RELAXED);
                    for (int i = 0; i < 40; i++) squares[i] = i * i;
                }
            };
            KERNEL void k(int *out, int *runs) { static Table table(runs); out[THREAD] = table.squares[THREAD % 40]; }";
        for level in ["-O0", "-O2"] {
            let program = Source::cpp(source).flags([level, "-fno-exceptions"]).build(on);
            let (mut out, mut runs) = (vec![0i32; 1024], [0i32]);
            program.run("k", out.len(), args![&mut out, &mut runs]);
            assert_eq!(runs, [1]);
            assert_eq!(out, (0..1024).map(|thread| (thread % 40) * (thread % 40)).collect::<Vec<_>>());
        }
    }

    fn an_aborted_guard_can_be_taken_again(on) {
        let source = "int __cxa_guard_acquire(long *);
            void __cxa_guard_abort(long *), __cxa_guard_release(long *);
            KERNEL void k(int *out, long *guard) {
                out[0] = __cxa_guard_acquire(guard), __cxa_guard_abort(guard), out[1] = *(volatile char *)guard;
                out[2] = __cxa_guard_acquire(guard), __cxa_guard_release(guard), out[3] = *(volatile char *)guard;
                out[4] = __cxa_guard_acquire(guard);
            }";
        let mut out = [9i32; 5];
        Source::c(source).build(on).run("k", 1, args![&mut out, &mut [0i64]]);
        assert_eq!(out, [1, 0, 1, 1, 0]);
    }

    fn nan_of_a_text_is_defined_in_cuda(on) {
        let source = r#"KERNEL void k(double *wide, float *narrow, const char *tag) {
                wide[0] = nan(""), wide[1] = std::nan(tag), narrow[0] = nanf(""), narrow[1] = nanf(tag);
            }"#;
        for level in ["-O0", "-O2"] {
            let (mut wide, mut narrow) = ([0.0f64; 2], [0.0f32; 2]);
            Source::cuda(source).flag(level).build(on).run("k", 1, args![&mut wide, &mut narrow, b"5\0"]);
            assert!(wide.iter().all(|x| x.is_nan()) && narrow.iter().all(|x| x.is_nan()), "{wide:?} {narrow:?}");
        }
    }
}
