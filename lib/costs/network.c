#include "costs/network.h"

#include "costs/inputs.h"
#include "nn/dense.h"
#include "nn/parameters.h"

enum {
    MEMBER_UNITS = 4
};

/* Training holds the cheapest ground that it is shown at 0, so unfamiliar ground is no cheaper. */
#define SHOWN_FLOOR (-0.05F)

fs_cost_network fs_cost_network_declare(const foresim_costs_config *config, fs_tensors *tensors)
{
    fs_cost_network n = {
        .hidden = config->hidden,
        .reach = config->hidden ? config->reach : 0,
        .channels = config->channels,
        .cell_size = config->hidden ? config->cell_size : 0,
        .headings = config->compass ? FS_MAX_MOVES : 2,
        .centre_size = config->channels + (config->reach ? FS_SCALES : 0),
        .ring_size = config->channels + (config->reach ? FS_RING_WALL_INPUTS : 0),
    };
    if (n.hidden == 0)
        return n;
    n.members = n.member_count = fs_max(1, n.hidden / MEMBER_UNITS);
    n.centre = fs_matrix_declare(tensors, "centre", ".weight", n.centre_size, n.hidden).offset;
    n.ring =
        fs_matrix_declare(tensors, "ring", ".weight", FS_MAX_MOVES * n.ring_size, n.hidden).offset;
    n.heading =
        fs_tensors_add(tensors, "heading", ".bias", (size_t[4]){n.headings, n.hidden})->offset;
    n.out = fs_tensors_add(tensors, "out", ".weight", (size_t[4]){1, n.hidden})->offset;
    n.out_bias = fs_tensors_add(tensors, "out", ".bias", (size_t[4]){n.members})->offset;
    n.sharpness = fs_tensors_add(tensors, "sharpness", "", (size_t[4]){1})->offset;
    return n;
}

fs_cost_network fs_cost_network_member(const fs_cost_network *network, size_t choice)
{
    fs_cost_network member = *network;
    member.first_member = choice % network->members;
    member.member_count = 1;
    return member;
}

void fs_cost_network_scale_member(const fs_cost_network *n, real *weights, size_t member,
                                  double factor)
{
    const size_t end = fs_share_start(n->hidden, n->members, member + 1);
    for (size_t unit = fs_share_start(n->hidden, n->members, member); unit < end; unit++)
        weights[n->out + unit] *= (real)factor;
    weights[n->out_bias + member] *= (real)factor;
}

/* The output stays 0, so an untrained planner's costs are plain lengths. */
void fs_cost_network_randomise(const fs_cost_network *n, real *weights, fs_random *random)
{
    const size_t inputs = n->centre_size + FS_MAX_MOVES * n->ring_size;
    fs_randomise(weights + n->centre, inputs * n->hidden, 1 / sqrt((double)inputs), random);
}

void fs_cost_memory_lay_out(fs_cost_memory *memory, const fs_cost_network *n, fs_arena *arena)
{
    fs_distance_transform_lay_out(&memory->transform, arena, fs_cost_network_most_range(n));
    FS_TAKE(arena, memory->centre, n->centre_size, FS_COST_BATCH);
    FS_TAKE(arena, memory->ring, n->ring_size * 2 * FS_MAX_MOVES, FS_COST_BATCH);
    FS_TAKE(arena, memory->shared, n->hidden, FS_COST_BATCH);
    FS_TAKE(arena, memory->hidden, n->hidden, FS_COST_BATCH);
    FS_TAKE(arena, memory->d_hidden, n->hidden, FS_COST_BATCH);
}

real fs_cost_network_floor(const fs_cost_network *network)
{
    return (real)(network->cell_size > 0 ? SHOWN_FLOOR : FS_LEAST_LOG_COST);
}

/* One tile's pass. */
typedef struct job {
    const fs_cost_network *network;
    const fs_pass *pass;
    fs_cost_memory *memory;
    const fs_layers *layers;

    /* The hidden units that are used, and the weights from the first of them on. */
    size_t units;
    const real *weights;
    real *gradient;
} job;

/* sums, [units] planes, += W' inputs */
static void add_layer(const job *j, size_t matrix, const real *inputs, size_t count, real *sums)
{
    j->pass->kernels->multiply(&(fs_product){.m = j->units,
                                             .n = FS_COST_BATCH,
                                             .k = count,
                                             .a = j->weights + matrix,
                                             .a_row = 1,
                                             .a_column = j->network->hidden,
                                             .b = inputs,
                                             .b_row = FS_COST_BATCH,
                                             .c = sums,
                                             .c_row = FS_COST_BATCH});
}

/* dW, [count][units], += inputs, [count] planes, times d_hidden, [cells][units] */
static void add_layer_gradient(const job *j, size_t matrix, const real *inputs, size_t count)
{
    j->pass->kernels->multiply(&(fs_product){.m = count,
                                             .n = j->units,
                                             .k = j->memory->count,
                                             .a = inputs,
                                             .a_row = FS_COST_BATCH,
                                             .a_column = 1,
                                             .b = j->memory->d_hidden,
                                             .b_row = j->units,
                                             .c = j->gradient + matrix,
                                             .c_row = j->network->hidden});
}

static const real *ring_of(const job *j, size_t position)
{
    return j->memory->ring + position * j->network->ring_size * FS_COST_BATCH;
}

static size_t heading_of(const job *j, size_t position)
{
    return j->network->heading + position % j->network->headings * j->network->hidden;
}

/* z = the members' mean of out . relu(centre + ring + heading) + bias. Leaves centre + ring. */
static void move_forward(const job *j, size_t position, real *restrict log_costs)
{
    const fs_cost_network *n = j->network;
    fs_copy(j->memory->hidden, j->memory->shared, j->units * FS_COST_BATCH);
    add_layer(j, n->ring, ring_of(j, position), FS_MAX_MOVES * n->ring_size, j->memory->hidden);
    real bias = 0;
    for (size_t member = 0; member < n->member_count; member++)
        bias += j->pass->weights[n->out_bias + n->first_member + member];
    for (size_t i = 0; i < FS_COST_BATCH; i++)
        log_costs[i] = bias;
    j->pass->kernels->add_rectified(log_costs, j->memory->hidden,
                                    j->weights + heading_of(j, position), j->weights + n->out,
                                    j->units, FS_COST_BATCH);
    const real share = 1 / (real)n->member_count;
    for (size_t i = 0; i < FS_COST_BATCH; i++)
        log_costs[i] *= share;
}

/* For one member. */
static void move_backward(const job *j, size_t position, const real *d_log_costs)
{
    const fs_cost_network *n = j->network;
    const fs_cost_memory *memory = j->memory;
    const size_t heading = heading_of(j, position);
    for (size_t i = 0; i < memory->count; i++) {
        real *d_hidden = memory->d_hidden + i * j->units;
        j->pass->gradient[n->out_bias + n->first_member] += d_log_costs[i];
        for (size_t unit = 0; unit < j->units; unit++) {
            const real sum = memory->hidden[unit * FS_COST_BATCH + i] + j->weights[heading + unit];
            const real d_active = sum > 0 ? d_log_costs[i] : 0;
            j->gradient[n->out + unit] += d_active * sum;
            d_hidden[unit] = d_active * j->weights[n->out + unit];
            j->gradient[heading + unit] += d_hidden[unit];
        }
    }
    add_layer_gradient(j, n->centre, memory->centre, n->centre_size);
    add_layer_gradient(j, n->ring, ring_of(j, position), FS_MAX_MOVES * n->ring_size);
}

static job begin_tile(const fs_cost_network *n, const fs_pass *pass, fs_cost_memory *memory,
                      const fs_layers *grid, const fs_log_costs *tile)
{
    const size_t first = fs_share_start(n->hidden, n->members, n->first_member);
    const size_t end = fs_share_start(n->hidden, n->members, n->first_member + n->member_count);
    if (tile->count > 0)
        fs_cost_inputs_measure_walls(n, memory, grid, tile->box);
    return (job){.network = n,
                 .pass = pass,
                 .memory = memory,
                 .layers = grid,
                 .units = end - first,
                 .weights = pass->weights + first,
                 .gradient = pass->gradient ? pass->gradient + first : NULL};
}

/* Take the tile's cells from `first` on, and work out what every move shares. */
static void begin_batch(const job *j, const fs_log_costs *tile, size_t first)
{
    const fs_cost_network *n = j->network;
    fs_cost_memory *memory = j->memory;
    memory->count = fs_min(FS_COST_BATCH, tile->count - first);
    memcpy(memory->cells, tile->cells + first, memory->count * sizeof(fs_cell));
    fs_cost_inputs_gather(n, memory, j->layers);
    fs_zero(memory->shared, j->units * FS_COST_BATCH);
    add_layer(j, n->centre, memory->centre, n->centre_size, memory->shared);
}

void fs_cost_network_forward(const fs_cost_network *network, const fs_pass *pass,
                             fs_cost_memory *memory, const fs_layers *grid, fs_log_costs *tile)
{
    const job j = begin_tile(network, pass, memory, grid, tile);
    for (size_t first = 0; first < tile->count; first += FS_COST_BATCH) {
        begin_batch(&j, tile, first);
        for (size_t move = 0; move < FS_MAX_MOVES; move++) {
            real z[FS_COST_BATCH] = {0};
            if (move < grid->moves)
                move_forward(&j, fs_ring_position(grid, move), z);
            for (size_t i = 0; i < memory->count; i++)
                tile->z[first + i][move] = z[i];
        }
    }
}

void fs_cost_network_backward(const fs_cost_network *network, const fs_pass *pass,
                              fs_cost_memory *memory, const fs_layers *grid,
                              const fs_log_costs *tile)
{
    const job j = begin_tile(network, pass, memory, grid, tile);
    for (size_t first = 0; first < tile->count; first += FS_COST_BATCH) {
        begin_batch(&j, tile, first);
        for (size_t move = 0; move < grid->moves; move++) {
            real z[FS_COST_BATCH];
            move_forward(&j, fs_ring_position(grid, move), z);
            for (size_t i = 0; i < memory->count; i++)
                z[i] = tile->z[first + i][move];
            move_backward(&j, fs_ring_position(grid, move), z);
        }
    }
}
