/*
 * What lies behind check.h in WebAssembly, which has neither the fork nor the longjmp that Check's
 * own library needs. The tests run in one process, and the first failure ends it.
 */
#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct entry {
    const TTest *test;
    int first, end;
} entry;

/* A program has one runner, of one suite, of one case. */
struct TCase {
    SFun set_up, tear_down;
    entry entries[256];
    size_t count;
};

struct Suite {
    const TCase *tests;
};

struct SRunner {
    const Suite *suite;
};

TCase *tcase_create(const char *name)
{
    static TCase tests;
    (void)name;
    return &tests;
}

void tcase_add_checked_fixture(TCase *tc, SFun setup, SFun teardown)
{
    tc->set_up = setup;
    tc->tear_down = teardown;
}

void tcase_set_timeout(TCase *tc, double timeout)
{
    (void)tc;
    (void)timeout;
}

void _tcase_add_test(TCase *tc, const TTest *ttest, int _signal, int allowed_exit_value, int start,
                     int end)
{
    ck_assert_msg(!_signal && !allowed_exit_value, "%s needs a process of its own", ttest->name);
    ck_assert_uint_lt(tc->count, sizeof tc->entries / sizeof *tc->entries);
    tc->entries[tc->count++] = (entry){ttest, start, end};
}

Suite *suite_create(const char *name)
{
    static Suite suite;
    (void)name;
    return &suite;
}

void suite_add_tcase(Suite *s, TCase *tc)
{
    s->tests = tc;
}

SRunner *srunner_create(Suite *s)
{
    static SRunner runner;
    runner.suite = s;
    return &runner;
}

void srunner_run_all(SRunner *sr, enum print_output print_mode)
{
    (void)print_mode;
    const TCase *tests = sr->suite->tests;
    ck_assert_uint_gt(tests->count, 0);
    for (const entry *e = tests->entries; e < tests->entries + tests->count; e++)
        for (int i = e->first; i < e->end; i++) {
            (void)fprintf(stderr, "%s:%d\n", e->test->name, i); /* First, in case it traps. */
            tests->set_up();
            e->test->fn(i);
            tests->tear_down();
        }
}

int srunner_ntests_failed(SRunner *sr)
{
    (void)sr;
    return 0; /* A failure does not get this far. */
}

void srunner_free(SRunner *sr)
{
    (void)sr;
}

void _mark_point(const char *file, int line)
{
    (void)file;
    (void)line;
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...)
{
    (void)fprintf(stderr, "%s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, msg);
    (void)(msg ? vfprintf(stderr, msg, arguments) : fputs(expr, stderr));
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}
