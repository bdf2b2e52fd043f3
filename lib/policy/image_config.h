/* The image fields of a policy's config: their checks, their defaults and their metadata. */
#ifndef FS_POLICY_IMAGE_CONFIG_H
#define FS_POLICY_IMAGE_CONFIG_H

#include "nn/convnet_shape.h"
#include "policy/kind.h"

#include <foresim/policy.h>

enum {
    FS_MAX_OBSERVATION_SIZE = 1 << 22
};

/* Check the image, choose its layers if none is given, and zero the unused layers' entries. */
foresim_status fs_image_config_settle(foresim_policy_config *config, const fs_policy_kind *kind);

fs_convnet_shape fs_image_config_layers(const foresim_policy_config *config);

/* Leaves the config as it is if the archive has no image. */
foresim_status fs_image_config_read(const foresim_archive *archive, foresim_policy_config *config);

#endif
