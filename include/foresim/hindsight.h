/**
 * Training a mapper's predictor in hindsight, from what the robot itself went on to see.
 *
 * A mapper with `take_notes` describes a few of its candidate places now and then. Later, its own
 * map shows which classes of object turned up at each of them or beyond. That needs no true map and
 * no reward, so a robot can learn at work:
 *
 *     foresim_trainer_create_hindsight
 *     foresim_trainer_look_back                        after each search
 *     foresim_trainer_rehearse, foresim_trainer_apply  as often as there is time for
 *
 * foresim_trainer_create_practice runs the same loop in simulated houses.
 */
#ifndef FORESIM_HINDSIGHT_H
#define FORESIM_HINDSIGHT_H

#include <foresim/mapper.h>
#include <foresim/train.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_hindsight_config {
    uint32_t struct_size;
    uint32_t replay_size; /**< The labelled places that are kept, 1 to 2^24. Default 131,072. */
    uint64_t seed;        /**< For what is drawn from the replay. Default 0. */
} foresim_hindsight_config;

FORESIM_API foresim_status foresim_hindsight_config_init(foresim_hindsight_config *config,
                                                         size_t size);

/** `config` may be NULL. */
FORESIM_API foresim_status foresim_trainer_create_hindsight(foresim_predictor *predictor,
                                                            const foresim_hindsight_config *config,
                                                            foresim_trainer **trainer);

/**
 * Label a mapper's notes for every class, and move them into the replay. A note of a place that the
 * robot has not gone on to inspect is dropped. The mapper must use the trainer's predictor.
 */
FORESIM_API foresim_status foresim_trainer_look_back(foresim_trainer *trainer,
                                                     foresim_mapper *mapper);

/**
 * Compute the gradient of the predictor's loss on a batch from the replay. An empty replay gives 0.
 *
 * Apply it at foresim_default_peak_rate(FORESIM_TRAINER_HINDSIGHT). An untrained predictor can take
 * ten times that, but a trained one would forget what it knew.
 */
FORESIM_API foresim_status foresim_trainer_rehearse(foresim_trainer *trainer);

/* ---- Practice in simulated houses ---- */

typedef struct foresim_practice_config {
    uint32_t struct_size;
    uint32_t tours; /**< Each searches one house for one class after another. Default 800. */
    uint64_t seed;  /**< Default 0. */
} foresim_practice_config;

FORESIM_API foresim_status foresim_practice_config_init(foresim_practice_config *config,
                                                        size_t size);

/** Create a trainer whose robots, as in robot.h, tour `rooms`. `config` may be NULL. */
FORESIM_API foresim_status foresim_trainer_create_practice(foresim_predictor *predictor,
                                                           const foresim_practice_config *config,
                                                           foresim_room *const *rooms,
                                                           size_t room_count,
                                                           foresim_trainer **trainer);

/**
 * Take one step of practice: a few tours, on the context's threads, and then some updates. No
 * foresim_trainer_apply is needed. A checkpoint can be saved between any two steps.
 *
 * @param done If not NULL, gets the share of the practice that is done, 0 to 1.
 * @return FORESIM_IN_PROGRESS, or FORESIM_OK once the predictor is ready.
 */
FORESIM_API foresim_status foresim_trainer_practise(foresim_trainer *trainer, double *done);

#ifdef __cplusplus
}
#endif

#endif
