"""The mapper and its houses, through the command and the package."""

import json
import pickle
import subprocess

import numpy as np
import pytest
from matplotlib.path import Path
from paths import BUILD, ROOT
from safetensors.numpy import load_file

import foresim

ASSETS = "asset,type,size_x,size_y,size_z\nTable_1,DiningTable,2,0.8,1\nPot_1,Pot,0.3,0.2,0.3\n"


def point(x, z, y=0):
    return {"x": x, "y": y, "z": z}


def flat():
    """Two rooms of 4x4 m side by side, with a door in the wall x = 4 from z = 0.5 to 1.5."""
    rooms, walls = [], []
    for name, left in (("a", 0), ("b", 4)):
        corners = [(left, 0), (left, 4), (left + 4, 4), (left + 4, 0)]
        rooms.append({"id": name, "floorPolygon": [point(*c) for c in corners]})
        for i, ends in enumerate(zip(corners, corners[1:] + corners[:1], strict=True)):
            polygon = [point(*end, y) for y in (0, 2.5) for end in ends]
            walls.append({"id": f"{name}{i}", "roomId": name, "polygon": polygon})
    hole = [point(0.5, 0), point(1.5, 0, 2)]
    doors = [
        {"id": "d", "room0": "b", "room1": "a", "wall0": "b0", "wall1": "a2", "holePolygon": hole},
        {
            "id": "out",
            "room0": "a",
            "room1": "a",
            "wall0": "a0",
            "wall1": "a0",
            "holePolygon": hole,
        },
    ]
    pot = {
        "id": "p",
        "assetId": "Pot_1",
        "position": point(7, 3, 0.9),
        "rotation": point(0, 0),
        "kinematic": False,
    }
    table = {
        "id": "t",
        "assetId": "Table_1",
        "position": point(7.4, 2.8, 0.4),
        "rotation": point(0, 0, 90),
    }
    objects = [table | {"kinematic": True, "children": [pot]}]
    return {"rooms": rooms, "walls": walls, "doors": doors, "objects": objects}


def write_flat(folder, house=None, assets=ASSETS):
    if assets:
        (folder / "asset_sizes.csv").write_text(assets)
    (folder / "flat.json").write_text(json.dumps(house or flat()))
    return folder / "flat.json"


@pytest.fixture(scope="module")
def mapper(driver, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "mapper.safetensors"
    driver("train", "agent", "--agent", "mapper", "--steps", 600000, "--out", path)
    return path


def test_a_procthor_house_has_its_doors_and_turned_furniture(tmp_path):
    house = foresim.Room.read(write_flat(tmp_path)).contents
    assert (house["name"], house["kind"], house["split"]) == ("flat", "house", "test")
    assert house["types"] == ["DiningTable", "Pot"]
    assert house["movable"].tolist() == [False, True]
    assert house["boxes"][0] == pytest.approx([7.4, 0.4, 2.8, 1, 0.8, 2])
    cells = set(map(tuple, house["cells"].tolist()))
    assert sorted(j for i, j in cells if i == 16) == [3, 4, 5]
    assert min(i for i, _ in cells) == 1
    assert (26, 12) in cells
    assert (27, 12) not in cells


@pytest.mark.parametrize("faces", ["bbb", "aaa", "aba"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("doors", "standing"),
    [
        ([(0.5, 1.5), (2.5, 3.5)], [(0, 0.5), (1.5, 2.5), (3.5, 4)]),
        ([(1.5, 2.5), (0, 1), (3, 4)], [(1, 1.5), (2.5, 3)]),
        ([(0.5, 2), (1.5, 3)], [(0, 0.5), (3, 4)]),
        ([(0.5, 3), (1, 2), (1, 2)], [(0, 0.5), (3, 4)]),
        ([(2, 1), (3.5, 5), (6, 7)], [(0, 1), (2, 3.5)]),
    ],
)
def test_every_door_of_a_procthor_wall_is_open(tmp_path, doors, standing, order, faces):
    """A door is given in z along the wall x = 4, and measured on the face of room a or b."""
    house = flat()
    on_face = {
        "a": {"room0": "a", "room1": "b", "wall0": "a2", "wall1": "b0"},
        "b": {"room0": "b", "room1": "a", "wall0": "b0", "wall1": "a2"},
    }
    house["doors"] = [
        on_face[face] | {"holePolygon": [point(z if face == "b" else 4 - z, 0) for z in door]}
        for door, face in zip(doors[::order], faces, strict=False)
    ]
    walls = foresim.Room.read(write_flat(tmp_path, house)).contents["walls"].tolist()
    shared = [(min(z0, z1), max(z0, z1)) for x0, z0, x1, z1 in walls if x0 == x1 == 4]
    assert sorted(shared) == sorted(2 * standing)


def test_walls_hide_what_lies_in_the_next_room(tmp_path):
    house = flat()
    house["objects"][0]["children"][0]["position"] = point(4.5, 3, 0.9)
    env = foresim.Env.objectnav([foresim.Room.read(write_flat(tmp_path, house))], for_mapper=True)
    env.start(foresim.Episode(room=0, x=3.5, z=3, rotation=90, horizon=0, target="Pot"))
    assert not env.observe()[0][0, :110].any()
    assert env.result().shortest > 10
    assert env.step([5])[1] == foresim.Outcome.FAILURE


@pytest.mark.parametrize(
    ("spoil", "assets", "words"),
    [
        (lambda _: None, None, "asset_sizes.csv: cannot open"),
        (lambda h: h["objects"][0].update(assetId="Sofa_9"), ASSETS, "'Sofa_9' is not in"),
        (lambda h: h["objects"][0].pop("position"), ASSETS, "lacks a 'position'"),
        (lambda h: h["doors"][0].pop("holePolygon"), ASSETS, "upgrade the house"),
        (lambda h: h["walls"][0].update(polygon=[]), ASSETS, "wall 'a0' has no 'polygon'"),
        (lambda h: h["rooms"][0]["floorPolygon"][0].update(x=-900), ASSETS, "over 128 m wide"),
        (lambda h: h.update(walls=3), ASSETS, "needs the lists"),
    ],
)
def test_a_bad_procthor_house_is_explained(driver, tmp_path, spoil, assets, words):
    house = flat()
    spoil(house)
    driver.refuses("info", write_flat(tmp_path, house, assets), saying=words)


def test_every_room_of_the_real_procthor_houses_can_be_reached(data):
    for path in sorted((data / "procthor").glob("*.json")):
        places = 0.25 * foresim.Room.read(path).contents["cells"]
        for room in json.loads(path.read_text())["rooms"]:
            outline = Path([(corner["x"], corner["z"]) for corner in room["floorPolygon"]])
            assert outline.contains_points(places).sum() > 10, (path.name, room["id"])


def test_a_short_run_of_the_mapper_searches_houses(driver, mapper, tmp_path):
    assert driver.json("info", mapper)[0]["metadata"]["agent"] == "mapper"
    write_flat(tmp_path)
    command = ["eval", mapper, "--rooms", tmp_path, "--json"]
    lines = driver(*command, "--threads", 1).stdout
    assert lines == driver(*command, "--threads", 3).stdout
    assert lines != driver(*command, "--drift", 0.05).stdout
    summary = json.loads(lines.splitlines()[-1])["summary"]
    assert summary["long_success"] > 0.6 > 10 * summary["random"]["long_success"]


def test_a_mappers_mind_can_be_read_shuffled_and_pickled(mapper):
    policy = foresim.Policy.load(mapper)
    env = foresim.Env.objectnav([foresim.Room.generate("house", 1)], 8, for_mapper=True)
    env.reset(0)
    agents = policy.agents(8)
    for _ in range(5):
        env.step(np.where((actions := agents.act(*env.observe())) == 5, 1, actions))
    mind = agents.chart(3)
    assert mind.ground[round(mind.pose[1]), round(mind.pose[0])] == 0
    assert mind.route[round(mind.pose[1]), round(mind.pose[0])]
    assert 0 < mind.heat.max() <= 1

    copies = [pickle.loads(pickle.dumps(pair)) for pair in [(agents, env)] * 2]
    copies.append((policy.agents(8, shuffle=True), pickle.loads(pickle.dumps(env))))
    copies.append((policy.agents(8), pickle.loads(pickle.dumps(env))))
    taken = []
    for crowd, world in copies:
        crowd.play(world)
        taken.append([world.result(slot).actions.tolist() for slot in range(8)])
    assert taken[0] == taken[1] != taken[3] != taken[2]


@pytest.mark.parametrize("sensor", ["depth", "noisy-depth"])
def test_a_mapper_with_distances_is_scored_with_its_own_sensor(driver, tmp_path, sensor):
    model = tmp_path / "depth.safetensors"
    env = foresim.Env.objectnav(foresim.generate_rooms(1), sensor=sensor, for_mapper=True)
    policy = foresim.Policy.for_env(env, "mapper")
    policy.load_state_dict(policy.state_dict() | {"actor.bias": [0, 0, 0, 0, 0, 50]})  # It stops.
    policy.save(model)
    config = foresim.Policy.load(model).config
    assert (config["layout"], config["has_distances"]) == (f"{sensor}-map/1", 1)
    write_flat(tmp_path)
    command = ["eval", model, "--rooms", tmp_path]
    assert driver(*command).stdout == driver(*command, "--sensor", sensor).stdout
    driver.refuses(*command, "--sensor", "noisy", saying=f"{sensor}-map/1")
    driver.refuses("train", "agent", "--sensor", sensor, "--out", model, saying="only the agent")


def test_a_mapper_takes_the_tensors_of_version_1_0():
    path = ROOT / "tests/abi/v1/files/mapper.safetensors"
    loaded = foresim.Policy.load(path)
    policy, earlier = foresim.Policy(**loaded.config), load_file(path)
    assert earlier["spatial.ground"].shape != policy.state_dict()["spatial.ground"].shape
    policy.load_state_dict(earlier)
    assert np.array_equal(policy.weights, loaded.weights)


def test_the_mapper_refuses_what_it_cannot_use(driver, agent, mapper):
    with pytest.raises(foresim.ArgumentError, match="for_mapper"):
        foresim.Policy.for_env(foresim.Env.objectnav(foresim.generate_rooms(1)), "mapper")
    driver.refuses("eval", agent, "--drift", 0.1, saying="is no mapper")
    driver.refuses("eval", mapper, "--sensor", "noisy", saying="noisy-map/1")


def test_a_host_searches_houses_and_learns_at_work():
    done = subprocess.run(
        [BUILD / "examples/search_house"], capture_output=True, text=True, check=True
    )
    _, found, _, searches, _ = done.stdout.split()
    assert int(found) >= 0.8 * int(searches)


def test_a_host_trains_a_mapper_through_arrays_alone():
    done = subprocess.run(
        [BUILD / "examples/own_search"], capture_output=True, text=True, check=True
    )
    assert int(done.stdout.split()[-4]) >= 90
    assert done.stdout.count("#") > 10
