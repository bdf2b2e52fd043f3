/**
 * Readers and writers of files. They are in a second library, libforesim-formats, which a host does
 * not need if it passes its own arrays.
 *
 * Error messages begin with the file's path, and give the line or field at fault. The handles here
 * take memory from malloc, as their parsers do. Rooms take memory from the context's allocator.
 */
#ifndef FORESIM_FORMATS_H
#define FORESIM_FORMATS_H

#include <foresim/base.h>
#include <foresim/env.h>
#include <foresim/planner.h>
#include <foresim/robot.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Maps ---- */

typedef struct foresim_map foresim_map;

typedef struct foresim_map_contents {
    uint32_t struct_size;
    uint32_t width, height;

    /**
     * 1 for a ROS map: row 0 is the bottom, and the centre of cell (x, y) lies at
     * origin + R(yaw) ((x + 0.5) resolution, (y + 0.5) resolution). 0 for a Moving AI map: row 0 is
     * the top, positions are in cells, the resolution is 1 and the origin is 0.
     */
    uint32_t in_metres;
    double resolution, origin_x, origin_y, origin_yaw;

    uint64_t free, occupied, unknown, graded; /**< Counts of cells at 0, 100, -1, and 1 to 99. */
    const int8_t *occupancy;                  /**< [height][width], as in ROS's OccupancyGrid. */
} foresim_map_contents;

/**
 * Read a ROS map (.yaml or .yml, with its image) or a Moving AI map (.map).
 *
 * A side may have 65,536 cells, and the map 268,435,456.
 */
FORESIM_API foresim_status foresim_map_read(const char *path, foresim_map **map);
FORESIM_API void foresim_map_destroy(foresim_map *map);

/** The map's size, frame and cells. The pointer is valid as long as `map` exists. */
FORESIM_API const foresim_map_contents *foresim_map_get_contents(const foresim_map *map);

/** The `index`th warning about the file, to show to the user; NULL past the last. */
FORESIM_API const char *foresim_map_notice(const foresim_map *map, size_t index);

/** 1 if the file says that its cells from 1 to 99 are costs; 0 if they are occupancies. */
FORESIM_API uint32_t foresim_map_holds_costs(const foresim_map *map);

/**
 * Fill `config` as its `_init` does, but with the size, encoding and frame of this map. If the map
 * holds costs, `occupied_from` is 100.
 */
FORESIM_API foresim_status foresim_map_plan_config(const foresim_map *map,
                                                   foresim_plan_config *config, size_t size);

/** Prepare `contents` for foresim_map_write: in metres, at a resolution of 1, with no cells. */
FORESIM_API foresim_status foresim_map_contents_init(foresim_map_contents *contents, size_t size);

/**
 * Write a ROS map: `yaml_path`, which ends in .yaml or .yml, and a .pgm of the same stem beside it.
 *
 * foresim_map_read and Nav2 give back the same cells, resolution and origin. If `in_metres` is 0,
 * row 0 is drawn at the top, so the rows are read back in reverse order. The counts in `contents`
 * are ignored. A failed write leaves earlier files whole.
 *
 * An existing .pgm is replaced only if it belongs to the map at `yaml_path`, and to no other map in
 * that folder.
 *
 * @return FORESIM_ERROR_IO if a file cannot be written, or the .pgm may not be replaced.
 */
FORESIM_API foresim_status foresim_map_write(const char *yaml_path,
                                             const foresim_map_contents *contents);

/** As foresim_map_write, but the file says that its cells are costs, so only 100 is a wall. */
FORESIM_API foresim_status foresim_map_write_costs(const char *yaml_path,
                                                   const foresim_map_contents *contents);

/* ---- Scenarios ---- */

typedef struct foresim_scenario foresim_scenario;

/** A start and a goal, as (column, row from the top). They may lie outside the map. */
typedef struct foresim_scenario_row {
    uint32_t struct_size;
    uint32_t line;          /**< In the file, from 1. */
    uint32_t width, height; /**< Of the map that the row was made for. */
    int32_t from_x, from_y, to_x, to_y;
    double length; /**< Of the shortest route, as the file lists it. */
} foresim_scenario_row;

/** Read a Moving AI .scen file of version 1, with at least one row and at most 64 MiB. */
FORESIM_API foresim_status foresim_scenario_read(const char *path, foresim_scenario **scenario);
FORESIM_API void foresim_scenario_destroy(foresim_scenario *scenario);

FORESIM_API size_t foresim_scenario_count(const foresim_scenario *scenario);

/** The `index`th row, or NULL past the last. Valid as long as `scenario` exists. */
FORESIM_API const foresim_scenario_row *foresim_scenario_get(const foresim_scenario *scenario,
                                                             size_t index);

/* ---- Trips ---- */

typedef struct foresim_trip_list foresim_trip_list;

/** A start and a goal, in the map's units. They may lie outside the map. */
typedef struct foresim_trip_row {
    uint32_t struct_size;
    uint32_t line;                     /**< In the file, from 1. */
    double from_x, from_y, to_x, to_y; /**< All finite. */
    double from_yaw, to_yaw;           /**< In radians, or NaN where the file gives none. */
} foresim_trip_row;

/**
 * Read a CSV file with the columns from_x, from_y, to_x and to_y, and optionally from_yaw and
 * to_yaw. It has at least one row and at most 64 MiB.
 *
 * The file may be as a spreadsheet saves it: with a title, empty rows, other columns, semicolons or
 * tabs, decimal commas and any letter case.
 */
FORESIM_API foresim_status foresim_trip_list_read(const char *path, foresim_trip_list **list);
FORESIM_API void foresim_trip_list_destroy(foresim_trip_list *list);

FORESIM_API size_t foresim_trip_list_count(const foresim_trip_list *list);

/** The `index`th row, or NULL past the last. Valid as long as `list` exists. */
FORESIM_API const foresim_trip_row *foresim_trip_list_get(const foresim_trip_list *list,
                                                          size_t index);

/* ---- Pose logs ---- */

/** The positions that robots or people passed through, as one or more runs. */
typedef struct foresim_pose_log foresim_pose_log;

/**
 * Read a text table of at most 1 GiB, and find its position, time and run columns by their names.
 *
 * Rows without a position are skipped, with a notice. At least one pose must remain.
 */
FORESIM_API foresim_status foresim_pose_log_read(const char *path, foresim_pose_log **log);

/**
 * Read a log from the columns that the caller chooses.
 *
 * `columns` is "X,Y[,T[,RUN]]", each a name or a number from 1, or NULL to find them all. T may be
 * "SECONDS+NANOSECONDS", and RUN may join two columns likewise. A T or RUN that is left out is
 * found by its name, and "-" means that there is none.
 */
FORESIM_API foresim_status foresim_pose_log_read_columns(const char *path, const char *columns,
                                                         foresim_pose_log **log);
FORESIM_API void foresim_pose_log_destroy(foresim_pose_log *log);

/** The number of poses, in all runs together. */
FORESIM_API size_t foresim_pose_log_count(const foresim_pose_log *log);

/**
 * [count][x, y], all finite, and in metres if the header gives a unit. Lives as long as `log`.
 *
 * Runs follow each other in the order in which they first appear. A run's poses are in the order
 * of their times, or of the file if it has no times.
 */
FORESIM_API const double *foresim_pose_log_positions(const foresim_pose_log *log);

/** [count] seconds, or NULL if the log has no times. Lives as long as `log`. */
FORESIM_API const double *foresim_pose_log_times(const foresim_pose_log *log);

/** The number of runs: one for each value of the run column, and for each restart of a clock. */
FORESIM_API size_t foresim_pose_log_run_count(const foresim_pose_log *log);

/** [run count] numbers of poses, each at least 1. Lives as long as `log`. */
FORESIM_API const size_t *foresim_pose_log_run_sizes(const foresim_pose_log *log);

/** The columns that were read, as "X,Y,T,RUN" with "-" for none. Lives as long as `log`. */
FORESIM_API const char *foresim_pose_log_columns(const foresim_pose_log *log);

/** The `index`th thing about the file that its user should be told, or NULL past the last. */
FORESIM_API const char *foresim_pose_log_notice(const foresim_pose_log *log, size_t index);

/* ---- Rooms ---- */

/**
 * Read a `foresim-room/1` JSON file of at most 64 MiB; or a ProcTHOR house, which needs the file
 * asset_sizes.csv beside it.
 */
FORESIM_API foresim_status foresim_room_read(foresim_context *context, const char *path,
                                             foresim_room **room);

/** A room's kind or split as files spell it, or NULL if the number is out of range. */
FORESIM_API const char *foresim_room_kind_name(uint32_t kind);
FORESIM_API const char *foresim_room_split_name(uint32_t split);

typedef struct foresim_room_set foresim_room_set;

/** Read each `.json` file in `folder`, in order of name. There must be at least one. */
FORESIM_API foresim_status foresim_room_set_read(foresim_context *context, const char *folder,
                                                 foresim_room_set **set);
FORESIM_API void foresim_room_set_destroy(foresim_room_set *set);

/** The rooms, as foresim_env_create_objectnav takes them; 0 and NULL for a NULL set. */
FORESIM_API size_t foresim_room_set_count(const foresim_room_set *set);
FORESIM_API foresim_room *const *foresim_room_set_rooms(const foresim_room_set *set);

/* ---- Episodes ---- */

typedef struct foresim_episode_list foresim_episode_list;

/**
 * Read a CSV file of at most 64 MiB with the columns room, x, z, rotation, horizon and target.
 *
 * Room names are looked up in `rooms`. The file may be as a spreadsheet saves it: with a title,
 * empty rows, semicolons or tabs, decimal commas and any letter case.
 */
FORESIM_API foresim_status foresim_episode_list_read(const char *path, foresim_room *const *rooms,
                                                     size_t room_count,
                                                     foresim_episode_list **list);
FORESIM_API void foresim_episode_list_destroy(foresim_episode_list *list);

FORESIM_API size_t foresim_episode_list_count(const foresim_episode_list *list);

/** The `index`th episode and its line in the file, or NULL and 0 past the last. */
FORESIM_API const foresim_episode *foresim_episode_list_get(const foresim_episode_list *list,
                                                            size_t index);
FORESIM_API size_t foresim_episode_list_line(const foresim_episode_list *list, size_t index);

/**
 * Read the same file as searches for a foresim_robot. Targets are looked up among the classes of
 * `mapper`, a rotation may be any angle, and no horizon is needed. Each errand's seed is 0.
 */
FORESIM_API foresim_status foresim_episode_list_read_errands(const char *path,
                                                             foresim_room *const *rooms,
                                                             size_t room_count,
                                                             const foresim_mapper *mapper,
                                                             foresim_episode_list **list);

/** The `index`th errand, or NULL past the last. A list holds errands or episodes, never both. */
FORESIM_API const foresim_errand *foresim_episode_list_get_errand(const foresim_episode_list *list,
                                                                  size_t index);

/* ---- Grid-world data ---- */

typedef struct foresim_grid_data foresim_grid_data;

/** The contents of a data file. Every cell named lies inside its map, and every goal is free. */
typedef struct foresim_grid_problems {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t moves;   /**< From the metadata `moves`, or 8. */
    uint32_t corners; /**< From the metadata `corners`, or FORESIM_CORNERS_ALLOW. */
    uint32_t map_count;
    uint64_t sample_count;         /**< Demonstrated steps; may be 0. */
    const uint8_t *obstacles;      /**< [maps][height][width] */
    const int32_t *goals;          /**< [maps][2] */
    const int32_t *starts;         /**< [maps][2], or NULL. */
    const int32_t *sample_maps;    /**< [samples] */
    const int32_t *sample_cells;   /**< [samples][2] */
    const int32_t *sample_actions; /**< [samples] */
} foresim_grid_problems;

/**
 * Read a safetensors file with the tensors `obstacles` and `goal`. It may also have `start`, and
 * demonstrations in `sample_map`, `sample_cell` and `sample_action`. Each tensor may be BOOL, U8,
 * I32 or I64.
 */
FORESIM_API foresim_status foresim_grid_data_read(foresim_context *context, const char *path,
                                                  foresim_grid_data **data);
FORESIM_API void foresim_grid_data_destroy(foresim_grid_data *data);

/** The pointer is valid as long as `data` exists. */
FORESIM_API const foresim_grid_problems *foresim_grid_data_problems(const foresim_grid_data *data);

/* ---- Images ---- */

/**
 * Read a PNG, JPEG, BMP or Netpbm image to `pixels`, [height][width][red, green, blue], from the
 * top. With NULL and 0, only check the file and give its size.
 */
FORESIM_API foresim_status foresim_image_read(const char *path, uint8_t *pixels, size_t capacity,
                                              uint32_t *width, uint32_t *height);

/**
 * The same for an image of labels, [height][width]: the indexes of a palette PNG, or the values of
 * a grey PNG of up to 8 bits.
 */
FORESIM_API foresim_status foresim_image_read_labels(const char *path, uint8_t *pixels,
                                                     size_t capacity, uint32_t *width,
                                                     uint32_t *height);

/**
 * Write `rgb`, [height][width][3], as a PNG file. Each side is 1 to 16,384.
 *
 * A failed write leaves an earlier file whole.
 */
FORESIM_API foresim_status foresim_image_write_png(const char *path, const uint8_t *rgb,
                                                   size_t length, uint32_t width, uint32_t height);

#ifdef __cplusplus
}
#endif

#endif
