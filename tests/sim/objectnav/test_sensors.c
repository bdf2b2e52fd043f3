/* The renderer and the sensors, as far as only C can see. Each loop test runs for every sensor. */
#include "sim/objectnav/objectnav.h"
#include "support.h"

#include <math.h>

enum {
    SLOTS = 64,
    SIDE = 70, /* More than a tile, and no whole number of vectors. */
    PIXELS = SIDE * SIDE
};

static foresim_status try_create(foresim_context *owner, uint32_t sensor, uint32_t image_size,
                                 foresim_env **env)
{
    foresim_room *rooms[4];
    for (uint32_t kind = 0; kind < COUNT(rooms); kind++)
        OK(foresim_room_generate(owner, kind, 1, &rooms[kind]));
    CONFIG(objectnav_config, config);
    config.slots = SLOTS;
    config.mirror = config.rearrange = 1;
    config.sensor = sensor;
    config.image_size = image_size;
    const foresim_status status =
        foresim_env_create_objectnav(owner, &config, rooms, COUNT(rooms), env);
    for (size_t i = 0; i < COUNT(rooms); i++)
        foresim_room_destroy(rooms[i]);
    return status;
}

static foresim_env *started(foresim_context *owner, int sensor, uint64_t seed)
{
    foresim_env *env = NULL;
    OK(try_create(owner, (uint32_t)sensor, SIDE, &env));
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, seed));
    return env;
}

static size_t length_of(const foresim_env *env)
{
    return (size_t)SLOTS * env->shape.observation_size;
}

static float *observe(const foresim_env *env)
{
    float *observations = scratch(length_of(env), sizeof *observations);
    OK(foresim_env_observe(env, observations, length_of(env), NULL, 0));
    return observations;
}

typedef struct pictures {
    uint8_t rgb[SLOTS][PIXELS][3];
    float depth[SLOTS][PIXELS];
    int32_t labels[SLOTS][PIXELS];
} pictures;

static pictures *render(foresim_env *env)
{
    pictures *all = scratch(1, sizeof *all);
    const size_t count = (size_t)SLOTS * PIXELS;
    OK(foresim_env_render(env, FORESIM_ALL_SLOTS, SIDE, SIDE, (uint8_t *)all->rgb, 3 * count,
                          (float *)all->depth, count, (int32_t *)all->labels, count));
    return all;
}

START_TEST(threads_change_no_bit_and_nothing_is_allocated)
{
    foresim_context *threaded = context_with(3, 0, 0);
    foresim_env *one = started(context, _i, 5);
    foresim_env *three = started(threaded, _i, 5);
    const long allocations = heap.allocations;
    ck_assert(same_bits(observe(one), observe(three), length_of(one) * sizeof(float)));
    ck_assert(same_bits(render(one), render(three), sizeof(pictures)));
    ck_assert_int_eq(heap.allocations, allocations);
    foresim_env_destroy(one);
    foresim_env_destroy(three);
    foresim_context_destroy(threaded);
}
END_TEST

START_TEST(a_snapshot_keeps_materials_and_noise_and_fits_no_other_sensor)
{
    foresim_env *saved = started(context, _i, 5);
    foresim_env *restored = started(context, _i, 6);
    foresim_env *other = started(context, (_i + 1) % 3, 5);
    const size_t size = foresim_env_snapshot_size(saved);
    void *bytes = scratch(size, 1);
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        fs_env_step(saved, (size_t)slot, slot % FORESIM_DONE, NULL, &(float){0});
        OK(foresim_env_get_snapshot(saved, slot, bytes, size));
        OK(foresim_env_set_snapshot(restored, slot, bytes, size));
    }
    ck_assert(same_bits(observe(saved), observe(restored), length_of(saved) * sizeof(float)));
    ck_assert(same_bits(render(saved), render(restored), sizeof(pictures)));
    FAILS(foresim_env_set_snapshot(other, 0, bytes, size), FORESIM_ERROR_FORMAT, "other settings");
    foresim_env_destroy(saved);
    foresim_env_destroy(restored);
    foresim_env_destroy(other);
}
END_TEST

START_TEST(a_mirror_flips_the_image)
{
    foresim_env *env = started(context, FORESIM_SENSOR_RGB, 5);
    const float *before = observe(env);
    for (size_t slot = 0; slot < SLOTS; slot++)
        ((fs_objectnav *)env)->slots[slot].mirrored ^= true;
    const float *after = observe(env);
    size_t differing = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            const size_t start = slot * env->shape.observation_size;
            const size_t opposite = pixel / SIDE * SIDE + (SIDE - 1 - pixel % SIDE);
            differing += !same_bits(before + start + 3 * pixel, after + start + 3 * opposite,
                                    3 * sizeof(float));
        }
    /* The holes in a box that is not solid are not mirrored. */
    ck_assert_uint_lt(differing, SLOTS * PIXELS / 100);
    foresim_env_destroy(env);
}
END_TEST

enum {
    MAP_TURNED = 121,
    MAP_DISTANCES = 123
};

static foresim_env *mapper_env(uint32_t sensor)
{
    foresim_room *room;
    foresim_env *env = NULL;
    CONFIG(objectnav_config, config);
    config.slots = SLOTS;
    config.for_mapper = config.mirror = 1;
    config.sensor = sensor;
    config.drift = 0.1F;
    OK(foresim_room_generate(context, FORESIM_ROOM_KITCHEN, 1, &room));
    OK(foresim_env_create_objectnav(context, &config, &room, 1, &env));
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 3));
    foresim_room_destroy(room);
    return env;
}

START_TEST(the_first_turn_tells_a_mapper_that_it_faces_a_diagonal)
{
    foresim_env *env = mapper_env(FORESIM_SENSOR_DETECTOR);
    const float *seen = observe(env);
    for (int32_t slot = 0; slot < SLOTS; slot++, seen += env->shape.observation_size) {
        foresim_episode pose;
        OK(foresim_env_get_pose(env, slot, &pose, sizeof pose));
        EXPECT_NEAR(seen[MAP_TURNED], fmod(pose.rotation, 90) * acos(-1) / 180, 1e-7);
    }
    foresim_env_destroy(env);
}
END_TEST

/* Whether some object of the class has its footprint's nearest point at this distance. */
static bool lies_at(const fs_objectnav_slot *slot, size_t class_index, double metres)
{
    const foresim_room *room = slot->scene.room;
    const double eye[FS_AXES] = {fs_room_x(room, slot->pose.cell), 0,
                                 fs_room_z(room, slot->pose.cell)};
    bool found = false;
    for (const fs_thing *t = slot->scene.things; t < slot->scene.things + room->thing_count; t++) {
        double nearest[FS_AXES];
        for (size_t i = 0; i < FS_AXES; i++)
            nearest[i] =
                fmin(fmax(eye[i], t->centre[i] - t->size[i] / 2), t->centre[i] + t->size[i] / 2);
        const double distance = hypot(nearest[FS_X] - eye[FS_X], nearest[FS_Z] - eye[FS_Z]);
        found |= t->class_index == class_index && fabs(fmax(distance, 0.05) - metres) < 1e-5;
    }
    return found;
}

START_TEST(a_depth_sensor_adds_the_distance_of_each_box)
{
    foresim_env *envs[3] = {mapper_env(FORESIM_SENSOR_DEPTH),
                            mapper_env(FORESIM_SENSOR_NOISY_DEPTH),
                            mapper_env(FORESIM_SENSOR_NOISY)};
    const float *exact = observe(envs[0]);
    const float *noisy = observe(envs[1]);
    const float *boxes_alone = observe(envs[2]);
    double squares = 0;
    double count = 0;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        EXPECT(same_bits(noisy, boxes_alone, MAP_DISTANCES * sizeof *noisy));
        for (size_t i = 0; i < FS_CLASS_COUNT; i++) {
            const float metres = exact[MAP_DISTANCES + i];
            const float measured = noisy[MAP_DISTANCES + i];
            EXPECT(exact[i * FS_DETECTION_SIZE] > 0
                       ? lies_at(&((fs_objectnav *)envs[0])->slots[slot], i, metres)
                       : metres == 0);
            EXPECT((noisy[i * FS_DETECTION_SIZE] > 0) == (measured > 0));
            if (metres > 0 && measured > 0) {
                squares += pow(measured / metres - 1, 2);
                count++;
            }
        }
        exact += envs[0]->shape.observation_size;
        noisy += envs[1]->shape.observation_size;
        boxes_alone += envs[2]->shape.observation_size;
    }
    ck_assert_double_eq_tol(sqrt(squares / count), 0.1, 0.025);
    for (size_t i = 0; i < COUNT(envs); i++)
        foresim_env_destroy(envs[i]);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    foresim_env *env = NULL;
    FAILS(try_create(context, 5, 64, &env), FORESIM_ERROR_ARGUMENT, "sensor");
    FAILS(try_create(context, FORESIM_SENSOR_DEPTH, 64, &env), FORESIM_ERROR_ARGUMENT,
          "for_mapper");
    FAILS(try_create(context, 2, 15, &env), FORESIM_ERROR_ARGUMENT, "image_size");
    FAILS(try_create(context, 2, 257, &env), FORESIM_ERROR_ARGUMENT, "image_size");
    FAILS(foresim_env_render(NULL, 0, 0, 0, NULL, 0, NULL, 0, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "is NULL");
    OK(try_create(context, 0, 64, &env));
    OK(foresim_env_reset(env, 0, 1));
    int32_t labels[3];
    OK(foresim_env_render(env, 0, 1, 3, NULL, 0, NULL, 0, labels, 3));
    FAILS(foresim_env_render(env, 0, 2, 3, NULL, 0, NULL, 0, labels, 3), FORESIM_ERROR_ARGUMENT,
          "labels");
    FAILS(foresim_env_render(env, 0, 1, 1, NULL, 3, NULL, 0, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "rgb is NULL");
    FAILS(foresim_env_render(env, 0, 2049, 1, NULL, 0, NULL, 0, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "width");
    FAILS(foresim_env_render(env, SLOTS, 1, 1, NULL, 0, NULL, 0, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "slot");
    FAILS(foresim_env_render(env, FORESIM_ALL_SLOTS, 1, 1, NULL, 0, NULL, 0, NULL, 0),
          FORESIM_ERROR_STATE, "slot 1");
    foresim_env_destroy(env);

    CONFIG(gridnav_config, config);
    OK(foresim_env_create_gridnav(context, &config, &env));
    FAILS(foresim_env_render(env, 0, 1, 1, NULL, 0, NULL, 0, NULL, 0), FORESIM_ERROR_UNSUPPORTED,
          "rooms");
    foresim_env_destroy(env);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_change_no_bit_and_nothing_is_allocated, 0, 3);
    tcase_add_loop_test(tests, a_snapshot_keeps_materials_and_noise_and_fits_no_other_sensor, 0, 3);
    tcase_add_test(tests, a_mirror_flips_the_image);
    tcase_add_test(tests, the_first_turn_tells_a_mapper_that_it_faces_a_diagonal);
    tcase_add_test(tests, a_depth_sensor_adds_the_distance_of_each_box);
    tcase_add_test(tests, bad_arguments_are_refused);
}
