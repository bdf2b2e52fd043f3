/* Refuse each malloc under each reader and writer in turn, those of libyaml, stb and stdio too. */
#include "specimens.h"
#include "watched_heap.h"

#include <foresim/formats.h>
#include <jansson.h>
#include <stdio.h>

#define SEED(name) SPECIMEN_FOLDER "/../../../fuzz/seeds/" name

static foresim_context *plain;
static foresim_room *galley;
static const char *yaml, *jpeg_yaml, *house, *written_map, *written_image;

static foresim_status read_map(const char *path)
{
    foresim_map *map = NULL;
    const foresim_status status = foresim_map_read(path, &map);
    foresim_map_destroy(map);
    return status;
}

static foresim_status read_room(const char *path)
{
    foresim_room *room = NULL;
    const foresim_status status = foresim_room_read(plain, path, &room);
    foresim_room_destroy(room);
    return status;
}

static foresim_status read_others(void)
{
    foresim_scenario *scenario = NULL;
    foresim_pose_log *log = NULL;
    foresim_episode_list *list = NULL;
    foresim_grid_data *data = NULL;
    foresim_room_set *set = NULL;
    foresim_status status = foresim_scenario_read(SEED("scenario/small.scen"), &scenario);
    if (status == FORESIM_OK)
        status = foresim_pose_log_read(SEED("pose_log/plain.csv"), &log);
    if (status == FORESIM_OK)
        status = foresim_episode_list_read(SEED("episodes/spreadsheet.csv"), &galley, 1, &list);
    if (status == FORESIM_OK)
        status = foresim_grid_data_read(plain, SEED("models/grid-data.safetensors"), &data);
    if (status == FORESIM_OK)
        status = foresim_room_set_read(plain, SPECIMEN_FOLDER, &set);
    foresim_scenario_destroy(scenario);
    foresim_pose_log_destroy(log);
    foresim_episode_list_destroy(list);
    foresim_grid_data_destroy(data);
    foresim_room_set_destroy(set);
    return status;
}

static foresim_status read_trips(void)
{
    foresim_trip_list *list = NULL;
    const foresim_status status = foresim_trip_list_read(SEED("trips/spreadsheet.csv"), &list);
    foresim_trip_list_destroy(list);
    return status;
}

static foresim_status write_map(void)
{
    foresim_map_contents contents;
    foresim_map_contents_init(&contents, sizeof contents);
    contents.width = contents.height = 1;
    contents.occupancy = &(int8_t){0};
    return foresim_map_write(written_map, &contents);
}

enum {
    JOBS = 10
};

static foresim_status run(int job)
{
    static const uint8_t pixels[64 * 64 * 3];
    switch (job) {
    case 0:
        return read_map(yaml);
    case 1:
        return read_map(SEED("movingai_map/small.map"));
    case 2:
        return read_room(SEED("room/ours.json"));
    case 3:
        return read_room(house);
    case 4:
        return read_others();
    case 5:
        return write_map();
    case 6:
        return read_map(jpeg_yaml);
    case 7:
        return foresim_image_read_labels(SEED("image/grey.png"), NULL, 0, &(uint32_t){0},
                                         &(uint32_t){0});
    case 8:
        return read_trips();
    default:
        return foresim_image_write_png(written_image, pixels, sizeof pixels, 64, 64);
    }
}

static const char *write_description(const char *name, const char *image)
{
    char text[4096];
    (void)snprintf(text, sizeof text,
                   "image: %s\nresolution: 1\nnegate: 0\n"
                   "origin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6\n",
                   image);
    return write_file(name, text, strlen(text));
}

static void write_inputs(void)
{
    yaml = write_description("map.yaml", SEED("image/alpha.png"));
    jpeg_yaml = write_description("jpeg.yaml", SEED("image/progressive.jpg"));
    written_map = temporary_path("written.yaml");
    written_image = temporary_path("written.png");

    char text[8192] = "";
    FILE *file = fopen(SEED("room/procthor.txt"), "rb");
    EXPECT(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    const size_t cut = strcspn(text, "\n");
    house = write_file("house.json", text, cut);
    write_file("asset_sizes.csv", text + cut, strlen(text + cut));
}

START_TEST(each_refused_malloc_gives_a_status_and_no_leak)
{
    json_set_alloc_funcs(unwatched_malloc, unwatched_free); /* Its lexer bears no refusal. */
    write_inputs();
    OK(foresim_context_create(NULL, &plain));
    OK(foresim_room_read(plain, specimen_path("room", "json"), &galley));
    OK(run(_i));
    long failures = 0;
    for (long refused = 1; refused == 1 || process_heap.allocations >= refused - 1; refused++) {
        const long live = process_heap.live;
        process_heap.allocations = 0;
        process_heap.fail_at = refused;
        const foresim_status status = run(_i);
        process_heap.fail_at = 0;
        if (process_heap.live != live)
            ck_abort_msg("refusing allocation %ld left %ld more, and gave %d: %s", refused,
                         process_heap.live - live, status, foresim_last_error());
        failures += status < 0; /* Some refusals are borne: stdio does without a buffer. */
    }
    ck_assert_int_gt(failures, 1);
    foresim_room_destroy(galley);
    foresim_context_destroy(plain);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_refused_malloc_gives_a_status_and_no_leak, 0, JOBS);
}
