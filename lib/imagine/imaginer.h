/* ForeSIM's f: a perceptron with a bottleneck, from [first state, goal] to the sub-goal. */
#ifndef FS_IMAGINE_IMAGINER_H
#define FS_IMAGINE_IMAGINER_H

#include "base/object.h"
#include "nn/dense.h"

enum {
    FS_IMAGINER_LAYERS = 4,
    FS_MAX_STATE_SIZE = 1024,
    FS_MAX_GOAL_SIZE = 1024,
    FS_MAX_IMAGINER_LAYER = 256
};

/* The largest input, so that none overflows a state, or the replay that keeps it. */
#define FS_MAX_INPUT 1e6F

typedef struct fs_imaginer {
    fs_dense layers[FS_IMAGINER_LAYERS];
} fs_imaginer;

/* For training. Entry i of each is [rows][the inputs of layer i]; the last is the output. */
typedef struct fs_imaginer_memory {
    real *values[FS_IMAGINER_LAYERS + 1];
    real *d_values[FS_IMAGINER_LAYERS + 1];
    uint8_t *active[FS_IMAGINER_LAYERS + 1];
} fs_imaginer_memory;

fs_imaginer fs_imaginer_declare(fs_tensors *tensors, size_t state_size, size_t goal_size,
                                size_t layer_size, size_t bottleneck_size);
void fs_imaginer_randomise(const fs_imaginer *imaginer, real *weights, fs_random *random);
void fs_imaginer_lay_out(const fs_imaginer *imaginer, fs_imaginer_memory *memory, fs_arena *arena,
                         size_t rows);

/* One prediction, on the stack, so that threads can share the weights. */
void fs_imaginer_predict(const fs_imaginer *imaginer, const fs_pass *pass, const real *first_state,
                         const real *goal, real *imagined);

/*
 * Equation 3: the mean absolute error, on the inputs in `memory->values[0]`, against `subgoals`.
 * Adds its gradient to the pass's.
 */
double fs_imaginer_loss(const fs_imaginer *imaginer, const fs_pass *pass,
                        const fs_imaginer_memory *memory, const real *subgoals, size_t rows);

#endif
