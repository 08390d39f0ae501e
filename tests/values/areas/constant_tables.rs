//! A `__constant__` table that `nvptx-optimize-memory` reads through its generic address gives stock clang's values.

use testkit::{Source, args, value_test};

value_test! {
    fn read_by_lane(on) {
        let numbers = |scale: u32| Vec::from_iter((0..64).map(|at| ((at * at * scale + 7) % 251).to_string())).join(", ");
        let source = Source::cuda(format!("
            struct alignas(16) Record {{ int a, b, c, d; }};
            __constant__ unsigned char bytes[64] = {{{0}}};
            __constant__ double rows[4][16] = {{{1}}}, others[64] = {{{0}}};
            __constant__ Record records[16] = {{{1}}};
            KERNEL void test(int *out, const int *in, int n) {{
                int x = in[THREAD];
                out += 8 * THREAD;
                out[0] = bytes[x & 63] + bytes[n];
                out[1] = rows[x >> 6 & 3][threadIdx.x % 16];
                out[2] = (n & 1 ? others : rows[1])[x & 15];
                Record record = records[x >> 8 & 15];
                out[3] = record.a, out[4] = record.b, out[5] = record.c - record.d;
                for (const double *at = others + (x & 31); at < others + 64; at += n) out[6] += *at;
            }}", numbers(3), numbers(5)));
        let source = source.flags(["-fverify-intermediate-code", "-Rpass=nvptx-optimize-memory"]);
        let programs = [source.clone(), source.without_plugin()].map(|it| it.build(on));
        assert!(programs[0].diagnostics.matches("a constant table is read by lane").count() >= 5, "{}", programs[0].diagnostics);
        let input = Vec::from_iter((0..100).map(|at| at * 40_503));
        for n in [3, 8] {
            let [ours, stock] = programs.each_ref().map(|program| {
                let mut output = vec![0; 8 * input.len()];
                program.run("test", input.len(), args![&mut output, &input, n]);
                output
            });
            assert_eq!(ours, stock);
        }
    }
}
