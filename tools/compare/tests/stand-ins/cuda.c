// Stands in for both libcuda and libcupti. Offsets and constants are those of CUDA 13.0's headers.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DRIVER = 1, RUNTIME = 2, RECORD_BYTES = 216, MOST_RECORDS = 4096 };

static void (*on_call)(void *, int, int, const void *);
static void (*give_buffer)(char **, size_t *, size_t *);
static void (*take_buffer)(void *, int, char *, size_t, size_t);
static char records[MOST_RECORDS][RECORD_BYTES];
static _Atomic int made;
static int flushed, is_capturing, pending_ms, pending_error;

#define PUT(where, offset, type, value) memcpy((where) + (offset), &(type){value}, sizeof(type))

int cuptiSubscribe(void **handle, void *callback, void *user) { return on_call = callback, 0; }
int cuptiEnableDomain(int enable, void *handle, int domain) { return !enable; }
int cuptiActivityRegisterCallbacks(void *give, void *take) { return give_buffer = give, take_buffer = take, 0; }
int cuptiActivityEnable(int kind) { return kind != 10; }

int cuptiActivityGetNextRecord(char *buffer, size_t filled, char **record) {
    *record = *record ? *record + RECORD_BYTES : buffer;
    return *record < buffer + filled ? 0 : 12;
}

int cuptiActivityFlushAll(int flag) {
    char *buffer;
    size_t size, most, count = made - flushed;
    give_buffer(&buffer, &size, &most);
    memcpy(buffer, records[flushed], count * RECORD_BYTES);
    flushed += count;
    take_buffer(0, 0, buffer, size, count * RECORD_BYTES);
    return 0;
}

// Fails if another program is on the GPU, which a file stands for.
int cuCtxSynchronize(void) {
    if (is_capturing) return 900;
    const char *gpu = getenv("STAND_IN_GPU");
    if (pending_ms < 0) for (;;) pause();
    if (close(open(gpu, O_CREAT | O_EXCL, 0600))) return 999;
    usleep(pending_ms * 1000);
    unlink(gpu);
    return pending_error;
}

static void announce(int domain, const char *name, int is_exit) {
    _Alignas(8) char data[72] = {0};
    int status = 0;
    PUT(data, 0, int, is_exit);
    PUT(data, 8, const char *, name);
    PUT(data, 24, int *, &status);
    if (on_call) on_call(0, domain, 0, data);
}

__attribute__((constructor)) static void start(void) {
    const char *injection = getenv("CUDA_INJECTION64_PATH");
    if (injection) ((int (*)(void))dlsym(dlopen(injection, RTLD_NOW), "InitializeInjection"))();
}

void capture(int begins) {
    const char *name = begins ? "cudaStreamBeginCapture_v10000" : "cudaStreamEndCapture_v10000";
    announce(RUNTIME, name, 0);
    is_capturing = begins;
    announce(RUNTIME, name, 1);
}

// The kernel is recorded as `nanoseconds`, and waited for `ms`, or for ever if that is negative.
void launch(const char *symbol, uint64_t nanoseconds, int ms, int error) {
    announce(RUNTIME, "__cudaLaunchKernel_v13000", 0);
    announce(DRIVER, "cuLaunchKernel", 0);
    if (!is_capturing) {
        char *record = records[made];
        PUT(record, 0, int, 10);
        PUT(record, 6, uint16_t, 32);
        PUT(record, 16, uint64_t, 1 + made);
        PUT(record, 24, uint64_t, 1 + made + nanoseconds);
        for (int side = 0; side < 6; side++) PUT(record, 52 + 4 * side, int, 2);
        PUT(record, 104, const char *, symbol);
        pending_ms = ms, pending_error = error, made++;
    }
    announce(DRIVER, "cuLaunchKernel", 1);
    announce(RUNTIME, "__cudaLaunchKernel_v13000", 1);
}
