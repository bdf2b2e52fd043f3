/* Numbers are read and written with a point, whatever locale the host has set. */
#ifndef FF_FORMATS_C_LOCALE_H
#define FF_FORMATS_C_LOCALE_H

#include <locale.h>

typedef struct ff_locale {
    locale_t ours, hosts;
} ff_locale;

/* For this thread alone. Neither glibc nor musl allocates for the C locale. */
static inline ff_locale ff_locale_leave(void)
{
    locale_t ours = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (ff_locale){ours, uselocale(ours)};
}

static inline void ff_locale_return(ff_locale locale)
{
    uselocale(locale.hosts);
    if (locale.ours)
        freelocale(locale.ours);
}

#endif
