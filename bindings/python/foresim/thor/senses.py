"""What an agent is shown: stored features of its view, its last action, and its target."""

from pathlib import Path

import numpy as np

from .._arrays import Array
from ..errors import ArgumentError, FileError, FormatError
from ..rooms import CLASSES
from .arrays import ArrayFiles
from .download import Download
from .scene import Scene
from .states import ACTIONS, State

FEATURES_FILE = "resnet18_featuremap.hdf5"

_DETECTION_FILES = (
    "det_feature_22_cates.hdf5",
    "det_feature_categories.hdf5",
    "det_feature_60_categories.hdf5",
)
_ROWS_AMONG_60 = [
    0,
    3,
    4,
    10,
    11,
    12,
    14,
    18,
    19,
    20,
    22,
    26,
    27,
    28,
    32,
    37,
    38,
    39,
    42,
    48,
    50,
    53,
]
_DETECTION_SIZE = 5  # A box, then a confidence.
_FRAME_PIXELS = 300


class Senses:
    """Lays observations out. Their sizes are those of the first state of `example`."""

    def __init__(
        self, download: Download, example: Scene, slots: int, glove: Path | None, detections: bool
    ) -> None:
        if detections and (glove or download.classes != CLASSES):
            raise ArgumentError("detections need ORG's benchmark, and a one-hot goal")
        self._files = ArrayFiles(most_open=min(2 * slots, 256))
        self._detection_files: dict[str, Path] | None = {} if detections else None
        self._glove = glove
        self._goals = (
            self._read_embeddings(glove)
            if glove
            else dict(zip(download.classes, np.eye(len(download.classes)), strict=True))
        )
        self.goal_size = len(next(iter(self._goals.values())))

        self._first_shapes: dict[str, tuple[int, ...]] = {}
        state = example.states[0]
        height, width, channels = self._image(example, state).shape
        self.image = (height, width, channels)
        self.detections: tuple[int, int, int] | None = None
        if detections:
            appearance_size = self._table(example, state).shape[1] - _DETECTION_SIZE
            self.detections = (len(CLASSES), _DETECTION_SIZE, appearance_size)
        self.size = len(self.view(example, state)) + len(ACTIONS) + self.goal_size
        self.layout = f"thor-{download.benchmark}{'-glove' * bool(glove)}/1"

    def _read_embeddings(self, path: Path) -> dict[str, Array]:
        """All that the file has, which need not be every class of the benchmark."""
        found = {name: self._files.read(path, [name]) for name in self._files.names(path)}
        if [len(shape) for shape in {vector.shape for vector in found.values()}] != [1]:
            raise FormatError(f"{path}: its embeddings are not vectors of one length")
        # SAVN's list of targets and its GloVe file call one thing by these two names.
        if "CoffeeMachine" in found:
            found.setdefault("CoffeeMaker", found["CoffeeMachine"])
        return found

    def _like_the_first(self, what: str, path: Path, array: Array) -> Array:
        expected = self._first_shapes.setdefault(what, array.shape)
        if array.shape != expected:
            raise FormatError(f"{path}: has {what} of the shape {array.shape}, expected {expected}")
        return array

    def _image(self, scene: Scene, state: State) -> Array:
        path = scene.folder / FEATURES_FILE
        stored = self._files.read(path, state.spellings())
        if stored.ndim < 3 or stored.shape[:-3] not in ((), (1,)):
            raise FormatError(f"{path}: {state} is {stored.shape}, expected (1, 512, 7, 7) or such")
        planes = stored.reshape(stored.shape[-3:])
        return self._like_the_first("features", path, planes).transpose(1, 2, 0)

    def _detection_file(self, scene: Scene) -> Path:
        assert self._detection_files is not None
        if scene.name not in self._detection_files:
            found = [path for name in _DETECTION_FILES if (path := scene.folder / name).exists()]
            if not found:
                raise FileError(f"{scene.folder}: has none of {', '.join(_DETECTION_FILES)}")
            self._detection_files[scene.name] = found[0]
        return self._detection_files[scene.name]

    def _table(self, scene: Scene, state: State) -> Array:
        path = self._detection_file(scene)
        stored = self._files.read(path, state.spellings())
        if stored.ndim != 2 or len(stored) not in (22, 60) or stored.shape[1] < _DETECTION_SIZE:
            raise FormatError(f"{path}: {state} is {stored.shape}, expected (22 or 60, 517)")
        # Stored rows end with the detection; ours begin with it.
        table = np.roll(stored[_ROWS_AMONG_60] if len(stored) == 60 else stored, _DETECTION_SIZE, 1)
        table[:, :4] /= _FRAME_PIXELS
        return self._like_the_first("detections", path, table)

    def goal(self, target: str) -> Array:
        if target in self._goals:
            return self._goals[target]
        if self._glove:
            raise FormatError(f"{self._glove}: has no embedding for the target {target!r}")
        raise ArgumentError(f"target is {target!r}, expected one of {', '.join(self._goals)}")

    def view(self, scene: Scene, state: State) -> Array:
        """The features, and any detections."""
        parts = [self._image(scene, state).ravel()]
        if self.detections:
            parts.append(self._table(scene, state).ravel())
        return np.concatenate(parts)

    def observation(self, scene: Scene, state: State, action: int | None, target: str) -> Array:
        goal, last = self.goal(target), np.array([n == action for n in range(len(ACTIONS))])
        observation: Array = np.concatenate([self.view(scene, state), last, goal], dtype=np.float32)
        return observation

    def close(self) -> None:
        self._files.close()
