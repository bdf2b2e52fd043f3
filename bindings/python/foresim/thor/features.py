"""Write the benchmark's features file for one of our rooms, with a pretrained ResNet-18.

This needs timm, which downloads the network on first use.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from .._arrays import Array
from .._model import FilePath
from ..env import Env
from ..errors import ArgumentError, Error, UnsupportedError
from ..rooms import CLASSES, Episode, Room
from .arrays import import_h5py
from .senses import FEATURES_FILE
from .states import GRID_STEP, HORIZONS, ROTATIONS, State

#: From frames, [count, size, size, 3] bytes, to feature maps, [count, channels, height, width].
Encoder = Callable[[Array], Array]

_NETWORK = "hf_hub:timm/resnet18.a1_in1k"
_FRAMES_AT_ONCE = 32


def resnet18() -> Encoder:
    """The last feature map: 512 channels, at 1/32 of the frame's size."""
    try:
        import timm
        import torch
    except ImportError:
        raise UnsupportedError("ResNet-18 needs timm, which pip installs") from None
    network = timm.create_model(_NETWORK, pretrained=True).eval()
    mean, spread = (np.array(network.pretrained_cfg[n], np.float32) for n in ("mean", "std"))

    def encode(frames: Array) -> Array:
        pixels = torch.from_numpy((frames.astype(np.float32) / 255 - mean) / spread)
        with torch.inference_mode():
            return np.asarray(network.forward_features(pixels.permute(0, 3, 1, 2)).numpy())

    return encode


def _frame(env: Env, state: State, size: int) -> Array:
    place = (state.i * GRID_STEP, state.j * GRID_STEP, state.rotation, state.horizon)
    env.start(Episode(0, CLASSES[0], *place), allow_unsolvable=True)
    return env.render(0, size).rgb


def write_features(
    room: Room,
    folder: FilePath,
    encode: Encoder,
    size: int = 224,
    states: Sequence[State] | None = None,
) -> None:
    """Render `states`, by default all of the room's, and store their features in `folder`."""
    contents = room.contents
    if contents["grid_step"] != GRID_STEP:
        raise ArgumentError(
            f"the room's grid_step is {contents['grid_step']}, expected {GRID_STEP}"
        )
    if states is None:
        cells = contents["cells"].tolist()
        states = [State(i, j, r, h) for i, j in cells for r in ROTATIONS for h in HORIZONS]
    env, path = Env.objectnav([room]), Path(folder) / FEATURES_FILE
    if path.exists():
        raise ArgumentError(f"{path}: exists, and may be the benchmark's own; move it first")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    try:
        with import_h5py().File(draft, "w") as file:
            for first in range(0, len(states), _FRAMES_AT_ONCE):
                chosen = states[first : first + _FRAMES_AT_ONCE]
                maps = encode(np.stack([_frame(env, state, size) for state in chosen]))
                for state, features in zip(chosen, maps, strict=True):
                    file[str(state)] = features[None]
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m foresim.thor.features", description=__doc__)
    parser.add_argument("room", help="a room file")
    parser.add_argument("folder", help=f"where to write {FEATURES_FILE}")
    parser.add_argument("--size", type=int, default=224, help="of a frame; 224 gives 512x7x7")
    given = parser.parse_args(arguments)
    try:
        write_features(Room.read(given.room), given.folder, resnet18(), given.size)
    except (Error, OSError) as error:
        print(f"foresim.thor.features: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
