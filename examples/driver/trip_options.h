/* The options of `plan` that give the stops of a trip, and the body that makes it. */
#ifndef DRIVER_TRIP_OPTIONS_H
#define DRIVER_TRIP_OPTIONS_H

#include "command_line.h"

/* Fills in `from`, `to`, the via points and the vehicle. It reads the other options from `o`. */
void read_trip_options(const command_line *line, const given *g, options *o);

#endif
