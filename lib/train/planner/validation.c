#include "train/planner/validation.h"

#include "base/status.h"
#include "planner/plan.h"

void fs_folds_deal(fs_folds *folds, size_t trips, size_t members, uint64_t seed)
{
    fs_random random = fs_random_stream(seed, 0);
    folds->count = members > 1 && trips >= members ? members : 0;
    for (size_t i = 0; i < trips; i++) {
        const size_t other = fs_random_below(&random, i + 1);
        folds->order[i] = folds->order[other];
        folds->order[other] = (uint32_t)i;
    }
}

static foresim_plan_config config_of(const fs_layers *grid)
{
    foresim_plan_config config;
    foresim_plan_config_init(&config, sizeof config);
    config.width = (uint32_t)grid->bounds.right;
    config.height = (uint32_t)grid->bounds.bottom;
    config.encoding = FORESIM_MAP_COSTMAP;
    config.corners = grid->corners;
    config.rows = grid->rows_from_bottom ? FORESIM_ROWS_FROM_BOTTOM : FORESIM_ROWS_FROM_TOP;
    config.graded_weight = (double)grid->graded_weight;
    if (grid->in_metres) {
        config.resolution = grid->frame.resolution;
        config.origin_x = grid->frame.origin.x;
        config.origin_y = grid->frame.origin.y;
        config.origin_yaw = atan2(grid->frame.sine, grid->frame.cosine);
    }
    return config;
}

foresim_status fs_probe_create(fs_probe *probe, const foresim_planner *original,
                               const foresim_demos *demos)
{
    const fs_layers *grid = &demos->grid;
    const fs_sites sites = {
        .count = original->sites.count > 0,
        .list = {{.bounds = grid->bounds, .frame = grid->frame, .in_metres = grid->in_metres}}};
    FS_TRY(fs_cost_planner_create(original->object.context, &original->costs_config, &sites,
                                  &probe->planner));
    const foresim_plan_config config = config_of(grid);
    FS_TRY(foresim_plan_create(probe->planner, &config, &probe->plan));
    const size_t area = fs_box_area(grid->bounds);
    if (grid->channels > 0)
        FS_TRY(foresim_plan_set_features(probe->plan, NULL, grid->features, grid->channels * area));
    return foresim_plan_set_map(probe->plan, NULL, grid->cells, area);
}

void fs_probe_destroy(const fs_probe *probe)
{
    foresim_plan_destroy(probe->plan);
    foresim_planner_destroy(probe->planner);
}

void fs_probe_set(const fs_probe *probe, const foresim_planner *original, size_t member,
                  double look_strength, const fs_site *site)
{
    foresim_planner *planner = probe->planner;
    const fs_cost_network *network = &planner->network;
    fs_copy(planner->weights, original->weights, planner->tensors.length);
    for (size_t each = 0; each < network->members; each++)
        fs_cost_network_scale_member(network, planner->weights, each,
                                     each == member ? look_strength * (double)network->members : 0);
    if (planner->sites.count > 0) {
        fs_site_clear(&planner->sites.list[0]);
        if (site)
            fs_site_add_scaled(&planner->sites.list[0], site, 1);
    }
    fs_planner_refresh(planner);
}

void fs_probe_measure(const fs_probe *probe, foresim_demos *demos, const fs_folds *folds,
                      size_t member, real *distances)
{
    for (size_t place = 0; place < FS_MOST_TESTED_TRIPS; place++) {
        if (!fs_folds_hold_out(folds, place, member) && folds->count > 0)
            continue;
        double distance = -1;
        if (place < demos->count && folds->count > 0)
            foresim_demos_measure(demos, folds->order[place], probe->plan, &distance);
        distances[place] = (real)distance;
    }
}

/*
 * The sums, over the trips that have a route, of one strength's distance less another's, and of its
 * square.
 */
typedef struct excess {
    size_t trips;
    double sum, squares;
} excess;

static excess excess_of(const real *distances, size_t sites, size_t strength, const size_t *over)
{
    excess e = {0};
    for (size_t site = 0; site < sites; site++)
        for (size_t trip = 0; trip < FS_MOST_TESTED_TRIPS; trip++) {
            const real *own = distances + site * FS_MOST_STRENGTHS * FS_MOST_TESTED_TRIPS + trip;
            if (own[0] < 0)
                continue;
            const double more = (double)own[strength * FS_MOST_TESTED_TRIPS] -
                                (over ? (double)own[*over * FS_MOST_TESTED_TRIPS] : 0);
            e.trips++;
            e.sum += more;
            e.squares += more * more;
        }
    return e;
}

/* The sum, in standard errors of itself. */
static double significance_of(excess e)
{
    const double variance = e.squares - e.sum * e.sum / (double)e.trips;
    return e.sum <= 0 ? 0 : variance > 0 ? e.sum / sqrt(variance) : HUGE_VAL;
}

/*
 * A few trips would choose the best badly, so each strength counts as likely as it is to be the
 * best.
 */
fs_verdict fs_choose_strength(const double *strengths, size_t count, const real *distances,
                              size_t sites)
{
    double sums[FS_MOST_STRENGTHS] = {0};
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        sums[i] = excess_of(distances, sites, i, NULL).sum;
        best = sums[i] < sums[best] ? i : best;
    }
    fs_verdict verdict = {.trips = excess_of(distances, sites, 0, NULL).trips, .at_none = sums[0]};
    if (verdict.trips == 0)
        return (fs_verdict){.strength = 1};
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const double lag = significance_of(excess_of(distances, sites, i, &best));
        const double weight = erfc(lag / sqrt(2));
        verdict.is_clear = verdict.is_clear || (i == 0 && lag > 2);
        total += weight;
        verdict.strength += weight * strengths[i];
        verdict.at_strength += weight * sums[i];
    }
    verdict.strength /= total;
    verdict.at_strength /= total;
    return verdict;
}
