#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_SIZE = 512
};

void gd_set_error(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    foresim_set_last_error(message);
}

foresim_status gd_check_range(const char *name, double value, double least, double most)
{
    if (value >= least && value <= most)
        return FORESIM_OK;
    return GD_FAIL(ARGUMENT, "%s is %.15g, but must be from %.15g to %.15g", name, value, least,
                   most);
}

foresim_status gd_check_model(gd_span buffer)
{
    return buffer.count ? FORESIM_OK
                        : GD_FAIL(FORMAT, "the buffer is empty, as it is for a missing file");
}

int64_t gd_error_code(foresim_status status)
{
    enum {
        OK = 0,
        FAILED = 1,
        ERR_UNAVAILABLE = 2,
        ERR_UNCONFIGURED = 3,
        ERR_OUT_OF_MEMORY = 6,
        ERR_INVALID_DATA = 30,
        ERR_INVALID_PARAMETER = 31,
        ERR_BUSY = 44
    };
    switch (status) {
    case FORESIM_ERROR_ARGUMENT:
        return ERR_INVALID_PARAMETER;
    case FORESIM_ERROR_MEMORY:
        return ERR_OUT_OF_MEMORY;
    case FORESIM_ERROR_FORMAT:
        return ERR_INVALID_DATA;
    case FORESIM_ERROR_STATE:
        return ERR_UNCONFIGURED;
    case FORESIM_ERROR_UNSUPPORTED:
        return ERR_UNAVAILABLE;
    case FORESIM_ERROR_BUSY:
        return ERR_BUSY;
    default:
        return status < 0 ? FAILED : OK;
    }
}

void gd_log_error(const char *class_name, const char *method_name)
{
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s.%s(): %s.", class_name, method_name,
                   foresim_last_error());
    godot.print_error(message, method_name, __FILE__, __LINE__, false);
}
