/* The kinds of agent that have presets, and the checks on a host's recipe. */
#ifndef FS_TRAIN_POLICY_PRESETS_H
#define FS_TRAIN_POLICY_PRESETS_H

#include <foresim/recipe.h>
#include <stdbool.h>

typedef struct fs_agent_preset {
    const char *name;
    bool imagines;
    bool adapts;          /* SAVN. */
    bool relates_objects; /* ORG. */
    bool maps;            /* The mapper. */
    bool uses_ppo;        /* In place of the paper's actor-critic. */
} fs_agent_preset;

/* A recipe that has been checked, and the kind of agent that it names. */
typedef struct fs_recipe {
    foresim_recipe settings;
    const fs_agent_preset *agent;
} fs_recipe;

foresim_status fs_recipe_read(const foresim_recipe *given, fs_recipe *recipe);

/* Whether training goes on from short episodes to searches of hundreds of steps. */
static inline bool fs_recipe_searches_long(const fs_recipe *recipe)
{
    return recipe->settings.houses || recipe->agent->maps;
}

#endif
