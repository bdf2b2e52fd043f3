/* K rounds of value iteration on a graph. The backward pass finds each round's choices again. */
#include "graph/plan.h"

#include <math.h>
#include <string.h>

static double *values_after(const foresim_graph_plan *plan, size_t round)
{
    return plan->values + round * plan->graph->node_count;
}

/* What a choice at `node` is worth in `round`, which counts from 1. */
static double q_value(const foresim_graph_plan *plan, size_t node, uint32_t choice, size_t round)
{
    if (choice == FS_STOP)
        return plan->values[node];
    return (double)plan->edge_rewards[choice] +
           (double)plan->config.discount *
               values_after(plan, round - 1)[plan->graph->targets[choice]];
}

uint32_t fs_graph_choose(const foresim_graph_plan *plan, size_t node, size_t left)
{
    const uint32_t *starts = plan->graph->starts;
    uint32_t choice = FS_STOP;
    double best = plan->values[node];
    for (uint32_t edge = starts[node]; left > 0 && edge < starts[node + 1]; edge++) {
        const double q = q_value(plan, node, edge, left);
        choice = q > best ? edge : choice;
        best = q > best ? q : best;
    }
    return choice;
}

static double odds(const foresim_graph_plan *plan, double q, double against)
{
    return exp((q - against) / (double)plan->config.temperature);
}

/* The sum over all choices of exp((Q - best) / temperature). `best` is finite. */
static double total_odds(const foresim_graph_plan *plan, size_t node, size_t round, double best)
{
    const uint32_t *starts = plan->graph->starts;
    double sum = odds(plan, plan->values[node], best);
    for (uint32_t edge = starts[node]; edge < starts[node + 1]; edge++)
        sum += odds(plan, q_value(plan, node, edge, round), best);
    return sum;
}

/* V = the largest Q; or with a temperature T, V = best + T log(the sum of exp((Q - best) / T)). */
void fs_graph_iterate(const foresim_graph_plan *plan)
{
    const double temperature = (double)plan->config.temperature;
    for (size_t round = 1; round <= plan->config.iterations; round++)
        for (size_t node = 0; node < plan->graph->node_count; node++) {
            double value = q_value(plan, node, fs_graph_choose(plan, node, round), round);
            if (temperature > 0 && isfinite(value))
                value += temperature * log(total_odds(plan, node, round, value));
            values_after(plan, round)[node] = value;
        }
}

static void credit(const foresim_graph_plan *plan, fs_reward_gradients d, size_t node,
                   uint32_t choice, double d_value, double *d_earlier)
{
    if (choice == FS_STOP) {
        d.nodes[node] += (float)d_value;
        return;
    }
    if (d.edges)
        d.edges[choice] += (float)d_value;
    d_earlier[plan->graph->targets[choice]] += (double)plan->config.discount * d_value;
}

static void pass_back(const foresim_graph_plan *plan, fs_reward_gradients d, size_t node,
                      size_t round, double d_value, double *d_earlier)
{
    const uint32_t *starts = plan->graph->starts;
    const uint32_t choice = fs_graph_choose(plan, node, round);
    if (plan->config.temperature == 0) {
        credit(plan, d, node, choice, d_value, d_earlier);
        return;
    }
    const double best = q_value(plan, node, choice, round);
    const double share = d_value / total_odds(plan, node, round, best);
    credit(plan, d, node, FS_STOP, share * odds(plan, plan->values[node], best), d_earlier);
    for (uint32_t edge = starts[node]; edge < starts[node + 1]; edge++)
        credit(plan, d, node, edge, share * odds(plan, q_value(plan, node, edge, round), best),
               d_earlier);
}

void fs_graph_iterate_backward(const foresim_graph_plan *plan, fs_reward_gradients d)
{
    const size_t nodes = plan->graph->node_count;
    double *d_values = plan->d_values;
    double *d_earlier = plan->d_values + nodes;
    for (size_t round = plan->config.iterations; round > 0; round--) {
        memset(d_earlier, 0, nodes * sizeof *d_earlier);
        for (size_t node = 0; node < nodes; node++)
            if (d_values[node] != 0)
                pass_back(plan, d, node, round, d_values[node], d_earlier);
        memcpy(d_values, d_earlier, nodes * sizeof *d_values);
    }
    for (size_t node = 0; node < nodes; node++)
        d.nodes[node] += (float)d_values[node];
}
