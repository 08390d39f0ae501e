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
