"""The C API through ctypes alone: python raw_ctypes.py [path/to/libforesim.so]."""

import ctypes as c
import sys

CELLS = 0  # FORESIM_ROUTE_CELLS

lib = c.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libforesim.so")
lib.foresim_last_error.restype = c.c_char_p


def must(status: int) -> None:
    if status < 0:
        raise RuntimeError(lib.foresim_last_error().decode())


# A struct may stop short: the library gives the rest their defaults. This has size, width, height.
config = (c.c_uint32 * 3)(12, 5, 3)
walls = bytes(cell == "#" for cell in "..#.." + "..#.." + ".....")
context, planner, plan = c.c_void_p(), c.c_void_p(), c.c_void_p()
points, capacity, count = (c.c_double * 30)(), c.c_size_t(30), c.c_size_t()
start, goal = (c.c_double(0), c.c_double(0)), (c.c_double(4), c.c_double(0))

must(lib.foresim_context_create(None, c.byref(context)))
must(lib.foresim_planner_create_shortest(context, c.byref(planner)))
must(lib.foresim_plan_create(planner, config, c.byref(plan)))
must(lib.foresim_plan_set_map(plan, None, walls, c.c_size_t(len(walls))))
must(lib.foresim_plan_route(plan, *start, *goal, CELLS, points, capacity, c.byref(count)))
print([(points[2 * i], points[2 * i + 1]) for i in range(count.value)])
