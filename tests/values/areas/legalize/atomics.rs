use testkit::{Source, args, value_test};

/// An integer operation on the low `bits` of its operands.
fn apply(operation: &str, bits: u32, old: u64, value: u64) -> u64 {
    let signed = |x: u64| (x << (64 - bits)) as i64;
    let result = match operation {
        "xchg" => value,
        "add" => old.wrapping_add(value),
        "sub" => old.wrapping_sub(value),
        "and" => old & value,
        "nand" => !(old & value),
        "or" => old | value,
        "xor" => old ^ value,
        "max" => std::cmp::max_by_key(old, value, |&x| signed(x)),
        "min" => std::cmp::min_by_key(old, value, |&x| signed(x)),
        "umax" => old.max(value),
        "umin" => old.min(value),
        "uinc_wrap" if old >= value => 0,
        "uinc_wrap" => old + 1,
        "udec_wrap" if old == 0 || old > value => value,
        "udec_wrap" => old - 1,
        _ => unreachable!(),
    };
    result & (u64::MAX >> (64 - bits))
}

/// One instruction on `%p`: its type, its text, and the bits at `%p` before and after.
type Case = (String, String, u64, u64);

fn cases() -> Vec<Case> {
    let ways = ["seq_cst", r#"syncscope("block") acquire"#, "monotonic", r#"syncscope("cluster") acq_rel"#];
    let rare = [r#"syncscope("singlethread") seq_cst"#, r#"syncscope("agent") release"#];
    let mut ways = ways.into_iter().chain(rare).chain(["release"]).cycle();
    let mut cases = Vec::new();
    for bits in [8, 16, 32, 64] {
        let (ty, old) = (format!("i{bits}"), 0x9a << (bits - 8) | 3);
        for op in "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap".split(' ') {
            let text = format!("%old = atomicrmw {op} ptr %p, {ty} 77 {}", ways.next().unwrap());
            cases.push((ty.clone(), text, old, apply(op, bits, old, 77)));
        }
        for (expected, after) in [(5, 9), (6, 5)] {
            let text = format!("%both = cmpxchg ptr %p, {ty} {expected}, {ty} 9 {} acquire", ways.next().unwrap());
            cases.push((ty.clone(), format!("{text}\n%old = extractvalue {{{ty}, i1}} %both, 0"), 5, after));
        }
    }
    let one_and_three = [
        ("half", 0x3c00, 0x4200),
        ("bfloat", 0x3f80, 0x4040),
        ("float", 1f32.to_bits().into(), 3f32.to_bits().into()),
        ("double", 1f64.to_bits(), 3f64.to_bits()),
    ];
    // LLVM 18 has no bfloat arithmetic below sm_80.
    for (ty, one, three) in one_and_three.into_iter().filter(|row| row.0 != "bfloat" || testkit::LLVM_VERSION >= 19) {
        for op in ["fadd ptr %p, TYPE 2.0", "xchg ptr %p, TYPE 3.0", "fmax ptr %p, TYPE 3.0"] {
            cases.push((ty.into(), format!("%old = atomicrmw {} seq_cst", op.replace("TYPE", ty)), one, three));
        }
    }
    let exchange = "%old = atomicrmw xchg ptr %p, ptr inttoptr (i64 8 to ptr) acq_rel";
    cases.push(("ptr".into(), exchange.into(), 16, 8));
    let vector = "%old = load atomic <2 x i32>, ptr %p acquire, align 8
        store atomic <2 x i32> <i32 1, i32 2>, ptr %p seq_cst, align 8";
    if testkit::LLVM_VERSION >= 22 {
        cases.push(("<2 x i32>".into(), vector.into(), 7 << 32, 2 << 32 | 1));
    }
    cases
}

/// Kernels that run every case on each kind of memory. They leave each cell, and then the old value.
fn kernels(cases: &[Case]) -> String {
    let mut text = "@tile = internal addrspace(3) global i64 undef\n".to_owned();
    for (index, (ty, instruction, ..)) in cases.iter().enumerate() {
        text += &format!(
            "define internal void @case{index}(ptr %p, ptr %io) {{
              %start = load i64, ptr %io
              store i64 %start, ptr %p
              {instruction}
              %end = load i64, ptr %p
              store i64 %end, ptr %io
              %next = getelementptr i64, ptr %io, i32 1
              store {ty} %old, ptr %next
              ret void
            }}\n"
        );
    }
    let call = |index| {
        format!(
            "%io{index} = getelementptr [2 x i64], ptr %io, i32 {index}
        call void @case{index}(ptr %p, ptr %io{index}) alwaysinline\n"
        )
    };
    let calls: String = (0..cases.len()).map(call).collect();
    text + &format!(
        "define internal void @all(ptr %p, ptr %io) alwaysinline {{ {calls} ret void }}
        define internal void @unknown(ptr %p, ptr %io) noinline {{ call void @all(ptr %p, ptr %io) ret void }}
        define ptx_kernel void @global(ptr %io, ptr %p) {{ call void @all(ptr %p, ptr %io) ret void }}
        define ptx_kernel void @stack(ptr %io, ptr %unused) {{
          %p = alloca i64
          call void @all(ptr %p, ptr %io)
          ret void
        }}
        define ptx_kernel void @passed_global(ptr %io, ptr %p) {{ call void @unknown(ptr %p, ptr %io) ret void }}
        define ptx_kernel void @passed_shared(ptr %io, ptr %unused) {{
          call void @unknown(ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %io)
          ret void
        }}
        define ptx_kernel void @passed_stack(ptr %io, ptr %unused) {{
          %p = alloca i64
          call void @unknown(ptr %p, ptr %io)
          ret void
        }}"
    )
}

value_test! {
    fn every_operation_on_every_memory(on) {
        let cases = cases();
        for (sm, ptx) in [(52, 60), (90, 80)] {
            let program = Source::ir(kernels(&cases)).sm(sm).ptx(ptx).build(on);
            for kernel in ["global", "stack", "passed_global", "passed_shared", "passed_stack"] {
                let mut cells: Vec<_> = cases.iter().map(|case| [case.2, 0]).collect();
                program.run(kernel, 1, args![&mut cells, &mut [0u64]]);
                for ((_, text, before, after), cell) in cases.iter().zip(cells) {
                    assert_eq!(cell, [*after, *before], "sm_{sm}, {kernel}: {text}");
                }
            }
        }
    }

    fn a_lock_protects_plain_data(on) {
        let source = "KERNEL void count(int *lock, int *total) {
            if (__nvvm_read_ptx_sreg_tid_x() % 32) return;
            while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE)) {}
            *total += 1;
            __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
        }";
        for (sm, ptx, level) in [(60, 60, "-O2"), (80, 78, "-O2"), (80, 78, "-O0")] {
            let mut total = [0];
            let program = Source::c(source).sm(sm).ptx(ptx).flag(level).build(on);
            program.run("count", 16384, args![&mut [0], &mut total]);
            assert_eq!(total, [512], "sm_{sm} at {level}");
        }
    }

    fn cuda_atomics_stay_relaxed_and_compare_unsigned(on) {
        let source = "KERNEL void update(unsigned *x) {
            atomicAdd(x, 2u);
            atomicCAS(x + 1, 1u, 5u);
            atomicMax_system(x + 2, 0x80000000u);
            atomicMin_block(x + 3, 0x80000000u);
        }";
        let (program, mut x) = (Source::cuda(source).build(on), [1u32; 4]);
        program.run("update", 64, args![&mut x]);
        assert_eq!(x, [129, 5, 0x8000_0000, 1]);
        assert!(program.ptx.contains("atom.global.add.u32"), "{}", program.ptx);
        assert!(!["fence", "membar", "isspacep"].iter().any(|slow| program.ptx.contains(slow)), "{}", program.ptx);
    }
}
