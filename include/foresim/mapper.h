/**
 * Searching for an object with a laser, odometry and an object detector.
 *
 * A mapper is one robot's memory. At each step it adds the robot's senses to a map, imagines where
 * on that map the target will be seen from, and says where to go next. A predictor holds the
 * weights that do the imagining, and all threads can share it. hindsight.h trains one.
 *
 * Lengths are in metres. Angles are in radians and run counterclockwise, from +x for a yaw and from
 * straight ahead for a bearing, as in ROS.
 */
#ifndef FORESIM_MAPPER_H
#define FORESIM_MAPPER_H

#include <foresim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Predictors ---- */

typedef struct foresim_predictor foresim_predictor;

typedef struct foresim_predictor_config {
    uint32_t struct_size;
    uint32_t class_count; /**< 1 to 1024. */

    /**
     * [class_count]: the kinds of object, such as "Sofa", in at most 63 bytes each. Two names are
     * the same if they differ only in letter case, spaces, hyphens and underscores.
     */
    const char *const *class_names;
    uint64_t seed; /**< For the first weights. Default 0. */
} foresim_predictor_config;

FORESIM_API foresim_status foresim_predictor_config_init(foresim_predictor_config *config,
                                                         size_t size);

/** Create an untrained predictor. It finds all places about equally likely. */
FORESIM_API foresim_status foresim_predictor_create(foresim_context *context,
                                                    const foresim_predictor_config *config,
                                                    foresim_predictor **predictor);

/** These four work as the planner's load and save calls do. */
FORESIM_API foresim_status foresim_predictor_load(foresim_context *context, const void *bytes,
                                                  size_t size, foresim_predictor **predictor);
FORESIM_API foresim_status foresim_predictor_load_file(foresim_context *context, const char *path,
                                                       foresim_predictor **predictor);
FORESIM_API foresim_status foresim_predictor_save(const foresim_predictor *predictor, void *bytes,
                                                  size_t capacity, size_t *size);
FORESIM_API foresim_status foresim_predictor_save_file(const foresim_predictor *predictor,
                                                       const char *path);

FORESIM_API void foresim_predictor_destroy(foresim_predictor *predictor);

/** Get the classes. Their names live as long as the predictor. A loaded predictor's `seed` is 0. */
FORESIM_API foresim_status foresim_predictor_get_config(const foresim_predictor *predictor,
                                                        foresim_predictor_config *config,
                                                        size_t size);

/** All the weights, in the order of a trainer's gradient. The count is 0 for NULL. */
FORESIM_API size_t foresim_predictor_weight_count(const foresim_predictor *predictor);
FORESIM_API foresim_status foresim_predictor_get_weights(const foresim_predictor *predictor,
                                                         float *weights, size_t length);
FORESIM_API foresim_status foresim_predictor_set_weights(foresim_predictor *predictor,
                                                         const float *weights, size_t length);

/* ---- Mappers ---- */

typedef struct foresim_mapper foresim_mapper;

/** How a mapper chooses where to look. All but the first are baselines. */
enum {
    FORESIM_SEARCH_IMAGINE = 0, /**< The predictor's chance, traded against distance. */
    FORESIM_SEARCH_BLIND = 1,   /**< The same, but the predictor is not told what the target is. */
    FORESIM_SEARCH_NEAREST = 2, /**< The nearest place that has not been inspected. */
    FORESIM_SEARCH_UTILITY = 3  /**< The most new ground for the distance: a fixed rule. */
};

typedef struct foresim_mapper_config {
    uint32_t struct_size;
    uint32_t strategy; /**< Default FORESIM_SEARCH_IMAGINE. */

    /**
     * With 1, the default, poses are odometry, and the mapper corrects their drift by matching each
     * scan to its map. Give 0 if they are exact, or already corrected by a localiser.
     */
    uint32_t match_scans;

    /** 1 keeps the notes that foresim_trainer_look_back learns from. Default 0. */
    uint32_t take_notes;

    /**
     * The classes that your detector reports, up to 4096, in the order of its indexes. They are
     * matched to the predictor's by name. A class that the predictor lacks can still be searched
     * for, blindly. The default, 0 and NULL, takes the predictor's own classes.
     */
    uint32_t class_count;
    uint32_t reserved;
    const char *const *class_names;

    double radius; /**< Of the robot, with any margin for safety: 0 to 8 cells. Default 0.2. */
    double reach;  /**< How near to the target the robot must get, 0.1 to 100. Default 1. */
    double view; /**< The field of view of a camera that faces ahead, 0.1 to 2 pi. Default pi/2. */
    double laser_x, laser_y; /**< The laser's place: ahead of the centre, and left. Default 0. */
    double cell_size;        /**< Of the map, 0.02 to 1. Default 0.125. */

    /**
     * The side of the square map, 128 to 4096 cells. Default 80. The map follows the robot, and
     * forgets only what no longer fits. A laser is trusted up to a sixth of this.
     */
    double size;
} foresim_mapper_config;

FORESIM_API foresim_status foresim_mapper_config_init(foresim_mapper_config *config, size_t size);

/** Create a mapper with an empty map and no target. `config` may be NULL. */
FORESIM_API foresim_status foresim_mapper_create(foresim_predictor *predictor,
                                                 const foresim_mapper_config *config,
                                                 foresim_mapper **mapper);
FORESIM_API void foresim_mapper_destroy(foresim_mapper *mapper);

/** The index of one of the mapper's classes, or -1. */
FORESIM_API int32_t foresim_mapper_class_index(const foresim_mapper *mapper, const char *name);

/** Forget the map, the objects, the notes and the target. */
FORESIM_API foresim_status foresim_mapper_reset(foresim_mapper *mapper);

/**
 * Begin to search for an object of this class. The map is kept, with the objects on it and what has
 * been inspected, so a target that was passed earlier is approached at once. If the target
 * is nowhere else, the search then inspects everything again.
 */
FORESIM_API foresim_status foresim_mapper_search(foresim_mapper *mapper, int32_t target);

/** What a robot senses at one moment. */
typedef struct foresim_senses {
    uint32_t struct_size;
    uint32_t beam_count;      /**< Up to 65,536. */
    uint32_t detection_count; /**< Up to 65,536. */

    /** Give 0 if the detector has not looked since the last step. Default 1. */
    uint32_t has_image;

    double x, y, yaw; /**< The robot's pose, in any fixed frame, such as that of its odometry. */

    /** As in ROS's LaserScan: beam i has the bearing angle_min + i * angle_increment. */
    double angle_min, angle_increment;
    double range_max; /**< How far the laser sees. Default 8. */

    /**
     * [beam_count]. A range of `range_max` or more, such as infinity, met nothing. A beam whose
     * range is NaN, zero or negative is ignored.
     */
    const float *ranges;

    const int32_t *classes; /**< [detection_count]: indexes among the mapper's classes. */

    /**
     * [detection_count][3]: a confidence from 0 to 1, a bearing, and the distance from the robot's
     * centre to the object's near side. If the detector gives no distance, pass NaN or 0.
     */
    const float *detections;
} foresim_senses;

FORESIM_API foresim_status foresim_senses_init(foresim_senses *senses, size_t size);

/** How a search stands. */
enum {
    FORESIM_MAPPER_IDLE = 0,        /**< It has no target, and only maps. */
    FORESIM_MAPPER_SEARCHING = 1,   /**< It is going to look at a likely place. */
    FORESIM_MAPPER_APPROACHING = 2, /**< It has seen a target, and is going there. */
    FORESIM_MAPPER_FOUND = 3,    /**< It saw the target within reach. So until the next search. */
    FORESIM_MAPPER_EXHAUSTED = 4 /**< Nowhere is left to look, unless the map changes. */
};

/** Where to go next. Positions are in the frame of the latest pose. */
typedef struct foresim_advice {
    uint32_t struct_size;
    uint32_t state; /**< A FORESIM_MAPPER_ constant. */

    /**
     * Turn to `yaw`, and drive straight to (x, y). When the robot should only turn, or should stop,
     * (x, y) is where it stands. Keep going until you are within half a cell and 0.1 radians.
     */
    double x, y, yaw;

    double goal_x, goal_y; /**< The place to look at, or the target; else the robot's position. */
    double chance;         /**< That a target is seen from that place; 1 for a target, else 0. */
} foresim_advice;

/**
 * Add one moment's senses to the map, and say where to go next. Call it at any rate, as long as the
 * robot moves less than about 0.5 m and 45 degrees between calls. It allocates nothing.
 */
FORESIM_API foresim_status foresim_mapper_step(foresim_mapper *mapper, const foresim_senses *senses,
                                               foresim_advice *advice, size_t size);

/**
 * Write the route from the robot toward its goal to `points`, [count][2], in the frame of the
 * latest pose. `capacity` counts doubles. With NULL and 0, only count.
 */
FORESIM_API foresim_status foresim_mapper_route(const foresim_mapper *mapper, double *points,
                                                size_t capacity, size_t *count);

/* ---- A mapper's map ---- */

/**
 * The part of the map that has been seen. The map's frame is that of the first pose, and later
 * poses drift away from it.
 */
typedef struct foresim_mapper_extent {
    uint32_t struct_size;
    uint32_t width, height; /**< In cells; 0 before the first step. */
    uint32_t object_count;
    double cell_size;
    double origin_x, origin_y; /**< The corner of cell (0, 0) that has the least x and y. */
    double x, y, yaw;          /**< The robot's pose on the map. */
} foresim_mapper_extent;

FORESIM_API foresim_status foresim_mapper_get_extent(const foresim_mapper *mapper,
                                                     foresim_mapper_extent *extent, size_t size);

/** The layers of a map. */
enum {
    FORESIM_LAYER_OCCUPANCY = 0, /**< 0 is free, 1 blocked, and -1 unseen. */
    FORESIM_LAYER_INSPECTED = 1, /**< 1 where the camera came near enough to detect the target. */

    /** The imagined map: the chance of seeing a target from each place or beyond it; else 0. */
    FORESIM_LAYER_CHANCE = 2
};

/** Copy a layer to `values`, [height][width]. Row 0 has the least y. */
FORESIM_API foresim_status foresim_mapper_read(const foresim_mapper *mapper, uint32_t layer,
                                               float *values, size_t length);

/** The objects that have been confirmed: `classes`, [object_count], and their (x, y) on the map. */
FORESIM_API foresim_status foresim_mapper_objects(const foresim_mapper *mapper, int32_t *classes,
                                                  size_t count, double *positions,
                                                  size_t positions_length);

/**
 * Start from a floor plan, in place of the mapper's own map. Nothing on it has been inspected. The
 * next pose must be in the plan's frame.
 *
 * @param cells [height][width], as in ROS's OccupancyGrid: -1 is unknown, and 0 to 100 is the
 * chance of an obstacle. Row 0 has the least y.
 * @param origin The x, y and yaw of the corner of cell (0, 0).
 */
FORESIM_API foresim_status foresim_mapper_set_map(foresim_mapper *mapper, const int8_t *cells,
                                                  size_t length, uint32_t width, double resolution,
                                                  const double origin[3]);

/** Save the map, with its objects and what has been inspected, as the predictor's calls do. */
FORESIM_API foresim_status foresim_mapper_save(const foresim_mapper *mapper, void *bytes,
                                               size_t capacity, size_t *size);
FORESIM_API foresim_status foresim_mapper_save_file(const foresim_mapper *mapper, const char *path);

/** Start from a map that a mapper saved. The next pose must be in that map's frame. */
FORESIM_API foresim_status foresim_mapper_restore(foresim_mapper *mapper,
                                                  const foresim_archive *map);

#ifdef __cplusplus
}
#endif

#endif
