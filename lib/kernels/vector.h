/*
 * The vector type of the tier being compiled, and the few operations that the compiler's vector
 * extension lacks. Everything that differs between instruction sets is in this file.
 */
#ifndef FS_KERNELS_VECTOR_H
#define FS_KERNELS_VECTOR_H

#include "base/size.h"
#include "kernels/kernels.h"

#if defined(FS_TIER_AVX512)
#include <immintrin.h>
#define LANES ((size_t)16)
#define REGISTERS 32
#define TIERED(name) fs_##name##_avx512
#define vec_fma _mm512_fmadd_ps
#define vec_max _mm512_max_ps
#define vec_min _mm512_min_ps
#define vec_sqrt _mm512_sqrt_ps
#define vec_splat(x) ((vec)_mm512_set1_ps(x))
#elif defined(FS_TIER_AVX2)
#include <immintrin.h>
#define LANES ((size_t)8)
#define REGISTERS 16
#define TIERED(name) fs_##name##_avx2
#define vec_fma _mm256_fmadd_ps
#define vec_max _mm256_max_ps
#define vec_min _mm256_min_ps
#define vec_sqrt _mm256_sqrt_ps
#define vec_splat(x) ((vec)_mm256_set1_ps(x))
#elif defined(FS_TIER_SSE2)
#include <emmintrin.h>
#define LANES ((size_t)4)
#define REGISTERS 16
#define TIERED(name) fs_##name##_sse2
#define vec_fma(a, b, c) ((a) * (b) + (c))
#define vec_max _mm_max_ps
#define vec_min _mm_min_ps
#define vec_sqrt _mm_sqrt_ps
#define vec_splat(x) ((vec)_mm_set1_ps(x))
#elif defined(FS_TIER_NEON)
#include <arm_neon.h>
#define LANES ((size_t)4)
#define REGISTERS 32
#define TIERED(name) fs_##name##_neon
#define vec_fma(a, b, c) vfmaq_f32(c, a, b)
#define vec_max vmaxq_f32
#define vec_min vminq_f32
#define vec_sqrt vsqrtq_f32
#define vec_splat(x) ((vec)vdupq_n_f32(x))
#elif defined(FS_TIER_WASM)
#include <wasm_simd128.h>
#define LANES ((size_t)4)
#define REGISTERS 16
#define TIERED(name) fs_##name##_wasm
#define vec_fma(a, b, c) ((a) * (b) + (c))
/* With their operands swapped these are SSE2's, so on x86 each is one instruction. */
#define vec_max(a, b) ((vec)wasm_f32x4_pmax((v128_t)(b), (v128_t)(a)))
#define vec_min(a, b) ((vec)wasm_f32x4_pmin((v128_t)(b), (v128_t)(a)))
#define vec_sqrt(v) ((vec)wasm_f32x4_sqrt((v128_t)(v)))
#define vec_splat(x) ((vec)wasm_f32x4_splat(x))
#else
#error "define the tier to compile for"
#endif

typedef float vec __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t int_vec __attribute__((vector_size(LANES * sizeof(float))));

/* Loop bounds must become constants, or the accumulator arrays would not live in registers. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

INLINE vec vec_load(const float *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void vec_store(float *to, vec v)
{
    memcpy(to, &v, sizeof v);
}

/* The same address, kept in one register: on Intel, an index costs each multiply-add a micro-op. */
INLINE const float *in_one_register(const float *address)
{
#ifdef __x86_64__
    __asm__("" : "+r"(address));
#endif
    return address;
}

#ifdef FS_TIER_AVX2
INLINE __m256i first_lanes(size_t count)
{
    return (__m256i)((int_vec){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count);
}
#endif

/* Load `count` lanes and zero the rest, touching no memory beyond them. */
INLINE vec vec_load_first(const float *from, size_t count)
{
    if (count >= LANES)
        return vec_load(from);
#if defined(FS_TIER_AVX512)
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
#elif defined(FS_TIER_AVX2)
    return _mm256_maskload_ps(from, first_lanes(count));
#else
    return (vec){from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
}

INLINE void vec_store_first(float *to, vec v, size_t count)
{
    if (count >= LANES) {
        vec_store(to, v);
        return;
    }
#if defined(FS_TIER_AVX512)
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), v);
#elif defined(FS_TIER_AVX2)
    /* AMD's masked stores are slow, and a loop would become a call that spills every register. */
    const __m128 low = _mm256_castps256_ps128(v);
    const __m128 four = count & 4 ? _mm256_extractf128_ps(v, 1) : low;
    if (count & 4)
        _mm_storeu_ps(to, low);
    if (count & 2)
        memcpy(to + (count & 4), &four, 2 * sizeof *to);
    if (count & 1)
        to[count - 1] = count & 2 ? four[2] : four[0];
#else
    for (size_t i = 0; i < count; i++)
        to[i] = v[i];
#endif
}

/* a > b ? yes : no, in each lane. */
INLINE vec vec_if_greater(vec a, vec b, vec yes, vec no)
{
#if defined(FS_TIER_AVX512)
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_GT_OQ), no, yes);
#elif defined(FS_TIER_AVX2)
    return _mm256_blendv_ps(no, yes, (vec)(a > b));
#else
    const int_vec greater = a > b;
    return (vec)((greater & (int_vec)yes) | (~greater & (int_vec)no));
#endif
}

/* a == b ? yes : 0, in each lane. */
INLINE vec vec_if_equal(vec a, vec b, vec yes)
{
#if defined(FS_TIER_AVX512)
    return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ), yes);
#else
    return (vec)((a == b) & (int_vec)yes);
#endif
}

/* Zero the negligible lanes; NaN stays NaN. */
INLINE vec vec_flush(vec v)
{
    const vec magnitude = (vec)((int_vec)v & INT32_MAX);
    return vec_if_greater(vec_splat(FS_NEGLIGIBLE), magnitude, vec_splat(0), v);
}

/* A bit for each lane that is not zero, which NaN is not. */
INLINE uint64_t vec_nonzero_lanes(vec v)
{
#if defined(FS_TIER_AVX512)
    return _mm512_cmp_ps_mask(v, vec_splat(0), _CMP_NEQ_UQ);
#elif defined(FS_TIER_AVX2)
    return (unsigned)_mm256_movemask_ps((vec)(v != 0));
#elif defined(FS_TIER_SSE2)
    return (unsigned)_mm_movemask_ps((vec)(v != 0));
#elif defined(FS_TIER_NEON)
    return vaddvq_u32((uint32x4_t)((v != 0) & (int_vec){1, 2, 4, 8}));
#else
    return wasm_i32x4_bitmask((v128_t)(v != 0));
#endif
}

INLINE float vec_sum(vec v)
{
#if defined(FS_TIER_AVX512)
    return _mm512_reduce_add_ps(v);
#elif defined(FS_TIER_AVX2)
    const __m128 half = _mm256_castps256_ps128(v) + _mm256_extractf128_ps(v, 1);
    return (half[0] + half[2]) + (half[1] + half[3]);
#else
    return (v[0] + v[2]) + (v[1] + v[3]);
#endif
}

#endif
