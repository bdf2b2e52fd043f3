#ifndef FS_KERNELS_BLIS_PRODUCT_H
#define FS_KERNELS_BLIS_PRODUCT_H

#include "kernels/kernels.h"

#include <stdbool.h>

/* On a CPU newer than itself, BLIS falls back to kernels several times slower than ours. */
bool fs_blis_knows_this_cpu(void);

void fs_blis_multiply(const fs_product *product);

#endif
