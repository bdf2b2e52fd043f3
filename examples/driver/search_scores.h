/* The means of a run of searches, with their 95% intervals, as a table and as JSON. */
#ifndef DRIVER_SEARCH_SCORES_H
#define DRIVER_SEARCH_SCORES_H

#include "estimates.h"
#include "searches.h"

typedef struct search_score {
    uint32_t strategy;
    size_t searches;
    estimate success, spl, travelled, turned;
} search_score;

search_score score_of(const search_run *run);

/* The SPL of `run` less that of `baseline`, search by search. */
estimate gain_in_spl(const search_run *run, const search_run *baseline);

void print_search_header(void);
void print_search_row(const search_score *score);
json_t *json_of_search_score(const search_score *score);

#endif
