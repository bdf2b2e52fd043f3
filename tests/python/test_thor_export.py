"""AI2-THOR's metadata as rooms. The metadata is made up, with the simulator's field names."""

import json

import numpy as np
import pytest

import foresim
from foresim.thor import export_room


def point(values):
    return dict(zip("xyz", values, strict=True))


def thing(name, centre, size=(0.2, 0.2, 0.2), **fields):
    return {
        "objectId": name,
        "objectType": name,
        "axisAlignedBoundingBox": {"center": point(centre), "size": point(size)},
        "pickupable": False,
        "openable": False,
        "isOpen": False,
        "parentReceptacles": None,
    } | fields


def metadata(objects=(), places=((0, 0), (-0.2500001, 0.5)), name="FloorPlan223_physics"):
    return {
        "sceneName": name,
        "cameraPosition": point((0, 1.576, 0)),
        "actionReturn": [point((x, 0.9, z)) for x, z in places],
        "objects": list(objects),
    }


def test_a_scene_becomes_a_room(tmp_path):
    objects = [
        thing("Floor", (0, 0, 0), (9, 0.1, 9)),
        thing("Fridge", (2, 1, 0), (1, 2, 1), openable=True, parentReceptacles=["Floor"]),
        thing("Egg", (2, 1, 0), pickupable=True, parentReceptacles=["Fridge"]),
        thing("Bowl", (2, 2.1, 0), pickupable=True, parentReceptacles=["Fridge"]),
        thing("Box", (0, 1, 2), (1, 1, 1), openable=True, isOpen=True),
        thing("Book", (0, 1, 2), pickupable=True, parentReceptacles=["Box"]),
        thing("Window", (-2, 1, 0)),
        thing("CounterTop", (0.4, 0.9, 0), (1, 0.1, 1)),
        thing("Cabinet", (0.4, 2, 0), (1, 0.5, 1)),
        thing("SinkBasin", (1, 2, 3), (0.4, 0.5, 0.6)),
    ]
    export_room(metadata(objects), tmp_path / "room.json")
    room = foresim.Room.read(tmp_path / "room.json").contents
    types = np.array(room["types"])
    assert " ".join(types) == "Fridge Bowl Box Book Window CounterTop Cabinet Sink"
    assert types[room["movable"]].tolist() == ["Bowl", "Book"]
    assert types[~room["solid"]].tolist() == ["Window", "CounterTop"]
    assert room["boxes"][-1].tolist() == [1, 2, 3, 0.4, 0.5, 0.6]
    assert sorted(room["cells"].tolist()) == [[-1, 2], [0, 0]]
    facts = [room[key] for key in ("name", "kind", "split", "camera_height")]
    assert facts == ["FloorPlan223", "living_room", "val", 1.576]


@pytest.mark.parametrize(
    ("given", "saying"),
    [
        (metadata() | {"actionReturn": None}, "GetReachablePositions"),
        (metadata(places=[(0.1, 0)]), "do not lie on a grid"),
        (metadata([{"objectId": "Pot", "objectType": "Pot"}]), "has no field"),
    ],
)
def test_unfit_metadata_writes_nothing(tmp_path, given, saying):
    with pytest.raises(foresim.ArgumentError, match=saying):
        export_room(given, tmp_path / "room.json")
    assert not list(tmp_path.iterdir())


def test_the_real_rooms_come_back_from_their_boxes(data, tmp_path):
    agreements = []
    for path in (data / "ithor/rooms").glob("*.json"):
        real = json.loads(path.read_text())
        objects = [thing(o["type"], o["center"], o["size"]) for o in real["objects"]]
        given = metadata(objects, np.array(real["cells"]) / 4, real["name"])
        room = export_room(given, tmp_path / "room.json").contents
        assert (room["kind"], room["split"]) == (real["kind"], real["split"])
        assert sorted(room["cells"].tolist()) == sorted(real["cells"])
        agreements += zip(room["solid"], (o["solid"] for o in real["objects"]), strict=True)
    ours, theirs = np.array(agreements).T
    assert (ours == theirs).mean() > 0.98
    assert (~ours[~theirs]).mean() > 0.85
