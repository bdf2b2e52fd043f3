/* Moving AI scenarios: a version line, then a row for each start and goal. */
#include "formats/array.h"
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <stdlib.h>
#include <string.h>

struct foresim_scenario {
    ff_array rows; /* Of foresim_scenario_row. */
};

typedef struct fields {
    char *next;
    size_t line;
} fields;

/* Cut off in place; empty at the end of the line. */
static const char *take_word(fields *f)
{
    char *word = f->next + strspn(f->next, FF_BLANKS);
    char *end = word + strcspn(word, FF_BLANKS);
    f->next = end + (*end != '\0');
    *end = '\0';
    return word;
}

static foresim_status read_version(ff_lines *lines)
{
    char *line = ff_take_line(lines);
    if (!line)
        return FF_MALFORMED("is empty, expected the line 'version 1'");
    fields f = {line, lines->number};
    const char *word = take_word(&f);
    if (ff_compare_words(word, "version") != 0)
        return FF_MALFORMED("line %zu begins with '%.64s', expected 'version 1'", f.line, word);
    word = take_word(&f);
    double version;
    if (!ff_parse_number(word, &version) || version != 1)
        return FF_MALFORMED("line %zu: version is '%.64s', expected 1", f.line, word);
    if (*f.next)
        return FF_MALFORMED("line %zu goes on after the version", f.line);
    return FORESIM_OK;
}

/* Just past the last word that ends in ".map", or NULL. */
static char *after_map_extension(char *text)
{
    char *found = NULL;
    for (char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
        char extension[sizeof ".map"] = "";
        if (strcspn(dot, FF_BLANKS) != sizeof extension - 1)
            continue;
        memcpy(extension, dot, sizeof extension - 1);
        if (ff_compare_words(extension, ".map") == 0)
            found = dot + sizeof extension - 1;
    }
    return found;
}

/*
 * A name may hold spaces and numbers. Counting fields from the right would take the "2" of
 * "level 2" for the width of a row that is cut, so the name's own end is looked for.
 */
static void skip_map_name(fields *f)
{
    char *name = f->next + strspn(f->next, FF_BLANKS);
    char *end = after_map_extension(name);
    if (!end)
        end = strchr(name, '\t');
    if (!end) {
        end = name + strcspn(name, " ");
        while (*end && !strchr("-0123456789", end[strspn(end, " ")])) {
            end += strspn(end, " ");
            end += strcspn(end, " ");
        }
    }
    f->next = end;
}

static foresim_status take_number(fields *f, const char *name, const char **word, double *number)
{
    *word = take_word(f);
    if (!**word)
        return FF_MALFORMED("line %zu: %s is missing", f->line, name);
    if (!ff_parse_number(*word, number))
        return FF_MALFORMED("line %zu: %s is '%.64s', expected a number", f->line, name, *word);
    return FORESIM_OK;
}

static foresim_status take_integer(fields *f, const char *name, int32_t *integer)
{
    const char *word;
    double number;
    FF_TRY(take_number(f, name, &word, &number));
    if (ff_may_be_thousands(word) || !ff_to_integer(number, integer))
        return FF_MALFORMED("line %zu: %s is '%s', expected a whole number in plain digits",
                            f->line, name, word);
    return FORESIM_OK;
}

static foresim_status take_side(fields *f, const char *name, uint32_t *side)
{
    int32_t cells;
    FF_TRY(take_integer(f, name, &cells));
    if (cells < 1)
        return FF_MALFORMED("line %zu: %s is %d, expected at least 1", f->line, name, (int)cells);
    *side = (uint32_t)cells;
    return FORESIM_OK;
}

static foresim_status read_row(fields *f, foresim_scenario_row *row)
{
    *row = (foresim_scenario_row){.struct_size = sizeof *row, .line = (uint32_t)f->line};
    int32_t bucket;
    FF_TRY(take_integer(f, "bucket", &bucket));
    if (!*f->next)
        return FF_MALFORMED("line %zu: map is missing", f->line);
    skip_map_name(f);
    FF_TRY(take_side(f, "width", &row->width));
    FF_TRY(take_side(f, "height", &row->height));
    FF_TRY(take_integer(f, "start x", &row->from_x));
    FF_TRY(take_integer(f, "start y", &row->from_y));
    FF_TRY(take_integer(f, "goal x", &row->to_x));
    FF_TRY(take_integer(f, "goal y", &row->to_y));
    const char *word;
    FF_TRY(take_number(f, "length", &word, &row->length));
    if (*f->next)
        return FF_MALFORMED("line %zu has more than the 9 fields from bucket to length", f->line);
    return FORESIM_OK;
}

static foresim_status read_rows(ff_lines *lines, ff_array *rows)
{
    FF_TRY(read_version(lines));
    for (char *line; (line = ff_take_line(lines));) {
        foresim_scenario_row *row = ff_array_append(rows, sizeof *row);
        if (!row)
            return FF_OUT_OF_MEMORY();
        FF_TRY(read_row(&(fields){line, lines->number}, row));
    }
    return rows->count ? FORESIM_OK : FF_MALFORMED("has a version but no row");
}

static foresim_status read_file(const char *path, foresim_scenario *scenario)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    const foresim_status status = read_rows(&(ff_lines){text, 0}, &scenario->rows);
    free(text);
    return status;
}

foresim_status foresim_scenario_read(const char *path, foresim_scenario **scenario)
{
    FF_REQUIRE(path);
    FF_REQUIRE(scenario);
    foresim_scenario *created = calloc(1, sizeof *created);
    const foresim_status status = created ? read_file(path, created) : FF_OUT_OF_MEMORY();
    if (status == FORESIM_OK)
        *scenario = created;
    else
        foresim_scenario_destroy(created);
    return ff_blame_file(status, path);
}

void foresim_scenario_destroy(foresim_scenario *scenario)
{
    if (scenario)
        free(scenario->rows.items);
    free(scenario);
}

size_t foresim_scenario_count(const foresim_scenario *scenario)
{
    return scenario ? scenario->rows.count : 0;
}

const foresim_scenario_row *foresim_scenario_get(const foresim_scenario *scenario, size_t index)
{
    if (index >= foresim_scenario_count(scenario))
        return NULL;
    return (const foresim_scenario_row *)scenario->rows.items + index;
}
