#include "policy/branches.h"

#include "base/size.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

foresim_status fs_branches_of(const foresim_policy_config *config, fs_branches *branches)
{
    FS_REQUIRE_FIELD(config, branch_count, 0, config->continuous ? 0 : FS_MAX_BRANCHES);
    *branches =
        (fs_branches){.count = fs_max(config->branch_count, 1), .starts[1] = config->action_count};
    size_t length = 0;
    for (size_t i = 0; i < config->branch_count; i++) {
        FS_REQUIRE_FIELD(config, branch_sizes[i], 1, config->action_count);
        branches->starts[i + 1] = branches->starts[i] + config->branch_sizes[i];
        length += (size_t)snprintf(branches->text + length, sizeof branches->text - length,
                                   "%s%" PRIu32, i > 0 ? "," : "", config->branch_sizes[i]);
    }
    if (branches->starts[branches->count] != config->action_count)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "branch_sizes add up to %zu, expected the action_count of %" PRIu32,
                       branches->starts[branches->count], config->action_count);
    return FORESIM_OK;
}

/* Text that is not as we write it is refused later, when the metadata are matched. */
void fs_branches_read(const foresim_archive *archive, foresim_policy_config *config)
{
    const char *text = foresim_archive_value(archive, "branches");
    while (text && config->branch_count < FS_MAX_BRANCHES) {
        char *end;
        config->branch_sizes[config->branch_count++] = (uint32_t)strtoul(text, &end, 10);
        text = *end == ',' ? end + 1 : NULL;
    }
}
