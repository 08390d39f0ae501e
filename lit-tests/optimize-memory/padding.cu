// Rows of shared arrays are padded where lanes conflict, unless that might do harm.
// DEFINE: %{build} = %cuda -O3 -S -Rpass=nvptx-optimize-memory -Rpass-missed=nvptx-optimize-memory -fno-caret-diagnostics %s
// RUN: %{build} -o %t 2>&1 | FileCheck --check-prefix=REMARK --implicit-check-not=remark: %s
// RUN: FileCheck %s < %t
// RUN: %{build} -Os -o %t 2>&1 | count 0
// RUN: %{build} '-DMARK=annotate("nvptx-no-optimize")' -o %t 2>&1 | count 0

#ifndef MARK
#define MARK
#endif
#define KERNEL extern "C" __global__ __attribute__((MARK)) void
#define TRANSPOSE(tile, out) \
    tile[threadIdx.y][threadIdx.x] = out[32 * threadIdx.y + threadIdx.x]; \
    __syncthreads(); \
    out[32 * threadIdx.y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];

// CHECK-LABEL: .entry floats(
// CHECK: .shared {{.*}}tile[4224]
// CHECK-DAG: %ntid.x
// CHECK-DAG: %ntid.y
KERNEL floats(float *out) {
    __shared__ float tile[32][32];
    // REMARK: :[[@LINE+1]]:{{.*}} the rows of tile are padded from 128 to 132 bytes
    TRANSPOSE(tile, out)
}

KERNEL doubles(double *out) {
    __shared__ double tile[32][32];
    // REMARK: :[[@LINE+1]]:{{.*}} the rows of tile are padded from 256 to 264 bytes
    TRANSPOSE(tile, out)
}

KERNEL padded_already(float *out) {
    __shared__ float tile[32][33];
    TRANSPOSE(tile, out)
}

// Its rows are read as vectors, and its columns by neighbouring lanes.
KERNEL product(float *out) {
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    a[y][x] = out[16 * y + x], b[y][x] = out[256 + 16 * y + x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
    out[16 * y + x] = sum;
}

// CHECK-LABEL: .entry dynamic(
// CHECK: .shared {{.*}}tile[4096]
KERNEL dynamic(float *out) {
    __shared__ float tile[32][32];
    extern __shared__ float rest[];
    rest[threadIdx.x] = 1;
    // REMARK: :[[@LINE+1]]:{{.*}} not padded since the kernel may use dynamic shared memory{{.*}} rows 4 bytes longer
    TRANSPOSE(tile, out)
}

KERNEL escaping(float *out, float **kept) {
    __shared__ float tile[32][32];
    *kept = &tile[1][0];
    // REMARK: :[[@LINE+1]]:{{.*}} not padded since its address is used for more than
    TRANSPOSE(tile, out)
}

KERNEL at_the_limit(float *out) {
    __shared__ float tile[384][32];
    // REMARK: :[[@LINE+1]]:{{.*}} not padded since fewer blocks might then fit
    TRANSPOSE(tile, out)
}

// Seven blocks fit as it is, and six would.
KERNEL crowding(float *out) {
    __shared__ float tile[250][32];
    // REMARK: :[[@LINE+1]]:{{.*}} not padded since fewer blocks might then fit
    TRANSPOSE(tile, out)
}
