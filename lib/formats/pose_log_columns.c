#include "formats/pose_log_columns.h"

#include "formats/report.h"
#include "formats/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LIST_SIZE = 480
};

/* ---- What the caller asks for ---- */

/* Copy the text up to one of `ends`, trimmed, and return where it stopped. */
static const char *take_name(const char *text, const char *ends, char name[FF_MAX_FIELD_SIZE])
{
    text += strspn(text, FF_BLANKS);
    const char *end = text + strcspn(text, ends);
    size_t length = (size_t)(end - text);
    while (length > 0 && strchr(FF_BLANKS, text[length - 1]))
        length--;
    (void)snprintf(name, FF_MAX_FIELD_SIZE, "%.*s", (int)length, text);
    return end;
}

foresim_status ff_column_request_parse(const char *text, ff_column_request *request)
{
    *request = (ff_column_request){0};
    if (!text)
        return FORESIM_OK;
    static const ff_log_role roles[] = {FF_LOG_X, FF_LOG_Y, FF_LOG_TIME, FF_LOG_RUN};
    const char *next = text;
    for (size_t i = 0; i < sizeof roles / sizeof roles[0]; i++) {
        next += i > 0 && *next == ',';
        next = take_name(next, roles[i] > FF_LOG_Y ? ",+" : ",", request->names[roles[i]]);
        if (*next == '+')
            next = take_name(next + 1, ",", request->names[roles[i] + 1]);
    }
    for (size_t role = FF_LOG_X; role <= FF_LOG_Y; role++)
        if (*next || !request->names[role][0] || strcmp(request->names[role], "-") == 0)
            return FF_FAIL(FORESIM_ERROR_ARGUMENT,
                           "columns is '%.200s', expected X,Y[,T[,RUN]], each a name or a number "
                           "from 1",
                           text);
    return FORESIM_OK;
}

static bool is_number(const char *name)
{
    return *name && strspn(name, "0123456789") == strlen(name);
}

bool ff_column_request_is_numeric(const ff_column_request *request)
{
    return is_number(request->names[FF_LOG_X]) && is_number(request->names[FF_LOG_Y]);
}

/* A name may leave out the unit: "x" finds "x [m]". */
static size_t find_named(ff_header header, const char *name)
{
    if (is_number(name)) {
        const unsigned long number = strtoul(name, NULL, 10);
        return number >= 1 && number <= header.count ? number - 1 : FF_NO_COLUMN;
    }
    for (size_t i = 0; i < header.count; i++)
        if (ff_compare_words(header.columns[i].name, name) == 0)
            return i;
    const ff_column wanted = ff_column_from_name(name);
    for (size_t i = 0; i < header.count && !wanted.unit.stated; i++) {
        const ff_column *column = &header.columns[i];
        if (column->unit.stated && column->quantity == wanted.quantity &&
            ff_compare_words(column->stem, wanted.stem) == 0)
            return i;
    }
    return FF_NO_COLUMN;
}

/* ---- Finding columns by their names ---- */

static size_t find_best(ff_header header, ff_quantity quantity, const char *stem, size_t except)
{
    size_t best = FF_NO_COLUMN;
    for (size_t i = 0; i < header.count; i++) {
        const ff_column *column = &header.columns[i];
        if (i != except && column->quantity == quantity &&
            (!stem || ff_compare_words(column->stem, stem) == 0) &&
            (best == FF_NO_COLUMN || column->rank > header.columns[best].rank))
            best = i;
    }
    return best;
}

size_t ff_header_find(ff_header header, ff_quantity quantity)
{
    return find_best(header, quantity, NULL, FF_NO_COLUMN);
}

/* The column of another axis that goes with `x`. */
static size_t find_partner(ff_header header, size_t x, ff_quantity axis)
{
    return find_best(header, axis, header.columns[x].stem, FF_NO_COLUMN);
}

/* The likeliest x that has a y. */
static size_t find_x(ff_header header, size_t except)
{
    size_t best = FF_NO_COLUMN;
    for (size_t i = 0; i < header.count; i++)
        if (i != except && header.columns[i].quantity == FF_QUANTITY_X &&
            (best == FF_NO_COLUMN || header.columns[i].rank > header.columns[best].rank) &&
            find_partner(header, i, FF_QUANTITY_Y) != FF_NO_COLUMN)
            best = i;
    return best;
}

static bool is_as_likely(ff_header header, size_t rival, size_t chosen)
{
    return rival != FF_NO_COLUMN && header.columns[rival].rank == header.columns[chosen].rank;
}

static foresim_status find_position(ff_header header, size_t chosen[FF_LOG_ROLES])
{
    const ff_column *columns = header.columns;
    const size_t x = chosen[FF_LOG_X] = find_x(header, FF_NO_COLUMN);
    const size_t y = chosen[FF_LOG_Y] = find_partner(header, x, FF_QUANTITY_Y);
    chosen[FF_LOG_Z] = find_partner(header, x, FF_QUANTITY_Z);

    size_t rival_x = find_x(header, x);
    size_t rival_y = find_best(header, FF_QUANTITY_Y, columns[y].stem, y);
    if (is_as_likely(header, rival_x, x))
        rival_y = find_partner(header, rival_x, FF_QUANTITY_Y);
    else if (is_as_likely(header, rival_y, y))
        rival_x = x;
    else
        return FORESIM_OK;
    return FF_MALFORMED("has more than one position; choose '%.100s' and '%.100s' with --columns "
                        "%zu,%zu, or '%.100s' and '%.100s' with --columns %zu,%zu",
                        columns[x].name, columns[y].name, x + 1, y + 1, columns[rival_x].name,
                        columns[rival_y].name, rival_x + 1, rival_y + 1);
}

/* ROS writes a stamp as two columns, such as stamp.sec and stamp.nanosec. */
static size_t find_stamp_part(ff_header header, size_t other_part, double per_second)
{
    for (size_t i = 0; i < header.count; i++)
        if (header.columns[i].unit.per_second == per_second &&
            ff_compare_words(header.columns[i].stem, header.columns[other_part].stem) == 0)
            return i;
    return FF_NO_COLUMN;
}

static void find_time(ff_header header, size_t chosen[FF_LOG_ROLES], bool is_named)
{
    const size_t time = is_named ? chosen[FF_LOG_TIME] : ff_header_find(header, FF_QUANTITY_TIME);
    chosen[FF_LOG_TIME] = time;
    if (time == FF_NO_COLUMN || chosen[FF_LOG_NANOSECONDS] != FF_NO_COLUMN)
        return;
    const size_t seconds = find_stamp_part(header, time, 1);
    const size_t nanoseconds = find_stamp_part(header, time, 1e9);
    if (seconds != FF_NO_COLUMN && nanoseconds != FF_NO_COLUMN &&
        (time == seconds || (time == nanoseconds && !is_named))) {
        chosen[FF_LOG_TIME] = seconds;
        chosen[FF_LOG_NANOSECONDS] = nanoseconds;
    }
}

static void find_run(ff_header header, size_t chosen[FF_LOG_ROLES])
{
    const size_t run = chosen[FF_LOG_RUN] = ff_header_find(header, FF_QUANTITY_RUN);
    const size_t second = find_best(header, FF_QUANTITY_RUN, NULL, run);
    if (is_as_likely(header, second, run))
        chosen[FF_LOG_SECOND_RUN] = second;
}

bool ff_header_has_position(ff_header header, const ff_column_request *request)
{
    if (!request->names[FF_LOG_X][0])
        return find_x(header, FF_NO_COLUMN) != FF_NO_COLUMN;
    return find_named(header, request->names[FF_LOG_X]) != FF_NO_COLUMN &&
           find_named(header, request->names[FF_LOG_Y]) != FF_NO_COLUMN;
}

/* ---- Choosing, and saying why not ---- */

static const char *list_columns(ff_header header, char list[LIST_SIZE])
{
    list[0] = '\0';
    for (size_t i = 0; i < header.count; i++) {
        if (strlen(list) + 100 > LIST_SIZE) {
            ff_append(list, LIST_SIZE, " and %zu more", header.count - i);
            break;
        }
        ff_append(list, LIST_SIZE, "%s%zu '%.60s'", i ? ", " : "", i + 1, header.columns[i].name);
    }
    return list;
}

static foresim_status refuse_degrees(ff_header header)
{
    char list[LIST_SIZE];
    return FF_MALFORMED("has latitude and longitude, but positions must be metres in the map's "
                        "frame; project them (to UTM, for example), subtract the frame's origin, "
                        "and name the results x and y. Its columns are %s",
                        list_columns(header, list));
}

static foresim_status find_requested(ff_header header, const ff_column_request *request,
                                     size_t chosen[FF_LOG_ROLES])
{
    for (size_t role = 0; role < FF_LOG_ROLES; role++) {
        const char *name = request->names[role];
        const bool is_named = *name && strcmp(name, "-") != 0;
        chosen[role] = is_named ? find_named(header, name) : FF_NO_COLUMN;
        char list[LIST_SIZE];
        if (is_named && chosen[role] == FF_NO_COLUMN)
            return FF_MALFORMED("has no column '%.100s'; its columns are %s", name,
                                list_columns(header, list));
        for (size_t earlier = 0; is_named && earlier < role; earlier++)
            if (chosen[earlier] == chosen[role])
                return FF_MALFORMED("the column '%.100s' is chosen twice", name);
    }
    return FORESIM_OK;
}

foresim_status ff_header_choose(ff_header header, const ff_column_request *request,
                                size_t chosen[FF_LOG_ROLES])
{
    FF_TRY(find_requested(header, request, chosen));
    if (!request->names[FF_LOG_X][0])
        FF_TRY(find_position(header, chosen));
    find_time(header, chosen, request->names[FF_LOG_TIME][0]);
    if (!request->names[FF_LOG_RUN][0])
        find_run(header, chosen);

    for (size_t role = FF_LOG_X; role <= FF_LOG_Y; role++)
        if (header.columns[chosen[role]].quantity == FF_QUANTITY_DEGREES)
            return refuse_degrees(header);
    return FORESIM_OK;
}

foresim_status ff_header_explain(ff_header header, const ff_column_request *request, size_t line)
{
    size_t chosen[FF_LOG_ROLES];
    FF_TRY(find_requested(header, request, chosen));
    if (ff_header_find(header, FF_QUANTITY_DEGREES) != FF_NO_COLUMN)
        return refuse_degrees(header);

    const char *lack = "columns x and y";
    if (ff_header_find(header, FF_QUANTITY_X) != FF_NO_COLUMN)
        lack = "column 'y'";
    else if (ff_header_find(header, FF_QUANTITY_Y) != FF_NO_COLUMN)
        lack = "column 'x'";
    char list[LIST_SIZE];
    return FF_MALFORMED("line %zu: the header lacks the %s; choose among %s with --columns "
                        "X,Y[,T[,RUN]], by name or number",
                        line, lack, list_columns(header, list));
}
