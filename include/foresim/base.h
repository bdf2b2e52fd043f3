/**
 * Statuses, contexts and tensor archives.
 *
 * These rules hold for every header:
 *
 * - A call that can fail returns a status. After an error nothing has changed, and
 *   foresim_last_error() names the cause. The library never prints or exits.
 * - The caller owns every buffer. A buffer is followed by its length in elements, which must be
 *   exact unless it is named `capacity`. No buffer is kept after the call.
 * - Fill a struct with its `_init(&s, sizeof s)` before you pass it in. A struct that the library
 *   fills is followed by its size. Either way, a program keeps working when the struct later grows.
 * - Memory is taken only by functions that return a new handle, or that create an index.
 * - `_destroy` accepts NULL. A handle keeps alive the handles that it was made from, so they can
 *   be destroyed in any order.
 * - Threads may share a handle as long as all of them pass it as `const`.
 */
#ifndef FORESIM_BASE_H
#define FORESIM_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define FORESIM_API __attribute__((visibility("default")))
#else
#define FORESIM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Zero is success and errors are negative. A positive status is an answer, not an error. */
typedef int32_t foresim_status;

enum {
    FORESIM_OK = 0,
    FORESIM_NO_ROUTE = 1,          /**< The plan does not lead from the start to a goal. */
    FORESIM_IN_PROGRESS = 2,       /**< The plan has not caught up with its inputs yet. */
    FORESIM_START_BLOCKED = 3,     /**< The start is a wall, or is shut in by walls' inflation. */
    FORESIM_GOAL_BLOCKED = 4,      /**< Each goal on the map is a wall, or too near one. */
    FORESIM_START_OUTSIDE = 5,     /**< The start is off the map. */
    FORESIM_GOAL_OUTSIDE = 6,      /**< Each goal is off the map. */
    FORESIM_ERROR_ARGUMENT = -1,   /**< A NULL, a wrong length, NaN, or a value out of range. */
    FORESIM_ERROR_MEMORY = -2,     /**< The allocator, or the system, refused. */
    FORESIM_ERROR_IO = -3,         /**< A file could not be read or written. */
    FORESIM_ERROR_FORMAT = -4,     /**< A file is damaged, too large or of another kind. */
    FORESIM_ERROR_STATE = -5,      /**< Calls came in the wrong order. */
    FORESIM_ERROR_NUMERIC = -6,    /**< A computation overflowed; its result was dropped. */
    FORESIM_ERROR_UNSOLVABLE = -7, /**< No sequence of actions wins the episode. */
    FORESIM_ERROR_UNSUPPORTED = -8 /**< This build or this CPU lacks what was asked for. */
};

enum {
    FORESIM_ALL_SLOTS = -1, /**< In place of a slot number: every slot of the batch. */
    FORESIM_NO_ACTION = -1  /**< In place of an action: the slot has nothing to do. */
};

/** The state of an episode after a step: its outcome. */
enum {
    FORESIM_RUNNING = 0,
    FORESIM_SUCCESS = 1,
    FORESIM_FAILURE = 2,
    FORESIM_TIMEOUT = 3, /**< The step limit was reached before the task ended (truncation). */

    /** The step limit was reached, and that counts as success, as in balancing a pole. */
    FORESIM_SUCCESS_AT_LIMIT = 4
};

/** Whether a diagonal move may pass a blocked cell at its side. */
enum {
    FORESIM_CORNERS_FORBID = 0,
    FORESIM_CORNERS_ALLOW = 1
};

/** The library's version, as "major.minor.patch". */
FORESIM_API const char *foresim_version(void);

/** A status as one word, such as "no_route" or "error_io"; "unknown" for any other number. */
FORESIM_API const char *foresim_status_name(foresim_status status);

/** The message of this thread's latest error. Never NULL; valid until the thread's next error. */
FORESIM_API const char *foresim_last_error(void);

/** Replace this thread's message, so that code built on the library can report errors its way. */
FORESIM_API void foresim_set_last_error(const char *message);

/* ---- Contexts ---- */

/** An allocator, threads and an instruction set, for all the handles made from the context. */
typedef struct foresim_context foresim_context;

enum {
    FORESIM_CPU_BEST = 0,
    FORESIM_CPU_PLAIN = 1, /**< Plain C: the reference for the others. */
    FORESIM_CPU_SSE2 = 2,
    FORESIM_CPU_AVX2 = 3, /**< With FMA. */
    FORESIM_CPU_AVX512 = 4,
    FORESIM_CPU_NEON = 5,
    FORESIM_CPU_WASM = 6 /**< WebAssembly's 128-bit vectors. */
};

/** What multiplies the large matrices of a backward pass. Acting and planning never use BLIS. */
enum {
    FORESIM_PRODUCTS_AUTO = 0, /**< BLIS, if it is built in and has kernels for this CPU. */
    FORESIM_PRODUCTS_OWN = 1,
    FORESIM_PRODUCTS_BLIS = 2
};

typedef void (*foresim_task)(void *argument, size_t index);

typedef struct foresim_context_config {
    uint32_t struct_size;
    uint32_t threads;  /**< 1 to 1024, the caller's included. Default 1: none is started. */
    uint32_t cpu;      /**< Default FORESIM_CPU_BEST. */
    uint32_t products; /**< Default FORESIM_PRODUCTS_AUTO. */

    /** Set both or neither. They must behave as malloc and free, which are the defaults. */
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);

    /**
     * The host's task system, in place of the library's threads. Set `threads` to the number of its
     * workers. It must call `task(argument, i)` for each i below `count`, in any order, and return
     * when all those calls have returned.
     */
    void (*parallel_for)(void *user, foresim_task task, void *argument, size_t count);

    void *user; /**< Passed to the three callbacks. */
} foresim_context_config;

FORESIM_API foresim_status foresim_context_config_init(foresim_context_config *config, size_t size);

/**
 * Create a context; a NULL `config` takes the defaults.
 *
 * The same build, instruction set, products and seeds give the same bits at any thread count.
 *
 * @return FORESIM_ERROR_UNSUPPORTED if `cpu` or `products` is not available here.
 */
FORESIM_API foresim_status foresim_context_create(const foresim_context_config *config,
                                                  foresim_context **context);

FORESIM_API void foresim_context_destroy(foresim_context *context);

/** The instruction set: "plain", "sse2", "avx2", "avx512", "neon" or "wasm"; "" for NULL. */
FORESIM_API const char *foresim_context_cpu(const foresim_context *context);

/** Derive independent seeds from one seed. Each value of `stream` gives a different one. */
FORESIM_API uint64_t foresim_seed(uint64_t seed, uint64_t stream);

/* ---- Archives ---- */

/** A checked, read-only safetensors file: a model, a checkpoint or a data set. */
typedef struct foresim_archive foresim_archive;

typedef struct foresim_tensor {
    uint32_t struct_size;
    uint32_t rank;
    uint64_t shape[8];
    uint64_t bytes;
    const char *dtype; /**< As safetensors names it: "F32", "I32", "U8", ... */
    const void *data;  /**< Little-endian and maybe unaligned; lives as long as the archive. */
} foresim_tensor;

/**
 * Copy and check an archive, including its checksum if it has one. The limits are 2 GiB and 1,024
 * tensors.
 *
 * @return FORESIM_ERROR_FORMAT if the archive is truncated, altered or not in safetensors format.
 */
FORESIM_API foresim_status foresim_archive_load(foresim_context *context, const void *bytes,
                                                size_t size, foresim_archive **archive);
FORESIM_API foresim_status foresim_archive_load_file(foresim_context *context, const char *path,
                                                     foresim_archive **archive);
FORESIM_API void foresim_archive_destroy(foresim_archive *archive);

/** The `index`th metadata key, or NULL past the last. */
FORESIM_API const char *foresim_archive_key(const foresim_archive *archive, size_t index);

/** The metadata under `key`, or NULL if there is none. */
FORESIM_API const char *foresim_archive_value(const foresim_archive *archive, const char *key);

/** The name of the `index`th tensor, or NULL past the last. */
FORESIM_API const char *foresim_archive_name(const foresim_archive *archive, size_t index);

/** @return FORESIM_ERROR_FORMAT if there is no such tensor. */
FORESIM_API foresim_status foresim_archive_tensor(const foresim_archive *archive, const char *name,
                                                  foresim_tensor *tensor, size_t size);

#ifdef __cplusplus
}
#endif

#endif
