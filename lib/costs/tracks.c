#include "costs/tracks.h"

#include "geometry/bilinear.h"

/* Less than this length of trips in a cell, in cells, makes only a faint track. */
#define WHOLE_TRACK ((real)0.5)

/* A cell with this share of its busiest neighbour's visits is part of the same lane. */
#define LANE_SHARE ((real)0.25)

/* What leaving the tracks adds to the log of a cost. */
#define PENALTY 6.0

/* The cosines of the angles within which headings count as a trip's own, and as rivals. */
#define OWN_COSINE 0.7
#define RIVAL_COSINE ((real)0.5)

/* Fejér's kernel: 1 at its own heading, about 0.1 across and against it, and never negative. */
static const real lobe[FS_HARMONICS] = {(real)3 / 9, (real)4 / 9, (real)4 / 9, (real)2 / 9,
                                        (real)2 / 9};

static real *visits_at(const fs_tracks *tracks, fs_cell cell)
{
    return tracks->visits +
           ((size_t)cell.y * fs_box_width(tracks->bounds) + (size_t)cell.x) * FS_MAX_MOVES;
}

void fs_tracks_clear(const fs_tracks *tracks)
{
    fs_zero(tracks->visits, fs_box_area(tracks->bounds) * FS_MAX_MOVES);
}

/* `way` times the unit vector of a move. */
static double length_along(fs_point way, size_t move)
{
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    return (way.x * step.x + way.y * step.y) / (double)fs_move_length(move);
}

static void add_leg(const fs_tracks *tracks, fs_point from, fs_point to)
{
    const double length = fs_distance(from, to);
    const fs_bilinear around = fs_bilinear_at(fs_point_between(from, to, 0.5), tracks->bounds);
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const double along = length_along((fs_point){to.x - from.x, to.y - from.y}, move);
        const real share = (real)((along - OWN_COSINE * length) / (1 - OWN_COSINE));
        for (size_t corner = 0; corner < 4 && share > 0; corner++)
            visits_at(tracks, around.cells[corner])[move] += share * around.weights[corner];
    }
}

void fs_tracks_add_trip(const fs_tracks *tracks, const fs_point *points, size_t count)
{
    for (size_t i = 1; i < count; i++)
        add_leg(tracks, points[i - 1], points[i]);
}

typedef real harmonics_table[FS_HARMONICS][FS_MAX_MOVES];

/*
 * From 0 to 1: the visits, beside the most in the cells around at about the same heading. So a
 * quiet lane counts as much as a busy one, and a busy one is no wider.
 */
static real prominence(const fs_tracks *tracks, harmonics_table terms, fs_cell middle, size_t move)
{
    const real own = visits_at(tracks, middle)[move];
    const fs_box box = fs_box_overlap(fs_box_grown(fs_box_of(middle), 1), tracks->bounds);
    real most = WHOLE_TRACK;
    for (size_t rival = 0; own > 0 && rival < FS_MAX_MOVES; rival++) {
        if (terms[1][move] * terms[1][rival] + terms[2][move] * terms[2][rival] < RIVAL_COSINE)
            continue;
        for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
            for (cell.x = box.left; cell.x < box.right; cell.x++)
                most =
                    visits_at(tracks, cell)[rival] > most ? visits_at(tracks, cell)[rival] : most;
    }
    return own < LANE_SHARE * most ? own / (LANE_SHARE * most) : 1;
}

/* One lobe for each heading, scaled so that the highest point is the greatest prominence. */
static void find_shape(const fs_tracks *tracks, harmonics_table terms, fs_cell cell,
                       real shape[FS_HARMONICS])
{
    real greatest = 0;
    fs_zero(shape, FS_HARMONICS);
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const real height = prominence(tracks, terms, cell, move);
        greatest = height > greatest ? height : greatest;
        for (size_t term = 0; term < FS_HARMONICS; term++)
            shape[term] += height * lobe[term] * terms[term][move];
    }
    real highest = 0;
    for (size_t move = 0; move < FS_MAX_MOVES && greatest > 0; move++) {
        real height = 0;
        for (size_t term = 0; term < FS_HARMONICS; term++)
            height += shape[term] * terms[term][move];
        highest = height > highest ? height : highest;
    }
    for (size_t term = 0; term < FS_HARMONICS && highest > 0; term++)
        shape[term] *= greatest / highest;
}

void fs_tracks_blend_into(const fs_tracks *tracks, double share, const fs_site *site)
{
    harmonics_table terms;
    fs_site_harmonics(site, &site->frame, terms);
    for (fs_cell cell = {0, 0}; cell.y < site->bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < site->bounds.right; cell.x++) {
            real shape[FS_HARMONICS];
            find_shape(tracks, terms, cell, shape);
            real *fields = fs_site_values(site, cell);
            for (size_t term = 0; term < FS_HARMONICS; term++) {
                const real tracked = (real)PENALTY * ((real)(term == 0) - shape[term]);
                fields[term] += (real)share * (tracked - fields[term]);
            }
        }
}
