"""Differentiable value iteration on a directed graph."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact, whole
from ._handle import Handle, call, context, expect
from ._library import check, settings, unchecked
from ._map_layers import checked_budget

_trip_set_ends, _trip_solve, _trip_path = (
    unchecked(f"graph_trip_{name}") for name in ("set_ends", "solve", "path")
)


class Graph(Handle):
    """Node n has edges to `targets[starts[n]:starts[n + 1]]`, as in SciPy's compressed rows."""

    _kind = "graph"
    _is_constant = True

    def __init__(self, starts: ArrayLike, targets: ArrayLike) -> None:
        rows = exact("starts", starts, np.uint32, [None]).copy()
        ends = exact("targets", targets, np.uint32, [None]).copy()
        self._create("graph_create", context(), rows, rows.size, ends, ends.size)
        rows.flags.writeable = ends.flags.writeable = False
        self.starts, self.targets = rows, ends
        self.node_count, self.edge_count = rows.size - 1, ends.size

    def plan(self, iterations: int = 0, discount: float = 1, temperature: float = 0) -> "GraphPlan":
        """With no `iterations`, a plan finds the fixed point: see foresim_graph_plan_config."""
        return GraphPlan(self, iterations=iterations, discount=discount, temperature=temperature)

    def trip(self, edge_rewards: ArrayLike) -> "GraphTrip":
        """For single routes under these rewards, of which none may be above 0."""
        return GraphTrip(self, edge_rewards)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.starts, self.targets)


class GraphPlan(Handle):
    """The values of walks that earn each edge's reward, and that of the node where they stop."""

    _kind = "graph_plan"

    def __init__(self, graph: Graph, **config: float) -> None:
        expect("graph", graph, Graph)
        self.graph = graph
        self._create("graph_plan_create", graph, settings(abi.foresim_graph_plan_config, **config))

    def solve(self, node_rewards: ArrayLike, edge_rewards: ArrayLike | None = None) -> Array:
        """Returns each node's value. A reward of -inf forbids that stop or edge."""
        nodes = exact("node_rewards", node_rewards, np.float32, [self.graph.node_count])
        edges = None
        if edge_rewards is not None:
            edges = exact("edge_rewards", edge_rewards, np.float32, [self.graph.edge_count])
        values = np.empty_like(nodes)
        with self._lock:
            call(
                "graph_plan_solve",
                self,
                nodes,
                nodes.size,
                edges,
                0 if edges is None else edges.size,
            )
            call("graph_plan_values", self, values, values.size)
        return values

    def path(self, start: int) -> Array:
        """The nodes of the best walk from `start`; empty if no stop can be reached.

        Soft values favour walks with many ways on, so take routes from a plan with no temperature.
        """
        count = ctypes.c_size_t()
        with self._lock:
            call("graph_plan_path", self, start, None, 0, count)
            nodes = np.empty(count.value, np.uint32)
            call("graph_plan_path", self, start, nodes, nodes.size, count)
        return nodes

    def backward(self, d_values: ArrayLike) -> tuple[Array, Array]:
        """From a loss's gradient at the values to those at the nodes' and the edges' rewards."""
        given = exact("d_values", d_values, np.float32, [self.graph.node_count])
        nodes, edges = np.empty_like(given), np.empty(self.graph.edge_count, np.float32)
        call("graph_plan_backward", self, given, given.size, nodes, nodes.size, edges, edges.size)
        return nodes, edges


class GraphTrip(Handle):
    """The best walk between two nodes, with work that depends on its length alone.

    Attributes:
        edge_rewards: Its own copy, which may be changed in place.
        reward: The sum of the latest walk's rewards; -inf if there was none.
    """

    _kind = "graph_trip"

    def __init__(self, graph: Graph, edge_rewards: ArrayLike) -> None:
        expect("graph", graph, Graph)
        self.graph = graph
        self._rewards = exact("edge_rewards", edge_rewards, np.float32, [graph.edge_count]).copy()
        self._create("graph_trip_create", graph)
        self._unfinished: tuple[int, int] | None = None
        # A short search takes less time than checked calls would, so these are made once.
        self._given = ctypes.c_void_p(self._rewards.ctypes.data), ctypes.c_size_t(graph.edge_count)
        self._nodes = np.empty(graph.node_count, np.uint32)
        self._count, self._reward = ctypes.c_size_t(), ctypes.c_double(-np.inf)
        self._answers = (
            ctypes.c_void_p(self._nodes.ctypes.data),
            ctypes.c_size_t(graph.node_count),
            ctypes.byref(self._count),
            ctypes.byref(self._reward),
        )

    @property
    def edge_rewards(self) -> Array:
        return self._rewards

    @property
    def reward(self) -> float:
        return self._reward.value

    def route(self, start: int, goal: int, budget: int | None = None) -> Array | None:
        """The walk's nodes; empty if there is none.

        With a `budget`, it returns None after trying about that many edges. Ask again to go on; the
        edges that it has tried keep the rewards that they had.
        """
        last = self.graph.node_count - 1
        ends = whole("start", start, 0, last), whole("goal", goal, 0, last)
        work = ctypes.c_uint64(0 if budget is None else checked_budget(budget))
        with self._lock:
            trip = self._open_pointer()
            if ends != self._unfinished:
                check(_trip_set_ends(trip, *ends))
            self._unfinished = None
            if check(_trip_solve(trip, *self._given, work)) == abi.FORESIM_IN_PROGRESS:
                self._unfinished = ends
                return None
            check(_trip_path(trip, *self._answers))
            return self._nodes[: self._count.value].copy()
