/*
 * Headings between a flow field's eight moves, read from its ties.
 *
 * On even ground, the cheapest routes from a cell are all the orders of so many straight moves and
 * so many diagonal ones. They fill a parallelogram, whose far corner is the goal or the next turn.
 * A unit that heads for that corner goes straight, and never leaves the cheapest routes.
 */
#ifndef FS_SEARCH_TIES_H
#define FS_SEARCH_TIES_H

#include "search/answer.h"

/*
 * The cell to head for from an open cell of a flow field, whose own move is `move`. Where no other
 * move ties with that one, it is the next cell.
 */
fs_cell fs_far_corner_of_ties(const fs_answer *answer, fs_cell cell, size_t move);

#endif
