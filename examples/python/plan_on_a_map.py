"""Plan on a ROS map, and draw it: python plan_on_a_map.py [MAP.yaml X,Y X,Y]."""

import sys

import numpy as np
from matplotlib import pyplot

import foresim
from foresim import plots

if len(sys.argv) == 1:
    cells = np.zeros((80, 120), np.int8)
    cells[:60, 40] = cells[20:, 80] = 100
    foresim.Map(cells, resolution=0.05, origin=(-3, -2, 0)).write("site.yaml")
path, *ends = sys.argv[1:] or ["site.yaml", "-2.5,-1.5", "2.5,1.5"]
start, goal = (np.array(end.split(","), float) for end in ends)

site = foresim.Map.read(path)
plan = foresim.Planner.shortest().plan(site, radius=0.2)
plan.set_goals(goal)
plan.solve()
route = plan.path(start, smooth=True)
print(f"{route.status}: {route.length:.2f} m by way of {len(route.points)} points")

plots.route(route, plots.values(plan, plots.occupancy(site)))
pyplot.savefig("route.png")
