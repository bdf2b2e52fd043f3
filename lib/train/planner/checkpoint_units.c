#include "train/planner/checkpoint_units.h"

#include "base/status.h"

foresim_status fs_restore_with_units(foresim_trainer *trainer, foresim_planner *planner,
                                     const foresim_archive *checkpoint)
{
    FS_TRY(fs_sites_match(checkpoint, &planner->sites));
    const double cell_size = planner->network.cell_size;
    if (planner->sites.count == 0 && !fs_sites_are_in(checkpoint))
        fs_cost_planner_set_cell_size(planner, 0);
    const foresim_status status = fs_trainer_restore(trainer, checkpoint);
    if (status != FORESIM_OK)
        fs_cost_planner_set_cell_size(planner, cell_size);
    return status;
}
