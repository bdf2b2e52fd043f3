/* Results go to standard output; notes and errors go to standard error. */
#ifndef DRIVER_OUTPUT_H
#define DRIVER_OUTPUT_H

#include <foresim/base.h>
#include <jansson.h>

enum {
    EXIT_NO_ROUTE = 1,
    EXIT_BAD_INPUT = 2
};

__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* Exit with the library's message if `status` is an error. */
void must(foresim_status status);

/* Zeroed memory, or exit. */
void *allocate(size_t count, size_t size);

/* A new string, which the caller frees. */
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);

/* Print `value` as one line, and free it. */
void print_json(json_t *value);

#endif
