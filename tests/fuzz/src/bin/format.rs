//! printf formats. The first three bytes choose the arguments.
#![no_main]

use nvptx_compiler::Pass;

const ARGUMENTS: [&str; 8] =
    [", i32 %i", ", i32 -7", ", i64 %l", ", double %d", ", ptr %p", ", ptr @format", ", <4 x float> %v", ""];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choices, format)) = data.split_at_checked(3) else { return };
    let arguments: String = choices.iter().map(|&choice| ARGUMENTS[usize::from(choice % 8)]).collect();
    let ir = format!(
        "@format = constant [{} x i8] c\"{}\\00\"
        declare i32 @printf(ptr, ...)
        define void @f(i32 %i, i64 %l, double %d, ptr %p, <4 x float> %v) {{
          call i32 (ptr, ...) @printf(ptr @format{arguments})
          ret void
        }}",
        format.len() + 1,
        fuzz::escaped(format)
    );
    fuzz::run(&[Pass::LowerPrintf], &ir);
});
