/* The commands. Each returns its exit status, or exits with a message on bad input. */
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "options.h"

#include <foresim/foresim.h>

int run_demo(foresim_context *context, const options *o);
int run_info(foresim_context *context, const options *o);
int run_train_vin(foresim_context *context, const options *o);
int run_train_costs(foresim_context *context, const options *o);
int run_train_agent(foresim_context *context, const options *o);
int run_train_search(foresim_context *context, const options *o);
int run_eval_vin(foresim_context *context, const options *o);
int run_eval_costs(foresim_context *context, const options *o);
int run_eval_agent(foresim_context *context, const options *o);
int run_eval_search(foresim_context *context, const options *o);
int run_plan(foresim_context *context, const options *o);

#endif
