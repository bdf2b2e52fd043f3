"""Learning costs from logs: Demos, the study, and sites."""

import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import foresim
from foresim import Demos, Map, Planner, PoseLog, Trainer

DRAWS = 320
WEST, EAST = (1, 4), (11, 4)


def hall(resolution=0.2):
    """12 m by 8, with a block in the middle. Either way round it is as long."""
    cells = np.full((40, 60), 100, np.int8)
    cells[1:-1, 1:-1] = 0
    cells[14:26, 20:40] = 100
    scale = round(0.2 / resolution)
    return Map(cells.repeat(scale, 0).repeat(scale, 1), resolution)


def drives(count=24):
    """Both ways by the north side, which no look of the ground tells from the south."""
    random, x = np.random.default_rng(0), np.linspace(1, 11, 100)
    for index in range(count):
        y = np.interp(x, [1, 4, 8, 11], [random.uniform(3, 5), 6, 6, random.uniform(3, 5)])
        yield random.normal(np.c_[x, y], 0.02)[:: 1 if index % 2 else -1]


@pytest.fixture(scope="module")
def demos():
    return Demos(hall(), drives())


@pytest.fixture(scope="module")
def learned(demos):
    return foresim.learn_costs(demos, draws=DRAWS)


def test_routes_follow_the_logs_at_any_resolution(demos, learned):
    planner, held_out = learned
    assert (planner.site_count, held_out.trips) == (1, len(demos))
    assert planner.cell_size == pytest.approx(0.2)
    assert held_out.ours < 0.3 * held_out.shortest
    for resolution in (0.2, 0.05):
        plan = pickle.loads(pickle.dumps(planner)).plan(hall(resolution), radius=0.3)
        for ends in ((WEST, EAST), (EAST, WEST)):
            assert plan.route(*ends, smooth=True).points[:, 1].max() == pytest.approx(6, abs=0.25)
        assert plan.site == 0
    # With a plane for each move, ties between the two ways round break as they do in a study.
    shortest = demos.measure(Planner.shortest().plan(hall(), costs=np.ones((8, 40, 60))))
    assert shortest.mean() == pytest.approx(held_out.shortest, rel=0.01)
    assert demos.measure(planner.terrain(hall()).plan()).mean() < 0.3 * shortest.mean()


def test_a_planner_that_counts_cells_has_no_cell_size():
    assert (Planner.costs(cell_size=0).cell_size, Planner.vin().cell_size) == (None, None)


def test_a_planner_with_no_site_gives_no_warning():
    plan = Planner.costs().plan(hall())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert plan.route(WEST, EAST)
    assert plan.site is None


@pytest.mark.parametrize("budget", [None, 500])
def test_another_building_is_warned_of_once(learned, budget):
    plan = learned[0].terrain(Map(np.zeros((90, 90)), 0.2)).plan()
    plan.set_goals(EAST)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        while not plan.solve(budget):
            pass
        plan.route(WEST, EAST)
    [warning] = caught
    assert "none of the sites" in str(warning.message)
    assert (warning.filename, plan.site) == (__file__, None)


def test_logs_may_be_arrays_paths_or_pose_logs(tmp_path):
    first, second = drives(2)
    times = np.arange(100) / 10
    path = tmp_path / "log.csv"
    np.savetxt(path, np.c_[times, first], delimiter=",", header="t,x,y", comments="")
    expected = list(Demos(hall(), [first, second]))
    assert np.allclose(expected[0][[0, -1]], first[[0, -1]])
    for log in (path, str(path), PoseLog.read(path)):
        mixed = Demos(Planner.shortest().plan(hall()), [log, second])
        assert [trip.tolist() for trip in mixed] == [trip.tolist() for trip in expected]
        assert np.array_equal(Demos(hall(), log)[-1], expected[0])
    assert len(Demos(hall(), first)) == 1
    times[50:] += 60
    assert len(Demos(hall(), PoseLog(first, times, np.array([100])))) == 2


def test_bad_input_is_refused(demos):
    with pytest.raises(foresim.ArgumentError, match="feet"):
        Demos(hall(), [drive / 0.3048 for drive in drives()])
    with pytest.raises(foresim.ArgumentError, match="logs is empty"):
        Demos(hall(), [])
    with pytest.raises(foresim.ArgumentError, match="its own resolution"):
        Demos(Planner.shortest().plan(hall()), drives(), resolution=1)
    with pytest.raises(foresim.ArgumentError, match="maps set channels"):
        Planner.for_demos(demos, channels=2)
    with pytest.raises(TypeError, match="expected a Demos"):
        foresim.learn_costs(drives())
    with pytest.raises(IndexError):
        demos[len(demos)]
    trainer = Trainer.studying(Planner.for_demos(demos), demos)
    with pytest.raises(foresim.StateError, match="not ended"):
        _ = trainer.held_out
    with pytest.raises(foresim.ArgumentError, match="schedule of its own"):
        foresim.Run(trainer, 100)
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(trainer)


def test_features_and_several_sites_reach_the_planner():
    features = np.zeros((2, 40, 60))
    sites = [Demos(hall(), drives(4), features=features) for _ in range(2)]
    planner = Planner.for_demos(sites)
    assert (planner.site_count, planner.config["channels"]) == (2, 2)


def test_a_study_resumes_to_the_same_bits_while_threads_use_its_parts(demos, learned, tmp_path):
    stopped = Trainer.studying(Planner.for_demos(demos), demos, draws=DRAWS)
    while stopped.done < 0.6:
        stopped.study()
    stopped.save(tmp_path / "checkpoint")

    planner, plan = Planner.for_demos(demos), Planner.shortest().plan(hall())
    trainer = Trainer.studying(planner, demos, draws=DRAWS)
    trainer.restore(tmp_path / "checkpoint")
    expected = demos.measure(plan).tolist()
    with ThreadPoolExecutor(1) as pool:
        measured = [pool.submit(demos.measure, plan) for _ in range(20)]
        while not trainer.study():
            pass
    assert all(each.result().tolist() == expected for each in measured)
    assert (planner.to_bytes(), trainer.held_out) == (learned[0].to_bytes(), learned[1])


def test_a_state_dict_carries_the_sites(demos, learned):
    copy = Planner.for_demos(demos)
    copy.load_state_dict(learned[0].state_dict())
    with pytest.raises(foresim.ArgumentError, match="cell_size differs"):
        copy.load_state_dict(Planner.for_demos(demos).state_dict() | {"cell_size": [0.5]})
    assert copy.to_bytes() == learned[0].to_bytes()


def test_the_command_trains_the_same_bits(driver, tmp_path):
    hall().write(tmp_path / "hall.yaml")
    logs = [tmp_path / f"{index}.csv" for index in range(8)]
    for log, drive in zip(logs, drives(), strict=False):
        np.savetxt(log, drive, delimiter=",", header="x,y", comments="")
    options = "--steps", 64, "--seed", 3, "--out", tmp_path / "model"
    report = driver.json(
        "train", "costs", "--map", tmp_path / "hall.yaml", "--demos", *logs, *options
    )
    demos = Demos(Map.read(tmp_path / "hall.yaml"), logs)
    planner, held_out = foresim.learn_costs(demos, draws=64, seed=3)
    assert planner.to_bytes() == (tmp_path / "model").read_bytes()
    assert vars(held_out) == pytest.approx(report[-1]["summary"]["held_out"], rel=1e-5)
