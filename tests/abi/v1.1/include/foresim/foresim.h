/* The interface of version 1.1, without its comments. It never changes. */
#ifndef FORESIM_FORESIM_H
#define FORESIM_FORESIM_H

#include <stddef.h>
#include <stdint.h>

typedef int32_t foresim_status;
enum {
    FORESIM_OK = 0,
    FORESIM_NO_ROUTE = 1,
    FORESIM_IN_PROGRESS = 2,
    FORESIM_START_BLOCKED = 3,
    FORESIM_GOAL_BLOCKED = 4,
    FORESIM_START_OUTSIDE = 5,
    FORESIM_GOAL_OUTSIDE = 6,
    FORESIM_ERROR_ARGUMENT = -1,
    FORESIM_ERROR_MEMORY = -2,
    FORESIM_ERROR_IO = -3,
    FORESIM_ERROR_FORMAT = -4,
    FORESIM_ERROR_STATE = -5,
    FORESIM_ERROR_NUMERIC = -6,
    FORESIM_ERROR_UNSOLVABLE = -7,
    FORESIM_ERROR_UNSUPPORTED = -8
};
enum {
    FORESIM_ALL_SLOTS = -1,
    FORESIM_NO_ACTION = -1
};
enum {
    FORESIM_RUNNING = 0,
    FORESIM_SUCCESS = 1,
    FORESIM_FAILURE = 2,
    FORESIM_TIMEOUT = 3,
    FORESIM_SUCCESS_AT_LIMIT = 4
};
enum {
    FORESIM_CORNERS_FORBID = 0,
    FORESIM_CORNERS_ALLOW = 1
};
const char *foresim_version(void);
const char *foresim_status_name(foresim_status status);
const char *foresim_last_error(void);
void foresim_set_last_error(const char *message);
typedef struct foresim_context foresim_context;
enum {
    FORESIM_CPU_BEST = 0,
    FORESIM_CPU_PLAIN = 1,
    FORESIM_CPU_SSE2 = 2,
    FORESIM_CPU_AVX2 = 3,
    FORESIM_CPU_AVX512 = 4,
    FORESIM_CPU_NEON = 5,
    FORESIM_CPU_WASM = 6
};
enum {
    FORESIM_PRODUCTS_AUTO = 0,
    FORESIM_PRODUCTS_OWN = 1,
    FORESIM_PRODUCTS_BLIS = 2
};
typedef void (*foresim_task)(void *argument, size_t index);
typedef struct foresim_context_config {
    uint32_t struct_size;
    uint32_t threads;
    uint32_t cpu;
    uint32_t products;
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void (*parallel_for)(void *user, foresim_task task, void *argument, size_t count);
    void *user;
} foresim_context_config;
foresim_status foresim_context_config_init(foresim_context_config *config, size_t size);
foresim_status foresim_context_create(const foresim_context_config *config,
                                      foresim_context **context);
void foresim_context_destroy(foresim_context *context);
const char *foresim_context_cpu(const foresim_context *context);
uint64_t foresim_seed(uint64_t seed, uint64_t stream);
typedef struct foresim_archive foresim_archive;
typedef struct foresim_tensor {
    uint32_t struct_size;
    uint32_t rank;
    uint64_t shape[8];
    uint64_t bytes;
    const char *dtype;
    const void *data;
} foresim_tensor;
foresim_status foresim_archive_load(foresim_context *context, const void *bytes, size_t size,
                                    foresim_archive **archive);
foresim_status foresim_archive_load_file(foresim_context *context, const char *path,
                                         foresim_archive **archive);
void foresim_archive_destroy(foresim_archive *archive);
const char *foresim_archive_key(const foresim_archive *archive, size_t index);
const char *foresim_archive_value(const foresim_archive *archive, const char *key);
const char *foresim_archive_name(const foresim_archive *archive, size_t index);
foresim_status foresim_archive_tensor(const foresim_archive *archive, const char *name,
                                      foresim_tensor *tensor, size_t size);
typedef struct foresim_gridworld foresim_gridworld;
typedef struct foresim_gridworld_config {
    uint32_t struct_size;
    uint32_t width;
    uint32_t height;
    uint32_t moves;
    uint32_t corners;
    uint32_t max_obstacles;
} foresim_gridworld_config;
foresim_status foresim_gridworld_config_init(foresim_gridworld_config *config, size_t size);
foresim_status foresim_gridworld_create(foresim_context *context,
                                        const foresim_gridworld_config *config,
                                        foresim_gridworld **world);
void foresim_gridworld_destroy(foresim_gridworld *world);
foresim_status foresim_gridworld_generate(foresim_gridworld *world, uint64_t seed,
                                          uint8_t *obstacles, size_t length, int32_t goal[2],
                                          int32_t start[2]);
foresim_status foresim_gridworld_set(foresim_gridworld *world, const uint8_t *obstacles,
                                     size_t length, int32_t goal_x, int32_t goal_y);
foresim_status foresim_gridworld_expert(const foresim_gridworld *world, uint8_t *move_sets,
                                        size_t length);
typedef struct foresim_rollout {
    uint32_t struct_size;
    uint32_t outcome;
    uint32_t solvable;
    uint32_t cell_count;
    double length;
    double shortest;
} foresim_rollout;
foresim_status foresim_gridworld_rollout(const foresim_gridworld *world, const uint8_t *moves,
                                         size_t length, int32_t x, int32_t y, int32_t *cells,
                                         size_t capacity, foresim_rollout *rollout, size_t size);
typedef struct foresim_room foresim_room;
enum {
    FORESIM_ROOM_KITCHEN = 0,
    FORESIM_ROOM_LIVING_ROOM = 1,
    FORESIM_ROOM_BEDROOM = 2,
    FORESIM_ROOM_BATHROOM = 3,
    FORESIM_ROOM_HOUSE = 4
};
enum {
    FORESIM_SPLIT_TRAIN = 0,
    FORESIM_SPLIT_VAL = 1,
    FORESIM_SPLIT_TEST = 2
};
enum {
    FORESIM_OBJECT_MOVABLE = 1,
    FORESIM_OBJECT_SOLID = 2
};
typedef struct foresim_room_contents {
    uint32_t struct_size;
    uint32_t kind;
    uint32_t split;
    uint32_t cell_count;
    uint32_t object_count;
    uint32_t wall_count;
    double grid_step;
    double camera_height;
    const char *name;
    const int32_t *cells;
    const char *const *object_types;
    const double *object_boxes;
    const uint32_t *object_flags;
    const double *walls;
} foresim_room_contents;
foresim_status foresim_room_contents_init(foresim_room_contents *contents, size_t size);
foresim_status foresim_room_create(foresim_context *context, const foresim_room_contents *contents,
                                   foresim_room **room);
foresim_status foresim_room_generate(foresim_context *context, uint32_t kind, uint64_t seed,
                                     foresim_room **room);
foresim_status foresim_room_assemble_house(foresim_context *context, foresim_room *const *rooms,
                                           size_t room_count, uint64_t seed, foresim_room **house);
void foresim_room_destroy(foresim_room *room);
foresim_status foresim_room_get_contents(const foresim_room *room, foresim_room_contents *contents,
                                         size_t size);
const char *foresim_class_name(uint32_t index);
int32_t foresim_class_index(const char *name);
typedef struct foresim_env foresim_env;
enum {
    FORESIM_MOVE_AHEAD = 0,
    FORESIM_ROTATE_LEFT = 1,
    FORESIM_ROTATE_RIGHT = 2,
    FORESIM_LOOK_UP = 3,
    FORESIM_LOOK_DOWN = 4,
    FORESIM_DONE = 5
};
enum {
    FORESIM_SENSOR_DETECTOR = 0,
    FORESIM_SENSOR_NOISY = 1,
    FORESIM_SENSOR_RGB = 2,
    FORESIM_SENSOR_DEPTH = 3,
    FORESIM_SENSOR_NOISY_DEPTH = 4
};
typedef struct foresim_objectnav_config {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t max_steps;
    uint32_t mirror;
    uint32_t rearrange;
    uint32_t sensor;
    uint32_t image_size;
    uint32_t for_mapper;
    float drift;
    float resize;
} foresim_objectnav_config;
foresim_status foresim_objectnav_config_init(foresim_objectnav_config *config, size_t size);
foresim_status foresim_env_create_objectnav(foresim_context *context,
                                            const foresim_objectnav_config *config,
                                            foresim_room *const *rooms, size_t room_count,
                                            foresim_env **env);
typedef struct foresim_gridnav_config {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t width;
    uint32_t height;
    uint32_t moves;
    uint32_t corners;
    uint32_t max_obstacles;
    uint32_t max_steps;
} foresim_gridnav_config;
foresim_status foresim_gridnav_config_init(foresim_gridnav_config *config, size_t size);
foresim_status foresim_env_create_gridnav(foresim_context *context,
                                          const foresim_gridnav_config *config, foresim_env **env);
foresim_status foresim_env_set_difficulty(foresim_env *env, uint32_t moves);
typedef struct foresim_point_mass_config {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t width;
    uint32_t height;
    uint32_t max_obstacles;
    uint32_t max_steps;
    uint32_t scene_count;
    uint32_t reserved;
    uint64_t scene_seed;
} foresim_point_mass_config;
foresim_status foresim_point_mass_config_init(foresim_point_mass_config *config, size_t size);
foresim_status foresim_env_create_point_mass(foresim_context *context,
                                             const foresim_point_mass_config *config,
                                             foresim_env **env);
foresim_status foresim_env_expert_controls(const foresim_env *env, float *controls, size_t length);
void foresim_env_destroy(foresim_env *env);
typedef struct foresim_env_shape {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t observation_size;
    uint32_t goal_size;
    uint32_t action_count;
    uint32_t max_steps;
    const char *layout;
    uint32_t image_width, image_height, image_channels;
    uint32_t detection_count, detection_size, appearance_size;
    uint32_t continuous;
    uint32_t reserved;
} foresim_env_shape;
foresim_status foresim_env_get_shape(const foresim_env *env, foresim_env_shape *shape, size_t size);
foresim_status foresim_env_reset(foresim_env *env, int32_t slot, uint64_t seed);
typedef struct foresim_episode {
    uint32_t struct_size;
    uint32_t room;
    uint32_t target;
    int32_t rotation;
    int32_t horizon;
    uint32_t allow_unsolvable;
    double x, z;
} foresim_episode;
foresim_status foresim_episode_init(foresim_episode *episode, size_t size);
foresim_status foresim_env_start(foresim_env *env, int32_t slot, const foresim_episode *episode);
foresim_status foresim_env_observe(const foresim_env *env, float *observations,
                                   size_t observations_length, uint8_t *masks, size_t masks_length);
foresim_status foresim_env_step(foresim_env *env, const int32_t *actions, float *rewards,
                                uint8_t *outcomes, size_t slots);
foresim_status foresim_env_step_continuous(foresim_env *env, const float *controls,
                                           size_t controls_length, float *rewards,
                                           uint8_t *outcomes, size_t slots);
foresim_status foresim_env_get_pose(const foresim_env *env, int32_t slot, foresim_episode *pose,
                                    size_t size);
foresim_status foresim_env_get_boxes(const foresim_env *env, int32_t slot, double *boxes,
                                     size_t length);
enum {
    FORESIM_LABEL_FLOOR = -1,
    FORESIM_LABEL_WALL = -2,
    FORESIM_LABEL_CEILING = -3
};
foresim_status foresim_env_render(foresim_env *env, int32_t slot, uint32_t width, uint32_t height,
                                  uint8_t *rgb, size_t rgb_length, float *depth,
                                  size_t depth_length, int32_t *labels, size_t labels_length);
typedef struct foresim_result {
    uint32_t struct_size;
    uint32_t outcome;
    uint32_t steps;
    uint32_t shortest;
    double spl;
} foresim_result;
foresim_status foresim_env_get_result(const foresim_env *env, int32_t slot, int32_t *actions,
                                      size_t capacity, foresim_result *result, size_t size);
typedef struct foresim_score {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t episodes;
    uint64_t long_episodes;
    uint64_t unsolvable;
    double success, spl;
    double long_success, long_spl;
} foresim_score;
foresim_status foresim_env_take_score(foresim_env *env, foresim_score *score, size_t size);
size_t foresim_env_snapshot_size(const foresim_env *env);
foresim_status foresim_env_get_snapshot(const foresim_env *env, int32_t slot, void *bytes,
                                        size_t size);
foresim_status foresim_env_set_snapshot(foresim_env *env, int32_t slot, const void *bytes,
                                        size_t size);
typedef struct foresim_imagination foresim_imagination;
typedef struct foresim_imagination_config {
    uint32_t struct_size;
    uint32_t state_size;
    uint32_t goal_size;
    uint32_t key_size;
    uint32_t layer_size;
    uint32_t bottleneck_size;
    uint64_t seed;
} foresim_imagination_config;
foresim_status foresim_imagination_config_init(foresim_imagination_config *config, size_t size);
foresim_status foresim_imagination_create(foresim_context *context,
                                          const foresim_imagination_config *config,
                                          foresim_imagination **imagination);
foresim_status foresim_imagination_load(foresim_context *context, const void *bytes, size_t size,
                                        foresim_imagination **imagination);
foresim_status foresim_imagination_load_file(foresim_context *context, const char *path,
                                             foresim_imagination **imagination);
foresim_status foresim_imagination_save(const foresim_imagination *imagination, void *bytes,
                                        size_t capacity, size_t *size);
foresim_status foresim_imagination_save_file(const foresim_imagination *imagination,
                                             const char *path);
void foresim_imagination_destroy(foresim_imagination *imagination);
foresim_status foresim_imagination_get_config(const foresim_imagination *imagination,
                                              foresim_imagination_config *config, size_t size);
size_t foresim_imagination_weight_count(const foresim_imagination *imagination);
foresim_status foresim_imagination_get_weights(const foresim_imagination *imagination,
                                               float *weights, size_t length);
foresim_status foresim_imagination_set_weights(foresim_imagination *imagination,
                                               const float *weights, size_t length);
foresim_status foresim_imagination_set_tensor(foresim_imagination *imagination, const char *name,
                                              const float *values, size_t length);
foresim_status foresim_imagination_imagine(const foresim_imagination *imagination,
                                           const float *first_state, size_t state_length,
                                           const float *goal, size_t goal_length, float *imagined,
                                           size_t imagined_length);
foresim_status foresim_imagination_attend(const foresim_imagination *imagination,
                                          const float *states, size_t states_length, float *weights,
                                          size_t steps, size_t *subgoal);
typedef struct foresim_planner foresim_planner;
typedef struct foresim_vin_config {
    uint32_t struct_size;
    uint32_t iterations;
    uint32_t features;
    uint32_t channels;
    uint32_t moves;
    uint32_t corners;
    uint32_t move_prior;
    uint32_t coarse_iterations;
    uint32_t transitions;
    uint32_t symmetric;
    uint64_t seed;
} foresim_vin_config;
foresim_status foresim_vin_config_init(foresim_vin_config *config, size_t size);
foresim_status foresim_planner_create_vin(foresim_context *context,
                                          const foresim_vin_config *config,
                                          foresim_planner **planner);
typedef struct foresim_costs_config {
    uint32_t struct_size;
    uint32_t moves;
    uint32_t corners;
    uint32_t hidden;
    uint32_t reach;
    uint32_t channels;
    uint32_t compass;
    uint32_t reserved;
    uint64_t seed;
    double cell_size;
} foresim_costs_config;
foresim_status foresim_costs_config_init(foresim_costs_config *config, size_t size);
foresim_status foresim_planner_create_costs(foresim_context *context,
                                            const foresim_costs_config *config,
                                            foresim_planner **planner);
foresim_status foresim_planner_create_shortest(foresim_context *context, foresim_planner **planner);
typedef struct foresim_front_end_config {
    uint32_t struct_size;
    uint32_t image_channels;
    uint32_t convolution_count;
    uint32_t filters[8];
    uint32_t kernels[8];
    uint32_t pools[8];
    uint32_t reserved;
    uint64_t seed;
} foresim_front_end_config;
foresim_status foresim_front_end_config_init(foresim_front_end_config *config, size_t size);
foresim_status foresim_planner_create_with_front_end(const foresim_planner *original,
                                                     const foresim_front_end_config *config,
                                                     foresim_planner **planner);
foresim_status foresim_planner_get_front_end_config(const foresim_planner *planner,
                                                    foresim_front_end_config *config, size_t size);
foresim_status foresim_planner_load(foresim_context *context, const void *bytes, size_t size,
                                    foresim_planner **planner);
foresim_status foresim_planner_load_file(foresim_context *context, const char *path,
                                         foresim_planner **planner);
foresim_status foresim_planner_save(const foresim_planner *planner, void *bytes, size_t capacity,
                                    size_t *size);
foresim_status foresim_planner_save_file(const foresim_planner *planner, const char *path);
void foresim_planner_destroy(foresim_planner *planner);
foresim_status foresim_planner_get_costs_config(const foresim_planner *planner,
                                                foresim_costs_config *config, size_t size);
foresim_status foresim_planner_get_vin_config(const foresim_planner *planner,
                                              foresim_vin_config *config, size_t size);
size_t foresim_planner_site_count(const foresim_planner *planner);
size_t foresim_planner_weight_count(const foresim_planner *planner);
foresim_status foresim_planner_get_weights(const foresim_planner *planner, float *weights,
                                           size_t length);
foresim_status foresim_planner_set_weights(foresim_planner *planner, const float *weights,
                                           size_t length);
foresim_status foresim_planner_set_tensor(foresim_planner *planner, const char *name,
                                          const float *values, size_t length);
typedef struct foresim_plan foresim_plan;
enum {
    FORESIM_MAP_BINARY = 0,
    FORESIM_MAP_OCCUPANCY = 1,
    FORESIM_MAP_COSTMAP = 2
};
enum {
    FORESIM_ROWS_AUTO = 0,
    FORESIM_ROWS_FROM_TOP = 1,
    FORESIM_ROWS_FROM_BOTTOM = 2
};
enum {
    FORESIM_CORNERS_OF_PLANNER = 2,
    FORESIM_NO_MOVE = 255
};
typedef struct foresim_plan_config {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t encoding;
    uint32_t occupied_from;
    uint32_t enter_unknown;
    uint32_t corners;
    uint32_t rows;
    uint32_t cost_planes;
    uint32_t one_way;
    double resolution, origin_x, origin_y, origin_yaw;
    double radius;
    double graded_weight;
} foresim_plan_config;
foresim_status foresim_plan_config_init(foresim_plan_config *config, size_t size);
foresim_status foresim_plan_create(foresim_planner *planner, const foresim_plan_config *config,
                                   foresim_plan **plan);
void foresim_plan_destroy(foresim_plan *plan);
foresim_status foresim_plan_set_map(foresim_plan *plan, const uint32_t rectangle[4],
                                    const void *cells, size_t length);
foresim_status foresim_plan_set_costs(foresim_plan *plan, const uint32_t rectangle[4],
                                      const float *factors, size_t length);
foresim_status foresim_plan_set_allowed_moves(foresim_plan *plan, const uint32_t rectangle[4],
                                              const uint8_t *masks, size_t length);
foresim_status foresim_plan_set_features(foresim_plan *plan, const uint32_t rectangle[4],
                                         const float *features, size_t length);
foresim_status foresim_plan_set_image(foresim_plan *plan, const float *image, size_t length);
foresim_status foresim_plan_hazards(const foresim_plan *plan, float *hazards, size_t length);
foresim_status foresim_plan_set_goals(foresim_plan *plan, const double *goals, size_t length);
foresim_status foresim_plan_set_trip(foresim_plan *plan, double from_x, double from_y, double to_x,
                                     double to_y);
foresim_status foresim_plan_solve(foresim_plan *plan, uint64_t budget);
foresim_status foresim_plan_goal_status(const foresim_plan *plan);
enum {
    FORESIM_ROUTE_CELLS = 0,
    FORESIM_ROUTE_SMOOTH = 1,
    FORESIM_ROUTE_TURNS = 2
};
foresim_status foresim_plan_route(foresim_plan *plan, double from_x, double from_y, double to_x,
                                  double to_y, uint32_t shape, double *points, size_t capacity,
                                  size_t *count);
foresim_status foresim_plan_routes(foresim_plan *plan, const double *trips, size_t trips_length,
                                   uint32_t shape, double *points, size_t capacity,
                                   int32_t *outcomes, size_t outcomes_length, double *measures,
                                   size_t measures_length, size_t *served);
foresim_status foresim_plan_create_index(foresim_plan *plan, size_t bytes);
foresim_status foresim_plan_update_index(foresim_plan *plan, uint64_t budget);
foresim_status foresim_plan_path(const foresim_plan *plan, double x, double y, double *points,
                                 size_t capacity, size_t *count);
foresim_status foresim_plan_smooth_path(const foresim_plan *plan, double x, double y,
                                        double *points, size_t capacity, size_t *count);
foresim_status foresim_plan_values(const foresim_plan *plan, float *values, size_t length);
foresim_status foresim_plan_moves(const foresim_plan *plan, uint8_t *moves, size_t length);
foresim_status foresim_plan_logits(const foresim_plan *plan, float *logits, size_t length);
foresim_status foresim_plan_sample(const foresim_plan *plan, const double *positions,
                                   size_t positions_length, double *directions,
                                   size_t directions_length, float *values, size_t values_length);
foresim_status foresim_plan_to_cells(const foresim_plan *plan, const double *positions,
                                     int32_t *cells, size_t length);
foresim_status foresim_plan_to_positions(const foresim_plan *plan, const int32_t *cells,
                                         double *positions, size_t length);
enum {
    FORESIM_NO_SITE = -1
};
foresim_status foresim_plan_site(const foresim_plan *plan, int32_t *site);
foresim_status foresim_plan_costs(const foresim_plan *plan, float *costs, size_t length);
foresim_status foresim_plan_path_cost(const foresim_plan *plan, const double *points, size_t length,
                                      double *cost, double *distance);
foresim_status foresim_plan_smooth(const foresim_plan *plan, double *points, size_t length,
                                   size_t *count);
foresim_status foresim_plan_backward(foresim_plan *plan, const float *d_values,
                                     size_t d_values_length, const float *d_logits,
                                     size_t d_logits_length, float *d_factors,
                                     size_t d_factors_length);
typedef struct foresim_policy foresim_policy;
typedef struct foresim_agents foresim_agents;
enum {
    FORESIM_ADAPT_NONE = 0,
    FORESIM_ADAPT_HEAD = 1,
    FORESIM_ADAPT_ALL = 2
};
enum {
    FORESIM_ACTIVATION_RELU = 0,
    FORESIM_ACTIVATION_TANH = 1
};
typedef struct foresim_policy_config {
    uint32_t struct_size;
    uint32_t observation_size;
    uint32_t goal_size;
    uint32_t action_count;
    uint32_t encoder_size;
    uint32_t state_size;
    uint32_t head_size;
    uint32_t imagine;
    uint32_t key_size;
    uint32_t layer_size;
    uint32_t bottleneck_size;
    float imagination_scale;
    uint64_t seed;
    const char *layout;
    uint32_t image_width;
    uint32_t image_height;
    uint32_t image_channels;
    uint32_t convolution_count;
    uint32_t filters[8];
    uint32_t kernels[8];
    uint32_t strides[8];
    uint32_t pools[8];
    uint32_t padded;
    uint32_t context_size;
    uint32_t detection_count;
    uint32_t detection_size;
    uint32_t appearance_size;
    uint32_t node_hidden_size;
    uint32_t node_size;
    uint32_t adaptation;
    uint32_t adaptation_steps;
    uint32_t adaptation_count;
    float adaptation_rate;
    uint32_t reactive;
    uint32_t continuous;
    uint32_t vin_iterations;
    uint32_t vin_channels;
    uint32_t patch_size;
    uint32_t map_size;
    uint32_t cell_millimetres;
    uint32_t ray_count;
    uint32_t ray_degrees;
    uint32_t range_millimetres;
    uint32_t view_degrees;
    uint32_t patience;
    uint32_t reserved;
    uint32_t graph_depth;
    uint32_t has_distances;
    uint32_t activation;
    uint32_t critic_size;
    uint32_t scaling;
    uint32_t branch_count;
    uint32_t branch_sizes[32];
    const char *spaces;
} foresim_policy_config;
foresim_status foresim_policy_config_init(foresim_policy_config *config, size_t size);
foresim_status foresim_policy_create(foresim_context *context, const foresim_policy_config *config,
                                     foresim_policy **policy);
foresim_status foresim_policy_load(foresim_context *context, const void *bytes, size_t size,
                                   foresim_policy **policy);
foresim_status foresim_policy_load_file(foresim_context *context, const char *path,
                                        foresim_policy **policy);
foresim_status foresim_policy_save(const foresim_policy *policy, void *bytes, size_t capacity,
                                   size_t *size);
foresim_status foresim_policy_save_file(const foresim_policy *policy, const char *path);
void foresim_policy_destroy(foresim_policy *policy);
foresim_status foresim_policy_get_config(const foresim_policy *policy,
                                         foresim_policy_config *config, size_t size);
foresim_status foresim_policy_imagination(foresim_policy *policy,
                                          foresim_imagination **imagination);
size_t foresim_policy_weight_count(const foresim_policy *policy);
foresim_status foresim_policy_get_weights(const foresim_policy *policy, float *weights,
                                          size_t length);
foresim_status foresim_policy_set_weights(foresim_policy *policy, const float *weights,
                                          size_t length);
foresim_status foresim_policy_set_tensor(foresim_policy *policy, const char *name,
                                         const float *values, size_t length);
foresim_status foresim_policy_set_action_bounds(foresim_policy *policy, const float *low,
                                                const float *high, size_t length);
typedef struct foresim_agents_config {
    uint32_t struct_size;
    uint32_t slots;
    float temperature;
    uint32_t shuffle;
} foresim_agents_config;
foresim_status foresim_agents_config_init(foresim_agents_config *config, size_t size);
foresim_status foresim_agents_create(foresim_policy *policy, const foresim_agents_config *config,
                                     foresim_agents **agents);
void foresim_agents_destroy(foresim_agents *agents);
foresim_status foresim_agents_reset(foresim_agents *agents, int32_t slot, uint64_t seed);
foresim_status foresim_agents_act(foresim_agents *agents, const float *observations,
                                  size_t observations_length, const uint8_t *masks,
                                  size_t masks_length, int32_t *actions, size_t actions_length);
foresim_status foresim_agents_act_continuous(foresim_agents *agents, const float *observations,
                                             size_t observations_length, float *controls,
                                             size_t controls_length);
enum {
    FORESIM_AGENT_STATE = 0,
    FORESIM_AGENT_IMAGINED = 1,
    FORESIM_AGENT_LOGITS = 2,
    FORESIM_AGENT_GROUND = 3,
    FORESIM_AGENT_OBJECTS = 4,
    FORESIM_AGENT_HEAT = 5,
    FORESIM_AGENT_ROUTE = 6,
    FORESIM_AGENT_POSE = 7
};
foresim_status foresim_agents_read(const foresim_agents *agents, int32_t slot, uint32_t what,
                                   float *values, size_t length);
foresim_status foresim_agents_set_imagined(foresim_agents *agents, int32_t slot,
                                           const float *imagined, size_t length);
size_t foresim_agents_snapshot_size(const foresim_agents *agents);
foresim_status foresim_agents_get_snapshot(const foresim_agents *agents, int32_t slot, void *bytes,
                                           size_t size);
foresim_status foresim_agents_set_snapshot(foresim_agents *agents, int32_t slot, const void *bytes,
                                           size_t size);
typedef struct foresim_trainer foresim_trainer;
typedef struct foresim_imitation_config {
    uint32_t struct_size;
    uint32_t width;
    uint32_t height;
    uint32_t shards;
    float clip;
} foresim_imitation_config;
foresim_status foresim_imitation_config_init(foresim_imitation_config *config, size_t size);
foresim_status foresim_trainer_create_imitation(foresim_planner *planner,
                                                const foresim_imitation_config *config,
                                                foresim_trainer **trainer);
foresim_status foresim_trainer_imitate(foresim_trainer *trainer, const uint8_t *obstacles,
                                       size_t obstacles_length, const int32_t *goals,
                                       size_t goals_length, const uint8_t *move_sets,
                                       size_t move_sets_length);
foresim_status foresim_trainer_predict(foresim_trainer *trainer, const float *inputs,
                                       size_t inputs_length, float *logits, size_t logits_length);
foresim_status foresim_trainer_propagate(foresim_trainer *trainer, const float *inputs,
                                         size_t inputs_length, const float *d_logits,
                                         size_t d_logits_length, float *d_inputs,
                                         size_t d_inputs_length);
foresim_status foresim_trainer_create_watching(foresim_planner *planner,
                                               const foresim_imitation_config *config,
                                               foresim_trainer **trainer);
foresim_status foresim_trainer_watch(foresim_trainer *trainer, const float *images,
                                     size_t images_length, const int32_t *goals,
                                     size_t goals_length, const uint8_t *move_sets,
                                     size_t move_sets_length);
foresim_status foresim_trainer_classify(foresim_trainer *trainer, const float *images,
                                        size_t images_length, const uint8_t *obstacles,
                                        size_t obstacles_length);
typedef struct foresim_following_config {
    uint32_t struct_size;
    uint32_t shards;
    uint32_t window;
    float clip;
    float caution;
    uint32_t reserved;
    uint64_t seed;
} foresim_following_config;
foresim_status foresim_following_config_init(foresim_following_config *config, size_t size);
foresim_status foresim_trainer_create_following(foresim_planner *planner,
                                                const foresim_following_config *config,
                                                foresim_trainer **trainer);
foresim_status foresim_trainer_follow(foresim_trainer *trainer, const foresim_plan *plan,
                                      const double *poses, size_t poses_length,
                                      const size_t *run_sizes, size_t runs);
typedef struct foresim_actor_critic_config {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t max_steps;
    uint32_t shards;
    uint32_t replay_size;
    uint32_t replay_batch;
    float discount;
    float trace_decay;
    float entropy_weight;
    float value_weight;
    float clip;
    float haste;
    uint64_t seed;
    uint32_t rank, ranks;
} foresim_actor_critic_config;
foresim_status foresim_actor_critic_config_init(foresim_actor_critic_config *config, size_t size);
foresim_status foresim_trainer_create_actor_critic(foresim_policy *policy,
                                                   const foresim_actor_critic_config *config,
                                                   foresim_trainer **trainer);
foresim_status foresim_trainer_act(foresim_trainer *trainer, const float *observations,
                                   size_t observations_length, const uint8_t *masks,
                                   size_t masks_length, int32_t *actions, size_t actions_length,
                                   uint32_t *running);
foresim_status foresim_trainer_act_continuous(foresim_trainer *trainer, const float *observations,
                                              size_t observations_length, float *controls,
                                              size_t controls_length, uint32_t *running);
foresim_status foresim_trainer_teach(foresim_trainer *trainer, const uint8_t *accepted,
                                     size_t length);
foresim_status foresim_trainer_teach_continuous(foresim_trainer *trainer, const float *controls,
                                                size_t length);
foresim_status foresim_trainer_record(foresim_trainer *trainer, const float *rewards,
                                      const uint8_t *outcomes, size_t slots);
foresim_status foresim_trainer_collect(foresim_trainer *trainer, foresim_env *env);
foresim_status foresim_trainer_backward(foresim_trainer *trainer);
size_t foresim_trainer_successes_length(const foresim_trainer *trainer);
foresim_status foresim_trainer_get_successes(const foresim_trainer *trainer, float *successes,
                                             size_t length);
foresim_status foresim_trainer_set_successes(foresim_trainer *trainer, const float *successes,
                                             size_t length);
foresim_status foresim_trainer_attention(const foresim_trainer *trainer, int32_t slot,
                                         float *weights, size_t capacity, size_t *count);
typedef struct foresim_foresight_config {
    uint32_t struct_size;
    uint32_t max_steps;
    uint32_t replay_size;
    uint32_t replay_batch;
    float discount;
    float clip;
    uint64_t seed;
} foresim_foresight_config;
foresim_status foresim_foresight_config_init(foresim_foresight_config *config, size_t size);
foresim_status foresim_trainer_create_foresight(foresim_imagination *imagination,
                                                const foresim_foresight_config *config,
                                                foresim_trainer **trainer);
foresim_status foresim_trainer_review(foresim_trainer *trainer, const float *states,
                                      size_t states_length, const float *rewards, size_t steps,
                                      uint32_t outcome, size_t *subgoal);
foresim_status foresim_trainer_store(foresim_trainer *trainer, const float *first_state,
                                     size_t state_length, const float *goal, size_t goal_length,
                                     const float *subgoal, size_t subgoal_length);
void foresim_trainer_destroy(foresim_trainer *trainer);
foresim_status foresim_trainer_discard(foresim_trainer *trainer);
size_t foresim_trainer_gradient_length(const foresim_trainer *trainer);
foresim_status foresim_trainer_get_gradient(const foresim_trainer *trainer, float *gradient,
                                            size_t length);
foresim_status foresim_trainer_set_gradient(foresim_trainer *trainer, const float *gradient,
                                            size_t length);
foresim_status foresim_trainer_apply(foresim_trainer *trainer, float learning_rate);
typedef struct foresim_progress {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t batches;
    uint64_t updates;
    uint64_t steps;
    double loss;
    double accuracy;
    double success;
    double reward;
    double entropy;
    double imagination_loss;
    double divergence;
} foresim_progress;
foresim_status foresim_trainer_get_progress(const foresim_trainer *trainer,
                                            foresim_progress *progress, size_t size);
foresim_status foresim_trainer_save_file(const foresim_trainer *trainer, const char *note,
                                         const char *path);
foresim_status foresim_trainer_save(const foresim_trainer *trainer, const char *note, void *bytes,
                                    size_t capacity, size_t *size);
foresim_status foresim_trainer_restore(foresim_trainer *trainer, const foresim_archive *checkpoint);
foresim_status foresim_evaluate(foresim_agents *agents, foresim_env *env);
typedef struct foresim_demos foresim_demos;
foresim_status foresim_demos_create(const foresim_plan *plan, const double *poses,
                                    size_t poses_length, const double *times, size_t times_length,
                                    const size_t *run_sizes, size_t runs, foresim_demos **demos);
void foresim_demos_destroy(foresim_demos *demos);
size_t foresim_demos_count(const foresim_demos *demos);
foresim_status foresim_demos_trip(const foresim_demos *demos, size_t index, double *points,
                                  size_t capacity, size_t *count);
foresim_status foresim_demos_measure(foresim_demos *demos, size_t index, foresim_plan *plan,
                                     double *distance);
foresim_status foresim_planner_create_for_demos(const foresim_costs_config *config,
                                                foresim_demos *const *demos, size_t count,
                                                foresim_planner **planner);
typedef struct foresim_study_config {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t draws;
    uint64_t seed;
} foresim_study_config;
foresim_status foresim_study_config_init(foresim_study_config *config, size_t size);
foresim_status foresim_trainer_create_study(foresim_planner *planner,
                                            const foresim_study_config *config,
                                            foresim_demos *const *demos, size_t count,
                                            foresim_trainer **trainer);
foresim_status foresim_trainer_study(foresim_trainer *trainer, double *done);
typedef struct foresim_held_out {
    uint32_t struct_size;
    uint32_t trips;
    double ours;
    double shortest;
} foresim_held_out;
foresim_status foresim_trainer_get_held_out(const foresim_trainer *trainer,
                                            foresim_held_out *held_out, size_t size);
typedef struct foresim_graph foresim_graph;
typedef struct foresim_graph_plan foresim_graph_plan;
typedef struct foresim_graph_trip foresim_graph_trip;
foresim_status foresim_graph_create(foresim_context *context, const uint32_t *starts,
                                    size_t starts_length, const uint32_t *targets,
                                    size_t targets_length, foresim_graph **graph);
void foresim_graph_destroy(foresim_graph *graph);
typedef struct foresim_graph_plan_config {
    uint32_t struct_size;
    uint32_t iterations;
    float discount;
    float temperature;
} foresim_graph_plan_config;
foresim_status foresim_graph_plan_config_init(foresim_graph_plan_config *config, size_t size);
foresim_status foresim_graph_plan_create(foresim_graph *graph,
                                         const foresim_graph_plan_config *config,
                                         foresim_graph_plan **plan);
void foresim_graph_plan_destroy(foresim_graph_plan *plan);
foresim_status foresim_graph_plan_solve(foresim_graph_plan *plan, const float *node_rewards,
                                        size_t node_rewards_length, const float *edge_rewards,
                                        size_t edge_rewards_length);
foresim_status foresim_graph_plan_values(const foresim_graph_plan *plan, float *values,
                                         size_t length);
foresim_status foresim_graph_plan_path(const foresim_graph_plan *plan, uint32_t start,
                                       uint32_t *nodes, size_t capacity, size_t *count);
foresim_status foresim_graph_plan_backward(foresim_graph_plan *plan, const float *d_values,
                                           size_t d_values_length, float *d_node_rewards,
                                           size_t d_node_rewards_length, float *d_edge_rewards,
                                           size_t d_edge_rewards_length);
foresim_status foresim_graph_trip_create(foresim_graph *graph, foresim_graph_trip **trip);
void foresim_graph_trip_destroy(foresim_graph_trip *trip);
foresim_status foresim_graph_trip_set_ends(foresim_graph_trip *trip, uint32_t start, uint32_t goal);
foresim_status foresim_graph_trip_solve(foresim_graph_trip *trip, const float *edge_rewards,
                                        size_t edge_rewards_length, uint64_t budget);
foresim_status foresim_graph_trip_path(const foresim_graph_trip *trip, uint32_t *nodes,
                                       size_t capacity, size_t *count, double *reward);
typedef struct foresim_predictor foresim_predictor;
typedef struct foresim_predictor_config {
    uint32_t struct_size;
    uint32_t class_count;
    const char *const *class_names;
    uint64_t seed;
} foresim_predictor_config;
foresim_status foresim_predictor_config_init(foresim_predictor_config *config, size_t size);
foresim_status foresim_predictor_create(foresim_context *context,
                                        const foresim_predictor_config *config,
                                        foresim_predictor **predictor);
foresim_status foresim_predictor_load(foresim_context *context, const void *bytes, size_t size,
                                      foresim_predictor **predictor);
foresim_status foresim_predictor_load_file(foresim_context *context, const char *path,
                                           foresim_predictor **predictor);
foresim_status foresim_predictor_save(const foresim_predictor *predictor, void *bytes,
                                      size_t capacity, size_t *size);
foresim_status foresim_predictor_save_file(const foresim_predictor *predictor, const char *path);
void foresim_predictor_destroy(foresim_predictor *predictor);
foresim_status foresim_predictor_get_config(const foresim_predictor *predictor,
                                            foresim_predictor_config *config, size_t size);
size_t foresim_predictor_weight_count(const foresim_predictor *predictor);
foresim_status foresim_predictor_get_weights(const foresim_predictor *predictor, float *weights,
                                             size_t length);
foresim_status foresim_predictor_set_weights(foresim_predictor *predictor, const float *weights,
                                             size_t length);
typedef struct foresim_mapper foresim_mapper;
enum {
    FORESIM_SEARCH_IMAGINE = 0,
    FORESIM_SEARCH_BLIND = 1,
    FORESIM_SEARCH_NEAREST = 2,
    FORESIM_SEARCH_UTILITY = 3
};
typedef struct foresim_mapper_config {
    uint32_t struct_size;
    uint32_t strategy;
    uint32_t match_scans;
    uint32_t take_notes;
    uint32_t class_count;
    uint32_t reserved;
    const char *const *class_names;
    double radius;
    double reach;
    double view;
    double laser_x, laser_y;
    double cell_size;
    double size;
} foresim_mapper_config;
foresim_status foresim_mapper_config_init(foresim_mapper_config *config, size_t size);
foresim_status foresim_mapper_create(foresim_predictor *predictor,
                                     const foresim_mapper_config *config, foresim_mapper **mapper);
void foresim_mapper_destroy(foresim_mapper *mapper);
int32_t foresim_mapper_class_index(const foresim_mapper *mapper, const char *name);
foresim_status foresim_mapper_reset(foresim_mapper *mapper);
foresim_status foresim_mapper_search(foresim_mapper *mapper, int32_t target);
typedef struct foresim_senses {
    uint32_t struct_size;
    uint32_t beam_count;
    uint32_t detection_count;
    uint32_t has_image;
    double x, y, yaw;
    double angle_min, angle_increment;
    double range_max;
    const float *ranges;
    const int32_t *classes;
    const float *detections;
} foresim_senses;
foresim_status foresim_senses_init(foresim_senses *senses, size_t size);
enum {
    FORESIM_MAPPER_IDLE = 0,
    FORESIM_MAPPER_SEARCHING = 1,
    FORESIM_MAPPER_APPROACHING = 2,
    FORESIM_MAPPER_FOUND = 3,
    FORESIM_MAPPER_EXHAUSTED = 4
};
typedef struct foresim_advice {
    uint32_t struct_size;
    uint32_t state;
    double x, y, yaw;
    double goal_x, goal_y;
    double chance;
} foresim_advice;
foresim_status foresim_mapper_step(foresim_mapper *mapper, const foresim_senses *senses,
                                   foresim_advice *advice, size_t size);
foresim_status foresim_mapper_route(const foresim_mapper *mapper, double *points, size_t capacity,
                                    size_t *count);
typedef struct foresim_mapper_extent {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t object_count;
    double cell_size;
    double origin_x, origin_y;
    double x, y, yaw;
} foresim_mapper_extent;
foresim_status foresim_mapper_get_extent(const foresim_mapper *mapper,
                                         foresim_mapper_extent *extent, size_t size);
enum {
    FORESIM_LAYER_OCCUPANCY = 0,
    FORESIM_LAYER_INSPECTED = 1,
    FORESIM_LAYER_CHANCE = 2
};
foresim_status foresim_mapper_read(const foresim_mapper *mapper, uint32_t layer, float *values,
                                   size_t length);
foresim_status foresim_mapper_objects(const foresim_mapper *mapper, int32_t *classes, size_t count,
                                      double *positions, size_t positions_length);
foresim_status foresim_mapper_set_map(foresim_mapper *mapper, const int8_t *cells, size_t length,
                                      uint32_t width, double resolution, const double origin[3]);
foresim_status foresim_mapper_save(const foresim_mapper *mapper, void *bytes, size_t capacity,
                                   size_t *size);
foresim_status foresim_mapper_save_file(const foresim_mapper *mapper, const char *path);
foresim_status foresim_mapper_restore(foresim_mapper *mapper, const foresim_archive *map);
typedef struct foresim_hindsight_config {
    uint32_t struct_size;
    uint32_t replay_size;
    uint64_t seed;
} foresim_hindsight_config;
foresim_status foresim_hindsight_config_init(foresim_hindsight_config *config, size_t size);
foresim_status foresim_trainer_create_hindsight(foresim_predictor *predictor,
                                                const foresim_hindsight_config *config,
                                                foresim_trainer **trainer);
foresim_status foresim_trainer_look_back(foresim_trainer *trainer, foresim_mapper *mapper);
foresim_status foresim_trainer_rehearse(foresim_trainer *trainer);
typedef struct foresim_practice_config {
    uint32_t struct_size;
    uint32_t tours;
    uint64_t seed;
} foresim_practice_config;
foresim_status foresim_practice_config_init(foresim_practice_config *config, size_t size);
foresim_status foresim_trainer_create_practice(foresim_predictor *predictor,
                                               const foresim_practice_config *config,
                                               foresim_room *const *rooms, size_t room_count,
                                               foresim_trainer **trainer);
foresim_status foresim_trainer_practise(foresim_trainer *trainer, double *done);
typedef struct foresim_terrain foresim_terrain;
foresim_status foresim_terrain_create(foresim_planner *planner, const foresim_plan_config *config,
                                      foresim_terrain **terrain);
void foresim_terrain_destroy(foresim_terrain *terrain);
foresim_status foresim_plan_create_on_terrain(foresim_terrain *terrain, foresim_plan **plan);
foresim_status foresim_terrain_set_map(foresim_terrain *terrain, const uint32_t rectangle[4],
                                       const void *cells, size_t length);
foresim_status foresim_terrain_set_costs(foresim_terrain *terrain, const uint32_t rectangle[4],
                                         const float *factors, size_t length);
foresim_status foresim_terrain_set_allowed_moves(foresim_terrain *terrain,
                                                 const uint32_t rectangle[4], const uint8_t *masks,
                                                 size_t length);
foresim_status foresim_terrain_set_features(foresim_terrain *terrain, const uint32_t rectangle[4],
                                            const float *features, size_t length);
foresim_status foresim_terrain_set_image(foresim_terrain *terrain, const float *image,
                                         size_t length);
foresim_status foresim_terrain_set_origin(foresim_terrain *terrain, double x, double y);
foresim_status foresim_terrain_update(foresim_terrain *terrain, uint64_t budget);
foresim_status foresim_terrain_create_index(foresim_terrain *terrain, size_t bytes);
foresim_status foresim_terrain_update_index(foresim_terrain *terrain, uint64_t budget);
foresim_status foresim_terrain_nearest_free(const foresim_terrain *terrain, double x, double y,
                                            double range, double *free_x, double *free_y);
foresim_status foresim_terrain_line_of_sight(const foresim_terrain *terrain, double from_x,
                                             double from_y, double to_x, double to_y,
                                             double *distance);
foresim_status foresim_terrain_wall_distances(const foresim_terrain *terrain, double range,
                                              const double *positions, size_t positions_length,
                                              double *distances, size_t distances_length);
typedef struct foresim_pose_plan foresim_pose_plan;
typedef struct foresim_pose_plan_config {
    uint32_t struct_size;
    uint32_t reverses;
    double turning_radius;
    double reverse_factor;
    double margin;
    double spacing;
    uint32_t states;
    uint32_t reserved;
} foresim_pose_plan_config;
foresim_status foresim_pose_plan_config_init(foresim_pose_plan_config *config, size_t size);
foresim_status foresim_pose_plan_create(foresim_terrain *terrain, const double *footprint,
                                        size_t length, const foresim_pose_plan_config *config,
                                        foresim_pose_plan **plan);
void foresim_pose_plan_destroy(foresim_pose_plan *plan);
foresim_status foresim_pose_plan_set_trip(foresim_pose_plan *plan, const double start[3],
                                          const double *goal, size_t goal_length,
                                          const double *vias, size_t vias_length);
foresim_status foresim_pose_plan_solve(foresim_pose_plan *plan, uint64_t budget);
enum {
    FORESIM_CAUSE_NONE = 0,
    FORESIM_CAUSE_NO_GAP = 1,
    FORESIM_CAUSE_NO_MANOEUVRE = 2,
    FORESIM_CAUSE_STATES = 3
};
typedef struct foresim_pose_summary {
    uint32_t struct_size;
    int32_t status;
    uint32_t cause;
    uint32_t stop;
    uint32_t cusps;
    uint32_t states;
    double length;
    double cost;
} foresim_pose_summary;
foresim_status foresim_pose_plan_get_summary(const foresim_pose_plan *plan,
                                             foresim_pose_summary *summary, size_t size);
const char *foresim_pose_plan_explain(const foresim_pose_plan *plan);
foresim_status foresim_pose_plan_path(foresim_pose_plan *plan, double *poses, size_t capacity,
                                      size_t *count);
foresim_status foresim_pose_plan_fits(foresim_pose_plan *plan, const double *poses,
                                      size_t poses_length, uint8_t *fits, size_t fits_length);
foresim_status foresim_ppo_policy_config(foresim_policy_config *config, size_t size);
typedef struct foresim_ppo_config {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t rollout_steps;
    uint32_t epochs;
    uint32_t minibatches;
    uint32_t window;
    uint32_t shards;
    uint32_t replay_size;
    uint32_t replay_batch;
    float discount;
    float trace_decay;
    float clip_range;
    float entropy_weight;
    float value_weight;
    float clip;
    uint32_t reserved;
    uint64_t seed;
    uint32_t rank, ranks;
} foresim_ppo_config;
foresim_status foresim_ppo_config_init(foresim_ppo_config *config, size_t size);
foresim_status foresim_trainer_create_ppo(foresim_policy *policy, const foresim_ppo_config *config,
                                          foresim_trainer **trainer);
foresim_status foresim_trainer_restart(foresim_trainer *trainer, int32_t slot,
                                       const float *last_observation, size_t length);
foresim_status foresim_trainer_learn(foresim_trainer *trainer, float learning_rate);
size_t foresim_trainer_statistics_length(const foresim_trainer *trainer);
foresim_status foresim_trainer_get_statistics(const foresim_trainer *trainer, double *statistics,
                                              size_t length);
foresim_status foresim_trainer_estimate(foresim_trainer *trainer, const double *statistics,
                                        size_t length, uint32_t *updates);
float foresim_learning_rate(double peak_rate, uint64_t batch, uint64_t done, uint64_t total);
enum {
    FORESIM_TRAINER_ACTOR_CRITIC = 0,
    FORESIM_TRAINER_IMITATION = 1,
    FORESIM_TRAINER_WATCHING = 2,
    FORESIM_TRAINER_FOLLOWING = 3,
    FORESIM_TRAINER_FORESIGHT = 4,
    FORESIM_TRAINER_HINDSIGHT = 5,
    FORESIM_TRAINER_PPO = 6
};
double foresim_default_peak_rate(uint32_t kind);
enum {
    FORESIM_TRAINING_ROOMS = 1000
};
uint64_t foresim_world_seed(uint64_t seed, uint64_t index, uint32_t held_out);
foresim_status foresim_room_generate_nth(foresim_context *context, uint64_t seed, uint64_t index,
                                         uint32_t held_out, foresim_room **room);
typedef struct foresim_recipe {
    uint32_t struct_size;
    uint32_t sensor;
    uint32_t imagine;
    uint32_t houses;
    uint32_t slots;
    float drift;
    uint64_t seed;
    uint64_t steps;
    double peak_rate;
    const char *agent;
} foresim_recipe;
foresim_status foresim_recipe_init(foresim_recipe *recipe, size_t size);
foresim_status foresim_recipe_preset(const char *agent, const char *sensor, const char *world,
                                     foresim_recipe *recipe, size_t size);
const char *foresim_recipe_agent_name(uint32_t index);
foresim_status foresim_recipe_env_config(const foresim_recipe *recipe,
                                         foresim_objectnav_config *config, size_t size);
foresim_status foresim_env_shape_init(foresim_env_shape *shape, size_t size);
foresim_status foresim_recipe_policy_config(const foresim_recipe *recipe,
                                            const foresim_env_shape *shape,
                                            foresim_room *const *rooms, size_t room_count,
                                            foresim_policy_config *config, size_t size);
foresim_status foresim_recipe_actor_critic_config(const foresim_recipe *recipe,
                                                  foresim_actor_critic_config *config, size_t size);
foresim_status foresim_recipe_ppo_config(const foresim_recipe *recipe, foresim_ppo_config *config,
                                         size_t size);
foresim_status foresim_trainer_create_from_recipe(foresim_policy *policy,
                                                  const foresim_recipe *recipe,
                                                  foresim_trainer **trainer);
typedef struct foresim_curriculum foresim_curriculum;
foresim_status foresim_curriculum_create(foresim_context *context, const foresim_recipe *recipe,
                                         foresim_room *const *rooms, size_t room_count,
                                         foresim_curriculum **curriculum);
void foresim_curriculum_destroy(foresim_curriculum *curriculum);
foresim_status foresim_curriculum_policy_config(const foresim_curriculum *curriculum,
                                                foresim_policy_config *config, size_t size);
foresim_status foresim_curriculum_collect(foresim_curriculum *curriculum, foresim_trainer *trainer);
foresim_status foresim_curriculum_env(foresim_curriculum *curriculum, uint64_t steps,
                                      foresim_env **env);
typedef struct foresim_robot foresim_robot;
typedef struct foresim_robot_config {
    uint32_t struct_size;
    uint32_t beam_count;
    uint32_t noisy;
    float drift;
} foresim_robot_config;
foresim_status foresim_robot_config_init(foresim_robot_config *config, size_t size);
foresim_status foresim_robot_create(foresim_context *context, const foresim_robot_config *config,
                                    foresim_room *const *rooms, size_t room_count,
                                    foresim_robot **robot);
void foresim_robot_destroy(foresim_robot *robot);
foresim_status foresim_robot_mapper_config(const foresim_robot *robot,
                                           foresim_mapper_config *config, size_t size);
typedef struct foresim_errand {
    uint32_t struct_size;
    uint32_t room;
    int32_t target;
    uint32_t reserved;
    double x, z, yaw;
    uint64_t seed;
} foresim_errand;
foresim_status foresim_errand_init(foresim_errand *errand, size_t size);
foresim_status foresim_robot_reset(foresim_robot *robot, uint64_t seed);
foresim_status foresim_robot_start(foresim_robot *robot, const foresim_errand *errand);
foresim_status foresim_robot_sense(const foresim_robot *robot, foresim_senses *senses, size_t size);
foresim_status foresim_robot_drive(foresim_robot *robot, const foresim_advice *advice,
                                   uint32_t *outcome);
foresim_status foresim_robot_run(foresim_robot *robot, foresim_mapper *mapper);
foresim_status foresim_robot_get_errand(const foresim_robot *robot, foresim_errand *errand,
                                        size_t size);
typedef struct foresim_robot_result {
    uint32_t struct_size;
    uint32_t outcome;
    uint32_t frames;
    uint32_t collisions;
    double travelled;
    double turned;
    double shortest;
    double spl;
} foresim_robot_result;
foresim_status foresim_robot_get_result(const foresim_robot *robot, double *poses, size_t capacity,
                                        foresim_robot_result *result, size_t size);

#endif
