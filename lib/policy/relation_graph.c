#include "policy/relation_graph.h"

#include "nn/parameters.h"

#include <stdio.h>

/* Rows that go through all the layers together, while their values are in the cache. */
#define GROUP ((size_t)6)

/* They are named graph.adjacency, graph.adjacency2, and so on. */
static fs_adjacency declare_adjacency(fs_tensors *tensors, size_t layer, size_t classes)
{
    char name[sizeof tensors->entries[0].name] = "graph.adjacency";
    if (layer > 0)
        (void)snprintf(name, sizeof name, "graph.adjacency%zu", layer + 1);
    fs_adjacency adjacency;
    adjacency.matrix =
        fs_tensors_add(tensors, name, ".weight", (size_t[4]){classes, classes})->offset;
    adjacency.bias = fs_tensors_add(tensors, name, ".bias", (size_t[4]){classes})->offset;
    return adjacency;
}

fs_relation_graph fs_relation_graph_declare(fs_tensors *tensors,
                                            const foresim_policy_config *config, size_t table_start)
{
    const size_t classes = config->detection_count;

    const size_t detection = config->detection_size;
    const size_t appearance = config->appearance_size;
    fs_relation_graph graph = {.classes = classes,
                               .detection_size = detection,
                               .mixed_start = appearance > 0 ? detection : 0,
                               .mixed_size = appearance > 0 ? appearance : detection,
                               .line_size = detection + appearance,
                               .table_start = table_start,
                               .table_size = classes * (detection + appearance),
                               .observation_size = config->observation_size,
                               .depth = config->graph_depth};
    const size_t joined = graph.mixed_size + detection + 1;
    graph.projection = fs_matrix_declare(tensors, "encoder", ".graph", classes * config->node_size,
                                         config->encoder_size);
    graph.hidden = fs_dense_declare(tensors, "graph.hidden", joined, config->node_hidden_size);
    graph.output =
        fs_dense_declare(tensors, "graph.output", config->node_hidden_size, config->node_size);
    graph.embed = fs_dense_declare(tensors, "graph.embed", detection + 1, classes);
    graph.embed.matrix.pitch = joined; /* T is kept only at the end of the joined lines. */
    for (size_t layer = 0; layer < graph.depth; layer++)
        graph.adjacencies[layer] = declare_adjacency(tensors, layer, classes);
    return graph;
}

void fs_relation_graph_randomise(const fs_relation_graph *graph, real *weights, fs_random *random)
{
    const size_t classes = graph->classes;
    if (classes == 0)
        return;
    fs_matrix_randomise(&graph->embed.matrix, weights, FS_RELU_GAIN, random);
    /* Mixing sums over the classes a second time, so the usual square root would be too large. */
    fs_randomise(weights + graph->adjacencies[0].matrix, classes * classes,
                 FS_RELU_GAIN / (double)classes, random);
    /* The later layers start as the identity, so that no depth has a harder start. */
    for (size_t layer = 1; layer < graph->depth; layer++)
        for (size_t i = 0; i < classes; i++)
            weights[graph->adjacencies[layer].matrix + i * classes + i] = 1;
    fs_matrix_randomise(&graph->hidden.matrix, weights, FS_RELU_GAIN, random);
    fs_matrix_randomise(&graph->output.matrix, weights, FS_RELU_GAIN, random);
    fs_matrix_randomise(&graph->projection, weights, FS_RELU_GAIN, random);
}

static void lay_out_values(const fs_relation_graph *graph, fs_relation_graph_values *values,
                           fs_arena *arena, size_t count, size_t depth)
{
    const size_t classes = graph->classes;
    FS_TAKE(arena, values->embedded, count, classes * classes);
    FS_TAKE(arena, values->relations, count, depth * classes * classes);
    FS_TAKE(arena, values->joined, count, classes * graph->hidden.matrix.inputs);
    FS_TAKE(arena, values->hidden, count, classes * graph->hidden.matrix.outputs);
    FS_TAKE(arena, values->nodes, count, graph->projection.inputs);
}

void fs_relation_graph_lay_out(const fs_relation_graph *graph, fs_relation_graph_rows *rows,
                               fs_arena *arena, size_t count)
{
    const size_t classes = graph->classes;
    *rows = (fs_relation_graph_rows){0};
    if (classes == 0)
        return;
    lay_out_values(graph, &rows->values, arena, count, graph->depth);
    rows->layer_pitch = fs_size_multiply(count, classes * classes);
    FS_TAKE(arena, rows->embedded_active, count, classes * classes);
    FS_TAKE(arena, rows->relations_active, graph->depth, rows->layer_pitch);
    FS_TAKE(arena, rows->hidden_active, count, classes * graph->hidden.matrix.outputs);
    FS_TAKE(arena, rows->nodes_active, count, graph->projection.inputs);
    lay_out_values(graph, &rows->gradients, arena, fs_min(GROUP, count), 1);
    FS_TAKE(arena, rows->transposed, classes, fs_max(classes, graph->mixed_size));
}

fs_relation_graph_rows fs_relation_graph_from(const fs_relation_graph *graph,
                                              const fs_relation_graph_rows *rows, size_t first)
{
    fs_relation_graph_rows later = *rows;
    if (graph->classes == 0)
        return later;
    const size_t lines = first * graph->classes;
    later.values.embedded += lines * graph->classes;
    later.embedded_active += lines * graph->classes;
    later.values.relations += lines * graph->classes;
    later.relations_active += lines * graph->classes;
    later.values.joined += lines * graph->hidden.matrix.inputs;
    later.values.hidden += lines * graph->hidden.matrix.outputs;
    later.hidden_active += lines * graph->hidden.matrix.outputs;
    later.values.nodes += lines * graph->output.matrix.outputs;
    later.nodes_active += lines * graph->output.matrix.outputs;
    return later;
}

/* Begin one row's joined lines: zeros for the mixture to add to, then T. */
static void join(const fs_relation_graph *graph, const real *observation, real *joined)
{
    const size_t width = graph->hidden.matrix.inputs;
    const real *table = observation + graph->table_start;
    const real *goal = observation + graph->observation_size - graph->classes;
    fs_zero(joined, graph->classes * width);
    for (size_t i = 0; i < graph->classes; i++) {
        fs_copy(joined + i * width + graph->mixed_size, table + i * graph->line_size,
                graph->detection_size);
        joined[(i + 1) * width - 1] = goal[i];
    }
}

/* A product reads its right side only along rows. */
static void transpose(const real *from, size_t pitch, real *to, size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            to[column * rows + row] = from[row * pitch + column];
}

/* relations = adjacency input + bias, for one row. */
static void relate_forward(const fs_relation_graph *graph, fs_adjacency adjacency,
                           const fs_pass *pass, const real *input, real *relations)
{
    const size_t n = graph->classes;
    for (size_t i = 0; i < n; i++) {
        const real bias = pass->weights[adjacency.bias + i];
        for (size_t j = 0; j < n; j++)
            relations[i * n + j] = bias;
    }
    /* relations[n][n] += adjacency[n][n] input[n][n] */
    pass->kernels->multiply(&(fs_product){.m = n,
                                          .n = n,
                                          .k = n,
                                          .a = pass->weights + adjacency.matrix,
                                          .a_row = n,
                                          .a_column = 1,
                                          .b = input,
                                          .b_row = n,
                                          .c = relations,
                                          .c_row = n});
}

static void relate_backward(const fs_relation_graph *graph, fs_adjacency adjacency,
                            const fs_pass *pass, const real *input, const real *d_relations,
                            real *d_input, real *transposed)
{
    const size_t n = graph->classes;
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            pass->gradient[adjacency.bias + i] += d_relations[i * n + j];
    transpose(input, n, transposed, n, n);
    /* d_adjacency[n][n] += d_relations[n][n] input^T */
    pass->kernels->multiply(&(fs_product){.m = n,
                                          .n = n,
                                          .k = n,
                                          .a = d_relations,
                                          .a_row = n,
                                          .a_column = 1,
                                          .b = transposed,
                                          .b_row = n,
                                          .c = pass->gradient + adjacency.matrix,
                                          .c_row = n});
    fs_zero(d_input, n * n);
    /* d_input[n][n] += adjacency^T d_relations[n][n] */
    pass->kernels->multiply(&(fs_product){.m = n,
                                          .n = n,
                                          .k = n,
                                          .a = pass->weights + adjacency.matrix,
                                          .a_row = 1,
                                          .a_column = n,
                                          .b = d_relations,
                                          .b_row = n,
                                          .c = d_input,
                                          .c_row = n});
}

/* What the first `layers` adjacencies make of the embedding. */
static real *relations_after(const fs_relation_graph_rows *rows, size_t layers)
{
    return layers == 0 ? rows->values.embedded
                       : rows->values.relations + (layers - 1) * rows->layer_pitch;
}

static void layers_forward(const fs_relation_graph *graph, const fs_pass *pass,
                           const fs_relation_graph_rows *rows, size_t count)
{
    const size_t square = graph->classes * graph->classes;
    for (size_t layer = 0; layer < graph->depth; layer++) {
        const real *input = relations_after(rows, layer);
        real *output = relations_after(rows, layer + 1);
        for (size_t row = 0; row < count; row++)
            relate_forward(graph, graph->adjacencies[layer], pass, input + row * square,
                           output + row * square);
        fs_relu_forward(pass, output, rows->relations_active + layer * rows->layer_pitch,
                        count * square);
    }
}

/* From the gradient of the last relations to the embedding's, both in the scratch. */
static void layers_backward(const fs_relation_graph *graph, const fs_pass *pass,
                            const fs_relation_graph_rows *rows, size_t count)
{
    const fs_relation_graph_values *d = &rows->gradients;
    const size_t square = graph->classes * graph->classes;
    for (size_t layer = graph->depth; layer-- > 0;) {
        const real *input = relations_after(rows, layer);
        fs_relu_backward(pass, d->relations, rows->relations_active + layer * rows->layer_pitch,
                         count * square);
        for (size_t row = 0; row < count; row++)
            relate_backward(graph, graph->adjacencies[layer], pass, input + row * square,
                            d->relations + row * square, d->embedded + row * square,
                            rows->transposed);
        if (layer > 0)
            fs_copy(d->relations, d->embedded, count * square);
    }
}

/* Add relations X to the start of one row's joined lines. */
static void mix_forward(const fs_relation_graph *graph, const fs_pass *pass,
                        const real *observation, const real *relations, real *joined)
{
    const size_t n = graph->classes;
    /* joined[n][mixed_size] += relations[n][n] X[n][mixed_size] */
    pass->kernels->multiply(
        &(fs_product){.m = n,
                      .n = graph->mixed_size,
                      .k = n,
                      .a = relations,
                      .a_row = n,
                      .a_column = 1,
                      .b = observation + graph->table_start + graph->mixed_start,
                      .b_row = graph->line_size,
                      .c = joined,
                      .c_row = graph->hidden.matrix.inputs});
}

static void mix_backward(const fs_relation_graph *graph, const fs_pass *pass,
                         const real *observation, const real *d_joined, real *d_relations,
                         real *transposed)
{
    const size_t n = graph->classes;
    transpose(observation + graph->table_start + graph->mixed_start, graph->line_size, transposed,
              n, graph->mixed_size);
    fs_zero(d_relations, n * n);
    /* d_relations[n][n] += d_joined[n][mixed_size] X^T */
    pass->kernels->multiply(&(fs_product){.m = n,
                                          .n = n,
                                          .k = graph->mixed_size,
                                          .a = d_joined,
                                          .a_row = graph->hidden.matrix.inputs,
                                          .a_column = 1,
                                          .b = transposed,
                                          .b_row = n,
                                          .c = d_relations,
                                          .c_row = n});
}

static void group_forward(const fs_relation_graph *graph, const fs_pass *pass,
                          const real *observations, const fs_relation_graph_rows *rows,
                          size_t count)
{
    const fs_relation_graph_values *v = &rows->values;
    const size_t lines = count * graph->classes;
    const size_t square = graph->classes * graph->classes;
    const size_t joined = graph->classes * graph->hidden.matrix.inputs;
    for (size_t row = 0; row < count; row++)
        join(graph, observations + row * graph->observation_size, v->joined + row * joined);
    fs_dense_forward(&graph->embed, pass, v->joined + graph->mixed_size, v->embedded, lines);
    fs_relu_forward(pass, v->embedded, rows->embedded_active, count * square);
    layers_forward(graph, pass, rows, count);
    for (size_t row = 0; row < count; row++)
        mix_forward(graph, pass, observations + row * graph->observation_size,
                    relations_after(rows, graph->depth) + row * square, v->joined + row * joined);
    fs_dense_forward(&graph->hidden, pass, v->joined, v->hidden, lines);
    fs_relu_forward(pass, v->hidden, rows->hidden_active, lines * graph->hidden.matrix.outputs);
    fs_dense_forward(&graph->output, pass, v->hidden, v->nodes, lines);
    fs_relu_forward(pass, v->nodes, rows->nodes_active, count * graph->projection.inputs);
}

/* From the nodes' gradient in the scratch. */
static void group_backward(const fs_relation_graph *graph, const fs_pass *pass,
                           const real *observations, const fs_relation_graph_rows *rows,
                           size_t count)
{
    const fs_relation_graph_values *v = &rows->values;
    const fs_relation_graph_values *d = &rows->gradients;
    const size_t lines = count * graph->classes;
    const size_t square = graph->classes * graph->classes;
    const size_t joined = graph->classes * graph->hidden.matrix.inputs;
    fs_relu_backward(pass, d->nodes, rows->nodes_active, count * graph->projection.inputs);
    fs_zero(d->hidden, lines * graph->hidden.matrix.outputs);
    fs_dense_backward(&graph->output, pass, v->hidden, d->nodes, d->hidden, lines);
    fs_relu_backward(pass, d->hidden, rows->hidden_active, lines * graph->hidden.matrix.outputs);
    fs_zero(d->joined, count * joined);
    fs_dense_backward(&graph->hidden, pass, v->joined, d->hidden, d->joined, lines);
    for (size_t row = 0; row < count; row++)
        mix_backward(graph, pass, observations + row * graph->observation_size,
                     d->joined + row * joined, d->relations + row * square, rows->transposed);
    layers_backward(graph, pass, rows, count);
    fs_relu_backward(pass, d->embedded, rows->embedded_active, count * square);
    fs_dense_backward(&graph->embed, pass, v->joined + graph->mixed_size, d->embedded, NULL, lines);
}

void fs_relation_graph_forward(const fs_relation_graph *graph, const fs_pass *pass,
                               const real *observations, const fs_relation_graph_rows *rows,
                               real *encoded, size_t count)
{
    if (graph->classes == 0)
        return;
    for (size_t first = 0; first < count; first += GROUP) {
        const fs_relation_graph_rows group = fs_relation_graph_from(graph, rows, first);
        group_forward(graph, pass, observations + first * graph->observation_size, &group,
                      fs_min(GROUP, count - first));
    }
    fs_matrix_forward(&graph->projection, pass, rows->values.nodes, encoded, count);
}

void fs_relation_graph_backward(const fs_relation_graph *graph, const fs_pass *pass,
                                const real *observations, const fs_relation_graph_rows *rows,
                                const real *d_encoded, size_t count)
{
    if (graph->classes == 0)
        return;
    const fs_matrix *projection = &graph->projection;
    fs_matrix_weight_gradient(projection, pass, rows->values.nodes, d_encoded, count);
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t size = fs_min(GROUP, count - first);
        const fs_relation_graph_rows group = fs_relation_graph_from(graph, rows, first);
        fs_zero(group.gradients.nodes, size * projection->inputs);
        fs_matrix_input_gradient(projection, pass, d_encoded + first * projection->outputs,
                                 group.gradients.nodes, size);
        group_backward(graph, pass, observations + first * graph->observation_size, &group, size);
    }
}
