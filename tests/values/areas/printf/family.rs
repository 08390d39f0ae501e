//! The functions other than printf, through glibc's own headers.

use super::{assert_same_text, printed_by_libc};
use testkit::{Source, args, value_test};

const STATEMENTS: &str = r#"
    char text[700];
    for (int at = 0; at < 700; at++) text[at] = 'a' + (at + zero) % 26;
    FILE *stream = zero ? stderr : stdout;
    puts("100% %s");
    puts(zero ? "" : "%d%n");
    fputs("%", stdout);
    fputs(&"x%s"[zero], stream);
    putchar('%');
    putchar(0);
    putc('a' + 256 + zero, stdout);
    fputc('\n', stream);
    fflush(stdout);
    fprintf(stream, "%zu %.*f\n", (size_t)5000000000 + zero, zero + 2, 1.0 / 3);
    fwrite("50%d off", 2, 2, stdout);
    fwrite("a\0\0b\n", 1, 5, stdout);
    fwrite(text, 100, 7 + zero, stream);
    int character = putchar('b' + 512 + zero), items = fwrite(text, 2, 3, stdout), none = fwrite(text, zero, 3, stdout);
    int line = puts("") >= 0, flushed = fflush(0);
    printf("%d %d %d %d %d\n", character, items, none, line, flushed);
    int (*volatile put)(const char *) = puts;
    put("by address %d");
"#;

value_test! {
    fn formats_in_arrays_and_lists_of_the_callers_own(on) {
        let source = r#"int printf(const char *, ...), vprintf(const char *, void *);
            KERNEL void k(unsigned long size, int count) {
                char format[] = "%zu %.*f\n";
                printf(format, size, count, 0.5);
                unsigned long list[] = {size, 300};
                vprintf("%zu %hhd\n", (char *)list + count - 3);
            }"#;
        for level in ["-O0", "-O2"] {
            let program = Source::c(source).flags([level, "-w"]).build(on);
            assert_eq!(program.run("k", 1, args![5_000_000_000u64, 3i32]), "5000000000 0.500\n5000000000 44\n");
        }
    }

    fn prints_and_returns_what_c_says(on) {
        let expected = printed_by_libc(STATEMENTS);
        let source = Source::c(format!("#include <stdio.h>\nKERNEL void k(int zero) {{ {STATEMENTS} }}"));
        for flags in [&["-O0"][..], &["-O2"], &["-O2", "-D_FORTIFY_SOURCE=2"]] {
            let program = source.clone().flags(flags.iter().copied()).build(on);
            assert_same_text(&program.run("k", 1, args![0i32]), &expected, &flags.join(" "));
            assert_eq!(program.diagnostics, "");
        }
    }

    fn streams_pass_through_helpers(on) {
        let source = Source::c(
            r#"#include <stdio.h>
            void report(FILE *to, int n) { fprintf(to, "%hhd;", n); }
            KERNEL void k(int n) { report(stderr, n); report(stdout, n + 1); }"#,
        );
        for level in ["-O0", "-O2"] {
            assert_eq!(source.clone().flag(level).build(on).run("k", 1, args![300i32]), "44;45;");
        }
    }

    fn assertions_stop_the_kernel(on) {
        let program = Source::c("#include <assert.h>\nKERNEL void k(int n) { assert(n % 2 == 0); }").build(on);
        assert_eq!(program.run("k", 1, args![2i32]), "");
        let printed = program.try_run("k", 1, args![1i32]).unwrap_err().printed;
        assert!(printed.contains(":2: void k(int): ") && printed.contains("`n % 2 == 0` failed"), "{printed}");
    }
}
