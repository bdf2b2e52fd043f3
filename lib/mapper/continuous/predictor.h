/* The predictor handle: a spatial head, the names of its classes, and the range of each. */
#ifndef FS_MAPPER_CONTINUOUS_PREDICTOR_H
#define FS_MAPPER_CONTINUOUS_PREDICTOR_H

#include "mapper/continuous/class_names.h"
#include "mapper/spatial_head.h"
#include "store/model.h"

#include <foresim/mapper.h>

/* Bounds on how far away a detector is taken to find a class, in metres. */
#define FS_SHORTEST_RANGE 0.5
#define FS_LONGEST_RANGE 8.0

struct foresim_predictor {
    fs_object object;
    uint64_t seed;
    fs_class_names names;
    char *joined_names;

    /* The head has a target for each class, and then one that stands for any class. */
    fs_spatial_head head;
    size_t log_ranges; /* [targets]: an offset into the weights. */
    fs_tensors tensors;
    real *weights;
};

static inline size_t fs_any_target(const foresim_predictor *predictor)
{
    return predictor->names.count;
}

/* How far away the detector has been finding a target, in metres. */
static inline double fs_predictor_range(const foresim_predictor *predictor, size_t target)
{
    const double range = exp((double)predictor->weights[predictor->log_ranges + target]);
    return fmin(fmax(range, FS_SHORTEST_RANGE), FS_LONGEST_RANGE);
}

fs_model fs_predictor_model(const foresim_predictor *predictor);

#endif
