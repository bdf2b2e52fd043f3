/* The rows of a pose log, as they stand in the file. */
#ifndef FF_FORMATS_POSE_LOG_ROWS_H
#define FF_FORMATS_POSE_LOG_ROWS_H

#include "formats/array.h"
#include "formats/notices.h"
#include "formats/pose_log_header.h"

typedef struct ff_log_row {
    double position[2];
    double time;    /* NaN if the row has none. */
    uint64_t label; /* A hash of the run columns. */
    uint32_t line;
    uint32_t part; /* How often the header has been repeated above the row. */
} ff_log_row;

/* Append to `rows` each row that has a position. Times stay in the file's unit. */
foresim_status ff_log_read_rows(ff_log_table *table, ff_array *rows, ff_notices *notices);

#endif
