//! `nvptx_nvcc.h` on the device. Its host side is in `lit-tests/builds/nvcc-header.cu`.

use testkit::{Source, args, tools, value_test};

value_test! {
    fn hints_and_atomics_give_the_right_values(on) {
        let header = tools::root().join("include/nvptx_nvcc.h");
        let source = Source::cuda(include_str!("nvcc_header.cu")).flags(["-include", header.to_str().unwrap()]);
        let older = [(source.clone().sm(75).flag("-O0").without_plugin(), 36), (source.clone().sm(60), 33)];
        // 128-bit atomics need a version of PTX that LLVM 18 does not have.
        let newest = (testkit::LLVM_VERSION >= 19).then(|| (source.ptx(84), 40));
        for (source, atomic_checks) in older.into_iter().chain(newest) {
            let program = source.build(on);
            for (kernel, checks) in [("hints", 36), ("atomics", atomic_checks)] {
                let mut out = [0i32; 3];
                program.run(kernel, 1, args![&mut out, &mut [0u128; 16]]);
                assert_eq!(out, [checks, 0, 0], "{kernel}");
            }
            let mut total = [0u64];
            program.run("count", 512, args![&mut total]);
            assert_eq!(total, [511 * 256]);
        }
    }
}
