#include "mapper/continuous/notes.h"

void fs_notes_lay_out(fs_notes *notes, fs_arena *arena, size_t capacity, size_t lanes)
{
    *notes = (fs_notes){.capacity = capacity, .lanes = lanes};
    FS_TAKE(arena, notes->list, capacity, 1);
    FS_TAKE(arena, notes->closeness, capacity, lanes);
    FS_TAKE(arena, notes->labels, capacity, lanes);
    FS_TAKE(arena, notes->closest_known, capacity + 1, lanes);
}

static void move_note(const fs_notes *notes, size_t from, size_t to)
{
    notes->list[to] = notes->list[from];
    memmove(notes->closeness + to * notes->lanes, notes->closeness + from * notes->lanes,
            notes->lanes);
}

static void thin_out(fs_notes *notes)
{
    notes->count /= 2;
    for (size_t i = 0; i < notes->count; i++)
        move_note(notes, 2 * i, i);
}

void fs_notes_shift(fs_notes *notes, const fs_occupancy_grid *grid, fs_point shift)
{
    const double side = (double)grid->shape->side;
    size_t kept = 0;
    for (size_t i = 0; fabs(shift.x) < side && fabs(shift.y) < side && i < notes->count; i++) {
        fs_cell at = fs_occupancy_cell_of(grid, notes->list[i].cell);
        at = (fs_cell){at.x + (int32_t)shift.x, at.y + (int32_t)shift.y};
        if (!fs_box_contains(grid->state->known, at))
            continue;
        notes->list[i].cell = (uint32_t)fs_occupancy_index(grid, at);
        move_note(notes, i, kept++);
    }
    notes->count = kept;
}

void fs_notes_add(fs_notes *notes, const fs_occupancy_grid *grid, const fs_places *places,
                  const fs_place *place, double range)
{
    if (notes->count == notes->capacity)
        thin_out(notes);
    fs_note *note = &notes->list[notes->count];
    *note = (fs_note){.cell = place->cell, .step = grid->state->step, .range = (real)range};
    fs_copy(note->ground, place->ground, FS_PLACE_FEATURES);
    memcpy(notes->closeness + notes->count++ * notes->lanes,
           fs_block_closeness(&places->graph, grid, place->cell), notes->lanes);
}
