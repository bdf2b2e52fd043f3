/*
 * One search on a terrain, a flow field or a trip, that works in bounded steps and is read
 * meanwhile.
 *
 * Work comes in rounds, each for the request and the terrain of when it began. The last round's
 * answer stays readable until the next ends, so there are two sets of labels. A round that has a
 * budget first moves the answer out of the search's way: by swapping the sets, or by copying where
 * a field needs its labels for repair.
 *
 * The terrain may be shared, and so may change between two steps of a round. The round then goes on
 * all the same, because beginning again could starve it. Its answer is not current, and the next
 * round repairs it.
 *
 * Nor can requests starve it. A trip follows a start that moves. Any other new request abandons the
 * round under way, but not twice in a row: the second time, it waits for that round to end.
 */
#ifndef FS_SEARCH_SEARCH_H
#define FS_SEARCH_SEARCH_H

#include "search/flow_field.h"
#include "search/trip.h"

typedef enum fs_search_stage {
    FS_SEARCH_IDLE,
    FS_SEARCH_COPYING,
    FS_SEARCH_RUNNING
} fs_search_stage;

typedef struct fs_search {
    const fs_terrain *terrain;
    fs_request request;
    bool is_asked_anew; /* Whether the request has changed since the latest round began. */
    bool has_abandoned; /* Whether a round has been abandoned since one last ended. */

    fs_search_stage stage;
    fs_request round_request;
    uint64_t round_revision; /* The terrain's, when the latest round began. */
    fs_dijkstra dijkstra;
    fs_labels spare; /* Equal to a field's labels outside `dijkstra.written`. */
    fs_flow_field field;
    fs_trip trip;
    fs_answer answer;
} fs_search;

/* The search must not move afterwards. */
void fs_search_lay_out(fs_search *search, fs_arena *arena, const fs_terrain *terrain);

/*
 * Make a request. If that is for a field, the caller then adds its goals to the field. Returns
 * false, and does nothing, if this is the present request.
 */
bool fs_search_ask(fs_search *search, const fs_request *request);

/* Drop the answer and any round under way, which frees the labels for other uses. */
void fs_search_forget_answer(fs_search *search);

/* Drop both the request and the answer, whose cells mean nothing once the terrain has moved. */
void fs_search_forget(fs_search *search);

/* Abandon a round that is for an earlier request, since a solve with no budget cannot starve. */
void fs_search_drop_outdated_round(fs_search *search);

/* Begin a round or go on with it, until `*budget` is spent. Returns whether the round has ended. */
bool fs_search_run_round(fs_search *search, int64_t *budget, bool may_be_interrupted);

/* Memory for [nodes] doubles, which lasts until the next round. No answer may lie aside in it. */
void *fs_search_borrow_scratch(fs_search *search);

static inline bool fs_search_has_answer(const fs_search *search)
{
    return search->answer.request.kind != FS_NO_REQUEST;
}

/* Whether a round on the terrain's graph, as that is now, would find nothing new. */
static inline bool fs_search_is_settled(const fs_search *search)
{
    return search->stage == FS_SEARCH_IDLE && !search->is_asked_anew &&
           search->round_revision == search->terrain->revision;
}

/* Whether the answer is for the present map and request. */
static inline bool fs_search_is_current(const fs_search *search)
{
    return fs_search_is_settled(search) && fs_terrain_is_current(search->terrain);
}

#endif
