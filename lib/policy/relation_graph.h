/*
 * The encoder's object relation graph. T has a row for each class: its detection and target flag.
 * X is the classes' appearances, or their detections if there are none.
 *
 *     relations = relu(embed T)                                   [classes][classes]
 *     `depth` times: relations = relu(adjacency relations + bias), each with weights of its own
 *     nodes = relu(output relu(hidden [relations X, T]))          [classes][node_size]
 */
#ifndef FS_POLICY_RELATION_GRAPH_H
#define FS_POLICY_RELATION_GRAPH_H

#include "base/object.h"
#include "nn/dense.h"

#include <foresim/policy.h>

enum {
    FS_MAX_GRAPH_DEPTH = 8
};

/* Offsets. The matrix multiplies from the left, so it is held as in the file. */
typedef struct fs_adjacency {
    size_t matrix, bias;
} fs_adjacency;

/* All zero for a policy without detections; the functions below then do nothing. */
typedef struct fs_relation_graph {
    size_t classes, detection_size;
    size_t mixed_start, mixed_size; /* Where X lies in a class's line of the observation. */
    size_t line_size;
    size_t table_start, table_size, observation_size;
    fs_dense embed, hidden, output;
    size_t depth;
    fs_adjacency adjacencies[FS_MAX_GRAPH_DEPTH];
    fs_matrix projection;
} fs_relation_graph;

/* Each is [rows][classes][its layer's size]. Values have `depth` such arrays of relations. */
typedef struct fs_relation_graph_values {
    real *embedded, *relations, *joined, *hidden, *nodes;
} fs_relation_graph_values;

typedef struct fs_relation_graph_rows {
    fs_relation_graph_values values;
    uint8_t *embedded_active, *relations_active, *hidden_active, *nodes_active;
    size_t layer_pitch; /* From one layer's relations to the next one's. */

    /* Scratch for a backward pass over any of the rows. */
    fs_relation_graph_values gradients;
    real *transposed;
} fs_relation_graph_rows;

/* Only for a policy with a graph. The table begins at `table_start` in an observation. */
fs_relation_graph fs_relation_graph_declare(fs_tensors *tensors,
                                            const foresim_policy_config *config,
                                            size_t table_start);
void fs_relation_graph_randomise(const fs_relation_graph *graph, real *weights, fs_random *random);

void fs_relation_graph_lay_out(const fs_relation_graph *graph, fs_relation_graph_rows *rows,
                               fs_arena *arena, size_t count);

/* The same arrays, from row `first` on. */
fs_relation_graph_rows fs_relation_graph_from(const fs_relation_graph *graph,
                                              const fs_relation_graph_rows *rows, size_t first);

/* Adds to `encoded`. */
void fs_relation_graph_forward(const fs_relation_graph *graph, const fs_pass *pass,
                               const real *observations, const fs_relation_graph_rows *rows,
                               real *encoded, size_t count);
void fs_relation_graph_backward(const fs_relation_graph *graph, const fs_pass *pass,
                                const real *observations, const fs_relation_graph_rows *rows,
                                const real *d_encoded, size_t count);

#endif
