/* Grid-world maps, problems and demonstrations from a safetensors file. */
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE = 4096
};

struct foresim_grid_data {
    foresim_grid_problems problems;
    uint8_t *obstacles;
    int32_t *goals, *starts, *sample_maps, *sample_cells, *sample_actions;
};

static foresim_status find_integers(const foresim_archive *archive, const char *name,
                                    foresim_tensor *tensor)
{
    FF_TRY(foresim_archive_tensor(archive, name, tensor, sizeof *tensor));
    const char *type = tensor->dtype;
    if (strcmp(type, "U8") != 0 && strcmp(type, "BOOL") != 0 && strcmp(type, "I32") != 0 &&
        strcmp(type, "I64") != 0)
        return FF_MALFORMED("tensor '%s' is %s, expected BOOL, U8, I32 or I64", name, type);
    return FORESIM_OK;
}

static int64_t integer_at(const foresim_tensor *tensor, size_t index)
{
    const uint8_t *bytes = tensor->data;
    if (tensor->dtype[0] != 'I')
        return bytes[index];
    if (tensor->dtype[1] == '3') {
        int32_t narrow;
        memcpy(&narrow, bytes + index * sizeof narrow, sizeof narrow);
        return narrow;
    }
    int64_t wide;
    memcpy(&wide, bytes + index * sizeof wide, sizeof wide);
    return wide;
}

static foresim_status read_obstacles(const foresim_archive *archive, foresim_grid_data *data)
{
    foresim_tensor tensor;
    FF_TRY(find_integers(archive, "obstacles", &tensor));
    const uint64_t *shape = tensor.shape;
    if (tensor.rank != 3 || tensor.bytes == 0 || shape[1] > MAX_SIDE || shape[2] > MAX_SIDE)
        return FF_MALFORMED("tensor 'obstacles' must be [maps, height, width], with at least one "
                            "map and sides of 1 to %d",
                            MAX_SIDE);
    foresim_grid_problems *problems = &data->problems;
    problems->map_count = (uint32_t)shape[0];
    problems->height = (uint32_t)shape[1];
    problems->width = (uint32_t)shape[2];
    const size_t count = (size_t)(shape[0] * shape[1] * shape[2]);
    problems->obstacles = data->obstacles = malloc(count);
    if (!data->obstacles)
        return FF_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        data->obstacles[i] = integer_at(&tensor, i) != 0;
    return FORESIM_OK;
}

/* A tensor of [rows], or of [rows, 2] if there is a second bound, with values below the bounds. */
static foresim_status read_indices(const foresim_archive *archive, const char *name, uint64_t rows,
                                   uint32_t first_bound, uint32_t second_bound, int32_t **out)
{
    const size_t columns = second_bound ? 2 : 1;
    foresim_tensor tensor;
    FF_TRY(find_integers(archive, name, &tensor));
    if (tensor.rank != columns || tensor.shape[0] != rows || (columns == 2 && tensor.shape[1] != 2))
        return FF_MALFORMED("tensor '%s' must have the shape [%" PRIu64 "%s]", name, rows,
                            columns == 2 ? ", 2" : "");
    *out = calloc((size_t)rows + 1, columns * sizeof **out);
    if (!*out)
        return FF_OUT_OF_MEMORY();
    for (size_t i = 0; i < rows * columns; i++) {
        const int64_t value = integer_at(&tensor, i);
        const uint32_t bound = i % columns ? second_bound : first_bound;
        if (value < 0 || value >= bound)
            return FF_MALFORMED("%s[%zu] has %" PRId64 ", expected 0 to %" PRIu32, name,
                                i / columns, value, bound - 1);
        (*out)[i] = (int32_t)value;
    }
    return FORESIM_OK;
}

static foresim_status read_move_rule(const foresim_archive *archive,
                                     foresim_grid_problems *problems)
{
    const char *moves = foresim_archive_value(archive, "moves");
    const char *corners = foresim_archive_value(archive, "corners");
    const bool four = moves && strcmp(moves, "4") == 0;
    const bool forbid = corners && ff_compare_words(corners, "forbid") == 0;
    if (moves && !four && strcmp(moves, "8") != 0)
        return FF_MALFORMED("the metadata 'moves' is '%s', expected 4 or 8", moves);
    if (corners && !forbid && ff_compare_words(corners, "allow") != 0)
        return FF_MALFORMED("the metadata 'corners' is '%s', expected allow or forbid", corners);
    problems->moves = four ? 4 : 8;
    problems->corners = forbid ? FORESIM_CORNERS_FORBID : FORESIM_CORNERS_ALLOW;
    return FORESIM_OK;
}

static bool has_tensor(const foresim_archive *archive, const char *name)
{
    foresim_tensor tensor;
    return foresim_archive_tensor(archive, name, &tensor, sizeof tensor) == FORESIM_OK;
}

static foresim_status read_samples(const foresim_archive *archive, foresim_grid_data *data)
{
    foresim_grid_problems *p = &data->problems;
    foresim_tensor tensor;
    FF_TRY(find_integers(archive, "sample_map", &tensor));
    p->sample_count = tensor.shape[0];
    FF_TRY(
        read_indices(archive, "sample_map", p->sample_count, p->map_count, 0, &data->sample_maps));
    FF_TRY(read_indices(archive, "sample_cell", p->sample_count, p->width, p->height,
                        &data->sample_cells));
    FF_TRY(read_indices(archive, "sample_action", p->sample_count, p->moves, 0,
                        &data->sample_actions));
    p->sample_maps = data->sample_maps;
    p->sample_cells = data->sample_cells;
    p->sample_actions = data->sample_actions;
    return FORESIM_OK;
}

static foresim_status read_problems(const foresim_archive *archive, foresim_grid_data *data)
{
    foresim_grid_problems *p = &data->problems;
    p->struct_size = sizeof *p;
    FF_TRY(read_obstacles(archive, data));
    FF_TRY(read_move_rule(archive, p));
    FF_TRY(read_indices(archive, "goal", p->map_count, p->width, p->height, &data->goals));
    p->goals = data->goals;
    for (size_t map = 0; map < p->map_count; map++) {
        const int32_t *goal = p->goals + 2 * map;
        if (p->obstacles[(map * p->height + (size_t)goal[1]) * p->width + (size_t)goal[0]])
            return FF_MALFORMED("goal[%zu], at x %" PRId32 " and y %" PRId32 ", is a blocked cell",
                                map, goal[0], goal[1]);
    }
    if (has_tensor(archive, "start"))
        FF_TRY(read_indices(archive, "start", p->map_count, p->width, p->height, &data->starts));
    p->starts = data->starts;
    const bool has_samples = has_tensor(archive, "sample_map") ||
                             has_tensor(archive, "sample_cell") ||
                             has_tensor(archive, "sample_action");
    return has_samples ? read_samples(archive, data) : FORESIM_OK;
}

foresim_status foresim_grid_data_read(foresim_context *context, const char *path,
                                      foresim_grid_data **data)
{
    FF_REQUIRE(data);
    foresim_archive *archive;
    FF_TRY(foresim_archive_load_file(context, path, &archive));
    foresim_grid_data *created = calloc(1, sizeof *created);
    const foresim_status status = created ? read_problems(archive, created) : FF_OUT_OF_MEMORY();
    foresim_archive_destroy(archive);
    if (status == FORESIM_OK)
        *data = created;
    else
        foresim_grid_data_destroy(created);
    return ff_blame_file(status, path);
}

void foresim_grid_data_destroy(foresim_grid_data *data)
{
    if (!data)
        return;
    free(data->obstacles);
    free(data->goals);
    free(data->starts);
    free(data->sample_maps);
    free(data->sample_cells);
    free(data->sample_actions);
    free(data);
}

const foresim_grid_problems *foresim_grid_data_problems(const foresim_grid_data *data)
{
    return data ? &data->problems : NULL;
}
