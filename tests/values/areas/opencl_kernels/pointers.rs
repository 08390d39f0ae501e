//! `local` and `constant` parameters, with and without the optimiser.

use testkit::{Arg, Backend, Grid, Program, Source, args, value_test};

fn builds(source: &str, on: Backend) -> [Program; 2] {
    ["-O2", "-O0"].map(|level| Source::opencl(source).flag(level).build(on))
}

const LOCAL: &str = "
    typedef local double2 *Pairs;
    __attribute__((noinline)) void put(local char *bytes, int at) { bytes[at] = at + 1; }

    __attribute__((reqd_work_group_size(32, 1, 1)))
    kernel void parts(local char *bytes, global int *out, Pairs pairs, local int *count) {
        local int own[32];
        int i = get_local_id(0), group = get_group_id(0);
        put(bytes, i);
        pairs[i] = (double2)(100 * i, 10000 * group);
        own[i] = 1000000 * (i & 1);
        if (i == 0) *count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(count, i);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = bytes[31 - i] + pairs[i ^ 1].x + pairs[i ^ 2].y + own[i ^ 1] - *count;
    }

    kernel void caller(global int *out, local char *bytes, local double2 *pairs, local int *count) {
        parts(bytes, out, pairs, count);
    }

    kernel void large(local int *words, int count, global int *out) {
        for (int i = get_local_id(0); i < count; i += get_local_size(0)) words[i] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = words[count - 1 - get_local_id(0)];
    }";

const CONSTANT: &str = "
    typedef struct { int key, values[9]; } Row;
    constant int SQUARES[4] = {0, 1, 4, 9}, CUBES[4] = {0, 1, 8, 27};
    constant int *constant TABLES[2] = {SQUARES, CUBES + 1};
    constant struct { int skip; constant int *table; } HOLDER = {1, CUBES};

    __attribute__((noinline)) int at(constant int *table, int i) { return table[i]; }
    __attribute__((noinline)) constant int *other(constant int *table) { return table == SQUARES ? CUBES : table; }
    __attribute__((noinline)) int middle(Row row, int i) { return row.values[i]; }

    kernel void read(constant int *given, constant Row *rows, Row own, constant int *absent, global int *out) {
        int i = get_global_id(0);
        out += 12 * i;
        out[0] = given[i] + SQUARES[i];
        out[1] = at(given, i) + at(SQUARES + 1, i & 1);
        out[2] = (i & 1 ? given : CUBES)[i];
        out[3] = other(SQUARES)[i] + other(given)[i];
        out[4] = TABLES[i & 1][i >> 1];
        int sum = 0;
        for (constant int *p = i < 2 ? given : SQUARES, *end = p + i + 1; p != end; p++) sum += *p;
        out[5] = sum;
        out[6] = middle(rows[i & 1], i);
        constant int *kept[3] = {given, SQUARES + i, TABLES[1]};
        out[7] = *kept[i % 3];
        out[8] = kept[1 + (i >> 2)] - SQUARES;
        out[9] = HOLDER.table[i];
        out[10] = absent ? -1 : own.values[i];
        out[11] = (i & 2 ? SQUARES : CUBES)[i];
    }

    kernel void greet(constant char *name) { printf(\"%s, %s\\n\", get_global_id(0) ? name : \"hello\", name); }";

value_test! {
    fn local_parameters_are_parts_of_dynamic_shared_memory(on) {
        let right = |at: i32| {
            let (i, group) = (at % 32, at / 32);
            32 - i + 100 * (i ^ 1) + 10_000 * group + 1_000_000 * (!i & 1) - 31 * 16
        };
        let right: Vec<_> = (0..96).map(right).collect();
        for program in builds(LOCAL, on) {
            let (mut direct, mut called) = (vec![0; 96], vec![0; 96]);
            let grid = Grid::new(3, 32);
            program.run("parts", grid, &mut [Arg::Local(33), (&mut direct).into(), Arg::Local(512), Arg::Local(4)]);
            program.run("caller", grid, &mut [(&mut called).into(), Arg::Local(33), Arg::Local(512), Arg::Local(4)]);
            assert_eq!((&direct, &called), (&right, &right));

            let mut last = [0; 4];
            program.run("large", 4, &mut [Arg::Local(60_000), 15_000i32.into(), (&mut last).into()]);
            assert_eq!(last, [14_999, 14_998, 14_997, 14_996]);
        }
    }

    fn constant_pointers_reach_parameters_and_variables(on) {
        let (given, rows, absent): (_, Vec<i32>, [i32; 0]) = ([100, 200, 300, 400], (0..20).collect(), []);
        let own: Vec<u8> = (50..60i32).flat_map(i32::to_le_bytes).collect();
        for program in builds(CONSTANT, on) {
            let mut out = [[0; 12]; 4];
            let (given, rows, absent) = ((&given).into(), (&rows).into(), (&absent).into());
            program.run("read", 4, &mut [given, rows, Arg::Scalar(own.clone()), absent, (&mut out).into()]);
            assert_eq!(out, [
                [100, 101, 0, 100, 0, 100, 1, 100, 0, 0, 51, 0],
                [201, 204, 200, 201, 1, 300, 12, 1, 1, 1, 52, 1],
                [304, 301, 8, 308, 1, 5, 3, 1, 2, 8, 53, 4],
                [409, 404, 400, 427, 8, 14, 14, 100, 3, 27, 54, 9],
            ]);
            assert_eq!(program.run("greet", 1, args![b"world\0"]), "hello, world\n");
        }
    }
}

#[test]
fn units_agree_on_constant_pointers() {
    let library = "constant int OWN[2] = {5, 6};
                       constant int *own(void) { return OWN; }
                       int second(constant int *table) { return table[1]; }";
    let user = "constant int *own(void); int second(constant int *);
                    constant int TABLE[2] = {30, 40};
                    kernel void k(constant int *given, global int *out) { *out = second(given) + second(TABLE) + *own(); }";
    let mut out = [0];
    let program = Program::from_ptx(&[library, user].map(|unit| Source::opencl(unit).lower().ptx), Backend::Host);
    program.run("k", 1, args![&[100, 200], &mut out]);
    assert_eq!(out, [245]);
}
