use testkit::{Source, args, value_test};

value_test! {
    fn odd_names_aliases_and_called_kernels_work(on) {
        let source = r#"
            @"shape.side" = addrspace(1) global i32 3
            @WARP_SZ = addrspace(1) global [2 x i32] [i32 0, i32 100]
            @second = internal alias i32, getelementptr (i8, ptr addrspace(1) @WARP_SZ, i32 4)
            @"2<times>" = weak alias i32 (i32), ptr @"shape.scale"
            @entry = alias void (ptr, i32), ptr @inner

            define i32 @"shape.scale"(i32 %x) noinline {
              %side = load i32, ptr addrspace(1) @"shape.side"
              %scaled = mul i32 %x, %side
              ret i32 %scaled
            }
            define void @inner(ptr %out, i32 %x) noinline "nvvm.maxntid"="32" {
              %scaled = call i32 @"2<times>"(i32 %x)
              %extra = load i32, ptr addrspace(1) @second
              %sum = add i32 %scaled, %extra
              store i32 %sum, ptr %out
              ret void
            }
            define spir_kernel void @"outer.kernel"(ptr %out, i32 %x) {
              call void @entry(ptr %out, i32 %x)
              %once = load i32, ptr %out
              call ptx_kernel void @inner(ptr %out, i32 %once)
              ret void
            }
            !nvvm.annotations = !{!0}
            !0 = !{ptr @inner, !"kernel", i32 1}"#;
        let program = Source::ir(source).sm(52).ptx(50).build(on);
        for (kernel, expected) in [("inner", 106), ("entry", 106), ("outer_$_kernel", 418)] {
            let mut out = [0];
            program.run(kernel, 1, args![&mut out, 2i32]);
            assert_eq!(out, [expected], "{kernel}");
        }
        assert!(program.diagnostics.contains("'outer.kernel', so it is renamed 'outer_$_kernel'"));
    }

    fn odd_parameters_arrive(on) {
        let source = "
            define i96 @widen(i24 %small, {} %nothing, i65 %wide, <8 x i1> %flags) noinline {
              %a = sext i24 %small to i96
              %b = sext i65 %wide to i96
              %mask = bitcast <8 x i1> %flags to i8
              %c = zext i8 %mask to i96
              %ab = add i96 %a, %b
              %sum = add i96 %ab, %c
              ret i96 %sum
            }
            @function = global ptr @widen
            define ptx_kernel void @add(i24 %small, {} %nothing, i65 %wide, <8 x i1> %flags, ptr %out) {
              %direct = call i96 @widen(i24 %small, {} %nothing, i65 %wide, <8 x i1> %flags)
              %pointer = load ptr, ptr @function
              %indirect = call i96 %pointer(i24 1, {} poison, i65 2, <8 x i1> zeroinitializer)
              %sum = add i96 %direct, %indirect
              %result = sext i96 %sum to i128
              store i128 %result, ptr %out
              ret void
            }";
        let mut out = [0i128];
        Source::ir(source).build(on).run("add", 1, args![0x55ff_fffeu32, 0u8, 1u128 << 64, 0xa5u8, &mut out]);
        assert_eq!(out, [-2 - (1 << 64) + 0xa5 + 3]);
    }

    fn bits_are_read_before_they_are_overwritten(on) {
        let source = "
            define {<4 x i1>, i1} @invert({<4 x i1>, i1} %both) noinline optnone {
              %mask = extractvalue {<4 x i1>, i1} %both, 0
              %inverse = xor <4 x i1> %mask, splat (i1 true)
              %result = insertvalue {<4 x i1>, i1} %both, <4 x i1> %inverse, 0
              ret {<4 x i1>, i1} %result
            }
            define ptx_kernel void @take(ptr %cell, ptr %out) {
              %flag = load volatile i1, ptr %cell
              store volatile i8 0, ptr %cell
              %wide = zext i1 %flag to i64
              store i64 %wide, ptr %cell
              %both = load {<4 x i1>, i1}, ptr %out
              %result = call {<4 x i1>, i1} @invert({<4 x i1>, i1} %both)
              store {<4 x i1>, i1} %result, ptr %out
              ret void
            }";
        let (mut cell, mut both) = ([0xff01u64], [0b0010u8, 1]);
        Source::ir(source).build(on).run("take", 1, args![&mut cell, &mut both]);
        assert_eq!((cell, both[0] & 15, both[1] & 1), ([1], 0b1101, 1));
    }
}
