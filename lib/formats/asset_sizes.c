#include "formats/asset_sizes.h"

#include "formats/report.h"
#include "formats/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ASSET,
    TYPE,
    SIZE_X,
    COLUMNS = SIZE_X + 3,
    MOST_ASSETS = 100000
};

static int compare_names(const void *a, const void *b)
{
    return ff_compare_words(a, b); /* An asset begins with its name. */
}

static foresim_status read_rows(const char *text, ff_array *assets)
{
    static const char *const names[COLUMNS] = {"asset", "type", "size_x", "size_y", "size_z"};
    ff_csv csv;
    FF_TRY(ff_csv_open(&csv, text, names, COLUMNS));
    for (;;) {
        bool found;
        FF_TRY(ff_csv_next(&csv, &found));
        if (!found)
            return assets->count ? FORESIM_OK : FF_MALFORMED("has a header but no asset");
        if (assets->count == MOST_ASSETS)
            return FF_MALFORMED("has over %d assets", MOST_ASSETS);
        ff_asset *asset = ff_array_append(assets, sizeof *asset);
        if (!asset)
            return FF_OUT_OF_MEMORY();
        memcpy(asset->name, csv.fields[ASSET], sizeof asset->name);
        memcpy(asset->type, csv.fields[TYPE], sizeof asset->type);
        for (size_t axis = 0; axis < 3; axis++)
            FF_TRY(ff_csv_number(&csv, SIZE_X + axis, &asset->size[axis]));
    }
}

static foresim_status read_file(const char *path, ff_array *assets)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    const foresim_status status = read_rows(text, assets);
    free(text);
    if (status == FORESIM_OK)
        qsort(assets->items, assets->count, sizeof(ff_asset), compare_names);
    return status;
}

foresim_status ff_assets_read(const char *house, ff_array *assets)
{
    const char *slash = strrchr(house, '/');
    char path[FF_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%.*sasset_sizes.csv", slash ? (int)(slash - house) + 1 : 0,
                   house);
    return ff_blame_file(read_file(path, assets), path);
}

const ff_asset *ff_asset_named(const ff_array *assets, const char *name)
{
    return bsearch(name, assets->items, assets->count, sizeof(ff_asset), compare_names);
}
