/* Starts and goals from a CSV file. */
#include "formats/array.h"
#include "formats/csv.h"
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <math.h>
#include <stdlib.h>

enum {
    FROM_X,
    FROM_Y,
    TO_X,
    TO_Y,
    FROM_YAW,
    TO_YAW,
    COLUMNS,
    NEEDED_COLUMNS = FROM_YAW
};

struct foresim_trip_list {
    ff_array rows; /* Of foresim_trip_row. */
};

/* A NaN is more often a fault in whatever wrote the file than a wish for any heading. */
static foresim_status read_yaw(ff_csv *csv, size_t column, double *yaw)
{
    if (ff_is_among(csv->fields[column], FF_NOT_FINITE))
        return FF_MALFORMED("line %zu: the heading %s is '%s'; give radians, and leave the field "
                            "empty in place of NaN if there is no heading",
                            csv->line, csv->names[column], csv->fields[column]);
    *yaw = (double)NAN;
    return ff_csv_is_missing(csv, column) ? FORESIM_OK : ff_csv_number(csv, column, yaw);
}

static foresim_status read_row(ff_csv *csv, foresim_trip_row *row)
{
    *row = (foresim_trip_row){.struct_size = sizeof *row, .line = (uint32_t)csv->line};
    FF_TRY(ff_csv_number(csv, FROM_X, &row->from_x));
    FF_TRY(ff_csv_number(csv, FROM_Y, &row->from_y));
    FF_TRY(ff_csv_number(csv, TO_X, &row->to_x));
    FF_TRY(ff_csv_number(csv, TO_Y, &row->to_y));
    FF_TRY(read_yaw(csv, FROM_YAW, &row->from_yaw));
    return read_yaw(csv, TO_YAW, &row->to_yaw);
}

static foresim_status read_rows(const char *text, ff_array *rows)
{
    static const char *const names[COLUMNS] = {"from_x", "from_y",   "to_x",
                                               "to_y",   "from_yaw", "to_yaw"};
    ff_csv csv;
    FF_TRY(ff_csv_open_with_optional(&csv, text, names, COLUMNS, NEEDED_COLUMNS));
    for (;;) {
        bool found;
        FF_TRY(ff_csv_next(&csv, &found));
        if (!found)
            return rows->count ? FORESIM_OK : FF_MALFORMED("has a header but no trip");
        foresim_trip_row *row = ff_array_append(rows, sizeof *row);
        if (!row)
            return FF_OUT_OF_MEMORY();
        FF_TRY(read_row(&csv, row));
    }
}

static foresim_status read_file(const char *path, foresim_trip_list *list)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    const foresim_status status = read_rows(text, &list->rows);
    free(text);
    return status;
}

foresim_status foresim_trip_list_read(const char *path, foresim_trip_list **list)
{
    FF_REQUIRE(path);
    FF_REQUIRE(list);
    foresim_trip_list *created = calloc(1, sizeof *created);
    const foresim_status status = created ? read_file(path, created) : FF_OUT_OF_MEMORY();
    if (status == FORESIM_OK)
        *list = created;
    else
        foresim_trip_list_destroy(created);
    return ff_blame_file(status, path);
}

void foresim_trip_list_destroy(foresim_trip_list *list)
{
    if (list)
        free(list->rows.items);
    free(list);
}

size_t foresim_trip_list_count(const foresim_trip_list *list)
{
    return list ? list->rows.count : 0;
}

const foresim_trip_row *foresim_trip_list_get(const foresim_trip_list *list, size_t index)
{
    if (index >= foresim_trip_list_count(list))
        return NULL;
    return (const foresim_trip_row *)list->rows.items + index;
}
