/* The spatial head, and a mapper's whole actor-critic, against central differences. */
#include "differences.h"
#include "models.h"

enum {
    GROUND = 5,
    CONTEXT = 4,
    TARGETS = 3,
    SETS = 2,
    PLACES = 3,
    SLOTS = 4
};

typedef struct example {
    fs_spatial_head head;
    fs_pass pass;
    fs_spatial_scratch scratch;
    size_t target;
} example;

static const real labels[PLACES] = {0, 1, 0.3};
static const real emphases[PLACES] = {1, 0.5, 2};

static double cross_entropy(void *argument)
{
    example *l = argument;
    real log_chances[PLACES];
    fs_spatial_head_aim(&l->head, &l->pass, &l->scratch, l->target);
    fs_spatial_head_forward(&l->head, &l->pass, &l->scratch, PLACES, log_chances);
    double loss = 0;
    for (size_t i = 0; i < PLACES; i++)
        loss -= emphases[i] *
                (labels[i] * log_chances[i] + (1 - labels[i]) * log(-expm1(log_chances[i])));
    return loss;
}

/* Odd seeds mix sets of weights, and even ones give each target its own. */
START_TEST(the_spatial_head)
{
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_tensors tensors = {0};
    example l = {
        .head = fs_spatial_head_declare(&tensors, GROUND, CONTEXT, TARGETS, _i % 2 ? SETS : 0),
        .scratch = {.places = random_reals((size_t)PLACES * (GROUND + CONTEXT), &random),
                    .mixed = scratch((size_t)CONTEXT * FS_SPATIAL_UNITS, sizeof(real)),
                    .d_mixed = scratch((size_t)CONTEXT * FS_SPATIAL_UNITS, sizeof(real))},
        .target = (size_t)_i % TARGETS,
    };
    real *weights = random_reals(tensors.length, &random);
    l.pass = (fs_pass){.kernels = &fs_kernels_plain,
                       .weights = weights,
                       .gradient = scratch(tensors.length, sizeof(real))};
    const double expected = cross_entropy(&l);
    EXPECT_NEAR(
        fs_spatial_head_learn(&l.head, &l.pass, &l.scratch, l.target, labels, emphases, PLACES),
        expected, 1e-12);
    check_gradient(cross_entropy, &l, weights, l.pass.gradient, tensors.length);
}
END_TEST

/* The advice is an input to the network, so the map's own weights are left out. */
START_TEST(the_whole_actor_critic_of_a_mapper)
{
    foresim_policy_config config = small_policy_config((uint32_t)_i % 2, (uint64_t)_i);
    config.observation_size = 153;
    config.layout = "detector-map/1";
    config.encoder_size = config.state_size = 5;
    config.map_size = 96;
    CONFIG(objectnav_config, world);
    CONFIG(actor_critic_config, training);
    world.slots = training.slots = SLOTS;
    world.for_mapper = training.shards = 1;
    training.max_steps = 6;
    training.haste = 0.1F;
    foresim_room *room;
    foresim_env *env;
    foresim_policy *policy;
    foresim_trainer *trainer;
    OK(foresim_room_generate(context, FORESIM_ROOM_KITCHEN, (uint64_t)_i, &room));
    OK(foresim_env_create_objectnav(context, &world, &room, 1, &env));
    OK(foresim_policy_create(context, &config, &policy));
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_randomise(policy->weights, policy->adviser.log_sizes, 0.3, &random);
    OK(foresim_trainer_create_actor_critic(policy, &training, &trainer));
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, (uint64_t)_i));
    OK(foresim_trainer_collect(trainer, env));
    OK(foresim_trainer_backward(trainer));
    const size_t count = policy->adviser.log_sizes;
    check_gradient(actor_critic_loss, trainer, policy->weights, copy_of(trainer->gradient, count),
                   count);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
    foresim_room_destroy(room);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_spatial_head, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic_of_a_mapper, 0, 6);
}
