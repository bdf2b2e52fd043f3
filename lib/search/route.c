#include "search/route.h"

#include "terrain/clearance.h"

/* A cell that has fallen into the inflation zone since must not go on as if it were open. */
bool fs_route_allows(const fs_search *search, fs_cell cell, size_t move)
{
    const fs_terrain *terrain = search->terrain;
    const fs_layers *layers = &terrain->layers;
    const size_t node = fs_node_of(&terrain->graph, cell);
    const bool is_escaping = fs_answer_is_escaping(&search->answer, node);
    if (fs_terrain_is_fresh(terrain, cell))
        return fs_move_is_allowed(&terrain->graph, node, move) &&
               (is_escaping || fs_is_open(&terrain->graph, node));
    return !fs_layers_is_wall(layers, cell) && fs_layers_permits(layers, cell, move) &&
           (fs_has_room_to_move(layers, cell, move) ||
            (is_escaping && !fs_terrain_is_open(terrain, cell)));
}

static bool has_open_goal(const fs_search *search)
{
    return search->request.kind == FS_TRIP_REQUEST
               ? fs_terrain_is_open(search->terrain, search->request.to)
               : fs_flow_field_verdict(&search->field) == FORESIM_OK;
}

foresim_status fs_route_verdict(const fs_search *search)
{
    const foresim_status verdict = search->answer.verdict;
    if (search->answer.request.goals != search->request.goals)
        return FORESIM_IN_PROGRESS;
    if (fs_search_is_current(search))
        return verdict;
    const bool may_have_ended =
        verdict == FORESIM_NO_ROUTE || (verdict == FORESIM_GOAL_BLOCKED && has_open_goal(search));
    return may_have_ended ? FORESIM_IN_PROGRESS : verdict;
}

foresim_status fs_route_explain(const fs_search *search, fs_cell start)
{
    const fs_answer *answer = &search->answer;
    const fs_move_graph *graph = answer->graph;
    const foresim_status verdict = fs_route_verdict(search);
    if (!fs_search_is_current(search) || verdict == FORESIM_GOAL_OUTSIDE)
        return verdict == FORESIM_OK ? FORESIM_IN_PROGRESS : verdict;
    const size_t escaped = fs_answer_escape(answer, fs_node_of(graph, start));
    if (answer->request.kind == FS_TRIP_REQUEST &&
        !fs_same_cell(fs_cell_of(graph, escaped), answer->first_open))
        return FORESIM_ERROR_STATE;
    if (!fs_is_open(graph, escaped))
        return FORESIM_START_BLOCKED;
    return verdict == FORESIM_OK ? FORESIM_NO_ROUTE : verdict;
}

/* Whether an answer that is not current has a route from `cell` that the present map allows. */
static bool still_leads_to_goal(const fs_search *search, fs_point start, fs_cell cell)
{
    const fs_terrain *terrain = search->terrain;
    const fs_answer *answer = &search->answer;
    if (!fs_terrain_is_open(terrain, cell) && fs_has_room(&terrain->layers, start))
        return false;
    bool has_escaped = false;
    for (size_t move;; cell = fs_cell_after(cell, move)) {
        const bool is_escaping = fs_answer_is_escaping(answer, fs_node_of(&terrain->graph, cell));
        move = fs_answer_move(answer, cell);
        if (move == FORESIM_NO_MOVE)
            break;
        if ((has_escaped && is_escaping) || !fs_route_allows(search, cell, move))
            return false;
        has_escaped = !is_escaping;
    }
    return fs_label_is_goal(fs_label_at(&answer->labels, fs_node_of(&terrain->graph, cell))) &&
           fs_terrain_is_open(terrain, cell);
}

foresim_status fs_route_walk(const fs_search *search, fs_point start, fs_cell *first, size_t *count)
{
    const fs_layers *layers = &search->terrain->layers;
    const fs_answer *answer = &search->answer;
    const fs_cell own = fs_cell_under(start, layers->bounds);
    const foresim_status verdict = fs_route_verdict(search);
    const bool is_current = fs_search_is_current(search);
    *count = 0;
    if (verdict == FORESIM_GOAL_OUTSIDE || verdict == FORESIM_IN_PROGRESS)
        return verdict;
    if (fs_layers_is_wall(layers, own))
        return FORESIM_START_BLOCKED;

    fs_cell cell = *first = fs_answer_first_cell(answer, layers, start);
    const bool was_searched_from =
        answer->request.kind == FS_FIELD_REQUEST || fs_same_cell(own, answer->request.from);
    if (cell.x < 0 && was_searched_from)
        return is_current ? FORESIM_START_BLOCKED : FORESIM_IN_PROGRESS;
    if (cell.x < 0)
        return is_current ? FORESIM_ERROR_STATE : FORESIM_IN_PROGRESS;
    if (isinf(fs_answer_cost_to_go(answer, fs_node_of(answer->graph, cell))))
        return fs_route_explain(search, cell);
    if (!is_current && !still_leads_to_goal(search, start, cell))
        return FORESIM_IN_PROGRESS;

    size_t cells = 1;
    for (size_t move; (move = fs_answer_move(answer, cell)) != FORESIM_NO_MOVE; cells++)
        cell = fs_cell_after(cell, move);
    /* Near a discount, a cell off the trip's route may be settled though its next is not. */
    if (!fs_label_is_goal(fs_label_at(&answer->labels, fs_node_of(answer->graph, cell))))
        return FORESIM_ERROR_STATE;
    *count = cells;
    return verdict;
}
