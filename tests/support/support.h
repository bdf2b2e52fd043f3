/* What the Check suites share. Each suite is a program that defines add_tests. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <foresim/foresim.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define OK(call) ck_assert_msg((call) == FORESIM_OK, "%s: %s", #call, foresim_last_error())

/* The call must give this status, with a message that holds `words`. */
#define FAILS(call, status, words)                                                                 \
    do {                                                                                           \
        foresim_set_last_error("");                                                                \
        ck_assert_int_eq(call, status);                                                            \
        ck_assert_msg(strstr(foresim_last_error(), words), "'%s' lacks '%s'",                      \
                      foresim_last_error(), words);                                                \
    } while (0)

#define CONFIG(type, name)                                                                         \
    foresim_##type name;                                                                           \
    OK(foresim_##type##_init(&(name), sizeof(name)))

/* Check's own assertions write to a pipe each time, which is too slow for inner loops. */
#define EXPECT(condition) ((condition) ? (void)0 : (void)ck_abort_msg("%s", #condition))
#define EXPECT_NEAR(actual, expected, tolerance)                                                   \
    expect_near((double)(actual), (double)(expected), tolerance, #actual, __LINE__)

/* Within `tolerance` times one plus the expected magnitude. */
void expect_near(double actual, double expected, double tolerance, const char *what, int line);

void add_tests(TCase *tests);

/* `usual`, unless FORESIM_TEST_SEEDS asks for fewer. */
int seeds(int usual);

/* Fresh for each test, which fails if it leaves any of this context's memory unreleased. */
extern foresim_context *context;

typedef struct heap_counts {
    long allocations, live;
    size_t bytes; /* Asked for in all. */
    long fail_at; /* The allocation to refuse, counted from 1; 0 for none. */
} heap_counts;

extern heap_counts heap;

/* Another context on the counted allocator. */
foresim_context *context_with(uint32_t threads, uint32_t cpu, uint32_t products);

bool has_blis(void);

/* Zeroed memory that lasts to the end of the test. */
void *scratch(size_t count, size_t size);

/* A path in a folder that lasts to the end of the test. */
const char *temporary_path(const char *name);
const char *write_file(const char *name, const void *bytes, size_t size);
size_t count_temporary_files(void);

/* From -1 to 1; each test draws the same sequence. */
double noise(void);
size_t below(size_t bound);
float *noisy_floats(size_t count);

bool same_bits(const void *a, const void *b, size_t size);

#endif
