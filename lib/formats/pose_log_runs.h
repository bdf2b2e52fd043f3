/* Sorting a pose log's rows into runs. */
#ifndef FF_FORMATS_POSE_LOG_RUNS_H
#define FF_FORMATS_POSE_LOG_RUNS_H

#include "formats/pose_log_rows.h"

typedef struct ff_log_run {
    const ff_log_row *rows;
    size_t count;
    uint32_t first_line;
} ff_log_run;

/* Bring each label's rows together, in the file's order. Returns the number of labels. */
size_t ff_log_group_rows(ff_log_row *rows, size_t count);

/* Put grouped rows in order of time, and append their runs to `runs`, by first appearance. */
foresim_status ff_log_find_runs(ff_log_row *rows, size_t count, bool has_times, ff_array *runs);

#endif
