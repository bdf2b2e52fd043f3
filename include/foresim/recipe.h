/**
 * Recipes: the settings, worlds and learning rates with which the published models were trained.
 *
 * A host that follows a recipe gets the model of `foresim train agent`, bit for bit. The host still
 * owns the loop: it decides when to stop, what to log and where to keep checkpoints.
 */
#ifndef FORESIM_RECIPE_H
#define FORESIM_RECIPE_H

#include <foresim/base.h>
#include <foresim/env.h>
#include <foresim/policy.h>
#include <foresim/ppo.h>
#include <foresim/train.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The learning rate ---- */

/**
 * The learning rate for one batch: a linear warm-up over the first 50 batches, times a linear decay
 * that reaches 0 when `done` reaches `total`.
 *
 * @param batch How many batches came before this one; for PPO, how many updates.
 * @param done The work before this batch, in any unit, such as steps or batches.
 * @param total The work of the whole run, in the same unit.
 */
FORESIM_API float foresim_learning_rate(double peak_rate, uint64_t batch, uint64_t done,
                                        uint64_t total);

/** The kinds of trainer, named as their foresim_trainer_create_ calls are. */
enum {
    FORESIM_TRAINER_ACTOR_CRITIC = 0,
    FORESIM_TRAINER_IMITATION = 1,
    FORESIM_TRAINER_WATCHING = 2,
    FORESIM_TRAINER_FOLLOWING = 3,
    FORESIM_TRAINER_FORESIGHT = 4,
    FORESIM_TRAINER_HINDSIGHT = 5,
    FORESIM_TRAINER_PPO = 6
};

/** The peak learning rate that suits a kind of trainer with its default config; 0 if unknown. */
FORESIM_API double foresim_default_peak_rate(uint32_t kind);

/* ---- Generated worlds ---- */

/** How many generated rooms a recipe trains in. */
enum {
    FORESIM_TRAINING_ROOMS = 1000
};

/**
 * The seed of a run's generated map, room or house number `index`.
 *
 * Training worlds have even seeds, which depend on the run's `seed`. With `held_out` set, the seeds
 * are odd and the same for every run, so no model is tested on a world that it was trained in.
 */
FORESIM_API uint64_t foresim_world_seed(uint64_t seed, uint64_t index, uint32_t held_out);

/** Generate a run's room number `index`, from foresim_world_seed. The four kinds take turns. */
FORESIM_API foresim_status foresim_room_generate_nth(foresim_context *context, uint64_t seed,
                                                     uint64_t index, uint32_t held_out,
                                                     foresim_room **room);

/* ---- Recipes for agents ---- */

/** How to train an agent to find objects. Begin with a preset, and change any field. */
typedef struct foresim_recipe {
    uint32_t struct_size;
    uint32_t sensor;   /**< A FORESIM_SENSOR_ constant. */
    uint32_t imagine;  /**< As in foresim_policy_config. */
    uint32_t houses;   /**< 1 also trains in houses, which are joined from the rooms. */
    uint32_t slots;    /**< The episodes in a batch, 1 to 65,536. */
    float drift;       /**< A mapper's odometry errors, as in foresim_objectnav_config; else 0. */
    uint64_t seed;     /**< For the first weights, generated worlds, episodes and actions. */
    uint64_t steps;    /**< The actions to train on, at least 1. */
    double peak_rate;  /**< For foresim_learning_rate, 0 to 10. */
    const char *agent; /**< A name that foresim_recipe_agent_name gives. */
} foresim_recipe;

/** Fill in the default preset: an LSTM with ForeSIM and a perfect detector, in single rooms. */
FORESIM_API foresim_status foresim_recipe_init(foresim_recipe *recipe, size_t size);

/**
 * Fill in the preset that three words name. docs/recipes.md has a table of the presets.
 *
 * @param agent "lstm", "savn", "org", "mapper" or "ppo". NULL means "lstm".
 * @param sensor "detector", "noisy" or "rgb"; for a mapper, also "depth" or "noisy-depth". NULL
 * means "detector".
 * @param world "rooms" or "houses". NULL means "houses" for a mapper, and "rooms" for the others.
 */
FORESIM_API foresim_status foresim_recipe_preset(const char *agent, const char *sensor,
                                                 const char *world, foresim_recipe *recipe,
                                                 size_t size);

/** The name of each kind of agent that has presets, or NULL past the last. */
FORESIM_API const char *foresim_recipe_agent_name(uint32_t index);

/** The recipe's training environment: episodes in mirrored and rearranged rooms. */
FORESIM_API foresim_status foresim_recipe_env_config(const foresim_recipe *recipe,
                                                     foresim_objectnav_config *config, size_t size);

/** Begin the description of the host's own environment: all zeros, and the layout "custom". */
FORESIM_API foresim_status foresim_env_shape_init(foresim_env_shape *shape, size_t size);

/**
 * The recipe's policy, sized for any environment. `config` gets the shape's `layout` pointer.
 *
 * @param shape From foresim_env_get_shape, or filled in by the host.
 * @param rooms The environment's rooms, whose `grid_step` is a mapper's cell; or NULL and 0.
 * @return FORESIM_ERROR_ARGUMENT if the environment lacks what this kind of agent needs.
 */
FORESIM_API foresim_status foresim_recipe_policy_config(const foresim_recipe *recipe,
                                                        const foresim_env_shape *shape,
                                                        foresim_room *const *rooms,
                                                        size_t room_count,
                                                        foresim_policy_config *config, size_t size);

/** The settings of the recipe's trainer, for a host that wants to change some. */
FORESIM_API foresim_status foresim_recipe_actor_critic_config(const foresim_recipe *recipe,
                                                              foresim_actor_critic_config *config,
                                                              size_t size);

/** The same for the agent "ppo", whose loop calls foresim_trainer_learn after each collect. */
FORESIM_API foresim_status foresim_recipe_ppo_config(const foresim_recipe *recipe,
                                                     foresim_ppo_config *config, size_t size);

/** Create the recipe's trainer, with its settings unchanged. */
FORESIM_API foresim_status foresim_trainer_create_from_recipe(foresim_policy *policy,
                                                              const foresim_recipe *recipe,
                                                              foresim_trainer **trainer);

/* ---- The curriculum ---- */

/**
 * The environments that a recipe trains in, and the rule that chooses one for each batch.
 *
 * Every agent begins with episodes of 30 steps in single rooms. A mapper, or any agent that trains
 * in houses, moves on to long episodes after 15% of the recipe's steps or after 300,000, whichever
 * is later. With houses, one long episode in 13 is in a house. A curriculum keeps no progress of
 * its own, so a resumed run needs only the trainer's checkpoint.
 */
typedef struct foresim_curriculum foresim_curriculum;

/**
 * Create the environments over `rooms`, or over generated rooms if given NULL and 0.
 *
 * @return FORESIM_ERROR_UNSOLVABLE if the rooms hold no target that can be found, or if houses are
 *         wanted and no door can join the rooms.
 */
FORESIM_API foresim_status foresim_curriculum_create(foresim_context *context,
                                                     const foresim_recipe *recipe,
                                                     foresim_room *const *rooms, size_t room_count,
                                                     foresim_curriculum **curriculum);
FORESIM_API void foresim_curriculum_destroy(foresim_curriculum *curriculum);

/** The recipe's policy, sized for these environments. `layout` lives as long as the curriculum. */
FORESIM_API foresim_status foresim_curriculum_policy_config(const foresim_curriculum *curriculum,
                                                            foresim_policy_config *config,
                                                            size_t size);

/**
 * Play the trainer's next batch: reset the environment that its progress calls for, from
 * foresim_seed(seed, batches), and pass that environment to foresim_trainer_collect.
 */
FORESIM_API foresim_status foresim_curriculum_collect(foresim_curriculum *curriculum,
                                                      foresim_trainer *trainer);

/**
 * Get a handle on the environment for a batch that follows `steps` of training; destroy it when
 * done. This is for a host that starts or steps the episodes itself.
 */
FORESIM_API foresim_status foresim_curriculum_env(foresim_curriculum *curriculum, uint64_t steps,
                                                  foresim_env **env);

#ifdef __cplusplus
}
#endif

#endif
