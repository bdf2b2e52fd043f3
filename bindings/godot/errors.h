/* A failure is a negative status and this thread's message, as in the library. */
#ifndef GD_ERRORS_H
#define GD_ERRORS_H

#include "engine.h"

#include <foresim/base.h>

/* A status of the add-on's own, beside the library's. */
enum {
    FORESIM_ERROR_BUSY = -100
};

#define GD_TRY(call)                                                                               \
    do {                                                                                           \
        foresim_status tried = (call);                                                             \
        if (tried < 0)                                                                             \
            return tried;                                                                          \
    } while (0)

#ifndef _WIN32 /* There, GCC would check the format against Microsoft's old printf. */
__attribute__((format(printf, 1, 2)))
#endif
void gd_set_error(const char *format, ...);

#define GD_FAIL(status, ...) (gd_set_error(__VA_ARGS__), FORESIM_ERROR_##status)
#define GD_OUT_OF_MEMORY GD_FAIL(MEMORY, "out of memory")

foresim_status gd_check_range(const char *name, double value, double least, double most);

/* Godot reads a missing file as no bytes, so that gets a message of its own. */
foresim_status gd_check_model(gd_span buffer);

/* A status as a value of Godot's enum Error. */
int64_t gd_error_code(foresim_status status);

/* Put this thread's message in Godot's log. */
void gd_log_error(const char *class_name, const char *method_name);

#endif
