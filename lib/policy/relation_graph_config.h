/* The detection fields of a policy's config: their checks and their metadata. */
#ifndef FS_POLICY_RELATION_GRAPH_CONFIG_H
#define FS_POLICY_RELATION_GRAPH_CONFIG_H

#include "store/model.h"

#include <foresim/policy.h>

/* These two are only for a policy with a graph. Its image must have been checked. */
foresim_status fs_relation_graph_config_check(const foresim_policy_config *config);
void fs_relation_graph_config_describe(const foresim_policy_config *config, fs_model *model);

/* Leaves the config as it is if the archive has no graph. */
foresim_status fs_relation_graph_config_read(const foresim_archive *archive,
                                             foresim_policy_config *config);

#endif
