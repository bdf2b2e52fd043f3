/* Which of a header's columns a pose log is read from. */
#ifndef FF_FORMATS_POSE_LOG_COLUMNS_H
#define FF_FORMATS_POSE_LOG_COLUMNS_H

#include "formats/pose_log_names.h"

#define FF_NO_COLUMN SIZE_MAX

typedef enum ff_log_role {
    FF_LOG_X,
    FF_LOG_Y,
    FF_LOG_TIME,
    FF_LOG_NANOSECONDS,
    FF_LOG_RUN,
    FF_LOG_SECOND_RUN, /* As in a log that has both `robot` and `trip`. */
    FF_LOG_Z,          /* Read only to tell whether y is the height. */
    FF_LOG_ROLES
} ff_log_role;

/* For each role, the name or number that the caller gave: "" to find it, and "-" for none. */
typedef struct ff_column_request {
    char names[FF_LOG_ROLES][FF_MAX_FIELD_SIZE];
} ff_column_request;

typedef struct ff_header {
    const ff_column *columns;
    size_t count;
} ff_header;

/* `text` is "X,Y[,T[,RUN]]", or NULL. */
foresim_status ff_column_request_parse(const char *text, ff_column_request *request);

/* Whether x and y are given by number, so that the file needs no header. */
bool ff_column_request_is_numeric(const ff_column_request *request);

/* The first column of the highest rank that holds `quantity`, or FF_NO_COLUMN. */
size_t ff_header_find(ff_header header, ff_quantity quantity);

bool ff_header_has_position(ff_header header, const ff_column_request *request);

/* The index of each role's column, or FF_NO_COLUMN. Fails if the choice is in doubt. */
foresim_status ff_header_choose(ff_header header, const ff_column_request *request,
                                size_t chosen[FF_LOG_ROLES]);

/* Fail with a message that lists the columns, and says how to choose among them. */
foresim_status ff_header_explain(ff_header header, const ff_column_request *request, size_t line);

#endif
