/*
 * The mapper handle. One step, in step.c:
 *
 *     odometry, scan -> a pose, by scan matching -> the occupancy grid
 *     detections     -> landmarks, and the cells that the camera has viewed
 *     a decision     -> a goal and a route: to a target that has been seen, or to the best place
 *     the route      -> the next move
 *
 * Most steps need no new decision. Lengths are in cells unless a comment says metres.
 */
#ifndef FS_MAPPER_CONTINUOUS_MAPPER_H
#define FS_MAPPER_CONTINUOUS_MAPPER_H

#include "mapper/continuous/notes.h"
#include "mapper/continuous/predictor.h"
#include "mapper/continuous/scan.h"
#include "mapper/continuous/travel.h"

#define FS_FARTHEST_POSE 1e9 /* Metres or radians. */

enum {
    FS_GOAL_NONE,
    FS_GOAL_VIEW,     /* Get a cell into the camera's view, from near enough. */
    FS_GOAL_FRONTIER, /* Drive toward a cell until the laser has seen beyond it. */
    FS_GOAL_TARGET    /* Get within reach of a landmark, and see it from there. */
};

typedef struct fs_goal {
    uint32_t kind;
    uint32_t cell;
    fs_point point;
    double chance;
    double sight;  /* For a view: how near is near enough. */
    double facing; /* For a frontier: the yaw that faces the unseen ground. */
} fs_goal;

/* What belongs to one search. All zero at its start. */
typedef struct fs_search_state {
    fs_goal goal;
    fs_point decided_at; /* Where the robot was when the costs of travel were found. */
    fs_box decided_on;   /* The cells that were known then. */
    uint32_t round;      /* How often it has run out of places, and begun to look more closely. */
    uint32_t steps;
    bool is_found;
    bool inherits_views; /* It began on a map whose views may be out of date. */

    /* The latest waypoint, and the pose from which it was chosen. */
    bool has_waypoint;
    fs_point waypoint;
    fs_vantage steered_from;

    uint32_t looks; /* At the target, from `looked_from`. */
    fs_point looked_from;

    /* The robot is stuck if it turns and drives a long way without leaving `headway_at`. */
    fs_point headway_at;
    double effort;

    /* The steps in a row that it has faced its waypoint from this pose of its odometry. */
    uint32_t pushes;
    fs_point pushed_at;

    uint32_t idle_steps; /* In a row, that ended with no move to advise. */
} fs_search_state;

/* What a reset forgets, apart from the arrays. */
typedef struct fs_mapper_state {
    fs_occupancy_state grid;
    fs_point offset; /* In metres: where the grid's middle lies in the map's frame. */
    bool has_pose;   /* `odometry` holds the host's last pose. */
    double odometry[3];
    fs_vantage faded_at; /* The last view that counted against landmarks. */
    uint32_t landmark_count;
    uint32_t looked_back_at; /* The step up to which a trainer has learned from the map. */
    uint64_t decisions;
    fs_search_state search;
} fs_mapper_state;

struct foresim_mapper {
    fs_object object;
    const foresim_predictor *predictor;
    foresim_mapper_config config;
    fs_class_names names;
    int32_t *class_of; /* [names.count]: the predictor's index of each class, or -1. */
    int32_t target;    /* -1 for none. */

    fs_mapper_state state;
    fs_occupancy_shape shape;
    fs_occupancy_grid grid;
    fs_landmarks landmarks;
    fs_notes notes;

    /* As of the latest step, or the latest decision. */
    fs_scan scan;
    fs_travel travel;
    fs_places places;
    real *log_chances; /* [places] */
    fs_spatial_scratch head;
};

static inline fs_point fs_mapper_position(const foresim_mapper *mapper)
{
    return (fs_point){mapper->state.grid.x, mapper->state.grid.y};
}

static inline fs_point fs_landmark_position(const fs_landmark *landmark)
{
    return (fs_point){(double)landmark->x, (double)landmark->y};
}

static inline double fs_mapper_distance(const foresim_mapper *mapper, fs_point point)
{
    return fs_distance(fs_mapper_position(mapper), point);
}

/* The yaw that faces a point. */
static inline double fs_mapper_yaw_to(const foresim_mapper *mapper, fs_point point)
{
    return atan2(point.y - mapper->state.grid.y, point.x - mapper->state.grid.x);
}

/* The turn that gives a yaw. */
static inline double fs_mapper_turn_to(const foresim_mapper *mapper, double yaw)
{
    return fs_wrapped(yaw - fs_yaw_of(&mapper->state.grid));
}

static inline double fs_mapper_cells(const foresim_mapper *mapper, double metres)
{
    return metres / mapper->config.cell_size;
}

/* The predictor's target for one of the mapper's classes, or for -1. */
size_t fs_mapper_head_target(const foresim_mapper *mapper, int32_t class_index);

/* How near the camera must come to detect the target, in this round of the search. */
double fs_mapper_range(const foresim_mapper *mapper);

/* From the grid to the frame of the host's latest pose. */
fs_point fs_mapper_to_host(const foresim_mapper *mapper, fs_point point);

/* Give the dismissed, impassable and felt cells, and the targets tried, another chance. */
void fs_mapper_reconsider(foresim_mapper *mapper);

/* Forget the map and all that is on it, but not the target. */
void fs_mapper_forget(foresim_mapper *mapper);

/*
 * Forget the map, and make room in the middle of the grid for one of `width` by `height` cells,
 * whose corner of least x and y is `corner`, in metres. `box` gets its cells. If it does not fit,
 * nothing changes.
 */
foresim_status fs_mapper_begin_map(foresim_mapper *mapper, fs_point corner, double width,
                                   double height, fs_box *box);

/* Scroll the map if the robot is near its edge. */
void fs_mapper_make_room(foresim_mapper *mapper);

#endif
