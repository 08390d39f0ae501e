// Stands in for a CUDA program: `program BUILD NANOSECONDS SCENARIO`. Only the plugin's build misbehaves.
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void launch(const char *symbol, uint64_t nanoseconds, int ms, int error);
void capture(int begins);

int main(int count, char **words) {
    int is_nvcc = !strcmp(words[1], "nvcc"), is_plugin = !strcmp(words[1], "plugin"), time = atoi(words[2]);
    const char *symbol = is_nvcc ? "_Z4stepPf" : "_ZL4stepPf";
#define IS(scenario) (count > 3 && !strcmp(words[3], scenario))
    if (IS("sleeps")) pause();
    if (IS("captures")) capture(1), launch(symbol, 1, 0, 0), capture(0);
    launch(symbol, is_nvcc ? 50 * time : time, 1, 0);
    if (is_plugin && IS("crashes")) raise(SIGKILL);
    if (is_plugin && IS("hangs")) launch(symbol, time, -1, 0);
    if (is_plugin && IS("faults")) launch(symbol, time, 0, 700);
    for (int trip = 1; trip < (IS("long") ? 1000 : 10); trip++) launch(symbol, time, IS("long") ? 20 : 1, 0);
    printf("kernel time: %d ns\n%s\n", time, is_plugin && (IS("fails") || IS("long")) ? "FAIL" : "PASS");
}
