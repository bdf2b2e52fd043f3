#include "support.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_SIZE = 512
};

typedef struct block {
    struct block *next;
    max_align_t memory[];
} block;

foresim_context *context;
heap_counts heap;
static block *blocks;
static char folder[PATH_SIZE / 2];
static uint64_t draws;

void expect_near(double actual, double expected, double tolerance, const char *what, int line)
{
    if (!(fabs(actual - expected) <= tolerance * (1 + fabs(expected))))
        ck_abort_msg("line %d: %s is %.12g, expected %.12g", line, what, actual, expected);
}

int seeds(int usual)
{
    const char *asked = getenv("FORESIM_TEST_SEEDS");
    const long count = asked ? strtol(asked, NULL, 10) : 0;
    return count > 0 && count < usual ? (int)count : usual;
}

static void *counted_allocate(void *user, size_t size)
{
    heap_counts *counts = user;
    if (++counts->allocations == counts->fail_at)
        return NULL;
    counts->live++;
    counts->bytes += size;
    return malloc(size);
}

static void counted_release(void *user, void *memory)
{
    ((heap_counts *)user)->live--;
    free(memory);
}

foresim_context *context_with(uint32_t threads, uint32_t cpu, uint32_t products)
{
    CONFIG(context_config, config);
    config.threads = threads;
    config.cpu = cpu;
    config.products = products;
    config.allocate = counted_allocate;
    config.release = counted_release;
    config.user = &heap;
    foresim_context *created = NULL;
    return foresim_context_create(&config, &created) == FORESIM_OK ? created : NULL;
}

bool has_blis(void)
{
    foresim_context_config config;
    foresim_context_config_init(&config, sizeof config);
    config.products = FORESIM_PRODUCTS_BLIS;
    foresim_context *created = NULL;
    const bool found = foresim_context_create(&config, &created) == FORESIM_OK;
    foresim_context_destroy(created);
    return found;
}

void *scratch(size_t count, size_t size)
{
    block *added = calloc(1, sizeof *added + count * size);
    if (!added)
        abort();
    added->next = blocks;
    blocks = added;
    return added->memory;
}

const char *temporary_path(const char *name)
{
    char *path = scratch(PATH_SIZE, 1);
    (void)snprintf(path, PATH_SIZE, "%s/%s", folder, name);
    return path;
}

const char *write_file(const char *name, const void *bytes, size_t size)
{
    const char *path = temporary_path(name);
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

static size_t visit_temporary_files(bool removing)
{
    size_t count = 0;
    DIR *listing = opendir(folder);
    if (!listing)
        abort();
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        count++;
        if (removing)
            (void)remove(temporary_path(entry->d_name));
    }
    closedir(listing);
    return count;
}

size_t count_temporary_files(void)
{
    return visit_temporary_files(false);
}

double noise(void)
{
    return (double)(foresim_seed(0, draws++) >> 11) * 0x1p-52 - 1;
}

size_t below(size_t bound)
{
    return (size_t)(foresim_seed(0, draws++) % bound);
}

float *noisy_floats(size_t count)
{
    float *values = scratch(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)noise();
    return values;
}

bool same_bits(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static bool make_folder(void)
{
#ifdef _WIN32
    (void)snprintf(folder, sizeof folder, "%s/foresim-test-%d", getenv("TEMP"), getpid());
    return mkdir(folder) == 0;
#elif defined(__wasi__)
    /* WASI has no mkdtemp, so tests/machines/wasi.mjs gives each program a /tmp of its own. */
    (void)snprintf(folder, sizeof folder, "/tmp/foresim-test");
    return mkdir(folder, 0700) == 0;
#else
    const char *base = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/foresim-test-XXXXXX", base ? base : "/tmp");
    return mkdtemp(folder) != NULL;
#endif
}

static void set_up(void)
{
    ck_assert(make_folder());
    heap = (heap_counts){0};
    draws = 0;
    context = context_with(1, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    ck_assert_ptr_nonnull(context);
}

static void tear_down(void)
{
    visit_temporary_files(true);
    rmdir(folder);
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    foresim_context_destroy(context);
    ck_assert_int_eq(heap.live, 0);
}

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 0); /* A slow machine is no failure; Meson catches a hang. */
    add_tests(tests);
    Suite *suite = suite_create("foresim");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
