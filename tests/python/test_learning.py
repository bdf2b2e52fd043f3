"""foresim train costs and foresim eval, on logs as they come and with pictures of the ground."""

import importlib
import math

import numpy as np
import pytest
from matplotlib.image import imread
from paths import ROOT
from PIL import Image
from safetensors.numpy import load_file

import foresim

CELL = 0.25
STEPS = 320
BLOCKS = [(7, 7, 21, 17), (28, 7, 52, 15), (8, 24, 30, 35), (37, 22, 53, 36)]
OTHER_BLOCKS = [(7, 8, 17, 36), (24, 7, 35, 26), (42, 9, 52, 28), (24, 33, 52, 37)]

pytestmark = pytest.mark.filterwarnings("ignore:.*site")


def building(blocks):
    """Walls, with row 0 at the top."""
    walls = np.ones((44, 60), bool)
    walls[1:-1, 1:-1] = False
    for left, top, right, bottom in blocks:
        walls[top:bottom, left:right] = True
    return walls


def map_of(walls, cell=CELL, **frame):
    return foresim.Map(100 * walls[::-1], cell, **frame)


def write_map(path, walls, cell=CELL, **frame):
    map_of(walls, cell, **frame).write(path)
    return path


def ends_in(walls, count, seed):
    cells = np.random.default_rng(seed).choice(np.argwhere(~walls[::-1])[:, ::-1], (count, 2))
    return CELL * (cells + 0.5)


def rows_along(paths):
    """Noisy poses, three to a cell, as rows of run, t, x and y."""
    random, rows = np.random.default_rng(0), []
    for run, path in enumerate(paths):
        steps = np.arange(0, len(path) - 1, 1 / 3)
        poses = np.column_stack([np.interp(steps, range(len(path)), axis) for axis in path.T])
        rows.append(np.c_[np.full(len(steps), run), 0.3 * steps, random.normal(poses, 0.05)])
    return np.concatenate(rows).round(3)


def write_log(path, rows, header="run,t,x,y"):
    np.savetxt(path, rows, "%.8g", ",", header=header, comments="")
    return path


def command_for(path, *logs):
    return ["train", "costs", "--map", path, "--demos", *logs]


@pytest.fixture(scope="module")
def habit():
    """The plan of a driver who keeps right, on a map whose cells are split `split` ways."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "examples/experiments")
        factors_of = importlib.import_module("learned_habit").hidden_factors

    def plan(walls, split=1):
        upward = [foresim.MOVES.index((dx, -dy)) for dx, dy in foresim.MOVES]
        factors = factors_of(walls, "keep right")[upward, ::-1].repeat(split, 1).repeat(split, 2)
        grid = map_of(walls.repeat(split, 0).repeat(split, 1), CELL / split)
        return grid, foresim.Planner.shortest().plan(grid, costs=factors)

    return plan


@pytest.fixture(scope="module")
def score(habit):
    """The percentage of the shortest routes' excess cost that a model removes elsewhere."""

    def of(model, split=1):
        walls = building(OTHER_BLOCKS)
        grid, driver = habit(walls, split)
        plans = (
            driver,
            foresim.Planner.shortest().plan(grid),
            foresim.Planner.load(model).plan(grid),
        )
        best, shortest, ours = (
            sum(driver.measure(plan.route(*ends).points)[1] for ends in ends_in(walls, 40, 1))
            for plan in plans
        )
        return 100 * (shortest - ours) / (shortest - best)

    return of


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_map(tmp_path_factory.mktemp("site") / "site.yaml", building(BLOCKS))


@pytest.fixture(scope="module")
def rows(habit):
    _, driver = habit(building(BLOCKS))
    paths = [driver.route(*ends).points for ends in ends_in(building(BLOCKS), 60, 0)]
    return rows_along([path for path in paths if len(path) > 10])


@pytest.fixture(scope="module")
def log(site, rows):
    return write_log(site.parent / "log.csv", rows)


@pytest.fixture(scope="module")
def trained(driver, site, log):
    """A model of the site, and the summary of its training."""
    out = site.parent / "model.safetensors"
    return out, driver.json(*command_for(site, log), "--steps", STEPS, "--out", out)[-1]["summary"]


@pytest.fixture(scope="module")
def model(trained):
    return trained[0]


@pytest.fixture(scope="module")
def few(rows):
    return rows[rows[:, 0] < 6]


@pytest.fixture(scope="module")
def bits(driver, site):
    """The file that a very short training on some rows gives."""

    def train(rows, *options, header="run,t,x,y"):
        log, out = write_log(site.parent / "few.csv", rows, header), site.parent / "bits"
        driver(*command_for(site, log), "--steps", 32, *options, "--out", out)
        return out.read_bytes()

    return train


@pytest.fixture(scope="module")
def clean_bits(bits, few):
    return bits(few)


# ---- Logs as they come ----


@pytest.mark.parametrize(
    ("scale", "shift", "cause"),
    [
        ((1, 1), (1, 1), "shifted by about (1, 1)"),
        ((1, -1), (0, 11), "y is mirrored"),
        ((1 / 0.3048, 1 / 0.3048), (0, 0), "they are in feet"),
    ],
    ids=["shifted", "mirrored", "feet"],
)
def test_logs_in_another_frame_are_refused(driver, site, rows, tmp_path, scale, shift, cause):
    moved = np.c_[rows[:, :2], rows[:, 2:] * scale + shift]
    logs = [write_log(tmp_path / f"{n}.csv", moved[moved[:, 0] % 3 == n]) for n in range(3)]
    for given, names in (logs, "0.csv and 2 more, on"), (logs[1:2], "1.csv, on"):
        done = driver(*command_for(site, *given), "--out", tmp_path / "model", status=2)
        assert f"{names} {site}: " in done.stderr
        assert cause in done.stderr
    assert not (tmp_path / "model").exists()


def test_one_stray_log_among_good_ones_is_left_out(driver, site, few, clean_bits, tmp_path):
    stray = write_log(tmp_path / "stray.csv", few[:10] + np.array([0, 0, 500, 0]))
    command = command_for(site, stray, write_log(tmp_path / "good.csv", few))
    done = driver(*command, "--steps", 32, "--out", tmp_path / "model")
    assert "stray.csv: is left out: 100% of the poses are in walls" in done.stderr
    grid = foresim.Map.read(site)
    with pytest.warns(UserWarning, match="stray.csv: is left out: 100% of the poses"):
        demos = foresim.Demos(grid, [stray, tmp_path / "good.csv"])
    assert len(demos) == len(foresim.Demos(grid, tmp_path / "good.csv"))
    assert (tmp_path / "model").read_bytes() == clean_bits


def test_the_newest_row_may_come_first(bits, few, clean_bits):
    assert bits(few[np.lexsort([-few[:, 1], few[:, 0]])]) == clean_bits


def test_interleaved_robots_need_a_column_that_names_them(
    driver, site, bits, few, clean_bits, tmp_path
):
    mixed = few[np.argsort(few[:, 1], kind="stable")]
    assert bits(mixed, header="robot,t,x,y") == clean_bits
    unnamed = write_log(tmp_path / "two.csv", mixed[mixed[:, 0] < 2, 1:], "t,x,y")
    command = [*command_for(site, unnamed), "--out", tmp_path / "model"]
    driver.refuses(*command, saying="the rows of several movers are mixed")


def test_a_log_whose_y_is_height_needs_its_columns(driver, site, bits, few, clean_bits, tmp_path):
    game = np.insert(few, 3, 1.2, axis=1)
    assert bits(game, "--columns", "x,z", header="run,t,x,y,z") == clean_bits
    log = write_log(tmp_path / "game.csv", game, "run,t,x,y,z")
    driver.refuses(*command_for(site, log), "--out", tmp_path / "model", saying="--columns x,z")


def test_the_radius_changes_nothing_that_is_learned(bits, few, clean_bits):
    assert bits(few, "--radius", 0.75) == clean_bits


# ---- Other maps ----


def test_a_habit_carries_over_to_another_building_at_any_resolution(score, model):
    assert score(model) > 85
    assert score(model, split=5) > score(model) - 5


def test_a_finer_map_teaches_the_same_habit(driver, score, site, log, tmp_path):
    fine = write_map(tmp_path / "fine.yaml", building(BLOCKS).repeat(5, 0).repeat(5, 1), CELL / 5)
    for path in site, fine:  # With only STEPS, the seed matters more than the map.
        driver(*command_for(path, log), "--steps", 800, "--out", tmp_path / path.stem)
    assert score(tmp_path / fine.stem) > score(tmp_path / site.stem) - 5


def test_open_ground_is_crossed_and_not_skirted_along_the_maps_edge(driver, model, tmp_path):
    field = write_map(tmp_path / "field.yaml", np.zeros((200, 200), bool))
    ends = ["--from", "2,2", "--to", "48,48"]
    [route] = driver.json("plan", field, "--model", model, "--radius", 0.35, *ends)
    assert route["length"] < 1.05 * math.hypot(46, 46)


def test_only_another_building_gets_a_notice(driver, site, model, tmp_path):
    moved_shelf = write_map(tmp_path / "moved.yaml", building([(9, 7, 23, 17), *BLOCKS[1:]]))
    other = write_map(tmp_path / "other.yaml", building(OTHER_BLOCKS))
    log = write_log(tmp_path / "log.csv", rows_along([np.linspace((1, 1), (14, 1), 50)]))
    for path in site, moved_shelf, other:
        planned = driver("plan", path, "--model", model, "--from", "1,1", "--to", "14,10")
        scored = driver("eval", model, "--map", path, "--demos", log)
        for done in planned, scored:
            assert ("is not a site that" in done.stderr) == (path == other)


def test_info_gives_a_models_units_and_sites(driver, site, few, model, tmp_path):
    [facts] = driver.json("info", model)
    assert (facts["units"], facts["cell_size"], facts["sites"]) == ("metres", CELL, 1)
    one_map = command_for(site, write_log(tmp_path / "log.csv", few))
    driver(*one_map, *one_map[2:], "--steps", 1, "--out", tmp_path / "model")
    assert driver.json("info", tmp_path / "model")[0]["sites"] == 2


# ---- Whether it worked ----


def test_the_held_out_distance_tells_a_good_model_from_a_bad_one(
    driver, site, log, trained, tmp_path
):
    summary = driver.json(*command_for(site, log), "--steps", 1, "--out", tmp_path / "m")[-1]
    bad, good = summary["summary"]["held_out"], trained[1]["held_out"]
    assert (bad["trips"], bad["shortest"]) == (good["trips"], good["shortest"])
    assert good["ours"] < 0.5 * good["shortest"]
    assert good["ours"] < 0.7 * bad["ours"]


@pytest.mark.parametrize(("runs", "saying"), [(2, "too few trips"), (6, "held-out trips, its")])
def test_the_summary_says_whether_the_model_was_tested(driver, site, rows, tmp_path, runs, saying):
    log = write_log(tmp_path / "log.csv", rows[rows[:, 0] < runs])
    done = driver(*command_for(site, log), "--steps", 1, "--out", tmp_path / "model")
    assert saying in done.stdout
    assert "accuracy" not in done.stdout + done.stderr


def test_eval_scores_each_trip_and_draws_it(driver, site, log, trained, tmp_path):
    command = ["eval", trained[0], "--map", site, "--demos", log]
    *trips, last = driver.json(*command, "--png", tmp_path / "trips.png")
    summary = last["summary"]
    assert (summary["trips"], summary["unsolvable"]) == (len(trips), 0)
    for key in "ours", "shortest", "straight":
        assert summary[key] == pytest.approx(np.mean([trip[key] for trip in trips]))
    # Even ground has its own way to round corners, which a study's untrained model does not take.
    assert summary["shortest"] == pytest.approx(trained[1]["held_out"]["shortest"], rel=0.02)
    assert 2 * summary["ours"] < summary["shortest"] < summary["straight"]

    panels = np.split(imread(tmp_path / "trips.png")[56:-64, 24:, :3], 3, axis=1)
    logged, ours, shortest = (np.ptp(panel, axis=-1) > 0.2 for panel in panels)
    assert logged[ours].mean() > 1.3 * logged[shortest].mean() > 0


def test_eval_measures_a_known_detour_and_counts_a_trip_with_no_route(driver, model, tmp_path):
    """On average the legs lie 4 m from the base, and the base 4 / sqrt(2) m from the legs."""
    walls = np.zeros((60, 100), bool)
    walls[:10, :20] = True
    path = write_map(tmp_path / "field.yaml", walls)
    corner = np.r_[np.linspace((2, 2), (10, 10), 50), np.linspace((10, 10), (18, 2), 50)]
    rows = rows_along([corner, np.linspace((4.5, 14), (20, 14), 60)])
    command = ["eval", model, "--map", path, "--demos", write_log(tmp_path / "log.csv", rows)]
    detour, walled_in, last = driver.json(*command)
    assert detour["straight"] == pytest.approx((4 + 4 / math.sqrt(2)) / 2, abs=0.1)
    assert walled_in == {"solvable": False, "ours": None, "shortest": None, "straight": None}
    assert (last["summary"]["unsolvable"], last["summary"]["ours"]) == (1, detour["ours"])
    text = driver(*command).stdout
    assert f"{detour['ours']:.3f} m" in text
    assert "1 of the 2 trips" in text


# ---- Labels and pictures of the ground ----

PAVING, LAWN = 1, 5
PALETTE = np.array([[0, 0, 0], [200, 200, 200], *[[9, 9, 9]] * 3, [40, 160, 40]], np.uint8)


def park(folder, path_row):
    """An open map, whose lawn is crossed by a paved U; and its images, at 2 pixels a cell."""
    folder.mkdir(exist_ok=True)
    labels = np.full((30, 40), LAWN, np.uint8)
    labels[path_row - 1 : path_row + 2] = labels[:, :4] = labels[:, -4:] = PAVING
    pixels = labels[::-1].repeat(2, 0).repeat(2, 1)
    indexed = Image.fromarray(pixels)
    indexed.save(folder / "grey.png")
    indexed.putpalette(PALETTE.tobytes())
    indexed.save(folder / "labels.png", bits=4)
    for suffix in "jpg", "png", "ppm":
        Image.fromarray(PALETTE[pixels]).save(folder / f"image.{suffix}")
    write_map(folder / "map.yaml", np.zeros(labels.shape, bool))
    grid = foresim.Map.read(folder / "map.yaml")
    walker = foresim.Planner.shortest().plan(grid, costs=np.where(labels == LAWN, 5.0, 1))
    heights = np.random.default_rng(0).uniform(0.5, 7, (16, 2))
    paths = [walker.route((0.5, a), (9.5, b)).points for a, b in heights]
    write_log(folder / "log.csv", rows_along(paths + [path[::-1] for path in paths]))
    return folder


@pytest.fixture(scope="module")
def parks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parks")
    return park(folder / "seen", 5), park(folder / "unseen", 22)


@pytest.fixture(scope="module")
def train_in_park(driver, parks):
    def train(*options, steps=1):
        out = parks[0] / "model"
        command = command_for(parks[0] / "map.yaml", parks[0] / "log.csv")
        driver(*command, *options, "--steps", steps, "--out", out)
        return out

    return train


@pytest.mark.parametrize(("option", "name"), [("--labels", "labels.png"), ("--image", "image.jpg")])
def test_the_look_of_the_ground_carries_over(driver, parks, train_in_park, option, name):
    seen, unseen = parks
    model = train_in_park(option, seen / name, steps=STEPS)
    path = write_map(unseen / "far.yaml", np.zeros((30, 40), bool), origin=(100, 0, 0))
    ends = ["--from", "100.5,3.75", "--to", "109.5,3.75"]
    [route] = driver.json("plan", path, "--model", model, option, unseen / name, *ends)
    assert np.median(np.array(route["path"])[:, 1]) == pytest.approx(22.5 * CELL, abs=1.1 * CELL)


@pytest.mark.parametrize(
    ("option", "names"),
    [("--labels", ["labels.png", "grey.png"]), ("--image", ["image.png", "image.ppm"])],
)
def test_an_images_format_is_no_matter(parks, train_in_park, option, names):
    first, second = (train_in_park(option, parks[0] / name).read_bytes() for name in names)
    assert first == second != train_in_park(option, parks[1] / names[0]).read_bytes()


@pytest.mark.parametrize("order", ["<", ">"])
def test_a_picture_that_a_tag_turns_is_refused(driver, parks, train_in_park, tmp_path, order):
    model = train_in_park("--image", parks[0] / "image.png")
    plan = ["plan", parks[0] / "map.yaml", "--from", "1,1", "--to", "2,2", "--model", model]
    picture, exif = Image.open(parks[0] / "image.png").convert("RGB"), Image.Exif()
    exif.endian = order
    for orientation in 1, 3:
        exif[0x100], exif[0x112] = picture.width, orientation
        picture.save(tmp_path / f"{orientation}.jpg", exif=exif)
    driver(*plan, "--image", tmp_path / "1.jpg")
    driver.refuses(*plan, "--image", tmp_path / "3.jpg", saying="EXIF")


def test_a_model_needs_the_images_that_it_was_trained_with(driver, parks, train_in_park, model):
    seen = parks[0]
    labels, image = ["--labels", seen / "labels.png"], ["--image", seen / "image.png"]
    both = train_in_park(*labels, *image)
    assert load_file(both)["centre.weight"].shape[1] == 3 + 8 + 3
    plan = ["plan", seen / "map.yaml", "--from", "1,1", "--to", "2,2"]
    scoring = ["--map", seen / "map.yaml", "--demos", seen / "log.csv"]
    driver("eval", both, *scoring, *labels, *image)
    driver.refuses("eval", both, *scoring, *image, saying="was trained with --labels")
    driver.refuses(*plan, "--model", both, *labels, saying="was trained with --image")
    driver.refuses(*plan, "--model", model, *labels, saying="was trained without --labels")
    driver.refuses(*plan, *labels, saying="are for a --model")
    over_image = ["--png", seen / "image.png"]
    driver.refuses(*plan, "--model", both, *labels, *image, *over_image, saying="not be replaced")

    Image.fromarray(np.full((15, 20), 8, np.uint8)).save(seen / "new.png")
    done = driver(*plan, "--model", both, "--labels", seen / "new.png", *image)
    assert "new.png: has labels over 7, which the model never saw" in done.stderr


@pytest.mark.parametrize(
    ("pixels", "name", "saying"),
    [
        (np.zeros((40, 30), np.uint8), "turned.png", "is 30x40 pixels, expected the shape of"),
        (np.full((30, 40), 128, np.uint8), "high.png", "has the label 128, expected 0 to 59"),
        (np.zeros((30, 40, 3), np.uint8), "colour.png", "has colours"),
        (np.ones((30, 40), np.uint16), "deep.png", "has colours, transparency or 16 bits"),
        (np.zeros((30, 40), np.uint8), "lossy.jpg", "is not a PNG"),
    ],
)
def test_bad_labels_are_explained(driver, parks, tmp_path, pixels, name, saying):
    Image.fromarray(pixels).save(tmp_path / name)
    command = command_for(parks[0] / "map.yaml", parks[0] / "log.csv")
    command += ["--labels", tmp_path / name, "--out", tmp_path / "model"]
    driver.refuses(*command, saying=f"{name}: {saying}")


def test_each_map_has_its_own_labels(driver, parks, tmp_path):
    first, second = (
        ["--map", p / "map.yaml", "--demos", p / "log.csv", "--labels", p / "labels.png"]
        for p in parks
    )
    command = ["train", "costs", "--steps", 32, "--out", tmp_path / "model", *first]
    driver.refuses(*command, *second[:4], saying="--labels is given for only some maps")
    driver(*command, *second)
    own = (tmp_path / "model").read_bytes()
    driver(*command, *second[:4], *first[4:])
    assert (tmp_path / "model").read_bytes() != own
