#include "train/policy/hindsight.h"

#include "train/policy/outcome.h"

enum {
    SLACK = 2,    /* Cells by which a place on the way may be farther than the nearest. */
    FAR = 1 << 30 /* The distance of a cell that no route reaches. */
};

/* What follows a place's features in an entry of the replay. */
enum {
    ENTRY_TARGET,
    ENTRY_LABEL,
    ENTRY_EXTRAS
};

void fs_hindsight_declare(fs_hindsight *hindsight, const fs_mapper *mapper, size_t capacity)
{
    hindsight->capacity = capacity;
    hindsight->entry_size = fs_place_size(mapper->classes) + ENTRY_EXTRAS;
    fs_tensors_add(&hindsight->tensors, "replay", "", (size_t[4]){capacity, hindsight->entry_size});
}

void fs_hindsight_lay_out(fs_hindsight *hindsight, const fs_mapper *mapper, fs_arena *arena,
                          size_t max_steps)
{
    const size_t side = mapper->sensors.side;
    FS_TAKE(arena, hindsight->entries, hindsight->capacity, hindsight->entry_size);
    FS_TAKE(arena, hindsight->distances, side, side);
    FS_TAKE(arena, hindsight->queue, side, side);
    FS_TAKE(arena, hindsight->nearest, max_steps + 1, 1);
}

/* A breadth-first search over the free cells, from where the episode succeeded. */
static void measure_distances(const fs_hindsight *h, const fs_occupancy_grid *grid)
{
    const fs_occupancy_state *state = grid->state;
    for (fs_cell at = {0, state->known.top}; at.y < state->known.bottom; at.y++)
        for (at.x = state->known.left; at.x < state->known.right; at.x++)
            h->distances[fs_occupancy_index(grid, at)] = FAR;
    for (size_t step = 0; step < state->step; step++)
        h->nearest[step] = FAR;

    h->queue[0] =
        (uint32_t)fs_occupancy_index(grid, fs_occupancy_cell_at(grid, state->x, state->y));
    h->distances[h->queue[0]] = 0;
    for (size_t head = 0, count = 1; head < count; head++) {
        const uint32_t cell = h->queue[head];
        uint32_t *nearest = &h->nearest[grid->cells[cell].found];
        *nearest = (uint32_t)fs_min(*nearest, h->distances[cell]);
        for (size_t heading = 0; heading < FS_OCCUPANCY_HEADINGS; heading++) {
            const uint32_t next = (uint32_t)(cell + fs_occupancy_step(grid, heading));
            if (grid->cells[next].bits & FS_OPEN && h->distances[next] == FAR) {
                h->distances[next] = h->distances[cell] + 1;
                h->queue[count++] = next;
            }
        }
    }
    for (size_t step = 1; step < state->step; step++)
        h->nearest[step] = (uint32_t)fs_min(h->nearest[step], h->nearest[step - 1]);
}

static void label_step(const fs_hindsight *h, const fs_rollout *rollout, size_t row,
                       uint64_t *stored)
{
    const fs_mapper *mapper = &rollout->policy->mapper;
    const size_t size = fs_place_size(mapper->classes);
    const real *observation = rollout->activations.observations + row * mapper->observation_size;
    const uint32_t nearest = h->nearest[rollout->rows[row].step];
    for (size_t i = row * FS_SAMPLED_PLACES;
         i < (row + 1) * FS_SAMPLED_PLACES && rollout->sampled_cells[i]; i++) {
        real *entry = h->entries + (*stored)++ % h->capacity * h->entry_size;
        fs_copy(entry, rollout->sampled_places + i * size, size);
        entry[size + ENTRY_TARGET] = (real)fs_target_in(mapper, observation);
        entry[size + ENTRY_LABEL] =
            (real)(nearest != FAR && h->distances[rollout->sampled_cells[i]] <= nearest + SLACK);
    }
}

void fs_hindsight_label(const fs_hindsight *hindsight, const fs_rollout *rollout, uint64_t *stored)
{
    for (size_t i = 0; i < rollout->episode_count; i++) {
        const fs_rollout_episode *episode = &rollout->episodes[i];
        if (!fs_is_success(episode->outcome))
            continue;
        const fs_occupancy_grid grid =
            fs_mapper_grid(&rollout->policy->mapper, fs_rollout_map(rollout, i));
        measure_distances(hindsight, &grid);
        size_t row = episode->last_row;
        for (size_t step = episode->rows; step-- > grid.state->wiped_at;
             row = rollout->rows[row].previous)
            label_step(hindsight, rollout, row, stored);
    }
}

double fs_hindsight_learn(const fs_hindsight *hindsight, const fs_mapper *mapper,
                          const fs_pass *pass, uint64_t stored, size_t count, fs_random *random)
{
    const size_t held = stored < hindsight->capacity ? (size_t)stored : hindsight->capacity;
    const size_t size = fs_place_size(mapper->classes);
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        const real *entry =
            hindsight->entries + fs_random_below(random, held) * hindsight->entry_size;
        /* The replay may come from a file. */
        const size_t target =
            (size_t)fmin(fmax((double)entry[size + ENTRY_TARGET], 0), (double)mapper->classes - 1);
        loss += fs_spatial_head_learn(&mapper->head, pass, target, entry,
                                      entry[size + ENTRY_LABEL] != 0, 1 / (real)count);
    }
    return loss / (double)count;
}

void fs_learn_sizes(const fs_rollout *rollout, const fs_pass *pass, real scale)
{
    const fs_mapper *mapper = &rollout->policy->mapper;
    const real *observations = rollout->activations.observations;
    for (size_t row = rollout->step_starts[1]; row < fs_rollout_row_count(rollout); row++) {
        const real *now = observations + row * mapper->observation_size;
        const real *earlier = observations + rollout->rows[row].previous * mapper->observation_size;
        const double metres = (double)fs_odometry_in(mapper, now)[FS_MOVED_AHEAD];
        if (rollout->rows[rollout->rows[row].previous].action != FS_AHEAD ||
            metres < mapper->cell_size / 2)
            continue;
        const fs_detections before = fs_mapper_detections(mapper, pass->weights, earlier);
        const fs_detections after = fs_mapper_detections(mapper, pass->weights, now);
        fs_add_size_gradient(&before, &after, metres, scale, pass->gradient + mapper->log_sizes);
    }
}
