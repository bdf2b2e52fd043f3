/* foresim info: load a file as a user of it would, and say what it holds. */
#include "commands.h"
#include "output.h"
#include "site.h"

#include <foresim/formats.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static json_t *describe_map(const options *o)
{
    site s = site_open(o->file, o);
    const foresim_map_contents *c = foresim_map_get_contents(s.map);
    json_t *facts = json_pack(
        "{s:s,s:i,s:i,s:s,s:f,s:[f,f,f],s:I,s:I,s:I,s:I,s:b,s:i,s:I}", "kind", "map", "width",
        (int)c->width, "height", (int)c->height, "units", c->in_metres ? "metres" : "cells",
        "resolution", c->resolution, "origin", c->origin_x, c->origin_y, c->origin_yaw, "free",
        (json_int_t)c->free, "occupied", (json_int_t)c->occupied, "unknown", (json_int_t)c->unknown,
        "graded", (json_int_t)c->graded, "holds_costs", (int)foresim_map_holds_costs(s.map),
        "occupied_from", (int)s.config.occupied_from, "walls", (json_int_t)s.contents->occupied);
    site_close(&s);
    return facts;
}

/* The least and the greatest of one coordinate. */
static json_t *extent_of(const foresim_pose_log *log, size_t axis)
{
    const double *positions = foresim_pose_log_positions(log);
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (size_t i = 0; i < foresim_pose_log_count(log); i++) {
        least = fmin(least, positions[2 * i + axis]);
        most = fmax(most, positions[2 * i + axis]);
    }
    return json_pack("[f,f]", least, most);
}

/* The time that the runs take together, or null. */
static json_t *duration_of(const foresim_pose_log *log)
{
    const double *times = foresim_pose_log_times(log);
    double seconds = 0;
    for (size_t run = 0; times && run < foresim_pose_log_run_count(log); run++) {
        const size_t size = foresim_pose_log_run_sizes(log)[run];
        seconds += times[size - 1] - times[0];
        times += size;
    }
    return times && isfinite(seconds) ? json_real(seconds) : json_null();
}

/* JSON holds only UTF-8, and a header may be in another encoding. */
static json_t *text_from_file(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_string("(not UTF-8)");
}

static json_t *describe_log(const options *o)
{
    foresim_pose_log *log;
    must(foresim_pose_log_read_columns(o->file, o->columns, &log));
    json_t *notices = json_array();
    for (size_t i = 0; foresim_pose_log_notice(log, i); i++)
        json_array_append_new(notices, text_from_file(foresim_pose_log_notice(log, i)));
    json_t *facts =
        json_pack("{s:s,s:I,s:I,s:o,s:o,s:o,s:o,s:o}", "kind", "log", "poses",
                  (json_int_t)foresim_pose_log_count(log), "runs",
                  (json_int_t)foresim_pose_log_run_count(log), "columns",
                  text_from_file(foresim_pose_log_columns(log)), "x", extent_of(log, 0), "y",
                  extent_of(log, 1), "seconds", duration_of(log), "notices", notices);
    foresim_pose_log_destroy(log);
    return facts;
}

static json_t *describe_room(foresim_context *context, const char *path)
{
    foresim_room *room;
    foresim_room_contents c;
    must(foresim_room_read(context, path, &room));
    must(foresim_room_get_contents(room, &c, sizeof c));
    json_t *targets = json_object();
    for (size_t i = 0; i < c.object_count; i++) {
        const char *name = foresim_class_name((uint32_t)foresim_class_index(c.object_types[i]));
        if (name)
            json_object_set_new(
                targets, name,
                json_integer(json_integer_value(json_object_get(targets, name)) + 1));
    }
    json_t *facts = json_pack(
        "{s:s,s:s,s:s,s:s,s:f,s:f,s:i,s:i,s:i,s:o}", "kind", "room", "name", c.name, "room_kind",
        foresim_room_kind_name(c.kind), "split", foresim_room_split_name(c.split), "grid_step",
        c.grid_step, "camera_height", c.camera_height, "cells", (int)c.cell_count, "objects",
        (int)c.object_count, "walls", (int)c.wall_count, "targets", targets);
    foresim_room_destroy(room);
    return facts;
}

static json_t *describe_data(foresim_context *context, const char *path)
{
    foresim_grid_data *data;
    must(foresim_grid_data_read(context, path, &data));
    const foresim_grid_problems *p = foresim_grid_data_problems(data);
    json_t *facts = json_pack(
        "{s:s,s:i,s:i,s:I,s:I,s:I}", "kind", "gridworld", "width", (int)p->width, "height",
        (int)p->height, "maps", (json_int_t)p->map_count, "problems",
        (json_int_t)(p->starts ? p->map_count : 0), "samples", (json_int_t)p->sample_count);
    foresim_grid_data_destroy(data);
    return facts;
}

/* Rounded, since a model keeps it as a float. Null if the model counts each map's own cells. */
static json_t *cell_size_of(const foresim_costs_config *costs)
{
    return costs->cell_size > 0 ? json_real(round(costs->cell_size * 1e6) / 1e6) : json_null();
}

static json_t *describe_planner(foresim_context *context, const char *path, const char *kind)
{
    foresim_planner *planner;
    must(foresim_planner_load_file(context, path, &planner));
    json_t *facts = json_pack("{s:s,s:I}", "kind", kind, "weights",
                              (json_int_t)foresim_planner_weight_count(planner));
    foresim_costs_config costs;
    if (foresim_planner_get_costs_config(planner, &costs, sizeof costs) == FORESIM_OK)
        json_object_update_new(facts, json_pack("{s:s,s:o,s:I}", "units",
                                                costs.cell_size > 0 ? "metres" : "cells",
                                                "cell_size", cell_size_of(&costs), "sites",
                                                (json_int_t)foresim_planner_site_count(planner)));
    foresim_planner_destroy(planner);
    return facts;
}

static json_t *describe_policy(foresim_context *context, const char *path)
{
    foresim_policy *policy;
    must(foresim_policy_load_file(context, path, &policy));
    json_t *facts = json_pack("{s:s,s:I}", "kind", "policy", "weights",
                              (json_int_t)foresim_policy_weight_count(policy));
    foresim_policy_destroy(policy);
    return facts;
}

/* The weights end with the logarithm of each class's range, and then that for any other class. */
static json_t *describe_predictor(foresim_context *context, const char *path)
{
    foresim_predictor *predictor;
    foresim_predictor_config config;
    must(foresim_predictor_load_file(context, path, &predictor));
    must(foresim_predictor_get_config(predictor, &config, sizeof config));
    const size_t count = foresim_predictor_weight_count(predictor);
    float *weights = allocate(count, sizeof *weights);
    must(foresim_predictor_get_weights(predictor, weights, count));
    const float *log_ranges = weights + count - 1 - config.class_count;
    json_t *classes = json_array();
    json_t *ranges = json_object();
    for (size_t i = 0; i < config.class_count; i++) {
        const double centimetres = round(100 * exp((double)log_ranges[i]));
        json_array_append_new(classes, json_string(config.class_names[i]));
        json_object_set_new(ranges, config.class_names[i], json_real(centimetres / 100));
    }
    free(weights);
    foresim_predictor_destroy(predictor);
    return json_pack("{s:s,s:I,s:o,s:o}", "kind", "predictor", "weights", (json_int_t)count,
                     "classes", classes, "ranges", ranges);
}

static json_t *list_tensors(const foresim_archive *archive)
{
    json_t *tensors = json_object();
    const char *name;
    for (size_t i = 0; (name = foresim_archive_name(archive, i)); i++) {
        foresim_tensor tensor;
        must(foresim_archive_tensor(archive, name, &tensor, sizeof tensor));
        json_t *shape = json_array();
        for (size_t axis = 0; axis < tensor.rank; axis++)
            json_array_append_new(shape, json_integer((json_int_t)tensor.shape[axis]));
        json_object_set_new(tensors, name, shape);
    }
    return tensors;
}

static json_t *describe_archive(foresim_context *context, const char *path)
{
    foresim_archive *archive;
    must(foresim_archive_load_file(context, path, &archive));
    json_t *tensors = list_tensors(archive);
    json_t *metadata = json_object();
    const char *key;
    for (size_t i = 0; (key = foresim_archive_key(archive, i)); i++)
        json_object_set_new(metadata, key, json_string(foresim_archive_value(archive, key)));
    foresim_archive_destroy(archive);

    const char *kind = json_string_value(json_object_get(metadata, "kind"));
    json_t *facts;
    if (json_object_get(tensors, "obstacles"))
        facts = describe_data(context, path);
    else if (kind && strcmp(kind, "policy") == 0)
        facts = describe_policy(context, path);
    else if (kind && strcmp(kind, "predictor") == 0)
        facts = describe_predictor(context, path);
    else if (kind ? strcmp(kind, "vin") == 0 || strcmp(kind, "costs") == 0
                  : json_object_get(tensors, "q.weight") != NULL)
        facts = describe_planner(context, path, kind ? kind : "vin");
    else
        facts = json_pack("{s:s}", "kind", kind ? kind : "safetensors");
    json_object_set_new(facts, "metadata", metadata);
    json_object_set_new(facts, "tensors", tensors);
    return facts;
}

/* Through the JSON encoder, so that a file's text cannot send escape codes to the terminal. */
static void print_fact(int indent, const char *key, json_t *value)
{
    json_t *name = json_string(key);
    char *texts[2] = {json_dumps(name, JSON_ENCODE_ANY),
                      json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))};
    if (!texts[0] || !texts[1])
        fail("out of memory");
    const int key_length = (int)strlen(texts[0]) - 2;
    printf("%*s%-*.*s ", indent, "", 30 - indent, key_length, texts[0] + 1);
    if (json_is_string(value))
        printf("%.*s", (int)strlen(texts[1]) - 2, texts[1] + 1);
    else if (!json_is_object(value))
        printf("%s", texts[1]);
    printf("\n");
    free(texts[0]);
    free(texts[1]);
    json_decref(name);
}

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    while (dot && *extensions)
        if (strcasecmp(dot, *extensions++) == 0)
            return true;
    return false;
}

static json_t *describe(foresim_context *context, const options *o)
{
    /* For an image, the map reader says which file it wants instead. */
    static const char *const maps[] = {".yaml", ".yml", ".map", ".pgm",  ".pbm", ".ppm",
                                       ".png",  ".bmp", ".jpg", ".jpeg", NULL};
    static const char *const logs[] = {".csv", ".tsv", ".txt", ".tum", ".log", ".dat", NULL};
    static const char *const rooms[] = {".json", NULL};
    const char *path = o->file;
    if (has_extension(path, (const char *const[]){".bag", ".db3", ".mcap", NULL}))
        fail("%s: is a ROS bag; read it with the Python package's PoseLog.read", path);
    const bool is_map = has_extension(path, maps);
    if (o->occupied_from && !is_map)
        fail("%s: is not a map, so it takes no --occupied-from", path);
    if (o->columns && is_map)
        fail("%s: is not a pose log, so it takes no --columns", path);
    if (is_map)
        return describe_map(o);
    if (o->columns || has_extension(path, logs))
        return describe_log(o);
    return has_extension(path, rooms) ? describe_room(context, path)
                                      : describe_archive(context, path);
}

int run_info(foresim_context *context, const options *o)
{
    json_t *facts = describe(context, o);
    if (o->json) {
        print_json(facts);
        return EXIT_SUCCESS;
    }
    for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at)) {
        json_t *value = json_object_iter_value(at);
        print_fact(0, json_object_iter_key(at), value);
        for (void *in = json_object_iter(value); in; in = json_object_iter_next(value, in))
            print_fact(2, json_object_iter_key(in), json_object_iter_value(in));
    }
    json_decref(facts);
    return EXIT_SUCCESS;
}
