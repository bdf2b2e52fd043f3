/* The encoder's image part: convolutions with ReLUs, then a matrix into the encoder's layer. */
#ifndef FS_POLICY_VISION_H
#define FS_POLICY_VISION_H

#include "base/object.h"
#include "nn/convolution.h"

#include <foresim/policy.h>

enum {
    FS_MAX_CONVOLUTIONS = 4
};

/* All zero for a policy without an image; the functions below then do nothing. */
typedef struct fs_vision {
    size_t image_size;
    size_t layer_count;
    fs_convolution layers[FS_MAX_CONVOLUTIONS];
    fs_matrix projection;
} fs_vision;

/* Each is [rows][its layer's output]. */
typedef struct fs_vision_rows {
    real *maps[FS_MAX_CONVOLUTIONS];
    uint8_t *active[FS_MAX_CONVOLUTIONS];
} fs_vision_rows;

/* For a backward pass over any number of rows. */
typedef struct fs_vision_scratch {
    real *d_maps[FS_MAX_CONVOLUTIONS];
} fs_vision_scratch;

/* The config's layers must have been settled. */
fs_vision fs_vision_declare(fs_tensors *tensors, const foresim_policy_config *config);
void fs_vision_randomise(const fs_vision *vision, real *weights, fs_random *random);

void fs_vision_lay_out(const fs_vision *vision, fs_vision_rows *rows, fs_arena *arena,
                       size_t count);
void fs_vision_lay_out_scratch(const fs_vision *vision, fs_vision_scratch *scratch,
                               fs_arena *arena);

/* The same arrays, from row `first` on. */
fs_vision_rows fs_vision_from(const fs_vision *vision, const fs_vision_rows *rows, size_t first);

/* Adds to `encoded`. */
void fs_vision_forward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                       const fs_vision_rows *rows, real *encoded, size_t count);
void fs_vision_backward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                        const fs_vision_rows *rows, const real *d_encoded,
                        const fs_vision_scratch *scratch, size_t count);

#endif
