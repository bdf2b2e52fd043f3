/* Every variant of the VIN, and the front end, against central differences. */
#include "differences.h"
#include "models.h"
#include "train/planner/front_end.h"
#include "train/planner/imitation.h"

/* A symmetric planner averages its own weights, so those that are varied are kept apart. */
static void load(foresim_planner *planner, const real *weights)
{
    fs_copy(planner->weights, weights, planner->tensors.length);
    fs_planner_refresh(planner);
}

typedef struct loss_inputs {
    fs_imitation *imitation;
    real *weights;
    map_batch batch;
} loss_inputs;

static double imitation_loss(void *argument)
{
    loss_inputs *l = argument;
    load(l->imitation->planner, l->weights);
    EXPECT(imitate(&l->imitation->trainer, &l->batch) == FORESIM_OK);
    return l->imitation->trainer.progress.loss;
}

static fs_imitation *random_vin_trainer(uint32_t seed)
{
    CONFIG(vin_config, config);
    config.features = 3;
    config.coarse_iterations = seed % 2 * (1 + seed % 3);
    config.transitions = seed % 3 == 0;
    config.symmetric = seed % 5 == 0;
    config.channels = config.symmetric ? 8 + seed % 3 : 2 + seed % 5;
    config.iterations = 1 + seed % 6;
    config.moves = seed % 4 ? 8 : 4;
    foresim_planner *planner;
    OK(foresim_planner_create_vin(context, &config, &planner));
    fs_random random = fs_random_stream(seed, 0);
    fs_randomise(planner->weights, planner->tensors.length, 0.3, &random);

    CONFIG(imitation_config, settings);
    settings.width = 5 + seed % 4;
    settings.height = 6;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_imitation(planner, &settings, &trainer));
    foresim_planner_destroy(planner);
    return (fs_imitation *)trainer;
}

START_TEST(the_whole_vin)
{
    fs_imitation *self = random_vin_trainer((uint32_t)_i);
    foresim_trainer *trainer = &self->trainer;
    foresim_planner *planner = self->planner;
    loss_inputs l = {
        self, copy_of(planner->weights, trainer->weight_count),
        generate_maps(self->config.width, self->config.height, planner->moves, 3, (uint64_t)_i)};
    imitation_loss(&l);
    l.imitation->replay = true;
    check_gradient(imitation_loss, &l, l.weights, copy_of(trainer->gradient, trainer->weight_count),
                   trainer->weight_count);
    foresim_trainer_destroy(trainer);
}
END_TEST

typedef struct vin_layer {
    fs_imitation *imitation;
    real *weights;
    size_t input_count, logit_count;
    float *inputs, *logits, *slopes;
} vin_layer;

/* A random linear function of the logits, read from each map's shard before they are rounded. */
static double vin_layer_loss(void *argument)
{
    const vin_layer *l = argument;
    fs_imitation *self = l->imitation;
    load(self->planner, l->weights);
    EXPECT(foresim_trainer_predict(&self->trainer, l->inputs, l->input_count, l->logits,
                                   l->logit_count) == FORESIM_OK);
    const size_t width = self->config.width;
    const size_t area = width * self->config.height;
    const size_t moves = self->planner->moves;
    double loss = 0;
    for (size_t i = 0; i < l->logit_count; i++) {
        const fs_vin_memory *memory = &self->shards[i / area / moves].memory;
        const real *plane = memory->logits + i / area % moves * memory->fine.planes.pitch;
        const real logit = plane[i % area / width * memory->fine.planes.stride + i % width];
        EXPECT(l->logits[i] == (float)logit);
        loss += logit * (double)l->slopes[i];
    }
    return loss;
}

START_TEST(the_vin_as_a_hosts_layer)
{
    fs_imitation *self = random_vin_trainer((uint32_t)_i);
    foresim_trainer *trainer = &self->trainer;
    const size_t cells = (size_t)3 * self->config.width * self->config.height;
    vin_layer l = {
        .imitation = self, .input_count = 2 * cells, .logit_count = self->planner->moves * cells};
    l.weights = copy_of(self->planner->weights, trainer->weight_count);
    l.inputs = noisy_floats(l.input_count);
    l.slopes = noisy_floats(l.logit_count);
    l.logits = scratch(l.logit_count, sizeof(float));
    float *d_inputs = scratch(l.input_count, sizeof(float));
    fs_planner_refresh(self->planner);
    OK(foresim_trainer_propagate(trainer, l.inputs, l.input_count, l.slopes, l.logit_count,
                                 d_inputs, l.input_count));
    self->replay = true;
    check_gradient(vin_layer_loss, &l, l.weights, trainer->gradient, trainer->weight_count);

    /* Inputs are floats. The choices are replayed, so a step that large meets no kink. */
    for (size_t i = 0; i < l.input_count; i++) {
        const float original = l.inputs[i];
        const float high = l.inputs[i] = original + 1e-4F;
        const double above = vin_layer_loss(&l);
        const float low = l.inputs[i] = original - 1e-4F;
        EXPECT_NEAR(d_inputs[i], (above - vin_layer_loss(&l)) / ((double)high - low), TOLERANCE);
        l.inputs[i] = original;
    }
    foresim_trainer_destroy(trainer);
}
END_TEST

typedef struct image_batch {
    fs_front_end_trainer *front;
    real *weights;
    map_batch batch;
    float *images;
    size_t length;
    bool classifies;
} image_batch;

static double front_end_loss(void *argument)
{
    const image_batch *s = argument;
    foresim_trainer *trainer = &s->front->trainer;
    const map_batch *b = &s->batch;
    load(s->front->planner, s->weights);
    EXPECT((s->classifies
                ? foresim_trainer_classify(trainer, s->images, s->length, b->obstacles, b->cells)
                : foresim_trainer_watch(trainer, s->images, s->length, b->goals, 2 * b->maps,
                                        b->move_sets, b->cells)) == FORESIM_OK);
    return trainer->progress.loss;
}

/* Takes over `bare`. The gradient waits, and the choices made for it are replayed from now on. */
static image_batch train_on_noise(foresim_planner *bare, uint32_t seed, bool classifies)
{
    CONFIG(front_end_config, front);
    front.image_channels = 1 + seed % 2;
    front.filters[0] = front.filters[1] = front.kernels[0] = 3;
    front.pools[0] = 2;
    front.pools[1] = 1;
    front.seed = seed;
    foresim_planner *planner;
    OK(foresim_planner_create_with_front_end(bare, &front, &planner));
    fs_random random = fs_random_stream(seed, 0);
    const size_t count = planner->tensors.length;
    fs_randomise(planner->weights, count, 0.3, &random);

    CONFIG(imitation_config, settings);
    settings.width = 5;
    settings.height = 6;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_watching(planner, &settings, &trainer));
    image_batch s = {
        .front = (fs_front_end_trainer *)trainer,
        .weights = copy_of(planner->weights, count),
        .batch = generate_maps(5, 6, planner->moves, 2, seed),
        .classifies = classifies,
    };
    s.length = 4 * s.batch.cells * front.image_channels;
    s.images = noisy_floats(s.length);
    front_end_loss(&s);
    s.front->replay = true;
    foresim_planner_destroy(planner);
    foresim_planner_destroy(bare);
    return s;
}

START_TEST(a_front_end_through_a_vin_or_as_a_classifier)
{
    fs_imitation *other = random_vin_trainer((uint32_t)_i);
    image_batch s = train_on_noise(fs_object_retain(other->planner), (uint32_t)_i, _i % 4 == 3);
    foresim_trainer *trainer = &s.front->trainer;
    check_gradient(front_end_loss, &s, s.weights, copy_of(trainer->gradient, trainer->weight_count),
                   trainer->weight_count);
    foresim_trainer_destroy(trainer);
    foresim_trainer_destroy(&other->trainer);
}
END_TEST

/* A plan rounds to floats and its routes cannot be replayed, so this is coarser, and of the whole.
 */
START_TEST(a_front_end_through_a_cost_planner)
{
    foresim_planner *bare;
    OK(foresim_planner_create_shortest(context, &bare));
    image_batch s = train_on_noise(bare, (uint32_t)_i, false);
    foresim_trainer *trainer = &s.front->trainer;
    const real *gradient = copy_of(trainer->gradient, trainer->weight_count);
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < trainer->weight_count; i++) {
        s.weights[i] += 1e-3;
        const double above = front_end_loss(&s);
        s.weights[i] -= 2e-3;
        error += pow(gradient[i] - (above - front_end_loss(&s)) / 2e-3, 2);
        size += pow(gradient[i], 2);
        s.weights[i] += 1e-3;
    }
    ck_assert_double_lt(sqrt(error / size), 0.02);
    foresim_trainer_destroy(trainer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_whole_vin, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_vin_as_a_hosts_layer, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_front_end_through_a_vin_or_as_a_classifier, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_front_end_through_a_cost_planner, 0, seeds(SEEDS));
}
