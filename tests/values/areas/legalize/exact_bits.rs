use testkit::{Source, args, value_test};

value_test! {
    fn logic_on_a_sign_bit_keeps_the_other_bits(on) {
        let source = "template <class To, class From> __device__ To as(From x) { return __builtin_bit_cast(To, x); }
            KERNEL void k(float *f, double *d) {
                f[0] = as<float>(as<unsigned>(f[0]) ^ 1u << 31), f[1] = as<float>(as<unsigned>(f[1]) & ~0u >> 1);
                f[2] = as<float>(as<unsigned>(f[2]) ^ 1u << 31), *d = as<double>(as<unsigned long>(*d) ^ 1ul << 63);
            }";
        let (mut floats, mut double) = ([0x7F81_2345u32, 0xFFC0_0001, 1], [0x7FF0_0000_0000_0001u64]);
        let program = Source::cuda(source).flag("-fgpu-flush-denormals-to-zero").build(on);
        program.run("k", 1, args![&mut floats, &mut double]);
        assert_eq!((floats, double), ([0xFF81_2345, 0x7FC0_0001, 0x8000_0001], [0xFFF0_0000_0000_0001]));
    }

    fn a_shift_into_the_sign_bit_is_widened_as_negative(on) {
        let source = "define ptx_kernel void @k(ptr %out, i32 %flag) {
              %top = shl nsw i32 %flag, 31
              %wide = sext i32 %top to i64
              store i64 %wide, ptr %out
              ret void
            }";
        let mut wide = [0i64];
        Source::ir(source).build(on).run("k", 1, args![&mut wide, -1i32]);
        assert_eq!(wide, [i64::from(i32::MIN)]);
    }

    fn an_atomic_sum_keeps_subnormals(on) {
        let source = "KERNEL void k(float *sums, float tiny) {
            __atomic_fetch_add(sums, tiny, __ATOMIC_RELAXED), __atomic_fetch_add(sums + 1, tiny + 1, __ATOMIC_RELAXED);
        }";
        let mut sums = [0f32; 2];
        Source::c(source).build(on).run("k", 64, args![&mut sums, f32::from_bits(3)]);
        assert_eq!(sums, [f32::from_bits(3 * 64), 64.0]);
    }

    fn operands_are_kept_where_only_results_may_flush(on) {
        let source = r#"define ptx_kernel void @k(ptr %p, float %scale) "denormal-fp-math-f32"="preserve-sign,ieee" {
              %tiny = load float, ptr %p
              %scaled = fmul float %tiny, %scale
              store float %scaled, ptr %p
              ret void
            }"#;
        let mut x = [1e-42f32];
        Source::ir(source).build(on).run("k", 1, args![&mut x, 1e30f32]);
        assert_eq!(x, [1e-42 * 1e30]);
    }

    fn a_pair_is_narrowed_before_it_is_stored(on) {
        let source = "define ptx_kernel void @k(ptr %out, ptr %in) {
              %wide = load <2 x float>, ptr %in
              %narrow = fptrunc <2 x float> %wide to <2 x half>
              store <2 x half> %narrow, ptr %out
              ret void
            }";
        let mut halves = [0u16; 2];
        Source::ir(source).build(on).run("k", 1, args![&mut halves, &[1f32, -2.0]]);
        assert_eq!(halves, [0x3C00, 0xC000]);
    }
}
