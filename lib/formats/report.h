/* Errors, reported through libforesim's public interface. */
#ifndef FF_FORMATS_REPORT_H
#define FF_FORMATS_REPORT_H

#include <foresim/base.h>

__attribute__((format(printf, 1, 2))) void ff_set_message(const char *format, ...);

#define FF_FAIL(status, ...) (ff_set_message(__VA_ARGS__), (foresim_status)(status))
#define FF_MALFORMED(...) FF_FAIL(FORESIM_ERROR_FORMAT, __VA_ARGS__)
#define FF_OUT_OF_MEMORY() FF_FAIL(FORESIM_ERROR_MEMORY, "out of memory")

#define FF_TRY(call)                                                                               \
    do {                                                                                           \
        const foresim_status outcome = (call);                                                     \
        if (outcome != FORESIM_OK)                                                                 \
            return outcome;                                                                        \
    } while (0)

#define FF_REQUIRE(pointer)                                                                        \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FF_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", #pointer);                        \
    } while (0)

/* Set the message from errno. */
void ff_set_system_message(const char *doing);
#define FF_SYSTEM_ERROR(doing) (ff_set_system_message(doing), (foresim_status)FORESIM_ERROR_IO)

/* Begin an error's message with `path`. A bad value that came from the file is a format error. */
foresim_status ff_blame_file(foresim_status status, const char *path);

#endif
