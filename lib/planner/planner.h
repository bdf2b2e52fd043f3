#ifndef FS_PLANNER_PLANNER_H
#define FS_PLANNER_PLANNER_H

#include "costs/network.h"
#include "planner/front_end.h"
#include "planner/sites.h"
#include "store/model.h"
#include "vin/vin.h"

#include <foresim/planner.h>

#define FS_MOST_FEATURE 1e6F

#define FS_VIN_KIND "vin"
#define FS_COSTS_KIND "costs"

struct foresim_planner {
    fs_object object;
    bool is_vin;
    uint32_t moves, corners;
    fs_tensors tensors;
    real *weights;
    uint64_t revision; /* Counts changes to the weights. */

    foresim_vin_config vin_config;
    fs_vin vin;
    fs_vin_rewards rewards; /* Derived from the weights. */

    foresim_costs_config costs_config;
    fs_cost_network network;
    fs_sites sites;

    fs_front_end front;
};

/* From a draft whose tensors are declared, with all weights zero. */
foresim_status fs_planner_create(foresim_context *context, const foresim_planner *draft,
                                 foresim_planner **planner);

/* Call after every change to the weights. */
void fs_planner_refresh(foresim_planner *planner);

/* As foresim_planner_create_with_front_end. `source`, if not NULL, will fill the weights. */
foresim_status fs_planner_add_front_end(const foresim_planner *original,
                                        const foresim_front_end_config *config,
                                        const foresim_archive *source, foresim_planner **planner);

/* As foresim_planner_create_costs, with empty sites where `sites` lists them. */
foresim_status fs_cost_planner_create(foresim_context *context, const foresim_costs_config *config,
                                      const fs_sites *sites, foresim_planner **planner);

/* Only to 0, or back to what the planner was made with. It must have no sites. */
void fs_cost_planner_set_cell_size(foresim_planner *planner, double cell_size);

/* Refuse NULL, or the other kind of planner. */
foresim_status fs_planner_check_kind(const foresim_planner *planner, bool vin);

foresim_status fs_planner_check_front_end(const foresim_planner *planner);

/*
 * Each kind's share of a file. Reading makes a planner of the right shape, with no weights yet.
 * `corners` is the file's rule, or FORESIM_CORNERS_OF_PLANNER for the kind's default.
 */
void fs_vin_planner_describe(const foresim_planner *planner, fs_model *model);
void fs_cost_planner_describe(const foresim_planner *planner, fs_model *model);
foresim_status fs_vin_planner_read(foresim_context *context, const foresim_archive *archive,
                                   uint32_t corners, foresim_planner **planner);
foresim_status fs_cost_planner_read(foresim_context *context, const foresim_archive *archive,
                                    uint32_t corners, foresim_planner **planner);

#endif
