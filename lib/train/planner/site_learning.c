#include "train/planner/site_learning.h"

#define LOWEST_FLOOR (-2.0)
#define STEP 100
#define DECAY 1

enum {
    VISIT_REACH = 5, /* In cells. */
    SCALES = 3
};

void fs_site_learner_lay_out(fs_site_learner *learner, fs_arena *arena, size_t cells)
{
    FS_TAKE(arena, learner->gradient, cells, FS_HARMONICS);
    FS_TAKE(arena, learner->spare, cells, FS_HARMONICS);
}

void fs_site_learner_visit(const fs_site_learner *learner, const fs_point *points, size_t count)
{
    const fs_site *site = &learner->site;
    for (const fs_point *point = points; point < points + count; point++) {
        const fs_box near = fs_box_overlap(
            fs_box_grown(fs_box_of(fs_cell_under(*point, site->bounds)), VISIT_REACH),
            site->bounds);
        for (fs_cell cell = {0, near.top}; cell.y < near.bottom; cell.y++)
            for (cell.x = near.left; cell.x < near.right; cell.x++) {
                const double nearness = 1 - fs_distance(*point, fs_centre_of(cell)) / VISIT_REACH;
                real *floor = fs_site_values(site, cell) + FS_SITE_FLOOR;
                *floor = (real)fmin((double)*floor, LOWEST_FLOOR * nearness);
            }
    }
}

/*
 * The mean of each run of 2 `radius` + 1 items, where an item is `width` values and the next begins
 * `width` later. Beyond the ends all is 0.
 */
static inline void blur_line(real *restrict to, const real *restrict from, size_t count,
                             size_t width, size_t radius)
{
    const real share = 1 / (real)(2 * radius + 1);
    fs_zero(to, width);
    for (size_t item = 0; item <= radius && item < count; item++)
        for (size_t i = 0; i < width; i++)
            to[i] += share * from[item * width + i];
    for (size_t item = 1; item < count; item++) {
        const real entering = item + radius < count ? share : 0;
        const real leaving = item > radius ? share : 0;
        const real *ahead = from + fs_min(item + radius, count - 1) * width;
        const real *behind = from + (item > radius ? item - radius - 1 : 0) * width;
        real *sums = to + item * width;
        for (size_t i = 0; i < width; i++)
            sums[i] = (sums - width)[i] + entering * ahead[i] - leaving * behind[i];
    }
}

/* Twice over, since one box alone is no covariance: it would amplify some ripples. */
static void blur(const fs_site_learner *learner, size_t radius)
{
    const size_t width = fs_box_width(learner->site.bounds);
    const size_t height = fs_box_height(learner->site.bounds);
    const size_t row = width * FS_HARMONICS;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t y = 0; y < height; y++)
            blur_line(learner->spare + y * row, learner->gradient + y * row, width, FS_HARMONICS,
                      radius);
        blur_line(learner->gradient, learner->spare, height, row, radius);
    }
}

/* fields = keep fields - steps gradient */
static void descend(const fs_site_learner *learner, real keep, const real steps[FS_HARMONICS])
{
    for (size_t cell = 0; cell < fs_box_area(learner->site.bounds); cell++) {
        real *fields = learner->site.values + cell * FS_SITE_CHANNELS;
        const real *gradient = learner->gradient + cell * FS_HARMONICS;
        for (size_t term = 0; term < FS_HARMONICS; term++)
            fields[term] = keep * fields[term] - steps[term] * gradient[term];
    }
}

void fs_site_learner_step(const fs_site_learner *learner, double length, double evidence,
                          double rate)
{
    const size_t radii[SCALES] = {1, 4, 14};
    const double weights[SCALES] = {0.02, 1, 4};
    const double terms[FS_HARMONICS] = {1, 1, 1, 1, 1};
    const double step = STEP * rate;
    for (size_t scale = 0; scale < SCALES; scale++) {
        real steps[FS_HARMONICS];
        for (size_t term = 0; term < FS_HARMONICS; term++)
            steps[term] = length > 0 ? (real)(step * weights[scale] * terms[term] / length) : 0;
        blur(learner, radii[scale]);
        descend(learner, scale == 0 ? (real)exp(-step * DECAY / evidence) : 1, steps);
    }
    fs_zero(learner->gradient, fs_box_area(learner->site.bounds) * FS_HARMONICS);
}
