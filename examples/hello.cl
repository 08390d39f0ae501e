// The kernel of hello.c in OpenCL C, with no libclc. See docs/recipes.md.

kernel void hello(global double *wave) {
    int thread = get_global_id(0);
    double t = 0.5 * (thread + 1);
    wave[thread] = exp(-pown(t, 2) / 4) * sin(3 * t);
    printf("thread %d: wave(%.1f) = %+.6f\n", thread, t, wave[thread]);
}
