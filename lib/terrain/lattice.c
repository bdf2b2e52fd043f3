/* Rows of points stand across the path, and dynamic programming picks one point from each. */
#include "terrain/lattice.h"

#include "terrain/cost_field.h"

#define POINTS_A_LEG 6.0  /* A row's points are this many times closer than the rows are. */
#define LEAST_LENGTH 32.0 /* In cells. The band finds all that there is near a shorter path. */

enum {
    SIDE = 6, /* Points of a row on each side of the path. */
    ROW = 2 * SIDE + 1,
    MOST_SHIFT = 4, /* How many points aside a leg may lead. */
    SHIFTS = 2 * MOST_SHIFT + 1,
    SAMPLES_A_LEG = 4,
    MOST_SEARCHES = 4
};

typedef struct lattice {
    const fs_terrain *terrain;
    fs_point positions[FS_LATTICE_LEGS + 1][ROW]; /* The host's. */
    float costs[FS_LATTICE_LEGS][ROW][SHIFTS];    /* Of the legs from each point; 0 if unknown. */
    int way[FS_LATTICE_LEGS + 1];                 /* The cheapest: its point in each row. */
} lattice;

static fs_point point_of(const lattice *l, int row, int point)
{
    return fs_frame_on_map(&l->terrain->layers.frame, l->positions[row][point]);
}

static void place_middles(lattice *l, const fs_path *path, double apart)
{
    int row = 0;
    double ahead = 0; /* From the start of the leg to the next row. */
    for (const double *leg = path->points; leg + 2 < path->points + 2 * path->count; leg += 2) {
        const double length = fs_distance(fs_point_at(leg), fs_point_at(leg + 2));
        while (ahead < length && row < FS_LATTICE_LEGS) {
            l->positions[row++][SIDE] =
                fs_point_between(fs_point_at(leg), fs_point_at(leg + 2), ahead / length);
            ahead += apart;
        }
        ahead -= length;
    }
    while (row <= FS_LATTICE_LEGS)
        l->positions[row++][SIDE] = fs_point_at(path->points + 2 * path->count - 2);
}

/* Where the path turns back, its rows are closer, and so are their points. */
static void place_rows(lattice *l)
{
    for (int row = 1; row < FS_LATTICE_LEGS; row++) {
        const fs_point before = l->positions[row - 1][SIDE];
        const fs_point middle = l->positions[row][SIDE];
        const fs_point after = l->positions[row + 1][SIDE];
        for (int point = 0; point < ROW; point++) {
            const double aside = (point - SIDE) / (2 * POINTS_A_LEG);
            l->positions[row][point] = (fs_point){middle.x - aside * (after.y - before.y),
                                                  middle.y + aside * (after.x - before.x)};
        }
    }
}

static float *leg_cost(lattice *l, int row, int from, int to)
{
    return &l->costs[row][from][to - from + MOST_SHIFT];
}

/* How far aside a way can be in a row, and still join both ends. */
static int reach_of(int row)
{
    return fs_min_int(SIDE, MOST_SHIFT * fs_min_int(row, FS_LATTICE_LEGS - row));
}

/* Find the cheapest way. Returns whether there is any. */
static bool search(lattice *l)
{
    double totals[FS_LATTICE_LEGS + 1][ROW];
    uint8_t sources[FS_LATTICE_LEGS + 1][ROW] = {0};
    fs_point points[2][ROW];
    totals[0][SIDE] = 0;
    points[0][SIDE] = point_of(l, 0, SIDE);
    for (int row = 0; row < FS_LATTICE_LEGS; row++)
        for (int to = SIDE - reach_of(row + 1); to <= SIDE + reach_of(row + 1); to++) {
            const fs_point end = points[(row + 1) % 2][to] = point_of(l, row + 1, to);
            double *best = &totals[row + 1][to];
            *best = HUGE_VAL;
            const int last = fs_min_int(to + MOST_SHIFT, SIDE + reach_of(row));
            for (int from = fs_max_int(to - MOST_SHIFT, SIDE - reach_of(row)); from <= last;
                 from++) {
                float *cost = leg_cost(l, row, from, to);
                if (totals[row][from] >= *best)
                    continue;
                if (*cost == 0)
                    *cost = (float)fs_cost_field_estimate(&l->terrain->graph, points[row % 2][from],
                                                          end, SAMPLES_A_LEG);
                if (totals[row][from] + (double)*cost < *best) {
                    *best = totals[row][from] + (double)*cost;
                    sources[row + 1][to] = (uint8_t)from;
                }
            }
        }
    l->way[FS_LATTICE_LEGS] = SIDE;
    for (int row = FS_LATTICE_LEGS; row > 0; row--)
        l->way[row - 1] = sources[row][l->way[row]];
    return isfinite(totals[FS_LATTICE_LEGS][SIDE]);
}

static bool is_apart(const lattice *l)
{
    for (int row = 1; row < FS_LATTICE_LEGS; row++)
        if (l->way[row] < SIDE - 1 || l->way[row] > SIDE + 1)
            return true;
    return false;
}

/* Only the legs of a cheapest way are tested exactly. Returns whether all of them passed. */
static bool bar_blocked_legs(lattice *l)
{
    bool is_clear = true;
    for (int row = 0; row < FS_LATTICE_LEGS; row++)
        if (!fs_path_allows_leg(l->terrain, point_of(l, row, l->way[row]),
                                point_of(l, row + 1, l->way[row + 1]))) {
            *leg_cost(l, row, l->way[row], l->way[row + 1]) = INFINITY;
            is_clear = false;
        }
    return is_clear;
}

bool fs_lattice_find_rival(const fs_terrain *terrain, const fs_path *path, fs_path *rival)
{
    const double length = fs_path_length(path);
    if (length < LEAST_LENGTH * terrain->layers.frame.resolution)
        return false;
    lattice l = {.terrain = terrain};
    place_middles(&l, path, length / FS_LATTICE_LEGS);
    place_rows(&l);
    for (int searches = 0; searches < MOST_SEARCHES; searches++) {
        if (!search(&l) || !is_apart(&l))
            return false;
        if (bar_blocked_legs(&l)) {
            for (int row = 0; row <= FS_LATTICE_LEGS; row++)
                fs_path_append(rival, l.positions[row][l.way[row]]);
            return true;
        }
    }
    return false;
}
