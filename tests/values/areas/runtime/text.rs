//! `<string.h>` and `<ctype.h>`, against the host's C library.

use std::process::Command;
use testkit::tools::{self, tool};
use testkit::{Source, args, value_test};

const SOURCE: &str = include_str!("text.c");
const SLOTS: usize = 64;

fn from_host_library() -> Vec<u64> {
    let main = format!(
        "#include <stdio.h>
        unsigned long out[{SLOTS}];
        int main() {{ probe(out); for (int i = 0; i < {SLOTS}; i++) printf(\"%lu\\n\", out[i]); }}"
    );
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("probe");
    let mut clang = tool("clang");
    tools::run(clang.args("-x c -fno-builtin -DKERNEL= - -o".split(' ')).arg(&program), &format!("{SOURCE}{main}"))
        .unwrap();
    tools::run(&mut Command::new(program), "").unwrap().stdout.lines().map(|line| line.parse().unwrap()).collect()
}

value_test! {
    fn they_agree_with_the_host(on) {
        let expected = from_host_library();
        for flag in ["-O2", "-O0", "-fno-builtin"] {
            let mut out = vec![0u64; SLOTS];
            Source::c(SOURCE).flags([flag, "-U_FORTIFY_SOURCE"]).build(on).run("probe", 1, args![&mut out]);
            assert_eq!(out, expected, "{flag}");
        }
    }

    /// Not every host has these two.
    fn bounded_copies_end_in_a_nul(on) {
        let source = "unsigned long strlcpy(char *, const char *, unsigned long), strlcat(char *, const char *, unsigned long);
            KERNEL void k(int *lengths, char *to, const char *from, unsigned long room) {
                lengths[0] = strlcpy(to, from, room), lengths[1] = strlcat(to, from, room);
            }";
        let program = Source::c(source).build(on);
        for (room, lengths, text) in
            [(0usize, [3, 3], b"........"), (3, [3, 5], b"ab\0....."), (6, [3, 6], b"abcab\0.."), (8, [3, 6], b"abcabc\0.")]
        {
            let mut got = ([0i32; 2], [b'.'; 8]);
            program.run("k", 1, args![&mut got.0, &mut got.1, b"abc\0", room]);
            assert_eq!(got, (lengths, *text));
        }
    }
}
