/* Print how many single-precision multiply-adds this core can do in a second, from registers. */
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef float vector __attribute__((vector_size(VECTOR_BYTES)));

enum {
    CHAINS = 12, /* More than the pipes' latency times their number. */
    ROUNDS = 5000000
};

int main(int argc, char **argv)
{
    const vector factor = (vector){0} + 0.5F / (float)argc;
    vector sums[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        sums[i] = factor + (float)i;
    const clock_t start = clock();
    for (long round = 0; round < ROUNDS; round++)
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            sums[i] = sums[i] * factor + factor;
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    for (int i = 1; i < CHAINS; i++)
        sums[0] += sums[i];
    printf("%g\n", (double)ROUNDS * CHAINS * VECTOR_BYTES / sizeof(float) / seconds);
    return sums[0][0] < 0 || !argv[0];
}
