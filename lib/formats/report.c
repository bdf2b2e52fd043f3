#include "formats/report.h"

#include "formats/c_locale.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ff_set_message(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    const ff_locale host = ff_locale_leave();
    (void)vsnprintf(message, sizeof message, format, arguments);
    ff_locale_return(host);
    va_end(arguments);
    foresim_set_last_error(message);
}

void ff_set_system_message(const char *doing)
{
    char reason[128] = "unknown error";
    (void)strerror_r(errno, reason, sizeof reason);
    ff_set_message("cannot %s: %s", doing, reason);
}

foresim_status ff_blame_file(foresim_status status, const char *path)
{
    if (status < 0)
        ff_set_message("%.600s: %s", path, foresim_last_error());
    return status == FORESIM_ERROR_ARGUMENT ? FORESIM_ERROR_FORMAT : status;
}
