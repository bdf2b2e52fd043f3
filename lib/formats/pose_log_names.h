/* What a column of a pose log holds, going by its name. */
#ifndef FF_FORMATS_POSE_LOG_NAMES_H
#define FF_FORMATS_POSE_LOG_NAMES_H

#include "formats/csv.h"

typedef enum ff_quantity {
    FF_QUANTITY_OTHER,
    FF_QUANTITY_X,
    FF_QUANTITY_Y,
    FF_QUANTITY_Z,
    FF_QUANTITY_DEGREES, /* Latitude or longitude. */
    FF_QUANTITY_TIME,
    FF_QUANTITY_RUN
} ff_quantity;

/* Both are 0 for a unit that is neither a known length nor a known time. */
typedef struct ff_unit {
    bool stated;
    double metres, per_second;
} ff_unit;

typedef struct ff_column {
    char name[FF_MAX_FIELD_SIZE];
    ff_quantity quantity;
    int rank; /* Among columns of one quantity, the highest is the likeliest to be meant. */
    ff_unit unit;
    char stem[FF_MAX_FIELD_SIZE]; /* The name less its axis and unit, which x and y share. */
} ff_column;

ff_column ff_column_from_name(const char *name);

/* Such as "mm" or "[s]". */
ff_unit ff_unit_from_name(const char *name);

#endif
