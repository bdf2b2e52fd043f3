"""The offline AI2-THOR benchmark, on made-up downloads and on the one real sample room."""

import csv
import json
import os
import pickle
import shutil
import sys
import types
from pathlib import Path

import h5py
import numpy as np
import pytest

import foresim
from foresim import Outcome, thor
from foresim.thor import Search, State
from foresim.thor.__main__ import main
from foresim.thor.features import write_features

AHEAD, LEFT, RIGHT, UP, DOWN, DONE = range(6)
FEATURES = "resnet18_featuremap.hdf5"
KINDS = {"kitchen": 1, "living_room": 201, "bedroom": 301, "bathroom": 401}
CAN, FAR_CAN = "GarbageCan|+00.00|+00.00|+01.00", "GarbageCan|+00.00|+00.00|-01.00"
START = State(0, 0, 0, 0)


def name_of(j, rotation, horizon):
    return f"{'-0.00' if j == 1 else '0.00'}|{j / 4:.2f}|{rotation}|{horizon}"


def features_of(j, rotation, horizon):
    """[1, 3, 2, 4]: each channel holds one part of the state, and each cell adds its own number."""
    parts = np.array([j, rotation / 45, horizon / 30], np.float32)
    return (parts[:, None, None] + np.arange(8, dtype=np.float32).reshape(2, 4) / 100)[None]


def write_corridor(folder, detection_rows=22):
    """Four cells along z. The second is spelt with -0.00, and the last has no way back."""
    poses = [(j, r, h) for j in range(4) for r in range(0, 360, 45) for h in (0, 30)]
    links = []
    for j, r, h in poses:
        ends = [(j, (r + 45) % 360, h), (j, (r - 45) % 360, h), (j, r, 30 - h)]
        ends += [(j + 1, r, h)] * (r == 0 and j < 3) + [(j - 1, r, h)] * (r == 180 and 0 < j < 3)
        links += [{"source": name_of(j, r, h), "target": name_of(*end)} for end in ends]
    graph = {"nodes": [{"id": name_of(*pose)} for pose in poses], "links": links}
    visible = {
        CAN: [name_of(3, 0, 30)],
        FAR_CAN: [name_of(0, 135, 0)],
        "Book|0": [name_of(1, 0, 0)],
        "Sink|0": [name_of(1, 0, 0)],
        "Bowl|0": [],
    }
    folder.mkdir(parents=True)
    (folder / "graph.json").write_text(json.dumps(graph))
    (folder / "visible_object_map.json").write_text(json.dumps(visible))
    table = np.tile(np.float32([0, 7, 30, 60, 150, 300, 0.5]), (detection_rows, 1))
    table[:, 0] = range(detection_rows)
    with (
        h5py.File(folder / FEATURES, "w") as features,
        h5py.File(folder / "det_feature_categories.hdf5", "w") as detections,
    ):
        for pose in poses:
            features[name_of(*pose)], detections[name_of(*pose)] = features_of(*pose), table


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thor")
    for number in KINDS.values():
        write_corridor(folder / f"FloorPlan{number}")
    return folder


@pytest.fixture
def folder(pristine, tmp_path):
    return Path(shutil.copytree(pristine, tmp_path / "data"))


def batch_of(folder, rooms=("FloorPlan1",), slots=1, benchmark=None, **options):
    return thor.ThorBatch(thor.Download(folder, benchmark), rooms, slots, **options)


def play(batch, search, actions):
    batch.start(search)
    return [float(batch.step([action])[0][0]) for action in actions]


def write_lists(folder, entry_for, suffix="_22", count=1):
    folder.mkdir(exist_ok=True)
    for kind, number in KINDS.items():
        entries = [entry_for(f"FloorPlan{number}")] * count
        (folder / f"{kind}_val{suffix}.pkl").write_bytes(pickle.dumps(entries, 3))
    return folder


def org_entry(room):
    return {
        "scene": room,
        "state": "-0.00|0.25|45|30",
        "goal_object_type": "GarbageCan",
        "task_data": [CAN],
    }


# ---- The protocol ----


def test_rewards_success_and_spl(folder):
    batch = batch_of(folder)
    search = Search("FloorPlan1", START, "GarbageCan")
    rewards = play(batch, search, [AHEAD] * 4 + [UP, DOWN, DOWN, DONE])
    assert rewards == pytest.approx([-0.01] * 7 + [5])
    result = batch.result()
    # The other can is nearer: three turns, and Done.
    assert (result.outcome, result.shortest, result.spl) == (Outcome.SUCCESS, 4, 0.5)
    assert not batch.observe()[1].any()
    assert batch.step([LEFT])[0] == 0
    assert batch.state() == State(0, 3, 0, 30)


def test_only_the_listed_objects_win(folder):
    batch = batch_of(folder)
    play(batch, Search("FloorPlan1", START, "GarbageCan", (CAN,)), [RIGHT] * 3 + [DONE])
    result = batch.result()
    assert (result.outcome, result.shortest, result.spl) == (Outcome.FAILURE, 5, 0)


def test_a_move_needs_its_link(folder):
    batch = batch_of(folder)
    play(batch, Search("FloorPlan1", State(0, 3, 180, 0), "Book"), [AHEAD])
    assert (batch.state().j, batch.result().shortest) == (3, 0)


@pytest.mark.parametrize(
    ("room", "training", "limit"),
    [("FloorPlan1", False, 100), ("FloorPlan201", False, 200), ("FloorPlan201", True, 30)],
)
def test_a_time_out_is_not_terminal_and_shows_the_last_view(folder, room, training, limit):
    batch = batch_of(folder, training=training)
    play(batch, Search(room, START, "Book"), [UP] * (limit - 1))
    assert batch.result().outcome == Outcome.RUNNING
    assert batch.step([AHEAD])[1] == Outcome.TIMEOUT
    assert batch.observe()[0][0, 0] == 1
    play(batch, Search(room, START, "Book"), [UP] * (limit - 2) + [AHEAD, DONE])
    assert batch.result().outcome == Outcome.SUCCESS


def test_an_observation_is_of_the_present_state_from_the_first_step_on(folder):
    batch = batch_of(folder)
    play(batch, Search("FloorPlan1", START, "Sink"), [RIGHT, DONE])
    assert batch.shape.image == (2, 4, 3)
    for actions, pose in [([], (1, 90, 30)), ([LEFT], (1, 45, 30))]:
        play(batch, Search("FloorPlan1", State(0, 1, 90, 30), "Book"), actions)
        image, last, goal = np.split(batch.observe()[0][0], [24, 30])
        assert np.array_equal(image.reshape(2, 4, 3), np.moveaxis(features_of(*pose)[0], 0, -1))
        assert np.flatnonzero(last).tolist() == actions
        assert np.flatnonzero(goal).tolist() == [foresim.CLASSES.index("Book")]


@pytest.mark.parametrize(("rows", "toaster"), [(22, 21), (60, 53)])
def test_a_detection_comes_before_its_appearance(tmp_path, rows, toaster):
    write_corridor(tmp_path / "FloorPlan1", rows)
    batch = batch_of(tmp_path, detections=True)
    batch.reset(0)
    assert batch.shape.detections == (22, 5, 2)
    table = batch.observe()[0][0, 24:-28].reshape(22, 7)
    assert table[-1] == pytest.approx([0.1, 0.2, 0.5, 1, 0.5, toaster, 7])


@pytest.mark.parametrize(
    ("benchmark", "targets"), [("org", {"GarbageCan", "Book", "Sink"}), ("savn", {"GarbageCan"})]
)
def test_reset_draws_the_benchmarks_targets_from_its_seed(folder, benchmark, targets):
    batch = batch_of(folder, slots=64, benchmark=benchmark)
    batch.reset(3)
    first = batch.observe()[0]
    classes = thor.Download(folder, benchmark).classes
    assert {classes[n] for n in first[:, 30:].argmax(1)} == targets
    assert all(batch.state(n).horizon == 0 and batch.result(n).shortest for n in range(64))
    for seed in (4, 3):
        batch.reset(seed)
        assert np.array_equal(batch.observe()[0], first) == (seed == 3)


# The 83 names that SAVN's models/gcn.py looks up in its GloVe file, from data/gcn/objects.txt.
GLOVE_NAMES = """
    AlarmClock Apple AppleSlice Bathtub Bed Blinds Book Bowl BowlDirty BowlFilled Box Bread
    BreadSliced ButterKnife Cabinet Candle CellPhone Chair Cloth CoffeeMachine Container
    ContainerFull CounterTop CreditCard Cup Dirt Egg EggFried EggShell Fork Fridge GarbageCan
    HousePlant KeyChain Knife Lamp Laptop Lettuce LettuceSliced LightSwitch Microwave Mirror Mug
    MugFilled Newspaper Omelette Painting PaintingHanger Pan Pen Pencil Plate Plunger Pot Potato
    PotatoSliced RemoteControl Sandwich ScrubBrush ShowerDoor Sink SoapBar SoapBottle Spoon
    SportsEquipment SprayBottle Statue StoveBurner StoveKnob TableTop Television TissueBox Toaster
    Toilet ToiletPaper Tomato TomatoSliced Towel TowelHolder VacuumCleaner Watch WateringCan Pillow
"""


def write_glove(folder):
    with h5py.File(folder / "glove_map300d.hdf5", "w") as glove:
        for name in GLOVE_NAMES.split():
            glove[name] = np.full(300, len(name))
    return folder / "glove_map300d.hdf5"


def test_savns_download_is_known_by_its_folders_and_takes_glove(folder):
    (folder / "FloorPlan1").rename(folder / "FloorPlan1_physics")
    download = thor.Download(folder)
    assert (download.benchmark, len(download.classes)) == ("savn", 18)
    batch = batch_of(folder, glove=write_glove(folder))
    batch.reset(0)
    assert batch.observe()[0][0, 30:].tolist() == [len("GarbageCan")] * 300
    batch.start(Search("FloorPlan1", START, "CoffeeMaker"))
    assert batch.observe()[0][0, -1] == len("CoffeeMachine")


def test_only_a_target_that_can_be_drawn_needs_an_embedding(folder):
    options = {"benchmark": "org", "glove": write_glove(folder), "training": True}
    assert batch_of(folder, **options).shape.goal_size == 300
    visible = {"Kettle|0": [name_of(0, 0, 0)]}
    (folder / "FloorPlan1/visible_object_map.json").write_text(json.dumps(visible))
    with pytest.raises(foresim.FormatError, match="has no embedding for the target 'Kettle'"):
        batch_of(folder, **options)


def test_orgs_visibility_is_preferred(folder):
    visible = {"Book|0": [name_of(0, 0, 0)]}
    (folder / "FloorPlan1/visible_object_map_1.5.json").write_text(json.dumps(visible))
    assert play(batch_of(folder), Search("FloorPlan1", START, "Book"), [DONE]) == [5]


def test_scores_count_each_search_once(folder):
    class Scripted:
        """Goes ahead to the end, looks down and stops."""

        def __init__(self):
            self.config = {"layout": "thor-org/1"}

        def agents(self, slots, temperature):
            return self

        def reset(self, seed, slot):
            pass

        def play(self, batch):
            for action in (AHEAD, AHEAD, AHEAD, DOWN, DONE):
                batch.step([action] * 3)

    searches = [
        Search("FloorPlan1", START, "GarbageCan", (CAN,)),  # Long, and won with none to spare.
        Search("FloorPlan1", State(0, 0, 270, 0), "GarbageCan", (CAN,)),  # Long, and lost.
        Search("FloorPlan1", START, "Bowl"),
        Search("FloorPlan1", State(0, 3, 0, 0), "GarbageCan"),  # Two would do.
    ]
    score = batch_of(folder, slots=3).score(Scripted(), searches)
    assert score == foresim.Score(4, 2, 1, 0.5, pytest.approx(0.35), 0.5, 0.5)


def test_few_files_stay_open(folder):
    batch = batch_of(folder, [f"FloorPlan{n}" for n in KINDS.values()], detections=True)

    def open_files():
        names = [file.name.decode() for file in h5py.h5f.get_obj_ids(types=h5py.h5f.OBJ_FILE)]
        return sum(name.startswith(str(folder)) for name in names)

    assert open_files() == 2
    batch.close()
    assert open_files() == 0


def test_a_wrong_action_changes_no_slot(folder):
    batch = batch_of(folder, slots=2)
    batch.reset(0)
    with pytest.raises(foresim.ArgumentError, match="an action is 6"):
        batch.step([LEFT, 6])
    batch.step([foresim.NO_ACTION, LEFT])
    assert [len(batch.result(slot).actions) for slot in (0, 1)] == [0, 1]


# ---- Damaged downloads ----

FILES = ["graph.json", "visible_object_map.json", FEATURES, "det_feature_categories.hdf5"]


@pytest.mark.parametrize("name", FILES)
def test_a_cut_or_missing_file_is_named_before_training(folder, name):
    path = folder / "FloorPlan301" / name
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(foresim.FormatError, match=f"FloorPlan301/{name}: is cut"):
        batch_of(folder, ["FloorPlan1", "FloorPlan301"], detections=True)
    path.unlink()
    with pytest.raises(foresim.FileError, match=f"FloorPlan301.*{name}"):
        batch_of(folder, ["FloorPlan1", "FloorPlan301"], detections=True)


@pytest.mark.parametrize(
    ("stored", "saying"),
    [
        (None, "has no dataset '0.00.0.50.0.0'"),
        (np.zeros((1, 3, 4, 2)), r"expected \(3, 2, 4\)"),
        (np.zeros(24), "expected .1, 512, 7, 7"),
        (np.full((1, 3, 2, 4), np.nan), "not finite"),
    ],
)
def test_a_bad_dataset_is_named(folder, stored, saying):
    with h5py.File(folder / "FloorPlan1" / FEATURES, "a") as file:
        del file[name_of(2, 0, 0)]
        if stored is not None:
            file[name_of(2, 0, 0)] = stored
    with pytest.raises(foresim.FormatError, match=saying):
        batch_of(folder).start(Search("FloorPlan1", State(0, 2, 0, 0), "Book"))


def test_a_partial_download_is_not_taken_for_the_whole(folder):
    with pytest.raises(foresim.FileError, match="has no room FloorPlan2"):
        thor.ThorBatch(thor.Download(folder))


@pytest.mark.parametrize("name", ["0|0|0", "0.1|0|0|0", "0|0|10|0", "0|0|0|60", "nan|0|0|0", 3])
def test_what_is_no_state(name):
    with pytest.raises(ValueError, match=r"no state|off the grid"):
        State.parse(name)


# ---- Lists of episodes ----


def test_orgs_lists_give_250_of_each_kind(folder):
    lists = write_lists(folder / "lists", org_entry, count=251)
    searches = thor.read_searches(lists, thor.Download(folder))
    assert len(searches) == 1000
    assert searches[250] == Search("FloorPlan201", State(0, 1, 45, 30), "GarbageCan", (CAN,))
    with pytest.raises(foresim.FileError, match=r"kitchen_test_22\.pkl: is missing"):
        thor.read_searches(lists, thor.Download(folder), "test")
    (lists / "bedroom_val_22.pkl").write_bytes((lists / "bedroom_val_22.pkl").read_bytes()[:-9])
    with pytest.raises(foresim.FormatError, match=r"bedroom_val_22\.pkl: is cut"):
        thor.read_searches(lists, thor.Download(folder))


def test_savns_lists_are_read_without_running_what_they_name(folder, monkeypatch):
    module = types.ModuleType("their_controller")
    module.Pose = type("Pose", (), {"__module__": module.__name__})
    pose, trace = module.Pose(), folder / "ran"
    vars(pose).update(x=-0.0, y=0.9, z=0.5, rotation=90, horizon=0)

    class Intruder:
        def __reduce__(self):
            return os.mkdir, (str(trace),)

    extras = {"state": pose, "glove_embedding": np.ones(3), "other": Intruder()}
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, module.__name__, module)
        lists = write_lists(
            folder / "lists", lambda room: org_entry(room + "_physics") | extras, ""
        )
    searches = thor.read_searches(lists, thor.Download(folder, "savn"))
    assert searches[0] == Search("FloorPlan1", State(0, 2, 90, 0), "GarbageCan", (CAN,))
    assert not trace.exists()


# ---- The command ----


def command(folder, *more):
    lists = write_lists(folder / "lists", org_entry)
    fixed = [
        "--data",
        folder,
        "--episodes",
        lists,
        "--rooms",
        "FloorPlan1",
        "--out",
        folder / "out",
    ]
    return main([str(word) for word in [*fixed, "--steps", 20, "--slots", 2, *more]])


@pytest.mark.parametrize(("agent", "imagine"), [("lstm", "off"), ("savn", "on"), ("org", "on")])
def test_the_command_trains_and_scores(folder, capsys, agent, imagine):
    assert command(folder, "--agent", agent, "--imagine", imagine) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:2] == ["all", "4"]
    assert json.loads((folder / "out/score-val.json").read_text())["long_episodes"] == 0
    config = foresim.Policy.load(folder / "out/agent.safetensors").config
    assert (config["state_size"], config["imagine"]) == (512, imagine == "on")
    assert bool(config["adaptation"]) == (agent == "savn")
    assert bool(config["detections"]) == (agent == "org")


def test_the_manuals_savn_command_runs_on_the_names_of_the_real_glove_file(folder, capsys):
    (folder / "FloorPlan1").rename(folder / "FloorPlan1_physics")
    write_lists(folder / "lists", org_entry, suffix="")
    assert command(folder, "--glove", write_glove(folder), "--agent", "savn") == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:2] == ["all", "4"]


def test_a_finished_run_is_scored_again_but_not_passed_off_as_one_on_other_data(folder, capsys):
    assert command(folder) == 0
    first, model = capsys.readouterr().out, (folder / "out/agent.safetensors").read_bytes()
    assert command(folder) == 0
    again = capsys.readouterr()
    assert (again.out, (folder / "out/agent.safetensors").read_bytes()) == (first, model)
    assert "training is over" in again.err
    with h5py.File(folder / "FloorPlan1" / FEATURES, "r+") as features:
        for dataset in features.values():
            dataset[...] = 2 * dataset[...]
    assert command(folder) == 2
    assert "holds a run with other data" in capsys.readouterr().err


def test_the_command_resumes_to_the_same_model_and_refuses_another_run(folder, capsys, monkeypatch):
    assert command(folder, "--out", folder / "unbroken") == 0
    reset, seeds = thor.ThorBatch.reset, []

    def interrupt_the_second(batch, seed):
        seeds.append(seed)
        if len(seeds) == 2:
            raise KeyboardInterrupt
        reset(batch, seed)

    monkeypatch.setattr(thor.ThorBatch, "reset", interrupt_the_second)
    assert [command(folder), command(folder)] == [130, 0]
    assert seeds[2] == seeds[1]
    models = [(folder / out / "agent.safetensors").read_bytes() for out in ("out", "unbroken")]
    assert models[0] == models[1]
    assert command(folder, "--rooms", "FloorPlan201") == 2
    assert "holds a run with other rooms" in capsys.readouterr().err


# ---- Features of our rooms ----


def test_features_are_of_each_states_own_frame(tmp_path):
    room = foresim.Room([[0, 0], [-1, 0]], ["Pot"], [[1, 1.2, 0, 0.5, 0.5, 0.5]])
    write_features(room, tmp_path, lambda frames: np.moveaxis(frames, -1, 1), size=16)
    env = foresim.Env.objectnav([room])
    env.start(foresim.Episode(0, "Pot", -0.25, 0, 90, 30))
    with h5py.File(tmp_path / FEATURES) as file:
        assert len(file) == 32
        assert np.array_equal(
            np.moveaxis(file["-0.25|0.00|90|30"][0], 0, -1), env.render(0, 16).rgb
        )
    with pytest.raises(foresim.ArgumentError, match="exists"):
        write_features(room, tmp_path, np.asarray)


# ---- The real sample ----


@pytest.fixture(scope="module")
def sample(data):
    return thor.Download(data / "ithor/offline-sample")


def test_every_link_of_the_real_graph_is_a_move_and_agrees_with_our_rooms(data, sample):
    scene = sample.scene("FloorPlan227")
    links = json.loads((scene.folder / "graph.json").read_text())["links"]
    assert (scene.moves != np.arange(len(scene.states))[:, None]).sum() == len(links)

    env = foresim.Env.objectnav([foresim.Room.read(data / "ithor/rooms/FloorPlan227.json")])
    for state, moves in list(zip(scene.states, scene.moves, strict=True))[::7]:
        for action, move in enumerate(moves):
            env.start(foresim.Episode(0, "Chair", state.i / 4, state.j / 4, *state[2:]))
            env.step([action])
            pose = env.pose()
            assert (pose.x * 4, pose.z * 4, pose.rotation, pose.horizon) == scene.states[move]


def test_recorded_runs_end_in_their_recorded_states(data):
    """The sample room has none, so these go over the cells of our rooms."""
    with (data / "ithor/recorded-runs.csv").open() as file:
        runs = list(csv.DictReader(file))
    cells = {
        name: set(map(tuple, json.loads((data / f"ithor/rooms/{name}.json").read_text())["cells"]))
        for name in {run["room"] for run in runs}
    }
    assert len(runs) == 1000
    for run in runs:
        state = State.parse(run["start"])
        for action in run["actions"].removesuffix(str(DONE)):
            to = state.attempts()[int(action)]
            state = to if to[:2] in cells[run["room"]] and to.horizon in (0, 30) else state
        assert state == State.parse(run["end"])


def test_the_real_episodes_are_won_in_their_shortest_lengths(data, sample, tmp_path):
    copy = tmp_path / "FloorPlan227"
    copy.mkdir()
    scene = sample.scene("FloorPlan227")
    for name in FILES[:2]:
        shutil.copyfile(scene.folder / name, copy / name)
    with h5py.File(copy / FEATURES, "w") as file:
        for n, state in enumerate(scene.states):
            file[str(state)] = np.full((1, 1, 1, 1), n)
    header, *rows = (data / "ithor/episodes-val.csv").read_text().splitlines()
    rows = [row for row in rows if row.startswith("FloorPlan227,")]
    (tmp_path / "episodes.csv").write_text("\n".join([header, *rows]))
    searches = thor.read_searches(tmp_path / "episodes.csv", thor.Download(tmp_path))
    assert len(searches) == 56

    batch = batch_of(tmp_path, ["FloorPlan227"])
    visible = json.loads((copy / FILES[1]).read_text())
    for search in searches:
        batch.start(search)
        lengths = scene.lengths(scene.objects(search.target))
        while lengths[at := int(batch.observe()[0][0, 0])] > 1:
            batch.step([lengths[scene.moves[at]].argmin()])
        batch.step([DONE])
        assert batch.result().spl == 1
        seen = {name.split("|")[0] for name in visible if str(batch.state()) in visible[name]}
        assert search.target in seen
