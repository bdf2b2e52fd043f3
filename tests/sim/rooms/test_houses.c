/* Houses, and what a mapper senses in them. */
#include "sim/rooms/clutter.h"
#include "support.h"

#include <math.h>

enum {
    SIZE = 153,
    RANGES = 110,
    ODOMETRY = 119
};

static foresim_room *generated(uint32_t kind, uint64_t seed)
{
    foresim_room *room = NULL;
    OK(foresim_room_generate(context, kind, seed, &room));
    return room;
}

static foresim_env *env_in(foresim_room *room, foresim_objectnav_config config)
{
    foresim_env *env = NULL;
    OK(foresim_env_create_objectnav(context, &config, &room, 1, &env));
    foresim_room_destroy(room);
    return env;
}

static size_t count_reachable(const foresim_room *house)
{
    int32_t *queue = scratch(house->contents.cell_count, sizeof *queue);
    bool *seen = scratch(house->contents.cell_count, sizeof *seen);
    size_t count = 1;
    seen[0] = true;
    for (size_t head = 0; head < count; head++)
        for (size_t heading = 0; heading < FS_HEADINGS; heading++) {
            const int32_t next = house->neighbours[queue[head]][heading];
            if (next == FS_NO_ROOM_CELL)
                continue;
            const double x = fs_room_x(house, queue[head]);
            const double z = fs_room_z(house, queue[head]);
            EXPECT(heading % 2 || fs_room_first_wall(house, x, z, fs_room_x(house, next) - x,
                                                     fs_room_z(house, next) - z) == 1);
            if (!seen[next])
                queue[count++] = next;
            seen[next] = true;
        }
    return count;
}

START_TEST(a_house_is_connected_by_doors_and_parted_by_walls)
{
    foresim_room *house = generated(FORESIM_ROOM_HOUSE, (uint64_t)_i);
    foresim_room *again = generated(FORESIM_ROOM_HOUSE, (uint64_t)_i);
    ck_assert_uint_eq(house->fingerprint, again->fingerprint);
    ck_assert_uint_eq(house->contents.kind, FORESIM_ROOM_HOUSE);
    ck_assert_uint_eq(count_reachable(house), house->contents.cell_count);

    size_t hidden = 0;
    for (size_t pair = 0; pair < 200; pair++) {
        const int32_t a = (int32_t)below(house->contents.cell_count);
        const int32_t b = (int32_t)below(house->contents.cell_count);
        const double x = fs_room_x(house, a);
        const double z = fs_room_z(house, a);
        hidden +=
            fs_room_first_wall(house, x, z, fs_room_x(house, b) - x, fs_room_z(house, b) - z) < 1;
    }
    ck_assert_uint_gt(hidden, 60);
    foresim_room_destroy(house);
    foresim_room_destroy(again);
}
END_TEST

static bool is_a(const foresim_room *house, size_t index, const char *type)
{
    return strcmp(house->object_types[index], type) == 0;
}

static double distance_to_nearest(const foresim_room *house, size_t index, const char *type)
{
    const double *from = house->object_boxes + 6 * index;
    double least = HUGE_VAL;
    for (size_t i = 0; i < house->contents.object_count; i++) {
        const double *to = house->object_boxes + 6 * i;
        if (is_a(house, i, type))
            least = fmin(least, hypot(to[FS_X] - from[FS_X], to[FS_Z] - from[FS_Z]));
    }
    return least;
}

START_TEST(belongings_rest_on_furniture_and_mostly_in_their_usual_places)
{
    size_t counts[FS_BELONGING_TYPES] = {0};
    size_t toiletries = 0;
    size_t by_a_sink = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        foresim_room *house = generated(FORESIM_ROOM_HOUSE, seed);
        for (size_t i = 0; i < house->contents.object_count; i++) {
            EXPECT(!(house->object_flags[i] & FORESIM_OBJECT_MOVABLE) ||
                   fs_support_of(house->object_boxes, i) != i);
            for (size_t type = 0; type < FS_BELONGING_TYPES; type++)
                counts[type] += is_a(house, i, fs_belonging_at(type)->type);
            if (is_a(house, i, "Toothbrush") || is_a(house, i, "Toothpaste")) {
                toiletries++;
                by_a_sink += distance_to_nearest(house, i, "Sink") < 0.75;
            }
        }
        foresim_room_destroy(house);
    }
    for (size_t type = 0; type < FS_BELONGING_TYPES; type++)
        ck_assert_msg(counts[type] >= 5, "%s is rare", fs_belonging_at(type)->type);
    ck_assert_uint_lt(by_a_sink, toiletries);
    ck_assert_uint_gt(by_a_sink, toiletries * 85 / 100);
}
END_TEST

START_TEST(in_a_lived_in_plan_no_room_opens_off_a_bathroom)
{
    static const uint32_t kinds[] = {FORESIM_ROOM_LIVING_ROOM, FORESIM_ROOM_BATHROOM,
                                     FORESIM_ROOM_KITCHEN, FORESIM_ROOM_BEDROOM};
    foresim_room *rooms[COUNT(kinds)];
    fs_house_plan plan = {.lived_in = true};
    fs_random random = {(uint64_t)_i};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        OK(fs_generate_room(context, kinds[i], (uint64_t)_i, true, &rooms[i]));
        ck_assert(fs_house_plan_add(&plan, rooms[i], &random));
    }
    ck_assert_uint_eq(plan.rooms[1].passage_count, 1);
    for (size_t i = 0; i < COUNT(kinds); i++)
        foresim_room_destroy(rooms[i]);
}
END_TEST

static foresim_room *changed(const foresim_room *room, uint32_t split, uint32_t cell_count)
{
    foresim_room_contents contents = room->contents;
    contents.split = split;
    contents.cell_count = cell_count;
    contents.object_count = contents.wall_count = 0;
    foresim_room *copy = NULL;
    OK(foresim_room_create(context, &contents, &copy));
    return copy;
}

START_TEST(a_house_keeps_to_one_split)
{
    foresim_room *kitchen = generated(FORESIM_ROOM_KITCHEN, 0);
    foresim_room *rooms[] = {changed(kitchen, FORESIM_SPLIT_TEST, kitchen->contents.cell_count),
                             kitchen, NULL};
    foresim_room *house = NULL;
    FAILS(foresim_room_assemble_house(context, rooms, 2, 0, &house), FORESIM_ERROR_ARGUMENT,
          "differ in their split");
    FAILS(foresim_room_assemble_house(context, rooms + 1, 2, 0, &house), FORESIM_ERROR_ARGUMENT,
          "rooms[1] is NULL");
    FAILS(foresim_room_assemble_house(context, rooms, 0, 0, &house), FORESIM_ERROR_ARGUMENT,
          "room_count");
    ck_assert_ptr_null(house);
    OK(foresim_room_assemble_house(context, rooms, 1, 0, &house));
    ck_assert_uint_eq(house->contents.split, FORESIM_SPLIT_TEST);
    ck_assert_uint_ge(house->contents.cell_count, (size_t)3 * kitchen->contents.cell_count);
    FAILS(foresim_room_assemble_house(context, &house, 1, 0, &rooms[2]), FORESIM_ERROR_ARGUMENT,
          "is a house already");
    foresim_room_destroy(house);
    foresim_room_destroy(rooms[0]);
    foresim_room_destroy(kitchen);
}
END_TEST

/* How far dead reckoning ends from the truth, in metres, after a random walk. */
static double reckoning_error(foresim_env *env, uint64_t seed)
{
    foresim_episode start;
    foresim_episode end;
    OK(foresim_env_reset(env, 0, seed));
    OK(foresim_env_get_pose(env, 0, &start, sizeof start));
    double x = start.x;
    double z = start.z;
    /* From a diagonal start, the first odometry holds the turn from the tiles' own axes. */
    double heading = (start.rotation - fmod(start.rotation, 90)) * acos(-1) / 180;
    for (size_t step = 0;; step++) {
        float observation[SIZE];
        OK(foresim_env_observe(env, observation, SIZE, NULL, 0));
        const float *odometry = observation + ODOMETRY;
        x += odometry[0] * sin(heading) + odometry[1] * cos(heading);
        z += odometry[0] * cos(heading) - odometry[1] * sin(heading);
        heading += odometry[2];
        if (step == 200)
            break;
        const int32_t action =
            observation[RANGES + 4] > 0 && below(4) ? FORESIM_MOVE_AHEAD : FORESIM_ROTATE_RIGHT;
        OK(foresim_env_step(env, &action, &(float){0}, &(uint8_t){0}, 1));
    }
    OK(foresim_env_get_pose(env, 0, &end, sizeof end));
    return hypot(x - end.x, z - end.z);
}

START_TEST(odometry_adds_up_to_the_walk_unless_it_drifts)
{
    CONFIG(objectnav_config, config);
    config.for_mapper = 1;
    config.drift = _i ? 0.05F : 0;
    foresim_env *env = env_in(generated(FORESIM_ROOM_HOUSE, 1), config);
    double total = 0;
    for (uint64_t seed = 0; seed < 10; seed++)
        total += reckoning_error(env, seed);
    ck_assert(_i ? total > 2 : total < 1e-3);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(resizing_scales_only_small_things_and_keeps_their_shape)
{
    CONFIG(objectnav_config, config);
    config.resize = 0.4F;
    foresim_room *room = generated(FORESIM_ROOM_KITCHEN, 2);
    const size_t length = (size_t)6 * room->contents.object_count;
    const double *given = room->object_boxes;
    double *boxes = scratch(length, sizeof *boxes);
    foresim_env *env = env_in(room, config);
    OK(foresim_env_reset(env, 0, 0));
    OK(foresim_env_get_boxes(env, 0, boxes, length));
    size_t resized = 0;
    for (size_t i = 0; i < length; i += 6) {
        const double factor = boxes[i + 3] / given[i + 3];
        EXPECT(same_bits(boxes + i, given + i, 3 * sizeof *boxes) && fabs(log(factor)) <= 0.4001);
        EXPECT_NEAR(boxes[i + 4], factor * given[i + 4], 1e-12);
        EXPECT(factor == 1 ||
               (given[i + 4] <= 1 && foresim_class_index(room->object_types[i / 6]) >= 0));
        resized += factor != 1;
    }
    ck_assert_uint_gt(resized, 4);
    foresim_env_destroy(env);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_house_is_connected_by_doors_and_parted_by_walls, 0, 12);
    tcase_add_test(tests, belongings_rest_on_furniture_and_mostly_in_their_usual_places);
    tcase_add_loop_test(tests, in_a_lived_in_plan_no_room_opens_off_a_bathroom, 0, seeds(8));
    tcase_add_test(tests, a_house_keeps_to_one_split);
    tcase_add_loop_test(tests, odometry_adds_up_to_the_walk_unless_it_drifts, 0, 2);
    tcase_add_test(tests, resizing_scales_only_small_things_and_keeps_their_shape);
}
