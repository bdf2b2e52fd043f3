"""The benchmark's episodes, as a `foresim.Batch`."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array, exact, whole
from .._library import fold_seed, query
from .._model import FilePath
from ..env import NO_ACTION, Outcome, Result, Score, Shape
from ..errors import ArgumentError, StateError, UnsolvableError
from ..policy import Policy
from .download import Download
from .episodes import Search
from .floor_plans import TRAINING_ROOMS
from .scene import Scene
from .senses import Senses
from .states import ACTIONS, DONE, State

_SUCCESS_REWARD, _STEP_REWARD = 5, -0.01
_TRAINING_LIMIT, _LIMIT, _LIVING_ROOM_LIMIT = 30, 100, 200
_LONG = 5


@dataclass
class _Walk:
    scene: Scene
    target: str
    lengths: Array
    state: int
    shortest: int
    limit: int
    actions: list[int] = field(default_factory=list)
    outcome: Outcome = Outcome.RUNNING

    def take(self, action: int) -> None:
        self.actions.append(action)
        if action == DONE:
            self.outcome = Outcome.SUCCESS if self.lengths[self.state] == 1 else Outcome.FAILURE
            return
        self.state = int(self.scene.moves[self.state, action])
        if len(self.actions) == self.limit:
            self.outcome = Outcome.TIMEOUT

    def result(self) -> Result:
        spl = self.shortest / len(self.actions) if self.outcome == Outcome.SUCCESS else 0.0
        return Result(self.outcome, np.array(self.actions, np.int32), self.shortest, spl)


def _score(results: Sequence[Result]) -> Score:
    def means(chosen: Sequence[Result]) -> tuple[float, float]:
        count = max(len(chosen), 1)
        won = sum(result.outcome == Outcome.SUCCESS for result in chosen)
        return won / count, sum(result.spl for result in chosen) / count

    long = [result for result in results if result.shortest >= _LONG]
    unsolvable = sum(result.shortest == 0 for result in results)
    return Score(len(results), len(long), unsolvable, *means(results), *means(long))


class ThorBatch:
    """Searches in the rooms of a `Download`, whose features are read from disk as needed.

    An observation is the feature map with its channels last, the detections if asked for, the last
    action as one-hot, and the goal.

    Args:
        rooms: Where `reset` draws from. By default, the 80 training rooms.
        training: Cuts episodes at 30 actions. Otherwise at 100, or 200 in a living room.
        glove: An HDF5 file with an embedding for each target. Without it, the goal is one-hot.
        detections: Whether to show ORG's detections.
    """

    def __init__(
        self,
        download: Download,
        rooms: Sequence[str] = TRAINING_ROOMS,
        slots: int = 16,
        *,
        training: bool = False,
        glove: FilePath | None = None,
        detections: bool = False,
    ) -> None:
        whole("slots", slots, 1, 65_536)
        if not rooms:
            raise ArgumentError("rooms is empty")
        self._download, self._training = download, training
        self._scenes = [download.scene(room) for room in rooms]
        self._senses = senses = Senses(
            download, self._scenes[0], slots, None if glove is None else Path(glove), detections
        )
        # A missing or cut file, or a target with no embedding, should not wait until it is drawn.
        digest = hashlib.sha256()
        for scene in self._scenes:
            targets = download.training_targets(scene) if training else []
            view = senses.view(scene, scene.states[-1])
            for array in (scene.moves, *scene.visible.values(), view, *map(senses.goal, targets)):
                digest.update(array.tobytes())
        #: Tells data sets apart, by each room's moves, visibility, one view and training targets.
        self.digest = digest.hexdigest()
        self.shape = Shape(
            slots,
            senses.size,
            senses.goal_size,
            len(ACTIONS),
            _TRAINING_LIMIT if training else _LIVING_ROOM_LIMIT,
            senses.layout,
            senses.image,
            detections=senses.detections,
        )
        self._walks: list[_Walk | None] = [None] * slots
        self._observations = np.zeros((slots, senses.size), np.float32)

    def _walk(self, slot: int) -> _Walk:
        walk = self._walks[whole("slot", slot, 0, self.shape.slots - 1)]
        if walk is None:
            raise StateError(f"slot {slot} has no episode")
        return walk

    def _show(self, slot: int, walk: _Walk) -> None:
        last = walk.actions[-1] if walk.actions else None
        state = walk.scene.states[walk.state]
        self._observations[slot] = self._senses.observation(walk.scene, state, last, walk.target)

    def _outcomes(self) -> Array:
        return np.array([w.outcome if w else Outcome.FAILURE for w in self._walks], np.uint8)

    def _draw(self, seed: int) -> Search:
        draws = np.random.default_rng(seed)
        scene = self._scenes[draws.integers(len(self._scenes))]
        targets = self._download.training_targets(scene)
        if not targets:
            raise UnsolvableError(f"{scene.name} has none of the benchmark's targets")
        target = targets[draws.integers(len(targets))]
        solvable = np.flatnonzero(scene.lengths(scene.objects(target)))
        start = scene.states[draws.choice(solvable)]._replace(horizon=0)
        return Search(scene.name, start, target)

    def reset(self, seed: int) -> None:
        """Begin a search in every slot, from a state that looks level."""
        for slot in range(self.shape.slots):
            self.start(self._draw(query("seed", fold_seed(seed), slot)), slot)

    def start(self, search: Search, slot: int = 0) -> None:
        """Begin exactly this search, in any room of the download. It need not be solvable."""
        whole("slot", slot, 0, self.shape.slots - 1)
        scene = self._download.scene(search.room)
        objects = scene.objects(search.target) if search.objects is None else search.objects
        lengths, state = scene.lengths(objects), scene.index(search.start)
        limit = _LIVING_ROOM_LIMIT if scene.kind == "living_room" else _LIMIT
        limit = _TRAINING_LIMIT if self._training else limit
        walk = _Walk(scene, search.target, lengths, state, int(lengths[state]), limit)
        self._show(slot, walk)
        self._walks[slot] = walk

    def observe(self) -> tuple[Array, Array]:
        """Copies of the observations, and masks. As in the papers, no action is forbidden."""
        running = self._outcomes() == Outcome.RUNNING
        return self._observations.copy(), np.repeat(running[:, None], len(ACTIONS), 1)

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Take an action in each running slot, and return the rewards and the `Outcome`s."""
        taken = exact("actions", actions, np.int32, [self.shape.slots])
        given = taken != NO_ACTION
        if (wrong := given & ((taken < 0) | (taken > DONE))).any():
            raise ArgumentError(f"an action is {taken[wrong][0]}, expected 0 to {DONE}")
        rewards = np.zeros(self.shape.slots, np.float32)
        for slot in np.flatnonzero(given & (self._outcomes() == Outcome.RUNNING)).tolist():
            walk = self._walk(slot)
            walk.take(int(taken[slot]))
            rewards[slot] = _SUCCESS_REWARD if walk.outcome == Outcome.SUCCESS else _STEP_REWARD
            self._show(slot, walk)
        return rewards, self._outcomes()

    def state(self, slot: int = 0) -> State:
        """Where a slot's agent stands, which it cannot sense."""
        walk = self._walk(slot)
        return walk.scene.states[walk.state]

    def result(self, slot: int = 0) -> Result:
        """A slot's episode so far."""
        return self._walk(slot).result()

    def score(
        self,
        policy: Policy,
        searches: Sequence[Search],
        seed: int = 0,
        temperature: float | None = None,
    ) -> Score:
        """Play each search once. Its actions are drawn from `seed` and its place in the list."""
        layout = policy.config["layout"]
        if layout != self.shape.layout:
            raise ArgumentError(f"the policy is for {layout}, but this is {self.shape.layout}")
        slots, results = self.shape.slots, []
        agents = policy.agents(slots, temperature)
        for first in range(0, len(searches), slots):
            chosen = searches[first : first + slots]
            self._walks = [None] * slots
            for slot, search in enumerate(chosen):
                self.start(search, slot)
                agents.reset(query("seed", fold_seed(seed), first + slot), slot)
            agents.play(self)
            results += [self.result(slot) for slot in range(len(chosen))]
        return _score(results)

    def close(self) -> None:
        """Close the files. They open again if needed."""
        self._senses.close()
