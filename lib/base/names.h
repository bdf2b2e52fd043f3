/* Names that people type. Letter case, spaces, hyphens and underscores make no difference. */
#ifndef FS_BASE_NAMES_H
#define FS_BASE_NAMES_H

#include <stdbool.h>

/* Take the next letter that counts, or 0 at the end. Not tolower, which follows the locale. */
static inline int fs_names_take_letter(const char **name)
{
    while (**name == ' ' || **name == '-' || **name == '_')
        ++*name;
    const int letter = (unsigned char)*(*name)++;
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Alphabetical order, as from strcmp. */
static inline int fs_names_compare(const char *a, const char *b)
{
    for (;;) {
        const int letter = fs_names_take_letter(&a);
        const int difference = letter - fs_names_take_letter(&b);
        if (difference != 0 || letter == 0)
            return difference;
    }
}

static inline bool fs_names_match(const char *a, const char *b)
{
    return fs_names_compare(a, b) == 0;
}

#endif
