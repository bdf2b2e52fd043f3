/* The types and sizes of ProcTHOR's assets, which its houses name but do not describe. */
#ifndef FF_FORMATS_ASSET_SIZES_H
#define FF_FORMATS_ASSET_SIZES_H

#include "formats/array.h"
#include "formats/csv.h"

typedef struct ff_asset {
    char name[FF_MAX_FIELD_SIZE], type[FF_MAX_FIELD_SIZE];
    double size[3];
} ff_asset;

/* From asset_sizes.csv in the folder of `house`. The caller frees the items, even on failure. */
foresim_status ff_assets_read(const char *house, ff_array *assets);

/* NULL if there is none. */
const ff_asset *ff_asset_named(const ff_array *assets, const char *name);

#endif
