/* The recipe for PPO, cut down to one room and short rollouts. */
#ifndef TESTS_PROMISES_PPO_LESSONS_H
#define TESTS_PROMISES_PPO_LESSONS_H

#include "support.h"

typedef struct ppo_lessons {
    foresim_curriculum *curriculum;
    foresim_policy *policy;
    foresim_trainer *trainer;
} ppo_lessons;

static inline ppo_lessons open_ppo_lessons(foresim_context *owner)
{
    ppo_lessons made = {0};
    foresim_recipe recipe;
    foresim_room *room = NULL;
    foresim_policy_config network;
    foresim_ppo_config settings;
    OK(foresim_recipe_preset("ppo", NULL, NULL, &recipe, sizeof recipe));
    recipe.slots = 8;
    OK(foresim_room_generate_nth(owner, 0, 0, 0, &room));
    OK(foresim_curriculum_create(owner, &recipe, &room, 1, &made.curriculum));
    OK(foresim_curriculum_policy_config(made.curriculum, &network, sizeof network));
    OK(foresim_policy_create(owner, &network, &made.policy));
    OK(foresim_recipe_ppo_config(&recipe, &settings, sizeof settings));
    settings.rollout_steps = 16;
    settings.epochs = settings.minibatches = 2;
    settings.shards = 4;
    OK(foresim_trainer_create_ppo(made.policy, &settings, &made.trainer));
    foresim_room_destroy(room);
    return made;
}

static inline foresim_status learn_by_ppo(const ppo_lessons *lessons)
{
    const foresim_status status = foresim_curriculum_collect(lessons->curriculum, lessons->trainer);
    return status == FORESIM_OK ? foresim_trainer_learn(lessons->trainer, 0.01F) : status;
}

static inline void close_ppo_lessons(const ppo_lessons *lessons)
{
    foresim_trainer_destroy(lessons->trainer);
    foresim_policy_destroy(lessons->policy);
    foresim_curriculum_destroy(lessons->curriculum);
}

#endif
