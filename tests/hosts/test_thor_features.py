"""The benchmark's sample room, seen through a pretrained ResNet-18 over our rendered frames."""

import shutil

import h5py
import pytest
import torch

import foresim
from foresim import thor
from foresim.thor.features import resnet18, write_features

ROOM = "FloorPlan227"


@pytest.fixture(scope="module")
def room(data):
    torch.set_num_threads(1)
    return foresim.Room.read(data / f"ithor/rooms/{ROOM}.json")


def test_full_frames_give_the_benchmarks_shape(room, tmp_path):
    write_features(room, tmp_path, resnet18(), states=[thor.State(-6, 18, 180, 0)])
    with h5py.File(tmp_path / "resnet18_featuremap.hdf5") as file:
        features = file["-1.50|4.50|180|0"][()]
    assert (features.shape, features.dtype) == ((1, 512, 7, 7), "float32")
    assert features.min() == 0 < features.max()


def test_training_raises_success(data, room, tmp_path):
    write_features(room, tmp_path / ROOM, resnet18(), size=64)
    for name in ("graph.json", "visible_object_map.json"):
        shutil.copyfile(data / "ithor/offline-sample" / ROOM / name, tmp_path / ROOM / name)
    header, *rows = (data / "ithor/episodes-val.csv").read_text().splitlines()
    rows = [row for row in rows if row.startswith(ROOM)]
    (tmp_path / "episodes.csv").write_text("\n".join([header, *rows]))

    download = thor.Download(tmp_path)
    searches = thor.read_searches(tmp_path / "episodes.csv", download)
    training = thor.ThorBatch(download, [ROOM], 32, training=True)
    scoring = thor.ThorBatch(download, [ROOM], 56)
    policy = thor.make_policy("lstm", training, encoder_size=128, state_size=96, head_size=64)
    before = scoring.score(policy, searches)
    trainer = foresim.Trainer.actor_critic(policy, training)
    with foresim.Run(trainer, 100_000, learning_rate=0.004) as run:
        for seed in run:
            training.reset(seed)
            trainer.collect(training)
            trainer.backward()
            run.apply()
    after = scoring.score(policy, searches)
    assert after.success > before.success + 0.2
    assert after.spl > before.spl + 0.1
