use testkit::{Source, args, value_test};

const SOURCE: &str = r#"
    #include <stdlib.h>
    #include <string.h>
    #include <strings.h>
    static int sign(int x) { return (x > 0) - (x < 0); }
    static long place(const char *found, const char *in) { return found ? found - in : -1; }

    KERNEL void inspect(long *out, const char *a, const char *b, size_t n, int c) {
        long results[] = {
            sign(memcmp(a, b, n)), !!bcmp(a, b, n), sign(strcmp(a, b)), sign(strncmp(a, b, n)),
            strlen(a), strnlen(a, n), place(memchr(a, c, n), a), place(strchr(a, c), a),
        };
        memcpy(out, results, sizeof results);
    }
    KERNEL void edit(char *text, const char *word, size_t n) {
        strcat(strcpy(text, word), word);
        memmove(text + 1, text, n);
        strncpy(memset(text + 8, '-', 2 * n), word, n);
    }
    KERNEL void check(int is_bad) { if (is_bad) abort(); }"#;

value_test! {
    fn helpers_agree_with_the_c_standard(on) {
        for flag in ["-O2", "-O0", "-fno-builtin"] {
            let program = Source::c(SOURCE).flags([flag, "-U_FORTIFY_SOURCE", "-fstack-protector-all", "-g"]).build(on);
            for (a, b, n, c, expected) in [
                (b"abc\0x", b"abc\0y", 5usize, b'x', [-1i64, 1, 0, 0, 3, 3, 4, -1]),
                (b"a\xffcd\0", b"abcd\0", 2, 0xff, [1, 1, 1, 1, 4, 2, 1, 1]),
                (b"abcd\0", b"abce\0", 3, 0, [0, 0, -1, 0, 4, 3, -1, 4]),
                (b"\0bcd\0", b"xbcd\0", 0, b'b', [0, 0, -1, 0, 0, 0, -1, -1]),
            ] {
                let mut out = [9i64; 8];
                program.run("inspect", 1, args![&mut out, a, b, n, i32::from(c)]);
                assert_eq!(out, expected, "{flag}: {a:?} and {b:?}");
            }
            let mut text = [b'.'; 17];
            program.run("edit", 1, args![&mut text, b"abc\0", 4usize]);
            assert_eq!(&text, b"aabcac\0.abc\0----.", "{flag}");
            assert!(program.try_run("check", 1, args![0i32]).is_ok());
            assert!(program.try_run("check", 1, args![1i32]).is_err());
        }
    }

    fn new_and_delete_use_the_heap(on) {
        let source = "struct Base { virtual ~Base() {} };
            struct Counted : Base { int *count; Counted(int *count) : count(count) {} ~Counted() { ++*count; } };
            KERNEL void k(int *out, unsigned long n) {
                Base *volatile object = new Counted(out);
                delete object;
                int *volatile numbers = new int[n];
                numbers[n - 1] = 7;
                out[1] = numbers[n - 1];
                delete[] numbers;
            }";
        for level in ["-O0", "-O2"] {
            let program = Source::cpp(source).flags([level, "-fno-rtti", "-fno-exceptions"]).build(on);
            assert_eq!(program.diagnostics, "");
            let mut out = [0i32; 2];
            program.run("k", 1, args![&mut out, 100usize]);
            assert_eq!(out, [1, 7]);
            assert!(program.try_run("k", 1, args![&mut out, 1usize << 50]).is_err());
        }
    }

    fn functions_may_lack_a_prototype(on) {
        let source = "unsigned long strlen(); void *memset();
            KERNEL void fill(char *text) { memset(text, 'x', strlen(text + 1)); memset(text, 'y', 1); }";
        for level in ["-O0", "-O2"] {
            let mut text = *b"abcd\0";
            Source::c(source).flags([level, "-std=c99", "-fno-builtin"]).build(on).run("fill", 1, args![&mut text]);
            assert_eq!(&text, b"yxxd\0");
        }
    }

    fn the_runtime_for_wide_integers_is_supplied(on) {
        let source = "typedef __int128 W;
            W __multi3(W, W), __divti3(W, W), __modti3(W, W), __udivti3(W, W), __umodti3(W, W);
            W __ashlti3(W, int), __ashrti3(W, int), __lshrti3(W, int);
            W __fixsfti(float), __fixdfti(double), __fixunssfti(float), __fixunsdfti(double);
            float __floattisf(W), __floatuntisf(W);
            double __floattidf(W), __floatuntidf(W);
            KERNEL void wide(W *out, const W *in) {
                W a = in[0], b = in[1];
                W results[] = {
                    __multi3(a, b), __divti3(a, b), __modti3(a, b), __udivti3(a, b), __umodti3(a, b),
                    __ashlti3(a, 9), __ashrti3(a, 70), __lshrti3(a, 70), __fixsfti(__floattisf(a)), __fixdfti(__floattidf(a)),
                    __fixunssfti(__floatuntisf(a)), __fixunsdfti(__floatuntidf(a)),
                };
                for (int i = 0; i < 12; i++) out[i] = results[i];
            }";
        let (a, b) = (-(7i128.pow(43)), 3i128.pow(41));
        let (unsigned, mut out) = (a as u128, [0i128; 12]);
        Source::c(source).build(on).run("wide", 1, args![&mut out, &[a, b]]);
        let expected = [
            a.wrapping_mul(b), a / b, a % b, (unsigned / b as u128) as i128, (unsigned % b as u128) as i128,
            a << 9, a >> 70, (unsigned >> 70) as i128, a as f32 as i128, a as f64 as i128,
            unsigned as f32 as u128 as i128, unsigned as f64 as u128 as i128,
        ];
        assert_eq!(out, expected);
    }

    fn the_heap_may_be_used_through_pointers(on) {
        let source = "#include <stdlib.h>
            void (*release)(void *) = free;
            KERNEL void copy(int *value) {
                void *(*volatile allocate)(size_t) = malloc;
                volatile int *held = allocate(sizeof(int));
                *held = value[0], value[1] = *held;
                release((void *)held);
            }";
        let mut value = [7i32, 0];
        Source::c(source).build(on).run("copy", 1, args![&mut value]);
        assert_eq!(value, [7, 7]);
    }

    fn pointers_may_be_integers(on) {
        let source = "declare i64 @memcpy(i64, i64, i64)
            define ptx_kernel void @copy(i64 %to, i64 %from, i64 %count) {
              call i64 @memcpy(i64 %to, i64 %from, i64 %count)
              ret void
            }";
        let mut text = *b"....";
        Source::ir(source).build(on).run("copy", 1, args![&mut text, b"abcd", 3usize]);
        assert_eq!(&text, b"abc.");
    }
}
