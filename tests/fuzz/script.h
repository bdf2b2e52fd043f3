/* An input read as a script: a handle's settings, and then calls with their arguments. */
#ifndef TESTS_FUZZ_SCRIPT_H
#define TESTS_FUZZ_SCRIPT_H

#include "targets.h"

#include <math.h>

enum {
    EDIT_SIZE = 4
};

typedef struct script {
    const uint8_t *next, *end;
} script;

/* 0 once the script has run out. */
static inline uint32_t byte(script *s)
{
    return s->next < s->end ? *s->next++ : 0;
}

/* Mostly from `low` to `high`, and now and then an awkward value. */
static inline double number(script *s, double low, double high)
{
    static const double awkward[] = {0,   1e-40, 1e-7, 50, 1e4,      -1e6,
                                     9e8, -9e8,  1e38, -1, HUGE_VAL, (double)NAN};
    const uint32_t last = UINT8_MAX - sizeof awkward / sizeof *awkward;
    const uint32_t value = byte(s);
    return value > last ? awkward[value - last - 1] : low + (high - low) * value / last;
}

static inline void spoil_some(script *s, uint8_t *file, size_t length)
{
    for (uint32_t edits = byte(s) % 4; edits > 0 && s->end - s->next >= EDIT_SIZE; edits--) {
        spoil(file, length, s->next, EDIT_SIZE);
        s->next += EDIT_SIZE;
    }
}

#endif
