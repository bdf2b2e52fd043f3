/* The mapper's files from version 1.0, whose success predictor reads fewer features. */
#include "models.h"
#include "specimens.h"
#include "train/policy/actor_critic.h"

enum {
    MAPPER = SPECIMEN_COUNT - 1,
    CLASSES = 2,
    UNITS = 32,
    GROUND = 32,
    CONTEXT = 2 * CLASSES + 1,
    EARLIER_GROUND = 23,
    EARLIER_CONTEXT = CLASSES + 1
};

static foresim_archive *released(const char *extension)
{
    foresim_archive *archive = NULL;
    OK(foresim_archive_load_file(context, specimen_path("mapper", extension), &archive));
    return archive;
}

static foresim_tensor tensor_in(const foresim_archive *archive, const char *name)
{
    foresim_tensor tensor = {0};
    OK(foresim_archive_tensor(archive, name, &tensor, sizeof tensor));
    return tensor;
}

/* Expect `kept` values that are unchanged and then `added` zeros, and pass them. */
static void expect_run(foresim_tensor *before, foresim_tensor *after, size_t kept, size_t added)
{
    const size_t same = kept * sizeof(float);
    const size_t whole = same + added * sizeof(float);
    EXPECT(same <= before->bytes && whole <= after->bytes);
    EXPECT(same_bits(before->data, after->data, same));
    EXPECT(same_bits((const char *)after->data + same, (float[GROUND * UNITS]){0}, whole - same));
    before->data = (const char *)before->data + same;
    before->bytes -= same;
    after->data = (const char *)after->data + whole;
    after->bytes -= whole;
}

static void expect_context(foresim_tensor *before, foresim_tensor *after)
{
    for (size_t target = 0; target < CLASSES; target++)
        expect_run(before, after, (size_t)EARLIER_CONTEXT * UNITS,
                   (size_t)(CONTEXT - EARLIER_CONTEXT) * UNITS);
}

static void expect_migrated(const char *name, foresim_tensor before, foresim_tensor after)
{
    if (strcmp(name, "spatial.ground") == 0) {
        for (size_t unit = 0; unit < UNITS; unit++)
            expect_run(&before, &after, EARLIER_GROUND, GROUND - EARLIER_GROUND);
    } else if (strcmp(name, "spatial.context") == 0) {
        expect_context(&before, &after);
    } else if (strcmp(name, "replay") == 0) {
        for (size_t entry = 0; entry < before.shape[0]; entry++) {
            expect_run(&before, &after, EARLIER_GROUND, GROUND - EARLIER_GROUND);
            expect_run(&before, &after, EARLIER_CONTEXT, CONTEXT - EARLIER_CONTEXT);
            expect_run(&before, &after, 2, 0); /* The target and the label. */
        }
    } else if (strncmp(name, "adam.", 5) == 0) {
        /* The flat vector ends with the ground's weights, the context's and the output layer. */
        const size_t after_ground = (size_t)CLASSES * EARLIER_CONTEXT * UNITS + UNITS + 1;
        expect_run(&before, &after, before.shape[0] - after_ground,
                   (size_t)(GROUND - EARLIER_GROUND) * UNITS);
        expect_context(&before, &after);
    }
    expect_run(&before, &after, before.bytes / sizeof(float), 0);
    ck_assert_uint_eq(after.bytes, 0);
}

static void spoil(real *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = 7;
}

START_TEST(a_checkpoint_keeps_every_value_in_its_place_and_takes_no_memory)
{
    specimen s;
    OK(specimen_open(context, MAPPER, &s));
    const fs_hindsight *replay = &((fs_learner *)s.trainer)->hindsight;
    spoil(s.policy->weights, s.trainer->weight_count);
    spoil(s.trainer->adam.mean, 2 * s.trainer->weight_count);
    spoil(replay->entries, replay->capacity * replay->entry_size);
    foresim_archive *before = released("checkpoint");
    const long allocations = heap.allocations;
    OK(foresim_trainer_restore(s.trainer, before));
    ck_assert_int_eq(heap.allocations, allocations);

    foresim_archive *after = checkpoint_of(s.trainer);
    for (size_t i = 0; foresim_archive_name(before, i); i++) {
        const char *name = foresim_archive_name(before, i);
        expect_migrated(name, tensor_in(before, name), tensor_in(after, name));
    }
    const char *const counters[] = {"batches", "steps", "updates", "successes"};
    for (size_t i = 0; i < COUNT(counters); i++)
        ck_assert_str_eq(foresim_archive_value(after, counters[i]),
                         foresim_archive_value(before, counters[i]));
    ck_assert_uint_gt(s.trainer->successes, 0);
    foresim_archive_destroy(after);
    foresim_archive_destroy(before);
    specimen_close(&s);
}
END_TEST

START_TEST(a_checkpoint_that_does_not_fit_changes_nothing)
{
    specimen s;
    OK(specimen_open(context, MAPPER, &s));
    foresim_actor_critic_config config = ((fs_actor_critic *)s.trainer)->config;
    config.struct_size = sizeof config;
    config.replay_size++;
    foresim_trainer *other;
    OK(foresim_trainer_create_actor_critic(s.policy, &config, &other));
    spoil(s.policy->weights, other->weight_count);
    foresim_archive *archives[3] = {released("checkpoint"), checkpoint_of(other)};
    FAILS(foresim_trainer_restore(other, archives[0]), FORESIM_ERROR_FORMAT, "tensor 'replay'");
    archives[2] = checkpoint_of(other);
    ck_assert_str_eq(foresim_archive_value(archives[1], "checksum"),
                     foresim_archive_value(archives[2], "checksum"));
    for (size_t i = 0; i < COUNT(archives); i++)
        foresim_archive_destroy(archives[i]);
    foresim_trainer_destroy(other);
    specimen_close(&s);
}
END_TEST

START_TEST(tensors_of_the_earlier_shapes_can_be_set)
{
    specimen s;
    OK(specimen_open(context, MAPPER, &s));
    const float *loaded = weights_of(s.policy);
    const size_t count = foresim_policy_weight_count(s.policy);
    spoil(s.policy->weights, count);
    foresim_archive *model = released("safetensors");
    float *values = scratch(count, sizeof *values);
    for (size_t i = 0; foresim_archive_name(model, i); i++) {
        const char *name = foresim_archive_name(model, i);
        const foresim_tensor tensor = tensor_in(model, name);
        memcpy(values, tensor.data, tensor.bytes);
        OK(foresim_policy_set_tensor(s.policy, name, values, tensor.bytes / sizeof *values));
    }
    ck_assert(same_bits(weights_of(s.policy), loaded, count * sizeof *loaded));
    FAILS(foresim_policy_set_tensor(s.policy, "spatial.ground", values, (size_t)24 * UNITS),
          FORESIM_ERROR_ARGUMENT, "expected 1024");
    foresim_archive_destroy(model);
    specimen_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_checkpoint_keeps_every_value_in_its_place_and_takes_no_memory);
    tcase_add_test(tests, a_checkpoint_that_does_not_fit_changes_nothing);
    tcase_add_test(tests, tensors_of_the_earlier_shapes_can_be_set);
}
