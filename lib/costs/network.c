#include "costs/network.h"

#include "costs/inputs.h"
#include "nn/dense.h"
#include "nn/parameters.h"

enum {
    MEMBER_UNITS = 4
};

fs_cost_network fs_cost_network_declare(const foresim_costs_config *config, fs_tensors *tensors)
{
    fs_cost_network n = {
        .hidden = config->hidden,
        .reach = config->hidden ? config->reach : 0,
        .channels = config->channels,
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

/* The output stays 0, so an untrained planner's costs are plain lengths. */
void fs_cost_network_randomise(const fs_cost_network *n, real *weights, fs_random *random)
{
    const size_t inputs = n->centre_size + FS_MAX_MOVES * n->ring_size;
    fs_randomise(weights + n->centre, inputs * n->hidden, 1 / sqrt((double)inputs), random);
}

void fs_cost_memory_lay_out(fs_cost_memory *memory, const fs_cost_network *n, fs_arena *arena)
{
    fs_distance_transform_lay_out(&memory->transform, arena, (int32_t)n->reach);
    FS_TAKE(arena, memory->centre, n->centre_size, FS_COST_BATCH);
    FS_TAKE(arena, memory->ring, n->ring_size * 2 * FS_MAX_MOVES, FS_COST_BATCH);
    FS_TAKE(arena, memory->shared, n->hidden, FS_COST_BATCH);
    FS_TAKE(arena, memory->hidden, n->hidden, FS_COST_BATCH);
    FS_TAKE(arena, memory->d_hidden, n->hidden, FS_COST_BATCH);
}

/* One tile's pass, forward if `d_log_costs` is NULL. */
typedef struct job {
    const fs_cost_network *network;
    const fs_pass *pass;
    fs_cost_memory *memory;
    const fs_layers *layers;
    const fs_move_graph *graph;
    real *log_costs;
    const real *d_log_costs;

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

static size_t first_cost(const job *j, fs_cell cell)
{
    return fs_node_of(j->graph, cell) * FS_MAX_MOVES;
}

static void scale_costs(const job *j)
{
    fs_cost_memory *memory = j->memory;
    const size_t moves = j->layers->moves;
    for (size_t move = 0; move < moves; move++) {
        real *z = memory->log_costs[move];
        move_forward(j, fs_ring_position(j->layers, move), z);
        for (size_t i = 0; i < FS_COST_BATCH; i++) {
            z[i] = z[i] < (real)FS_MOST_LOG_COST ? z[i] : (real)FS_MOST_LOG_COST; /* NaN too. */
            z[i] = z[i] > (real)FS_LEAST_LOG_COST ? z[i] : (real)FS_LEAST_LOG_COST;
        }
        for (size_t i = 0; j->log_costs && i < memory->count; i++)
            j->log_costs[first_cost(j, memory->cells[i]) + move] = z[i];
        j->pass->kernels->exp(z, FS_COST_BATCH);
    }
    for (size_t i = 0; i < memory->count; i++) {
        real *costs = j->graph->costs + first_cost(j, memory->cells[i]);
        for (size_t move = 0; move < moves; move++)
            costs[move] *= memory->log_costs[move][i];
    }
}

static void add_gradient(const job *j)
{
    fs_cost_memory *memory = j->memory;
    for (size_t move = 0; move < j->layers->moves; move++) {
        const size_t position = fs_ring_position(j->layers, move);
        real *z = memory->log_costs[move];
        real d_z[FS_COST_BATCH];
        move_forward(j, position, z);
        for (size_t i = 0; i < memory->count; i++) {
            /* Where z is clamped, only a gradient that would bring it back is passed on. */
            const real d = j->d_log_costs[first_cost(j, memory->cells[i]) + move];
            const bool held =
                d < 0 ? z[i] > (real)FS_MOST_LOG_COST : z[i] < (real)FS_LEAST_LOG_COST;
            d_z[i] = held ? 0 : d;
        }
        move_backward(j, position, d_z);
    }
}

static void run_batch(const job *j)
{
    const fs_cost_network *n = j->network;
    fs_cost_memory *memory = j->memory;
    fs_cost_inputs_gather(n, memory, j->layers);
    fs_zero(memory->shared, j->units * FS_COST_BATCH);
    add_layer(j, n->centre, memory->centre, n->centre_size, memory->shared);
    if (j->d_log_costs)
        add_gradient(j);
    else
        scale_costs(j);
    memory->count = 0;
}

static bool needs_work(const job *j, fs_cell cell)
{
    if (j->graph->zones[fs_node_of(j->graph, cell)] != FS_OPEN_ZONE)
        return false;
    bool any = !j->d_log_costs;
    for (size_t move = 0; move < FS_MAX_MOVES && !any; move++)
        any = j->d_log_costs[first_cost(j, cell) + move] != 0;
    return any;
}

static void run_tile(job *j, fs_box tile)
{
    const fs_cost_network *n = j->network;
    const size_t first = fs_share_start(n->hidden, n->members, n->first_member);
    j->units = fs_share_start(n->hidden, n->members, n->first_member + n->member_count) - first;
    j->weights = j->pass->weights + first;
    j->gradient = j->d_log_costs ? j->pass->gradient + first : NULL;

    fs_cost_memory *memory = j->memory;
    bool measured = false;
    for (fs_cell cell = {0, tile.top}; cell.y < tile.bottom; cell.y++)
        for (cell.x = tile.left; cell.x < tile.right; cell.x++) {
            if (!needs_work(j, cell))
                continue;
            if (!measured)
                fs_cost_inputs_measure_walls(j->network, memory, j->layers, tile);
            measured = true;
            memory->cells[memory->count++] = cell;
            if (memory->count == FS_COST_BATCH)
                run_batch(j);
        }
    if (memory->count > 0)
        run_batch(j);
}

void fs_cost_network_forward(const fs_cost_network *network, const fs_pass *pass,
                             fs_cost_memory *memory, const fs_layers *layers,
                             const fs_move_graph *graph, fs_box tile, real *log_costs)
{
    run_tile(&(job){network, pass, memory, layers, graph, .log_costs = log_costs}, tile);
}

void fs_cost_network_backward(const fs_cost_network *network, const fs_pass *pass,
                              fs_cost_memory *memory, const fs_layers *layers,
                              const fs_move_graph *graph, fs_box tile, const real *d_log_costs)
{
    run_tile(&(job){network, pass, memory, layers, graph, .d_log_costs = d_log_costs}, tile);
}
