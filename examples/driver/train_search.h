/* Training a predictor, for the command and for the demo. */
#ifndef DRIVER_TRAIN_SEARCH_H
#define DRIVER_TRAIN_SEARCH_H

#include "worlds.h"

/* Tour `houses` as the options say, and save the predictor to --out. */
void train_predictor(foresim_context *context, const options *o, const rooms *houses);

#endif
