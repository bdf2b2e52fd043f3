#include "mapper/occupancy_grid.h"

#include "base/invariant.h"

/* A scroll leaves the agent within this share of its room from the middle, so few are needed. */
#define SCROLLED_SHARE 0.75

enum {
    OVERREACH = 2 /* Cells that a reading may write beyond its distance. */
};

size_t fs_nearest_heading(double angle)
{
    return (size_t)(int32_t)floor(angle / FS_EIGHTH_TURN + 0.5) % FS_OCCUPANCY_HEADINGS;
}

/* How far from a blocked cell another can be crowded by it. */
static int32_t crowding_reach(const fs_occupancy_shape *shape)
{
    return (int32_t)(shape->radius + 0.5);
}

static fs_box inner_box(const fs_occupancy_grid *grid)
{
    const int32_t side = (int32_t)grid->shape->side;
    return fs_box_grown((fs_box){0, 0, side, side}, -FS_OCCUPANCY_BORDER);
}

static void expect(const fs_occupancy_grid *grid, fs_box readings)
{
    fs_occupancy_state *state = grid->state;
    const fs_box reached = fs_box_grown(readings, OVERREACH + crowding_reach(grid->shape));
    FS_ASSERT(fs_occupancy_has_room(grid));
    FS_ASSERT(fs_box_area(fs_box_overlap(reached, inner_box(grid))) == fs_box_area(reached));
    state->known = fs_box_union(state->known, reached);
    state->changed = fs_box_union(state->changed, reached);
}

void fs_occupancy_expect(const fs_occupancy_grid *grid, double distance)
{
    expect(grid, fs_box_grown(fs_box_of(fs_occupancy_here(grid)), (int32_t)distance));
}

void fs_occupancy_expect_box(const fs_occupancy_grid *grid, fs_point low, fs_point high)
{
    expect(grid, fs_box_union(fs_box_of(fs_occupancy_cell_at(grid, low.x, low.y)),
                              fs_box_of(fs_occupancy_cell_at(grid, high.x, high.y))));
}

fs_box fs_occupancy_expect_map(const fs_occupancy_grid *grid, int32_t width, int32_t height)
{
    const int32_t side = (int32_t)grid->shape->side;
    const fs_cell first = {(side - width) / 2, (side - height) / 2};
    const fs_box box = {first.x, first.y, first.x + width, first.y + height};
    const fs_box reached = fs_box_grown(box, OVERREACH + crowding_reach(grid->shape));
    if (!fs_box_is_empty(box))
        grid->state->known = grid->state->changed = fs_box_overlap(reached, inner_box(grid));
    return box;
}

static void add_crowding(const fs_occupancy_grid *grid, fs_cell blocked, int change)
{
    const double radius = grid->shape->radius;
    const fs_point point = fs_occupancy_point(grid, blocked);
    const fs_box box = fs_box_overlap(fs_box_grown(fs_box_of(blocked), crowding_reach(grid->shape)),
                                      grid->state->known);
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            const fs_point centre = fs_occupancy_centre(grid, at);
            const double x = centre.x - point.x;
            const double y = centre.y - point.y;
            fs_occupancy_cell *cell = fs_occupancy_at(grid, at);
            if (x * x + y * y < radius * radius)
                cell->crowding = (uint8_t)(cell->crowding + change);
        }
}

static int point_step(double offset)
{
    return fs_min_int(fs_max_int((int)((offset + 0.5) * FS_POINT_STEPS), 0), FS_POINT_STEPS - 1);
}

fs_occupancy_cell *fs_occupancy_block(const fs_occupancy_grid *grid, fs_point point)
{
    const fs_cell at = fs_occupancy_cell_at(grid, point.x, point.y);
    fs_occupancy_cell *cell = fs_occupancy_at(grid, at);
    if (cell->bits & FS_BLOCKED)
        return cell;
    const fs_point centre = fs_occupancy_centre(grid, at);
    cell->bits = FS_BLOCKED;
    cell->closeness = cell->hits = 0;
    cell->point =
        (uint8_t)(point_step(point.x - centre.x) + FS_POINT_STEPS * point_step(point.y - centre.y));
    add_crowding(grid, at, 1);
    return cell;
}

void fs_occupancy_clear(const fs_occupancy_grid *grid, fs_cell at)
{
    fs_occupancy_cell *cell = fs_occupancy_at(grid, at);
    if (cell->bits & FS_BLOCKED)
        add_crowding(grid, at, -1);
    fs_occupancy_open(grid, cell);
}

void fs_occupancy_stand(const fs_occupancy_grid *grid)
{
    fs_occupancy_cell *own = fs_occupancy_at(grid, fs_occupancy_here(grid));
    fs_occupancy_clear(grid, fs_occupancy_here(grid));
    own->closeness = UINT8_MAX;
    own->faced |= (uint8_t)(1U << fs_nearest_heading(grid->state->heading));
}

static unsigned bits_around(const fs_occupancy_grid *grid, const fs_occupancy_cell *cell)
{
    const ptrdiff_t side = (ptrdiff_t)grid->shape->side;
    return cell[-1].bits | cell[1].bits | cell[-side].bits | cell[side].bits;
}

/* Whether a cell is unseen, and not just the inside of an obstacle that was hit beside it. */
static bool is_unexplained(const fs_occupancy_grid *grid, const fs_occupancy_cell *cell)
{
    return !(cell->bits & (FS_OPEN | FS_BLOCKED)) &&
           (grid->state->is_thorough || !(bits_around(grid, cell) & FS_BLOCKED));
}

bool fs_occupancy_is_frontier(const fs_occupancy_grid *grid, const fs_occupancy_cell *cell)
{
    const ptrdiff_t side = (ptrdiff_t)grid->shape->side;
    if (cell[-1].bits & cell[1].bits & cell[-side].bits & cell[side].bits & FS_OPEN)
        return false;
    return is_unexplained(grid, cell - 1) || is_unexplained(grid, cell + 1) ||
           is_unexplained(grid, cell - side) || is_unexplained(grid, cell + side);
}

void fs_occupancy_find_frontiers(const fs_occupancy_grid *grid)
{
    const fs_box box = fs_box_overlap(fs_box_grown(grid->state->changed, 1), grid->state->known);
    for (int32_t y = box.top; y < box.bottom; y++) {
        fs_occupancy_cell *cell = fs_occupancy_at(grid, (fs_cell){box.left, y});
        for (int32_t x = box.left; x < box.right; x++, cell++)
            if (cell->bits & FS_OPEN)
                cell->bits = (uint8_t)((cell->bits & ~(unsigned)(FS_FRONTIER | FS_EDGE)) |
                                       (fs_occupancy_is_frontier(grid, cell) ? FS_FRONTIER : 0) |
                                       (bits_around(grid, cell) & FS_BLOCKED ? FS_EDGE : 0));
    }
    grid->state->changed = (fs_box){0};
}

void fs_occupancy_be_thorough(const fs_occupancy_grid *grid, bool is_thorough)
{
    grid->state->is_thorough = is_thorough;
    grid->state->changed = grid->state->known;
}

/* Zero the cells of `box` that lie outside `kept`. */
static void zero_outside(const fs_occupancy_grid *grid, fs_box box, fs_box kept)
{
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++)
            if (!fs_box_contains(kept, at))
                *fs_occupancy_at(grid, at) = (fs_occupancy_cell){0};
}

void fs_occupancy_wipe(const fs_occupancy_grid *grid)
{
    fs_occupancy_state *state = grid->state;
    zero_outside(grid, state->known, (fs_box){0});
    state->known = state->changed = (fs_box){0};
    state->is_thorough = false;
    state->moved_at = state->step;
}

/* How far from the middle the agent may go. */
static double room_of(const fs_occupancy_shape *shape)
{
    /* Twice the overreach also covers the rounding of the agent's position. */
    return (double)shape->side / 2 - shape->range - crowding_reach(shape) - FS_OCCUPANCY_BORDER -
           2 * OVERREACH;
}

bool fs_occupancy_has_room(const fs_occupancy_grid *grid)
{
    const double room = room_of(grid->shape);
    return fabs(grid->state->x) < room && fabs(grid->state->y) < room;
}

/* The shift along one axis that comes nearest to centring the known cells, from `low` to `high`. */
static double shift_along(const fs_occupancy_grid *grid, double agent, int32_t low, int32_t high)
{
    const double block = grid->shape->block;
    const double room = fmax(SCROLLED_SHARE * room_of(grid->shape) - block, 0);
    const double centring = fs_occupancy_middle(grid) - (low + high) / 2.0;
    return block * round(fmin(fmax(centring, -room - agent), room - agent) / block);
}

static void count_crowding(const fs_occupancy_grid *grid)
{
    const fs_box known = grid->state->known;
    for (fs_cell at = {0, known.top}; at.y < known.bottom; at.y++)
        for (at.x = known.left; at.x < known.right; at.x++)
            fs_occupancy_at(grid, at)->crowding = 0;
    for (fs_cell at = {0, known.top}; at.y < known.bottom; at.y++)
        for (at.x = known.left; at.x < known.right; at.x++)
            if (fs_occupancy_at(grid, at)->bits & FS_BLOCKED)
                add_crowding(grid, at, 1);
}

static void move_cells(const fs_occupancy_grid *grid, int32_t right, int32_t up)
{
    const fs_box from = grid->state->known;
    const fs_box moved = {from.left + right, from.top + up, from.right + right, from.bottom + up};
    fs_box to = fs_box_overlap(moved, inner_box(grid));
    to = fs_box_is_empty(to) ? (fs_box){0} : to;
    for (int32_t row = 0; row < to.bottom - to.top; row++) {
        const int32_t y = up > 0 ? to.bottom - 1 - row : to.top + row;
        memmove(fs_occupancy_at(grid, (fs_cell){to.left, y}),
                fs_occupancy_at(grid, (fs_cell){to.left - right, y - up}),
                fs_box_width(to) * sizeof *grid->cells);
    }
    zero_outside(grid, from, to);
    /* The margin is for the crowding around the outermost blocked cells. */
    if (!fs_box_is_empty(to))
        to = fs_box_overlap(fs_box_grown(to, crowding_reach(grid->shape)), inner_box(grid));
    grid->state->known = grid->state->changed = to;
    count_crowding(grid);
}

fs_point fs_occupancy_scroll(const fs_occupancy_grid *grid)
{
    fs_occupancy_state *state = grid->state;
    const fs_point shift = {shift_along(grid, state->x, state->known.left, state->known.right),
                            shift_along(grid, state->y, state->known.top, state->known.bottom)};
    if (fmax(fabs(shift.x), fabs(shift.y)) < (double)grid->shape->side)
        move_cells(grid, (int32_t)shift.x, (int32_t)shift.y);
    else
        fs_occupancy_wipe(grid);
    state->x += shift.x;
    state->y += shift.y;
    state->moved_at = state->step;
    /* After a leap so long that a double cannot count its cells, the sums above are not exact. */
    if (!fs_occupancy_has_room(grid))
        state->x = state->y = 0;
    return shift;
}

bool fs_occupancy_is_sound(const fs_occupancy_grid *grid)
{
    const int32_t side = (int32_t)grid->shape->side;
    const fs_box inner = inner_box(grid);
    const fs_box known = grid->state->known;
    const fs_box changed = grid->state->changed;
    const bool fits = known.left >= inner.left && known.top >= inner.top &&
                      known.right <= inner.right && known.bottom <= inner.bottom &&
                      !fs_box_is_empty(known);
    bool sound = (fits || !(known.left | known.top | known.right | known.bottom)) &&
                 !(changed.left | changed.top | changed.right | changed.bottom) &&
                 fs_occupancy_has_room(grid) && fabs(grid->state->heading) <= FS_FULL_TURN;
    for (fs_cell at = {0, 0}; at.y < side; at.y++)
        for (at.x = 0; at.x < side; at.x++) {
            const fs_occupancy_cell *cell = fs_occupancy_at(grid, at);
            sound = sound && (fs_box_contains(known, at) || !(cell->bits | cell->faced));
        }
    return sound;
}
