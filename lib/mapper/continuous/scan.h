/* One laser scan, and what it does to an occupancy grid. Lengths are in cells. */
#ifndef FS_MAPPER_CONTINUOUS_SCAN_H
#define FS_MAPPER_CONTINUOUS_SCAN_H

#include "mapper/occupancy_grid.h"

#include <foresim/mapper.h>

enum {
    FS_MOST_BEAMS = 65536,
    FS_MOST_HITS = 3 /* Of a cell: so many scans must see through a lasting obstacle to clear it. */
};

/* In the robot's frame: x is ahead, and y is to the left. */
typedef struct fs_beam {
    float x, y;   /* Its direction. */
    float length; /* 0 if the beam tells nothing. */
    bool is_hit;  /* It ends on an obstacle. */
} fs_beam;

typedef struct fs_scan {
    fs_point laser; /* In the robot's frame. */
    double angle_min, angle_increment;
    size_t count;
    fs_beam *beams; /* [FS_MOST_BEAMS] */
} fs_scan;

/* From the robot's frame to the grid's. */
typedef struct fs_transform {
    fs_point origin;
    double cosine, sine;
} fs_transform;

/* The grid's headings run clockwise from +y, and a yaw runs counterclockwise from +x. */
static inline double fs_yaw_of(const fs_occupancy_state *state)
{
    return FS_QUARTER_TURN - state->heading;
}

static inline void fs_set_yaw(fs_occupancy_state *state, double yaw)
{
    state->heading = fs_wrapped(FS_QUARTER_TURN - yaw);
}

static inline fs_transform fs_robot_frame(const fs_occupancy_state *state)
{
    return (fs_transform){{state->x, state->y}, sin(state->heading), cos(state->heading)};
}

static inline fs_point fs_turned(const fs_transform *placement, fs_point v)
{
    return (fs_point){placement->cosine * v.x - placement->sine * v.y,
                      placement->sine * v.x + placement->cosine * v.y};
}

static inline fs_point fs_placed(const fs_transform *placement, fs_point point)
{
    const fs_point turned = fs_turned(placement, point);
    return (fs_point){placement->origin.x + turned.x, placement->origin.y + turned.y};
}

/* Where a beam ends, in the robot's frame. */
static inline fs_point fs_beam_end(const fs_scan *scan, const fs_beam *beam)
{
    return (fs_point){scan->laser.x + (double)(beam->length * beam->x),
                      scan->laser.y + (double)(beam->length * beam->y)};
}

/* Take the host's ranges. No beam is longer than `longest`. */
void fs_scan_read(fs_scan *scan, const foresim_senses *senses, double cell_size, double longest);

/* How far the beams on both sides of a bearing get; 0 if they tell nothing. */
double fs_scan_length_at(const fs_scan *scan, double bearing);

/* Mark the cells that the beams cross as open, and those where they end as blocked. */
void fs_scan_draw(const fs_scan *scan, const fs_occupancy_grid *grid);

#endif
