"""The recurrent actor-critic, and the agents that act with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, choice, exact, flags
from ._handle import Handle, ask, call, context, expect, read
from ._layers import encoder_fields, layer_fields, take_encoder_fields, take_layers
from ._library import fields_of, fold_seed, settings
from ._model import Model
from ._spaces import BATCH_LAYOUT, LAYOUT, Spaces
from .env import Batch, Env, Outcome, success_rate
from .errors import ArgumentError
from .imagination import Imagination
from .recipe import Recipe
from .rooms import room_pointers

_LAYER_ARRAYS = ("filters", "kernels", "strides", "pools")
_ACTIVATIONS = ("relu", "tanh")
_EARLIER_GROUND_FEATURES = 23


def arguments_of(config: abi.foresim_policy_config) -> dict[str, Any]:
    """The arguments of `Policy` that a C config stands for."""
    fields = take_encoder_fields(fields_of(config))
    convolutions = [n if n[3] > 1 else n[:3] for n in take_layers(fields, _LAYER_ARRAYS)]
    branches = fields.pop("branch_sizes")[: fields.pop("branch_count")]
    activation = _ACTIVATIONS[fields["activation"]]
    return fields | {"convolutions": convolutions, "branches": branches, "activation": activation}


class Policy(Model):
    """A recurrent network from observations to actions, with ForeSIM unless `imagine` is False.

    Args:
        observation_size: All of an observation: image, detections, vector, and last the goal.
        image: The height, width and channels of the image that an observation begins with.
        convolutions: Up to eight of (filters, kernel, stride), each with a pool's side after it
            if it has one. By default they suit the image.
        detections: The classes, and each one's detection and appearance sizes, of a table that
            follows the image. It goes through ORG's object relation graph.
        layout: A name for what the observation means, by which a mismatch can be refused.
        activation: What follows each dense layer: relu or tanh.
        branches: For multi-discrete actions, each choice's size. They add up to `action_count`.
        config: encoder_size, state_size, head_size, seed and more, as in foresim_policy_config.
    """

    _kind = "policy"

    def __init__(
        self,
        observation_size: int,
        action_count: int,
        *,
        goal_size: int = 0,
        image: tuple[int, int, int] | None = None,
        convolutions: Sequence[Sequence[int]] = (),
        detections: tuple[int, int, int] | None = None,
        imagine: bool = True,
        layout: str = "custom",
        activation: str = "relu",
        branches: Sequence[int] = (),
        **config: float | str,
    ) -> None:
        struct = settings(
            abi.foresim_policy_config,
            observation_size=observation_size,
            action_count=action_count,
            goal_size=goal_size,
            imagine=imagine,
            layout=layout,
            activation=choice("activation", activation, _ACTIVATIONS),
            branch_count=len(branches),
            branch_sizes=branches,
            **encoder_fields(image, detections),
            **layer_fields(convolutions, _LAYER_ARRAYS),
            **config,
        )
        self._create("policy_create", context(), struct)

    @staticmethod
    def _earlier_shape(tensor: str, shape: tuple[int, ...]) -> tuple[int, ...]:
        if tensor == "spatial.ground":
            return shape[0], _EARLIER_GROUND_FEATURES
        return (shape[0], shape[0] + 1, shape[2]) if tensor == "spatial.context" else shape

    @classmethod
    def for_env(cls, env: Batch, agent: str = "lstm", **options: Any) -> "Policy":
        """A policy that fits an environment. `agent` is lstm, savn, org or mapper."""
        recipe, shape = Recipe.preset(agent)._struct(), env.shape._struct()
        # Only a mapper reads the rooms, which the caller may have closed by now.
        with room_pointers(getattr(env, "rooms", ()) if agent == "mapper" else ()) as rooms:
            arguments = recipe, shape, rooms, len(rooms)
            config = read("recipe_policy_config", abi.foresim_policy_config, *arguments)
        return cls(**arguments_of(config) | options)

    @classmethod
    def for_ppo(cls, observation_size: int, action_count: int, **options: Any) -> "Policy":
        """The small network that `PPO`'s defaults suit. It takes observations in any units."""
        sizes: dict[str, Any] = {"observation_size": observation_size, "action_count": action_count}
        usual = arguments_of(read("ppo_policy_config", abi.foresim_policy_config))
        return cls(**usual | sizes | options)

    def set_action_bounds(self, low: ArrayLike, high: ArrayLike) -> None:
        """Make a continuous policy that has a scaling act from `low` to `high`, [action_count]."""
        lows = exact("low", low, np.float32, [None])
        highs = exact("high", high, np.float32, lows.shape)
        with self._changing_weights():
            call("policy_set_action_bounds", self, lows, highs, lows.size)

    @property
    def config(self) -> dict[str, Any]:
        """The arguments that make a policy of this shape."""
        with self._lock:
            return arguments_of(read("policy_get_config", abi.foresim_policy_config, self))

    @property
    def imagination(self) -> Imagination:
        """The policy's own module, whose weights it shares."""
        return Imagination.__new__(Imagination)._create("policy_imagination", self, model=self)

    def agents(
        self, slots: int = 1, temperature: float | None = None, shuffle: bool = False
    ) -> "Agents":
        """A batch of agents that act with this policy."""
        return Agents(self, slots, temperature, shuffle)

    def evaluate(
        self, env: Batch, episodes: int = 1000, seed: int = 0, temperature: float | None = None
    ) -> float:
        """The share of successes in at least so many episodes, on seeds that no `Run` trains on."""
        check_fit(self.config, env)
        agents = self.agents(env.shape.slots, temperature)
        rounds = range(-(-max(episodes, 1) // env.shape.slots))
        outcomes = []
        for derived in ((fold_seed(seed) << 64 | i) + (1 << 128) for i in rounds):
            env.reset(derived)
            agents.reset(derived)
            outcomes.append(agents.play(env))
        return success_rate(outcomes)


def check_fit(config: dict[str, Any], env: Batch) -> None:
    if (config["layout"], env.shape.layout) == (LAYOUT, BATCH_LAYOUT):
        raise ArgumentError(
            "the policy takes raw observations, which a GymBatch scales: use foresim.gym.evaluate"
        )
    for name in ("observation_size", "goal_size", "action_count", "continuous"):
        if config[name] != getattr(env.shape, name):
            raise ArgumentError(
                f"the policy's {name} is {config[name]}, but env's is {getattr(env.shape, name)}"
            )
    own, given = config["image"], env.shape.image
    if own and given and own != tuple(given):
        raise ArgumentError(f"the policy's image is {own}, but env's is {given}")


def for_actions(config: dict[str, Any], function: str) -> str:
    return f"{function}_continuous" if config["continuous"] else function


def actions_shape(config: dict[str, Any], slots: int) -> tuple[int, ...]:
    width = config["action_count"] if config["continuous"] else len(config["branches"])
    return (slots, width) if width else (slots,)


def step_arrays(
    config: dict[str, Any], slots: int, observations: ArrayLike, masks: ArrayLike | None
) -> list[Any]:
    """The buffers of an act call, each followed by its length. The last is for the actions."""
    seen = exact("observations", observations, np.float32, [slots, config["observation_size"]])
    if config["continuous"]:
        if masks is not None and np.any(np.any(masks, -1) != np.all(masks, -1)):
            raise ArgumentError("a continuous policy cannot mask some of its controls")
        controls = np.empty((slots, config["action_count"]), np.float32)
        return [seen, seen.size, controls, controls.size]
    allowed = None if masks is None else flags("masks", masks, [slots, config["action_count"]])
    actions = np.empty(actions_shape(config, slots), np.int32)
    return [seen, seen.size, allowed, 0 if allowed is None else allowed.size, actions, actions.size]


class Chart(NamedTuple):
    """What a mapper has in mind. The arrays are [row, column], and it starts in their middle."""

    ground: Array  # 0 on free cells, 1 on blocked ones, and -1 on the unseen.
    objects: Array  # The class of an object that it believes in, or -1.
    heat: Array  # The chance that success lies at or beyond each place; else 0.
    route: Array  # True on the cells of its plan.
    pose: Array  # Its column, its row, and radians from +row toward +column.


class Agents(Handle):
    """The memory of a batch of agents. A `temperature` of 0 always takes the best action.

    `shuffle` is a control, which deals a mapper's imagined chances out at random.
    """

    _kind = "agents"

    def __init__(
        self,
        policy: Policy,
        slots: int = 1,
        temperature: float | None = None,
        shuffle: bool = False,
    ) -> None:
        expect("policy", policy, Policy)
        self.policy, self.slots, self.temperature, self.shuffle = (
            policy,
            slots,
            temperature,
            shuffle,
        )
        self._config = policy.config
        self._spaces = Spaces.of(self._config)
        struct = settings(
            abi.foresim_agents_config, slots=slots, temperature=temperature, shuffle=shuffle
        )
        self._create("agents_create", policy, struct, model=policy)

    def reset(self, seed: int = 0, slot: int | None = None) -> None:
        """Begin an episode in one slot or all: forget everything, and draw actions from `seed`."""
        call("agents_reset", self, abi.FORESIM_ALL_SLOTS if slot is None else slot, fold_seed(seed))

    def act(self, observations: Any, masks: ArrayLike | None = None) -> Array:
        """As `choose`. A policy from Gymnasium takes and gives its environment's own values.

        Those observations are a batch as a vector environment gives it, or a list of single ones.
        """
        if (spaces := self._spaces) is None:
            return self.choose(observations, masks)
        flat = spaces.flatten(observations, self.slots)
        return spaces.actions_from(
            self.choose(flat, spaces.masks_in(observations, self.slots) if masks is None else masks)
        )

    def choose(self, observations: ArrayLike, masks: ArrayLike | None = None) -> Array:
        """An action for each slot's flat observation; `NO_ACTION` where its mask allows none.

        Multi-discrete actions are [slots, branches]. Continuous ones are [slots, action_count], and
        ignore the masks.
        """
        arrays = step_arrays(self._config, self.slots, observations, masks)
        call(for_actions(self._config, "agents_act"), self, *arrays)
        actions: Array = arrays[-2]
        return actions

    def play(self, env: Batch) -> Array:
        """Play each slot's episode to its end, and return the `Outcome`s."""
        check_fit(self._config, env)
        if isinstance(env, Env):
            call("evaluate", self, env)
            return env.outcomes()
        while (outcomes := env.step(self.act(*env.observe()))[1]).min() == Outcome.RUNNING:
            pass
        return outcomes

    def _read(self, what: int, size: str) -> Array:
        values = np.empty((self.slots, self._config[size]), np.float32)
        for slot, row in enumerate(values):
            call("agents_read", self, slot, what, row, row.size)
        return values

    def states(self) -> Array:
        """The recurrent states after the latest action, [slots, state_size]."""
        return self._read(abi.FORESIM_AGENT_STATE, "state_size")

    def imagined(self) -> Array:
        """The sub-goal that each agent imagined at its first step, [slots, state_size]."""
        return self._read(abi.FORESIM_AGENT_IMAGINED, "state_size")

    def set_imagined(self, imagined: ArrayLike) -> None:
        """Give agents that were just reset their sub-goals, in place of what they would imagine."""
        array = exact("imagined", imagined, np.float32, [self.slots, self._config["state_size"]])
        for slot, row in enumerate(array):
            call("agents_set_imagined", self, slot, row, row.size)

    def logits(self) -> Array:
        """The latest scores, before masks and temperature, [slots, action_count]."""
        return self._read(abi.FORESIM_AGENT_LOGITS, "action_count")

    def chart(self, slot: int = 0) -> Chart:
        """A mapper's map, imagination and plan, as of its latest action."""
        side = self._config["map_size"]
        layers = [*np.empty((4, side, side), np.float32), np.empty(3, np.float32)]
        with self._lock:
            for what, values in enumerate(layers, abi.FORESIM_AGENT_GROUND):
                call("agents_read", self, slot, what, values, values.size)
        ground, objects, heat, route, pose = layers
        return Chart(ground.astype(np.int8), objects.astype(np.int16), heat, route > 0, pose)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            snapshots = np.empty((self.slots, ask("agents_snapshot_size", self)), np.uint8)
            for slot, snapshot in enumerate(snapshots):
                call("agents_get_snapshot", self, slot, snapshot, snapshot.size)
        return Agents, (self.policy, self.slots, self.temperature, self.shuffle), snapshots

    def __setstate__(self, snapshots: Array) -> None:
        for slot, snapshot in enumerate(snapshots):
            call("agents_set_snapshot", self, slot, snapshot, snapshot.size)
