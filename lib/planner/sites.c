#include "planner/sites.h"

#include "base/status.h"

#include <stdio.h>

#define CELL_SIZE_TENSOR "cell_size"

/* A frame in a file. A length is the sum of two floats, since an origin can be a UTM coordinate. */
enum {
    RESOLUTION = 0,
    ORIGIN_X = 2,
    ORIGIN_Y = 4,
    COSINE = 6,
    SINE,
    IN_METRES,
    FRAME_SIZE
};

typedef struct site_name {
    char text[32];
} site_name;

static site_name name_of(size_t index, const char *suffix)
{
    site_name name;
    (void)snprintf(name.text, sizeof name.text, "site%zu.%s", index, suffix);
    return name;
}

void fs_sites_declare(fs_sites *sites, double cell_size)
{
    sites->tensors = (fs_tensors){0};
    if (cell_size > 0)
        fs_tensors_add(&sites->tensors, CELL_SIZE_TENSOR, "", (size_t[4]){1});
    for (size_t i = 0; i < sites->count; i++) {
        const fs_box bounds = sites->list[i].bounds;
        fs_tensors_add(&sites->tensors, name_of(i, "frame").text, "", (size_t[4]){FRAME_SIZE});
        fs_tensors_add(&sites->tensors, name_of(i, "fields").text, "",
                       (size_t[4]){fs_box_height(bounds), fs_box_width(bounds), FS_SITE_CHANNELS});
    }
}

static void split(double value, float *parts)
{
    parts[0] = (float)value;
    parts[1] = (float)(value - (double)parts[0]);
}

static double joined(const float *parts)
{
    return (double)parts[0] + (double)parts[1];
}

static void set_frame(fs_site *site, const float stored[FRAME_SIZE])
{
    site->frame = (fs_frame){.resolution = joined(stored + RESOLUTION),
                             .origin = {joined(stored + ORIGIN_X), joined(stored + ORIGIN_Y)},
                             .cosine = (double)stored[COSINE],
                             .sine = (double)stored[SINE]};
    site->in_metres = stored[IN_METRES] != 0;
}

void fs_sites_lay_out(fs_sites *sites, fs_arena *arena, double cell_size)
{
    if (!FS_TAKE(arena, sites->values, sites->tensors.length, 1) || cell_size == 0)
        return;
    sites->values[0] = (real)cell_size;
    for (size_t i = 0; i < sites->count; i++) {
        fs_site *site = &sites->list[i];
        float stored[FRAME_SIZE] = {[COSINE] = (float)site->frame.cosine,
                                    [SINE] = (float)site->frame.sine,
                                    [IN_METRES] = site->in_metres};
        split(site->frame.resolution, stored + RESOLUTION);
        split(site->frame.origin.x, stored + ORIGIN_X);
        split(site->frame.origin.y, stored + ORIGIN_Y);
        set_frame(site, stored); /* So that a planner and its file give the same bits. */
        fs_from_floats(sites->values + sites->tensors.entries[1 + 2 * i].offset, stored,
                       FRAME_SIZE);
        site->values = sites->values + sites->tensors.entries[2 + 2 * i].offset;
    }
}

static bool has_tensor(const foresim_archive *archive, const char *name)
{
    for (size_t i = 0; foresim_archive_name(archive, i); i++)
        if (strcmp(foresim_archive_name(archive, i), name) == 0)
            return true;
    return false;
}

bool fs_sites_are_in(const foresim_archive *archive)
{
    return has_tensor(archive, CELL_SIZE_TENSOR);
}

static foresim_status read_floats(const foresim_archive *archive, const char *name, float *values,
                                  size_t count)
{
    foresim_tensor tensor;
    FS_TRY(foresim_archive_tensor(archive, name, &tensor, sizeof tensor));
    if (strcmp(tensor.dtype, "F32") != 0 || tensor.bytes != count * sizeof *values)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "tensor '%s' is not %zu values of F32", name, count);
    memcpy(values, tensor.data, count * sizeof *values);
    return fs_check_finite(name, values, count) == FORESIM_OK ? FORESIM_OK : FORESIM_ERROR_FORMAT;
}

static foresim_status read_site(const foresim_archive *archive, size_t index, fs_site *site)
{
    float stored[FRAME_SIZE];
    FS_TRY(read_floats(archive, name_of(index, "frame").text, stored, FRAME_SIZE));
    set_frame(site, stored);
    FS_TRY(fs_check_range("a site's resolution", site->frame.resolution, 1e-9, 1e12));
    FS_TRY(fs_check_range("the sum of the squares of a site's cosine and sine",
                          site->frame.cosine * site->frame.cosine +
                              site->frame.sine * site->frame.sine,
                          0.999, 1.001));
    foresim_tensor fields;
    FS_TRY(foresim_archive_tensor(archive, name_of(index, "fields").text, &fields, sizeof fields));
    FS_TRY(fs_check_range("the cells of a site", (double)fields.shape[0] * (double)fields.shape[1],
                          1, FS_MOST_SITE_CELLS));
    site->bounds = (fs_box){0, 0, (int32_t)fields.shape[1], (int32_t)fields.shape[0]};
    return FORESIM_OK;
}

foresim_status fs_sites_read(const foresim_archive *archive, fs_sites *sites, double *cell_size)
{
    float stored = 0;
    if (fs_sites_are_in(archive))
        FS_TRY(read_floats(archive, CELL_SIZE_TENSOR, &stored, 1));
    *cell_size = (double)stored;
    size_t cells = 0;
    for (sites->count = 0; stored > 0 && sites->count < FS_MOST_SITES &&
                           has_tensor(archive, name_of(sites->count, "frame").text);
         sites->count++) {
        FS_TRY(read_site(archive, sites->count, &sites->list[sites->count]));
        cells += fs_box_area(sites->list[sites->count].bounds);
    }
    return fs_model_expect_weights(archive, fs_size_multiply(cells, FS_SITE_CHANNELS));
}

static bool is_fixed(size_t tensor)
{
    return tensor == 0 || tensor % 2 == 1;
}

bool fs_sites_is_fixed(const fs_sites *sites, const char *name)
{
    for (size_t i = 0; i < sites->tensors.count; i++)
        if (strcmp(sites->tensors.entries[i].name, name) == 0)
            return is_fixed(i);
    return false;
}

foresim_status fs_sites_match(const foresim_archive *checkpoint, const fs_sites *sites)
{
    for (size_t i = 0; i < sites->tensors.count; i++) {
        const fs_tensor *tensor = &sites->tensors.entries[i];
        if (!is_fixed(i) || !has_tensor(checkpoint, tensor->name))
            continue;
        float stored[FRAME_SIZE];
        FS_TRY(read_floats(checkpoint, tensor->name, stored, tensor->count));
        for (size_t j = 0; j < tensor->count; j++)
            if (stored[j] != (float)sites->values[tensor->offset + j])
                return FS_FAIL(FORESIM_ERROR_FORMAT, "was saved with another %s than the planner's",
                               tensor->name);
    }
    return FORESIM_OK;
}
