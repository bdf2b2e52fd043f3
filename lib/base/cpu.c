#include "base/cpu.h"

#include <foresim/base.h>

bool fs_cpu_supports(uint32_t cpu)
{
    switch (cpu) {
    case FORESIM_CPU_PLAIN:
#ifdef FS_HAVE_X86_TIERS
    case FORESIM_CPU_SSE2:
#endif
#ifdef FS_HAVE_NEON_TIER
    case FORESIM_CPU_NEON:
#endif
        return true;
#ifdef FS_HAVE_X86_TIERS
    /* The builtin also checks that the operating system saves the wide registers. */
    case FORESIM_CPU_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case FORESIM_CPU_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("fma");
#endif
    default:
        return false;
    }
}

const char *fs_cpu_name(uint32_t cpu)
{
    static const char *const names[] = {
        [FORESIM_CPU_PLAIN] = "plain",   [FORESIM_CPU_SSE2] = "sse2", [FORESIM_CPU_AVX2] = "avx2",
        [FORESIM_CPU_AVX512] = "avx512", [FORESIM_CPU_NEON] = "neon",
    };
    return names[cpu];
}

uint32_t fs_cpu_best(void)
{
    uint32_t cpu = FORESIM_CPU_NEON;
    while (!fs_cpu_supports(cpu))
        cpu--;
    return cpu;
}
