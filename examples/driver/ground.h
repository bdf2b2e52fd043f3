/*
 * What --labels and --image show of the ground, as a cost network's feature planes.
 *
 * The planes are one for each label, from 0, and then the image's red, green and blue. Labels take
 * a multiple of four planes, so a model's count of channels tells which of the two it needs.
 */
#ifndef DRIVER_GROUND_H
#define DRIVER_GROUND_H

#include "options.h"

#include <foresim/formats.h>

/* The channels that a new model needs for all the maps of a command. */
uint32_t ground_channels(const options *first);

/* Exit unless `o` gives just what a model of so many channels was trained with. */
void ground_check_model(const options *o, uint32_t channels, const char *model);

/* [channels][height][width], which the caller frees. */
float *ground_features(const options *o, const foresim_map_contents *map, uint32_t channels);

#endif
