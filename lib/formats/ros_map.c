/* ROS maps, read as Nav2's map server does from Jazzy on: a YAML file, and the image it names. */
#include "formats/ros_map.h"

#include "formats/image_file.h"
#include "formats/report.h"
#include "formats/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <yaml.h>

enum {
    MAX_YAML_SIZE = 1 << 16 /* libyaml's time grows with the square of the nesting. */
};

typedef enum grading {
    TRINARY,
    SCALE,
    RAW
} grading;

typedef struct settings {
    const char *image;
    grading mode;
    bool negate;
    double free_thresh, occupied_thresh;
} settings;

static const char *text_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

/* `*value` is NULL if the key is absent. */
static foresim_status find(yaml_document_t *document, const char *key, const yaml_node_t **value)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root || root->type != YAML_MAPPING_NODE)
        return FF_MALFORMED("has no keys, expected image, resolution, origin and the thresholds");
    *value = NULL;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        if (ff_compare_words(text_of(yaml_document_get_node(document, pair->key)), key) != 0)
            continue;
        if (*value)
            return FF_MALFORMED("the key '%s' stands twice", key);
        *value = yaml_document_get_node(document, pair->value);
    }
    return FORESIM_OK;
}

static foresim_status require(yaml_document_t *document, const char *key, const yaml_node_t **value)
{
    FF_TRY(find(document, key, value));
    return *value ? FORESIM_OK : FF_MALFORMED("the key '%s' is missing", key);
}

static foresim_status read_number(yaml_document_t *document, const char *key, double low,
                                  double high, double *number)
{
    const yaml_node_t *node;
    FF_TRY(require(document, key, &node));
    if (ff_parse_number(text_of(node), number) && *number >= low && *number <= high)
        return FORESIM_OK;
    return FF_MALFORMED("%s is '%s', expected a number from %g to %g", key, text_of(node), low,
                        high);
}

static foresim_status read_origin(yaml_document_t *document, foresim_map *map)
{
    const yaml_node_t *node;
    FF_TRY(require(document, "origin", &node));
    const ptrdiff_t count = node->type == YAML_SEQUENCE_NODE
                                ? node->data.sequence.items.top - node->data.sequence.items.start
                                : 0;
    double values[4] = {0};
    for (ptrdiff_t i = 0; i < count && i < 4; i++) {
        const char *text =
            text_of(yaml_document_get_node(document, node->data.sequence.items.start[i]));
        if (!ff_parse_number(text, &values[i]))
            return FF_MALFORMED("origin[%td] is '%s', expected a finite number", i, text);
    }
    /* Of four, the yaw could be the third or the last. Only if both are 0 does it not matter. */
    if (count != 3 && (count != 4 || values[2] != 0 || values[3] != 0))
        return FF_MALFORMED("origin has %td numbers, expected [x, y, yaw] with decimal points",
                            count);
    if (count == 4)
        ff_notices_add(&map->notices,
                       "origin has four numbers, which Nav2 refuses; the last is ignored");
    map->contents.origin_x = values[0];
    map->contents.origin_y = values[1];
    map->contents.origin_yaw = values[2];
    return FORESIM_OK;
}

static int index_of(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (ff_compare_words(word, words[i]) == 0)
            return i;
    return -1;
}

static foresim_status parse_flag(const char *key, const yaml_node_t *node, bool *flag)
{
    static const char *const no_then_yes[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const int word = index_of(text_of(node), no_then_yes);
    double number = 0;
    if (word < 0 && !ff_parse_number(text_of(node), &number))
        return FF_MALFORMED("%s is '%s', expected 0, 1, true or false", key, text_of(node));
    *flag = word < 0 ? number != 0 : word % 2 == 1;
    return FORESIM_OK;
}

static foresim_status read_switches(yaml_document_t *document, settings *s, foresim_map *map)
{
    static const char *const modes[] = {"trinary", "scale", "raw", NULL};
    const yaml_node_t *node;
    FF_TRY(find(document, "mode", &node));
    const int mode = node ? index_of(text_of(node), modes) : TRINARY;
    if (mode < 0)
        return FF_MALFORMED("mode is '%s', expected trinary, scale or raw", text_of(node));
    s->mode = (grading)mode;

    FF_TRY(require(document, "negate", &node));
    FF_TRY(parse_flag("negate", node, &s->negate));
    FF_TRY(find(document, FF_COSTS_KEY, &node));
    return node ? parse_flag(FF_COSTS_KEY, node, &map->holds_costs) : FORESIM_OK;
}

static foresim_status read_image_name(yaml_document_t *document, const char **name)
{
    const yaml_node_t *node;
    FF_TRY(require(document, "image", &node));
    *name = text_of(node);
    return **name ? FORESIM_OK : FF_MALFORMED("image is empty, expected a file's name");
}

static foresim_status read_settings(yaml_document_t *document, settings *s, foresim_map *map)
{
    FF_TRY(read_image_name(document, &s->image));
    FF_TRY(read_number(document, "resolution", FF_MIN_RESOLUTION, FF_MAX_RESOLUTION,
                       &map->contents.resolution));
    FF_TRY(read_origin(document, map));
    FF_TRY(read_switches(document, s, map));
    FF_TRY(read_number(document, "free_thresh", 0, 1, &s->free_thresh));
    FF_TRY(read_number(document, "occupied_thresh", 0, 1, &s->occupied_thresh));
    if (s->free_thresh > s->occupied_thresh)
        return FF_MALFORMED("free_thresh, %g, is above occupied_thresh, %g", s->free_thresh,
                            s->occupied_thresh);
    return FORESIM_OK;
}

/* Returns whether the image was found somewhere else than the file says. */
static bool locate_image(const char *yaml, const char *image, char path[FF_PATH_SIZE])
{
    const char *slash = strrchr(yaml, '/');
    const int folder_length = slash ? (int)(slash - yaml) + 1 : 0;
    const bool absolute = image[0] == '/';
    (void)snprintf(path, FF_PATH_SIZE, "%.*s%s", absolute ? 0 : folder_length, yaml, image);
    /* Absolute to whoever wrote it: on Windows, or with ~ and $HOME, which Nav2 does not expand. */
    const bool meant_as_absolute = strchr("/\\~$", image[0]) || image[1] == ':';
    if (!meant_as_absolute || access(path, F_OK) == 0)
        return false;

    /* Map savers write the path on the robot, and the pair is then copied elsewhere. */
    const char *name = image + strlen(image);
    while (name > image && name[-1] != '/' && name[-1] != '\\')
        name--;
    char beside[FF_PATH_SIZE];
    (void)snprintf(beside, sizeof beside, "%.*s%s", folder_length, yaml, name);
    if (access(beside, F_OK) != 0)
        return false;
    memcpy(path, beside, sizeof beside);
    return true;
}

/* In float, as Nav2 computes it: a grey on a threshold must fall on the same side. */
static int8_t occupancy_of(const settings *s, int grey)
{
    if (s->mode == RAW)
        return (int8_t)(grey <= FF_OCCUPIED ? grey : FF_UNKNOWN);
    const float free_thresh = (float)s->free_thresh;
    const float occupied_thresh = (float)s->occupied_thresh;
    const float brightness = (float)grey / UINT8_MAX;
    const float p = s->negate ? brightness : 1 - brightness;
    if (p >= occupied_thresh)
        return FF_OCCUPIED;
    if (p <= free_thresh)
        return FF_FREE;
    if (s->mode == TRINARY)
        return FF_UNKNOWN;
    return (int8_t)lroundf((p - free_thresh) / (occupied_thresh - free_thresh) * FF_OCCUPIED);
}

static foresim_status grade(const settings *s, const ff_image_file *image, foresim_map *map)
{
    FF_TRY(ff_map_allocate(map, image->width, image->height));
    int8_t by_grey[UINT8_MAX + 1];
    for (int grey = 0; grey <= UINT8_MAX; grey++)
        by_grey[grey] = occupancy_of(s, grey);

    size_t lost_unknowns = 0;
    const uint8_t *pixel = image->pixels;
    for (size_t y = image->height; y-- > 0;)
        for (size_t x = 0; x < image->width; x++, pixel += FF_GREY_CHANNELS) {
            const bool see_through = pixel[1] < UINT8_MAX && s->mode != RAW;
            const int8_t cell = (int8_t)(see_through ? FF_UNKNOWN : by_grey[pixel[0]]);
            map->occupancy[y * image->width + x] = cell;
            lost_unknowns += pixel[0] == FF_SAVED_UNKNOWN && cell == FF_FREE;
        }
    if (lost_unknowns > 0 && s->mode == TRINARY)
        ff_notices_add(&map->notices,
                       "%zu cells of grey 205, which savers write for unknown, read as free; "
                       "a free_thresh of 0.196 would keep them unknown",
                       lost_unknowns);
    return FORESIM_OK;
}

static foresim_status read_map(const char *path, yaml_document_t *document, foresim_map *map)
{
    settings s;
    FF_TRY(read_settings(document, &s, map));
    map->contents.in_metres = 1;
    char image_path[FF_PATH_SIZE];
    if (locate_image(path, s.image, image_path))
        ff_notices_add(&map->notices,
                       "the image's absolute path does not exist; using the file of that name "
                       "beside the YAML file");

    ff_image_file image = {.channels = FF_GREY_CHANNELS};
    foresim_status status = ff_image_file_read(image_path, &image);
    if (status == FORESIM_OK)
        status = grade(&s, &image, map);
    else
        ff_set_message("image %.400s: %s", image_path, foresim_last_error());
    ff_image_file_close(&image);
    return status;
}

/* For a fault in the encoding, libyaml gives a byte's offset and no line. */
static size_t line_of_problem(const yaml_parser_t *parser, const char *bytes)
{
    if (parser->error != YAML_READER_ERROR)
        return parser->problem_mark.line + 1;
    size_t line = 1;
    for (size_t i = 0; i < parser->problem_offset; i++)
        line += bytes[i] == '\n';
    return line;
}

/* libyaml refuses OpenCV's "%YAML:1.0" and "%YAML 1.0". The version changes nothing here. */
static void comment_out_version(char *text)
{
    for (char *at = text; (at = strstr(at, "%YAML")); at++) {
        const bool follows_mark = at == text + strspn(text, FF_BYTE_ORDER_MARK);
        if (follows_mark || at[-1] == '\n' || at[-1] == '\r')
            *at = '#';
    }
}

static foresim_status parse(char *bytes, size_t size, yaml_document_t *document)
{
    if (size > MAX_YAML_SIZE)
        return FF_MALFORMED("has %zu bytes; the limit is 64 KiB", size);
    comment_out_version(bytes);
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FF_OUT_OF_MEMORY();
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    foresim_status status = FORESIM_OK;
    if (!yaml_parser_load(&parser, document))
        status = FF_MALFORMED("line %zu: not valid YAML: %s", line_of_problem(&parser, bytes),
                              parser.problem ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    return status;
}

static foresim_status load(const char *path, yaml_document_t *document)
{
    char *bytes;
    size_t size;
    FF_TRY(ff_file_read(path, 1, &bytes, &size));
    const foresim_status status = parse(bytes, size, document);
    free(bytes);
    return status;
}

foresim_status ff_ros_map_find_image(const char *path, char image_path[FF_PATH_SIZE])
{
    yaml_document_t document;
    FF_TRY(load(path, &document));
    const char *name;
    const foresim_status status = read_image_name(&document, &name);
    if (status == FORESIM_OK)
        locate_image(path, name, image_path);
    yaml_document_delete(&document);
    return status;
}

foresim_status ff_ros_map_read(const char *path, foresim_map *map)
{
    yaml_document_t document;
    FF_TRY(load(path, &document));
    const foresim_status status = read_map(path, &document, map);
    yaml_document_delete(&document);
    return status;
}
