/* Which parts a policy has. They are decided once, from its config, when it is created. */
#ifndef FS_POLICY_KIND_H
#define FS_POLICY_KIND_H

#include <foresim/policy.h>
#include <stdbool.h>

typedef struct fs_policy_kind {
    bool is_reactive;           /* A dense layer takes the LSTM's place. */
    bool is_continuous;         /* An action is drawn from a Gaussian around the logits. */
    bool is_multi_discrete;     /* An action is a choice in each of several branches. */
    bool has_scaling;           /* Observations and actions are in the host's own units. */
    bool has_tanh;              /* In place of each dense layer's ReLU. */
    bool has_head;              /* A layer lies between the state and the actor. */
    bool has_own_critic;        /* The critic reads the observation, and not the state. */
    bool has_image;             /* Each observation begins with one. */
    bool has_graph;             /* ORG's object relation graph reads the detections. */
    bool has_vin;               /* A Value Iteration Network plans on the image. */
    bool vin_decides;           /* The actor reads that VIN's Q, and there is no head. */
    bool adapts;                /* SAVN: each agent adapts its own copy of some weights. */
    bool has_foresim;           /* The head also reads an imagined sub-goal. */
    bool is_mapper;             /* Each agent builds an occupancy grid, and plans on it. */
    bool has_success_predictor; /* A mapper learns which places lead to success. */
} fs_policy_kind;

fs_policy_kind fs_policy_kind_of(const foresim_policy_config *config);

/*
 * Refuse parts that cannot be combined. `is_trained` is for a model from a file, which must keep
 * giving its answers even if a new policy of its kind would be refused.
 */
foresim_status fs_policy_kind_check(const fs_policy_kind *kind, bool is_trained);

enum {
    FS_KIND_NAME_SIZE = 40
};

/* The value of the metadata `agent` in a model's file. */
void fs_policy_kind_name(const fs_policy_kind *kind, char name[FS_KIND_NAME_SIZE]);

#endif
