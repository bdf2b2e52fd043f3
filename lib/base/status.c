#include "base/status.h"

#include "base/size.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MESSAGE_SIZE = 1024,
    MAX_STRUCT_SIZE = 4096
};

static _Thread_local char last_message[MESSAGE_SIZE];

const char *foresim_version(void)
{
    return FS_VERSION;
}

const char *foresim_status_name(foresim_status status)
{
    static const char *const answers[] = {
        [FORESIM_OK] = "ok",
        [FORESIM_NO_ROUTE] = "no_route",
        [FORESIM_IN_PROGRESS] = "in_progress",
        [FORESIM_START_BLOCKED] = "start_blocked",
        [FORESIM_GOAL_BLOCKED] = "goal_blocked",
        [FORESIM_START_OUTSIDE] = "start_outside",
        [FORESIM_GOAL_OUTSIDE] = "goal_outside",
    };
    static const char *const errors[] = {
        [-FORESIM_ERROR_ARGUMENT] = "error_argument",
        [-FORESIM_ERROR_MEMORY] = "error_memory",
        [-FORESIM_ERROR_IO] = "error_io",
        [-FORESIM_ERROR_FORMAT] = "error_format",
        [-FORESIM_ERROR_STATE] = "error_state",
        [-FORESIM_ERROR_NUMERIC] = "error_numeric",
        [-FORESIM_ERROR_UNSOLVABLE] = "error_unsolvable",
        [-FORESIM_ERROR_UNSUPPORTED] = "error_unsupported",
    };
    if (status <= -(int32_t)FS_COUNT(errors) || status >= (int32_t)FS_COUNT(answers))
        return "unknown";
    return status < 0 ? errors[-status] : answers[status];
}

const char *foresim_last_error(void)
{
    return last_message;
}

void foresim_set_last_error(const char *message)
{
    fs_set_message("%s", message ? message : "");
}

void fs_set_message(const char *format, ...)
{
    char message[MESSAGE_SIZE] = ""; /* An argument may be the last message itself. */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Messages quote files, whose text must not break a log's line or steer a terminal. */
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    memcpy(last_message, message, sizeof message);
}

const char *fs_decimal(double number, char text[FS_DECIMAL_SIZE])
{
    /* Digits past the seventh mean nothing in a float, unless it is a count. */
    const bool is_count = fabs(number) < 1e10 && number == floor(number);
    const bool is_float = fabs(number) <= (double)FLT_MAX && (double)(float)number == number;
    (void)snprintf(text, FS_DECIMAL_SIZE, "%.*g", is_float && !is_count ? 7 : 10, number);
    char *mark = text + strspn(text, "-" DIGITS);
    if (isfinite(number) && *mark && *mark != 'e') {
        const char *fraction = mark + strcspn(mark, DIGITS);
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
    return text;
}

foresim_status fs_blame_file(foresim_status status, const char *path)
{
    if (status < 0)
        fs_set_message("%.600s: %s", path, last_message);
    return status;
}

foresim_status fs_check_length(const char *name, size_t length, size_t expected)
{
    if (length != expected)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s has length %zu, expected %zu", name, length,
                       expected);
    return FORESIM_OK;
}

foresim_status fs_check_capacity(const char *name, size_t capacity, size_t needed)
{
    if (capacity < needed)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s has capacity %zu, but %zu is needed", name,
                       capacity, needed);
    return FORESIM_OK;
}

foresim_status fs_check_range(const char *name, double value, double low, double high)
{
    if (value >= low && value <= high)
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is %s, expected %s to %s", name, FS_DECIMAL(value),
                   FS_DECIMAL(low), FS_DECIMAL(high));
}

foresim_status fs_check_finite(const char *name, const float *values, size_t count)
{
    return fs_check_bounded(name, values, count, FLT_MAX);
}

foresim_status fs_check_bounded(const char *name, const float *values, size_t count, float bound)
{
    /* No early exit, so that the usual case vectorises. */
    int within = 1;
    for (size_t i = 0; i < count; i++)
        within &= fabsf(values[i]) <= bound;
    if (within)
        return FORESIM_OK;

    size_t first = 0;
    while (fabsf(values[first]) <= bound)
        first++;
    if (isfinite(values[first]))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s[%zu] is %s, expected %s to %s", name, first,
                       FS_DECIMAL(values[first]), FS_DECIMAL(-bound), FS_DECIMAL(bound));
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s[%zu] is %s, expected a finite number", name, first,
                   isnan(values[first]) ? "NaN" : "infinite");
}

foresim_status fs_check_slot(int32_t slot, size_t slots)
{
    return fs_check_range("slot", slot, 0, (double)slots - 1);
}

static int is_struct_size(size_t size)
{
    return size >= sizeof(uint32_t) && size <= MAX_STRUCT_SIZE && size % sizeof(uint32_t) == 0;
}

foresim_status fs_struct_read(const char *name, void *ours, size_t our_size, const void *theirs)
{
    if (!theirs)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    uint32_t their_size;
    memcpy(&their_size, theirs, sizeof their_size);
    if (!is_struct_size(their_size))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "%s has struct_size %" PRIu32 ", expected %zu: fill it with its _init first",
                       name, their_size, our_size);

    /* _init zeroes the fields that it does not know, so anything else was set on purpose. */
    for (size_t i = our_size; i < their_size; i++)
        if (((const unsigned char *)theirs)[i] != 0)
            return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                           "%s sets a field that is newer than version %s", name, FS_VERSION);
    memcpy(ours, theirs, fs_min(our_size, their_size));
    return FORESIM_OK;
}

foresim_status fs_struct_write(const char *name, void *theirs, size_t their_size, const void *ours,
                               size_t our_size)
{
    if (!theirs)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    if (!is_struct_size(their_size))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s has size %zu, expected its sizeof, %zu", name,
                       their_size, our_size);
    const uint32_t struct_size = (uint32_t)their_size;
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, fs_min(our_size, their_size));
    memcpy(theirs, &struct_size, sizeof struct_size);
    return FORESIM_OK;
}
