"""Scoring a page's links for a query, with or without values planned on a graph.

    wanted = W2 tanh(W1 [query, page] + b) + match * query
    score(link) = wanted . features(its target) + V(its target)

A node's reward is a learned similarity to the query. An edge's depends on how common it is.
"""

import numpy as np
from grids import Array
from scipy import sparse
from wiki import FEATURES, Site, row_shares

import foresim

HIDDEN = 128
ITERATIONS = 3
LEAST_SHARE = 0.02  # Of a category's links, for an edge to another category.
MATCH_GAIN = 10  # Similarities are cosines, and logits must be larger.

Tensors = dict[str, Array]


def planning_graph(site: Site, plans_on: str) -> tuple[sparse.csr_array, sparse.csr_array, Array]:
    """Each page's share in each node, each edge's of its node's links, and the nodes' features."""
    if plans_on == "every page":
        pages = sparse.eye_array(len(site.features), dtype=np.float32, format="csr")
        return pages, row_shares(site.links), site.features.copy()
    edges = row_shares(site.categories.T @ site.links @ site.categories)
    kept = edges * (edges > (1 if "no edges" in plans_on else LEAST_SHARE))
    return site.categories, sparse.csr_array(kept), site.categories.T @ site.features


class Scorer:
    """`plans_on` is "nothing", "categories", "categories, no edges" or "every page"."""

    def __init__(self, site: Site, plans_on: str, seed: int) -> None:
        self.site, self.plans_on = site, plans_on
        self.link_features = np.hstack([site.features, site.categories.toarray()])
        self.nodes_of, edges, self.node_features = planning_graph(site, plans_on)
        self.node_features /= np.linalg.norm(self.node_features, axis=1, keepdims=True) + 1e-9
        self.edge_features = np.stack([np.ones(edges.nnz), np.log(edges.data)]).astype(np.float32)
        softness = 0 if plans_on == "every page" else 0.5
        self.plan = foresim.Graph(edges.indptr, edges.indices).plan(
            ITERATIONS, temperature=softness
        )

        first = {
            "W1": np.random.default_rng(seed).normal(0, 0.5, (2 * FEATURES, HIDDEN)),
            "b": np.zeros(HIDDEN),
            "W2": np.zeros((HIDDEN, self.link_features.shape[1])),
            "match": np.full(FEATURES, 0.5),
            "reward": np.full(FEATURES, 0.5),
            "edge": np.array([-1, 0.1]),
        }
        self.weights = {name: array.astype(np.float32) for name, array in first.items()}

    def ask(self, query: Array) -> None:
        """Plan once for all of a query's pages."""
        self.query, self.values = query, np.zeros(len(self.site.features), np.float32)
        if self.plans_on != "nothing":
            rewards = self.node_features @ (MATCH_GAIN * self.weights["reward"] * query)
            planned = self.plan.solve(rewards, self.weights["edge"] @ self.edge_features)
            self.values = self.nodes_of @ planned

    def _think(self, pages: Array) -> tuple[Array, Array, Array]:
        w, features = self.weights, self.site.features[pages]
        inputs = np.hstack([np.broadcast_to(self.query, features.shape), features])
        hidden = np.tanh(inputs @ w["W1"] + w["b"])
        wanted = hidden @ w["W2"]
        wanted[:, :FEATURES] += MATCH_GAIN * w["match"] * self.query
        return inputs, hidden, wanted

    def scores(self, page: int) -> Array:
        links = self.site.links_of(page)
        scores: Array = self.link_features[links] @ self._think(np.array([page]))[2][0]
        return scores + self.values[links]

    def add_gradient(self, gradient: Tensors, route: list[int], hops: Array) -> None:
        """Of -log P(any link that leads nearer), on each page of a route but the last."""
        inputs, hidden, wanted = self._think(np.array(route[:-1]))
        d_wanted, d_values = np.zeros_like(wanted), np.zeros_like(self.values)
        for step, page in enumerate(route[:-1]):
            links = self.site.links_of(page)
            features = self.link_features[links]
            scores = features @ wanted[step] + self.values[links]
            d_scores = softmax(scores) - softmax(
                np.where(hops[links] < hops[page], scores, -np.inf)
            )
            d_wanted[step] = d_scores @ features
            d_values[links] += d_scores
        d_hidden = d_wanted @ self.weights["W2"].T * (1 - hidden**2)
        gradient["W2"] += hidden.T @ d_wanted
        gradient["W1"] += inputs.T @ d_hidden
        gradient["b"] += d_hidden.sum(0)
        gradient["match"] += MATCH_GAIN * self.query * d_wanted[:, :FEATURES].sum(0)
        if self.plans_on != "nothing":
            d_nodes, d_edges = self.plan.backward(d_values @ self.nodes_of)
            gradient["reward"] += MATCH_GAIN * self.query * (d_nodes @ self.node_features)
            gradient["edge"] += self.edge_features @ d_edges


def softmax(scores: Array) -> Array:
    odds: Array = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds
