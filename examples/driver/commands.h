/* The commands. Each exits with a message on bad input. */
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "options.h"

#include <foresim/foresim.h>

void run_demo(foresim_context *context, const options *o);
void run_info(foresim_context *context, const options *o);
void run_train_vin(foresim_context *context, const options *o);
void run_train_agent(foresim_context *context, const options *o);
void run_eval_vin(foresim_context *context, const options *o);
void run_eval_agent(foresim_context *context, const options *o);

#endif
