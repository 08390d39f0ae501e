//! The kernel of hello.c in Zig. See docs/recipes.md.

extern fn pow(x: f64, y: f64) f64;
// Zig has no variadic functions on this target.
extern fn printf(format: [*:0]const u8, thread: u32, t: f64, sample: f64) c_int;

export fn hello(wave: [*]f64) callconv(.kernel) void {
    const thread = @workItemId(0);
    const t = 0.5 * @as(f64, @floatFromInt(thread + 1));
    const sample = @exp(-pow(t, 2.0) / 4.0) * @sin(3.0 * t);
    wave[thread] = sample;
    _ = printf("thread %d: wave(%.1f) = %+.6f\n", thread, t, sample);
}
