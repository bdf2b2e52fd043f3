#include "kernels/blis_product.h"

#include FS_BLIS_HEADER /* The blis.h of the build that is linked. */

bool fs_blis_knows_this_cpu(void)
{
    bli_init();
    return bli_arch_query_id() != BLIS_ARCH_GENERIC;
}

void fs_blis_multiply(const fs_product *product)
{
    rntm_t runtime = BLIS_RNTM_INITIALIZER;
    /* The parallelism is ours, and BLIS's OpenMP build would hang after a fork. */
    bli_rntm_set_num_threads(1, &runtime);
    /* The small-matrix path of BLIS 0.9 reads past the ends of its operands. */
    bli_rntm_disable_l3_sup(&runtime);

    /* BLIS 0.9 declares its inputs without const. */
    float one = 1;
    bli_sgemm_ex(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, (dim_t)product->m, (dim_t)product->n,
                 (dim_t)product->k, &one, (float *)product->a, (inc_t)product->a_row,
                 (inc_t)product->a_column, (float *)product->b, (inc_t)product->b_row, 1, &one,
                 product->c, (inc_t)product->c_row, 1, NULL, &runtime);
}
