"""Training, one bounded step at a time: compute a gradient, then apply it."""

import ctypes
import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact, flags, pixels
from ._handle import Handle, ask, call, expect, locked, read
from ._library import fields_of, query, settings
from ._model import Archive, FilePath, Model, saved
from .demos import Demos, HeldOut, listed, pointers_to
from .env import Batch, Env, Outcome
from .errors import ArgumentError
from .imagination import Imagination
from .mapper import Mapper
from .plan import Plan
from .planner import Planner
from .policy import Policy, check_fit, for_actions, step_arrays
from .predictor import Predictor
from .recipe import Recipe
from .rooms import Room, Sensor, room_pointers

Trained = Policy | Planner | Imagination | Predictor

# The library learns from an episode with no verdict as from any that did not succeed.
LEARNED_AS: dict[int, int] = {
    Outcome.TERMINATED: Outcome.FAILURE,
    Outcome.TRUNCATED: Outcome.TIMEOUT,
}

_SENSOR_OF_LAYOUT: dict[str, Sensor] = {
    "detector/1": "detector",
    "detector-map/1": "detector",
    "noisy/1": "noisy",
    "noisy-map/1": "noisy",
    "rgb/1": "rgb",
    "depth-map/1": "depth",
    "noisy-depth-map/1": "noisy-depth",
}


def _preset_for(policy: Policy) -> tuple[dict[str, Any], float]:
    """How the preset for this kind of policy learns: the trainer's settings, and the peak rate."""
    network = policy.config
    sensor = _SENSOR_OF_LAYOUT.get(network["layout"])
    agent = "mapper" if network["map_size"] else "lstm"
    recipe = Recipe.preset(agent, sensor or "detector")
    # Haste ignores every reward but a success's, which may not suit the host's own world.
    names = ["discount", "trace_decay", "entropy_weight", *(["haste"] if sensor else [])]
    config = recipe._trainer_config()
    return {name: config[name] for name in names}, recipe.peak_rate


@dataclass(frozen=True)
class Progress:
    """Totals since training began, then means over the latest batch; 0 where they do not apply."""

    batches: int
    updates: int
    steps: int  # Actions taken, maps imitated or runs followed.
    loss: float
    accuracy: float
    success: float  # NaN if no episode has a verdict.
    reward: float
    entropy: float
    imagination_loss: float
    divergence: float = 0  # PPO's estimate of how far the policy has moved since it acted.


class Trainer(Handle):
    """Trains one model.

    Make one with `from_recipe`, `actor_critic`, `imitation`, `watching`, `studying`, `following`,
    `foresight`, `hindsight` or `practising`. Each takes the fields of its C config as further
    arguments. All but a study and a practice pickle, with their model, between an `apply` and the
    next batch. For a policy on your own task, see `PPO`.
    """

    _kind = "trainer"
    model: Model
    method: str
    config: dict[str, Any]
    #: The peak learning rate that suits this trainer, which a `Run` takes by default.
    peak_rate = 0.0
    _network: dict[str, Any]
    #: How many slots got an action from the latest `act`. At 0 the batch is complete.
    running = 0
    #: The share of the work that was done at the latest `study` or `practise`, 0 to 1.
    done = 0.0
    _demos: Sequence[Demos] = ()
    _stores = 0  # They change the replay, which no count of `progress` shows.
    _endings: frozenset[int] = frozenset()  # The outcomes met in the batch under way.
    _lacks_verdicts = False  # In the latest whole batch.

    def __init__(self) -> None:
        raise TypeError(
            "make a Trainer with .actor_critic(), .from_recipe(), .imitation(), .watching(),"
            " .studying(), .following(), .foresight(), .hindsight() or .practising()"
        )

    @classmethod
    def _make(
        cls,
        method: str,
        model: Trained,
        config: dict[str, Any],
        peak_rate: float | None = None,
    ) -> "Trainer":
        kind = "imitation" if method == "watching" else method
        struct = settings(getattr(abi, f"foresim_{kind}_config"), **config)
        self = cls.__new__(cls)._begin(method, model, struct)
        usual = query("default_peak_rate", getattr(abi, f"FORESIM_TRAINER_{method.upper()}"))
        self.peak_rate = usual if peak_rate is None else peak_rate
        return self

    def _begin(self, method: str, model: Trained, struct: Any, *data: Any) -> "Trainer":
        self._create(f"trainer_create_{method}", model, struct, *data, model=model)
        self.model, self.method, self.config = model, method, fields_of(struct)
        self._network = model.config
        return self

    def _expect(self, method: str) -> None:
        if self.method != method:
            raise ArgumentError(f"the trainer was made for {self.method}, expected {method}")

    # ---- A policy ----

    @classmethod
    def actor_critic(cls, policy: Policy, env: Batch | None = None, **config: float) -> "Trainer":
        """Learns from batches of whole episodes. `env` sets `slots` and `max_steps`.

        The other defaults are those of the policy's preset, so a mapper's discount is 0.995.
        """
        expect("policy", policy, Policy)
        fitted = {} if env is None else {"slots": env.shape.slots, "max_steps": env.shape.max_steps}
        preset, peak_rate = _preset_for(policy)
        return cls._make("actor_critic", policy, preset | fitted | config, peak_rate)

    @classmethod
    def from_recipe(cls, policy: Policy, recipe: Recipe, **config: float) -> "Trainer":
        """The recipe's actor-critic, for a `Curriculum` of the same recipe."""
        expect("policy", policy, Policy)
        expect("recipe", recipe, Recipe)
        return cls._make(
            "actor_critic", policy, recipe._trainer_config() | config, recipe.peak_rate
        )

    def collect(self, env: Batch) -> None:
        """Play one episode in each slot of `env`, which has just been reset."""
        self._expect("actor_critic")
        if isinstance(env, Env):
            call("trainer_collect", self, env)
            return
        check_fit(self._network, env)
        try:
            actions = self.act(*env.observe())
            while self.running:
                self.record(*env.step(actions))
                actions = self.act(*env.observe())
        except BaseException:
            self.discard()
            raise

    def act(self, observations: ArrayLike, masks: ArrayLike | None = None) -> Array:
        """Choose the next actions. If any slot is `running`, take them and `record`.

        A slot that has just timed out must still show its last observation.
        """
        self._expect("actor_critic")
        arrays = step_arrays(self._network, self.config["slots"], observations, masks)
        running = ctypes.c_uint32()
        call(for_actions(self._network, "trainer_act"), self, *arrays, running)
        self.running = running.value
        actions: Array = arrays[-2]
        return actions

    def teach(self, answers: ArrayLike) -> None:
        """Between `act` and `record`: learn this step from a teacher, and not from the reward.

        `answers`, [slots, action_count], flags each right action, or is the continuous action.
        """
        self._expect("actor_critic")
        shape = [self.config["slots"], self._network["action_count"]]
        continuous = self._network["continuous"]
        array = (
            exact("answers", answers, np.float32, shape)
            if continuous
            else flags("answers", answers, shape)
        )
        call(for_actions(self._network, "trainer_teach"), self, array, array.size)

    def record(self, rewards: ArrayLike, outcomes: ArrayLike) -> None:
        """Tell what the actions led to: a reward and an `Outcome` for each slot."""
        earned = exact("rewards", rewards, np.float32, [None])
        given = exact("outcomes", outcomes, np.uint8, earned.shape).tolist()
        ends = np.array([LEARNED_AS.get(outcome, outcome) for outcome in given], np.uint8)
        call("trainer_record", self, earned, ends, earned.size)
        self._endings |= set(given) - {Outcome.RUNNING}

    def backward(self) -> None:
        """Compute the gradient of a complete batch, or of what was reviewed and stored."""
        call("trainer_backward", self)
        self._count_verdicts()

    def _count_verdicts(self) -> None:
        self._lacks_verdicts = bool(self._endings) and self._endings <= LEARNED_AS.keys()
        self._endings = frozenset()

    def attention(self, slot: int = 0) -> Array:
        """After `backward`: how the critic weighed each step of a slot's episode from its last."""
        self._expect("actor_critic")
        weights, count = np.empty(self.config["max_steps"], np.float32), ctypes.c_size_t()
        call("trainer_attention", self, slot, weights, weights.size, count)
        return weights[: count.value]

    # ---- A planner ----

    @classmethod
    def imitation(
        cls, planner: Planner, width: int = 16, height: int | None = None, **config: float
    ) -> "Trainer":
        """Teaches a Value Iteration Network on maps of one size."""
        expect("planner", planner, Planner)
        return cls._make("imitation", planner, config | {"width": width, "height": height or width})

    def _maps(self, *planes: int) -> list[int | None]:
        self._expect("imitation")
        return [None, *planes, self.config["height"], self.config["width"]]

    def imitate(self, obstacles: ArrayLike, goals: ArrayLike, move_sets: ArrayLike) -> None:
        """Compute the gradient for maps, their goals, and each cell's accepted moves, as bits."""
        cells = flags("obstacles", obstacles, self._maps())
        ends = exact("goals", goals, np.int32, [len(cells), 2])
        labels = exact("move_sets", move_sets, np.uint8, cells.shape)
        call("trainer_imitate", self, cells, cells.size, ends, ends.size, labels, labels.size)

    def predict(self, inputs: ArrayLike) -> Array:
        """The VIN's logits, [maps, moves, height, width], for any [maps, 2, height, width]."""
        array = exact("inputs", inputs, np.float32, self._maps(2))
        logits = np.empty((len(array), self._network["moves"], *array.shape[2:]), np.float32)
        call("trainer_predict", self, array, array.size, logits, logits.size)
        return logits

    def propagate(self, inputs: ArrayLike, d_logits: ArrayLike) -> Array:
        """The backward pass of `predict`: sets `gradient`, and returns that of the inputs."""
        array = exact("inputs", inputs, np.float32, self._maps(2))
        slopes = exact("d_logits", d_logits, np.float32, self._maps(self._network["moves"]))
        d_inputs = np.empty_like(array)
        call(
            "trainer_propagate", self, array, array.size, slopes, slopes.size, d_inputs, array.size
        )
        return d_inputs

    @classmethod
    def watching(
        cls, planner: Planner, width: int = 16, height: int | None = None, **config: float
    ) -> "Trainer":
        """Teaches a planner with a front end, on images of maps that have so many cells."""
        expect("planner", planner, Planner)
        return cls._make("watching", planner, config | {"width": width, "height": height or width})

    def _images(self, images: ArrayLike) -> tuple[Array, list[int]]:
        """The images, and the shape of their cells."""
        self._expect("watching")
        cells = self.config["height"], self.config["width"]
        shape = cast(Planner, self.model)._image_shape(*cells)
        array = pixels("images", images, [None, *shape])
        return array, [len(array), *cells]

    def watch(self, images: ArrayLike, goals: ArrayLike, move_sets: ArrayLike) -> None:
        """As `imitate`, with images, [maps, rows, columns, channels], in place of obstacles."""
        seen, cells = self._images(images)
        ends = exact("goals", goals, np.int32, [len(seen), 2])
        labels = exact("move_sets", move_sets, np.uint8, cells)
        call("trainer_watch", self, seen, seen.size, ends, ends.size, labels, labels.size)

    def classify(self, images: ArrayLike, obstacles: ArrayLike) -> None:
        """Compute the gradient that makes each cell's hazard the log-odds of its true obstacle."""
        seen, cells = self._images(images)
        labels = flags("obstacles", obstacles, cells)
        call("trainer_classify", self, seen, seen.size, labels, labels.size)

    @classmethod
    def studying(
        cls, planner: Planner, demos: Demos | Iterable[Demos], **config: int | None
    ) -> "Trainer":
        """Teaches a cost planner from whole logs, on a schedule of its own, and tests it.

        The planner is `Planner.for_demos` of the same demos; or it has no site, and learns only the
        look of the ground.
        """
        expect("planner", planner, Planner)
        sites, struct = listed(demos), settings(abi.foresim_study_config, **config)
        with pointers_to(sites) as pointers:
            self = cls.__new__(cls)._begin("study", planner, struct, *pointers)
        self._demos = sites
        return self

    def study(self) -> bool:
        """Take one step, which needs no `apply`. Returns whether the planner is ready."""
        with locked(self._demos):
            return self._advance("trainer_study")

    def _advance(self, function: str) -> bool:
        done = ctypes.c_double()
        with self._changing_weights():
            status = call(function, self, done)
        self.done = done.value
        return status == abi.FORESIM_OK

    @property
    def held_out(self) -> HeldOut:
        """How well a study that has ended worked."""
        return HeldOut(**fields_of(read("trainer_get_held_out", abi.foresim_held_out, self)))

    @classmethod
    def following(cls, planner: Planner, **config: float) -> "Trainer":
        """Teaches a cost planner the look of the ground, from batches of runs that you choose."""
        expect("planner", planner, Planner)
        return cls._make("following", planner, config)

    def follow(self, plan: Plan, runs: Sequence[ArrayLike]) -> bool:
        """Compute the gradient for paths or noisy logs, each [poses, 2], on the map of `plan`.

        Returns False, with no gradient, if none of them makes a move.
        """
        expect("plan", plan, Plan)
        arrays = [exact("a run", run, np.float64, [None, 2]) for run in runs]
        poses = np.concatenate([np.empty((0, 2)), *arrays])
        sizes = np.array([len(run) for run in arrays], np.uintp)
        status = call("trainer_follow", self, plan, poses, poses.size, sizes, sizes.size)
        return status == abi.FORESIM_OK

    # ---- An imagination alone ----

    @classmethod
    def foresight(cls, imagination: Imagination, **config: float) -> "Trainer":
        """Teaches an imagination from the episodes of your own agent."""
        expect("imagination", imagination, Imagination)
        return cls._make("foresight", imagination, config)

    def review(self, states: ArrayLike, rewards: ArrayLike, outcome: SupportsIndex) -> int:
        """Learn where to attend from an episode, and return the step of its sub-goal."""
        self._expect("foresight")
        seen = exact("states", states, np.float32, [None, self._network["state_size"]])
        earned = exact("rewards", rewards, np.float32, [len(seen)])
        subgoal, given = ctypes.c_size_t(), operator.index(outcome)
        ending = LEARNED_AS.get(given, given)
        call("trainer_review", self, seen, seen.size, earned, earned.size, ending, subgoal)
        self._endings |= {given}
        return subgoal.value

    def store(self, first_state: ArrayLike, subgoal: ArrayLike, goal: ArrayLike = ()) -> None:
        """Keep a successful episode's sub-goal for the imaginer to learn from."""
        first = exact("first_state", first_state, np.float32, [None])
        wanted = exact("goal", goal, np.float32, [None])
        reached = exact("subgoal", subgoal, np.float32, [None])
        self._stores += 1
        call("trainer_store", self, first, first.size, wanted, wanted.size, reached, reached.size)

    # ---- A mapper's predictor ----

    @classmethod
    def hindsight(cls, predictor: Predictor, **config: int) -> "Trainer":
        """Teaches a predictor from what its mappers went on to see. They need `take_notes`."""
        expect("predictor", predictor, Predictor)
        return cls._make("hindsight", predictor, config)

    def look_back(self, mapper: Mapper) -> None:
        """After a search: label the mapper's notes, and move them into the replay."""
        expect("mapper", mapper, Mapper)
        self._stores += 1
        call("trainer_look_back", self, mapper)

    def rehearse(self) -> None:
        """Compute the gradient for a batch from the replay."""
        call("trainer_rehearse", self)

    @classmethod
    def practising(
        cls, predictor: Predictor, rooms: Sequence[Room], **config: int | None
    ) -> "Trainer":
        """Teaches a predictor in hindsight, with simulated robots that tour `rooms`."""
        expect("predictor", predictor, Predictor)
        struct = settings(abi.foresim_practice_config, **config)
        with locked([predictor, *rooms]), room_pointers(rooms) as pointers:
            return cls.__new__(cls)._begin("practice", predictor, struct, pointers, len(pointers))

    def practise(self) -> bool:
        """Take one step, which needs no `apply`. Returns whether the predictor is ready."""
        return self._advance("trainer_practise")

    # ---- Every trainer ----

    @property
    def gradient(self) -> Array:
        """A read-only copy of the gradient that waits. Assign to change it, as in an all-reduce."""
        gradient = np.empty(ask("trainer_gradient_length", self), np.float32)
        call("trainer_get_gradient", self, gradient, gradient.size)
        gradient.flags.writeable = False
        return gradient

    @gradient.setter
    def gradient(self, gradient: ArrayLike) -> None:
        array = exact("gradient", gradient, np.float32, [None])
        call("trainer_set_gradient", self, array, array.size)

    @property
    def successes(self) -> Array:
        """What the latest backward pass put into the replay. Assign every rank's, joined."""
        with self._lock:
            successes = np.empty(ask("trainer_successes_length", self), np.float32)
            call("trainer_get_successes", self, successes, successes.size)
        return successes

    @successes.setter
    def successes(self, successes: ArrayLike) -> None:
        array = exact("successes", successes, np.float32, [None])
        call("trainer_set_successes", self, array, array.size)

    def apply(self, learning_rate: float) -> None:
        """Clip the gradient, and take one step of Adam."""
        with self._changing_weights():
            call("trainer_apply", self, learning_rate)

    def _update(self, learning_rate: float) -> None:
        """What a `Run` does with each batch."""
        self.apply(learning_rate)

    def discard(self) -> None:
        """Forget the batch under way, or the gradient that waits."""
        call("trainer_discard", self)
        self._endings = frozenset()

    def _counted_progress(self) -> Progress:
        return Progress(**fields_of(read("trainer_get_progress", abi.foresim_progress, self)))

    @property
    def progress(self) -> Progress:
        counted = self._counted_progress()
        return replace(counted, success=math.nan) if self._lacks_verdicts else counted

    def save(self, path: FilePath, note: str | None = None) -> None:
        """Write a checkpoint, with any text of your own. If that fails, the last is still whole."""
        call("trainer_save_file", self, note, path)

    def restore(self, path: FilePath) -> str | None:
        """Go on from a checkpoint, which overwrites the model's weights. Returns its note."""
        return self._restore(Archive.open(path))

    def _restore(self, checkpoint: Archive) -> str | None:
        with self._changing_weights():
            call("trainer_restore", self, checkpoint)
        return checkpoint.metadata().get("note")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.method == "study":
            raise TypeError("a study cannot be pickled, since its demos cannot; use save()")
        if self.method == "practice":
            raise TypeError("a practice cannot be pickled; use save()")
        return (
            type(self)._make,
            (self.method, self.model, self.config, self.peak_rate),
            saved("trainer_save", self, None),
        )

    def __setstate__(self, checkpoint: bytes) -> None:
        self._restore(Archive.of(checkpoint))
