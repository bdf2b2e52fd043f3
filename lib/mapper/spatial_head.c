#include "mapper/spatial_head.h"

#include "base/invariant.h"
#include "base/size.h"

/* An untrained head gives every place nearly the same low chance. */
#define FIRST_LOG_ODDS ((real)-2)
#define OUTPUT_GAIN 0.1

enum {
    BLOCK = 48 /* Places whose hidden units are on the stack at once. */
};

fs_spatial_head fs_spatial_head_declare(fs_tensors *tensors, size_t ground_size,
                                        size_t context_size, size_t targets)
{
    fs_spatial_head head = {.context_size = context_size};
    head.ground = fs_matrix_declare(tensors, "spatial", ".ground", ground_size, FS_SPATIAL_UNITS);
    head.ground.pitch = ground_size + context_size;
    head.context = fs_tensors_add(tensors, "spatial", ".context",
                                  (size_t[4]){targets, context_size, FS_SPATIAL_UNITS})
                       ->offset;
    head.out = fs_dense_declare(tensors, "spatial.out", FS_SPATIAL_UNITS, 1);
    return head;
}

void fs_spatial_head_randomise(const fs_spatial_head *head, real *weights, fs_random *random)
{
    fs_matrix_randomise(&head->ground, weights, FS_RELU_GAIN, random);
    fs_matrix_randomise(&head->out.matrix, weights, OUTPUT_GAIN, random);
    weights[head->out.bias] = FIRST_LOG_ODDS;
}

static fs_matrix context_of(const fs_spatial_head *head, size_t target)
{
    return (fs_matrix){
        .inputs = head->context_size,
        .outputs = FS_SPATIAL_UNITS,
        .offset = head->context + target * head->context_size * FS_SPATIAL_UNITS,
        .pitch = head->ground.pitch,
    };
}

typedef struct units {
    real values[BLOCK * FS_SPATIAL_UNITS];
    uint8_t active[BLOCK * FS_SPATIAL_UNITS];
} units;

static void block_forward(const fs_spatial_head *head, const fs_pass *pass, size_t target,
                          const real *places, size_t count, units *u, real *log_odds)
{
    FS_ASSERT(count <= BLOCK);
    const fs_matrix context = context_of(head, target);
    fs_zero(u->values, count * FS_SPATIAL_UNITS);
    fs_matrix_forward(&head->ground, pass, places, u->values, count);
    fs_matrix_forward(&context, pass, places + head->ground.inputs, u->values, count);
    pass->kernels->rectify(u->values, u->active, count * FS_SPATIAL_UNITS);
    fs_dense_forward(&head->out, pass, u->values, log_odds, count);
}

void fs_spatial_head_forward(const fs_spatial_head *head, const fs_pass *pass, size_t target,
                             const real *places, size_t count, real *log_odds)
{
    units u;
    for (size_t first = 0; first < count; first += BLOCK)
        block_forward(head, pass, target, places + first * head->ground.pitch,
                      fs_min(BLOCK, count - first), &u, log_odds + first);
}

double fs_spatial_head_learn(const fs_spatial_head *head, const fs_pass *pass, size_t target,
                             const real *place, bool succeeded, real scale)
{
    units u;
    real z;
    block_forward(head, pass, target, place, 1, &u, &z);
    /* The loss is -log(sigmoid(z)) on a success, and otherwise -log(sigmoid(-z)). */
    const real d_z = scale * (1 / (1 + fs_exp(-z)) - (real)succeeded);
    real d_units[FS_SPATIAL_UNITS] = {0};
    fs_dense_backward(&head->out, pass, u.values, &d_z, d_units, 1);
    fs_relu_backward(pass, d_units, u.active, FS_SPATIAL_UNITS);
    const fs_matrix context = context_of(head, target);
    fs_matrix_weight_gradient(&head->ground, pass, place, d_units, 1);
    fs_matrix_weight_gradient(&context, pass, place + head->ground.inputs, d_units, 1);
    return fmax(0, (double)(succeeded ? -z : z)) + (double)fs_log(1 + fs_exp(-fs_abs(z)));
}
