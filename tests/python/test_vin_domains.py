"""The package's graphs, front ends and continuous control, and the experiments made of them."""

import functools
import importlib
import itertools
import pickle
from types import SimpleNamespace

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


def test_a_folds_parts_share_no_row_and_the_folds_test_on_every_row_once(experiment):
    terrain = experiment("terrain")

    def rows_of(part, fold):
        tops = np.unique(terrain.corners_in(part, fold, np.ones((1000, 200), bool))[:, 0])
        return list(np.unique(tops[:, None] + np.arange(terrain.SIDE)))

    folds = range(terrain.FOLDS)
    for fold in folds:
        parts = [rows_of(part, fold) for part in terrain.PATCHES]
        assert all(parts)
        assert sorted(itertools.chain(*parts)) == list(range(1000))
    assert [row for fold in folds for row in rows_of("test", fold)] == list(range(1000))


def test_no_test_patch_of_the_real_height_maps_is_dropped(experiment, monkeypatch, data):
    terrain = experiment("terrain")
    monkeypatch.setattr(terrain, "DATA", data)
    monkeypatch.setattr(terrain, "PATCHES", {"test": 90})
    monkeypatch.setattr(terrain, "grounds", functools.cache(terrain.grounds.__wrapped__))
    for fold in range(terrain.FOLDS):
        obstacles = terrain.patches.__wrapped__("shaded", fold)["test"].obstacles
        assert len(obstacles) == 90
        assert obstacles.mean((1, 2)).max() < 0.6


def test_a_querys_sentences_play_no_part_in_the_features(experiment):
    """Rewriting the sentences of one page's queries changes those queries, and nothing else."""
    wiki = experiment("wiki")
    texts, links, categories = wiki.generated(pages=300)
    before = wiki.site_of((texts, links, categories))
    page = before.queries["test"][0][0]
    sentences = {s for query in wiki.split_texts(texts)[1][page] for s in query.split(".") if s}
    for number, sentence in enumerate(sorted(sentences)):
        texts[page] = texts[page].replace(sentence.strip(), f"Another s{number}w0 s{number}w1")
    after = wiki.site_of((texts, links, categories))

    assert np.array_equal(before.features, after.features)
    for part, (pages, queries) in before.queries.items():
        assert np.array_equal((queries != after.queries[part][1]).any(1), pages == page)


def test_a_sentence_that_another_page_repeats_is_in_no_query(experiment):
    texts = ["One. Two. Three. Copied. Five. Six.", "Copied. Seven."]
    assert experiment("wiki").split_texts(texts) == (
        ["One. Two. Three.", "Copied."],
        [["Five. Six."], []],
    )


def test_following_the_best_link_gets_no_help_from_the_true_distance(experiment):
    site, webnav = experiment("wiki").site(), experiment("webnav")
    hops = site.hops[site.queries["test"][0][0]]
    start = int(np.argmax(hops == 3))

    def right(page):
        return -hops[site.links_of(page)].astype(float)

    def right_at_second_best(page):
        scores = right(page)
        scores[scores.argmin()] = 1
        return scores

    for scores, alone in ((right, True), (right_at_second_best, False)):
        scorer = SimpleNamespace(scores=scores)
        assert webnav.finds_with_help(scorer, start, hops)
        assert webnav.finds_alone(scorer, start, hops) == alone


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
