"""Learn to keep right from drives along one corridor, and plan along another that runs upright."""

import numpy as np

import foresim

corridor = np.ones((9, 40), bool)
corridor[1:-1] = False
random = np.random.default_rng(0)


def drive() -> np.ndarray:
    """Eastward, from any row over to row 6 and back, logged with noise."""
    x = np.linspace(0, 39, 120)
    first, last = random.integers(1, 8, size=2)
    y = np.interp(x, [0, 5, 34, 39], [first, 6, 6, last])
    return random.normal(np.stack([x, y], 1), 0.3)


demos = foresim.Demos(corridor, [drive() for _ in range(100)])  # Or a Map, and the paths of logs.
planner, held_out = foresim.learn_costs(demos)
print(f"held-out drives lie {held_out.ours:.1f} cells from our routes,", end=" ")
print(f"and {held_out.shortest:.1f} from the shortest")

# This is another site, as a warning says. The side to keep carries over.
upright = planner.plan(corridor.T)
for name, start, goal in [("up", (4, 39), (4, 0)), ("down", (4, 0), (4, 39))]:
    print(f"going {name}: column {upright.route(start, goal).points[20, 0]:.0f}")
