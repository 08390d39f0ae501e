//! `calloc` and `realloc`.

use testkit::{Backend, Program, Source, args, value_test};

value_test! {
    fn calloc_gives_zeros_or_null(on) {
        let source = "#include <stdlib.h>
            KERNEL void k(int *out, size_t count, size_t size) {
                volatile char *bytes = calloc(count, size);
                *out = bytes ? 0 : -1;
                for (size_t i = 0; bytes && i < count * size; i++) *out += bytes[i] == 0;
                free((void *)bytes);
            }";
        for level in ["-O0", "-O2"] {
            let program = Source::c(source).flag(level).build(on);
            for (count, size, zeros) in [(7usize, 9usize, 63), (1 << 20, 1 << 20, -1), ((1 << 63) + 1, 2, -1)] {
                let mut out = [9i32];
                program.run("k", 1, args![&mut out, count, size]);
                assert_eq!(out, [zeros]);
            }
        }
    }

    /// Each thread grows a list that it has from one allocator or another, fails to grow it further, and shrinks it.
    fn realloc_keeps_the_contents(on) {
        let source = r#"#include <stdlib.h>
            #include <string.h>
            KERNEL void k(int *out) {
                int *list = THREAD % 4 == 0 ? 0 : THREAD % 4 == 1 ? malloc(1) : THREAD % 4 == 2 ? calloc(1, 2) : (void *)strdup("a");
                for (int count = 1; count <= 6; count++) {
                    list = realloc(list, count * count * sizeof(int));
                    list[count - 1] = THREAD + count;
                }
                if (realloc(list, 1ul << 40)) abort();
                list = realloc(list, 5 * sizeof(int));
                for (int i = 0; i < 5; i++) out[THREAD] += list[i];
                free(realloc(list, 0));
            }"#;
        for level in ["-O0", "-O2"] {
            let mut out = vec![0i32; 512];
            Source::c(source).flag(level).build(on).run("k", out.len(), args![&mut out]);
            assert_eq!(out, (0..512).map(|thread| 5 * thread + 15).collect::<Vec<_>>());
        }
    }
}

#[test]
fn any_unit_may_free_a_block_but_realloc_must_know_it() {
    let plain = "#include <stdlib.h>
        void *get(void) { return malloc(8); }
        void put(void *block) { free(block); }";
    let other = "#include <stdlib.h>
        void *get_resized(void) { return realloc(0, 8); }";
    let user = "#include <stdlib.h>
        void *get(void), *get_resized(void), put(void *);
        KERNEL void shares(void) { put(realloc(get_resized(), 64)), free(get()); }
        KERNEL void resizes(void) { put(realloc(get(), 64)); }";
    let program = Program::from_ptx(&[plain, other, user].map(|unit| Source::c(unit).lower().ptx), Backend::Host);
    program.run("shares", 1, args![]);
    let fault = program.try_run("resizes", 1, args![]).unwrap_err();
    assert!(fault.printed.contains("allocated in a unit that calls realloc"), "{fault:?}");
}
