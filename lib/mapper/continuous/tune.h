#ifndef TUNE_H
#define TUNE_H
#ifdef FS_TUNING
#include <stdlib.h>
#define K(name, value)                                                                             \
    __extension__({                                                                                \
        static double v;                                                                           \
        static int set;                                                                            \
        if (!set) {                                                                                \
            const char *e = getenv(#name);                                                         \
            v = e ? atof(e) : (value);                                                             \
            set = 1;                                                                               \
        }                                                                                          \
        v;                                                                                         \
    })
#else
#define K(name, value) (value)
#endif
#endif
