"""The mapper from Python: senses in each form, its map, the simulated robot, and training."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

import foresim
from foresim import Detection, Outcome, Predictor, Robot, Scan, Trainer, plots

CLASSES = ["Sofa", "CoffeeTable", "Mug"]
STEP = math.tau / 360


def scan_at(x, y, yaw):
    """In a room from (-1, -2) to (5, 2)."""
    angles = yaw - math.pi + STEP * np.arange(360)
    east, north = np.cos(angles), np.sin(angles)
    with np.errstate(divide="ignore"):
        across = abs((np.where(east > 0, 5, -1) - x) / east)
        along = abs((np.where(north > 0, 2, -2) - y) / north)
    return Scan(np.minimum(across, along), -math.pi, STEP)


def pass_a_sofa(as_detection=lambda bearing, distance: ("Sofa", 0.9, bearing, distance), **how):
    """Its near side is at (3, 1)."""
    mapper = Predictor(CLASSES).mapper(match_scans=False)
    mapper.search("sofa")
    for x in (0, 0.25, 0.5, 0.75):
        seen = as_detection(math.atan2(1, 3 - x) - 0.2, math.hypot(3 - x, 1))
        advice = mapper.step(
            (x, 0, 0.2), how.get("as_scan", Scan._make)(scan_at(x, 0, 0.2)), [seen]
        )
    return mapper, advice


@pytest.fixture(scope="module")
def houses():
    return foresim.generate_houses(3)


@pytest.mark.parametrize(
    "as_detection",
    [
        lambda bearing, distance: ("Sofa", 0.9, bearing, distance),
        lambda bearing, distance: [np.int64(0), np.float32(0.9), bearing, distance],
        lambda bearing, distance: Detection("SOFA", 0.9, position=np.array([3, 1])),
    ],
)
def test_each_form_of_detection_places_the_target(as_detection):
    mapper, advice = pass_a_sofa(as_detection)
    assert (advice.state, advice.done, advice.chance) == ("approaching", False, 1)
    assert advice.goal == pytest.approx((3, 1), abs=0.05)
    route = mapper.route()
    assert route[0] == pytest.approx([0.75, 0])
    assert math.dist(route[-1], (3, 1)) < 1


def test_a_bearing_alone_gives_the_direction():
    _, advice = pass_a_sofa(lambda bearing, _: ("Sofa", 0.9, bearing))
    assert advice.state == "approaching"
    toward = math.atan2(advice.goal[1], advice.goal[0] - 0.75)
    assert toward == pytest.approx(math.atan2(1, 2.25), abs=0.1)


@pytest.mark.parametrize(
    "as_scan",
    [
        lambda scan: scan._asdict() | {"intensities": None},
        lambda scan: SimpleNamespace(**scan._asdict() | {"ranges": tuple(scan.ranges)}),
        lambda scan: scan._replace(ranges=scan.ranges.repeat(2)[::2]),
    ],
)
def test_each_form_of_scan_gives_the_same_map(as_scan):
    (ours, advice), (usual, expected) = pass_a_sofa(as_scan=as_scan), pass_a_sofa()
    assert advice == expected
    assert np.array_equal(ours.survey().map.occupancy, usual.survey().map.occupancy)


def test_a_range_under_the_lasers_least_is_ignored():
    ranges = np.where(np.arange(360) < 90, 0.5, 3).astype(np.float32)
    walls = []
    for least in (0, 0.6):
        mapper = Predictor(CLASSES).mapper()
        mapper.step((0, 0, 0), Scan(ranges, 0, STEP, range_max=3, range_min=least), None)
        walls.append((mapper.survey().map.occupancy == 100).sum())
    assert walls[0] > walls[1] == 0
    assert ranges[0] == 0.5


def test_only_a_camera_that_has_looked_inspects():
    mapper = Predictor(CLASSES).mapper()
    assert mapper.step((0, 0, 0), scan_at(0, 0, 0), None).state == "idle"
    assert mapper.survey().inspected.sum() == 1  # Where it stands.
    mapper.step((0, 0, 0), None, [])
    assert mapper.survey().inspected.sum() > 100


def test_a_survey_is_in_metres_and_is_drawn():
    mapper, _ = pass_a_sofa()
    known = mapper.survey()
    rows, columns = np.nonzero(known.map.occupancy == 100)
    walls = np.c_[columns + 0.5, rows + 0.5] * known.map.resolution + known.map.origin[:2]
    assert [*walls.min(0), *walls.max(0)] == pytest.approx([-1, -2, 5, 2], abs=0.13)
    assert known.objects == [("Sofa", pytest.approx((3, 1), abs=0.05))]
    assert known.pose == pytest.approx((0.75, 0, 0.2))
    objects, route, _ = plots.survey(known, Figure().subplots()).lines
    assert objects.get_xydata()[0] == pytest.approx([3, 1], abs=0.05)
    assert route.get_xydata() == pytest.approx(mapper.route())

    mapper.search("Mug")
    advice = mapper.step((0.75, 0, 0.2), scan_at(0.75, 0, 0.2), [])
    assert mapper.survey().chances.max() >= advice.chance * 0.999 > 0
    mapper.reset()
    assert mapper.survey().map.occupancy.size == len(mapper.route()) == 0
    assert not plots.survey(mapper.survey(), Figure().subplots()).images


def test_a_surveys_route_stays_on_the_map_as_odometry_drifts(houses):
    robot = Robot(houses, drift=0.1)
    mapper = robot.mapper(Predictor(robot.classes))
    robot.reset(0)
    mapper.search("Mug")
    for _ in range(40):
        robot.drive(mapper.step(*robot.sense()))
    known, route = mapper.survey(), mapper.route()
    assert math.dist(route[0], known.pose[:2]) > 0.02
    cells = (known.route[1:] - known.map.origin[:2]) / known.map.resolution
    assert len(cells) > 0
    assert cells % 1 == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda m: m.search("Sofia"), ValueError, "no class 'Sofia'; did you mean 'Sofa'"),
        (lambda m: m.search("table"), ValueError, "did you mean 'CoffeeTable'"),
        (lambda m: m.search("Piano"), ValueError, "there are Sofa, CoffeeTable, Mug$"),
        (lambda m: m.search(3), ValueError, "a class is 3, expected 0 to 2"),
        (lambda m: m.step((0, 0), None, []), ValueError, "pose has the shape"),
        (lambda m: m.step((0, math.nan, 0), None, []), ValueError, "y is"),
        (lambda m: m.step((0, 0, 0), [1, 2], []), TypeError, "scan has no ranges"),
        (lambda m: m.step((0, 0, 0), Scan([1] * 360, 0, 1), []), ValueError, "angle_increment"),
        (lambda m: m.step((0, 0, 0), None, ("Mug", 1, 0)), TypeError, "a detection is 'Mug'"),
        (lambda m: m.step((0, 0, 0), None, [("Mug", 1)]), ValueError, "a bearing or else a"),
        (lambda m: m.step((0, 0, 0), None, [("Mug", 90, 0)]), ValueError, "confidence is 90"),
        (lambda m: m.step((0, 0, 0), None, [(0, 1, None, 2, (1, 1))]), ValueError, "has both"),
        (lambda m: m.set_map(np.zeros((4, 4))), ValueError, "no resolution"),
        (lambda m: m.set_map(np.eye(4), 0.1), ValueError, "a wall is 100 or True"),
        (lambda m: m.set_map("site.yaml"), TypeError, "Map.read"),
        (lambda m: m.predictor.mapper(strategy="best"), ValueError, "one of imagine, blind"),
        (lambda m: m.predictor.mapper(radios=1), TypeError, "no setting 'radios'"),
        (lambda m: m.predictor.mapper([]), ValueError, "classes is empty"),
        (lambda m: Predictor("Sofa"), TypeError, "a list of names"),
        (lambda m: pickle.dumps(m), TypeError, "cannot be pickled"),
    ],
)
def test_mistakes_are_explained(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(Predictor(CLASSES).mapper())


def test_a_loop_in_python_drives_as_the_library_does_on_any_thread(houses):
    predictor = Predictor(Robot(houses).classes)

    def compare(seed):
        robot = Robot(houses)
        mapper, errand = robot.mapper(predictor, strategy="nearest"), robot.reset(seed)
        expected = robot.run(mapper)
        robot.start(errand)
        mapper.reset()
        mapper.search(errand.target)
        while robot.drive(mapper.step(*robot.sense())) == Outcome.RUNNING:
            pass
        assert np.array_equal(robot.result().poses, expected.poses)
        assert expected.poses[0, :2].tolist() == [errand.x, errand.z]
        return expected

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(compare, range(4)))
    assert sum(r.outcome == Outcome.SUCCESS and 0 < r.spl <= 1 for r in results) >= 3


def test_hindsight_lowers_its_loss_and_pickles(houses):
    robot = Robot(houses)
    predictor = Predictor(robot.classes)
    mapper, trainer = robot.mapper(predictor, take_notes=True), Trainer.hindsight(predictor)
    for seed in range(4):
        robot.reset(seed)
        robot.run(mapper)
        trainer.look_back(mapper)

    def update(trainer):
        trainer.rehearse()
        trainer.apply(10 * trainer.peak_rate)
        return trainer.progress.loss

    losses = [update(trainer) for _ in range(300)]
    assert np.mean(losses[-60:]) < 0.8 * np.mean(losses[:60])
    twin = pickle.loads(pickle.dumps(trainer))
    assert update(twin) == update(trainer)
    assert twin.model.to_bytes() == predictor.to_bytes()


def test_a_practice_goes_on_from_its_checkpoint(tmp_path):
    def practice():
        return Trainer.practising(Predictor(Robot(rooms).classes), rooms, tours=10)

    rooms = foresim.generate_rooms(4)
    first, second = practice(), practice()
    untrained = first.model.to_bytes()
    assert not first.practise()
    assert 0 < first.done < 1
    first.save(tmp_path / "checkpoint")
    second.restore(tmp_path / "checkpoint")
    while not second.practise():
        pass
    assert second.model.to_bytes() == foresim.learn_search(rooms, tours=10).to_bytes() != untrained
    with pytest.raises(ValueError, match=r"call practise\(\)"):
        foresim.Run(first, 10)


def test_a_saved_map_leads_straight_to_what_it_holds(tmp_path):
    mapper, _ = pass_a_sofa()
    mapper.save(tmp_path / "map")
    for source in (tmp_path / "map", mapper.to_bytes()):
        other = mapper.predictor.mapper()
        other.restore(source)
        other.search("Sofa")
        advice = other.step((0, 0, math.pi), scan_at(0, 0, math.pi), [])
        assert (advice.state, advice.goal) == ("approaching", pytest.approx((3, 1), abs=0.1))


def test_a_floor_plan_may_be_a_map_or_an_array():
    walls = np.pad(np.zeros((16, 24), bool), 1, constant_values=True)
    frame = 0.25, (10, 20, 0)
    for arguments in [foresim.Map(70 * walls, *frame)], [walls, *frame], [100 * walls, *frame]:
        mapper = Predictor(CLASSES).mapper()
        mapper.set_map(*arguments)
        grid = mapper.survey().map
        rows, columns = np.nonzero(grid.occupancy == 0)
        floor = np.c_[columns + 0.5, rows + 0.5] * grid.resolution + grid.origin[:2]
        assert [*floor.min(0), *floor.max(0)] == pytest.approx(
            [10.25, 20.25, 16.25, 24.25], abs=0.2
        )
