"""RLtools' PPO on its own native pendulum. It refuses to share a process with PyTorch.

As it learns, it prints the seconds of training and the return, as swing_pendulum.c does. It is
built with the system's BLAS, which makes it three to four times as fast.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import rltools

TRIALS, EPISODE_STEPS = 100, 200
MOST_STEPS, MOST_SECONDS = 10_000_000, 3
BETWEEN_CHECKS = 1.04  # A test takes far longer than a rollout, so wait until the time grows so.

ENVIRONMENT = """\
#include <rl_tools/rl/environments/pendulum/operations_generic.h>
namespace worlds = rl_tools::rl::environments;
template <typename T, typename TI>
using ENVIRONMENT_FACTORY = worlds::Pendulum<worlds::pendulum::Specification<T, TI>>;
"""

_FOR_THE_PENDULUM = {
    "GAMMA": 0.9,
    "INITIAL_ACTION_STD": 2.0,
    "ACTION_ENTROPY_COEFFICIENT": 0.0,
    "NORMALIZE_OBSERVATIONS": True,
}

# Its authors have tuned it for this task twice: in an example, and in their zoo.
SETTINGS: dict[str, dict[str, Any]] = {
    "defaults": {},
    "example": {
        "N_ENVIRONMENTS": 4,
        "ON_POLICY_RUNNER_STEPS_PER_ENV": 1024,
        "BATCH_SIZE": 256,
        "N_EPOCHS": 2,
        **_FOR_THE_PENDULUM,
    },
    "zoo": {
        "N_ENVIRONMENTS": 8,
        "ON_POLICY_RUNNER_STEPS_PER_ENV": 128,
        "BATCH_SIZE": 128,
        "ACTOR_HIDDEN_DIM": 32,
        "CRITIC_HIDDEN_DIM": 32,
        "ACTOR_ACTIVATION_FUNCTION": "FAST_TANH",
        "CRITIC_ACTIVATION_FUNCTION": "FAST_TANH",
        "N_EPOCHS": 1,
        **_FOR_THE_PENDULUM,
    },
}


def mean_return(state: Any) -> float:
    angle = np.pi * ((2 * np.arange(TRIALS) + 1) / TRIALS - 1)
    speed, cost = np.zeros(TRIALS), 0.0
    for _ in range(EPISODE_STEPS):
        sensors = np.stack([np.cos(angle), np.sin(angle), speed], axis=1).astype(np.float32)
        torque = 2 * np.clip([state.action(own)[0] for own in sensors], -1, 1)
        cost += np.mean(angle**2 + 0.1 * speed**2 + 0.001 * torque**2)
        speed = np.clip(speed + (15 * np.sin(angle) + 3 * torque) * 0.05, -8, 8)
        angle = (angle + speed * 0.05 + np.pi) % (2 * np.pi) - np.pi
    return -cost


def main(settings: str, seed: str, target: str) -> None:
    folder = Path(tempfile.gettempdir()) / "rltools-pendulum"  # Fixed, so that its cache is used.
    folder.mkdir(exist_ok=True)
    (folder / "environment.h").write_text(ENVIRONMENT)
    module = rltools.PPO(
        {"path": str(folder)},
        enable_evaluation=False,
        interface_name=settings,
        TOTAL_STEP_LIMIT=MOST_STEPS,
        **SETTINGS[settings],
    )
    state, spent, checked, score = module.State(int(seed)), 0.0, 0.1, -np.inf
    while score < float(target) and spent < MOST_SECONDS:
        start = time.process_time()
        state.step()
        spent += time.process_time() - start
        if spent > BETWEEN_CHECKS * checked:
            checked, score = spent, mean_return(state)
            print(f"{spent:.3f} s: return {score:.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
