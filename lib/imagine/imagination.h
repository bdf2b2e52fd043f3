#ifndef FS_IMAGINE_IMAGINATION_H
#define FS_IMAGINE_IMAGINATION_H

#include "imagine/imaginer.h"
#include "nn/attention.h"
#include "store/model.h"

#include <foresim/imagination.h>

enum {
    FS_DEFAULT_STATE_SIZE = 96,
    FS_DEFAULT_KEY_SIZE = 32,
    FS_DEFAULT_LAYER_SIZE = 64,
    FS_DEFAULT_BOTTLENECK_SIZE = 16
};

struct foresim_imagination {
    fs_object object;
    foresim_imagination_config config;
    fs_attention attention; /* Learns from the critic's error. */
    fs_imaginer imaginer;   /* Learns from the replay. */
    size_t imaginer_start;  /* The attention's weights come first. */
    fs_tensors tensors;
    real *weights;
    uint64_t revision; /* Counts changes to the weights. */
};

/* The module as a model of its own. */
fs_model fs_imagination_model(const foresim_imagination *imagination);

/* Add the module to a model's description; its state and goal sizes are the model's own. */
void fs_imagination_describe(const foresim_imagination *imagination, fs_model *model);
foresim_status fs_imagination_read_sizes(const foresim_archive *archive, uint32_t *key_size,
                                         uint32_t *layer_size, uint32_t *bottleneck_size);

void fs_imagination_predict(const foresim_imagination *imagination, const real *first_state,
                            const real *goal, real *imagined);

#endif
