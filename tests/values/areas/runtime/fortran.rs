//! Fortran's runtime, called from C, so that a machine with a GPU needs no flang.

use testkit::{Source, args, value_test};

const SOURCE: &str = r#"
    typedef struct { void *base; long bytes; int version; char rank, type, attribute, extra; long dims[2][3]; } Array;
    void _FortranAAssign(Array *, Array *, const char *, int), _FortranANorm2Dim(Array *, Array *, int, const char *, int);
    void _FortranAStopStatement(int, _Bool, _Bool), _FortranAStopStatementText(const char *, long, _Bool, _Bool);
    double _FortranANorm2_8(Array *, const char *, int, int), _FortranAModuloReal8(double, double, const char *, int);
    float _FortranAModReal4(float, float, const char *, int);
    static Array row(double *base, long count, long step) { return (Array){base, 8, 0, 1, 28, 0, 0, {{1, count, 8 * step}}}; }
    static void assign(Array to, Array from) { _FortranAAssign(&to, &from, "f", 1); }

    KERNEL void compute(double *all) {
        double *x = all + 10 * THREAD;
        assign(row(x, 4, 1), row(x + 3, 4, -1));
        assign(row(x + 1, 3, 1), row(x, 3, 1));
        Array matrix = {x, 8, 0, 2, 28, 0, 0, {{1, 2, 8}, {1, 2, 16}}}, norms = {0, 8, 0, 1, 28, 2}, pair = row(x + 6, 2, 1);
        _FortranANorm2Dim(&norms, &matrix, 2, "f", 1);
        assign(row(x + 4, 2, 1), norms);
        x[6] = _FortranANorm2_8(&pair, "f", 1, 0);
        x[8] = _FortranAModuloReal8(x[8], 2, "f", 1), x[9] = _FortranAModReal4(x[9], 2, "f", 1);
    }
    KERNEL void stop(int *out, _Bool is_error) {
        *out = 1, _FortranAStopStatementText("done?", 4, is_error, 0), *out = 2;
    }"#;

value_test! {
    fn it_assigns_computes_and_stops(on) {
        let huge = 2f64.powi(900);
        for level in ["-O0", "-O2"] {
            let program = Source::c(SOURCE).flag(level).build(on);
            let mut all = [7.0, 5.0, 9.0, 12.0, 0.0, 0.0, 3.0 * huge, 4.0 * huge, -5.5, -5.5].repeat(64);
            program.run("compute", 64, args![&mut all]);
            assert_eq!(all, [12.0, 12.0, 9.0, 5.0, 15.0, 13.0, 5.0 * huge, 4.0 * huge, 0.5, -1.5].repeat(64));
            let mut out = [0i32];
            assert_eq!(program.run("stop", 1, args![&mut out, 0u8]), "Fortran STOP: done\n");
            assert_eq!(out, [1]);
            assert!(program.try_run("stop", 1, args![&mut out, 1u8]).is_err());
        }
    }
}
