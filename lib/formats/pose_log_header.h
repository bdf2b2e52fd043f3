/* Where a pose log's table begins, and how its lines are divided. */
#ifndef FF_FORMATS_POSE_LOG_HEADER_H
#define FF_FORMATS_POSE_LOG_HEADER_H

#include "formats/pose_log_columns.h"

typedef struct ff_log_table {
    ff_csv csv;                      /* At the first row. Its wanted columns are the roles. */
    ff_column columns[FF_LOG_ROLES]; /* Named by number in a file without a header. */
    const char *names[FF_LOG_ROLES];
    const char *header_line; /* In the file's text; NULL if there is none. */
} ff_log_table;

/* `table` points into itself and into `text`, so neither may move. */
foresim_status ff_log_table_open(ff_log_table *table, const char *text,
                                 const ff_column_request *request);

static inline bool ff_log_table_has(const ff_log_table *table, ff_log_role role)
{
    return table->csv.positions[role] != FF_NO_COLUMN;
}

#endif
