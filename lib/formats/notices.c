#include "formats/notices.h"

#include <stdarg.h>
#include <stdio.h>

void ff_notices_add(ff_notices *notices, const char *format, ...)
{
    if (notices->count == FF_MAX_NOTICES)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notices->texts[notices->count++], sizeof notices->texts[0], format, arguments);
    va_end(arguments);
}

const char *ff_notices_get(const ff_notices *notices, size_t index)
{
    return index < notices->count ? notices->texts[index] : NULL;
}
