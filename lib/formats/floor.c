#include "formats/floor.h"

#include "formats/report.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* Metres. */
#define BODY_RADIUS 0.2
#define BODY_HEIGHT 1.5
#define FARTHEST 1000.0

/* Keeps a row of cells off the outlines' corners. */
#define NUDGE 1e-7

enum {
    LONGEST_SIDE = 512,
    CLEAR = 1,
    FIRST_PART = 2
};

typedef struct raster {
    double step;
    int32_t low[2], size[2];
    uint32_t *marks; /* [size z][size x] */
    uint32_t *queue;
} raster;

static foresim_status frame(raster *r, const ff_edges *outlines)
{
    const double *ends = outlines->items;
    for (size_t axis = 0; axis < 2; axis++) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (size_t i = axis; i < 4 * outlines->count; i += 2) {
            low = fmin(low, ends[i]);
            high = fmax(high, ends[i]);
        }
        if (!(low > -FARTHEST && high < FARTHEST && high - low < LONGEST_SIDE * r->step))
            return FF_MALFORMED("its floor is over %g m wide, or over %g m from the origin",
                                LONGEST_SIDE * r->step, FARTHEST);
        r->low[axis] = (int32_t)floor(low / r->step) - 1;
        r->size[axis] = (int32_t)ceil(high / r->step) + 2 - r->low[axis];
    }
    return FORESIM_OK;
}

/* The first cell along an axis at or after a position. */
static int32_t cell_from(const raster *r, size_t axis, double metres)
{
    return (int32_t)fmin(fmax(ceil(metres / r->step) - r->low[axis], 0), r->size[axis]);
}

static double metres_at(const raster *r, size_t axis, int32_t cell)
{
    return (cell + r->low[axis]) * r->step;
}

/* By the even-odd rule: each crossing of a row flips all that follows it. */
static void fill_outlines(const raster *r, const ff_edges *outlines)
{
    const double *e = outlines->items;
    for (size_t i = 0; i < outlines->count; i++, e += 4)
        for (int32_t row = cell_from(r, 1, fmin(e[1], e[3]) - NUDGE);
             row < cell_from(r, 1, fmax(e[1], e[3]) - NUDGE); row++) {
            const double share =
                fmin(fmax((metres_at(r, 1, row) + NUDGE - e[1]) / (e[3] - e[1]), 0), 1);
            r->marks[row * r->size[0] + cell_from(r, 0, e[0] + share * (e[2] - e[0]))] ^= CLEAR;
        }
    for (int32_t i = 1; i < r->size[0] * r->size[1]; i++)
        r->marks[i] ^= i % r->size[0] ? r->marks[i - 1] : 0;
}

static double distance_to_wall(const double wall[4], double x, double z)
{
    const double dx = wall[2] - wall[0];
    const double dz = wall[3] - wall[1];
    const double share = ((x - wall[0]) * dx + (z - wall[1]) * dz) / fmax(dx * dx + dz * dz, 1e-12);
    const double along = fmin(fmax(share, 0), 1);
    return hypot(x - wall[0] - along * dx, z - wall[1] - along * dz);
}

/* `ends` are a wall's, or a footprint's opposite corners. */
static void block(const raster *r, const double ends[4], bool is_wall)
{
    for (int32_t row = cell_from(r, 1, fmin(ends[1], ends[3]) - BODY_RADIUS);
         row < cell_from(r, 1, fmax(ends[1], ends[3]) + BODY_RADIUS); row++)
        for (int32_t column = cell_from(r, 0, fmin(ends[0], ends[2]) - BODY_RADIUS);
             column < cell_from(r, 0, fmax(ends[0], ends[2]) + BODY_RADIUS); column++)
            if (!is_wall ||
                distance_to_wall(ends, metres_at(r, 0, column), metres_at(r, 1, row)) < BODY_RADIUS)
                r->marks[row * r->size[0] + column] = 0;
}

/* Returns how many cells it marked. */
static size_t flood(const raster *r, uint32_t first, uint32_t part)
{
    const int32_t steps[4] = {1, -1, r->size[0], -r->size[0]};
    size_t count = 1;
    r->marks[r->queue[0] = first] = part;
    for (size_t head = 0; head < count; head++)
        for (size_t i = 0; i < 4; i++) {
            const int32_t next = (int32_t)r->queue[head] + steps[i];
            if (next >= 0 && next < r->size[0] * r->size[1] && r->marks[next] == CLEAR)
                r->marks[r->queue[count++] = (uint32_t)next] = part;
        }
    return count;
}

static foresim_status keep_largest(const raster *r, ff_array *cells)
{
    const uint32_t area = (uint32_t)(r->size[0] * r->size[1]);
    size_t most = 0;
    uint32_t largest = UINT32_MAX;
    for (uint32_t i = 0; i < area; i++) {
        const size_t count = r->marks[i] == CLEAR ? flood(r, i, FIRST_PART + i) : 0;
        largest = count > most ? FIRST_PART + i : largest;
        most = count > most ? count : most;
    }
    for (int32_t i = 0; i < (int32_t)area; i++) {
        if (r->marks[i] != largest)
            continue;
        int32_t *cell = ff_array_append(cells, sizeof(int32_t[2]));
        if (!cell)
            return FF_OUT_OF_MEMORY();
        cell[0] = r->low[0] + i % r->size[0];
        cell[1] = r->low[1] + i / r->size[0];
    }
    return most > 0 ? FORESIM_OK : FF_MALFORMED("has no floor that is clear enough to stand on");
}

foresim_status ff_find_floor(const ff_edges *outlines, const foresim_room_contents *contents,
                             ff_array *cells)
{
    raster r = {.step = contents->grid_step};
    FF_TRY(frame(&r, outlines));
    const size_t area = (size_t)r.size[0] * (size_t)r.size[1];
    if (!(r.marks = calloc(2 * area, sizeof *r.marks)))
        return FF_OUT_OF_MEMORY();
    r.queue = r.marks + area;
    fill_outlines(&r, outlines);
    for (size_t i = 0; i < contents->wall_count; i++)
        block(&r, contents->walls + 4 * i, true);
    for (size_t i = 0; i < contents->object_count; i++) {
        const double *b = contents->object_boxes + 6 * i;
        if (b[1] - b[4] / 2 < BODY_HEIGHT)
            block(&r,
                  (double[4]){b[0] - b[3] / 2, b[2] - b[5] / 2, b[0] + b[3] / 2, b[2] + b[5] / 2},
                  false);
    }
    const foresim_status status = keep_largest(&r, cells);
    free(r.marks);
    return status;
}
