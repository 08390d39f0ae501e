//! Every `__v*2` and `__v*4` function of clang's CUDA header.

use super::{Builds, EDGES, INPUTS, THREADS, words};
use testkit::{Source, value_test};

const UNARY: &str = "abs absss neg negss";
const BINARY: &str = "absdiffs absdiffu add addss addus avgs avgu cmpeq cmpges cmpgeu cmpgts cmpgtu cmples cmpleu cmplts \
                      cmpltu cmpne haddu maxs maxu mins minu sads sadu seteq setges setgeu setgts setgtu setles setleu \
                      setlts setltu setne sub subss subus";

value_test! {
    fn packed_functions_agree_with_the_header(on) needs(since_llvm21, "older clang cannot read the CUDA 13 headers") {
        let calls = |names: &'static str, arguments: &'static str| {
            names.split(' ').flat_map(move |name| [2, 4].map(|lanes| format!("__v{name}{lanes}({arguments})")))
        };
        let calls: Vec<_> = calls(UNARY, "a").chain(calls(BINARY, "a, b")).collect();
        let body: String = calls.iter().enumerate().map(|(at, call)| format!("row[{at}] = {call};\n")).collect();
        let builds = Builds::of(Source::cuda(format!(
            "KERNEL void test(unsigned *out, const unsigned *in, unsigned n) {{
                unsigned *row = out + 128 * THREAD, a = in[2 * (n + THREAD)], b = in[2 * (n + THREAD) + 1];
                {body}
            }}"
        )), on);
        builds.assert_remark("__vadd4 becomes bit logic");
        let pairs = EDGES.into_iter().flat_map(|a| EDGES.into_iter().flat_map(move |b| [a, b]));
        // Words that differ in one bit have lanes that are equal.
        let close = words(1, INPUTS).into_iter().zip(0..).flat_map(|(a, at)| [a, a ^ 1 << (at % 32)]);
        let input: Vec<_> = pairs.chain(close).chain(words(2, 2 * INPUTS)).collect();
        for first in (0..input.len() / 2 - THREADS).step_by(THREADS) {
            builds.assert_same("test", &input, first as u32, &body);
        }
    }
}
