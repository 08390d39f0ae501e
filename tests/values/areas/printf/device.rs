//! The interpreter's `vprintf` and the device's own agree, with no plugin in the way.

use super::{assert_same_text, printed_by_libc};
use testkit::{Source, args, value_test};

fn stock(body: &str) -> Source {
    Source::c(format!("int printf(const char *, ...); KERNEL void k(int *out) {{ {body} }}"))
        .flag("-w")
        .without_plugin()
}

value_test! {
    fn prints_what_it_knows(on) {
        let statements = r#"
            printf("%-+5d|%#x|%hd|%lu|%llo|%%|%.0d|%.0000000003f|%.f\n", 1, 255, 70000, -1L, -1LL, 0, 1.5, 2.5);
            printf("%*d|%0*d|%-*s|%*.2f|%*c|%*s|\n", -5, 1, 5, 1, 3, "", 8, 1.5, 3, 65, 0, "");
            printf("%s|%.3s|%p|%c|%a|%lf|%s\n", (char *)0, (char *)0, (void *)0, 0, 5e-324, 1.5, "%d");"#;
        let printed = stock(statements).build(on).run("k", 1, args![&mut [0i32]]);
        assert_same_text(&printed, &printed_by_libc(statements), "the device's own conversions");
    }

    fn skips_what_it_does_not_know(on) {
        let unknown = ["%zu", "%jd", "%td", "%hhd", "%Lf", "%b", "%'d", "%.*d"];
        let mut body: String = (unknown.iter().enumerate())
            .map(|(at, directive)| format!(r#"out[{at}] = printf("{directive}|%d\n", 2, 12345, 12345, 0);"#))
            .collect();
        body += r#"out[8] = printf("%2$d %1$d\n", 1, 2); out[9] = printf(0);"#;
        body += &format!(r#"out[10] = printf("{}\n" {});"#, "%d ".repeat(34), ", 7".repeat(34));
        body += &format!(r#"out[11] = printf("{}\n" {});"#, "%*d".repeat(16), ", 2".repeat(32));
        let mut counts = [0i32; 12];
        let printed = stock(&body).build(on).run("k", 1, args![&mut counts]);
        assert_eq!(counts, [1, 1, 1, 1, 1, 1, 1, 1, 0, -1, 32, 32]);
        assert!(!printed.contains(&"7 ".repeat(34)) && !printed.contains("2 1\n"), "{printed}");
    }
}
