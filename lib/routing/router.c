#include "routing/router.h"

#include "routing/hierarchy_search.h"
#include "routing/jump_search.h"
#include "search/route.h"

/* The turns take the first half of the spare labels. */
static fs_turns empty_turns(fs_search *search)
{
    return (fs_turns){.cells = fs_search_borrow_scratch(search),
                      .capacity = search->terrain->graph.node_count};
}

static void follow(const fs_answer *answer, fs_cell first, fs_cell last, fs_turns *turns)
{
    fs_turns_begin(turns, first);
    for (fs_cell cell = first; !fs_same_cell(cell, last);) {
        const size_t move = fs_answer_move(answer, cell);
        if (move == FORESIM_NO_MOVE)
            return;
        fs_turns_add_leg(turns, cell, fs_cell_after(cell, move));
        cell = fs_cell_after(cell, move);
    }
}

static fs_found_route find_by_a_star(fs_search *search)
{
    fs_search_run_round(search, &(int64_t){FS_NO_BUDGET}, false);
    fs_found_route route = {.turns = empty_turns(search)};
    fs_cell first;
    size_t cells;
    route.status = fs_route_walk(search, search->request.start, &first, &cells);
    if (cells > 0) {
        follow(&search->answer, first, FS_NO_CELL, &route.turns);
        route.cost = fs_answer_cost_to_go(&search->answer, fs_node_of(search->answer.graph, first));
    }
    return route;
}

/* Write the way out of the inflation zone, and choose the goal. Returns false if either fails. */
static bool find_ends(fs_search *search, fs_found_route *route, fs_cell *goal)
{
    const fs_terrain *terrain = search->terrain;
    const fs_request *request = &search->request;
    *goal = request->to;
    if (goal->x >= 0 && fs_is_open(&terrain->graph, fs_node_of(&terrain->graph, request->from)) &&
        fs_components_connect(&terrain->components, request->from, *goal)) {
        fs_turns_begin(&route->turns, request->from);
        return true;
    }
    fs_trip *trip = &search->trip;
    search->dijkstra.is_torn = false;
    fs_trip_begin(trip, terrain, &search->dijkstra, request);
    if (!fs_trip_find_ends(trip))
        return false;
    const fs_cell first = fs_answer_first_cell(&trip->answer, &terrain->layers, request->start);
    follow(&trip->answer, first, trip->answer.first_open, &route->turns);
    route->status = trip->answer.verdict;
    *goal = trip->goal;
    return true;
}

static bool find_quickly(fs_search *search, const fs_index *index, fs_found_route *route)
{
    const fs_terrain *terrain = search->terrain;
    const bool is_even = fs_terrain_is_even(terrain);
    const bool has_hierarchy = fs_index_is_at(index, FS_INDEX_HAS_HIERARCHY, terrain);
    if (!fs_terrain_is_current(terrain) || !(is_even || has_hierarchy))
        return false;
    fs_cell goal;
    *route = (fs_found_route){.status = FORESIM_OK, .turns = empty_turns(search)};
    if (!find_ends(search, route, &goal))
        return false;

    const size_t nodes = terrain->graph.node_count;
    fs_scratch scratch = {nodes, search->dijkstra.labels.values,
                          (uint32_t *)(void *)(route->turns.cells + nodes), 0};
    const double escape = fs_cost_of_moves(fs_turns_moves(&route->turns));
    const fs_landmark_distances *landmarks =
        fs_index_is_at(index, FS_INDEX_HAS_LANDMARKS, terrain) ? index->landmarks.distances : NULL;
    const bool is_found =
        (has_hierarchy && fs_hierarchy_search(&index->hierarchy, terrain, &scratch, goal,
                                              &route->turns, &route->cost)) ||
        (is_even && fs_jump_search(terrain, landmarks, &scratch, goal, &route->turns));
    route->cost = is_even ? fs_cost_of_moves(fs_turns_moves(&route->turns)) : escape + route->cost;
    return is_found;
}

fs_found_route fs_find_route(fs_search *search, const fs_index *index)
{
    FS_ASSERT(search->request.kind == FS_TRIP_REQUEST && search->request.from.x >= 0);
    FS_ASSERT(!fs_search_has_answer(search) && search->stage == FS_SEARCH_IDLE);
    fs_found_route route;
    if (!find_quickly(search, index, &route))
        route = find_by_a_star(search);
    fs_search_forget_answer(search);
    return route;
}
