/* The tracks of trips, as costs. */
#include "costs/tracks.h"
#include "support.h"

enum {
    SIDE = 20,
    SOUTH = 1,
    EAST = 2,
    WEST = 3
};

static const fs_box bounds = {0, 0, SIDE, SIDE};

static void drive(const fs_tracks *tracks, fs_point from, fs_point to, size_t times)
{
    fs_point points[SIDE];
    for (size_t i = 0; i < SIDE; i++)
        points[i] = fs_point_between(from, to, (double)i / (SIDE - 1));
    for (size_t i = 0; i < times; i++)
        fs_tracks_add_trip(tracks, points, SIDE);
}

/* A busy lane east, a quiet one west, and a quiet one south across both. */
static fs_site site_with_lanes(double share)
{
    const fs_tracks tracks = {bounds, scratch(fs_box_area(bounds) * FS_MAX_MOVES, sizeof(real))};
    drive(&tracks, (fs_point){0.5, 4.5}, (fs_point){19.5, 4.5}, 50);
    drive(&tracks, (fs_point){19.5, 7.7}, (fs_point){0.5, 7.7}, 1);
    drive(&tracks, (fs_point){15.5, 0.5}, (fs_point){15.5, 19.5}, 1);
    const fs_site site = {.bounds = bounds,
                          .frame = {.resolution = 1, .cosine = 1},
                          .values = scratch(fs_box_area(bounds) * FS_SITE_CHANNELS, sizeof(real))};
    fs_tracks_blend_into(&tracks, share, &site);
    return site;
}

static double log_cost(const fs_site *site, int32_t x, int32_t y, size_t move)
{
    real harmonics[FS_HARMONICS][FS_MAX_MOVES];
    fs_site_harmonics(site, &site->frame, harmonics);
    real z = 0;
    for (size_t term = 0; term < FS_HARMONICS; term++)
        z += fs_site_values(site, (fs_cell){x, y})[term] * harmonics[term][move];
    return (double)z;
}

START_TEST(a_lane_is_cheap_one_way_however_busy_it_is)
{
    const fs_site site = site_with_lanes(1);
    const double off_the_tracks = log_cost(&site, 5, 12, EAST);
    ck_assert_double_gt(off_the_tracks, 3);
    EXPECT_NEAR(log_cost(&site, 5, 4, EAST), 0, 1e-4);
    EXPECT_NEAR(log_cost(&site, 5, 7, WEST), 0, 1e-4);
    EXPECT_NEAR(log_cost(&site, 5, 5, EAST), off_the_tracks, 1e-4);
    ck_assert_double_gt(log_cost(&site, 5, 4, WEST), 0.8 * off_the_tracks);
    ck_assert_double_gt(log_cost(&site, 5, 4, SOUTH), 0.8 * off_the_tracks);

    ck_assert_double_lt(log_cost(&site, 15, 4, EAST), 0.25 * off_the_tracks);
    ck_assert_double_lt(log_cost(&site, 15, 4, SOUTH), 0.25 * off_the_tracks);

    const fs_site half = site_with_lanes(0.5);
    EXPECT_NEAR(log_cost(&half, 5, 12, EAST), off_the_tracks / 2, 1e-4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_lane_is_cheap_one_way_however_busy_it_is);
}
