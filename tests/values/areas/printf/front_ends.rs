//! Formats and arguments as each front end delivers them.

use super::{assert_same_text, printed_by_libc};
use testkit::{Source, args, value_test};

value_test! {
    fn formats_chosen_among_constants(on) {
        let source = Source::cuda(
            r#"__device__ const char *const table[] = {"table %zu\n", "table %zx\n", "table %f\n"};
            template <class... Rest> __device__ void say(const char *format, Rest... rest) { printf(format, rest...); }
            __device__ __noinline__ void apart(const char *format, size_t n) { printf(format, n); }
            KERNEL void k(int which, size_t n, const char *given) {
                printf(which ? "select %zu %d\n" : "select %lu\n", n, 7);
                const char *format = given;
                for (int step = 0; step < 3; step++) {
                    printf(format, n);
                    format = step == which ? "phi %jx\n" : "phi %td\n";
                }
                printf(table[which], n);
                say("inlined %zu %hhd\n", n, 300);
                apart("apart %zu\n", n);
                apart(given, n);
            }"#,
        );
        for level in ["-O0", "-O2"] {
            let program = source.clone().flags([level, "-Wno-format"]).build(on);
            let run = |which: i32| program.run("k", 1, args![which, 5000000000u64, b"given %lu\n\0"]);
            let rest = "inlined 5000000000 44\napart 5000000000\ngiven 5000000000\n";
            let first = "select 5000000000\ngiven 5000000000\nphi 12a05f200\nphi 5000000000\ntable 5000000000\n";
            let second = "select 5000000000 7\ngiven 5000000000\nphi 5000000000\nphi 12a05f200\ntable 12a05f200\n";
            assert_eq!([run(0), run(1)], [first, second].map(|start| start.to_owned() + rest), "{level}");
            assert_eq!(program.diagnostics, "");
        }
    }

    fn strings_with_no_nul(on) {
        // On a card the array ends where shared memory does, and a read past it faults.
        let fill = "for (int at = 0; at < 1024; at++) text[at] = 'a' + at % 26;";
        let statements = r#"
            printf("[%.3s] [%5.*s] %d\n", text + 1021, zero + 2, text + 1022, 1);
            printf("%d [%.*s] [%-*.*s] %d\n", 1, zero + 256, text + 768, 300, zero + 257, text + 767, 2);
            printf("[%1030.1024s] [%.*s] %.*f\n", text, zero - 1, &"all"[zero], zero + 1, 0.25);"#;
        let kernel = format!("KERNEL void k(int zero) {{ __shared__ char text[1024]; {fill} {statements} }}");
        let printed = Source::cuda(kernel).build(on).run("k", 1, args![0i32]);
        assert_same_text(&printed, &printed_by_libc(&format!("char text[1024]; {fill} {statements}")), "strings");
    }

    fn merging_keeps_each_calls_text(on) {
        let source = Source::c(
            r#"int printf(const char *, ...);
            KERNEL void k(char *text, int *count) {
                printf("%s ", text);
                text[0] = 'b';
                printf("%s ", text);
                printf("100%%");
                *count = printf("d %.*f\n", *count, 0.25);
            }"#,
        );
        let (program, mut count) = (source.build(on), [1i32]);
        assert_eq!(program.run("k", 1, args![b"a\0", &mut count]), "a b 100%d 0.2\n");
        assert_eq!((count, source.lower().ir().matches("call i32 @vprintf").count()), ([2], 2));
    }

    fn opencl_vectors(on) {
        let source = Source::opencl(
            r#"KERNEL void k(__global int *out, float x, int n) {
                out[0] = printf("%s=%.1v4hlf %v2lf\n", "pos", (float4)(x, 2, 3, -x), (double2)(x, 0.5));
                out[1] = printf("%#v3hhx %v2hhd %4v2hd %v2hlu\n", (uchar3)(n, 1, 255), (char2)(n), (short2)(n), (uint2)(n));
                printf("%v2ld %v16hld %v16hld %v8hld %f\n", (long2)(n, 1L << 40), (int16)(1), (int16)(2), (int8)(n), x);
            }"#,
        );
        let lanes = |count, lane| vec![lane; count].join(",");
        let expected = format!(
            "pos=1.5,2.0,3.0,-1.5 1.500000,0.500000\n0xfe,0x1,0xff -2,-2   -2,  -2 4294967294,4294967294\n\
             -2,1099511627776 {} {} {} 1.500000\n",
            lanes(16, "1"),
            lanes(16, "2"),
            lanes(8, "-2")
        );
        for level in ["-O0", "-O2"] {
            let mut results = [9i32; 2];
            let printed = source.clone().flag(level).build(on).run("k", 1, args![&mut results, 1.5f32, -2i32]);
            assert_eq!((printed, results), (expected.clone(), [0, 0]));
        }
    }

    fn unpromoted_and_mismatched_arguments(on) {
        let source = Source::ir(
            r#"@narrow = constant [38 x i8] c"%d %d %u %d %x %d %u %ld %c %g %g %g\0A\00"
            @wide = constant [32 x i8] c"%d %ld %lu %p %lx %Lg %Lg 50%!\0A\00"
            declare i32 @printf(ptr, ...)
            declare i32 @personality(...)
            define ptx_kernel void @k(i32 %n, i64 %big, float %x) personality ptr @personality {
              %flag = icmp ne i32 %n, 0
              %byte = trunc i32 %n to i8
              %short = trunc i32 %n to i16
              %half = fptrunc float %x to half
              %long = fpext float %x to fp128
              %address = inttoptr i64 %big to ptr
              call i32 (ptr, ...) @printf(ptr @narrow, i1 %flag, i8 %byte, i8 %byte, i16 %short, i16 %short,
                  i8 zeroext %byte, i8 signext %byte, i8 %byte, i8 65, half %half, bfloat 2.5, float %x)
              invoke i32 (ptr, ...) @printf(ptr @wide, i64 %big, i32 %n, i32 %n, i64 %big, ptr %address, fp128 %long,
                  fp128 0xL00000000000000003FFF000000000000) to label %done unwind label %caught
            caught:
              %thrown = landingpad { ptr, i32 } cleanup
              resume { ptr, i32 } %thrown
            done:
              ret void
            }"#,
        );
        let program = source.build(on);
        assert_eq!(
            program.run("k", 1, args![-2i32, 5000000000i64, 1.5f32]),
            "1 -2 254 -2 fffe 254 4294967294 -2 A 1.5 2.5 1.5\n705032704 -2 4294967294 0x12a05f200 12a05f200 1.5 1 50%!\n"
        );
        assert_eq!(program.diagnostics.matches("it is converted").count(), 5, "{}", program.diagnostics);
    }
}
