// Threads and their special registers. Threads run one after another, each until it ends or has to wait for others.

#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "model.h"

enum { MAX_THREADS = 1024, STACK_BYTES = 1 << 20 };

typedef enum { READY, AT_BARRIER, AT_EXCHANGE, DONE } State;

typedef struct {
    State state;
    uint32_t mask;
    uint64_t value, *values;
    ucontext_t context;
    void *stack;
} Thread;

Dim3 grid_size, block_size;

static void (*kernel)(void **);
static void **kernel_arguments;
static Thread threads[MAX_THREADS];
static ucontext_t scheduler;
static uint64_t block;
static uint32_t current, started, thread_count;

static Dim3 position(uint64_t index, Dim3 size) {
    return (Dim3){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

uint32_t lane_id(void) { return current % WARP_SIZE; }

int nvvm_isspacep_local(char *address) { return (size_t)(address - (char *)__builtin_frame_address(0)) < STACK_BYTES; }

#define REGISTER(name, value)                                                                                          \
    uint32_t nvvm_read_ptx_sreg_##name(void) { return value; }
#define REGISTERS(name, value) REGISTER(name##_x, value.x) REGISTER(name##_y, value.y) REGISTER(name##_z, value.z)

REGISTERS(tid, position(current, block_size))
REGISTERS(ntid, block_size)
REGISTERS(ctaid, position(block, grid_size))
REGISTERS(nctaid, grid_size)
REGISTER(warpsize, WARP_SIZE)
REGISTER(laneid, lane_id())
REGISTER(warpid, current / WARP_SIZE)
REGISTER(lanemask_eq, 1u << lane_id())
REGISTER(lanemask_lt, (1u << lane_id()) - 1)
REGISTER(lanemask_le, (2u << lane_id()) - 1)
REGISTER(lanemask_ge, -(1u << lane_id()))
REGISTER(lanemask_gt, -(2u << lane_id()))

static Thread *wait_in(State state, uint64_t value) {
    Thread *self = &threads[current];
    self->state = state;
    self->value = value;
    swapcontext(&self->context, &scheduler);
    return self;
}

uint32_t sync_block(bool predicate) { return wait_in(AT_BARRIER, predicate)->value; }

uint32_t exchange_in_warp(uint32_t mask, uint64_t value, uint64_t values[WARP_SIZE]) {
    threads[current].mask = mask | 1u << lane_id();
    threads[current].values = values;
    return wait_in(AT_EXCHANGE, value)->mask;
}

void nvvm_barrier_cta_sync_aligned_all(uint32_t) { sync_block(false); }
void nvvm_barrier_cta_sync_all(uint32_t) { sync_block(false); }

// Completes the exchange that a thread waits in, if all the lanes it names have arrived or ended.
static void try_exchange(uint32_t thread) {
    uint32_t first = thread - thread % WARP_SIZE, mask = threads[thread].mask, present = 0;
    Thread *warp = &threads[first];
    uint64_t values[WARP_SIZE] = {};
    for (uint32_t lane = 0; lane < WARP_SIZE && first + lane < thread_count; lane++) {
        if (!(mask >> lane & 1) || warp[lane].state == DONE) continue;
        if (warp[lane].state != AT_EXCHANGE || warp[lane].mask != mask) return;
        present |= 1u << lane;
        values[lane] = warp[lane].value;
    }
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        if (!(present >> lane & 1)) continue;
        memcpy(warp[lane].values, values, sizeof values);
        warp[lane].mask = present;
        warp[lane].state = READY;
    }
}

static void try_barrier(void) {
    uint32_t votes = 0;
    for (uint32_t i = 0; i < thread_count; i++) {
        if (threads[i].state == AT_BARRIER) votes += threads[i].value;
        else if (threads[i].state != DONE) return;
    }
    for (uint32_t i = 0; i < thread_count; i++) {
        if (threads[i].state == DONE) continue;
        threads[i].value = votes;
        threads[i].state = READY;
    }
}

// Threads that never wait share one stack and cost no context switch.
static void run_new_threads(void) {
    while (started < thread_count) {
        current = started++;
        kernel(kernel_arguments);
        threads[current].state = DONE;
    }
}

static void start_threads(void) {
    static ucontext_t context;
    Thread *first = &threads[started];
    if (!first->stack) first->stack = malloc(STACK_BYTES);
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = first->stack, .ss_size = STACK_BYTES};
    context.uc_link = &scheduler;
    makecontext(&context, run_new_threads, 0);
    swapcontext(&scheduler, &context);
}

static void run_block(void) {
    for (started = 0; started < thread_count;) start_threads();
    for (bool progress = true; progress;) {
        progress = false;
        try_barrier();
        for (uint32_t i = 0; i < thread_count; i++)
            if (threads[i].state == AT_EXCHANGE) try_exchange(i);
        for (uint32_t i = 0; i < thread_count; i++) {
            if (threads[i].state != READY) continue;
            current = i;
            swapcontext(&scheduler, &threads[i].context);
            progress = true;
        }
    }
    for (uint32_t i = 0; i < thread_count; i++)
        if (threads[i].state != DONE) give_up("deadlock: thread %u waits for threads that never arrive", i);
}

void run_grid(void (*entry)(void **), void **arguments) {
    kernel = entry;
    kernel_arguments = arguments;
    thread_count = block_size.x * block_size.y * block_size.z;
    if (thread_count > MAX_THREADS) give_up("a block has at most %d threads", MAX_THREADS);
    for (block = 0; block < (uint64_t)grid_size.x * grid_size.y * grid_size.z; block++) run_block();
}
