/* Pose logs: from a table's rows to runs of positions in metres and times in seconds. */
#include "formats/pose_log_runs.h"
#include "formats/pose_log_time.h"
#include "formats/report.h"
#include "formats/text.h"

#include <float.h>
#include <foresim/formats.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LOG_MEBIBYTES = 1024,
    STEPS_SAMPLED = 255
};

struct foresim_pose_log {
    size_t count, run_count;
    double *positions, *times;
    size_t *run_sizes;
    char columns[FF_LOG_ROLES * FF_MAX_FIELD_SIZE];
    ff_notices notices;
};

/* A log on its way from the file. */
typedef struct draft {
    ff_column_request request;
    ff_log_table table;
    ff_array rows, runs;
    ff_notices *notices;
} draft;

static void forget_columns(draft *d, ff_log_role role)
{
    d->table.csv.positions[role] = d->table.csv.positions[role + 1] = FF_NO_COLUMN;
}

/* A few rows without a time are skipped. If many lack one, the column is of no use. */
static foresim_status drop_untimed(draft *d)
{
    ff_log_row *rows = d->rows.items;
    const char *name = d->table.names[FF_LOG_TIME];
    size_t untimed = 0;
    unsigned first_line = 0;
    for (size_t i = 0; i < d->rows.count; i++)
        if (isnan(rows[i].time) && untimed++ == 0)
            first_line = rows[i].line;
    if (untimed == 0)
        return FORESIM_OK;

    if (4 * untimed <= d->rows.count) {
        size_t kept = 0;
        for (size_t i = 0; i < d->rows.count; i++)
            if (!isnan(rows[i].time))
                rows[kept++] = rows[i];
        d->rows.count = kept;
        ff_notices_add(d->notices, "skipped %zu row%s with no time, from line %u on", untimed,
                       untimed == 1 ? "" : "s", first_line);
        return FORESIM_OK;
    }
    if (d->request.names[FF_LOG_TIME][0])
        return FF_MALFORMED("line %u: '%s' holds no time, expected a number or a date such as "
                            "2024-05-17T09:30:00.25",
                            first_line, name);
    ff_notices_add(d->notices,
                   "line %u: '%.100s' holds no number or ISO date, so the rows keep the file's "
                   "order and have no times",
                   first_line, name);
    forget_columns(d, FF_LOG_TIME);
    return FORESIM_OK;
}

/* Returns the number of labels. A column such as `id` may only number the rows. */
static size_t group_rows(draft *d)
{
    ff_log_row *rows = d->rows.items;
    const size_t labels = ff_log_group_rows(rows, d->rows.count);
    if (labels == 1 || d->request.names[FF_LOG_RUN][0] || 4 * labels <= 3 * d->rows.count)
        return labels;
    ff_notices_add(d->notices, "'%.100s' differs from row to row, so it is not taken to name runs",
                   d->table.names[FF_LOG_RUN]);
    forget_columns(d, FF_LOG_RUN);
    for (size_t i = 0; i < d->rows.count; i++)
        rows[i].label = 0;
    return ff_log_group_rows(rows, d->rows.count);
}

static int by_value(const void *first, const void *second)
{
    const double *a = first;
    const double *b = second;
    return (*a > *b) - (*a < *b);
}

/* The median of the first steps that the clock takes within runs; 0 if it never moves. */
static double usual_step(const draft *d)
{
    double steps[STEPS_SAMPLED];
    size_t count = 0;
    const ff_log_run *runs = d->runs.items;
    for (const ff_log_run *run = runs; run < runs + d->runs.count; run++)
        for (size_t i = 1; i < run->count && count < STEPS_SAMPLED; i++)
            if (run->rows[i].time > run->rows[i - 1].time)
                steps[count++] = run->rows[i].time - run->rows[i - 1].time;
    qsort(steps, count, sizeof *steps, by_value);
    return count ? steps[(count - 1) / 2] : 0;
}

/* How many of the file's units make a second: by the header, or else by the size of the times. */
static double units_per_second(const draft *d, double step)
{
    const ff_column *column = &d->table.columns[FF_LOG_TIME];
    if (ff_log_table_has(&d->table, FF_LOG_NANOSECONDS))
        return 1;
    if (column->unit.per_second > 0)
        return column->unit.per_second;
    const ff_log_run *run = d->runs.items;
    const double of_date = ff_log_units_of_date(run->rows[run->count / 2].time, step);
    if (of_date > 0)
        return of_date;
    const double of_step = ff_log_units_of_step(step);
    if (of_step > 1)
        ff_notices_add(d->notices,
                       "'%.100s' moves in steps of %.0f, so %.0f of its units are taken for a "
                       "second; a name such as 't [s]' or 't [ms]' would settle it",
                       column->name, step, of_step);
    return of_step;
}

static void describe_columns(const ff_log_table *table, foresim_pose_log *log)
{
    for (ff_log_role role = 0; role < FF_LOG_Z; role++) {
        const bool has = ff_log_table_has(table, role);
        if (role != FF_LOG_NANOSECONDS && role != FF_LOG_SECOND_RUN)
            ff_append(log->columns, sizeof log->columns, "%s%s", role ? "," : "",
                      has ? table->names[role] : "-");
        else if (has)
            ff_append(log->columns, sizeof log->columns, "+%s", table->names[role]);
    }
}

static foresim_status copy_runs(const draft *d, double per_second, foresim_pose_log *log)
{
    log->positions = calloc(d->rows.count, 2 * sizeof *log->positions);
    log->run_sizes = calloc(d->runs.count, sizeof *log->run_sizes);
    if (per_second > 0)
        log->times = calloc(d->rows.count, sizeof *log->times);
    if (!log->positions || !log->run_sizes || (per_second > 0 && !log->times))
        return FF_OUT_OF_MEMORY();

    const ff_log_run *runs = d->runs.items;
    for (const ff_log_run *run = runs; run < runs + d->runs.count; run++) {
        log->run_sizes[log->run_count++] = run->count;
        for (const ff_log_row *row = run->rows; row < run->rows + run->count; row++) {
            memcpy(log->positions + 2 * log->count, row->position, sizeof row->position);
            if (log->times)
                log->times[log->count] = fmax(-DBL_MAX, fmin(row->time / per_second, DBL_MAX));
            log->count++;
        }
    }
    return FORESIM_OK;
}

static foresim_status arrange(draft *d, foresim_pose_log *log)
{
    if (ff_log_table_has(&d->table, FF_LOG_TIME))
        FF_TRY(drop_untimed(d));
    const bool has_times = ff_log_table_has(&d->table, FF_LOG_TIME);
    const size_t labels = group_rows(d);
    FF_TRY(ff_log_find_runs(d->rows.items, d->rows.count, has_times, &d->runs));
    if (has_times && d->runs.count > labels)
        ff_notices_add(d->notices, "the clock restarts %zu time%s, which begins a new run",
                       d->runs.count - labels, d->runs.count - labels == 1 ? "" : "s");
    describe_columns(&d->table, log);
    return copy_runs(d, has_times ? units_per_second(d, usual_step(d)) : 0, log);
}

static foresim_status read_file(const char *path, draft *d, foresim_pose_log *log)
{
    char *text;
    FF_TRY(ff_text_read_up_to(path, MAX_LOG_MEBIBYTES, &text));
    d->notices = &log->notices;
    foresim_status status = ff_log_table_open(&d->table, text, &d->request);
    if (status == FORESIM_OK)
        status = ff_log_read_rows(&d->table, &d->rows, d->notices);
    free(text);
    if (status == FORESIM_OK)
        status = arrange(d, log);
    free(d->rows.items);
    free(d->runs.items);
    return status;
}

foresim_status foresim_pose_log_read_columns(const char *path, const char *columns,
                                             foresim_pose_log **log)
{
    FF_REQUIRE(path);
    FF_REQUIRE(log);
    draft d = {0};
    FF_TRY(ff_column_request_parse(columns, &d.request));
    foresim_pose_log *created = calloc(1, sizeof *created);
    const foresim_status status = created ? read_file(path, &d, created) : FF_OUT_OF_MEMORY();
    if (status == FORESIM_OK)
        *log = created;
    else
        foresim_pose_log_destroy(created);
    return ff_blame_file(status, path);
}

foresim_status foresim_pose_log_read(const char *path, foresim_pose_log **log)
{
    return foresim_pose_log_read_columns(path, NULL, log);
}

void foresim_pose_log_destroy(foresim_pose_log *log)
{
    if (!log)
        return;
    free(log->positions);
    free(log->times);
    free(log->run_sizes);
    free(log);
}

size_t foresim_pose_log_count(const foresim_pose_log *log)
{
    return log ? log->count : 0;
}

const double *foresim_pose_log_positions(const foresim_pose_log *log)
{
    return log ? log->positions : NULL;
}

const double *foresim_pose_log_times(const foresim_pose_log *log)
{
    return log ? log->times : NULL;
}

size_t foresim_pose_log_run_count(const foresim_pose_log *log)
{
    return log ? log->run_count : 0;
}

const size_t *foresim_pose_log_run_sizes(const foresim_pose_log *log)
{
    return log ? log->run_sizes : NULL;
}

const char *foresim_pose_log_columns(const foresim_pose_log *log)
{
    return log ? log->columns : NULL;
}

const char *foresim_pose_log_notice(const foresim_pose_log *log, size_t index)
{
    return log ? ff_notices_get(&log->notices, index) : NULL;
}
