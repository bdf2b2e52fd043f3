#include "base/object.h"
#include "base/random.h"
#include "support.h"
#ifndef __wasm__
#include "base/threads.h"
#endif

START_TEST(a_shorter_struct_gets_defaults)
{
    foresim_vin_config old;
    memset(&old, 0xff, sizeof old);
    OK(foresim_vin_config_init(&old, offsetof(foresim_vin_config, features)));
    ck_assert_uint_eq(old.features, UINT32_MAX);
    old.iterations = 7;

    foresim_planner *planner;
    foresim_vin_config used;
    OK(foresim_planner_create_vin(context, &old, &planner));
    OK(foresim_planner_get_vin_config(planner, &used, sizeof used));
    ck_assert_uint_eq(used.iterations, 7);
    ck_assert_uint_eq(used.features, 150);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(a_longer_struct_works_until_it_sets_an_unknown_field)
{
    struct {
        foresim_vin_config known;
        uint64_t future;
    } newer = {.future = 1};
    OK(foresim_vin_config_init(&newer.known, sizeof newer));
    foresim_planner *planner;
    OK(foresim_planner_create_vin(context, &newer.known, &planner));
    foresim_planner_destroy(planner);
    newer.future = 1;
    FAILS(foresim_planner_create_vin(context, &newer.known, &planner), FORESIM_ERROR_UNSUPPORTED,
          "newer");
}
END_TEST

START_TEST(a_bad_context_config_is_named)
{
    foresim_context *untouched = context;
    foresim_context_config config = {0};
    FAILS(foresim_context_create(&config, &untouched), FORESIM_ERROR_ARGUMENT, "struct_size 0");
    OK(foresim_context_config_init(&config, sizeof config));
    config.threads = 0;
    FAILS(foresim_context_create(&config, &untouched), FORESIM_ERROR_ARGUMENT,
          "threads is 0, expected 1 to 1024");
    config.threads = 1;
    config.cpu = strcmp(foresim_context_cpu(context), "neon") ? FORESIM_CPU_NEON : FORESIM_CPU_AVX2;
    FAILS(foresim_context_create(&config, &untouched), FORESIM_ERROR_UNSUPPORTED, "cpu is");
    FAILS(foresim_context_create(NULL, NULL), FORESIM_ERROR_ARGUMENT, "context is NULL");
    ck_assert_ptr_eq(untouched, context);
}
END_TEST

#ifndef __wasm__
static void fail_elsewhere(void *nothing)
{
    foresim_context_create(nothing, NULL);
}

START_TEST(each_thread_has_its_own_message)
{
    foresim_set_last_error("mine");
    fs_thread thread = {.run = fail_elsewhere};
    ck_assert(fs_thread_start(&thread));
    fs_thread_join(&thread);
    ck_assert_str_eq(foresim_last_error(), "mine");
}
END_TEST
#endif

typedef struct job {
    const foresim_context *context;
    int runs[100];
} job;

static void count_run(void *argument, size_t index)
{
    ((job *)argument)->runs[index]++;
}

#ifndef __wasm__
static void run_jobs(void *argument)
{
    job *j = argument;
    for (int round = 0; round < 200; round++)
        fs_parallel_for(j->context, count_run, j, COUNT(j->runs));
}

START_TEST(a_shared_pool_runs_each_task_once)
{
    foresim_context *pooled = context_with(4, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    job jobs[2] = {{.context = pooled}, {.context = pooled}};
    fs_thread thread = {.run = run_jobs, .argument = &jobs[0]};
    ck_assert(fs_thread_start(&thread));
    run_jobs(&jobs[1]);
    fs_thread_join(&thread);
    for (size_t i = 0; i < COUNT(jobs[0].runs); i++)
        ck_assert(jobs[0].runs[i] == 200 && jobs[1].runs[i] == 200);
    foresim_context_destroy(pooled);
}
END_TEST

static void *allocate_dirty(void *user, size_t size)
{
    (void)user;
    void *memory = malloc(size);
    return memory ? memset(memory, 1, size) : NULL;
}

static void release_dirty(void *user, void *memory)
{
    (void)user;
    free(memory);
}

START_TEST(threads_clear_all_of_a_large_block)
{
    CONFIG(context_config, config);
    config.threads = 3;
    config.allocate = allocate_dirty;
    config.release = release_dirty;
    foresim_context *pooled;
    OK(foresim_context_create(&config, &pooled));
    const size_t size = ((size_t)12 << 20) + (size_t)_i - 1;
    void *memory = fs_allocate(pooled, size);
    ck_assert(memory && !memchr(memory, 1, size));
    fs_release(pooled, memory);
    foresim_context_destroy(pooled);
}
END_TEST
#endif

static void run_backwards(void *user, foresim_task task, void *argument, size_t count)
{
    ++*(int *)user;
    while (count > 0)
        task(argument, --count);
}

START_TEST(the_hosts_task_system_replaces_the_pool)
{
    int calls = 0;
    CONFIG(context_config, config);
    config.threads = 8;
    config.parallel_for = run_backwards;
    config.user = &calls;
    foresim_context *hosted;
    OK(foresim_context_create(&config, &hosted));
    job j = {0};
    fs_parallel_for(hosted, count_run, &j, 3);
    ck_assert_ptr_null(hosted->pool);
    ck_assert(calls == 1 && j.runs[0] == 1 && j.runs[2] == 1 && j.runs[3] == 0);
    foresim_context_destroy(hosted);
}
END_TEST

typedef struct pair {
    fs_object object;
    size_t rows;
    char *first;
    double *second;
} pair;

static void lay_out_pair(void *handle, fs_arena *arena)
{
    pair *p = handle;
    FS_TAKE(arena, p->first, 3, 1);
    FS_TAKE(arena, p->second, p->rows, 4);
}

START_TEST(arrays_are_aligned_and_overflow_is_refused)
{
    pair *p = fs_object_create(context, &(pair){.rows = 2}, sizeof *p, lay_out_pair);
    ck_assert((uintptr_t)p->first % 64 == 0 && (uintptr_t)p->second % 64 == 0);
    ck_assert((char *)p->second >= p->first + 3 && p->second[7] == 0);
    fs_object_release(p);

    /* Four doubles a row would wrap round to 32 bytes. */
    const pair huge = {.rows = SIZE_MAX / 32 + 2};
    ck_assert_ptr_null(fs_object_create(context, &huge, sizeof huge, lay_out_pair));
}
END_TEST

START_TEST(random_numbers_are_splitmix64)
{
    fs_random random = {0};
    ck_assert_uint_eq(fs_random_bits(&random), 0xe220a8397b1dcdafU);
    size_t counts[5] = {0};
    for (int i = 0; i < 50000; i++)
        counts[fs_random_below(&random, COUNT(counts))]++;
    for (size_t i = 0; i < COUNT(counts); i++)
        EXPECT_NEAR(counts[i], 10000, 0.04);
    ck_assert_uint_ne(foresim_seed(0, 1), foresim_seed(1, 0));
}
END_TEST

START_TEST(each_status_has_a_name)
{
    ck_assert_str_eq(foresim_status_name(FORESIM_OK), "ok");
    ck_assert_str_eq(foresim_status_name(FORESIM_GOAL_OUTSIDE), "goal_outside");
    ck_assert_str_eq(foresim_status_name(FORESIM_ERROR_UNSUPPORTED), "error_unsupported");
    ck_assert_str_eq(foresim_status_name(FORESIM_GOAL_OUTSIDE + 1), "unknown");
    ck_assert_str_eq(foresim_status_name(FORESIM_ERROR_UNSUPPORTED - 1), "unknown");
    ck_assert_str_eq(foresim_status_name(INT32_MIN), "unknown");
}
END_TEST

START_TEST(the_emulated_cpu_gets_its_tier)
{
    ck_assert_str_eq(foresim_context_cpu(context), getenv("FORESIM_TEST_CPU"));
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("FORESIM_TEST_CPU"))
        tcase_add_test(tests, the_emulated_cpu_gets_its_tier);
    tcase_add_test(tests, each_status_has_a_name);
    tcase_add_test(tests, a_shorter_struct_gets_defaults);
    tcase_add_test(tests, a_longer_struct_works_until_it_sets_an_unknown_field);
    tcase_add_test(tests, a_bad_context_config_is_named);
#ifndef __wasm__
    tcase_add_test(tests, each_thread_has_its_own_message);
    tcase_add_test(tests, a_shared_pool_runs_each_task_once);
    tcase_add_loop_test(tests, threads_clear_all_of_a_large_block, 0, 3);
#endif
    tcase_add_test(tests, the_hosts_task_system_replaces_the_pool);
    tcase_add_test(tests, arrays_are_aligned_and_overflow_is_refused);
    tcase_add_test(tests, random_numbers_are_splitmix64);
}
