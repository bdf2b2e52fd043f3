#include "costs/site.h"

#include "geometry/bilinear.h"

/* A map is the site if it keeps these shares of the site's outline and of its lanes. */
#define LEAST_OUTLINE_KEPT 0.7
#define LEAST_LANES_FREE 0.85

/* A cell with a floor this far toward the lowest is on a trip's own way, and not only beside it. */
#define LANE_SHARE 0.8F

enum {
    LEAST_TELLING_OUTLINE = 24 /* In cells. */
};

void fs_site_harmonics(const fs_site *site, const fs_frame *frame,
                       real harmonics[FS_HARMONICS][FS_MAX_MOVES])
{
    const double cosine = frame->cosine * site->frame.cosine + frame->sine * site->frame.sine;
    const double sine = frame->sine * site->frame.cosine - frame->cosine * site->frame.sine;
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
        const real x = (real)(cosine * step.x - sine * step.y) / fs_move_length(move);
        const real y = (real)(sine * step.x + cosine * step.y) / fs_move_length(move);
        const real terms[FS_HARMONICS] = {1, x, y, x * x - y * y, 2 * x * y};
        for (size_t term = 0; term < FS_HARMONICS; term++)
            harmonics[term][move] = terms[term];
    }
}

static fs_point centre_in(const fs_frame *to, const fs_frame *from, fs_cell cell)
{
    return fs_frame_on_map(to, fs_frame_position(from, fs_centre_of(cell)));
}

void fs_site_add(const fs_site *site, const fs_frame *frame, fs_log_costs *tile)
{
    real harmonics[FS_HARMONICS][FS_MAX_MOVES];
    fs_site_harmonics(site, frame, harmonics);
    for (size_t i = 0; i < tile->count; i++) {
        const fs_point at = centre_in(&site->frame, frame, tile->cells[i]);
        if (fs_cell_under(at, site->bounds).x < 0)
            continue;
        const fs_bilinear around = fs_bilinear_at(at, site->bounds);
        real fields[FS_SITE_FLOOR + 1] = {0};
        for (size_t corner = 0; corner < 4; corner++) {
            const real *values = fs_site_values(site, around.cells[corner]);
            for (size_t field = 0; field <= FS_SITE_FLOOR; field++)
                fields[field] += around.weights[corner] * values[field];
        }
        for (size_t move = 0; move < FS_MAX_MOVES; move++) {
            real z = 0;
            for (size_t term = 0; term < FS_HARMONICS; term++)
                z += fields[term] * harmonics[term][move];
            tile->z[i][move] += z > fields[FS_SITE_FLOOR] ? z : fields[FS_SITE_FLOOR];
        }
    }
}

void fs_site_clear(const fs_site *site)
{
    fs_zero(site->values, fs_box_area(site->bounds) * FS_SITE_CHANNELS);
}

void fs_site_add_scaled(const fs_site *site, const fs_site *other, double strength)
{
    for (size_t i = 0; i < fs_box_area(site->bounds) * FS_SITE_CHANNELS; i += FS_SITE_CHANNELS) {
        for (size_t field = 0; field <= FS_SITE_FLOOR; field++)
            site->values[i + field] += (real)strength * other->values[i + field];
        site->values[i + FS_SITE_OUTLINE] = other->values[i + FS_SITE_OUTLINE];
    }
}

/* Whether the grid has a wall, or else a cell that is none, within `range` cells of `middle`. */
static bool has_near(const fs_layers *grid, fs_cell middle, int32_t range, bool wall)
{
    const fs_box box = fs_box_overlap(fs_box_grown(fs_box_of(middle), range), grid->bounds);
    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++)
            if (fs_layers_is_wall(grid, cell) == wall)
                return true;
    return false;
}

void fs_site_draw_outline(const fs_site *site, const fs_layers *grid)
{
    for (fs_cell cell = {0, 0}; cell.y < site->bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < site->bounds.right; cell.x++)
            fs_site_values(site, cell)[FS_SITE_OUTLINE] =
                fs_layers_is_wall(grid, cell) && has_near(grid, cell, 1, false) ? 1 : 0;
}

static real lowest_floor(const fs_site *site)
{
    real lowest = 0;
    for (size_t i = 0; i < fs_box_area(site->bounds); i++) {
        const real floor = site->values[i * FS_SITE_CHANNELS + FS_SITE_FLOOR];
        lowest = floor < lowest ? floor : lowest;
    }
    return lowest;
}

/* Of the site's cells of one kind that lie on the grid, how many there are and how many agree. */
typedef struct tally {
    size_t seen, agreeing;
} tally;

/* From 0, for another place, to 1. Only the part of the site that lies on the grid counts. */
static double likeness(const fs_site *site, const fs_layers *grid)
{
    const real lane_floor = (real)LANE_SHARE * lowest_floor(site);
    tally outline = {0};
    tally lanes = {0};
    size_t whole_outline = 0;
    for (fs_cell cell = {0, 0}; cell.y < site->bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < site->bounds.right; cell.x++) {
            const real *values = fs_site_values(site, cell);
            const bool is_outline = values[FS_SITE_OUTLINE] > 0;
            whole_outline += is_outline;
            if (!is_outline && values[FS_SITE_FLOOR] >= lane_floor)
                continue;
            const fs_cell there =
                fs_cell_under(centre_in(&grid->frame, &site->frame, cell), grid->bounds);
            if (there.x < 0)
                continue;
            tally *kind = is_outline ? &outline : &lanes;
            kind->seen++;
            /* Blocks that lie otherwise than the site's can make a wall one block thicker. */
            kind->agreeing +=
                is_outline ? has_near(grid, there, 1, true) && has_near(grid, there, 2, false)
                           : has_near(grid, there, 1, false);
        }
    if (outline.seen + lanes.seen == 0 ||
        (double)lanes.agreeing < LEAST_LANES_FREE * (double)lanes.seen)
        return 0;
    if (outline.seen >= LEAST_TELLING_OUTLINE)
        return (double)outline.agreeing / (double)outline.seen;

    /* With no walls to go by, a map of the same extent is the site, as is a part of the site. */
    const fs_point corner = fs_frame_on_map(
        &site->frame,
        fs_frame_position(&grid->frame, (fs_point){grid->bounds.right, grid->bounds.bottom}));
    const fs_point origin = fs_frame_on_map(&site->frame, grid->frame.origin);
    const bool has_same_origin = fs_distance(origin, (fs_point){0, 0}) < 1;
    const bool has_same_extent =
        has_same_origin &&
        fs_distance(corner, (fs_point){site->bounds.right, site->bounds.bottom}) < 2;
    const bool lies_inside = !has_same_origin && fs_cell_under(origin, site->bounds).x >= 0 &&
                             fs_cell_under(corner, site->bounds).x >= 0;
    return (has_same_extent && whole_outline < LEAST_TELLING_OUTLINE) || lies_inside
               ? LEAST_OUTLINE_KEPT
               : 0;
}

int32_t fs_site_recognise(const fs_site *sites, size_t count, const fs_layers *grid)
{
    int32_t best = -1;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const double alike = sites[i].in_metres == grid->in_metres ? likeness(&sites[i], grid) : 0;
        if (alike >= LEAST_OUTLINE_KEPT && alike > most) {
            best = (int32_t)i;
            most = alike;
        }
    }
    return best;
}
