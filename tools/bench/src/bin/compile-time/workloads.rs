//! The modules to compile, in the dialect of IR that both libNVVM and LLVM read.

pub struct Workload {
    pub title: &'static str,
    kernels: usize,
    pub has_math: bool,
    in_loop: bool,
}

pub const WORKLOADS: &[Workload] = &[
    Workload { title: "1 kernel", kernels: 1, has_math: true, in_loop: false },
    Workload { title: "40 kernels", kernels: 40, has_math: true, in_loop: false },
    Workload { title: "400 kernels", kernels: 400, has_math: true, in_loop: false },
    Workload { title: "40 kernels, calls in loops", kernels: 40, has_math: true, in_loop: true },
    Workload { title: "400 kernels, no math", kernels: 400, has_math: false, in_loop: false },
];

/// Each kernel calls all of these once, with their number of arguments.
const FUNCTIONS: [(&str, usize); 12] = [
    ("sin", 1),
    ("cos", 1),
    ("exp", 1),
    ("log", 1),
    ("pow", 2),
    ("tanh", 1),
    ("sqrt", 1),
    ("atan2", 2),
    ("erf", 1),
    ("tan", 1),
    ("log1p", 1),
    ("cbrt", 1),
];

/// Kernels take turns at these types, which libdevice tells by a suffix.
const TYPES: [(&str, &str); 2] = [("double", ""), ("float", "f")];

impl Workload {
    pub fn ir(&self) -> String {
        let mut ir = String::from(
            "target datalayout = \"e-i64:64-i128:128-v16:16-v32:32-n16:32:64\"\n\
             target triple = \"nvptx64-nvidia-cuda\"\n\
             declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n",
        );
        for (ty, suffix) in TYPES.into_iter().filter(|_| self.has_math) {
            for (name, arity) in FUNCTIONS {
                ir += &format!("declare {ty} @__nv_{name}{suffix}({})\n", vec![ty; arity].join(", "));
            }
        }
        for index in 0..self.kernels {
            ir += &self.kernel(index);
        }
        let marks: Vec<_> = (0..self.kernels).map(|index| format!("!{index}")).collect();
        let last = self.kernels;
        ir + &format!(
            "!nvvm.annotations = !{{{}}}\n!nvvmir.version = !{{!{last}}}\n!{last} = !{{i32 2, i32 0}}\n",
            marks.join(", ")
        )
    }

    fn kernel(&self, index: usize) -> String {
        let (ty, suffix) = TYPES[index % TYPES.len()];
        let mut steps = String::new();
        for (step, (name, arity)) in FUNCTIONS.into_iter().enumerate() {
            let arguments = [format!("{ty} %v{step}"), format!("{ty} %v0")][..arity].join(", ");
            steps += &match self.has_math {
                true => format!("  %r{step} = call {ty} @__nv_{name}{suffix}({arguments})\n"),
                false => format!("  %r{step} = fmul {ty} %v{step}, %v0\n"),
            };
            steps += &format!("  %v{} = fadd {ty} %r{step}, {}.5\n", step + 1, index + step);
        }
        let (last, more) = (FUNCTIONS.len(), if self.in_loop { "%more" } else { "false" });
        format!(
            "define void @k{index}({ty}* %data, i32 %n) {{
            entry:
              %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              br label %body
            body:
              %i = phi i32 [ %thread, %entry ], [ %next, %body ]
              %element = getelementptr {ty}, {ty}* %data, i32 %i
              %v0 = load {ty}, {ty}* %element
              {steps}
              store {ty} %v{last}, {ty}* %element
              %next = add i32 %i, 256
              %more = icmp slt i32 %next, %n
              br i1 {more}, label %body, label %done
            done:
              ret void
            }}
            !{index} = !{{void ({ty}*, i32)* @k{index}, !\"kernel\", i32 1}}\n"
        )
    }
}
