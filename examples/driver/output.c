#include "output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 0))) static void print_note(const char *format, va_list arguments)
{
    (void)fflush(stdout);
    (void)fputs("foresim: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_note(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_note(format, arguments);
    va_end(arguments);
    _Exit(EXIT_BAD_INPUT);
}

void must(foresim_status status)
{
    if (status < 0)
        fail("%s", foresim_last_error());
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void print_json(json_t *value)
{
    if (!value)
        fail("a result holds text that is not UTF-8, or memory ran out");
    (void)json_dumpf(value, stdout, JSON_REAL_PRECISION(12)); /* main checks the stream. */
    (void)putchar('\n');
    json_decref(value);
}
