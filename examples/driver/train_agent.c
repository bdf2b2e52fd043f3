/* foresim train agent: reinforcement learning, by the paper's actor-critic or by PPO. */
#include "commands.h"
#include "output.h"
#include "training.h"
#include "worlds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static foresim_curriculum *create_curriculum(foresim_context *context, const options *o,
                                             const rooms *r)
{
    foresim_curriculum *curriculum;
    must_suit_rooms(o,
                    foresim_curriculum_create(context, &o->recipe, r->list, r->count, &curriculum));
    return curriculum;
}

static foresim_policy *create_policy(foresim_context *context, const options *o,
                                     const foresim_curriculum *curriculum)
{
    foresim_policy_config config;
    must(foresim_curriculum_policy_config(curriculum, &config, sizeof config));
    if (o->graph_depth)
        config.graph_depth = o->graph_depth;
    foresim_policy *policy;
    must(foresim_policy_create(context, &config, &policy));
    return policy;
}

static char *settings_of(const foresim_recipe *recipe, const rooms *r)
{
    char *usual =
        text_of("--steps %" PRIu64 " --seed %" PRIu64 " --imagine %s, rooms %" PRIx64,
                recipe->steps, recipe->seed, recipe->imagine ? "on" : "off", digest_of_rooms(r));
    if (!recipe->houses && strcmp(recipe->agent, "mapper") != 0)
        return usual;
    char *settings = text_of("--houses %s --drift %g %s", recipe->houses ? "on" : "off",
                             (double)recipe->drift, usual);
    free(usual);
    return settings;
}

int run_train_agent(foresim_context *context, const options *o)
{
    rooms r = rooms_open(context, o, FOR_TRAINING);
    foresim_curriculum *curriculum = create_curriculum(context, o, &r);
    foresim_policy *policy = create_policy(context, o, curriculum);
    char *settings = settings_of(&o->recipe, &r);
    training t = {.title = o->recipe.agent,
                  .total_steps = o->recipe.steps,
                  .peak_rate = o->recipe.peak_rate,
                  .is_ppo = strcmp(o->recipe.agent, "ppo") == 0,
                  .settings = settings};
    must(foresim_trainer_create_from_recipe(policy, &o->recipe, &t.trainer));

    training_begin(&t, context, o);
    while (training_continues(&t)) {
        must(foresim_curriculum_collect(curriculum, t.trainer));
        if (!t.is_ppo)
            must(foresim_trainer_backward(t.trainer));
        training_update(&t);
    }
    must(foresim_policy_save_file(policy, o->out));
    training_end(&t);
    training_report(&t, o, "training_score", json_real(t.score));

    foresim_trainer_destroy(t.trainer);
    foresim_policy_destroy(policy);
    foresim_curriculum_destroy(curriculum);
    free(settings);
    rooms_close(&r);
    return EXIT_SUCCESS;
}
