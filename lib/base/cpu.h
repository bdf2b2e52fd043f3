#ifndef FS_BASE_CPU_H
#define FS_BASE_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* `cpu` is one of FORESIM_CPU_*, other than _BEST. */
bool fs_cpu_supports(uint32_t cpu);
const char *fs_cpu_name(uint32_t cpu);

uint32_t fs_cpu_best(void);

#endif
