/*
 * The branches of a discrete action. Each is one choice among its own run of the logits, and is
 * drawn apart from the others. An ordinary action has one branch, and a multi-discrete one several.
 */
#ifndef FS_POLICY_BRANCHES_H
#define FS_POLICY_BRANCHES_H

#include "store/model.h"

#include <foresim/policy.h>

enum {
    FS_MAX_BRANCHES = 32
};

typedef struct fs_branches {
    size_t count;
    size_t starts[FS_MAX_BRANCHES + 1]; /* Among the logits. The last is the action count. */
    char text[5 * FS_MAX_BRANCHES];     /* The sizes as a file has them, such as "3,2,2". */
} fs_branches;

static inline size_t fs_branch_size(const fs_branches *branches, size_t branch)
{
    return branches->starts[branch + 1] - branches->starts[branch];
}

foresim_status fs_branches_of(const foresim_policy_config *config, fs_branches *branches);
void fs_branches_read(const foresim_archive *archive, foresim_policy_config *config);

#endif
