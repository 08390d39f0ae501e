// Launches the kernel of blur.cl through CUDA's driver. See docs/opencl-kernels.md.

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, #call)

enum { WIDTH = 8, HEIGHT = 2, GROUP = 4 };
enum { CL_R = 0x10B0, CL_FLOAT = 0x10DE };
enum { CLK_ADDRESS_CLAMP_TO_EDGE = 2, CLK_FILTER_NEAREST = 0x10 };

struct image {
    unsigned long long object;
    int width, height, depth, array_size, channel_order, channel_data_type;
};

static void check(CUresult result, const char *call) {
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", call, result);
        exit(1);
    }
}

static CUDA_RESOURCE_DESC new_array(void) {
    CUDA_ARRAY3D_DESCRIPTOR shape = {
        .Width = WIDTH, .Height = HEIGHT, .Format = CU_AD_FORMAT_FLOAT, .NumChannels = 1,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST};
    static const CUDA_RESOURCE_DESC zeros;
    CUDA_RESOURCE_DESC resource = zeros;
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    CHECK(cuArray3DCreate(&resource.res.array.hArray, &shape));
    return resource;
}

int main(void) {
    float pixels[HEIGHT][WIDTH] = {{0, 0, 0, 8, 0, 0, 0, 0}, {4, 4, 4, 4, 8, 8, 8, 8}};
    float weights[] = {0.25f, 0.5f, 0.25f};
    int radius = 1;

    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction blur;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoad(&module, "blur.cubin"));
    CHECK(cuModuleGetFunction(&blur, module, "blur"));

    // An image that is read is a texture object, and one that is written is a surface object.
    CUDA_RESOURCE_DESC source = new_array(), target = new_array();
    CUDA_TEXTURE_DESC plain = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = CU_TR_FILTER_MODE_POINT};
    struct image in = {.width = WIDTH, .height = HEIGHT, .channel_order = CL_R, .channel_data_type = CL_FLOAT};
    struct image out = in;
    CHECK(cuTexObjectCreate(&in.object, &source, &plain, NULL));
    CHECK(cuSurfObjectCreate(&out.object, &target));
    CUDA_MEMCPY2D upload = {
        .srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = pixels, .srcPitch = sizeof pixels[0],
        .dstMemoryType = CU_MEMORYTYPE_ARRAY, .dstArray = source.res.array.hArray,
        .WidthInBytes = sizeof pixels[0], .Height = HEIGHT};
    CHECK(cuMemcpy2D(&upload));

    // A sampler is its bits.
    unsigned sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

    // A constant pointer is ordinary device memory.
    CUdeviceptr table;
    CHECK(cuMemAlloc(&table, sizeof weights));
    CHECK(cuMemcpyHtoD(table, weights, sizeof weights));

    // A local pointer is an offset into the launch's dynamic shared memory.
    unsigned tile = 0, shared_bytes = (GROUP + 2 * radius) * sizeof(float);

    void *arguments[] = {&in, &sampler, &out, &table, &radius, &tile};
    CHECK(cuLaunchKernel(blur, WIDTH / GROUP, HEIGHT, 1, GROUP, 1, 1, shared_bytes, NULL, arguments, NULL));
    CHECK(cuCtxSynchronize());

    CUDA_MEMCPY2D download = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = target.res.array.hArray,
        .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = pixels, .dstPitch = sizeof pixels[0],
        .WidthInBytes = sizeof pixels[0], .Height = HEIGHT};
    CHECK(cuMemcpy2D(&download));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            printf("%g%c", pixels[y][x], x + 1 < WIDTH ? ' ' : '\n');
    return 0;
}
