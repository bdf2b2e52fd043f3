"""ROS and Moving AI maps, through foresim info and through the arrays that a host gets."""

import io
import json
import struct

import numpy as np
import pytest
from PIL import Image

import foresim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # A map's notices.

GREYS = np.array([[0, 89, 90], [205, 206, 254]], np.uint8)
TRINARY = [[-1, 0, 0], [100, 100, -1]]  # The bottom row comes first.
KEYS = {
    "image": "map.img",
    "resolution": "0.05",
    "origin": "[-1.5, 2e0, -0.5]",
    "negate": "0",
    "occupied_thresh": "0.65",
    "free_thresh": "0.196",
}
MOVINGAI = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"


def encoded(kind, mode="L", pixels=GREYS, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, kind, **options)
    return file.getvalue()


def claiming(kind, *fields):
    """A small image whose header claims another width and height, and for a BMP another depth."""
    picture = bytearray(encoded(kind))
    jpeg_sides = picture.find(b"\xff\xc0") + 5
    places = {"png": (">II", 16), "bmp": ("<iiHH", 18), "jpeg": (">HH", jpeg_sides)}
    layout, offset = places[kind]
    struct.pack_into(layout, picture, offset, *fields)
    return bytes(picture)


def write_ros(folder, picture=None, **changes):
    (folder / "map.img").write_bytes(encoded("ppm") if picture is None else picture)
    lines = [f"{key}: {value}\n" for key, value in (KEYS | changes).items() if value is not None]
    (folder / "map.yaml").write_text("".join(lines))
    return folder / "map.yaml"


def cells_of(path):
    return foresim.Map.read(path).occupancy.tolist()


PICTURES = {
    "pgm": encoded("ppm"),
    "ppm": encoded("ppm", "RGB"),
    "png": encoded("png"),
    "palette png": encoded("png", "P"),
    "rgba png": encoded("png", "RGBA"),
    "bmp": encoded("bmp"),
    "rgb bmp": encoded("bmp", "RGB"),
    "text pgm": b"P2 # made by hand\r\n3 2\r\n255\r\n0 89 90 # top\r\n205 206 254",
    "crlf pgm": b"P5\r\n# saver\r\n3 2\r\n255\r\n" + GREYS.tobytes(),
    "crlf pgm with a last line end": b"P5\r\n3 2\r\n255\r\n" + GREYS.tobytes() + b"\r\n",
    "16-bit pgm": b"P5 3 2 1020\n" + (4 * GREYS.astype(int)).astype(">u2").tobytes(),
}


@pytest.mark.parametrize("kind", PICTURES)
def test_every_kind_of_image_gives_the_same_map_unless_it_is_cut(driver, tmp_path, kind):
    path = write_ros(tmp_path, PICTURES[kind])
    assert cells_of(path) == TRINARY
    [facts] = driver.json("info", path)
    assert (facts["width"], facts["height"], facts["resolution"]) == (3, 2, 0.05)
    assert (facts["free"], facts["occupied"], facts["unknown"]) == (2, 2, 2)
    assert facts["origin"] == [-1.5, 2, -0.5]
    write_ros(tmp_path, PICTURES[kind][: -20 if "png" in kind else -4])
    driver.refuses("info", path, saying="map.img: is cut short")


@pytest.mark.parametrize("width", [1, 7, 8, 9, 17])
@pytest.mark.parametrize("kind", ["bytes", "crlf bytes", "text", "packed text"])
def test_a_bitmap_has_walls_where_it_is_black(driver, tmp_path, kind, width):
    black = np.random.default_rng(width).integers(0, 2, (5, width))
    digits = [str(bit).encode() for bit in black.flat]
    picture = {
        "bytes": encoded("ppm", "1", black == 0),
        "crlf bytes": b"P4\r\n# saver\r\n%d 5\r\n" % width + np.packbits(black, 1).tobytes(),
        "text": b"P1 # by hand\n%d 5\n" % width + b" # a bit\r\n".join(digits),
        "packed text": b"P1 %d 5\n" % width + b"".join(digits),
    }[kind]
    assert cells_of(write_ros(tmp_path, picture)) == (100 * black[::-1]).tolist()
    driver.refuses("info", write_ros(tmp_path, picture[:-1]), saying="map.img: is cut short")


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"subsampling": 0, "quality": 95, "optimize": True}]
)
def test_a_jpeg_has_the_greys_that_pillow_sees_unless_it_is_damaged(
    driver, tmp_path, mode, options
):
    colours = np.random.default_rng(0).integers(20, 80, (21, 37, 3), np.uint8)
    picture = encoded("jpeg", mode, colours, **options)
    seen = Image.open(io.BytesIO(picture))
    seen.draft("L", seen.size)
    assert cells_of(write_ros(tmp_path, picture, mode="raw")) == np.asarray(seen)[::-1].tolist()
    for end in 30, -40, -2:
        driver.refuses("info", write_ros(tmp_path, picture[:end]), saying="map.img: is cut short")
    driver.refuses("info", write_ros(tmp_path, picture[:-40] + picture[-2:]), saying="is a damaged")


@pytest.mark.parametrize(
    "header",
    [
        "%YAML:1.0\n---\n",
        "%YAML:1.0\r\n",
        "%YAML 1.0\n---\n",
        "%YAML 1.2\n---\n",
        "\ufeff%YAML:1.0\n---\n",
        "# A map\n%YAML:1.0\n---\n",
    ],
)
def test_opencvs_yaml_is_read(tmp_path, header):
    path = write_ros(tmp_path, image='"a %YAML.img"', origin="[ -1., 2., 0. ]")
    (tmp_path / "map.img").rename(tmp_path / "a %YAML.img")
    path.write_bytes(header.encode() + path.read_bytes())
    assert (cells_of(path), foresim.Map.read(path).origin) == (TRINARY, (-1, 2, 0))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"negate": "True"}, [[100, 100, 100], [0, -1, -1]]),
        ({"mode": "SCALE", "free_thresh": 0, "occupied_thresh": 1}, [[20, 19, 0], [100, 65, 65]]),
        ({"mode": "raw", "negate": 1}, [[-1, -1, -1], [0, 89, 90]]),
        ({"occupied_thresh": 1, "free_thresh": 0}, [[-1, -1, -1], [100, -1, -1]]),
        ({"origin": "\n- 0\n- 0\n- 0", "resolution": "0,05", "extra": "[1]"}, TRINARY),
    ],
)
def test_modes_and_thresholds_follow_nav2(tmp_path, changes, expected):
    assert cells_of(write_ros(tmp_path, **changes)) == expected


@pytest.mark.parametrize(("kind", "options"), [("png", {}), ("jpeg", {"progressive": True})])
def test_the_most_compressible_image_is_not_taken_for_a_cut_one(driver, tmp_path, kind, options):
    picture = encoded(kind, pixels=np.zeros((2000, 4000), np.uint8), **options)
    assert driver.json("info", write_ros(tmp_path, picture))[0]["occupied"] == 8_000_000


def test_alpha_is_unknown_except_in_raw_mode(tmp_path):
    picture = encoded("png", "LA", np.dstack([GREYS, np.full_like(GREYS, 254)]))
    assert cells_of(write_ros(tmp_path, picture)) == [[-1] * 3] * 2
    assert cells_of(write_ros(tmp_path, picture, mode="raw"))[1] == [0, 89, 90]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"image": "/home/robot/maps/map.img"}, "beside the YAML"),
        ({"image": "C:\\maps\\map.img"}, "beside the YAML"),
        ({"image": "~/maps/map.img"}, "beside the YAML"),
        ({"image": "$HOME/map.img"}, "beside the YAML"),
        ({"image": "\\\\server\\maps\\map.img"}, "beside the YAML"),
        ({"origin": "[1, 2, 0, 0]"}, "origin has four numbers"),
        ({"free_thresh": "0.25"}, "1 cells of grey 205"),
    ],
)
def test_what_was_assumed_is_said(driver, tmp_path, changes, words):
    assert driver("info", write_ros(tmp_path)).stderr == ""
    assert words in driver("info", write_ros(tmp_path, **changes)).stderr


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        *[({key: None}, f"map.yaml: the key '{key}' is missing") for key in KEYS],
        ({"origin": "[-nan, 0, 0]"}, "origin[0] is '-nan'"),
        ({"origin": "[1, 2, 0, 1.57]"}, "origin has 4 numbers"),
        ({"origin": "[1,5, 2,5, 0]"}, "origin has 5 numbers"),
        ({"origin": "[1, 2"}, "not valid YAML"),
        ({"resolution": "0"}, "resolution is '0'"),
        ({"Resolution": "1"}, "'resolution' stands twice"),
        ({"occupied_thresh": "65"}, "occupied_thresh is '65'"),
        ({"free_thresh": "0.7"}, "is above occupied_thresh"),
        ({"mode": "binary"}, "mode is 'binary'"),
        ({"negate": "maybe"}, "negate is 'maybe'"),
        ({"foresim_costs": "maybe"}, "foresim_costs is 'maybe'"),
        ({"image": "/absent/other.pgm"}, "image /absent/other.pgm: cannot open"),
        ({"picture": b""}, "is not a PGM"),
        ({"picture": b"P5 99999 99999 255\n"}, "claims 99999x99999 cells"),
        ({"picture": b"P5 16000 16000 255\n"}, "is cut short"),
        ({"picture": claiming("png", 99999, 99999)}, "claims 99999x99999 cells"),
        ({"picture": claiming("png", 16000, 16000)}, "cannot hold the 16000x16000 pixels"),
        ({"picture": claiming("png", 3, 1)}, "the chunk at byte 8 fails its checksum"),
        ({"picture": claiming("bmp", 16000, 16000, 1, 0)}, "cannot hold the 16000x16000 pixels"),
        ({"picture": claiming("bmp", 3, -(2**31), 1, 8)}, "claims 3x2147483648 cells"),
        ({"picture": claiming("jpeg", 16000, 16000)}, "cannot hold the 16000x16000 pixels"),
        ({"picture": claiming("jpeg", 60000, 60000)}, "claims 60000x60000 cells"),
        ({"picture": encoded("jpeg", "CMYK")}, "save it as a grey or RGB one"),
        ({"picture": b"P1 2 1 02"}, "pixel 1 is not a number from 0 to 1"),
        ({"picture": b"P1 2 1 011"}, "has more than the 2x1 pixels"),
        ({"picture": b"P4 2"}, "header needs"),
        ({"image": "~/other.pgm"}, "~/other.pgm: cannot open"),
        ({"picture": b"P5 3 2"}, "header needs"),
        ({"picture": PICTURES["crlf pgm"][:-1]}, "is cut short"),
        ({"picture": b"P2 1 1 255 0 254"}, "has more than the 1x1 pixels"),
        ({"picture": b"P2 1 1 255 0.99"}, "pixel 0 is not a number"),
        ({"picture": b"P2 1 2 100 0 101"}, "pixel 1 is not a number from 0 to 100"),
    ],
)
def test_a_bad_ros_map_is_explained(driver, tmp_path, changes, words):
    driver.refuses("info", write_ros(tmp_path, **changes), saying=words)


@pytest.mark.parametrize(
    "text",
    [MOVINGAI, "\ufeffMy map\r\nWIDTH\t4\r\nHeight  2\r\n\r\nMap\r\n.gs@ \r\n\r\notw."],
)
def test_a_movingai_map_is_read_from_the_top(driver, tmp_path, text):
    path = tmp_path / "arena.MAP"
    path.write_bytes(text.encode())
    assert cells_of(path) == [[0, 0, 0, 100], [100, 100, 100, 0]]
    [facts] = driver.json("info", path)
    assert (facts["units"], facts["resolution"], facts["free"]) == ("cells", 1, 4)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("map\n", "", "has no line 'map'"),
        ("height 2\n", "", "the header lacks 'height'"),
        ("width 4", "width four", "line 3: width is 'four'"),
        ("height 2", "height 1", "line 6 is one row more"),
        ("height 2", "height 60000", "is cut short"),
        ("height 2", "height 70000", "claims 4x70000 cells"),
        ("OTW.", "OTW", "line 6 has 3 cells, but width is 4"),
        ("OTW.", "OT#.", "line 6, cell 3 is not one of"),
    ],
)
def test_a_bad_movingai_map_is_explained(driver, tmp_path, old, new, words):
    (tmp_path / "arena.map").write_text(MOVINGAI.replace(old, new))
    driver.refuses("info", tmp_path / "arena.map", saying=words)


def test_a_byte_that_is_not_utf8_is_located(driver, tmp_path):
    path = write_ros(tmp_path)
    path.write_bytes(path.read_bytes() + "# entrepôt nord\n".encode("latin-1"))
    driver.refuses("info", path, saying="map.yaml: line 7: not valid YAML")


def test_a_graded_map_is_written_with_its_cells_as_greys(tmp_path):
    source = write_ros(tmp_path, mode="raw")
    foresim.Map.read(source).write(tmp_path / "copy.yaml")
    assert "mode: raw\n" in (tmp_path / "copy.yaml").read_text()
    assert np.asarray(Image.open(tmp_path / "copy.pgm")).tolist() == [[0, 89, 90], [255] * 3]


def barred(folder, value, holds_costs=False):
    """Three rows of five cells, cut in two by a column of `value`."""
    cells = np.tile([0, 0, value, 0, 0], (3, 1))
    foresim.Map(cells, 1, (-0.5, -0.5, 0), holds_costs).write(folder / "barred.yaml")
    return folder / "barred.yaml"


ACROSS = ["--from", "0,1", "--to", "4,1"]


@pytest.mark.parametrize(
    ("value", "holds_costs", "occupied_from", "is_wall"),
    [
        (64, False, None, False),
        (65, False, None, True),
        (99, True, None, False),
        (100, True, None, True),
        (99, False, 100, False),
        (30, True, 30, True),
    ],
)
def test_all_agree_on_what_is_a_wall(driver, tmp_path, value, holds_costs, occupied_from, is_wall):
    path = barred(tmp_path, value, holds_costs)
    option = ["--occupied-from", occupied_from] if occupied_from else []
    [facts] = driver.json("info", path, *option)
    assert (facts["walls"], facts["holds_costs"]) == (3 * is_wall, holds_costs)
    assert facts["occupied_from"] == (occupied_from or (100 if holds_costs else 65))
    assert facts["graded"] == 3 * (value < 100)

    outputs = ["--costmap", tmp_path / "costs.yaml", "--lanes", tmp_path / "lanes.png"]
    driver("plan", path, *ACROSS, *option, *outputs, status=is_wall)
    assert cells_of(tmp_path / "costs.yaml") == [[0, 0, 100 if is_wall else value, 0, 0]] * 3
    driver("plan", tmp_path / "costs.yaml", *ACROSS, status=is_wall)

    setting = {"occupied_from": occupied_from} if occupied_from else {}
    route = foresim.Planner.shortest().plan(foresim.Map.read(path), **setting).route((0, 1), (4, 1))
    assert route.status == ("no_route" if is_wall else "ok")


@pytest.mark.parametrize("option", ["--png", "--lanes"])
def test_a_likely_wall_is_drawn_as_a_certain_one(driver, tmp_path, option):
    for value in 65, 100:
        picture = tmp_path / f"{value}.png"
        driver("plan", barred(tmp_path, value), *ACROSS, option, picture, status=1)
    assert (tmp_path / "65.png").read_bytes() == (tmp_path / "100.png").read_bytes()


def test_lanes_are_drawn_on_a_map_that_is_all_likely_walls(driver, tmp_path):
    foresim.Map(np.full((3, 5), 97), 1).write(tmp_path / "solid.yaml")
    driver("plan", tmp_path / "solid.yaml", *ACROSS, "--lanes", tmp_path / "lanes.png", status=1)
    assert (tmp_path / "lanes.png").exists()


def test_a_log_inside_likely_walls_is_refused(driver, tmp_path):
    (tmp_path / "log.csv").write_text("x,y\n" + "".join(f"{x}.5,1.5\n" for x in range(9)))
    foresim.Map(np.full((3, 9), 97), 1).write(tmp_path / "solid.yaml")
    command = ["train", "costs", "--map", tmp_path / "solid.yaml", "--demos", tmp_path / "log.csv"]
    command += ["--steps", 8, "--out", tmp_path / "model"]
    driver.refuses(*command, saying="100% of the poses are in walls")
    driver(*command, "--occupied-from", 100)


def test_an_image_alone_points_to_its_yaml(driver, tmp_path):
    driver.refuses("info", tmp_path / "map.pgm", saying="expected a ROS map's .yaml")


@pytest.mark.parametrize(
    ("folder", "occupied", "free", "unknown"),
    [
        ("turtlebot3", 795, 7939, 138722),
        ("turtlebot4_depot", 7439, 266968, 12493),
        ("aws_warehouse_rgb", 3673, 93698, 23607),
        ("mir_maze_rgba", 6064, 150968, 2968),
        ("neonav_png4bit", 5714, 49371, 104915),
        ("f1tenth_columbia_p2", 109212, 43024, 14),
        ("nav2_negate_2000", 413060, 3586940, 0),
        ("ros1_negate_rotated", 56, 88, 0),
        ("flatland_rotated", 17, 8, 0),
        ("bwi_block_list", 26770, 3909486, 0),
        ("yahboom_abs_path", 2388, 5683, 169170),
        ("origin_four_values", 14706, 87696, 330306),
    ],
)
def test_real_robots_maps_have_their_known_counts(driver, data, folder, occupied, free, unknown):
    [path] = (data / "ros" / folder).glob("*.yaml")
    facts = json.loads(driver("info", path, "--json").stdout)
    assert (facts["occupied"], facts["free"], facts["unknown"]) == (occupied, free, unknown)


def test_real_maps_survive_being_written(data, tmp_path):
    paths = sorted(data.glob("ros/*/*.yaml"))
    assert len(paths) == 13
    for path in paths:
        foresim.Map.read(path).write(tmp_path / "copy.yaml")
        assert cells_of(tmp_path / "copy.yaml") == cells_of(path)


def test_real_scenarios_have_all_their_rows(data):
    paths = sorted(data.glob("movingai/*.scen"))
    assert len(paths) == 13
    for path in paths:
        rows = [line.split() for line in path.read_text().splitlines()[1:] if line.strip()]
        expected = [list(map(float, words[4:])) for words in rows]
        assert np.column_stack(foresim.read_scenario(path)).tolist() == expected


def test_a_real_speed_mask_is_graded(data):
    folder = data / "ros/nav2_speed_scale"
    greys = np.asarray(Image.open(folder / "depot_speed.pgm"))
    expected = np.round(100 * (1 - greys[::-1] / 255))
    np.testing.assert_array_equal(cells_of(folder / "depot_speed.yaml"), expected)


def test_real_movingai_maps_have_their_ground(driver, data):
    paths = sorted((data / "movingai").glob("*.map"))
    assert len(paths) == 13
    for path in paths:
        rows = path.read_text().split("map\n", 1)[1]
        assert driver.json("info", path)[0]["free"] == sum(map(rows.count, ".GS"))
