/* The encoder's image part: convolutions, then a matrix into the encoder's layer. */
#ifndef FS_POLICY_VISION_H
#define FS_POLICY_VISION_H

#include "nn/convnet.h"

#include <foresim/policy.h>

/* With no layers for a policy that convolves nothing; the functions below then do nothing. */
typedef struct fs_vision {
    size_t image_size;
    fs_convnet net;
    fs_matrix projection;
} fs_vision;

/* The config's layers must have been settled. */
fs_vision fs_vision_declare(fs_tensors *tensors, const foresim_policy_config *config);
void fs_vision_randomise(const fs_vision *vision, real *weights, fs_random *random);

/* Adds to `encoded`. */
void fs_vision_forward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                       const fs_convnet_rows *rows, real *encoded, size_t count);
void fs_vision_backward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                        const fs_convnet_rows *rows, const real *d_encoded,
                        const fs_convnet_scratch *scratch, size_t count);

#endif
