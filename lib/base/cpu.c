#include "base/cpu.h"

#include <foresim/base.h>

#ifdef FS_HAVE_X86_TIERS
#include <cpuid.h>

/* The bits of XCR0 for the registers that each tier uses. */
enum {
    AVX_REGISTERS = 0x06,
    AVX512_REGISTERS = 0xe6
};

/*
 * Whether the CPU has FMA and this `feature` of CPUID's leaf 7, and the system saves `registers`.
 * __builtin_cpu_supports would need a table that Zig's runtime lacks.
 */
static bool has_fma_with(unsigned feature, unsigned registers)
{
    const unsigned basics = bit_AVX | bit_FMA | bit_OSXSAVE;
    unsigned eax;
    unsigned ebx;
    unsigned ecx;
    unsigned edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || (ecx & basics) != basics)
        return false;
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || !(ebx & feature))
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & registers) == registers;
}
#endif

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
#ifdef FS_HAVE_WASM_TIER
    case FORESIM_CPU_WASM:
#endif
        return true;
#ifdef FS_HAVE_X86_TIERS
    case FORESIM_CPU_AVX2:
        return has_fma_with(bit_AVX2, AVX_REGISTERS);
    case FORESIM_CPU_AVX512:
        return has_fma_with(bit_AVX512F, AVX512_REGISTERS);
#endif
    default:
        return false;
    }
}

const char *fs_cpu_name(uint32_t cpu)
{
    static const char *const names[] = {
        [FORESIM_CPU_PLAIN] = "plain",   [FORESIM_CPU_SSE2] = "sse2", [FORESIM_CPU_AVX2] = "avx2",
        [FORESIM_CPU_AVX512] = "avx512", [FORESIM_CPU_NEON] = "neon", [FORESIM_CPU_WASM] = "wasm",
    };
    return names[cpu];
}

uint32_t fs_cpu_best(void)
{
    uint32_t cpu = FORESIM_CPU_WASM;
    while (!fs_cpu_supports(cpu))
        cpu--;
    return cpu;
}
