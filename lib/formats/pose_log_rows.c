#include "formats/pose_log_rows.h"

#include "formats/pose_log_time.h"
#include "formats/report.h"
#include "formats/text.h"

#include <math.h>
#include <string.h>

enum {
    ROWS_TO_JUDGE_A_CUT = 5
};

typedef struct tally {
    size_t count, first_line;
} tally;

typedef struct range {
    double least, most;
} range;

typedef struct reader {
    ff_log_table *table;
    ff_array *rows;
    size_t header_length;
    tally gaps, headers;
    size_t cut_line;
    range ranges[3]; /* Of x, y and z. */

    /* What a whole row looks like, from the last two poses. */
    size_t row_width;
    size_t lengths[2][FF_LOG_ROLES];
} reader;

static void count_line(tally *t, size_t line)
{
    if (t->count++ == 0)
        t->first_line = line;
}

static void widen(range *r, double value)
{
    r->least = fmin(r->least, value);
    r->most = fmax(r->most, value);
}

static double in_metres(const ff_log_table *table, ff_log_role role, double value)
{
    const double metres = table->columns[role].unit.metres;
    return metres > 0 ? value * metres : value;
}

/* FNV-1a. At 64 bits, a log would need billions of labels for two to be likely to collide. */
static uint64_t hash_labels(const ff_csv *csv)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t role = FF_LOG_RUN; role <= FF_LOG_SECOND_RUN; role++) {
        const size_t size = strlen(csv->fields[role]) + 1;
        for (size_t i = 0; i < size; i++)
            hash = (hash ^ (unsigned char)csv->fields[role][i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static foresim_status take_row(reader *r)
{
    ff_csv *csv = &r->table->csv;
    ff_log_row row = {.line = (uint32_t)csv->line, .part = (uint32_t)r->headers.count};
    for (ff_log_role axis = FF_LOG_X; axis <= FF_LOG_Y; axis++) {
        double value = (double)NAN;
        if (!ff_csv_is_missing(csv, axis))
            FF_TRY(ff_csv_number(csv, axis, &value));
        row.position[axis] = in_metres(r->table, axis, value);
    }
    if (!isfinite(row.position[0]) || !isfinite(row.position[1])) {
        count_line(&r->gaps, csv->line);
        return FORESIM_OK;
    }
    row.time = ff_log_parse_time(csv->fields[FF_LOG_TIME], csv->fields[FF_LOG_NANOSECONDS]);
    row.label = hash_labels(csv);

    widen(&r->ranges[0], row.position[0]);
    widen(&r->ranges[1], row.position[1]);
    double z;
    if (ff_parse_number(csv->fields[FF_LOG_Z], &z))
        widen(&r->ranges[2], in_metres(r->table, FF_LOG_Z, z));
    r->row_width = csv->row_width;
    for (size_t role = 0; role < FF_LOG_ROLES; role++)
        r->lengths[r->rows->count % 2][role] = strlen(csv->fields[role]);

    ff_log_row *appended = ff_array_append(r->rows, sizeof row);
    if (!appended)
        return FF_OUT_OF_MEMORY();
    *appended = row;
    return FORESIM_OK;
}

/*
 * A logger that is killed leaves a last line with no end. "13.9" of "13.925" still parses, so a
 * line with no end is trusted only if it is as complete as the rows above it.
 */
static bool is_cut_short(const reader *r, foresim_status status)
{
    const ff_csv *csv = &r->table->csv;
    if (*csv->next || csv->next_line != csv->line || csv->row_width > csv->width)
        return false;
    if (status != FORESIM_OK || csv->row_width < r->row_width)
        return true;
    for (size_t role = 0; role < FF_LOG_Z && r->rows->count >= ROWS_TO_JUDGE_A_CUT; role++) {
        const size_t length = strlen(csv->fields[role]);
        if (csv->positions[role] == csv->row_width - 1)
            return length < r->lengths[0][role] || length < r->lengths[1][role];
    }
    return false;
}

static bool is_at_header(const reader *r)
{
    const char *line = r->table->csv.next;
    return r->header_length > 0 && strncmp(line, r->table->header_line, r->header_length) == 0 &&
           strchr("\r\n", line[r->header_length]);
}

static foresim_status read_line(reader *r)
{
    ff_csv *csv = &r->table->csv;
    if (strncmp(csv->next, FF_BYTE_ORDER_MARK, strlen(FF_BYTE_ORDER_MARK)) == 0)
        csv->next += strlen(FF_BYTE_ORDER_MARK); /* Of a file that was appended. */
    const bool is_header = is_at_header(r);
    if (is_header)
        count_line(&r->headers, csv->next_line);
    /* A label such as "#3" may begin a row, too. */
    if (is_header || (*csv->next == '#' && strspn(csv->next + 1, "0123456789") == 0)) {
        ff_csv_skip_line(csv);
        return FORESIM_OK;
    }
    bool filled;
    const foresim_status status = ff_csv_read_row(csv, &filled);
    if (filled && is_cut_short(r, status)) {
        r->cut_line = csv->line;
        return FORESIM_OK;
    }
    if (status != FORESIM_OK || !filled)
        return status;
    /* Spaces cannot mark an empty field, so in a short row nothing tells which one is absent. */
    if (csv->separator != ' ' || csv->row_width >= csv->width)
        return take_row(r);
    if (r->rows->count == 0)
        return FF_MALFORMED("line %zu has %zu fields, but the header has %zu words; choose the "
                            "columns by number with --columns X,Y[,T[,RUN]]",
                            csv->line, csv->row_width, csv->width);
    count_line(&r->gaps, csv->line);
    return FORESIM_OK;
}

/* Game engines have y up. Read as it stands, such a log would be a line along the x axis. */
static foresim_status check_height(const reader *r)
{
    double spans[3];
    for (size_t axis = 0; axis < 3; axis++)
        spans[axis] = r->ranges[axis].most - r->ranges[axis].least;
    if (spans[2] <= 4 * spans[1] || spans[2] <= spans[0] / 20)
        return FORESIM_OK;
    const char *const *names = r->table->names;
    return FF_MALFORMED("'%.80s' varies by %.3g and '%.80s' by %.3g, so the first seems to be the "
                        "height; read the ground plane with --columns %.80s,%.80s, or insist with "
                        "--columns %.80s,%.80s",
                        names[FF_LOG_Y], spans[1], names[FF_LOG_Z], spans[2], names[FF_LOG_X],
                        names[FF_LOG_Z], names[FF_LOG_X], names[FF_LOG_Y]);
}

static void report_skipped(ff_notices *notices, tally t, const char *which)
{
    if (t.count == 1)
        ff_notices_add(notices, "skipped line %zu, a row %s", t.first_line, which);
    else if (t.count > 1)
        ff_notices_add(notices, "skipped %zu rows %s, from line %zu on", t.count, which,
                       t.first_line);
}

foresim_status ff_log_read_rows(ff_log_table *table, ff_array *rows, ff_notices *notices)
{
    reader r = {.table = table, .rows = rows};
    r.header_length = table->header_line ? strcspn(table->header_line, "\r\n") : 0;
    for (size_t axis = 0; axis < 3; axis++)
        r.ranges[axis] = (range){HUGE_VAL, -HUGE_VAL};
    while (*table->csv.next)
        FF_TRY(read_line(&r));
    if (rows->count == 0)
        return FF_MALFORMED("has no position in the columns '%s' and '%s'", table->names[FF_LOG_X],
                            table->names[FF_LOG_Y]);
    FF_TRY(ff_csv_check_marks(&table->csv));
    FF_TRY(check_height(&r));

    report_skipped(notices, r.gaps, "with no position");
    report_skipped(notices, r.headers, "repeating the header");
    if (r.cut_line)
        ff_notices_add(notices, "skipped line %zu, the last, which seems to be cut short",
                       r.cut_line);
    return FORESIM_OK;
}
