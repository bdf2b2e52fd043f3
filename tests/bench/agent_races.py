"""The ForeSIM agent against ONNX Runtime and PyTorch."""

import ctypes
import itertools
import json
from ctypes import c_float, c_size_t, c_uint32, c_uint64, c_void_p

import numpy as np
import raw_api as api
import safetensors.numpy
import safetensors.torch
import torch
from onnx_graph import Graph
from timing import Array, Row, Work, fastest, race, require_same
from torch_agent import Agent, loss_of

INPUTS, ACTIONS = 154, 6
READ_IMAGINED, READ_LOGITS = 1, 2
WARM_UP_BATCHES = 300


class Training:
    """A run at the default settings, far enough on that its episodes are of the usual length."""

    def __init__(self, context: c_void_p, **sizes: int) -> None:
        network = api.config("policy_config", **sizes)
        self.state_size = network.state_size
        self.settings = api.config("actor_critic_config")
        self.slots = self.settings.slots
        rooms = [api.create("room_generate", context, i % 4, c_uint64(i)) for i in range(80)]
        self.env = api.env_over(
            context, rooms, slots=self.slots, max_steps=30, mirror=1, rearrange=1
        )
        self.policy = api.create("policy_create", context, network)
        self.trainer = api.create("trainer_create_actor_critic", self.policy, self.settings)
        self.seeds = itertools.count()
        for _ in range(WARM_UP_BATCHES):
            self.update()

    def update(self) -> None:
        api.call("env_reset", self.env, api.ALL_SLOTS, c_uint64(next(self.seeds)))
        api.call("trainer_collect", self.trainer, self.env)
        api.call("trainer_backward", self.trainer)
        api.call("trainer_apply", self.trainer, c_float(0.006))

    def steps(self) -> int:
        return int(api.read("trainer_get_progress", "progress", self.trainer).steps)

    def first_views(self) -> Array:
        views = np.zeros((self.slots, INPUTS), np.float32)
        api.call("env_reset", self.env, api.ALL_SLOTS, c_uint64(next(self.seeds)))
        api.call("env_observe", self.env, views, None, c_size_t(0))
        return views


def onnx_lstm(graph: Graph, w: dict[str, Array], x: str, native: bool) -> tuple[str, str]:
    def in_onnx_order(name: str) -> Array:
        i, f, g, o = np.split(w[f"lstm.{name}_l0"], 4)
        return np.concatenate([i, o, f, g])

    size = w["lstm.weight_hh_l0"].shape[1]
    input_weight, state_weight = in_onnx_order("weight_ih"), in_onnx_order("weight_hh")
    biases = in_onnx_order("bias_ih"), in_onnx_order("bias_hh")
    if native:
        sequence = graph.add("Unsqueeze", x, np.array([0]))
        parameters = input_weight[None], state_weight[None], np.concatenate(biases)[None]
        _, hidden, cell = graph.add_many(
            3, "LSTM", sequence, *parameters, "", "hidden", "cell", hidden_size=size
        )
        return graph.add("Squeeze", hidden, np.array([0])), cell
    gates = graph.add("Gemm", x, input_weight, biases[0] + biases[1], transB=1)
    gates = graph.add("Gemm", "hidden", state_weight, gates, transB=1)
    squashed, g = graph.add_many(2, "Split", gates, np.array([3 * size, size]), axis=1)
    i, o, f = graph.add_many(3, "Split", graph.add("Sigmoid", squashed), axis=1)
    cell = graph.add("Add", graph.add("Mul", f, "cell"), graph.add("Mul", i, graph.add("Tanh", g)))
    return graph.add("Mul", o, graph.add("Tanh", cell)), cell


def onnx_step(
    w: dict[str, Array], view: Array, imagined: Array, native: bool
) -> tuple[Work, list[Array]]:
    """As ours, it multiplies the imagined state just once. It is spared the mask and the draw."""
    zeros = np.zeros((1, 1, imagined.size) if native else (1, imagined.size), np.float32)
    graph = Graph({"view": view[None], "hidden": zeros, "cell": zeros})
    encoded = graph.add("Gemm", "view", w["encoder.weight"], w["encoder.bias"], transB=1)
    hidden, cell = onnx_lstm(graph, w, graph.add("Relu", encoded), native)
    bias = w["head.bias"] + w["foresight.weight"] @ (w["foresight.scale"] * imagined)
    head = graph.add("Relu", graph.add("Gemm", hidden, w["head.weight"], bias, transB=1))
    logits = graph.add("Gemm", head, w["actor.weight"], w["actor.bias"], transB=1)
    return graph.compile([logits, hidden, cell])


def race_step(training: Training) -> list[Row]:
    agent = api.create("agents_create", training.policy, api.config("agents_config"))
    views = training.first_views()
    view = views[np.argsort(np.count_nonzero(views, axis=1))[len(views) // 2]]  # We skip zeros.
    ours = api.prepare("agents_act", agent, view, np.ones(ACTIONS, np.uint8), np.zeros(1, np.int32))
    api.check(ours())
    logits, imagined = np.zeros(ACTIONS, np.float32), np.zeros(training.state_size, np.float32)
    api.call("agents_read", agent, 0, READ_LOGITS, logits)
    api.call("agents_read", agent, 0, READ_IMAGINED, imagined)

    weights = safetensors.numpy.load(api.saved("policy", training.policy))
    rivals: dict[str, Work] = {"ours": ours}
    for native in (True, False):
        rivals[f"peer {native}"], outputs = onnx_step(weights, view, imagined, native)
        require_same("a policy step", logits, outputs[0])
    times = race(rivals)
    api.check(ours())
    work = f"Policy step, LSTM of {training.state_size}"
    return [Row(work, "ONNX Runtime", times["ours"], fastest(times, "peer"))]


def play_script(training: Training, views: Array, rewards: Array) -> Array:
    """Tape episodes of one length, from [steps][slots] arrays, and return their actions."""
    actions = np.zeros((len(views) + 1, training.slots), np.int32)
    running = ctypes.byref(c_uint32())
    for step, view in enumerate([*views, views[0]]):
        api.call("trainer_act", training.trainer, view, None, c_size_t(0), actions[step], running)
        if step < len(views):
            outcomes = np.full(training.slots, step + 1 == len(views), np.uint8)
            api.call("trainer_record", training.trainer, api.pointer(rewards[step]), outcomes)
    return actions[:-1]


def require_same_gradient(training: Training, model: bytes, peer: Agent) -> None:
    ours = np.zeros(api.core.foresim_policy_weight_count(training.policy), np.float32)
    api.call("trainer_backward", training.trainer)
    api.call("trainer_get_gradient", training.trainer, ours)
    header = json.loads(model[8 : 8 + int.from_bytes(model[:8], "little")])
    parameters = dict(peer.named_parameters())
    for name in filter(parameters.__contains__, header):
        part, ours = np.split(ours, [parameters[name].numel()])
        gradient = parameters[name].grad
        if gradient is not None:  # The imaginer learns apart.
            require_same(f"the gradient of {name}", part, gradient.numpy().T, 2e-3)


def race_training(training: Training) -> list[Row]:
    """The peer gets a full rectangle of steps: no padding, no acting, no world, no optimiser."""
    before = training.steps()
    training.update()
    length = round((training.steps() - before) / training.slots)
    views = np.stack([training.first_views() for _ in range(length)])
    rewards = np.full((length, training.slots), -0.01, np.float32)
    rewards[-1] = 5

    model = api.saved("policy", training.policy)
    peer = Agent(safetensors.torch.load(model))
    actions = play_script(training, views, rewards).astype(np.int64)
    batch = [torch.from_numpy(a).transpose(0, 1).contiguous() for a in (views, actions, rewards)]
    steps_done = 0

    def theirs() -> None:
        nonlocal steps_done
        peer.zero_grad()
        torch.autograd.backward(loss_of(peer, batch[0], batch[1], batch[2], training.settings))
        steps_done += rewards.size

    theirs()
    require_same_gradient(training, model, peer)
    times = race(
        {"ours": training.update, "theirs": theirs},
        {"ours": training.steps, "theirs": lambda: steps_done},
    )
    peer_name = "PyTorch, forward and backward"
    work = f"Training loop, LSTM of {training.state_size}"
    return [Row(work, peer_name, times["ours"], times["theirs"])]
