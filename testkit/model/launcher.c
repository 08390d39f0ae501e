// Loads a retargeted module and runs one kernel:
//   MODULE KERNEL --blocks=X,Y,Z --threads=X,Y,Z [hex:BYTES | @FILE]...

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "model.h"

enum { FIRST_ARGUMENT = 5, TIME_LIMIT_SECONDS = 120 };

void give_up(const char *format, ...) {
    va_list values;
    va_start(values);
    vfprintf(stderr, format, values);
    exit(1);
}

static void *scalar(const char *digits) {
    size_t size = strlen(digits) / 2;
    uint8_t *bytes = calloc(size + 16, 1);
    for (size_t i = 0; i < size; i++) sscanf(digits + 2 * i, "%2hhx", &bytes[i]);
    return bytes;
}

// The file is mapped, so the kernel's stores land in it.
static void *buffer(const char *path) {
    int file = open(path, O_RDWR);
    if (file < 0) give_up("cannot open %s", path);
    void **address = malloc(sizeof *address);
    *address = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return address;
}

static void *kernel_symbol(void *module, const char *prefix, const char *kernel) {
    char name[strlen(prefix) + strlen(kernel) + 1];
    void *symbol = dlsym(module, strcat(strcpy(name, prefix), kernel));
    if (!symbol) give_up("no kernel named %s", kernel);
    return symbol;
}

int main(int count, char **words) {
    void *module = dlopen(words[1], RTLD_NOW);
    if (!module) give_up("%s (if it stands for an instruction, add it to testkit/model)", dlerror());
    int arity = *(int *)kernel_symbol(module, "arity.", words[2]);
    if (arity != count - FIRST_ARGUMENT) give_up("%s takes %d arguments, not %d", words[2], arity, count - FIRST_ARGUMENT);
    sscanf(words[3], "--blocks=%u,%u,%u", &grid_size.x, &grid_size.y, &grid_size.z);
    sscanf(words[4], "--threads=%u,%u,%u", &block_size.x, &block_size.y, &block_size.z);

    void *arguments[arity + 1];
    for (int i = 0; i < arity; i++) {
        const char *word = words[FIRST_ARGUMENT + i];
        arguments[i] = word[0] == '@' ? buffer(word + 1) : scalar(word + strlen("hex:"));
    }

    // A kernel that faults keeps what it printed and leaves no core file; one that hangs is ended.
    setvbuf(stdout, nullptr, _IONBF, 0);
    prctl(PR_SET_DUMPABLE, 0);
    alarm(TIME_LIMIT_SECONDS);
    run_grid(kernel_symbol(module, "entry.", words[2]), arguments);
}
