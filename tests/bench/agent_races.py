"""The ForeSIM agent against ONNX Runtime, PyTorch, and the foresim command."""

import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx_graph import Graph
from timing import Array, Row, Work, bound, fastest, race, race_tails, require_same

import foresim
from foresim.torch import Agent

WARM_UP_BATCHES = 300
LOOP_STEPS = 300_000
LOOP_ROUNDS = 7


class Training:
    """A run at the default settings, far enough on that its episodes are of the usual length."""

    def __init__(self, pixels: bool = False, **sizes: Any) -> None:
        rooms, self.pixels = foresim.generate_rooms(80), pixels
        recipe = foresim.Recipe.preset(sensor="rgb" if pixels else "detector")
        self.env = foresim.Env.objectnav(rooms, recipe.slots, training=True, sensor=recipe.sensor)
        self.policy = foresim.Policy.for_env(self.env, **sizes)
        self.trainer = foresim.Trainer.actor_critic(self.policy, self.env)
        self.state_size, self.slots = self.policy.config["state_size"], self.env.shape.slots
        self.seeds = itertools.count()
        for _ in range(WARM_UP_BATCHES):
            self.update()

    def update(self) -> None:
        self.env.reset(next(self.seeds))
        self.trainer.collect(self.env)
        self.trainer.backward()
        self.trainer.apply(self.trainer.peak_rate)

    def steps(self) -> int:
        return self.trainer.progress.steps

    def first_views(self) -> Array:
        self.env.reset(next(self.seeds))
        return self.env.observe()[0]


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


def onnx_graph_of(
    w: dict[str, Array], views: Array, imagined: Array, native: bool
) -> tuple[Graph, list[str]]:
    """As ours, it multiplies the imagined state just once. It is spared the mask and the draw."""
    zeros = np.zeros((1, *imagined.shape) if native else imagined.shape, np.float32)
    graph = Graph({"view": views, "hidden": zeros, "cell": zeros})
    encoded = graph.add("Gemm", "view", w["encoder.weight"], w["encoder.bias"], transB=1)
    hidden, cell = onnx_lstm(graph, w, graph.add("Relu", encoded), native)
    bias = w["head.bias"] + (w["foresight.scale"] * imagined) @ w["foresight.weight"].T
    head = graph.add("Relu", graph.add("Gemm", hidden, w["head.weight"], bias, transB=1))
    logits = graph.add("Gemm", head, w["actor.weight"], w["actor.bias"], transB=1)
    return graph, [logits, hidden, cell]


def steppers(training: Training, batch: int) -> dict[str, Work]:
    agents = training.policy.agents(batch)
    views = np.concatenate([training.first_views() for _ in range(2)])[:256]
    if batch == 1:  # We skip zeros, so the view must have the usual number of them.
        views = views[np.argsort(np.count_nonzero(views, axis=1))[len(views) // 2]][None]
    masks, actions = (
        np.ones((batch, training.env.shape.action_count), np.uint8),
        np.zeros(batch, np.int32),
    )
    rivals = {
        "ours": bound("agents_act", agents, views, views.size, masks, masks.size, actions, batch)
    }
    for native in (True, False):
        graph, outputs = onnx_graph_of(
            training.policy.state_dict(), views, agents.imagined(), native
        )
        rivals[f"peer {native}"], results = graph.compile(outputs)
        require_same("a policy step", agents.logits(), results[0])
    return rivals


def race_step(training: Training, batch: int) -> list[Row]:
    rivals = steppers(training, batch)
    times = race(rivals)
    work = f"Policy step, LSTM of {training.state_size}, batch {batch}"
    rows = [Row(work, "ONNX Runtime", times["ours"], fastest(times, "peer"))]
    if batch == 1:
        tails = race_tails(rivals)
        rows.append(
            Row("  its 99.9th percentile", "ONNX Runtime", tails["ours"], fastest(tails, "peer"))
        )
    return rows


def play_script(trainer: foresim.Trainer, views: Array, rewards: Array) -> Array:
    """Tape episodes of one length, from [steps][slots] arrays, and return their actions."""
    actions = []
    for step, view in enumerate(views):
        actions.append(trainer.act(view))
        trainer.record(rewards[step], np.full(len(view), step + 1 == len(views)))
    trainer.act(views[0])
    return np.array(actions, np.int64)


def loss_of(agent: Agent, batch: list[torch.Tensor], c: dict[str, Any]) -> torch.Tensor:
    """For episodes that all end at their last step, with the settings of our trainer."""
    observations, actions, rewards = batch
    logits, values = agent(observations)
    with torch.no_grad():
        errors = rewards + c["discount"] * torch.nn.functional.pad(values[:, 1:], (0, 1)) - values
        steps = torch.arange(errors.shape[1])
        decays = ((c["discount"] * c["trace_decay"]) ** (steps[:, None] - steps).abs()).tril()
        advantages = errors @ decays
        returns = values + advantages
    logs = logits.log_softmax(-1)
    losses = (
        -advantages * logs.gather(-1, actions[..., None])[..., 0]
        + c["entropy_weight"] * (logs.exp() * logs).sum(-1)
        + c["value_weight"] * (values - returns) ** 2 / 2
    )
    return losses.sum(1).mean()


def require_same_gradient(training: Training, peer: Agent) -> None:
    """Loaded as a policy's weights, our flat gradient comes out under its names."""
    training.trainer.backward()
    holder = foresim.Policy(**training.policy.config)
    holder.weights = training.trainer.gradient
    ours = holder.state_dict()
    for name, parameter in peer.named_parameters():
        if parameter.grad is not None:  # The imaginer learns apart.
            require_same(f"the gradient of {name}", ours[name], parameter.grad.numpy(), 2e-3)


def race_training(training: Training) -> list[Row]:
    """The peer gets a full rectangle of steps: no padding, no acting, no world, no optimiser."""
    before = training.steps()
    training.update()
    length = round((training.steps() - before) / training.slots)
    views = np.stack([training.first_views() for _ in range(length)])
    rewards = np.full((length, training.slots), -0.01, np.float32)
    rewards[-1] = 5

    peer = Agent(training.policy)
    actions = play_script(training.trainer, views, rewards)
    batch = [torch.from_numpy(a).transpose(0, 1).contiguous() for a in (views, actions, rewards)]
    steps_done = 0

    def theirs() -> None:
        nonlocal steps_done
        peer.zero_grad()
        torch.autograd.backward(loss_of(peer, batch, training.trainer.config))
        steps_done += rewards.size

    theirs()
    require_same_gradient(training, peer)
    times = race(
        {"ours": training.update, "theirs": theirs},
        {"ours": training.steps, "theirs": lambda: steps_done},
    )
    work = "Training loop, " + ("pixels" if training.pixels else f"LSTM of {training.state_size}")
    return [Row(work, "PyTorch, forward and backward", times["ours"], times["theirs"])]


def race_driver(driver: Path) -> list[Row]:
    """The same run, to the same bits, from Python and from C."""
    recipe = foresim.Recipe.preset(steps=LOOP_STEPS)
    curriculum = foresim.Curriculum(recipe)
    ours, theirs = [], []
    for _ in range(LOOP_ROUNDS):
        policy = curriculum.policy()
        trainer = foresim.Trainer.from_recipe(policy, recipe)
        started = time.perf_counter()
        with foresim.Run(trainer, recipe.steps, progress=False) as run:
            for _ in run:
                curriculum.collect(trainer)
                trainer.backward()
                run.apply()
        ours.append((time.perf_counter() - started) / trainer.progress.steps)

        with tempfile.TemporaryDirectory() as folder:
            command = [
                driver,
                "train",
                "agent",
                "--steps",
                LOOP_STEPS,
                "--threads",
                1,
                "--json",
                "--out",
                f"{folder}/model",
            ]
            done = subprocess.run([str(word) for word in command], capture_output=True, check=True)
            require_same(
                "the weights", policy.weights, foresim.Policy.load(f"{folder}/model").weights, 0
            )
        summary = json.loads(done.stdout)["summary"]
        theirs.append(summary["seconds"] / summary["steps"])
    return [Row("Training loop, driven from Python", "the foresim command", ours, theirs)]


def report_rendering(size: int = 64, slots: int = 256) -> str:
    data = os.environ.get("FORESIM_DATA")
    rooms = foresim.read_rooms(Path(data) / "ithor/rooms") if data else foresim.generate_rooms()
    env = foresim.Env.objectnav(rooms, slots, training=True)
    env.reset(0)
    seconds = statistics.median(race({"ours": lambda: env.render(size=size)})["ours"])
    return f"Rendering colour, depth and labels at {size}x{size}: {slots / seconds:,.0f} frames/s"
