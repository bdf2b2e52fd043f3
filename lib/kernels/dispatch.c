#include "kernels/kernels.h"

#ifdef FS_HAVE_BLIS
#include "kernels/blis_product.h"
#endif

const fs_kernels *fs_kernels_for(const foresim_context *context)
{
    switch (context->config.cpu) {
#ifdef FS_HAVE_X86_TIERS
    case FORESIM_CPU_SSE2:
        return &fs_kernels_sse2;
    case FORESIM_CPU_AVX2:
        return &fs_kernels_avx2;
    case FORESIM_CPU_AVX512:
        return &fs_kernels_avx512;
#endif
#ifdef FS_HAVE_NEON_TIER
    case FORESIM_CPU_NEON:
        return &fs_kernels_neon;
#endif
#ifdef FS_HAVE_WASM_TIER
    case FORESIM_CPU_WASM:
        return &fs_kernels_wasm;
#endif
    default:
        return &fs_kernels_plain;
    }
}

fs_kernels fs_training_kernels_for(const foresim_context *context)
{
    fs_kernels kernels = *fs_kernels_for(context);
#ifdef FS_HAVE_BLIS
    const uint32_t products = context->config.products;
    if (products == FORESIM_PRODUCTS_BLIS ||
        (products == FORESIM_PRODUCTS_AUTO && fs_blis_knows_this_cpu()))
        kernels.multiply_large = fs_blis_multiply;
#endif
    return kernels;
}
