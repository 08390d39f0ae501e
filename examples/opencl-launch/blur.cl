// Blurs the rows of an image, with a parameter of each kind. See docs/opencl-kernels.md.

#define GROUP 4

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void blur(read_only image2d_t in, sampler_t sampler, write_only image2d_t out,
                 constant float *weights, int radius, local float *tile) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int own = get_local_id(0), first = at.x - own - radius;
    for (int i = own; i < GROUP + 2 * radius; i += GROUP)
        tile[i] = read_imagef(in, sampler, (int2)(first + i, at.y)).x;
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int i = 0; i <= 2 * radius; i++)
        sum += weights[i] * tile[own + i];
    write_imagef(out, at, (float4)(sum));
}
