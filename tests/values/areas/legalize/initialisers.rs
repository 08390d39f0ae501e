use testkit::{Source, args, value_test};

/// A variable's type and contents, and the number that its first 16 bytes make.
const VARIABLES: &[(&str, &str, u128)] = &[
    ("i7", "5", 5),
    ("i24", "-2", 0xff_fffe),
    ("i48", "zeroinitializer", 0),
    ("i65", "-1", (1 << 65) - 1),
    ("i1", "true", 1),
    ("half", "1.0", 0x3c00),
    ("bfloat", "-2.0", 0xc000),
    ("[1 x fp128]", "[fp128 0xL00000000000000074000800000000000]", 0x4000_8000 << 96 | 7),
    ("[2 x i24]", "[i24 1, i24 2]", 2 << 32 | 1),
    ("<4 x i1>", "<i1 1, i1 0, i1 1, i1 1>", 0b1101),
    ("<2 x i4>", "<i4 1, i4 2>", 0x21),
    ("{<3 x i8>, i8}", "{<3 x i8> <i8 1, i8 2, i8 3>, i8 9}", 0x09_0003_0201),
    ("[2 x <3 x i16>]", "[<3 x i16> splat (i16 1), <3 x i16> splat (i16 2)]", 0x0002_0002_0002_0000_0001_0001_0001),
];

value_test! {
    fn odd_types_keep_their_layout(on) {
        let mut source = String::new();
        for (index, (ty, contents, _)) in VARIABLES.iter().enumerate() {
            source += &format!(
                "@v{index} = addrspace(1) global {ty} {contents}
                define ptx_kernel void @read{index}(ptr %out) {{
                  %end = getelementptr {ty}, ptr null, i32 1
                  %size = ptrtoint ptr %end to i64
                  call void @llvm.memcpy(ptr %out, ptr addrspace(1) @v{index}, i64 %size, i1 true)
                  ret void
                }}\n"
            );
        }
        let program = Source::ir(source).build(on);
        for (index, &(ty, _, expected)) in VARIABLES.iter().enumerate() {
            let mut bytes = [0u128];
            program.run(&format!("read{index}"), 1, args![&mut bytes]);
            assert_eq!(bytes, [expected], "{ty}");
        }
    }

    fn addresses_keep_their_place_and_offset(on) {
        let source = "@target = global [2 x i32] [i32 10, i32 20]
            @padded = global {ptr, i128} {ptr @target, i128 5}
            @moved = global [1 x i64] [i64 add (i64 ptrtoint (ptr @target to i64), i64 4)]
            define ptx_kernel void @read(ptr %out) {
              %first = load ptr, ptr @padded
              %a = load i32, ptr %first
              %b = load i32, ptr getelementptr (i8, ptr @padded, i32 16)
              %second = load ptr, ptr @moved
              %c = load i32, ptr %second
              %ab = mul i32 %a, %b
              %sum = add i32 %ab, %c
              store i32 %sum, ptr %out
              ret void
            }";
        let mut sum = [0];
        Source::ir(source).build(on).run("read", 1, args![&mut sum]);
        assert_eq!(sum, [70]);
    }

    fn constructors_run_before_any_kernel(on) {
        let source = "static unsigned polynomial;
            struct Table {
                unsigned crc[256];
                const unsigned *source;
                Table(const unsigned &polynomial) : source(&polynomial) {
                    for (unsigned i = 0; i < 256; i++) {
                        unsigned c = i;
                        for (int k = 0; k < 8; k++) c = c & 1 ? polynomial ^ c >> 1 : c >> 1;
                        crc[i] = c;
                    }
                }
            };
            [[gnu::constructor(101)]] static void first() { polynomial = 0xedb88320; }
            Table table(polynomial);
            Table copy = table;
            KERNEL void read(unsigned *out) { out[0] = copy.crc[1], out[1] = copy.crc[255] ^ *copy.source; }";
        for level in ["-O0", "-O2"] {
            let mut out = [0u32; 2];
            Source::cpp(source).flag(level).build(on).run("read", 1, args![&mut out]);
            assert_eq!(out, [0x7707_3096, 0x2d02_ef8d ^ 0xedb8_8320], "{level}");
        }
    }

    fn every_block_finds_its_shared_zeros(on) {
        // Each block reads the tile and then soils it for the next.
        let source = "@tile = internal addrspace(3) global [100 x i32] zeroinitializer, align 8
            define ptx_kernel void @count(ptr %out) {
              %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              br label %loop
            loop:
              %i = phi i32 [%thread, %0], [%next, %loop]
              %cell = getelementptr i32, ptr addrspace(3) @tile, i32 %i
              %found = atomicrmw xchg ptr addrspace(3) %cell, i32 1000 monotonic
              %counted = add i32 %found, 1
              atomicrmw add ptr %out, i32 %counted monotonic
              %next = add i32 %i, 7
              %more = icmp ult i32 %next, 100
              br i1 %more, label %loop, label %done
            done:
              ret void
            }
            declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()";
        let mut out = [0u32];
        Source::ir(source).build(on).run("count", testkit::Grid::new(300, 7), args![&mut out]);
        assert_eq!(out, [300 * 100]);
    }

    fn large_constants_are_stored(on) {
        let source = "define ptx_kernel void @clear(ptr %out) {
              store [70000 x i8] zeroinitializer, ptr %out
              ret void
            }
            define ptx_kernel void @set(ptr %out) {
              store {[70000 x i8], i8} {[70000 x i8] zeroinitializer, i8 5}, ptr %out
              ret void
            }";
        let program = Source::ir(source).build(on);
        for (kernel, end) in [("clear", [1, 1]), ("set", [5, 1])] {
            let mut bytes = vec![1u8; 70002];
            program.run(kernel, 1, args![&mut bytes]);
            assert!(bytes[..70000].iter().all(|&byte| byte == 0) && bytes[70000..] == end, "{kernel}");
        }
    }
}
