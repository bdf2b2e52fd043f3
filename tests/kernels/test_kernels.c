/* Every vector tier against plain C, at odd sizes, on buffers that end at a forbidden page. */
#define _DEFAULT_SOURCE /* NOLINT: the feature macro for MAP_ANONYMOUS */

#include "base/cpu.h"
#include "kernels/planes.h"
#include "support.h"

#include <stdio.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#elif !defined(__wasm__)
#include <sys/mman.h>
#endif

enum {
    REGION = 1 << 20,
    GUARD = 1 << 16, /* A whole page on any machine. */
    BUFFERS = 12
};

static const fs_kernels *const plain = &fs_kernels_plain;

static char *region_before_a_guard(void)
{
#ifdef _WIN32
    char *region = VirtualAlloc(NULL, REGION + GUARD, MEM_RESERVE, PAGE_NOACCESS);
    EXPECT(region && VirtualAlloc(region, REGION, MEM_COMMIT, PAGE_READWRITE));
#elif defined(__wasm__)
    char *region = malloc(REGION + GUARD); /* No page can be forbidden here. */
    EXPECT(region);
#else
    char *region = mmap(NULL, REGION + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(region != MAP_FAILED && mprotect(region, REGION, PROT_READ | PROT_WRITE) == 0);
#endif
    return region;
}

/* The last `count` floats before guard page number `which`, filled with noise. */
static float *guarded(size_t which, size_t count)
{
    static char *regions[BUFFERS];
    if (!regions[which])
        regions[which] = region_before_a_guard();
    EXPECT(count * sizeof(float) <= REGION);
    float *values = (float *)(regions[which] + REGION) - count;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)noise();
    return values;
}

static float *guarded_copy(size_t which, const float *values, size_t count)
{
    return memcpy(guarded(which, count), values, count * sizeof *values);
}

static void expect_all_near(const float *actual, const float *expected, size_t count,
                            double tolerance)
{
    for (size_t i = 0; i < count; i++)
        EXPECT_NEAR(actual[i], expected[i], tolerance);
}

static const fs_kernels *tier(int cpu)
{
    foresim_context *chosen = context_with(1, (uint32_t)cpu, FORESIM_PRODUCTS_OWN);
    const fs_kernels *kernels = fs_kernels_for(chosen);
    foresim_context_destroy(chosen);
    ck_assert_ptr_ne(kernels, plain);
    return kernels;
}

static void compare_product(void (*multiply)(const fs_product *), size_t m, size_t n, size_t k,
                            bool transposed)
{
    const size_t c_count = (m - 1) * (n + 1) + n;
    fs_product product = {
        .m = m,
        .n = n,
        .k = k,
        .a = guarded(0, m * k),
        .a_row = transposed ? 1 : k,
        .a_column = transposed ? m : 1,
        .b = guarded(1, k * n),
        .b_row = n,
        .c = guarded(2, c_count),
        .c_row = n + 1,
    };
    float *actual = guarded_copy(3, product.c, c_count);
    plain->multiply(&product);
    const float *expected = product.c;
    product.c = actual;
    multiply(&product);
    expect_all_near(actual, expected, c_count, 3e-5);
}

static void compare_products(void (*multiply)(const fs_product *))
{
    static const size_t ms[] = {1, 2, 3, 4, 5, 6, 7, 19, 65};
    static const size_t ns[] = {1, 2, 3, 6, 15, 16, 17, 40, 64, 67, 134, 213, 477};
    static const size_t ks[] = {1, 7, 33, 128, 261};
    for (size_t m = 0; m < COUNT(ms); m++)
        for (size_t n = 0; n < COUNT(ns); n++)
            for (size_t k = 0; k < COUNT(ks); k++) {
                compare_product(multiply, ms[m], ns[n], ks[k], false);
                compare_product(multiply, ms[m], ns[n], ks[k], true);
            }
}

START_TEST(products_match)
{
    compare_products(tier(_i)->multiply);
}
END_TEST

/* Rows of C overlap, except where `start` sets them. */
static void compare_indexed(const fs_kernels *kernels, size_t m, size_t n, size_t k, bool starts)
{
    size_t a_rows[32];
    size_t a_columns[32];
    size_t c_rows[32];
    for (size_t i = 0; i < 32; i++) {
        a_rows[i] = i * 7 % 32;
        a_columns[i] = i * 5 % 32;
        c_rows[i] = i * (starts ? n : (n + 1) / 2);
    }
    const size_t count = c_rows[m - 1] + n;
    fs_indexed_product product = {
        .m = m,
        .n = n,
        .k = k,
        .a = guarded(0, 63),
        .a_rows = a_rows,
        .a_columns = a_columns,
        .b = guarded(1, k * n),
        .b_row = n,
        .c = guarded(2, count),
        .c_rows = c_rows,
        .start = starts ? guarded(3, n) : NULL,
    };
    float *actual = guarded_copy(4, product.c, count);
    plain->multiply_indexed(&product);
    const float *expected = product.c;
    product.c = actual;
    kernels->multiply_indexed(&product);
    expect_all_near(actual, expected, count, 1e-5);
}

START_TEST(indexed_products_match)
{
    static const size_t ns[] = {1, 3, 6, 16, 17, 32, 50, 64, 100, 131};
    for (size_t m = 1; m < 24; m++)
        for (size_t n = 0; n < COUNT(ns); n++)
            compare_indexed(tier(_i), m, ns[n], 1 + m * n % 32, m % 2);
}
END_TEST

/* Whole numbers, so that windows have ties. */
START_TEST(pools_and_relus_match)
{
    const fs_kernels *const both[2] = {plain, tier(_i)};
    for (size_t channels = 1; channels < 40; channels++) {
        const size_t side = 1 + channels % 16;
        const fs_pooling pooling = {
            .count = 3,
            .side = side,
            .channels = channels,
            .line = 3 * side * channels,
        };
        const size_t inputs = side * pooling.line;
        const size_t outputs = 3 * channels;
        float *input = guarded(0, inputs);
        for (size_t i = 0; i < inputs; i++)
            input[i] = roundf(3 * input[i]) - 2;
        const float *d_output = guarded(1, outputs);
        float *pooled[2];
        float *d_input[2];
        for (size_t i = 0; i < 2; i++) {
            uint8_t *winners = (uint8_t *)guarded(2, outputs) + 3 * outputs;
            uint8_t *active = (uint8_t *)guarded(3, outputs) + 3 * outputs;
            float *d = guarded_copy(4, d_output, outputs);
            both[i]->pool(&pooling, input, pooled[i] = guarded(5 + i, outputs), winners);
            both[i]->rectify(pooled[i], active, outputs);
            both[i]->keep_active(d, active, outputs);
            both[i]->unpool(&pooling, d, winners, d_input[i] = guarded(7 + i, inputs));
        }
        expect_all_near(pooled[1], pooled[0], outputs, 0);
        expect_all_near(d_input[1], d_input[0], inputs, 0);
    }
}
END_TEST

START_TEST(blis_matches_and_stays_within_its_operands)
{
    foresim_context *with_blis = context_with(1, FORESIM_CPU_BEST, FORESIM_PRODUCTS_BLIS);
    const fs_kernels kernels = fs_training_kernels_for(with_blis);
    ck_assert(kernels.multiply_large && !fs_kernels_for(with_blis)->multiply_large);
    compare_products(kernels.multiply_large);
    foresim_context_destroy(with_blis);
}
END_TEST

/* A is mostly zero after its first `dense_terms` columns. One row is full, and one is empty. */
static void compare_batch_with_rows(const fs_kernels *kernels, size_t m, size_t n, size_t k,
                                    size_t dense_terms)
{
    float *a = guarded(0, m * k);
    for (size_t i = 0; i < m * k; i++)
        a[i] = i / k != 7 && (a[i] > 0.5F || i / k == 4 || i % k < dense_terms) ? a[i] : 0;
    const float *b = guarded(1, k * n);
    float *together = guarded(2, m * n);
    float *apart = guarded_copy(3, together, m * n);
    float *expected = guarded_copy(4, together, m * n);
    fs_product product = {
        .m = m,
        .n = n,
        .k = k,
        .a = a,
        .a_row = k,
        .a_column = 1,
        .b = b,
        .b_row = n,
        .c = together,
        .c_row = n,
    };
    kernels->multiply(&product);
    product.c = expected;
    plain->multiply(&product);
    expect_all_near(together, expected, m * n, 3e-5);

    product.m = 1;
    for (size_t row = 0; row < m; row++) {
        product.a = a + row * k;
        product.c = apart + row * n;
        kernels->multiply(&product);
    }
    ck_assert(same_bits(together, apart, m * n * sizeof(float)));
}

START_TEST(a_row_is_the_same_alone_and_in_a_batch)
{
    static const size_t ms[] = {11, 12, 131};
    static const size_t ns[] = {64, 128, 237};
    static const size_t ks[] = {5, 64, 65, 203};
    for (size_t m = 0; m < COUNT(ms); m++)
        for (size_t n = 0; n < COUNT(ns); n++)
            for (size_t k = 0; k < COUNT(ks); k++) {
                compare_batch_with_rows(tier(_i), ms[m], ns[n], ks[k], 0);
                compare_batch_with_rows(tier(_i), ms[m], ns[n], ks[k], 70);
            }
}
END_TEST

START_TEST(vector_operations_match)
{
    const fs_kernels *kernels = tier(_i);
    const fs_adam_step step = {
        .gradient_scale = 0.5F,
        .mean_decay = 0.9F,
        .variance_decay = 0.99F,
        .rate = 0.1F,
        .epsilon = 1e-6F,
    };
    for (size_t n = 1; n < 70; n++) {
        const float *x = guarded(0, n);
        float *expected[3] = {guarded(1, n), guarded(2, n), guarded(3, n)};
        plain->exp(expected[1], n);
        float *actual[3];
        for (size_t i = 0; i < 3; i++)
            actual[i] = guarded_copy(4 + i, expected[i], n);

        EXPECT_NEAR(kernels->dot(x, actual[0], n), plain->dot(x, expected[0], n), 1e-5);
        kernels->add_scaled(actual[0], 0.3F, x, n);
        plain->add_scaled(expected[0], 0.3F, x, n);
        const float *rows = guarded(7, 3 * n);
        const float shifts[3] = {0.2F, -0.4F, 0};
        const float scales[3] = {1, -2, 0.5F};
        kernels->add_rectified(actual[2], rows, shifts, scales, 3, n);
        plain->add_rectified(expected[2], rows, shifts, scales, 3, n);
        kernels->adam(&step, x, actual[0], actual[1], actual[2], n);
        plain->adam(&step, x, expected[0], expected[1], expected[2], n);
        kernels->tanh(actual[0], n);
        plain->tanh(expected[0], n);
        kernels->tanh_backward(x, actual[2], n);
        plain->tanh_backward(x, expected[2], n);
        for (size_t i = 0; i < 3; i++)
            expect_all_near(actual[i], expected[i], n, 1e-6);
    }
}
END_TEST

START_TEST(exp_is_accurate_over_its_range)
{
    const size_t count = 17001;
    float *values = guarded(0, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)i / 100 - 85;
    tier(_i)->exp(values, count);
    for (size_t i = 0; i < count; i++)
        EXPECT_NEAR((double)values[i] / exp((double)((float)i / 100 - 85)), 1, 2e-7);

    float extremes[] = {-INFINITY, INFINITY, NAN};
    tier(_i)->exp(extremes, COUNT(extremes));
    ck_assert(extremes[0] < 1e-37F && extremes[1] > 1e38F && isnan(extremes[2]));
}
END_TEST

START_TEST(lstm_cells_match)
{
    const fs_kernels *kernels = tier(_i);
    for (size_t n = 1; n < 40; n++) {
        float *gates = guarded(0, 4 * n);
        gates[0] = 500;
        gates[4 * n - 1] = -500;
        const float *previous = guarded(1, n);
        const float *d_hidden = guarded(2, n);
        float *d_cell = guarded(3, n);
        float *expected[] = {gates, guarded(4, n), guarded(5, n), d_cell};
        float *actual[] = {guarded_copy(6, gates, 4 * n), guarded(7, n), guarded(8, n),
                           guarded_copy(9, d_cell, n)};
        plain->lstm_forward(expected[0], previous, expected[1], expected[2], n);
        kernels->lstm_forward(actual[0], previous, actual[1], actual[2], n);
        plain->lstm_backward(expected[0], previous, expected[1], d_hidden, expected[3], n);
        kernels->lstm_backward(actual[0], previous, actual[1], d_hidden, actual[3], n);
        for (size_t i = 0; i < 4; i++)
            expect_all_near(actual[i], expected[i], i ? n : 4 * n, 1e-6);
    }
}
END_TEST

/* Small whole numbers: sums are exact in any order, and ties between channels are common. */
static float *whole_planes(size_t which, const fs_planes *planes, size_t count)
{
    const size_t margin = planes->pitch - planes->span;
    float *values = guarded(which, margin + count * planes->pitch);
    memset(values, 0, (margin + count * planes->pitch) * sizeof *values);
    for (size_t plane = 0; plane < count; plane++)
        for (size_t cell = 0; cell < planes->span; cell++)
            values[margin + plane * planes->pitch + cell] =
                planes->inside[cell] * (float)round(2 * noise());
    return values + margin;
}

typedef struct stencil_results {
    float *forward, *value, *choice, *d_output, *d_base, *d_weights, *d_input, *best;
} stencil_results;

static void expect_same_max_without_input(const fs_kernels *kernels, fs_stencil s,
                                          const stencil_results *r)
{
    const size_t pitch = s.planes->pitch;
    float *value = scratch(pitch, sizeof *value);
    float *choice = scratch(pitch, sizeof *choice);
    s.input = NULL;
    kernels->stencil_max(&s, r->forward, value, choice);
    expect_all_near(value, r->value, pitch, 0);
    expect_all_near(choice, r->choice, pitch, 0);
}

static stencil_results run_stencils(const fs_kernels *kernels, const fs_stencil *s,
                                    const float *base, const float *d_value)
{
    const size_t pitch = s->planes->pitch;
    stencil_results r;
    float **arrays[] = {&r.forward, &r.value,     &r.choice,  &r.d_output,
                        &r.d_base,  &r.d_weights, &r.d_input, &r.best};
    for (size_t i = 0; i < COUNT(arrays); i++)
        *arrays[i] = (float *)scratch((s->channels + 1) * pitch, sizeof(float)) + pitch;
    float *taps = whole_planes(4, s->planes, FS_TAPS);
    kernels->stencil_forward(s, base, r.forward);
    kernels->stencil_max(s, base, r.d_input, NULL);
    kernels->stencil_max(s, base, r.value, r.choice);
    expect_all_near(r.d_input, r.value, pitch, 0);
    kernels->stencil_route(s, r.choice, d_value, r.d_output, r.d_base);
    kernels->stencil_weight_gradient(s, r.d_output, r.d_weights);
    kernels->stencil_input_gradient(s, r.d_output, r.d_input, taps);
    EXPECT(kernels->choose(s->planes, r.forward, s->channels, r.best));
    expect_same_max_without_input(kernels, *s, &r);
    r.forward[(s->channels - 1) * pitch] = INFINITY;
    EXPECT(!kernels->choose(s->planes, r.forward, s->channels, taps));
    r.forward[(s->channels - 1) * pitch] = 0;
    return r;
}

static void compare_local_stencils(const fs_kernels *kernels, fs_stencil s, const float *d_output)
{
    const fs_planes *planes = s.planes;
    s.weights = whole_planes(5, planes, s.channels * FS_TAPS);
    const fs_kernels *const both[2] = {plain, kernels};
    const size_t length = (1 + s.channels + s.channels * FS_TAPS) * planes->pitch;
    float *results[2];
    for (size_t i = 0; i < 2; i++) {
        float *d_input = results[i] = scratch(length, sizeof(float));
        float *output = d_input + planes->pitch;
        fs_copy(d_input, s.input, planes->span);
        both[i]->local_forward(&s, d_output, output);
        both[i]->local_backward(&s, d_output, output + s.channels * planes->pitch, d_input);
    }
    expect_all_near(results[1], results[0], length, 0);
}

static void compare_stencils(const fs_kernels *kernels, size_t width, size_t height,
                             size_t channels)
{
    fs_planes planes;
    fs_arena arena = {0};
    fs_planes_lay_out(&planes, &arena, width, height);
    arena = (fs_arena){.memory = scratch(arena.used, 1)};
    fs_planes_lay_out(&planes, &arena, width, height);

    float *weights = guarded(0, channels * FS_TAPS);
    for (size_t i = 0; i < channels * FS_TAPS; i++)
        weights[i] = roundf(2 * weights[i]);
    const fs_stencil stencil = {
        .planes = &planes,
        .input = whole_planes(1, &planes, 1),
        .weights = weights,
        .channels = channels,
    };
    const float *base = channels % 2 ? NULL : whole_planes(2, &planes, channels);
    const float *d_value = whole_planes(3, &planes, 1);
    const stencil_results expected = run_stencils(plain, &stencil, base, d_value);
    const stencil_results actual = run_stencils(kernels, &stencil, base, d_value);

    expect_all_near(actual.forward, expected.forward, channels * planes.pitch, 0);
    expect_all_near(actual.value, expected.value, planes.pitch, 0);
    expect_all_near(actual.choice, expected.choice, height * planes.stride, 0);
    expect_all_near(actual.d_base, expected.d_base, channels * planes.pitch, 0);
    expect_all_near(actual.d_weights, expected.d_weights, channels * FS_TAPS, 0);
    expect_all_near(actual.d_input, expected.d_input, planes.pitch, 0);
    expect_all_near(actual.best, expected.best, planes.pitch, 0);
    compare_local_stencils(kernels, stencil, whole_planes(2, &planes, channels));
}

START_TEST(stencils_match)
{
    static const size_t sizes[][2] = {{1, 1},  {1, 40},  {40, 1}, {7, 4},
                                      {14, 9}, {15, 16}, {33, 29}};
    static const size_t channels[] = {1, 2, 5, 10, 13, 22};
    for (size_t size = 0; size < COUNT(sizes); size++)
        for (size_t c = 0; c < COUNT(channels); c++)
            compare_stencils(tier(_i), sizes[size][0], sizes[size][1], channels[c]);
}
END_TEST

void add_tests(TCase *tests)
{
    for (int cpu = FORESIM_CPU_SSE2; cpu <= FORESIM_CPU_WASM; cpu++) {
        const bool supported = fs_cpu_supports((uint32_t)cpu);
        printf("%s: %s\n", fs_cpu_name((uint32_t)cpu), supported ? "tested" : "not on this CPU");
        if (!supported)
            continue;
        tcase_add_loop_test(tests, products_match, cpu, cpu + 1);
        tcase_add_loop_test(tests, indexed_products_match, cpu, cpu + 1);
        tcase_add_loop_test(tests, pools_and_relus_match, cpu, cpu + 1);
        tcase_add_loop_test(tests, a_row_is_the_same_alone_and_in_a_batch, cpu, cpu + 1);
        tcase_add_loop_test(tests, vector_operations_match, cpu, cpu + 1);
        tcase_add_loop_test(tests, exp_is_accurate_over_its_range, cpu, cpu + 1);
        tcase_add_loop_test(tests, lstm_cells_match, cpu, cpu + 1);
        tcase_add_loop_test(tests, stencils_match, cpu, cpu + 1);
    }
    printf("BLIS: %s\n", has_blis() ? "tested" : "not in this build");
    if (has_blis())
        tcase_add_test(tests, blis_matches_and_stays_within_its_operands);
    (void)fflush(stdout);
}
