/* Size arithmetic. Overflow gives SIZE_MAX, which no allocator grants and no buffer matches. */
#ifndef FS_BASE_SIZE_H
#define FS_BASE_SIZE_H

#include <stddef.h>
#include <stdint.h>

#define FS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t fs_size_add(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t fs_size_multiply(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t fs_round_up(size_t size, size_t multiple)
{
    return fs_size_add(size, (multiple - size % multiple) % multiple);
}

static inline size_t fs_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t fs_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Where the `part`th of `parts` nearly equal shares of `total` begins. */
static inline size_t fs_share_start(size_t total, size_t parts, size_t part)
{
    return total / parts * part + fs_min(part, total % parts);
}

#endif
