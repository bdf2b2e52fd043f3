/*
 * A flow field: the cost to go from every cell, kept up to date as the terrain changes.
 *
 * A round goes through these phases in order, and can stop between any two steps:
 *
 *     CLEARING       Forget the labels that must be found afresh: the open cells' for new goals,
 *                    and all after a large change. Otherwise nothing.
 *     CHECKING       In the changed boxes, drop each label that is now too good, and each that
 *                    rested on one. If that is too many, go back and clear all.
 *     SEEDING        Give the changed and the dropped cells the best that their neighbours offer.
 *     SEEDING_GOALS  If the open cells were cleared, label the goals.
 *     SPREADING      Run Dijkstra's algorithm from all that was seeded.
 *
 * After CHECKING no label is better than the truth, and after SEEDING every label that can improve
 * has a waiting neighbour. A field has only one fixed point, so the round ends on the same bits as
 * a fresh search would.
 */
#ifndef FS_SEARCH_FLOW_FIELD_H
#define FS_SEARCH_FLOW_FIELD_H

#include "search/repair.h"
#include "terrain/terrain.h"

typedef enum fs_field_phase {
    FS_FIELD_CLEARING,
    FS_FIELD_CHECKING,
    FS_FIELD_SEEDING,
    FS_FIELD_SEEDING_GOALS,
    FS_FIELD_SPREADING,
    FS_FIELD_DONE
} fs_field_phase;

/* Which labels must be found afresh. The others are repaired. */
typedef enum fs_restart {
    FS_RESTART_NONE,
    FS_RESTART_OPEN,
    FS_RESTART_ALL
} fs_restart;

typedef struct fs_flow_field {
    const fs_terrain *terrain;
    fs_dijkstra *search;

    uint8_t *goals; /* [nodes]: 1 on each goal, which counts only while its cell is open. */
    fs_span goal_span;

    /* The goals for the next round, if `has_new_goals`: a bit for each node, and a span of words.
     */
    uint64_t *new_goals;
    fs_span new_goal_span;
    bool has_new_goals;

    uint64_t revision; /* Of the terrain, up to which its changes are in the labels or `changed`. */
    fs_region changed;
    fs_restart restart;
    fs_repair repair;
    fs_field_phase phase;
    size_t cursor; /* How far the phase has come. */
} fs_flow_field;

void fs_flow_field_lay_out(fs_flow_field *field, fs_arena *arena, const fs_terrain *terrain,
                           fs_dijkstra *search);

/* These count from the next round that begins. */
void fs_flow_field_clear_goals(fs_flow_field *field);
void fs_flow_field_add_goal(fs_flow_field *field, fs_cell goal);

/* The search's labels have been used for something else, and are no longer the field's. */
static inline void fs_flow_field_lose_labels(fs_flow_field *field)
{
    field->restart = FS_RESTART_ALL;
}

void fs_flow_field_begin(fs_flow_field *field);

/* Work until `*budget` is spent. Returns whether the round has ended. */
bool fs_flow_field_run(fs_flow_field *field, int64_t *budget);

/* FORESIM_OK, _GOAL_BLOCKED or _GOAL_OUTSIDE, for the present map. */
foresim_status fs_flow_field_verdict(const fs_flow_field *field);

/* As much of `span` as the budget pays to copy or clear, which is taken off its front. */
fs_span fs_span_take_front(fs_span *span, int64_t *budget);

#endif
