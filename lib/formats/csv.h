/* Tables as spreadsheets save them. The header is the first line that names the wanted columns. */
#ifndef FF_FORMATS_CSV_H
#define FF_FORMATS_CSV_H

#include <foresim/base.h>
#include <stdbool.h>

enum {
    FF_MAX_WANTED_COLUMNS = 8,
    FF_MAX_FIELD_SIZE = 256,
    FF_MAX_LINES_ABOVE_HEADER = 100
};

/* Unquoted and trimmed. */
typedef struct ff_csv_field {
    char text[FF_MAX_FIELD_SIZE];
    bool too_long, unclosed, last;
} ff_csv_field;

/* How the numbers so far have used a point, or a comma. */
typedef struct ff_mark_use {
    bool decimal; /* In a number where it can be nothing else. */

    /* The first number in which it may group thousands; the line is 0 if there is none. */
    size_t doubt_line, doubt_column;
    char doubt[16];
} ff_mark_use;

typedef struct ff_csv {
    const char *next;
    size_t next_line;
    char separator; /* A space stands for any run of spaces and tabs. */
    const char *const *names;
    size_t name_count;
    size_t needed_count; /* The names after these are optional. */
    size_t positions[FF_MAX_WANTED_COLUMNS];
    size_t width; /* Of the header. */
    ff_mark_use point, comma;
    bool has_bare_number; /* One with neither mark. */

    /* The row last read: its line, and the wanted fields, unquoted and trimmed. */
    size_t line, row_width;
    char fields[FF_MAX_WANTED_COLUMNS][FF_MAX_FIELD_SIZE];
} ff_csv;

foresim_status ff_csv_open(ff_csv *csv, const char *text, const char *const *names, size_t count);

/* The header and each row must have the first `needed` names. The other fields may be empty. */
foresim_status ff_csv_open_with_optional(ff_csv *csv, const char *text, const char *const *names,
                                         size_t count, size_t needed);

/*
 * Read the next row that is not empty. At the end `found` is false, and it is an error if the file
 * left open whether a number such as 1,234 is above a thousand.
 */
foresim_status ff_csv_next(ff_csv *csv, bool *found);

#define FF_NOT_FINITE "nan -nan +nan .nan -nan(ind) inf -inf +inf .inf -.inf infinity -infinity"

/* Whether a field is empty, or holds a word for no value, such as nan or N/A. */
bool ff_csv_is_missing(const ff_csv *csv, size_t column);

foresim_status ff_csv_number(ff_csv *csv, size_t column, double *number);
foresim_status ff_csv_integer(const ff_csv *csv, size_t column, int32_t *integer);

/* ---- The parts of the above, for a reader that finds its own header and allows gaps ---- */

void ff_csv_read_field(ff_csv *csv, ff_csv_field *field);
void ff_csv_skip_line(ff_csv *csv);

/* Read one row, in which any field may be empty. `filled` is false if all are. */
foresim_status ff_csv_read_row(ff_csv *csv, bool *filled);

/* After the last row: fails if a number such as 1,234 may be decimals or thousands. */
foresim_status ff_csv_check_marks(const ff_csv *csv);

#endif
