//! Loops and divisions as Numba writes them: indices that count from the end, ranges that divide to count their trips, and
//! divisors that may be zero.

use testkit::{Backend, Program, Source, args, value_test};

const PRELUDE: &str = "
    typedef unsigned u32;
    #define AT(array, index) array[(index) + ((index) < 0 ? n : 0)]
    #define RANGE(i, start, stop, step) \
        for (long i = start, distance = stop - i, left = distance < 1 ? 0 : distance / step + (distance % step != 0); \
             left > 0; left--, i += step)
";

/// `for k in range(1, n): row[k] = row[k - 1] + row[from + k]`
const RUNNING_SUM: &str = "
    define ptx_kernel void @sums(ptr %data, i64 %n, i64 %from) {
    entry:
      %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %wide = zext i32 %thread to i64
      %start = mul i64 %wide, %n
      %row = getelementptr i32, ptr %data, i64 %start
      %terms = getelementptr i32, ptr %row, i64 %from
      %runs = icmp sgt i64 %n, 1
      br i1 %runs, label %add, label %done
    add:
      %k = phi i64 [ 1, %entry ], [ %next, %add ]
      %to = getelementptr inbounds i32, ptr %row, i64 %k
      %before = getelementptr inbounds i32, ptr %to, i64 -1
      %at = getelementptr inbounds i32, ptr %terms, i64 %k
      %last = load i32, ptr %before
      %term = load i32, ptr %at
      %sum = add i32 %last, %term
      store i32 %sum, ptr %to
      %next = add nsw i64 %k, 1
      %goes_on = icmp slt i64 %next, %n
      br i1 %goes_on, label %add, label %done
    done:
      ret void
    }
    declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    !nvvmir.version = !{!0}
    !0 = !{i32 2, i32 0}
";

const LENGTH: i64 = 1000;
const THREADS: usize = 5;

#[track_caller]
fn build(text: &str, remark: &str, on: Backend) -> Program {
    let program = Source::c(PRELUDE.to_owned() + text).flags(["-fwrapv", "-Rpass=nvptx"]).build(on);
    assert!(program.diagnostics.contains(remark), "{}", program.diagnostics);
    program
}

fn numbers() -> Vec<u32> {
    (1..=LENGTH as u32).map(|it| it.wrapping_mul(2654435761)).collect()
}

/// It depends on each word, and on their order.
fn hash(words: impl Iterator<Item = u32>) -> u32 {
    words.fold(1, |hash, word| hash.wrapping_mul(31).wrapping_add(word))
}

value_test! {
    fn an_index_may_be_negative_in_some_trips_or_in_all(on) {
        let program = build("
            KERNEL void walk(u32 *out, const u32 *in, long n, long start, long step, long trips) {
                u32 hash = 1;
                for (long k = 0, i = start + THREAD; k < trips; k++, i += step) hash = hash * 31 + AT(in, i);
                out[THREAD] = hash;
            }", "it does not test for negative indices", on);
        let input = numbers();
        for (start, step) in [-500, -71, -70, -36, -2, 0, 35, 68, 69, 500i64].into_iter().flat_map(|it| [-3, -1, 0, 1, 3i64].map(|step| (it, step))) {
            let mut out = [0u32; THREADS];
            program.run("walk", THREADS, args![&mut out, &input, LENGTH, start, step, 70i64]);
            let walked = |thread| hash((0..70).map(|k| input[(start + thread as i64 + k * step).rem_euclid(LENGTH) as usize]));
            assert_eq!(out, std::array::from_fn(walked), "from {start} by {step}");
        }
    }

    fn a_row_may_start_before_zero(on) {
        let program = build("
            KERNEL void copy(u32 *out, const u32 *in, long n, long start, long trips) {
                for (long k = 0; k < trips; k++) out[THREAD * trips + k] = AT(in, start + THREAD * trips + k) + 1;
            }", "it does not test for negative indices", on);
        let input = numbers();
        for start in [-900, -250, -151, -100, -1, 0, 3i64] {
            let mut out = vec![0u32; THREADS * 50];
            program.run("copy", THREADS, args![&mut out, &input, LENGTH, start, 50i64]);
            let expected: Vec<_> = (start..).take(out.len()).map(|at| input[at.rem_euclid(LENGTH) as usize] + 1).collect();
            assert_eq!(out, expected, "from {start}");
        }
    }

    fn a_range_keeps_its_trips_however_long_its_steps(on) {
        let program = build("
            KERNEL void visit(u32 *out, const u32 *in, long start, long stop, unsigned long step) {
                u32 hash = 1;
                RANGE(i, start + THREAD, stop, step) hash = hash * 31 + in[THREAD + i % 127 + 127];
                out[THREAD] = hash;
            }", "the loop needs no division to count its trips", on);
        assert!(program.diagnostics.contains("in batches"), "{}", program.diagnostics);
        let input = numbers();
        for step in [1, 3, 1000, (1 << 26) + 1, 1 << 31, (1 << 32) - 1, (1 << 40) + 7, 1 << 56i64] {
            let stops = [-1, 0, 1, 7, 8, 16, 33, 100].into_iter().flat_map(|trips| [-1, 0, 2].map(|more| trips * step + more));
            for (start, stop) in stops.flat_map(|stop| [(0i64, stop), (-9, stop)]) {
                let mut out = [0u32; THREADS];
                program.run("visit", THREADS, args![&mut out, &input, start, stop, step]);
                let visited = |thread| {
                    let range = (start + thread as i64..stop).step_by(step as usize);
                    hash(range.map(|i| input[thread + (i % 127 + 127) as usize]))
                };
                assert_eq!(out, std::array::from_fn(visited), "range({start}, {stop}, {step})");
            }
        }
    }

    fn a_running_sum_may_be_in_place(on) {
        let program = Source::ir(RUNNING_SUM).build(on);
        assert!(program.ptx.contains("st.global.v4"), "{}", program.ptx);
        for (length, from) in [(1, 0), (7, 0), (67, 0), (67, -1), (67, 500), (100, 499i64)] {
            let (mut data, mut expected) = (numbers(), numbers());
            program.run("sums", THREADS, args![&mut data, length as i64, from]);
            for at in (0..THREADS * length).filter(|at| at % length != 0) {
                expected[at] = expected[at - 1].wrapping_add(expected[(at as i64 + from) as usize]);
            }
            assert_eq!(data, expected, "rows of {length}, from {from}");
        }
    }

    fn a_divisor_may_be_zero(on) {
        let program = build("
            KERNEL void split(long *out, long start, long width, long height) {
                long row = width == 0 ? 77 : (start + THREAD) / width;
                out[THREAD] = height == 0 ? 55 : row % height;
            }", "a division needs no branch for a divisor of zero", on);
        let sizes = [0, 1, -1, 3, -7, 1 << 33i64];
        for (width, height) in sizes.into_iter().flat_map(|width| sizes.map(|height| (width, height))) {
            for start in [0, -3, 1000, i64::from(i32::MAX) - 2, i64::MIN + 1] {
                let mut out = [0i64; THREADS];
                program.run("split", THREADS, args![&mut out, start, width, height]);
                let row = |thread| (start + thread as i64).checked_div(width).unwrap_or(77);
                let expected = std::array::from_fn(|thread| row(thread).checked_rem(height).unwrap_or(55));
                assert_eq!(out, expected, "{start} by {width} and {height}");
            }
        }
    }

    fn the_result_for_zero_may_come_first_or_last(on) {
        let program = Source::ir("
            define ptx_kernel void @split(ptr %out, i64 %index, i64 %width, i64 %height) {
            entry:
              %no.width = icmp eq i64 %width, 0
              br i1 %no.width, label %middle, label %divide
            divide:
              %quotient = udiv i64 %index, %width
              br label %middle
            middle:
              %row = phi i64 [ 77, %entry ], [ %quotient, %divide ]
              %no.height = icmp eq i64 %height, 0
              br i1 %no.height, label %end, label %wrap
            wrap:
              %remainder = urem i64 %row, %height
              br label %end
            end:
              %result = phi i64 [ %remainder, %wrap ], [ 55, %middle ]
              store i64 %result, ptr %out
              ret void
            }").pass("nvptx-optimize-memory").build(on);
        for (width, height, expected) in [(7u64, 100u64, 42), (0, 10, 7), (7, 0, 55), (0, 0, 55u64)] {
            let mut out = [0u64];
            program.run("split", 1, args![&mut out, 1000u64, width, height]);
            assert_eq!(out, [expected], "by {width} and {height}");
        }
    }
}
