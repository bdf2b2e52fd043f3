/* ROS maps, written so that Nav2's map server loads the very same cells. */
#include "formats/map.h"
#include "formats/report.h"
#include "formats/ros_map.h"
#include "formats/temporary_file.h"
#include "formats/text.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <yaml.h>

enum {
    SAVED_OCCUPIED = 0,
    SAVED_FREE = 254
};

typedef struct job {
    foresim_map_contents contents;
    bool holds_costs;
    const char *yaml_path;
    char image_path[FF_PATH_SIZE];
    int folder_length; /* Of both paths, with the last slash. */
} job;

/* In raw mode a grey is the cell itself, so no threshold or rounding can move it. */
static uint8_t grey_of(int8_t cell, bool raw)
{
    if (raw)
        return (uint8_t)cell; /* Unknown becomes 255. */
    return cell == FF_UNKNOWN ? FF_SAVED_UNKNOWN : cell == FF_FREE ? SAVED_FREE : SAVED_OCCUPIED;
}

static foresim_status write_image(FILE *file, const void *argument)
{
    const foresim_map_contents *c = &((const job *)argument)->contents;
    uint8_t *greys = malloc(c->width);
    if (!greys)
        return FF_OUT_OF_MEMORY();
    (void)fprintf(file, "P5\n%" PRIu32 " %" PRIu32 "\n255\n", c->width, c->height);
    for (size_t row = 0; row < c->height && !ferror(file); row++) {
        const int8_t *cells = c->occupancy + (c->in_metres ? c->height - 1 - row : row) * c->width;
        for (size_t x = 0; x < c->width; x++)
            greys[x] = grey_of(cells[x], c->graded > 0);
        (void)fwrite(greys, 1, c->width, file);
    }
    free(greys);
    return FORESIM_OK;
}

/* The emitter quotes and escapes the name as needed. */
static foresim_status emit_image_key(FILE *file, const char *name)
{
    yaml_document_t document;
    if (!yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1))
        return FF_OUT_OF_MEMORY();
    const int root = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    const int key = yaml_document_add_scalar(&document, NULL, (const yaml_char_t *)"image", -1,
                                             YAML_PLAIN_SCALAR_STYLE);
    const int value = yaml_document_add_scalar(&document, NULL, (const yaml_char_t *)name, -1,
                                               YAML_ANY_SCALAR_STYLE);
    yaml_emitter_t emitter;
    if (!root || !key || !value ||
        !yaml_document_append_mapping_pair(&document, root, key, value) ||
        !yaml_emitter_initialize(&emitter)) {
        yaml_document_delete(&document);
        return root && key && !value
                   ? FF_FAIL(FORESIM_ERROR_IO, "its name is not UTF-8, which YAML needs")
                   : FF_OUT_OF_MEMORY();
    }
    yaml_emitter_set_output_file(&emitter, file);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    /* Dumping frees the document. Its end is implicit, so further keys may follow. */
    const bool emitted = yaml_emitter_dump(&emitter, &document) && yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return emitted ? FORESIM_OK : FF_OUT_OF_MEMORY();
}

static foresim_status write_yaml(FILE *file, const void *argument)
{
    const job *j = argument;
    const foresim_map_contents *c = &j->contents;
    FF_TRY(emit_image_key(file, j->image_path + j->folder_length));
    char numbers[4][FF_NUMBER_SIZE];
    (void)fprintf(file,
                  "mode: %s\nresolution: %s\norigin: [%s, %s, %s]\n"
                  "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n",
                  c->graded > 0 ? "raw" : "trinary", ff_format_number(c->resolution, numbers[0]),
                  ff_format_number(c->origin_x, numbers[1]),
                  ff_format_number(c->origin_y, numbers[2]),
                  ff_format_number(c->origin_yaw, numbers[3]));
    if (j->holds_costs)
        (void)fputs(FF_COSTS_KEY ": true\n", file);
    return FORESIM_OK;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool names_image(const char *yaml_path, const char *image_path)
{
    char named[FF_PATH_SIZE];
    return ff_ros_map_find_image(yaml_path, named) == FORESIM_OK && is_same_file(named, image_path);
}

/* Maps that differ only in their origin or thresholds share one image. */
static foresim_status check_image_is_unshared(const job *j)
{
    char path[FF_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%.*s.", j->folder_length, j->yaml_path);
    DIR *folder = opendir(path);
    if (!folder)
        return FF_SYSTEM_ERROR("list its folder");
    foresim_status status = FORESIM_OK;
    for (const struct dirent *entry; status == FORESIM_OK && (entry = readdir(folder));) {
        (void)snprintf(path, sizeof path, "%.*s%s", j->folder_length, j->yaml_path, entry->d_name);
        if (ff_is_yaml_path(path) && !is_same_file(path, j->yaml_path) &&
            names_image(path, j->image_path))
            status = FF_FAIL(FORESIM_ERROR_IO,
                             "would overwrite '%s', which is also the image of '%s'; choose "
                             "another name",
                             j->image_path + j->folder_length, entry->d_name);
    }
    (void)closedir(folder);
    return status;
}

static foresim_status check_image_is_ours(const job *j)
{
    if (!names_image(j->yaml_path, j->image_path))
        return FF_FAIL(FORESIM_ERROR_IO,
                       "would overwrite '%s', which is not this map's image; choose another name, "
                       "or remove that file",
                       j->image_path + j->folder_length);
    return check_image_is_unshared(j);
}

static foresim_status blame_image(foresim_status status, const job *j)
{
    if (status != FORESIM_OK)
        ff_set_message("image %.400s: %s", j->image_path, foresim_last_error());
    return status;
}

/* Neither file is replaced until both are on the disk. */
static foresim_status write_pair(const job *j, ff_temporary_file *yaml, ff_temporary_file *image)
{
    struct stat facts;
    const bool image_exists = stat(j->image_path, &facts) == 0;
    if (image_exists)
        FF_TRY(check_image_is_ours(j));
    FF_TRY(ff_temporary_write(yaml, j->yaml_path, write_yaml, j));
    FF_TRY(blame_image(ff_temporary_write(image, j->image_path, write_image, j), j));
    FF_TRY(blame_image(ff_temporary_commit(image), j));
    const foresim_status status = ff_temporary_commit(yaml);
    if (status != FORESIM_OK && !image_exists)
        (void)remove(j->image_path);
    return status;
}

static foresim_status name_files(job *j, const char *yaml_path)
{
    if (!ff_is_yaml_path(yaml_path))
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "%.600s: expected a name that ends in .yaml or .yml",
                       yaml_path);
    if (strlen(yaml_path) >= FF_PATH_SIZE)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "yaml_path is longer than %d bytes",
                       FF_PATH_SIZE - 1);
    const char *slash = strrchr(yaml_path, '/');
    j->yaml_path = yaml_path;
    j->folder_length = slash ? (int)(slash - yaml_path) + 1 : 0;
    (void)snprintf(j->image_path, sizeof j->image_path, "%.*s.pgm",
                   (int)(strrchr(yaml_path, '.') - yaml_path), yaml_path);
    return FORESIM_OK;
}

static foresim_status write_map(const char *yaml_path, const foresim_map_contents *contents,
                                bool holds_costs)
{
    FF_REQUIRE(yaml_path);
    FF_REQUIRE(contents);
    job j = {.holds_costs = holds_costs};
    FF_TRY(name_files(&j, yaml_path));
    FF_TRY(ff_map_contents_take(contents, &j.contents));
    ff_temporary_file yaml = {0};
    ff_temporary_file image = {0};
    const foresim_status status = write_pair(&j, &yaml, &image);
    ff_temporary_discard(&yaml);
    ff_temporary_discard(&image);
    return ff_blame_file(status, yaml_path);
}

foresim_status foresim_map_write(const char *yaml_path, const foresim_map_contents *contents)
{
    return write_map(yaml_path, contents, false);
}

foresim_status foresim_map_write_costs(const char *yaml_path, const foresim_map_contents *contents)
{
    return write_map(yaml_path, contents, true);
}
