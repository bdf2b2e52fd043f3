/* Tables as spreadsheets save them. The header is the first line that names the wanted columns. */
#ifndef FF_FORMATS_CSV_H
#define FF_FORMATS_CSV_H

#include <foresim/base.h>
#include <stdbool.h>

enum {
    FF_MAX_WANTED_COLUMNS = 8,
    FF_MAX_FIELD_SIZE = 256
};

typedef struct ff_csv {
    const char *next;
    size_t next_line;
    char separator;
    const char *const *names;
    size_t name_count;
    size_t positions[FF_MAX_WANTED_COLUMNS];
    size_t width; /* Of the header. */

    /* The row last read: its line, and the wanted fields, unquoted and trimmed. */
    size_t line;
    char fields[FF_MAX_WANTED_COLUMNS][FF_MAX_FIELD_SIZE];
} ff_csv;

foresim_status ff_csv_open(ff_csv *csv, const char *text, const char *const *names, size_t count);

/* Read the next row that is not empty; `found` is false at the end. */
foresim_status ff_csv_next(ff_csv *csv, bool *found);

foresim_status ff_csv_number(const ff_csv *csv, size_t column, double *number);
foresim_status ff_csv_integer(const ff_csv *csv, size_t column, int32_t *integer);

#endif
