/*
 * Preloaded, this hides AVX-512 from a process, for peers that have no setting to avoid it. Linux
 * can make the CPUID instruction fault, and the handler answers in its place. Where the CPU or the
 * hypervisor cannot do that, nothing changes.
 */
#define _GNU_SOURCE /* NOLINT: the feature macro for REG_RIP */

#ifdef __x86_64__
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define FEATURE_LEAF 7
#define AVX512_BITS (bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL)

static bool allow_cpuid(bool allowed)
{
    return syscall(SYS_arch_prctl, ARCH_SET_CPUID, (long)allowed) == 0;
}

static void answer_cpuid(int number, siginfo_t *fault, void *context)
{
    static const unsigned char opcode[] = {0x0f, 0xa2};
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): registers are saved as integers */
    const void *instruction = (const void *)registers[REG_RIP];
    if (fault->si_code != SI_KERNEL || memcmp(instruction, opcode, sizeof opcode) != 0) {
        (void)signal(number, SIG_DFL); /* A real fault, which will now happen again. */
        return;
    }

    const unsigned leaf = (unsigned)registers[REG_RAX];
    const unsigned subleaf = (unsigned)registers[REG_RCX];
    unsigned answer[4];
    allow_cpuid(true);
    __cpuid_count(leaf, subleaf, answer[0], answer[1], answer[2], answer[3]);
    allow_cpuid(false);
    if (leaf == FEATURE_LEAF && subleaf == 0)
        answer[1] &= ~(unsigned)AVX512_BITS;
    registers[REG_RAX] = answer[0];
    registers[REG_RBX] = answer[1];
    registers[REG_RCX] = answer[2];
    registers[REG_RDX] = answer[3];
    registers[REG_RIP] += (greg_t)sizeof opcode;
}

__attribute__((constructor)) static void hide_avx512(void)
{
    const struct sigaction action = {.sa_sigaction = answer_cpuid, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSEGV, &action, NULL) == 0)
        allow_cpuid(false);
}
#endif
