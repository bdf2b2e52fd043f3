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

void fs_hindsight_declare(fs_hindsight *hindsight, const fs_adviser *adviser, size_t capacity)
{
    hindsight->capacity = capacity;
    hindsight->entry_size = fs_place_size(adviser->classes) + ENTRY_EXTRAS;
    fs_tensors_add(&hindsight->tensors, "replay", "", (size_t[4]){capacity, hindsight->entry_size});
}

void fs_hindsight_lay_out(fs_hindsight *hindsight, const fs_adviser *adviser, fs_arena *arena,
                          size_t max_steps)
{
    const size_t side = adviser->shape.side;
    FS_TAKE(arena, hindsight->entries, hindsight->capacity, hindsight->entry_size);
    FS_TAKE(arena, hindsight->distances, side, side);
    FS_TAKE(arena, hindsight->queue, side, side);
    FS_TAKE(arena, hindsight->nearest, max_steps + 1, 1);
    FS_TAKE(arena, hindsight->drawn, adviser->classes, 1);
    FS_TAKE(arena, hindsight->drawn_counts, adviser->classes, 1);
    fs_spatial_head_lay_out(&adviser->head, &hindsight->spatial, arena);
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

    h->queue[0] = (uint32_t)fs_occupancy_index(grid, fs_occupancy_here(grid));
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
    const fs_adviser *adviser = &rollout->policy->adviser;
    const size_t size = fs_place_size(adviser->classes);
    const real *observation = rollout->activations.observations + row * adviser->observation_size;
    const uint32_t nearest = h->nearest[rollout->rows[row].step];
    for (size_t i = row * FS_SAMPLED_PLACES;
         i < (row + 1) * FS_SAMPLED_PLACES && rollout->sampled_cells[i]; i++) {
        real *entry = h->entries + (*stored)++ % h->capacity * h->entry_size;
        fs_copy(entry, rollout->sampled_places + i * size, size);
        entry[size + ENTRY_TARGET] = (real)fs_target_in(adviser, observation);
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
            fs_adviser_grid(&rollout->policy->adviser, fs_rollout_map(rollout, i));
        measure_distances(hindsight, &grid);
        size_t row = episode->last_row;
        for (size_t step = episode->rows; step-- > grid.state->moved_at;
             row = rollout->rows[row].previous)
            label_step(hindsight, rollout, row, stored);
    }
}

/* Learn from the draws that wait under one target. Returns their loss, each times `weight`. */
static double learn_drawn(fs_hindsight *h, const fs_adviser *adviser, const fs_pass *pass,
                          size_t target, real weight)
{
    const size_t size = fs_place_size(adviser->classes);
    const size_t count = h->drawn_counts[target];
    if (count == 0)
        return 0;
    real labels[FS_SPATIAL_BATCH];
    real weights[FS_SPATIAL_BATCH];
    for (size_t i = 0; i < count; i++) {
        const real *entry = h->entries + h->drawn[target][i] * h->entry_size;
        fs_copy(h->spatial.places + i * size, entry, size);
        labels[i] = (real)(entry[size + ENTRY_LABEL] != 0);
        weights[i] = weight;
    }
    h->drawn_counts[target] = 0;
    fs_spatial_head_aim(&adviser->head, pass, &h->spatial, target);
    return fs_spatial_head_learn(&adviser->head, pass, &h->spatial, target, labels, weights, count);
}

double fs_hindsight_learn(fs_hindsight *hindsight, const fs_adviser *adviser, const fs_pass *pass,
                          uint64_t stored, size_t count, fs_random *random)
{
    const size_t held = stored < hindsight->capacity ? (size_t)stored : hindsight->capacity;
    const size_t size = fs_place_size(adviser->classes);
    const real weight = 1 / (real)count;
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t index = fs_random_below(random, held);
        const real *entry = hindsight->entries + index * hindsight->entry_size;
        /* The replay may come from a file. */
        const size_t target =
            (size_t)fmin(fmax((double)entry[size + ENTRY_TARGET], 0), (double)adviser->classes - 1);
        hindsight->drawn[target][hindsight->drawn_counts[target]++] = (uint32_t)index;
        if (hindsight->drawn_counts[target] == FS_SPATIAL_BATCH)
            loss += learn_drawn(hindsight, adviser, pass, target, weight);
    }
    for (size_t target = 0; target < adviser->classes; target++)
        loss += learn_drawn(hindsight, adviser, pass, target, weight);
    return loss;
}

void fs_learn_sizes(const fs_rollout *rollout, const fs_pass *pass, real scale)
{
    const fs_adviser *adviser = &rollout->policy->adviser;
    const real *observations = rollout->activations.observations;
    for (size_t row = rollout->step_starts[1]; row < fs_rollout_row_count(rollout); row++) {
        const real *now = observations + row * adviser->observation_size;
        const real *earlier =
            observations + rollout->rows[row].previous * adviser->observation_size;
        const double metres = (double)fs_odometry_in(adviser, now)[FS_MOVED_AHEAD];
        if (rollout->rows[rollout->rows[row].previous].action != FS_AHEAD ||
            metres < adviser->cell_size / 2)
            continue;
        const fs_detections before = fs_adviser_detections(adviser, pass->weights, earlier);
        const fs_detections after = fs_adviser_detections(adviser, pass->weights, now);
        fs_add_size_gradient(&before, &after, metres, scale, pass->gradient + adviser->log_sizes);
    }
}
