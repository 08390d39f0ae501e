use testkit::{Backend, Source, args, value_test};

const BYTES: usize = 2048;

/// Runs IR on the bytes at `%to` and `%from`, which overlap in each way, and compares it with `expected`.
fn check(on: Backend, body: &str, expected: impl Fn(&mut [u8], usize, usize)) {
    let source = format!(
        "define ptx_kernel void @k(ptr %all, i64 %to.at, i64 %from.at) {{
          %to = getelementptr i8, ptr %all, i64 %to.at
          %from = getelementptr i8, ptr %all, i64 %from.at
          {body}
          ret void
        }}"
    );
    let program = Source::ir(source).build(on);
    for (to, from) in [(0, 16), (16, 0), (32, 32), (1024, 0)] {
        let mut bytes: Vec<_> = (0..BYTES).map(|at| (at % 251) as u8).collect();
        let mut right = bytes.clone();
        expected(&mut right, to, from);
        program.run("k", 1, args![&mut bytes, to as i64, from as i64]);
        assert!(bytes == right, "from {from} to {to}:\n{body}");
    }
}

value_test! {
    fn a_move_between_address_spaces_is_kept(on) {
        for (count, alignment) in [(128, 16), (301, 1), (1000, 8)] {
            let body = format!(
                "%global = addrspacecast ptr %to to ptr addrspace(1)
                call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) align {alignment} %global, ptr align {alignment} %from, i64 {count}, i1 false)"
            );
            check(on, &body, |bytes, to, from| bytes.copy_within(from..from + count, to));
        }
    }

    fn a_large_load_is_complete_before_its_store(on) {
        for (ty, count, alignment) in [("[32 x i32]", 128, 4), ("<64 x i64>", 512, 16), ("[777 x i8]", 777, 1)] {
            let (load, store) = (format!("load {ty}, ptr %from, align {alignment}"), format!("ptr %to, align {alignment}"));
            check(on, &format!("%a = {load}\nstore {ty} %a, {store}"), |bytes, to, from| {
                bytes.copy_within(from..from + count, to);
            });
            let swap = format!(
                "%a = {load}\n%b = load {ty}, {store}\nstore {ty} %a, {store}\nstore {ty} %b, ptr %from, align {alignment}"
            );
            check(on, &swap, |bytes, to, from| {
                let held = bytes[to..to + count].to_vec();
                bytes.copy_within(from..from + count, to);
                bytes[from..from + count].copy_from_slice(&held);
            });
        }
    }

    fn an_integer_of_an_odd_width_is_copied(on) {
        let body = "%a = load i129, ptr %from\n%b = lshr i129 %a, 8\nstore i129 %b, ptr %to";
        check(on, &format!("store i8 1, ptr %from\n%last = getelementptr i8, ptr %from, i64 16\nstore i8 1, ptr %last\n{body}"), |bytes, to, from| {
            (bytes[from], bytes[from + 16]) = (1, 1);
            bytes.copy_within(from + 1..from + 17, to);
            bytes[to + 16] = 0;
        });
    }

    fn a_table_is_as_aligned_as_the_optimiser_thinks(on) {
        let source = "@first = addrspace(1) global i8 1
            @table = addrspace(1) global [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]
            define ptx_kernel void @k(ptr %out) {
              store volatile i8 2, ptr addrspace(1) @first
              %four = load <4 x i32>, ptr addrspace(1) @table, align 4
              store <4 x i32> %four, ptr %out
              ret void
            }";
        let (program, mut words) = (Source::ir(source).build(on), [0i32; 4]);
        program.run("k", 1, args![&mut words]);
        assert!(words == [1, 2, 3, 4] && program.ptx.contains(".align 16 .b8 table"), "{}", program.ptx);
    }
}
