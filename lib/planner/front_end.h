/*
 * A planner's image front end: padded convolutions and a last weighted sum, from an image to one
 * number z for each cell. A VIN reads sigmoid(z) as its obstacles, and a cost planner 1 + exp(z) as
 * the factor of entering the cell.
 */
#ifndef FS_PLANNER_FRONT_END_H
#define FS_PLANNER_FRONT_END_H

#include "nn/convnet.h"
#include "store/model.h"

#include <foresim/planner.h>

/* `scale` is 0 for a planner that has none. */
typedef struct fs_front_end {
    foresim_front_end_config config;
    char layers[FS_LAYERS_TEXT_SIZE];
    size_t scale;  /* Pixels to a cell's side. */
    size_t offset; /* Where its weights begin among the planner's. */
} fs_front_end;

/* The network for one size of map, and its activations. Offsets count from the front end's. */
typedef struct fs_front_memory {
    fs_convnet net;
    fs_dense output;
    real *image;
    fs_convnet_rows rows;
    real *hazards; /* z, [height][width] */
    fs_convnet_scratch scratch;
} fs_front_memory;

/* Check a config, and append its tensors. */
foresim_status fs_front_end_declare(fs_front_end *front, const foresim_front_end_config *config,
                                    fs_tensors *tensors);
void fs_front_end_randomise(const fs_front_end *front, real *weights);
void fs_front_end_describe(const fs_front_end *front, fs_model *model);

/* Leaves `convolution_count` at 0 if the archive has no front end. */
foresim_status fs_front_end_read(const foresim_archive *archive, foresim_front_end_config *config);

/* Refuse a map whose image would be too large. */
foresim_status fs_front_end_check_size(const fs_front_end *front, size_t width, size_t height);
void fs_front_end_lay_out(const fs_front_end *front, fs_front_memory *memory, fs_arena *arena,
                          size_t width, size_t height, bool training);

static inline size_t fs_front_image_size(const fs_front_memory *memory)
{
    return memory->net.layers[0].input.pitch;
}

/* Both take a pass over all of the planner's weights. */
void fs_front_end_forward(const fs_front_end *front, const fs_pass *pass,
                          const fs_front_memory *memory, const float *image);
void fs_front_end_backward(const fs_front_end *front, const fs_pass *pass,
                           const fs_front_memory *memory, const real *d_hazards);

static inline real fs_hazard_chance(real z)
{
    return 1 / (1 + fs_exp(-z));
}

/* Keeps the factor within the range that a plan accepts. */
#define FS_MOST_HAZARD ((real)13)

static inline real fs_hazard_factor(real z)
{
    return 1 + fs_exp(z < FS_MOST_HAZARD ? z : FS_MOST_HAZARD);
}

#endif
