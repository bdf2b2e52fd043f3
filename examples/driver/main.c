/* The foresim command. It uses the public headers alone, so it is also a host to copy from. */
#include "commands.h"
#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_options_of_search(const options *o)
{
    if (o->data || o->size || o->greedy || o->houses || o->has_sensor)
        fail("%s: is a search model, so it takes no --data, --size, --greedy, --houses or --sensor",
             o->file);
}

static int run_eval(foresim_context *context, const options *o)
{
    foresim_archive *archive;
    must(foresim_archive_load_file(context, o->file, &archive));
    const char *kind = foresim_archive_value(archive, "kind");
    const bool is_policy = kind && strcmp(kind, "policy") == 0;
    const bool is_costs = kind && strcmp(kind, "costs") == 0;
    const bool is_predictor = kind && strcmp(kind, "predictor") == 0;
    foresim_tensor tensor;
    if (kind && strcmp(kind, "checkpoint") == 0)
        fail("%s: is a checkpoint; finish its run with --resume to get a model", o->file);
    if (foresim_archive_tensor(archive, "obstacles", &tensor, sizeof tensor) == FORESIM_OK)
        fail("%s: is a data set; expected foresim eval MODEL --data FILE", o->file);
    foresim_archive_destroy(archive);

    if (is_costs && (!o->map || o->data || o->size))
        fail("%s: is a cost planner; expected foresim eval MODEL --map MAP --demos CSV...",
             o->file);
    if (!is_costs && o->map)
        fail("%s: is not a cost planner, so it takes no --map or --demos", o->file);
    if (is_predictor) {
        check_options_of_search(o);
        return run_eval_search(context, o);
    }
    if (o->search_option)
        fail("%s: is not a search model, so it takes no --%s; foresim train search makes one",
             o->file, o->search_option);
    if (!is_costs && o->png)
        fail("%s: is neither a cost planner nor a search model, so it takes no --png", o->file);
    if (is_policy && (o->data || o->size))
        fail("%s: is an agent, which takes --rooms and --episodes, not --data or --size", o->file);
    if (!is_policy && (o->rooms || o->greedy || o->houses || o->drift > 0))
        fail("%s: is not an agent, so it takes no --rooms, --houses, --drift or --greedy", o->file);
    if (is_costs)
        return run_eval_costs(context, o);
    return is_policy ? run_eval_agent(context, o) : run_eval_vin(context, o);
}

int main(int argc, char **argv)
{
    static int (*const commands[])(foresim_context *, const options *) = {
        [COMMAND_DEMO] = run_demo,
        [COMMAND_INFO] = run_info,
        [COMMAND_TRAIN_VIN] = run_train_vin,
        [COMMAND_TRAIN_AGENT] = run_train_agent,
        [COMMAND_TRAIN_COSTS] = run_train_costs,
        [COMMAND_TRAIN_SEARCH] = run_train_search,
        [COMMAND_EVAL] = run_eval,
        [COMMAND_PLAN] = run_plan,
    };
    const options o = parse_options(argc, argv);

    foresim_context_config config;
    must(foresim_context_config_init(&config, sizeof config));
    config.threads = (uint32_t)o.threads;
    foresim_context *context;
    must(foresim_context_create(&config, &context));
    const int exit_status = commands[o.command](context, &o);
    free_options(&o);
    foresim_context_destroy(context);

    if (fflush(stdout) != 0 || ferror(stdout))
        fail("could not write the results to standard output");
    return exit_status;
}
