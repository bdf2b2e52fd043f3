#include "formats/csv.h"

#include "formats/report.h"
#include "formats/text.h"

#include <stdio.h>
#include <string.h>

#define SEPARATORS ",;\t|"
#define NO_BREAK_SPACE "\xc2\xa0"

/* What loggers and spreadsheets write where they have no value. */
#define MISSING_VALUES FF_NOT_FINITE " na n/a #n/a <na> null none nil -"

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Step over one character, or over a CRLF. */
static char advance(ff_csv *csv)
{
    const char c = *csv->next++;
    csv->next += c == '\r' && *csv->next == '\n';
    csv->next_line += is_line_end(c);
    return c;
}

/* The length of the space that the cursor is on, or 0. */
static size_t space_at(const ff_csv *csv)
{
    if (*csv->next == ' ' || (*csv->next == '\t' && csv->separator != '\t'))
        return 1;
    return csv->next[0] == NO_BREAK_SPACE[0] && csv->next[1] == NO_BREAK_SPACE[1] ? 2 : 0;
}

static void skip_spaces(ff_csv *csv)
{
    while (space_at(csv))
        csv->next += space_at(csv);
}

static bool is_field_end(const ff_csv *csv)
{
    const char c = *csv->next;
    return c == csv->separator || is_line_end(c) || (csv->separator == ' ' && c == '\t');
}

void ff_csv_read_field(ff_csv *csv, ff_csv_field *f)
{
    size_t length = 0;
    size_t trimmed = 0;
    f->too_long = false;
    skip_spaces(csv);
    bool quoted = *csv->next == '"';
    csv->next += quoted;

    while (*csv->next && (quoted || !is_field_end(csv))) {
        const size_t space = space_at(csv);
        if (quoted && *csv->next == '"') {
            csv->next++;
            quoted = *csv->next == '"'; /* Doubled, it stands for itself. */
            if (!quoted)
                continue;
        }
        const char c = advance(csv);
        csv->next += space == 2;
        if (length + 1 == sizeof f->text)
            f->too_long = f->too_long || !space;
        else if (!space || length > 0)
            f->text[length++] = (char)(space ? ' ' : c);
        trimmed = space ? trimmed : length;
    }
    f->text[trimmed] = '\0';
    f->unclosed = quoted;
    if (csv->separator == ' ')
        skip_spaces(csv);
    f->last = !*csv->next || is_line_end(*csv->next);
    if (*csv->next && (f->last || csv->separator != ' '))
        advance(csv);
}

void ff_csv_skip_line(ff_csv *csv)
{
    while (*csv->next && !is_line_end(advance(csv))) {
    }
}

/* People also write from_x as "From X", from-x or FromX. */
static bool is_spelling_of(const char *field, const char *name)
{
    for (; *name; name++) {
        if (*name == '_')
            field += *field && strchr("_ -.", *field);
        else if (ff_compare_words((char[]){*field++, '\0'}, (char[]){*name, '\0'}) != 0)
            return false;
    }
    return !*field;
}

/* Read a line as the header. Returns how many needed names it has; `twice` is one it repeats. */
static size_t read_header(ff_csv *csv, const char **twice)
{
    size_t found = 0;
    csv->line = csv->next_line;
    csv->width = 0;
    for (size_t i = 0; i < csv->name_count; i++)
        csv->positions[i] = SIZE_MAX;
    csv->next += *csv->next == '#'; /* NumPy writes its header as a comment. */
    for (bool last = false; !last; csv->width++) {
        ff_csv_field f;
        ff_csv_read_field(csv, &f);
        last = f.last;
        for (size_t i = 0; i < csv->name_count; i++) {
            if (!is_spelling_of(f.text, csv->names[i]))
                continue;
            if (csv->positions[i] == SIZE_MAX)
                found += i < csv->needed_count;
            else
                *twice = csv->names[i];
            csv->positions[i] = csv->width;
        }
    }
    return found;
}

static foresim_status missing_column(const ff_csv *closest, size_t found)
{
    size_t column = 0;
    while (found > 0 && closest->positions[column] != SIZE_MAX)
        column++;
    if (found == 0)
        return FF_MALFORMED("has no header line that names the columns, such as '%s' with no unit",
                            closest->names[0]);
    return FF_MALFORMED("line %zu: the header lacks the column '%s'", closest->line,
                        closest->names[column]);
}

foresim_status ff_csv_open(ff_csv *csv, const char *text, const char *const *names, size_t count)
{
    return ff_csv_open_with_optional(csv, text, names, count, count);
}

foresim_status ff_csv_open_with_optional(ff_csv *csv, const char *text, const char *const *names,
                                         size_t count, size_t needed)
{
    ff_csv cursor = {
        .next = text, .next_line = 1, .names = names, .name_count = count, .needed_count = needed};
    ff_csv closest = cursor;
    size_t most = 0;
    while (*cursor.next && cursor.next_line <= FF_MAX_LINES_ABOVE_HEADER) {
        for (const char *separator = SEPARATORS; *separator; separator++) {
            *csv = cursor;
            csv->separator = *separator;
            const char *twice = NULL;
            const size_t found = read_header(csv, &twice);
            if (found == needed && twice)
                return FF_MALFORMED("line %zu: the column '%s' stands twice", csv->line, twice);
            if (found == needed)
                return FORESIM_OK;
            if (found > most) {
                most = found;
                closest = *csv;
            }
        }
        ff_csv_skip_line(&cursor);
    }
    return missing_column(&closest, most);
}

foresim_status ff_csv_read_row(ff_csv *csv, bool *filled)
{
    csv->line = csv->next_line;
    *filled = false;
    for (size_t i = 0; i < FF_MAX_WANTED_COLUMNS; i++)
        csv->fields[i][0] = '\0';
    bool last = false;
    for (size_t position = 0; !last; position++) {
        ff_csv_field f;
        ff_csv_read_field(csv, &f);
        last = f.last;
        csv->row_width = position + 1;
        *filled = *filled || f.text[0];
        if (f.unclosed)
            return FF_MALFORMED("line %zu: a quotation mark is never closed", csv->line);
        if (f.text[0] && position >= csv->width)
            return FF_MALFORMED("line %zu has more fields than the header's %zu; a decimal comma "
                                "needs quotes, or semicolons between the fields",
                                csv->line, csv->width);
        for (size_t i = 0; i < csv->name_count; i++) {
            if (csv->positions[i] != position)
                continue;
            if (f.too_long)
                return FF_MALFORMED("line %zu: %s is longer than %d bytes", csv->line,
                                    csv->names[i], FF_MAX_FIELD_SIZE - 1);
            memcpy(csv->fields[i], f.text, strlen(f.text) + 1);
        }
    }
    return FORESIM_OK;
}

static bool is_in_doubt(const ff_csv *csv, const ff_mark_use *use, const ff_mark_use *other)
{
    if (!use->doubt_line)
        return false;
    if (other->decimal || (other->doubt_line && !use->decimal))
        return true;
    /* Grouping leaves the small numbers bare, as in 987 beside 1.200. */
    const ff_mark_use *customary = csv->separator == ';' ? &csv->comma : &csv->point;
    return !use->decimal && use != customary && csv->has_bare_number;
}

foresim_status ff_csv_check_marks(const ff_csv *csv)
{
    const ff_mark_use *use = NULL;
    if (is_in_doubt(csv, &csv->comma, &csv->point))
        use = &csv->comma;
    else if (is_in_doubt(csv, &csv->point, &csv->comma))
        use = &csv->point;
    if (!use)
        return FORESIM_OK;
    return FF_MALFORMED(
        "line %zu: %s is '%s', which may be decimals or thousands; save the file with "
        "commas between fields, decimal points and no mark for thousands",
        use->doubt_line, csv->names[use->doubt_column], use->doubt);
}

foresim_status ff_csv_next(ff_csv *csv, bool *found)
{
    *found = false;
    while (!*found && *csv->next)
        FF_TRY(ff_csv_read_row(csv, found));
    for (size_t i = 0; *found && i < csv->needed_count; i++)
        if (!csv->fields[i][0])
            return FF_MALFORMED("line %zu: %s is missing", csv->line, csv->names[i]);
    return *found ? FORESIM_OK : ff_csv_check_marks(csv);
}

static void note_mark(ff_csv *csv, size_t column)
{
    const char *text = csv->fields[column];
    const char *mark = strpbrk(text, ".,");
    csv->has_bare_number = csv->has_bare_number || !mark;
    if (!mark)
        return;
    ff_mark_use *use = *mark == '.' ? &csv->point : &csv->comma;
    if (!ff_may_be_thousands(text)) {
        use->decimal = true;
    } else if (!use->doubt_line) {
        use->doubt_line = csv->line;
        use->doubt_column = column;
        (void)snprintf(use->doubt, sizeof use->doubt, "%.15s", text);
    }
}

bool ff_csv_is_missing(const ff_csv *csv, size_t column)
{
    const char *field = csv->fields[column];
    const char *digit = field + (*field == '-'); /* Nearly every field is settled by this. */
    return !(*digit >= '0' && *digit <= '9') && (!*field || ff_is_among(field, MISSING_VALUES));
}

foresim_status ff_csv_number(ff_csv *csv, size_t column, double *number)
{
    if (!ff_parse_number(csv->fields[column], number))
        return FF_MALFORMED("line %zu: %s is '%s', expected a number", csv->line,
                            csv->names[column], csv->fields[column]);
    note_mark(csv, column);
    return FORESIM_OK;
}

foresim_status ff_csv_integer(const ff_csv *csv, size_t column, int32_t *integer)
{
    double number;
    if (ff_parse_number(csv->fields[column], &number) && ff_to_integer(number, integer))
        return FORESIM_OK;
    return FF_MALFORMED("line %zu: %s is '%s', expected a whole number", csv->line,
                        csv->names[column], csv->fields[column]);
}
