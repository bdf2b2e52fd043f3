#include "formats/pose_log_header.h"

#include "formats/array.h"
#include "formats/report.h"
#include "formats/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A comma may be a decimal mark and a space may be padding, so those two come last. */
#define MARKED_SEPARATORS "\t;|,"
#define SEPARATORS MARKED_SEPARATORS " "

enum {
    MAX_COLUMNS = 4096,
    SHOWN_FIELDS = 12
};

static ff_header header_of(const ff_array *columns)
{
    return (ff_header){columns->items, columns->count};
}

static bool is_at_top(const ff_csv *cursor)
{
    return *cursor->next && cursor->next_line <= FF_MAX_LINES_ABOVE_HEADER;
}

/* Read the line at the cursor into `columns`, as names. */
static foresim_status read_names(ff_csv *cursor, ff_array *columns)
{
    columns->count = 0;
    cursor->line = cursor->next_line;
    cursor->next += *cursor->next == '#'; /* NumPy, TUM and EuRoC write the header as a comment. */
    for (ff_csv_field field = {0}; !field.last && columns->count < MAX_COLUMNS;) {
        ff_csv_read_field(cursor, &field);
        char name[FF_MAX_FIELD_SIZE] = "";
        if (cursor->separator == ' ' && columns->count > 0 && strspn(field.text, "[(") > 0) {
            const ff_column *before_unit = (ff_column *)columns->items + --columns->count;
            ff_append(name, sizeof name, "%s ", before_unit->name);
        }
        ff_append(name, sizeof name, "%s", field.text);
        ff_column *column = ff_array_append(columns, sizeof *column);
        if (!column)
            return FF_OUT_OF_MEMORY();
        *column = ff_column_from_name(name);
    }
    return FORESIM_OK;
}

/* The separator under which the line at the cursor holds two numbers or more; 0 if none does. */
static char separator_of_numbers(const ff_csv *cursor)
{
    for (const char *separator = SEPARATORS; *separator && *cursor->next != '#'; separator++) {
        ff_csv line = *cursor;
        line.separator = *separator;
        size_t numbers = 0;
        size_t fields = 0;
        for (ff_csv_field field = {0}; !field.last; fields++) {
            ff_csv_read_field(&line, &field);
            double number;
            numbers += ff_parse_number(field.text, &number);
        }
        /* A title, too, has spaces and may have numbers. */
        if (numbers >= 2 && (*separator != ' ' || 2 * numbers > fields))
            return *separator;
    }
    return 0;
}

/* Leaves the table after the first line that names a position, if there is one. */
static foresim_status find_header(ff_log_table *table, const ff_csv *top, const char *separators,
                                  const ff_column_request *request, ff_array *columns)
{
    for (ff_csv cursor = *top; is_at_top(&cursor); ff_csv_skip_line(&cursor))
        for (const char *separator = separators; *separator; separator++) {
            table->csv = cursor;
            table->csv.separator = *separator;
            FF_TRY(read_names(&table->csv, columns));
            if (!ff_header_has_position(header_of(columns), request))
                continue;
            table->header_line = cursor.next;
            /* NumPy puts spaces between numbers, however the header that it is given is divided. */
            if (*cursor.next == '#' && separator_of_numbers(&table->csv) == ' ')
                table->csv.separator = ' ';
            return FORESIM_OK;
        }
    return FORESIM_OK;
}

/* Leaves the table at the first row of numbers. `columns` has the line above it, or else that row.
 */
static foresim_status find_numbers(ff_log_table *table, const ff_csv *top, ff_array *columns)
{
    ff_csv above = {0};
    ff_csv row = *top;
    for (; is_at_top(&row) && !separator_of_numbers(&row); ff_csv_skip_line(&row))
        if (strspn(row.next, SEPARATORS) < strcspn(row.next, "\r\n"))
            above = row;
    const bool has_numbers = is_at_top(&row);
    if (!has_numbers)
        above = *top;
    row.separator = above.separator = (char)(has_numbers ? separator_of_numbers(&row) : ',');
    table->csv = row;

    ff_csv first_row = row;
    FF_TRY(read_names(&first_row, columns));
    if (!above.next)
        return FORESIM_OK;
    const size_t width = columns->count;
    const char *line = above.next;
    FF_TRY(read_names(&above, columns));
    if (has_numbers && (columns->count < 2 || (row.separator == ' ' && columns->count != width)))
        return read_names(&row, columns); /* The line above is a title. */
    table->header_line = line;
    table->csv = above;
    return FORESIM_OK;
}

static bool holds_number(ff_header row, size_t index)
{
    double number;
    return index < row.count && ff_parse_number(row.columns[index].name, &number);
}

static const char *suggest_columns(ff_header row)
{
    /* `ros2 topic echo --csv` writes seconds, nanoseconds, one or two frames, and the position. */
    if (row.count >= 6 && holds_number(row, 0) && holds_number(row, 1) && !holds_number(row, 2))
        return holds_number(row, 3) ? "; for a ROS 2 pose, that is --columns 4,5,1+2"
                                    : "; for ROS 2 odometry, that is --columns 5,6,1+2";
    return row.count == 8 ? "; for a TUM trajectory, that is --columns 2,3,1" : "";
}

static foresim_status refuse_headerless(ff_header row)
{
    char list[SHOWN_FIELDS * 40] = "";
    for (size_t i = 0; i < row.count && i < SHOWN_FIELDS; i++)
        ff_append(list, sizeof list, "%s%zu '%.26s'", i ? ", " : "", i + 1, row.columns[i].name);
    return FF_MALFORMED("has no header line, and its %zu columns begin %s. Choose them by number "
                        "with --columns X,Y[,T[,RUN]]%s",
                        row.count, list, suggest_columns(row));
}

static void name_by_number(ff_array *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        ff_column *column = (ff_column *)columns->items + i;
        *column = (ff_column){0};
        (void)snprintf(column->name, sizeof column->name, "%zu", i + 1);
    }
}

/* Data loggers put the units on a line of their own, under the names. */
static void read_units_row(ff_log_table *table)
{
    ff_csv row = table->csv;
    bool filled;
    if (ff_csv_read_row(&row, &filled) != FORESIM_OK ||
        !ff_unit_from_name(row.fields[FF_LOG_X]).stated ||
        !ff_unit_from_name(row.fields[FF_LOG_Y]).stated)
        return;
    for (size_t role = 0; role < FF_LOG_ROLES; role++)
        if (ff_unit_from_name(row.fields[role]).stated)
            table->columns[role].unit = ff_unit_from_name(row.fields[role]);
    table->csv = row;
}

static foresim_status check_units(const ff_log_table *table)
{
    for (size_t role = FF_LOG_X; role <= FF_LOG_Y; role++)
        if (table->columns[role].unit.stated && table->columns[role].unit.metres == 0)
            return FF_MALFORMED("the unit of '%s' is none of m, km, dm, cm, mm, ft, in and yd; "
                                "convert the positions to the map's units, and name them x and y",
                                table->names[role]);
    const ff_unit *x = &table->columns[FF_LOG_X].unit;
    const ff_unit *y = &table->columns[FF_LOG_Y].unit;
    if (x->stated != y->stated && x->metres + y->metres != 1)
        return FF_MALFORMED("only one of '%s' and '%s' has a unit; give both one",
                            table->names[FF_LOG_X], table->names[FF_LOG_Y]);
    return FORESIM_OK;
}

static foresim_status find_table(ff_log_table *table, const char *text,
                                 const ff_column_request *request, ff_array *columns)
{
    const ff_csv top = {.next = text, .next_line = 1};
    const bool is_numeric = ff_column_request_is_numeric(request);
    if (!is_numeric)
        FF_TRY(find_header(table, &top, MARKED_SEPARATORS, request, columns));
    if (!is_numeric && !table->header_line)
        FF_TRY(find_header(table, &top, " ", request, columns));
    if (table->header_line)
        return FORESIM_OK;

    FF_TRY(find_numbers(table, &top, columns));
    if (!is_numeric && table->header_line)
        return ff_header_explain(header_of(columns), request, table->csv.line);
    if (!is_numeric)
        return refuse_headerless(header_of(columns));
    if (!table->header_line)
        name_by_number(columns);
    return FORESIM_OK;
}

static foresim_status assign_roles(ff_log_table *table, ff_header header,
                                   const ff_column_request *request)
{
    FF_TRY(ff_header_choose(header, request, table->csv.positions));
    table->csv.width = header.count;
    table->csv.names = table->names;
    table->csv.name_count = FF_LOG_ROLES;
    for (ff_log_role role = 0; role < FF_LOG_ROLES; role++) {
        if (table->csv.positions[role] < header.count)
            table->columns[role] = header.columns[table->csv.positions[role]];
        table->names[role] = table->columns[role].name;
    }
    read_units_row(table);
    return check_units(table);
}

foresim_status ff_log_table_open(ff_log_table *table, const char *text,
                                 const ff_column_request *request)
{
    *table = (ff_log_table){0};
    if (!text[strspn(text, FF_BLANKS "\r\n")])
        return FF_MALFORMED("is empty");
    ff_array columns = {0};
    foresim_status status = find_table(table, text, request, &columns);
    if (status == FORESIM_OK)
        status = assign_roles(table, header_of(&columns), request);
    free(columns.items);
    return status;
}
