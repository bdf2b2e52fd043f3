"""RLtools' PPO on its own native pendulum. It refuses to share a process with PyTorch.

Prints what swing_pendulum.c does: the steps, the seconds of training and the return, as it learns.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import rltools

TRIALS, EPISODE_STEPS, STEPS_A_ROLLOUT = 100, 200, 4096

ENVIRONMENT = """\
#include <rl_tools/rl/environments/pendulum/operations_generic.h>
template <typename T, typename TI>
using ENVIRONMENT_FACTORY =
    rl_tools::rl::environments::Pendulum<rl_tools::rl::environments::pendulum::Specification<T, TI>>;
"""

SETTINGS: dict[str, dict[str, Any]] = {
    "defaults": {},
    # As in its authors' own program for this task.
    "tuned": {
        "N_ENVIRONMENTS": 4,
        "ON_POLICY_RUNNER_STEPS_PER_ENV": 1024,
        "BATCH_SIZE": 256,
        "N_EPOCHS": 2,
        "GAMMA": 0.9,
        "INITIAL_ACTION_STD": 2.0,
        "ACTION_ENTROPY_COEFFICIENT": 0.0,
        "NORMALIZE_OBSERVATIONS": True,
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


def main(settings: str, products: str, seed: str, steps: str, target: str) -> None:
    folder = Path(tempfile.gettempdir()) / "rltools-pendulum"  # Fixed, so that its cache is used.
    folder.mkdir(exist_ok=True)
    (folder / "environment.h").write_text(ENVIRONMENT)
    module = rltools.PPO(
        {"path": str(folder)},
        enable_evaluation=False,
        enable_blas=products == "blas",
        interface_name=f"{settings}_{products}",
        TOTAL_STEP_LIMIT=int(steps),
        **SETTINGS[settings],
    )
    state, spent, score = module.State(int(seed)), 0.0, -np.inf
    for done in range(STEPS_A_ROLLOUT, int(steps), STEPS_A_ROLLOUT):
        start = time.process_time()
        state.step()
        spent += time.process_time() - start
        score = mean_return(state)
        print(f"{done} steps, {spent:.3f} s: return {score:.1f}", flush=True)
        if score >= float(target):
            break


if __name__ == "__main__":
    main(*sys.argv[1:])
