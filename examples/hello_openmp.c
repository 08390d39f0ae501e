// The kernel of hello.c as an OpenMP target region. See docs/recipes.md.

#include <math.h>
#include <stdio.h>

double sample(double t) { return exp(-pow(t, 2.0) / 4) * sin(3 * t); }

int main(void) {
#pragma omp target parallel for num_threads(4)
    for (size_t thread = 0; thread < 4; thread++) {
        double t = 0.5 * (thread + 1);
        printf("thread %zu: wave(%.*f) = %+.6f\n", thread, 1, t, sample(t));
    }
}
