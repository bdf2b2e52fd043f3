/* Operations on a whole flat vector of parameters. */
#ifndef FS_NN_PARAMETERS_H
#define FS_NN_PARAMETERS_H

#include "base/random.h"
#include "base/real.h"
#include "base/tensor.h"

/* Uniform, with the given standard deviation. */
void fs_randomise(real *values, size_t count, double deviation, fs_random *random);

/* Write each matrix, dense or of a convolution, transposed, to the same place in `transposed`. */
void fs_parameters_transpose(const fs_tensors *tensors, const real *weights, real *transposed);

#endif
