/* What --help prints. */
#ifndef DRIVER_USAGE_H
#define DRIVER_USAGE_H

extern const char usage_of_commands[];
extern const char usage_of_options[];

#endif
