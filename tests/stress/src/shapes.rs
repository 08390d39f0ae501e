//! Modules that grow along one dimension.

pub type Shape = fn(usize) -> String;

pub const SHAPES: &[(&str, Shape)] = &[
    ("functions", |n| each(n, |i| kernel(&format!("k{i}"), &(math(i) + &print(i))))),
    ("call-depth", |n| chain(n, &(math(0) + &print(0) + &atomic(0)))),
    ("kernels-on-a-chain", |n| {
        let shared = "@shared = addrspace(3) global i32 undef\n";
        let call = "call void @f0(ptr %p, double %x, i32 %n)\n";
        chain(n, "store i32 %n, ptr addrspace(3) @shared\n") + shared + &each(n, |i| kernel(&format!("k{i}"), call))
    }),
    ("alias-depth", |n| {
        let alias = |i| format!("@f{} = alias void (ptr, double, i32), ptr @f{i}\n", i + 1);
        chain(0, "") + &each(n / 20, alias)
    }),
    ("branch-depth", |n| {
        let step = |i| {
            format!(
                "%test{i} = fcmp ogt double %x, {i}.0\nbr i1 %test{i}, label %in{i}, label %out\nin{i}:\n\
                 %sum{i} = fadd double %x, {i}.5\n%r{i} = call double @log(double %sum{i})\n{}",
                keep(&format!("double %r{i}"))
            )
        };
        kernel("k", &(each(n, step) + "br label %out\nout:\n"))
    }),
    ("vprintf-calls", |n| {
        let call =
            "store i32 %n, ptr %buffer\nstore double %x, ptr %second\ncall i32 @vprintf(ptr @format, ptr %buffer)\n";
        let start = "%buffer = alloca { i32, double }\n%second = getelementptr i8, ptr %buffer, i64 8\n";
        kernel("k", &(start.to_owned() + &call.repeat(n))) + "declare i32 @vprintf(ptr, ptr)\n"
    }),
    ("sines-and-cosines", |n| {
        let pair = |i| {
            format!(
                "%a{i} = load volatile double, ptr %p\n%s{i} = call double @llvm.sin(double %a{i}) nobuiltin\n\
                 %c{i} = call double @llvm.cos(double %a{i})\n%r{i} = fadd double %s{i}, %c{i}\n{}",
                keep(&format!("double %r{i}"))
            )
        };
        kernel("k", &each(n, pair))
    }),
    ("math-calls", |n| kernel("k", &each(n, math))),
    ("math-in-a-loop", |n| kernel("k", &in_loop(&each(n, math)))),
    ("loops", |n| kernel("k", &each(n, |i| in_loop(&math(i)).replace("loop", &format!("loop{i}"))))),
    ("counted-loops", |n| kernel("k", &each(n, |i| summing_loop(i, "1", "%n")))),
    ("constant-loops", |n| kernel("k", &each(n, |i| summing_loop(i, "1", "4096")))),
    ("short-loops", |n| kernel("k", &each(n, |i| summing_loop(i, "1", "2")))),
    ("strided-loops", |n| kernel("k", &each(n, |i| summing_loop(i, "%n", "%n")))),
    ("switched-loops", |n| {
        let body = "br i1 %is_on, label %loop.on, label %loop.off\nloop.on:\nstore i32 0, ptr %p\nbr label %loop.off\nloop.off:\n";
        let all = each(n, |i| in_loop(body).replace("loop", &format!("loop{i}")));
        kernel("k", &format!("%is_on = icmp eq i32 %n, 0\n{all}"))
    }),
    ("small-branches", |n| {
        let branch = |i| {
            format!(
                "br label %from{i}\nfrom{i}:\n%a{i} = load volatile i32, ptr %p\n%test{i} = icmp sgt i32 %a{i}, 9\n\
                 br i1 %test{i}, label %then{i}, label %join{i}\nthen{i}:\n%b{i} = mul i32 %a{i}, %a{i}\nbr label %join{i}\n\
                 join{i}:\n%c{i} = phi i32 [%b{i}, %then{i}], [0, %from{i}]\n{}",
                keep(&format!("i32 %c{i}"))
            )
        };
        kernel("k", &each(n, branch))
    }),
    ("copies", |n| {
        let copy = |i| {
            let length = ["48", "%n"][i % 2];
            format!(
                "%to{i} = load volatile ptr, ptr %p\n\
                 call void @llvm.memcpy(ptr align 16 %to{i}, ptr align 16 %p, i32 {length}, i1 false)\n"
            )
        };
        kernel("k", &each(n, copy))
    }),
    ("parameter-copies", |n| {
        let copy = |i| {
            format!(
                "%slot{i} = alloca [4 x i32]\ncall void @llvm.memcpy(ptr %slot{i}, ptr %given, i32 16, i1 false)\n\
                 %at{i} = getelementptr i32, ptr %slot{i}, i32 %n\n%a{i} = load i32, ptr %at{i}\n{}",
                keep(&format!("i32 %a{i}"))
            )
        };
        kernel("k", &each(n, copy)).replace("i32 %n)", "i32 %n, ptr byval([4 x i32]) align 4 %given)")
    }),
    ("callees", |n| {
        let callee = |i| format!("define internal void @f{i}(ptr %p) {{\n{}ret void\n}}\n", keep(&format!("i32 {i}")));
        each(n, callee) + &kernel("k", &each(n, |i| format!("call void @f{i}(ptr %p)\n")))
    }),
    ("calls-of-a-long-function", |n| {
        let callee = format!("define void @f(ptr %p) {{\n{}ret void\n}}\n", keep("i32 1").repeat(n));
        callee + &kernel("k", &"call void @f(ptr %p)\n".repeat(n))
    }),
    ("assumptions", |n| {
        let step = |i| {
            format!(
                "%a{i} = load volatile double, ptr %p\n%test{i} = fcmp ogt double %a{i}, 1.0\n\
                 call void @llvm.assume(i1 %test{i})\n%r{i} = call double @log(double %a{i})\n{}",
                keep(&format!("double %r{i}"))
            )
        };
        kernel("k", &each(n, step))
    }),
    ("printf-calls", |n| kernel("k", &each(n, print))),
    ("atomics", |n| kernel("k", &each(n, atomic))),
    ("builtins", |n| {
        kernel(
            "k",
            &each(n, |i| format!("%b{i} = call i32 @__vadd4(i32 %n, i32 {i})\n{}", keep(&format!("i32 %b{i}")))),
        )
    }),
    ("format-length", |n| {
        let call = format!("call i32 (ptr, ...) @printf(ptr @long{})\n", ", i32 %n".repeat(n));
        format!("@long = constant [{} x i8] c\"{}\\00\"\n{}", 8 * n + 1, "%hhd %% ".repeat(n), kernel("k", &call))
    }),
    ("assembly-length", |n| {
        kernel(
            "k",
            &format!("call void asm sideeffect \"{}\", \"\"()\n", each(n, |i| format!("{{ l{i}: membar.gl; }}"))),
        )
    }),
    ("errors", |n| {
        kernel("k", &each(n, |i| format!("call void @missing{i}()\n")))
            + &each(n, |i| format!("declare void @missing{i}()\n"))
    }),
    ("errors-in-depth", |n| {
        chain(n, "").replace("ret void", "call void @fopen()\nret void") + "declare void @fopen()\n"
    }),
    ("format-errors", |n| kernel("k", &"call i32 (ptr, ...) @printf(ptr @format)\n".repeat(n))),
    ("real-depth", |n| {
        let last = format!("%r = call double @log(double %v{n})\n{}", keep("double %r"));
        kernel("k", &(steps(n, "fadd double %x, 1.0", "fmul double LAST, %x") + &last))
    }),
    ("sum-depth", |n| {
        let term = |i| {
            format!(
                "%at{i} = getelementptr i8, ptr %p, i64 {i}\n%byte{i} = load i8, ptr %at{i}\n%wide{i} = sext i8 %byte{i} to i32\n\
                 %term{i} = mul i32 %wide{i}, %wide{i}\n%v{} = add i32 %v{i}, %term{i}\n",
                i + 1
            )
        };
        kernel("k", &format!("%v0 = add i32 %n, 1\n{}{}", each(n, term), keep(&format!("i32 %v{n}"))))
    }),
    ("pointer-depth", |n| {
        let step = |i| {
            format!(
                "%v{} = getelementptr i32, ptr %v{i}, i32 %n\natomicrmw add ptr %v{i}, i32 1 monotonic\nstore i32 0, ptr %v{i}\n",
                i + 1
            )
        };
        kernel("k", &format!("%v0 = getelementptr i8, ptr %p, i32 4\n{}", each(n, step)))
    }),
    ("guard-depth", |n| {
        let last = format!(
            "%new = icmp sgt i32 %v{n}, 800\nbr i1 %new, label %yes, label %no\nyes:\n{}br label %no\nno:\n",
            keep("i32 1")
        );
        kernel("k", &(steps(n, "call i32 @__nvvm_reflect(ptr @arch)", "add i32 LAST, 1") + &last))
    }),
    ("variables", |n| {
        "@v.0 = global i96 1\n".to_owned()
            + &each(n, |i| format!("@v.{} = global {{ i24, ptr }} {{ i24 1, ptr @v.{i} }}\n", i + 1))
    }),
    // LLVM's own parser recurses on these, so they are kept shallower.
    ("constant-depth", |n| {
        let types = each(n / 20, |i| format!("%t{} = type {{ i24, %t{i} }}\n", i + 1));
        let open: String = (1..=n / 20).rev().map(|i| format!("%t{i} {{ i24 1, ")).collect();
        format!("%t0 = type {{ i24 }}\n{types}@deep = global {open} %t0 {{ i24 1 }} {}\n", "}".repeat(n / 20))
    }),
];

const DECLARATIONS: &str = r#"
@format = private constant [8 x i8] c"%hhd %f\00"
@arch = private constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @printf(ptr, ...)
declare i32 @__nvvm_reflect(ptr)
declare i32 @__vadd4(i32, i32)
declare double @log(double)
declare float @tanhf(float)
"#;

pub fn module(shape: Shape, size: usize) -> String {
    shape(size) + DECLARATIONS
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn kernel(name: &str, body: &str) -> String {
    format!("define ptx_kernel void @{name}(ptr %p, double %x, i32 %n) {{\n{body}ret void\n}}\n")
}

/// A kernel, and `depth` functions that each call the next, with an address on the stack.
fn chain(depth: usize, innermost: &str) -> String {
    let function =
        |i, body: &str| format!("define void @f{i}(ptr %p, double %x, i32 %n) noinline {{\n{body}ret void\n}}\n");
    let call = |i| format!("call void @f{i}(ptr %p, double %x, i32 %n)\n");
    let start = format!("%stack = alloca double\n{}", call(0).replace("%p", "%stack"));
    kernel("k", &start) + &each(depth, |i| function(i, &call(i + 1))) + &function(depth, innermost)
}

/// `%v0` is `first`, and each of the next is `step` on the one before.
fn steps(count: usize, first: &str, step: &str) -> String {
    format!("%v0 = {first}\n")
        + &each(count, |i| format!("%v{} = {}\n", i + 1, step.replace("LAST", &format!("%v{i}"))))
}

fn in_loop(body: &str) -> String {
    format!(
        "br label %loop\nloop:\n{body}%loop.again = load volatile i32, ptr %p\n%loop.test = icmp ne i32 %loop.again, 0\n\
         br i1 %loop.test, label %loop, label %loop.end\nloop.end:\n"
    )
}

fn summing_loop(i: usize, step: &str, bound: &str) -> String {
    format!(
        "br label %from{i}\nfrom{i}:\nbr label %loop{i}\nloop{i}:\n%i{i} = phi i32 [0, %from{i}], [%next{i}, %loop{i}]\n\
         %sum{i} = phi i32 [0, %from{i}], [%more{i}, %loop{i}]\n%at{i} = getelementptr i32, ptr %p, i32 %i{i}\n\
         %a{i} = load i32, ptr %at{i}\n%more{i} = add i32 %sum{i}, %a{i}\n%next{i} = add nsw i32 %i{i}, {step}\n\
         %again{i} = icmp slt i32 %next{i}, {bound}\nbr i1 %again{i}, label %loop{i}, label %end{i}\nend{i}:\n{}",
        keep(&format!("i32 %more{i}"))
    )
}

fn keep(value: &str) -> String {
    format!("store volatile {value}, ptr %p\n")
}

/// A call that is rewritten, a division, and a call that comes from libdevice.
fn math(i: usize) -> String {
    format!(
        "%a{i} = load volatile double, ptr %p\n%b{i} = call double @log(double %a{i})\n%c{i} = fdiv double %b{i}, %a{i}\n\
         %d{i} = fptrunc double %c{i} to float\n%e{i} = call float @tanhf(float %d{i})\n{}",
        keep(&format!("float %e{i}"))
    )
}

fn print(_: usize) -> String {
    "call i32 (ptr, ...) @printf(ptr @format, i32 %n, double %x)\n".into()
}

fn atomic(i: usize) -> String {
    format!(
        "%q{i} = load ptr, ptr %p\natomicrmw add ptr %q{i}, i32 1 seq_cst\n%s{i} = alloca i32\nstore ptr %s{i}, ptr %p\n"
    )
}
