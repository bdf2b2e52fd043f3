#include "policy/step_checks.h"

#include "base/status.h"

foresim_status fs_policy_check_actions(const foresim_policy *policy, bool continuous)
{
    if (policy->kind.is_continuous == continuous)
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "the policy's actions are %s",
                   continuous ? "discrete: use the call without _continuous"
                              : "continuous: use the call that ends in _continuous");
}

foresim_status fs_policy_check_observations(const foresim_policy *policy, size_t slots,
                                            const float *observations, size_t length)
{
    FS_REQUIRE_BUFFER(observations, length,
                      fs_size_multiply(slots, policy->config.observation_size));
    return fs_check_bounded("observations", observations, length,
                            policy->kind.has_scaling ? FS_MAX_RAW_INPUT : FS_MAX_INPUT);
}

foresim_status fs_policy_check_continuous_step(const foresim_policy *policy, size_t slots,
                                               const float *observations,
                                               size_t observations_length, const float *controls,
                                               size_t controls_length)
{
    FS_TRY(fs_policy_check_actions(policy, true));
    FS_TRY(fs_policy_check_observations(policy, slots, observations, observations_length));
    FS_REQUIRE_BUFFER(controls, controls_length, slots * policy->config.action_count);
    return FORESIM_OK;
}

foresim_status fs_policy_check_step(const foresim_policy *policy, size_t slots,
                                    const float *observations, size_t observations_length,
                                    const uint8_t *masks, size_t masks_length,
                                    const int32_t *actions, size_t actions_length)
{
    FS_TRY(fs_policy_check_actions(policy, false));
    FS_TRY(fs_policy_check_observations(policy, slots, observations, observations_length));
    if (masks || masks_length != 0)
        FS_REQUIRE_BUFFER(masks, masks_length, slots * policy->config.action_count);
    FS_REQUIRE_BUFFER(actions, actions_length, slots * policy->branches.count);
    return FORESIM_OK;
}

bool fs_policy_can_act(const foresim_policy *policy, const uint8_t *masks, size_t slot)
{
    const fs_branches *branches = &policy->branches;
    for (size_t branch = 0; masks && branch < branches->count; branch++) {
        bool any = false;
        for (size_t i = branches->starts[branch]; !any && i < branches->starts[branch + 1]; i++)
            any = masks[slot * policy->config.action_count + i] != 0;
        if (!any)
            return false;
    }
    return true;
}

foresim_status fs_policy_check_overflow(size_t slot, const char *consequence)
{
    if (slot == FS_NO_SLOT)
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_NUMERIC,
                   "the policy overflowed in slot %zu, as its weights are too large; %s", slot,
                   consequence);
}
