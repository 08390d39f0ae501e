use super::{BLOCKS, assert_same, build};
use crate::builds::seeds_from;
use fastrand::Rng;
use testkit::{Backend, value_test};

const LENGTH: usize = 1024 * BLOCKS as usize * 4;

/// Fills an array through a flat index, so that any element may then be read.
const FILL: &str = "
    #define FILL(type, a) \\
        _Pragma(\"nounroll\") for (u32 i = T; i < sizeof a / sizeof(type); i += THREADS) ((type *)a)[i] = in[i & 1023] >> 8; \\
        __syncthreads();
";

#[track_caller]
fn check(on: Backend, remark: &str, blocks: &[[u32; 3]], body: &str) {
    let builds = build(&format!("{FILL} TEST(test) {{ {body} }}"), on);
    builds.assert_remark(remark);
    for (&threads, number) in blocks.iter().flat_map(|it| [(it, 0), (it, 5)]) {
        assert_same(&builds, "test", threads, LENGTH, number);
    }
}

/// Reads an array at random sums of the thread's indices, all inside it for blocks of up to 32 by 8, though not inside a row.
fn random_kernel(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (ty, row) = (["u32", "unsigned short", "unsigned long"][rng.usize(..3)], [16, 24, 32, 48, 64][rng.usize(..5)]);
    let mut read = |at| {
        let rows =
            ["X", "X + 1", "X + Y", "31 - X", "X / 2", "Y", "X + (n & 3)"][if at < 4 { 0 } else { rng.usize(..7) }];
        let columns =
            ["Y", "X", "2 * Y", "n", "(X & 7)", "0", "Y - 1 + (Y == 0)"][if at < 4 { 0 } else { rng.usize(..7) }];
        format!("v = v * 31 + a[{rows}][{columns} + {}];", rng.u32(..if at % 4 == 3 && at > 4 { row } else { 8 }))
    };
    let reads: String = (0..10).map(&mut read).collect();
    format!("TEST(random{seed}) {{ __shared__ {ty} a[44][{row}]; FILL({ty}, a) u32 v = 0; {reads} out[I] = v; }}\n")
}

value_test! {
    fn transposed_tile(on) {
        check(on, "from 128 to 132 bytes", &[[32, 32, 1], [32, 1, 1]], "
            __shared__ u32 tile[32][32];
            for (u32 y = Y; y < 32; y += blockDim.y) tile[y][X] = in[32 * y + X] + n;
            __syncthreads();
            for (u32 y = Y; y < 32; y += blockDim.y) out[1024 * blockIdx.x + 32 * y + X] = tile[X][y];");
    }

    fn indices_past_the_end_of_a_row(on) {
        check(on, "are padded", &[[32, 8, 1], [32, 32, 1], [16, 40, 1], [7, 3, 1], [1, 100, 2]], "
            __shared__ u32 a[48][32];
            FILL(u32, a)
            out[I] = a[X][Y] + 3 * a[X + 1][Y + 8] + 5 * a[X][Y + 7 * n] + 7 * a[X + 2][(int)Y - 1] + 9 * a[X][40];");
    }

    fn two_rows_in_a_warp(on) needs(since_llvm19, "needs LLVM 19: it knows that threadIdx.x + 1 cannot wrap") {
        check(on, "from 256 to 320 bytes", &[[16, 4, 1], [16, 8, 1], [32, 4, 1], [9, 7, 1]], "
            __shared__ u32 a[9][64];
            FILL(u32, a)
            u32 v = 0;
            _Pragma(\"unroll\") for (int k = 0; k <= 48; k++) v = v * 3 + a[Y][X + k];
            out[I] = v;");
    }

    fn three_dimensions(on) needs(since_llvm19, "needs LLVM 19: it knows that threadIdx.x + 1 cannot wrap") {
        check(on, "from 64 to 96 bytes", &[[8, 8, 8], [8, 4, 2], [12, 8, 2], [8, 12, 3]], "
            __shared__ u32 a[10][16][16];
            FILL(u32, a)
            u32 v = 0;
            _Pragma(\"unroll\") for (int k = 0; k < 81; k++) v = v * 3 + a[Z + k % 2][Y + k / 9][X + k % 9];
            out[I] = v;");
    }

    fn vectors_stay_aligned(on) {
        check(on, "from 128 to 144 bytes", &[[32, 1, 1], [40, 1, 1]], "
            __shared__ __align__(16) u32 a[40][32];
            FILL(u32, a)
            u32 sum = a[X][3] * a[X][n + 20];
            for (u32 k = 0; k < 3 + n; k++) {
                uint4 v = *(uint4 *)&a[X][4 * k];
                sum = sum * v.x + v.y * v.z + v.w;
            }
            out[I] = sum;");
    }

    fn atomics_and_two_arrays(on) {
        check(on, "rows of counts are padded", &[[64, 1, 1], [33, 1, 1]], "
            __shared__ u32 counts[64][16];
            __shared__ volatile u32 other[64][8];
            for (int k = 0; k < 16; k++) counts[X][k] = k, other[X][k / 2] = in[k];
            for (int k = 0; k < 20; k++) atomicAdd(&counts[X][(k * n) & 15], other[X][k & 7]);
            for (int k = 0; k < 16; k++) out[16 * I + k] = counts[X][k];");
    }

    fn random_indices(on) {
        let seeds = seeds_from("RESHAPE_SEEDS", 0..32);
        let builds = build(&(FILL.to_owned() + &seeds.clone().map(random_kernel).collect::<String>()), on);
        assert!(builds.ours.diagnostics.matches("are padded").count() >= seeds.clone().count() / 4, "{}", builds.ours.diagnostics);
        for (seed, threads) in seeds.flat_map(|seed| [[32, 8, 1], [32, 1, 1], [16, 2, 1]].map(|it| (seed, it))) {
            assert_same(&builds, &format!("random{seed}"), threads, LENGTH, 7);
        }
    }
}
