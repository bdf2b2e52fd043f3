#include "mapper/spatial_head.h"

#include "base/invariant.h"
#include "nn/parameters.h"

/* An untrained head gives every place nearly the same low chance. */
#define FIRST_LOG_ODDS ((real)-2)
#define OUTPUT_GAIN 0.1

/* At first all targets mix the sets nearly alike, so that they begin by learning together. */
#define FIRST_MIXTURE_DEVIATION 0.3

static size_t set_size(const fs_spatial_head *head)
{
    return head->context_size * FS_SPATIAL_UNITS;
}

fs_spatial_head fs_spatial_head_declare(fs_tensors *tensors, size_t ground_size,
                                        size_t context_size, size_t targets, size_t sets)
{
    fs_spatial_head head = {.context_size = context_size, .targets = targets, .sets = sets};
    head.ground = fs_matrix_declare(tensors, "spatial", ".ground", ground_size, FS_SPATIAL_UNITS);
    head.ground.pitch = ground_size + context_size;
    head.context =
        fs_tensors_add(tensors, "spatial", ".context",
                       (size_t[4]){sets ? sets : targets, context_size, FS_SPATIAL_UNITS})
            ->offset;
    head.out = fs_dense_declare(tensors, "spatial.out", FS_SPATIAL_UNITS, 1);
    if (sets)
        head.mixture =
            fs_tensors_add(tensors, "spatial", ".mixture", (size_t[4]){targets, sets})->offset;
    return head;
}

void fs_spatial_head_randomise(const fs_spatial_head *head, real *weights, fs_random *random)
{
    fs_matrix_randomise(&head->ground, weights, FS_RELU_GAIN, random);
    fs_matrix_randomise(&head->out.matrix, weights, OUTPUT_GAIN, random);
    weights[head->out.bias] = FIRST_LOG_ODDS;
    fs_randomise(weights + head->mixture, head->targets * head->sets, FIRST_MIXTURE_DEVIATION,
                 random);
    for (size_t target = 0; head->sets && target < head->targets; target++)
        weights[head->mixture + target * head->sets] = 1;
}

void fs_spatial_head_lay_out(const fs_spatial_head *head, fs_spatial_scratch *scratch,
                             fs_arena *arena)
{
    FS_TAKE(arena, scratch->places, FS_SPATIAL_BATCH, head->ground.pitch);
    FS_TAKE(arena, scratch->mixed, head->sets > 0, set_size(head));
    FS_TAKE(arena, scratch->d_mixed, head->sets > 0, set_size(head));
}

void fs_spatial_head_aim(const fs_spatial_head *head, const fs_pass *pass,
                         fs_spatial_scratch *scratch, size_t target)
{
    FS_ASSERT(target < head->targets);
    const size_t size = set_size(head);
    const real *sets = pass->weights + head->context;
    scratch->context = head->sets ? scratch->mixed : sets + target * size;
    if (head->sets)
        fs_zero(scratch->mixed, size);
    for (size_t m = 0; m < head->sets; m++)
        pass->kernels->add_scaled(scratch->mixed,
                                  pass->weights[head->mixture + target * head->sets + m],
                                  sets + m * size, size);
}

/* The shape of one target's weights, which a pass of their own points at. */
static fs_matrix context_matrix(const fs_spatial_head *head)
{
    return (fs_matrix){
        .inputs = head->context_size, .outputs = FS_SPATIAL_UNITS, .pitch = head->ground.pitch};
}

typedef struct units {
    real values[FS_SPATIAL_BATCH * FS_SPATIAL_UNITS];
    uint8_t active[FS_SPATIAL_BATCH * FS_SPATIAL_UNITS];
} units;

static void find_log_odds(const fs_spatial_head *head, const fs_pass *pass,
                          const fs_spatial_scratch *scratch, size_t count, units *u, real *log_odds)
{
    FS_ASSERT(count <= FS_SPATIAL_BATCH);
    const fs_matrix context = context_matrix(head);
    const fs_pass aimed = {.kernels = pass->kernels, .weights = scratch->context};
    fs_zero(u->values, count * FS_SPATIAL_UNITS);
    fs_matrix_forward(&head->ground, pass, scratch->places, u->values, count);
    fs_matrix_forward(&context, &aimed, scratch->places + head->ground.inputs, u->values, count);
    pass->kernels->rectify(u->values, u->active, count * FS_SPATIAL_UNITS);
    fs_dense_forward(&head->out, pass, u->values, log_odds, count);
}

/* log(sigmoid(z)) = min(z, 0) - log(1 + e^-|z|) */
static real log_sigmoid(real z)
{
    return (z < 0 ? z : 0) - fs_log(1 + fs_exp(-fs_abs(z)));
}

void fs_spatial_head_forward(const fs_spatial_head *head, const fs_pass *pass,
                             const fs_spatial_scratch *scratch, size_t count, real *log_chances)
{
    units u;
    find_log_odds(head, pass, scratch, count, &u, log_chances);
    for (size_t i = 0; i < count; i++)
        log_chances[i] = log_sigmoid(log_chances[i]);
}

/* From the gradient of the mixed weights to those of the sets and of the target's mixture. */
static void unmix(const fs_spatial_head *head, const fs_pass *pass, const real *d_mixed,
                  size_t target)
{
    const size_t size = set_size(head);
    for (size_t m = 0; m < head->sets; m++) {
        const size_t share = head->mixture + target * head->sets + m;
        const size_t set = head->context + m * size;
        pass->gradient[share] += pass->kernels->dot(d_mixed, pass->weights + set, size);
        pass->kernels->add_scaled(pass->gradient + set, pass->weights[share], d_mixed, size);
    }
}

double fs_spatial_head_learn(const fs_spatial_head *head, const fs_pass *pass,
                             const fs_spatial_scratch *scratch, size_t target, const real *labels,
                             const real *weights, size_t count)
{
    units u;
    real z[FS_SPATIAL_BATCH];
    real d_z[FS_SPATIAL_BATCH];
    find_log_odds(head, pass, scratch, count, &u, z);
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        /* loss = -label log(sigmoid(z)) - (1 - label) log(sigmoid(-z)) */
        const real log_chance = log_sigmoid(z[i]);
        loss -= (double)(weights[i] * (log_chance - (1 - labels[i]) * z[i]));
        d_z[i] = weights[i] * (fs_exp(log_chance) - labels[i]);
    }

    /* The output's single column lies in memory as its transpose does. */
    fs_pass own = *pass;
    own.transposed = pass->weights;
    real d_units[FS_SPATIAL_BATCH * FS_SPATIAL_UNITS] = {0};
    fs_dense_backward(&head->out, &own, u.values, d_z, d_units, count);
    fs_relu_backward(pass, d_units, u.active, count * FS_SPATIAL_UNITS);
    fs_matrix_weight_gradient(&head->ground, pass, scratch->places, d_units, count);

    const fs_matrix context = context_matrix(head);
    own.gradient =
        head->sets ? scratch->d_mixed : pass->gradient + head->context + target * set_size(head);
    if (head->sets)
        fs_zero(scratch->d_mixed, set_size(head));
    fs_matrix_weight_gradient(&context, &own, scratch->places + head->ground.inputs, d_units,
                              count);
    unmix(head, pass, scratch->d_mixed, target);
    return loss;
}
