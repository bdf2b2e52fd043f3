/* Choosing a mapper's next goal, and the route there. */
#ifndef FS_MAPPER_CONTINUOUS_DECISION_H
#define FS_MAPPER_CONTINUOUS_DECISION_H

#include "mapper/continuous/mapper.h"

/*
 * The goal's kind is FS_GOAL_NONE if there is nowhere to go in this round of the search. With
 * `keeps_costs`, the costs of travel are still those of the last decision.
 */
void fs_decide(foresim_mapper *mapper, bool keeps_costs);

#endif
