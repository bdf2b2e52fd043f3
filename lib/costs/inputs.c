#include "costs/inputs.h"

/* The move at each position, clockwise as seen from above, with row 0 at the top or the bottom. */
static const uint8_t ring_moves[2][FS_MAX_MOVES] = {{0, 4, 2, 6, 1, 7, 3, 5},
                                                    {1, 6, 2, 4, 0, 5, 3, 7}};

/* Where each nearness falls to 0, as a share of the reach. */
static const float scales[FS_SCALES] = {0.125F, 0.375F, 1};

size_t fs_ring_position(const fs_layers *layers, size_t move)
{
    size_t position = 0;
    while (ring_moves[layers->rows_from_bottom][position] != move)
        position++;
    return position;
}

void fs_cost_inputs_measure_walls(const fs_cost_network *network, fs_cost_memory *memory,
                                  const fs_layers *layers, fs_box tile)
{
    if (network->reach == 0)
        return;
    /* Where a map ends says nothing of a place, but models that count cells were taught with it. */
    const bool edge_is_wall = network->cell_size == 0;
    fs_distance_transform_load(&memory->transform, layers, tile,
                               fs_cost_network_range(network, layers), edge_is_wall);
    fs_distances_to_centres(&memory->transform, memory->transform.range, memory->squares);
    for (size_t position = 0; position < FS_MAX_MOVES; position++)
        fs_distances_along(&memory->transform, ring_moves[layers->rows_from_bottom][position],
                           memory->rays[position]);
}

/* 1 beside a wall, and falling smoothly to 0, so that all open space looks alike. */
static void write_nearness(real *restrict planes, const real *restrict free_cells, size_t reach,
                           real cell_scale)
{
    const real offset = (cell_scale - 1) / 2; /* A wall begins half a cell beyond the free ones. */
    for (size_t scale = 0; scale < FS_SCALES; scale++, planes += FS_COST_BATCH) {
        const real slope = 1 / ((real)scales[scale] * (real)reach);
        for (size_t i = 0; i < FS_COST_BATCH; i++) {
            const real left = 1 - slope * (cell_scale * free_cells[i] + offset);
            planes[i] = left > 0 ? left * left : 0;
        }
    }
}

static void take_roots(real *values)
{
    for (size_t i = 0; i < FS_COST_BATCH; i++)
        values[i] = fs_sqrt(values[i]);
}

static void gather_walls(const fs_cost_network *network, fs_cost_memory *memory,
                         const fs_layers *layers)
{
    const real cell_scale = (real)fs_cost_network_scale(network, layers);
    const uint16_t *squares[FS_COST_BATCH];
    size_t places[FS_COST_BATCH];
    real clearances[FS_COST_BATCH];
    real free_cells[FS_COST_BATCH];
    for (size_t i = 0; i < FS_COST_BATCH; i++) {
        const size_t x = (size_t)(memory->cells[i].x - memory->transform.tile.left);
        const size_t y = (size_t)(memory->cells[i].y - memory->transform.tile.top);
        places[i] = y * FS_TILE + x;
        squares[i] = (const uint16_t *)memory->squares + (y + 1) * FS_PATCH + x + 1;
        /* A block may hold both wall and ground. */
        clearances[i] = (real)(*squares[i] > 0 ? *squares[i] : 1);
    }
    take_roots(clearances);
    for (size_t i = 0; i < FS_COST_BATCH; i++)
        free_cells[i] = clearances[i] - 1;
    write_nearness(memory->centre, free_cells, network->reach, cell_scale);
    const real *nearness = memory->centre + (size_t)(FS_SCALES - 2) * FS_COST_BATCH;

    for (size_t position = 0; position < FS_MAX_MOVES; position++) {
        const uint8_t *rays = (const uint8_t *)memory->rays[position];
        const fs_cell step =
            fs_cell_after((fs_cell){0, 0}, ring_moves[layers->rows_from_bottom][position]);
        real *planes = memory->ring + position * network->ring_size * FS_COST_BATCH;
        real *slopes = planes + (size_t)FS_SCALES * FS_COST_BATCH;
        for (size_t i = 0; i < FS_COST_BATCH; i++) {
            free_cells[i] = rays[places[i]];
            slopes[i] = squares[i][step.y * FS_PATCH + step.x];
        }
        write_nearness(planes, free_cells, network->reach, cell_scale);
        take_roots(slopes);
        for (size_t i = 0; i < FS_COST_BATCH; i++)
            slopes[i] = (clearances[i] - slopes[i]) * nearness[i];
    }
}

/* Off the map, features are those of its edge. */
static void gather_features(const fs_cost_network *network, const fs_cost_memory *memory,
                            const fs_layers *layers, fs_cell step, real *planes)
{
    const size_t area = fs_box_area(layers->bounds);
    for (size_t i = 0; i < FS_COST_BATCH; i++) {
        const fs_cell cell = {
            fs_min_int(fs_max_int(memory->cells[i].x + step.x, 0), layers->bounds.right - 1),
            fs_min_int(fs_max_int(memory->cells[i].y + step.y, 0), layers->bounds.bottom - 1)};
        const float *features = layers->features + fs_layers_index(layers, cell);
        for (size_t channel = 0; channel < network->channels; channel++)
            planes[channel * FS_COST_BATCH + i] = (real)features[channel * area];
    }
}

void fs_cost_inputs_gather(const fs_cost_network *network, fs_cost_memory *memory,
                           const fs_layers *layers)
{
    for (size_t i = memory->count; i < FS_COST_BATCH; i++)
        memory->cells[i] = memory->cells[0];
    if (network->reach > 0)
        gather_walls(network, memory, layers);

    /* Features are the last planes of the centre, and of each direction. */
    const size_t length = network->channels * FS_COST_BATCH;
    const size_t ring_length = network->ring_size * FS_COST_BATCH;
    for (size_t position = 0; length > 0 && position < FS_MAX_MOVES; position++)
        gather_features(
            network, memory, layers,
            fs_cell_after((fs_cell){0, 0}, ring_moves[layers->rows_from_bottom][position]),
            memory->ring + (position + 1) * ring_length - length);
    if (length > 0)
        gather_features(network, memory, layers, (fs_cell){0, 0},
                        memory->centre + network->centre_size * FS_COST_BATCH - length);
    fs_copy(memory->ring + FS_MAX_MOVES * ring_length, memory->ring, FS_MAX_MOVES * ring_length);
}
