/* The positions of one run, from a CSV file. */
#include "formats/array.h"
#include "formats/csv.h"
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <stdlib.h>

enum {
    X,
    Y,
    COLUMNS
};

struct foresim_pose_log {
    ff_array positions; /* Of double[COLUMNS]. */
};

static foresim_status read_rows(const char *text, ff_array *positions)
{
    static const char *const names[COLUMNS] = {"x", "y"};
    ff_csv csv;
    FF_TRY(ff_csv_open(&csv, text, names, COLUMNS));
    for (;;) {
        bool found;
        FF_TRY(ff_csv_next(&csv, &found));
        if (!found)
            return positions->count ? FORESIM_OK : FF_MALFORMED("has a header but no position");
        double *position = ff_array_append(positions, COLUMNS * sizeof *position);
        if (!position)
            return FF_OUT_OF_MEMORY();
        FF_TRY(ff_csv_number(&csv, X, &position[X]));
        FF_TRY(ff_csv_number(&csv, Y, &position[Y]));
    }
}

static foresim_status read_file(const char *path, foresim_pose_log *log)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    const foresim_status status = read_rows(text, &log->positions);
    free(text);
    return status;
}

foresim_status foresim_pose_log_read(const char *path, foresim_pose_log **log)
{
    FF_REQUIRE(path);
    FF_REQUIRE(log);
    foresim_pose_log *created = calloc(1, sizeof *created);
    const foresim_status status = created ? read_file(path, created) : FF_OUT_OF_MEMORY();
    if (status == FORESIM_OK)
        *log = created;
    else
        foresim_pose_log_destroy(created);
    return ff_blame_file(status, path);
}

void foresim_pose_log_destroy(foresim_pose_log *log)
{
    if (log)
        free(log->positions.items);
    free(log);
}

size_t foresim_pose_log_count(const foresim_pose_log *log)
{
    return log ? log->positions.count : 0;
}

const double *foresim_pose_log_positions(const foresim_pose_log *log)
{
    return log ? log->positions.items : NULL;
}
