#include "search_scores.h"

#include <stdio.h>

search_score score_of(const search_run *run)
{
    size_t successes = 0;
    sample spl = {0};
    sample travelled = {0};
    sample turned = {0};
    for (size_t i = 0; i < run->count; i++) {
        const foresim_robot_result *result = &run->records[i].result;
        successes += result->outcome == FORESIM_SUCCESS;
        sample_add(&spl, result->spl);
        sample_add(&travelled, result->travelled);
        sample_add(&turned, result->turned);
    }
    return (search_score){
        .strategy = run->strategy,
        .searches = run->count,
        .success = estimate_share((double)successes / (double)run->count, run->count),
        .spl = estimate_mean(&spl),
        .travelled = estimate_mean(&travelled),
        .turned = estimate_mean(&turned),
    };
}

estimate gain_in_spl(const search_run *run, const search_run *baseline)
{
    sample gain = {0};
    for (size_t i = 0; i < run->count; i++)
        sample_add(&gain, run->records[i].result.spl - baseline->records[i].result.spl);
    return estimate_mean(&gain);
}

#define ROW "  %-8s %-22s %-21s %-21s %s\n"

void print_search_header(void)
{
    printf(ROW, "", "success, %", "SPL", "metres", "radians turned");
}

void print_search_row(const search_score *score)
{
    printf(ROW, strategy_names[score->strategy], text_of_estimate(score->success, PERCENT).text,
           text_of_estimate(score->spl, PERCENT).text, text_of_estimate(score->travelled, 1).text,
           text_of_estimate(score->turned, 1).text);
}

json_t *json_of_search_score(const search_score *score)
{
    json_t *summary = json_pack("{s:s,s:I}", "search", strategy_names[score->strategy], "episodes",
                                (json_int_t)score->searches);
    add_estimate(summary, "success", score->success);
    add_estimate(summary, "spl", score->spl);
    add_estimate(summary, "travelled", score->travelled);
    add_estimate(summary, "turned", score->turned);
    return summary;
}
