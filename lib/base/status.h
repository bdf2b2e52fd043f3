/* Reporting errors, and the checks that public functions make on their arguments. */
#ifndef FS_BASE_STATUS_H
#define FS_BASE_STATUS_H

#include <foresim/base.h>

/* To MinGW's GCC, "printf" is Microsoft's old one, which has no %zu. We link its own. */
#if defined(_WIN32) && !defined(__clang__)
#define FS_PRINTF gnu_printf
#else
#define FS_PRINTF printf
#endif

__attribute__((format(FS_PRINTF, 1, 2))) void fs_set_message(const char *format, ...);

enum {
    FS_DECIMAL_SIZE = 32
};

/* A number for a message, with a point whatever the host's locale. */
const char *fs_decimal(double number, char text[FS_DECIMAL_SIZE]);
#define FS_DECIMAL(number) fs_decimal((double)(number), (char[FS_DECIMAL_SIZE]){0})

/* Set this thread's message, and evaluate to `status`. */
#define FS_FAIL(status, ...) (fs_set_message(__VA_ARGS__), (foresim_status)(status))

#define FS_TRY(call)                                                                               \
    do {                                                                                           \
        const foresim_status tried = (call);                                                       \
        if (tried != FORESIM_OK)                                                                   \
            return tried;                                                                          \
    } while (0)

#define FS_REQUIRE(pointer)                                                                        \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", #pointer);                        \
    } while (0)

#define FS_REQUIRE_BUFFER(buffer, length, expected)                                                \
    do {                                                                                           \
        FS_REQUIRE(buffer);                                                                        \
        FS_TRY(fs_check_length(#buffer, length, expected));                                        \
    } while (0)

/* Check a field of `config`, under the field's own name. */
#define FS_REQUIRE_FIELD(config, field, low, high)                                                 \
    FS_TRY(fs_check_range(#field, (double)(config)->field, low, high))

/* If `status` is an error, begin its message with `path`. Returns `status`. */
foresim_status fs_blame_file(foresim_status status, const char *path);

foresim_status fs_check_length(const char *name, size_t length, size_t expected);
foresim_status fs_check_capacity(const char *name, size_t capacity, size_t needed);
foresim_status fs_check_range(const char *name, double value, double low, double high);
foresim_status fs_check_finite(const char *name, const float *values, size_t count);
foresim_status fs_check_bounded(const char *name, const float *values, size_t count, float bound);
foresim_status fs_check_slot(int32_t slot, size_t slots);

/* Read a caller's struct over `ours`, which holds the defaults that a shorter struct keeps. */
foresim_status fs_struct_read(const char *name, void *ours, size_t our_size, const void *theirs);

/* Fill a caller's struct from `ours`: cut if theirs is shorter, zero-padded if it is longer. */
foresim_status fs_struct_write(const char *name, void *theirs, size_t their_size, const void *ours,
                               size_t our_size);

#endif
