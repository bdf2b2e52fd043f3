#include "formats/pose_log_runs.h"

#include "formats/report.h"

#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef int comparison(const void *, const void *);

typedef enum direction {
    OLDEST_FIRST,
    NEWEST_FIRST,
    SHUFFLED
} direction;

static int by_label(const void *first, const void *second)
{
    const ff_log_row *a = first;
    const ff_log_row *b = second;
    return a->label != b->label ? COMPARE(a->label, b->label) : COMPARE(a->line, b->line);
}

static int by_time(const void *first, const void *second)
{
    const ff_log_row *a = first;
    const ff_log_row *b = second;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->line, b->line);
}

/* In a file with the newest row first, the later of two rows with one stamp is the older. */
static int by_time_from_below(const void *first, const void *second)
{
    const ff_log_row *a = first;
    const ff_log_row *b = second;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(b->line, a->line);
}

static int by_first_line(const void *first, const void *second)
{
    const ff_log_run *a = first;
    const ff_log_run *b = second;
    return COMPARE(a->first_line, b->first_line);
}

/* Most logs are in order already. */
static void sort_rows(ff_log_row *rows, size_t count, comparison *compare)
{
    size_t sorted = 1;
    while (sorted < count && compare(&rows[sorted - 1], &rows[sorted]) < 0)
        sorted++;
    if (sorted < count)
        qsort(rows, count, sizeof *rows, compare);
}

static size_t group_size(const ff_log_row *rows, size_t count)
{
    size_t size = 1;
    while (size < count && rows[size].label == rows[0].label)
        size++;
    return size;
}

size_t ff_log_group_rows(ff_log_row *rows, size_t count)
{
    sort_rows(rows, count, by_label);
    size_t labels = 0;
    for (size_t i = 0; i < count; i += group_size(rows + i, count - i))
        labels++;
    return labels;
}

static direction direction_of(const ff_log_row *rows, size_t count)
{
    size_t forward = 0;
    size_t back = 0;
    for (size_t i = 1; i < count; i++) {
        if (rows[i].part != rows[i - 1].part)
            continue;
        forward += rows[i].time > rows[i - 1].time;
        back += rows[i].time < rows[i - 1].time;
    }
    if (forward >= 2 * back)
        return OLDEST_FIRST;
    return back >= 2 * forward ? NEWEST_FIRST : SHUFFLED;
}

/*
 * Whether a new clock begins between rows i - 1 and i. One row that came early or late is no
 * restart: two rows must lie behind the two before them.
 */
static bool clock_restarts(const ff_log_row *rows, size_t count, size_t i, direction order)
{
    const double sign = order == NEWEST_FIRST ? -1 : 1;
    if (order == SHUFFLED || sign * rows[i].time >= sign * rows[i - 1].time)
        return false;
    if (rows[i].part != rows[i - 1].part)
        return true;
    return i >= 2 && i + 1 < count && sign * rows[i].time <= sign * rows[i - 2].time &&
           sign * rows[i + 1].time <= sign * rows[i - 1].time;
}

static foresim_status split_group(ff_log_row *rows, size_t count, bool has_times, ff_array *runs)
{
    const direction order = direction_of(rows, count);
    for (size_t size; count > 0; rows += size, count -= size) {
        for (size = 1; size < count; size++)
            if (has_times ? clock_restarts(rows, count, size, order)
                          : rows[size].part != rows[0].part)
                break;
        ff_log_run *run = ff_array_append(runs, sizeof *run);
        if (!run)
            return FF_OUT_OF_MEMORY();
        *run = (ff_log_run){rows, size, rows[0].line};
        if (has_times)
            sort_rows(rows, size, order == NEWEST_FIRST ? by_time_from_below : by_time);
    }
    return FORESIM_OK;
}

foresim_status ff_log_find_runs(ff_log_row *rows, size_t count, bool has_times, ff_array *runs)
{
    for (size_t size; count > 0; rows += size, count -= size) {
        size = group_size(rows, count);
        FF_TRY(split_group(rows, size, has_times, runs));
    }
    qsort(runs->items, runs->count, sizeof(ff_log_run), by_first_line);
    return FORESIM_OK;
}
