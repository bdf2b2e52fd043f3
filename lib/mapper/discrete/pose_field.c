#include "mapper/discrete/pose_field.h"

#include "base/invariant.h"

#define NO_GOAL UINT32_MAX

void fs_pose_field_lay_out(fs_pose_field *field, fs_arena *arena, size_t cells, size_t most_goals)
{
    FS_TAKE(arena, field->settled, cells, 1);
    FS_TAKE(arena, field->costs, cells, 1);
    for (size_t i = 0; i < 2; i++) {
        FS_TAKE(arena, field->fresh[i], cells, 1);
        FS_TAKE(arena, field->fronts[i], cells, 1);
    }
    FS_TAKE(arena, field->next_goal, most_goals, 1);
}

uint32_t fs_pose_cost(const fs_pose_field *field, fs_cell_pose pose)
{
    return field->settled[pose.cell] >> pose.heading & 1 ? field->costs[pose.cell][pose.heading]
                                                         : FS_POSE_UNREACHED;
}

fs_cell_pose fs_pose_after(const fs_occupancy_grid *grid, fs_cell_pose pose, size_t move)
{
    if (move == FS_AHEAD)
        pose.cell = (uint32_t)(pose.cell + fs_occupancy_step(grid, pose.heading));
    else
        pose.heading =
            (uint8_t)((pose.heading + (move == FS_RIGHT ? 1 : 7)) % FS_OCCUPANCY_HEADINGS);
    return pose;
}

/* The poses that cost `cost`, as they are found. */
typedef struct wave {
    uint8_t *settled, *fresh;
    uint32_t (*costs)[FS_OCCUPANCY_HEADINGS];
    uint32_t *front;
    uint32_t cost;
    size_t count;
} wave;

static inline void settle(wave *w, uint32_t cell, unsigned headings)
{
    headings &= ~(unsigned)w->settled[cell];
    if (!headings)
        return;
    if (!w->fresh[cell])
        w->front[w->count++] = cell;
    w->fresh[cell] |= (uint8_t)headings;
    w->settled[cell] |= (uint8_t)headings;
    for (; headings; headings &= headings - 1)
        w->costs[cell][__builtin_ctz(headings)] = w->cost;
}

/* Settle the poses one action before those of `from`: a turn either way, or a move from behind. */
static void spread(const fs_occupancy_grid *grid, const wave *from, wave *to)
{
    ptrdiff_t steps[FS_OCCUPANCY_HEADINGS];
    for (size_t heading = 0; heading < FS_OCCUPANCY_HEADINGS; heading++)
        steps[heading] = fs_occupancy_step(grid, heading);
    for (size_t i = 0; i < from->count; i++) {
        const uint32_t cell = from->front[i];
        unsigned headings = from->fresh[cell];
        FS_ASSERT(headings != 0 && (from->settled[cell] & headings) == headings);
        from->fresh[cell] = 0;
        settle(to, cell,
               (headings << 1 | headings >> 7 | headings >> 1 | headings << 7) & UINT8_MAX);
        for (; headings; headings &= headings - 1) {
            const uint32_t behind = (uint32_t)(cell - steps[__builtin_ctz(headings)]);
            if (grid->cells[behind].bits & FS_OPEN)
                settle(to, behind, headings & -headings);
        }
    }
}

void fs_pose_field_solve(const fs_pose_field *field, const fs_occupancy_grid *grid,
                         const fs_pose_goal *goals, size_t goal_count, fs_cell_pose start)
{
    const fs_box box = fs_box_grown(grid->state->known, 1);
    for (int32_t y = box.top; y < box.bottom; y++)
        memset(field->settled + fs_occupancy_index(grid, (fs_cell){box.left, y}), 0,
               fs_box_width(box));
    uint32_t first_goal[FS_DELAYS];
    memset(first_goal, UINT8_MAX, sizeof first_goal);
    for (uint32_t i = 0; i < goal_count; i++) {
        field->next_goal[i] = first_goal[goals[i].delay];
        first_goal[goals[i].delay] = i;
    }

    wave last = {0};
    for (uint32_t cost = 0;
         cost <= fs_pose_cost(field, start) + 1 && (last.count > 0 || cost < FS_DELAYS); cost++) {
        wave next = {
            .settled = field->settled,
            .fresh = field->fresh[cost % 2],
            .costs = field->costs,
            .front = field->fronts[cost % 2],
            .cost = cost,
            .count = 0,
        };
        if (last.count > 0)
            spread(grid, &last, &next);
        for (uint32_t i = cost < FS_DELAYS ? first_goal[cost] : NO_GOAL; i != NO_GOAL;
             i = field->next_goal[i])
            settle(&next, goals[i].cell, goals[i].headings);
        last = next;
    }
    for (size_t i = 0; i < last.count; i++)
        last.fresh[last.front[i]] = 0;
}
