// Two equal calls of a function that only reads become one.
// RUN: %clang -O2 -S -Rpass=nvptx-tune %s -o %t 2>&1 | FileCheck --implicit-check-not="repeated call" %s

static int steps(const int *next, int at) {
    int count = 0;
    for (; at; at = next[at]) count++;
    return count;
}

static int clears(int *next, int at) {
    int count = 0;
    for (; next[at]; at++) count += next[at], next[at] = 0;
    return count;
}

static int polls(volatile int *flag) {
    int count = 0;
    while (*flag) count++;
    return count;
}

// CHECK: repeated-calls.c:[[#@LINE+1]]:{{.*}} a repeated call takes the result of the first
int squared(const int *next, int at) { return steps(next, at) * steps(next, at); }

int other_arguments(const int *next, int at) { return steps(next, at) * steps(next, at + 1); }
int writing(int *next, int at) { return clears(next, at) * clears(next, at); }
int polling(int *flag) { return polls(flag) * polls(flag); }

int written_between(int *next, int at) {
    int first = steps(next, at);
    next[at] = 0;
    return first * steps(next, at);
}
