/* The readers of libforesim-formats. Grid data is an archive, and so is fuzzed with the models. */
#include "targets.h"

#include <foresim/formats.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ASSETS_MARK "\nasset,"

static const char image[] = "P2 3 2 255 0 205 254 254 100 0";
static const char description[] = "image: map.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\n"
                                  "free_thresh: 0.2\noccupied_thresh: 0.65\nmode: scale\n";

static void read_map(const char *path)
{
    foresim_map *map;
    if (!accepted(foresim_map_read(path, &map)))
        return;
    const foresim_map_contents *c = foresim_map_get_contents(map);
    require(c->width > 0 && c->height > 0 && c->resolution > 0 && isfinite(c->origin_yaw));
    for (size_t i = 0; i < (size_t)c->width * c->height; i++)
        require(c->occupancy[i] >= -1 && c->occupancy[i] <= 100);
    foresim_map_destroy(map);
}

void fuzz_ros_map(const uint8_t *bytes, size_t size)
{
    write_input("map.pgm", image, strlen(image));
    read_map(write_input("map.yaml", bytes, size));
}

void fuzz_image(const uint8_t *bytes, size_t size)
{
    const char *path = write_input("map.pgm", bytes, size);
    uint32_t width;
    uint32_t height;
    if (accepted(foresim_image_read(path, NULL, 0, &width, &height)))
        require(width > 0 && height > 0);
    if (accepted(foresim_image_read_labels(path, NULL, 0, &width, &height)))
        require(width > 0 && height > 0);
    read_map(write_input("map.yaml", description, strlen(description)));
}

void fuzz_movingai_map(const uint8_t *bytes, size_t size)
{
    read_map(write_input("level.map", bytes, size));
}

void fuzz_scenario(const uint8_t *bytes, size_t size)
{
    foresim_scenario *scenario;
    if (!accepted(foresim_scenario_read(write_input("level.scen", bytes, size), &scenario)))
        return;
    require(foresim_scenario_count(scenario) > 0);
    for (size_t i = 0; i < foresim_scenario_count(scenario); i++)
        require(isfinite(foresim_scenario_get(scenario, i)->length));
    foresim_scenario_destroy(scenario);
}

void fuzz_trips(const uint8_t *bytes, size_t size)
{
    foresim_trip_list *list;
    if (!accepted(foresim_trip_list_read(write_input("trips.csv", bytes, size), &list)))
        return;
    require(foresim_trip_list_count(list) > 0);
    for (size_t i = 0; i < foresim_trip_list_count(list); i++) {
        const foresim_trip_row *r = foresim_trip_list_get(list, i);
        require(isfinite(r->from_x) && isfinite(r->from_y) && !isinf(r->from_yaw));
        require(isfinite(r->to_x) && isfinite(r->to_y) && !isinf(r->to_yaw));
    }
    foresim_trip_list_destroy(list);
}

static void read_pose_log(const char *path, const char *columns)
{
    foresim_pose_log *log;
    if (!accepted(foresim_pose_log_read_columns(path, columns, &log)))
        return;
    const double *positions = foresim_pose_log_positions(log);
    const double *times = foresim_pose_log_times(log);
    size_t pose = 0;
    for (size_t run = 0; run < foresim_pose_log_run_count(log); run++) {
        const size_t size = foresim_pose_log_run_sizes(log)[run];
        require(size > 0);
        for (size_t i = 0; i < size; i++, pose++) {
            require(isfinite(positions[2 * pose]) && isfinite(positions[2 * pose + 1]));
            require(!times ||
                    (isfinite(times[pose]) && (i == 0 || times[pose - 1] <= times[pose])));
        }
    }
    require(pose > 0 && pose == foresim_pose_log_count(log));
    foresim_pose_log_destroy(log);
}

void fuzz_pose_log(const uint8_t *bytes, size_t size)
{
    const char *path = write_input("drive.csv", bytes, size);
    read_pose_log(path, NULL);
    read_pose_log(path, "2,3");
}

/* The first line chooses the columns of the log that follows it. */
void fuzz_columns(const uint8_t *bytes, size_t size)
{
    size_t cut = 0;
    while (cut < size && bytes[cut] != '\n')
        cut++;
    char *columns = calloc(cut + 1, 1);
    require(columns != NULL);
    memcpy(columns, bytes, cut);
    read_pose_log(write_input("drive.csv", bytes + cut, size - cut), columns);
    free(columns);
}

static foresim_room *galley(void)
{
    static foresim_room *room;
    if (!room)
        require(accepted(foresim_room_read(context, SPECIMEN_FOLDER "/room.json", &room)));
    return room;
}

static void start_episodes(foresim_room *room, const foresim_episode_list *list)
{
    foresim_objectnav_config config;
    foresim_env *env;
    foresim_objectnav_config_init(&config, sizeof config);
    if (!accepted(foresim_env_create_objectnav(context, &config, &room, 1, &env)))
        return;
    if (!list)
        accepted(foresim_env_reset(env, 0, 0));
    for (size_t i = 0; i < foresim_episode_list_count(list); i++)
        accepted(foresim_env_start(env, 0, foresim_episode_list_get(list, i)));
    foresim_env_destroy(env);
}

void fuzz_episodes(const uint8_t *bytes, size_t size)
{
    foresim_room *room = galley();
    foresim_episode_list *list;
    if (!accepted(foresim_episode_list_read(write_input("list.csv", bytes, size), &room, 1, &list)))
        return;
    start_episodes(room, list);
    foresim_episode_list_destroy(list);
}

void fuzz_errands(const uint8_t *bytes, size_t size)
{
    static foresim_robot *robot;
    static foresim_mapper *mapper;
    foresim_room *room = galley();
    if (!robot) {
        const foresim_predictor_config classes = {sizeof classes, 1, (const char *[]){"Pot"}, 0};
        foresim_predictor *predictor = NULL;
        foresim_mapper_config config;
        require(accepted(foresim_robot_create(context, NULL, &room, 1, &robot)) &&
                accepted(foresim_robot_mapper_config(robot, &config, sizeof config)) &&
                accepted(foresim_predictor_create(context, &classes, &predictor)) &&
                accepted(foresim_mapper_create(predictor, &config, &mapper)));
        foresim_predictor_destroy(predictor);
    }
    const char *path = write_input("list.csv", bytes, size);
    foresim_episode_list *list;
    if (!accepted(foresim_episode_list_read_errands(path, &room, 1, mapper, &list)))
        return;
    for (size_t i = 0; i < foresim_episode_list_count(list); i++)
        accepted(foresim_robot_start(robot, foresim_episode_list_get_errand(list, i)));
    foresim_episode_list_destroy(list);
}

/* A room or a ProcTHOR house, and then the table of its assets. */
void fuzz_room(const uint8_t *bytes, size_t size)
{
    const size_t mark = strlen(ASSETS_MARK);
    size_t cut = 0;
    while (cut < size && (size - cut < mark || memcmp(bytes + cut, ASSETS_MARK, mark) != 0))
        cut++;
    write_input("asset_sizes.csv", bytes + cut, size - cut);
    foresim_room *room;
    if (!accepted(foresim_room_read(context, write_input("room.json", bytes, cut), &room)))
        return;
    start_episodes(room, NULL);
    foresim_room_destroy(room);
}
