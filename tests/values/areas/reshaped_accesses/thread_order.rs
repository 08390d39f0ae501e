use super::{build, words};
use testkit::{Backend, Grid, args, value_test};

/// Each thread adds to a word of its own, so a number that two threads take, or that none does, shows.
#[track_caller]
fn check(on: Backend, axis: &str, place: &str, grids: impl IntoIterator<Item = Grid>) {
    let text = format!(
        "#define AT(axis) ((long)blockIdx.axis * blockDim.axis + threadIdx.axis)
         #define ALL(axis) ((long)gridDim.axis * blockDim.axis)
         TEST(test) {{ out[{place}] += in[{place}] + (X << 20 | Y << 10 | Z); }}"
    );
    let builds = build(&text, on);
    builds.assert_remark(&format!("a warp runs along {axis}"));
    for grid in grids {
        let length = grid.blocks.iter().chain(&grid.threads).product::<u32>() as usize;
        let [ours, stock] = [&builds.ours, &builds.stock].map(|program| {
            let mut output = words(0, length);
            program.run("test", grid, args![&mut output, &words(1, length), 0u32]);
            output
        });
        assert!(ours == stock && stock != words(0, length), "{grid:?}");
    }
}

value_test! {
    fn along_y(on) {
        let full = (1..=40).chain([100, 341, 512, 1023, 1024]).map(|y| Grid { blocks: [1, 2, 1], threads: [1024 / y, y, 1] });
        let others = [[2, 1, 1], [2, 3, 2]].map(|blocks| Grid { blocks, threads: [5, 7, 3] });
        check(on, "y", "(AT(z) * ALL(x) + AT(x)) * ALL(y) + AT(y)", full.chain(others));
    }

    fn along_z(on) {
        let shapes = [[8, 8, 4], [3, 5, 7], [1, 1, 64], [16, 1, 64], [1024, 1, 1], [11, 31, 3]];
        let grids = shapes.into_iter().flat_map(|threads| [[1, 2, 2], [2, 1, 1]].map(|blocks| Grid { blocks, threads }));
        check(on, "z", "(AT(x) * ALL(y) + AT(y)) * ALL(z) + AT(z)", grids);
    }
}
