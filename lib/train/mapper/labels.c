#include "train/mapper/labels.h"

/* In metres. */
#define SLACK 0.7   /* A place is on the way if it is at most this much farther than the nearest. */
#define HORIZON 5.0 /* An object this far beyond the known ground counts 1 / e. */

/* A search has not met its target yet, so a note this near to one of its class is no guide. */
#define SAME_CLASS_DISTANCE 3.0 /* Metres. */

#define LEAST_EVIDENCE 0.4F /* One sighting will do, unless it has been missed since. */

enum {
    MOST_LANES = 4 * FS_LANE_GROUP,
    SPREAD_ROUNDS = 3
};

static double ticks_of(const foresim_mapper *mapper, double metres)
{
    return fs_mapper_cells(mapper, metres) * FS_TICKS_A_BLOCK / mapper->shape.block;
}

/* Whether the robot went on to find out what was at a place. */
static bool is_settled(const foresim_mapper *mapper, const fs_note *note)
{
    const fs_occupancy_cell *cell = &mapper->grid.cells[note->cell];
    const uint8_t near = fs_closeness(&mapper->shape, fs_mapper_cells(mapper, (double)note->range));
    return cell->bits & FS_OPEN &&
           (cell->bits & FS_DISMISSED || (cell->closeness >= near && !(cell->bits & FS_FRONTIER)));
}

static void begin_labels(const foresim_mapper *mapper)
{
    const fs_notes *notes = &mapper->notes;
    const double same_class = UINT8_MAX - ticks_of(mapper, SAME_CLASS_DISTANCE);
    for (size_t i = 0; i < notes->count; i++) {
        const bool has_labels = is_settled(mapper, &notes->list[i]);
        for (size_t at = i * notes->lanes; at < (i + 1) * notes->lanes; at++)
            notes->labels[at] = has_labels && notes->closeness[at] < same_class ? 0 : FS_NO_LABEL;
    }
}

/* The first note that was taken at or after a step. */
static size_t first_note_from(const fs_notes *notes, uint32_t step)
{
    size_t low = 0;
    for (size_t high = notes->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (notes->list[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void keep_closer(uint8_t *restrict held, const uint8_t *restrict other, size_t lanes)
{
    for (size_t lane = 0; lane < lanes; lane++)
        held[lane] = other[lane] > held[lane] ? other[lane] : held[lane];
}

/* For each note, and then for the end: how close the ground known by then came to each lane's
 * object. */
static void find_closest_known(const foresim_mapper *mapper)
{
    const fs_notes *notes = &mapper->notes;
    const fs_block_graph *graph = &mapper->places.graph;
    const size_t lanes = graph->lanes;
    memset(notes->closest_known, 0, (notes->count + 1) * lanes);
    for (size_t block = 0; block < fs_box_area(graph->blocks); block++)
        if (graph->nodes[block]) {
            const size_t note =
                first_note_from(notes, mapper->grid.cells[graph->nodes[block]].found);
            keep_closer(notes->closest_known + note * lanes, graph->closeness + block * lanes,
                        lanes);
        }
    for (size_t note = 1; note <= notes->count; note++)
        keep_closer(notes->closest_known + note * lanes, notes->closest_known + (note - 1) * lanes,
                    lanes);
}

/* Each lane holds the distances to one of `objects`. */
static void credit(const foresim_mapper *mapper, const fs_landmark *const *objects, size_t count)
{
    const fs_notes *notes = &mapper->notes;
    const uint8_t *at_last = notes->closest_known + notes->count * notes->lanes;
    const int slack = (int)ticks_of(mapper, SLACK);
    const double horizon = ticks_of(mapper, HORIZON);
    for (size_t i = 0; i < notes->count; i++) {
        const fs_note *note = &notes->list[i];
        const uint8_t *own = fs_block_closeness(&mapper->places.graph, &mapper->grid, note->cell);
        const uint8_t *known = notes->closest_known + i * notes->lanes;
        for (size_t lane = 0; lane < count; lane++) {
            if (own[lane] == 0 || own[lane] + slack < known[lane] ||
                objects[lane]->first_step <= note->step)
                continue;
            const size_t class_index = (size_t)mapper->class_of[objects[lane]->class_index];
            uint8_t *label = &notes->labels[i * notes->lanes + class_index];
            const uint8_t value =
                (uint8_t)(FS_SURE_LABEL * exp(fmin(known[lane] - at_last[lane], 0) / horizon));
            *label = value > *label ? value : *label;
        }
    }
}

void fs_label_notes(foresim_mapper *mapper)
{
    if (mapper->notes.count == 0)
        return;
    fs_block_graph *graph = &mapper->places.graph;
    fs_occupancy_find_frontiers(&mapper->grid);
    fs_block_graph_begin(graph, &mapper->grid);
    fs_block_graph_link(graph, &mapper->grid);
    begin_labels(mapper);

    const fs_landmark *l = mapper->landmarks.list;
    while (l < fs_landmarks_end(&mapper->landmarks)) {
        const fs_landmark *objects[MOST_LANES];
        size_t count = 0;
        fs_block_graph_clear(graph);
        for (; l < fs_landmarks_end(&mapper->landmarks) && count < fs_min(graph->lanes, MOST_LANES);
             l++)
            if (l->evidence >= LEAST_EVIDENCE && mapper->class_of[l->class_index] >= 0) {
                fs_block_graph_seed(graph, &mapper->grid, l, count);
                objects[count++] = l;
            }
        fs_block_graph_spread(graph, SPREAD_ROUNDS);
        find_closest_known(mapper);
        credit(mapper, objects, count);
    }
}
