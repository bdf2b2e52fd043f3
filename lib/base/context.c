#include "base/context.h"

#include "base/cpu.h"
#include "base/heap.h"
#include "base/size.h"
#include "base/status.h"

#include <string.h>

static const foresim_context_config defaults = {.threads = 1};

enum {
    BYTES_WORTH_A_THREAD = 4 << 20
};

typedef struct block {
    unsigned char *memory;
    size_t size;
} block;

static void clear_part(void *argument, size_t part)
{
    const block *b = argument;
    const size_t first = part * BYTES_WORTH_A_THREAD;
    memset(b->memory + first, 0, fs_min(b->size - first, BYTES_WORTH_A_THREAD));
}

void *fs_allocate(const foresim_context *context, size_t size)
{
    const foresim_context_config *config = &context->config;
    void *memory = size <= PTRDIFF_MAX ? config->allocate(config->user, size ? size : 1) : NULL;
    if (!memory) {
        fs_set_message("could not allocate %zu bytes", size);
        return NULL;
    }
    /*
     * The first touch of each page is most of the time that a large handle takes to make. The
     * host's own executor is left out, since a host may be making this handle in one of its tasks.
     */
    if (!context->pool || size <= BYTES_WORTH_A_THREAD)
        return memset(memory, 0, size);
    fs_pool_run(context->pool, clear_part, &(block){memory, size},
                fs_round_up(size, BYTES_WORTH_A_THREAD) / BYTES_WORTH_A_THREAD);
    return memory;
}

void fs_release(const foresim_context *context, void *memory)
{
    if (memory)
        context->config.release(context->config.user, memory);
}

void fs_parallel_for(const foresim_context *context, foresim_task task, void *argument,
                     size_t count)
{
    if (count > 1 && context->config.parallel_for)
        context->config.parallel_for(context->config.user, task, argument, count);
    else if (count > 1 && context->pool)
        fs_pool_run(context->pool, task, argument, count);
    else
        for (size_t i = 0; i < count; i++)
            task(argument, i);
}

foresim_status foresim_context_config_init(foresim_context_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static foresim_status resolve(foresim_context_config *config)
{
    FS_REQUIRE_FIELD(config, threads, 1, 1024);
    FS_REQUIRE_FIELD(config, cpu, FORESIM_CPU_BEST, FORESIM_CPU_WASM);
    FS_REQUIRE_FIELD(config, products, FORESIM_PRODUCTS_AUTO, FORESIM_PRODUCTS_BLIS);
    if (!config->allocate != !config->release)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "allocate and release must be set together");
    if (!config->allocate) {
        config->allocate = fs_heap_allocate;
        config->release = fs_heap_release;
    }
    if (config->cpu == FORESIM_CPU_BEST)
        config->cpu = fs_cpu_best();
    if (!fs_cpu_supports(config->cpu))
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "cpu is %s, but the best here is %s",
                       fs_cpu_name(config->cpu), fs_cpu_name(fs_cpu_best()));
#ifndef FS_HAVE_BLIS
    if (config->products == FORESIM_PRODUCTS_BLIS)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "products is BLIS, which this build lacks");
#endif
    return FORESIM_OK;
}

static foresim_status start_pool(foresim_context *context)
{
    const size_t workers = context->config.threads - 1;
    if (workers == 0 || context->config.parallel_for)
        return FORESIM_OK;
    fs_pool *pool = fs_allocate(context, fs_pool_size(workers));
    if (!pool)
        return FORESIM_ERROR_MEMORY;
    const foresim_status status = fs_pool_start(pool, workers);
    if (status == FORESIM_OK)
        context->pool = pool;
    else
        fs_release(context, pool);
    return status;
}

foresim_status foresim_context_create(const foresim_context_config *config,
                                      foresim_context **context)
{
    FS_REQUIRE(context);
    foresim_context draft = {.config = defaults};
    if (config)
        FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(resolve(&draft.config));

    foresim_context *created = fs_allocate(&draft, sizeof *created);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    atomic_init(&created->references, 1);
    created->config = draft.config;
    const foresim_status status = start_pool(created);
    if (status == FORESIM_OK)
        *context = created;
    else
        foresim_context_destroy(created);
    return status;
}

void foresim_context_destroy(foresim_context *context)
{
    if (!context || atomic_fetch_sub(&context->references, 1) != 1)
        return;
    if (context->pool)
        fs_pool_stop(context->pool);
    fs_release(context, context->pool);
    fs_release(context, context);
}

const char *foresim_context_cpu(const foresim_context *context)
{
    return context ? fs_cpu_name(context->config.cpu) : "";
}
