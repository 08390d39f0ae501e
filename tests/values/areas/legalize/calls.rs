use testkit::{Source, args, value_test};

value_test! {
    fn va_arg_reads_what_was_passed(on) needs(since_llvm19, "needs LLVM 19: an overloaded va_start") {
        let source = "define internal double @sum(i32 %n, ...) noinline {
              %list = alloca ptr
              call void @llvm.va_start.p0(ptr %list)
              %first = va_arg ptr %list, i32
              %second = va_arg ptr %list, double
              %real = sitofp i32 %first to double
              %sum = fadd double %real, %second
              ret double %sum
            }
            define ptx_kernel void @k(ptr %out, double %x) {
              %sum = call double (i32, ...) @sum(i32 2, i32 7, double %x)
              store double %sum, ptr %out
              ret void
            }";
        let mut sum = [0f64];
        Source::ir(source).build(on).run("k", 1, args![&mut sum, 0.5f64]);
        assert_eq!(sum, [7.5]);
    }

    fn a_variadic_result_is_taken_as_another_type(on) needs(since_llvm19, "needs LLVM 19: variadic functions") {
        let source = "define internal i32 @doubled(i32 %n, ...) noinline optnone {
              %twice = add i32 %n, %n
              ret i32 %twice
            }
            define ptx_kernel void @k(ptr %out, i32 %n) {
              %halves = call [2 x i16] (i32, ...) @doubled(i32 %n, i32 0)
              store [2 x i16] %halves, ptr %out
              ret void
            }";
        let mut halves = [0u16; 2];
        Source::ir(source).build(on).run("k", 1, args![&mut halves, 0x0002_0003i32]);
        assert_eq!(halves, [6, 4]);
    }

    fn a_barrier_in_a_helper_is_not_copied(on) {
        let source = "@cell = internal addrspace(3) global i32 undef
            define internal void @inner() noinline {
              call void asm sideeffect \"bar.sync 0;\", \"~{memory}\"()
              ret void
            }
            define internal void @outer() noinline {
              call void @inner()
              ret void
            }
            define ptx_kernel void @k(ptr %out, i32 %x) {
              %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              %leads = icmp eq i32 %thread, 0
              br i1 %leads, label %publish, label %wait
            publish:
              store i32 %x, ptr addrspace(3) @cell
              br label %wait
            wait:
              call void @outer()
              br i1 %leads, label %done, label %read
            read:
              %seen = load i32, ptr addrspace(3) @cell
              %slot = getelementptr i32, ptr %out, i32 %thread
              store i32 %seen, ptr %slot
              br label %done
            done:
              ret void
            }";
        let lowered = Source::ir(source).lower();
        assert_eq!(lowered.ir().matches("void @outer()").count(), 2, "one definition and one call");
        let mut seen = [0i32; 64];
        lowered.build(on).run("k", seen.len(), args![&mut seen, 9i32]);
        assert_eq!(seen[1..], [9; 63]);
    }

    fn a_kernel_is_called_through_a_pointer(on) {
        let source = "KERNEL void callee(int *out) { *out += 1; }
            static void helper(int *out) { *out += 10; }
            void (*table[])(int *) = { (void (*)(int *))callee, helper };
            KERNEL void k(int *out, int n) { for (int i = 0; i < n; i++) table[i % 2](out); }";
        let mut sum = [0i32];
        Source::c(source).build(on).run("k", 1, args![&mut sum, 3i32]);
        assert_eq!(sum, [12]);
    }

    fn vectors_of_small_lanes_are_passed_and_returned(on) {
        for (ty, bytes) in [("<2 x i8>", 2), ("<12 x i8>", 12), ("<6 x i16>", 12), ("<10 x half>", 20), ("{<2 x i8>, i16}", 4)] {
            let source = format!("
                define {ty} @second({ty} %first, {ty} %second) noinline optnone {{
                  ret {ty} %second
                }}
                define ptx_kernel void @k(ptr %in, ptr %out) {{
                  %value = load {ty}, ptr %in, align 1
                  %result = call {ty} @second({ty} zeroinitializer, {ty} %value)
                  store {ty} %result, ptr %out, align 1
                  ret void
                }}");
            let (input, mut output): (Vec<u8>, _) = ((1..=bytes).collect(), vec![0u8; bytes.into()]);
            Source::ir(source).build(on).run("k", 1, args![&input, &mut output]);
            assert_eq!(output, input, "{ty}");
        }
    }

    fn a_switch_needs_no_jump_table_in_old_ptx(on) {
        let source = "KERNEL void k(volatile int *out, int choice) {
            switch (choice) {
                case 0: out[0] = 5; break;
                case 1: out[0] += 2; break;
                case 2: out[0] *= 7; break;
                case 3: out[0] <<= out[0]; break;
            }
        }";
        let program = Source::c(source).sm(52).ptx(50).build(on);
        for (choice, right) in (0..).zip([5, 5, 21, 24, 3]) {
            let mut out = [3i32];
            program.run("k", 1, args![&mut out, choice]);
            assert_eq!(out, [right]);
        }
    }

    fn a_switch_chooses_among_shared_arrays(on) {
        let source = "KERNEL void k(int *out, int choice) {
            __shared__ int a[32], b[32], c[32], d[32];
            int *chosen, t = threadIdx.x;
            a[t] = t, b[t] = 100 + t, c[t] = 200 + t, d[t] = 300 + t;
            switch (choice) { case 0: chosen = a; break; case 1: chosen = b; break; case 2: chosen = c; break; default: chosen = d; }
            __syncthreads();
            out[t] = chosen[31 - t];
        }";
        let program = Source::cuda(source).build(on);
        for choice in 0..4 {
            let mut out = [0i32; 32];
            program.run("k", out.len(), args![&mut out, choice]);
            assert_eq!(out[0], 100 * choice + 31);
        }
    }
}
