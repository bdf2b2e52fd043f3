"""The package's graphs, front ends and continuous control, and the experiments made of them."""

import importlib
import pickle

import numpy as np
import pytest
from paths import ROOT
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

import foresim

EXPERIMENTS = ROOT / "examples/experiments"


@pytest.fixture
def experiment(monkeypatch):
    monkeypatch.syspath_prepend(EXPERIMENTS)
    return importlib.import_module


def test_a_graphs_fixed_point_is_scipys():
    lengths = sparse.csr_array(sparse.random(3000, 3000, 0.001, random_state=0, dtype=np.float32))
    goals = np.where(np.arange(3000) < 3, 0, -np.inf)
    plan = pickle.loads(pickle.dumps(foresim.Graph(lengths.indptr, lengths.indices))).plan()
    values = plan.solve(goals, -lengths.data)
    np.testing.assert_allclose(-values, dijkstra(lengths.T, indices=range(3), min_only=True), 1e-6)
    assert 100 < np.isinf(values).sum() < 1000

    start = np.where(np.isinf(values), 0, values).argmin()
    path = plan.path(start)
    assert lengths[path[:-1], path[1:]].sum() == pytest.approx(-values[start])
    assert plan.backward(np.arange(3000) == start)[1].sum() == len(path) - 1
    assert plan.path(np.isinf(values).argmax()).size == 0
    with pytest.raises(foresim.ArgumentError, match="targets holds -1"):
        foresim.Graph([0, 1], [-1])


@pytest.mark.parametrize("bare", [foresim.Planner.vin, foresim.Planner.costs])
def test_a_watching_trainer_pickles_with_its_front_end(bare):
    planner = bare(corners="allow").with_front_end([(4, 3, 2), (5, 1)], image_channels=3)
    assert planner.front_end["layers"] == [(4, 3, 2), (5, 1, 1)]
    batch = foresim.GridWorld(7, 5).generate(range(3))
    images = np.random.default_rng(0).normal(size=(3, 10, 14, 3))
    first = foresim.Trainer.watching(planner, 7, 5)
    trainers = first, pickle.loads(pickle.dumps(first))
    for trainer in trainers:
        trainer.watch(images, batch.goals, batch.move_sets)
        trainer.apply(0.01)
    assert np.array_equal(*(trainer.model.weights for trainer in trainers))

    plan = planner.plan(batch.obstacles[0])
    with pytest.raises(foresim.ArgumentError, match=r"expected \(10, 14, 3\)"):
        plan.set_image(images[0].swapaxes(0, 1))
    plan.set_image(images[0])
    assert plan.hazards().shape == (5, 7)
    with pytest.raises(foresim.UnsupportedError, match="no front end"):
        bare().plan(batch.obstacles[0]).set_image(images[0])


def test_a_point_mass_and_its_agents_pickle_in_mid_episode():
    env = foresim.Env.point_mass(8, 3, scene_count=2, scene_seed=1 << 70)
    agents = foresim.Policy.for_env(env, vin_iterations=4, patch_size=3).agents(3)
    env.reset(0)
    env.step(agents.act(*env.observe()))
    for own_env, own_agents in (pickle.loads(pickle.dumps((env, agents))), (env, agents)):
        assert own_agents.play(own_env).min() > foresim.Outcome.RUNNING
        if own_env is not env:
            copied = own_env.observe()[0]
    assert np.array_equal(copied, env.observe()[0])


def test_the_cnn_baseline_sees_what_the_environment_shows(experiment):
    env, domain = foresim.Env.gridworld(8, 20, moves=8), experiment("grid_sets").Domain(8)
    env.reset(0)
    seen = env.observe()[0]
    images = seen[:, :192].reshape(20, 8, 8, 3)
    goals, cells = (np.argwhere(images[..., channel])[:, :0:-1] for channel in (1, 2))
    ours = experiment("reactive").observe(domain, images[..., 0], goals, cells)
    np.testing.assert_allclose(ours, seen, atol=1e-6)


def test_terrain_for_training_and_testing_shares_no_row(experiment):
    terrain = experiment("terrain")
    tops = [
        np.unique(terrain.corners_in(part, np.ones((1000, 200), bool))[:, 0])
        for part in terrain.PATCHES
    ]
    rows = [set((top[:, None] + np.arange(terrain.SIDE)).flat) for top in tops]
    assert all(rows)
    assert sum(map(len, rows)) == len(set.union(*rows))


def test_the_link_scorers_gradient_and_its_unseen_targets(experiment):
    site, webnav = experiment("wiki").site(), experiment("webnav")
    assert not set(site.queries["train"][0]) & set(site.queries["test"][0])
    scorer, random = webnav.Scorer(site, "categories", 0), np.random.default_rng(0)
    scorer.weights["W2"] += random.normal(0, 0.3, scorer.weights["W2"].shape)
    target, query = (array[0] for array in site.queries["train"])
    hops = site.hops[target]
    route = webnav.shortest_route(int(np.argmax(hops == 3)), hops, random)

    def loss():
        scorer.ask(query)
        odds = [(np.exp(scorer.scores(p)), hops[site.links_of(p)] < hops[p]) for p in route[:-1]]
        return -sum(np.log(each[nearer].sum() / each.sum()) for each, nearer in odds)

    loss()
    gradient = {name: np.zeros_like(weights) for name, weights in scorer.weights.items()}
    scorer.add_gradient(gradient, route, hops)
    for name, weights in scorer.weights.items():
        size = np.linalg.norm(gradient[name])
        weights += 0.01 * gradient[name] / size
        above = loss()
        weights -= 0.02 * gradient[name] / size
        assert (above - loss()) / 0.02 == pytest.approx(size, rel=0.05), name
        weights += 0.01 * gradient[name] / size
