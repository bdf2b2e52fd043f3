"""The Value Iteration Network against ONNX Runtime and PyTorch."""

from ctypes import c_float, c_uint64, c_void_p

import numpy as np
import raw_api as api
import safetensors.numpy
import torch
from onnx_graph import Graph
from timing import Array, Row, Work, race, require_same
from torch.nn import functional

BATCH = 16
RATE = 0.003


class Problems:
    """A planner with the paper's K for this size, and generated maps in both sides' layouts."""

    def __init__(self, context: c_void_p, size: int, count: int) -> None:
        self.iterations = size * 9 // 7
        settings = api.config("vin_config", iterations=self.iterations)
        self.planner = api.create("planner_create_vin", context, settings)
        self.weights = safetensors.numpy.load(api.saved("planner", self.planner))

        shape = api.config("gridworld_config", width=size, height=size)
        world = api.create("gridworld_create", context, shape)
        self.obstacles = np.zeros((count, size, size), np.uint8)
        self.move_sets = np.zeros_like(self.obstacles)
        self.goals = np.zeros((count, 2), np.int32)
        start = api.pointer(np.zeros(2, np.int32))
        for i in range(count):
            goal = api.pointer(self.goals[i])
            api.call("gridworld_generate", world, c_uint64(i), self.obstacles[i], goal, start)
            api.call("gridworld_expert", world, self.move_sets[i])
        self.images = np.zeros((count, 2, size, size), np.float32)
        self.images[:, 0] = self.obstacles
        self.images[np.arange(count), 1, self.goals[:, 1], self.goals[:, 0]] = 10


def onnx_vin(problems: Problems, folded: bool) -> tuple[Work, list[Array]]:
    """As the network is usually written, or with our algebra: h and r folded, Q0 found once."""
    w = problems.weights
    graph = Graph({"image": problems.images})
    same = [1, 1, 1, 1]
    if folded:
        r = w["r.weight"].reshape(1, -1)
        kernel = (r @ w["h.weight"].reshape(r.size, -1)).reshape(1, 2, 3, 3)
        reward = graph.add("Conv", "image", kernel, r @ w["h.bias"], pads=same)
    else:
        hidden = graph.add("Conv", "image", w["h.weight"], w["h.bias"], pads=same)
        reward = graph.add("Conv", hidden, w["r.weight"])
    q = first_q = graph.add("Conv", reward, w["q.weight"], pads=same)
    for _ in range(problems.iterations):
        value = graph.add("ReduceMax", q, axes=[1])
        if folded:
            q = graph.add("Add", graph.add("Conv", value, w["w"], pads=same), first_q)
        else:
            both = np.concatenate([w["q.weight"], w["w"]], axis=1)
            q = graph.add("Conv", graph.add("Concat", reward, value, axis=1), both, pads=same)
    return graph.compile([graph.add("Conv", q, w["fc.weight"][:, :, None, None])])


def race_forward(context: c_void_p, size: int) -> list[Row]:
    problems = Problems(context, size, 1)
    plan = api.create("plan_create", problems.planner, size, size)
    logits = np.zeros((8, size, size), np.float32)
    calls = [
        api.prepare("plan_set_map", plan, problems.obstacles),
        api.prepare("plan_set_goals", plan, problems.goals),
        api.prepare("plan_solve", plan),
        api.prepare("plan_logits", plan, logits),
    ]

    def ours() -> None:
        for call in calls:
            api.check(call())

    ours()
    rivals: dict[str, Work] = {"ours": ours}
    for peer, folded in [("ONNX Runtime, as published", False), ("ONNX Runtime, folded", True)]:
        rivals[peer], outputs = onnx_vin(problems, folded)
        require_same(peer, logits, outputs[0])
    times = race(rivals)
    work = f"VIN forward, {size}x{size}"
    return [Row(work, peer, times["ours"], times[peer]) for peer in rivals if peer != "ours"]


def torch_loss(w: dict[str, torch.Tensor], problems: Problems) -> torch.Tensor:
    """With our algebra and our loss."""
    r = w["r.weight"].reshape(1, -1)
    kernel = (r @ w["h.weight"].flatten(1)).reshape(1, 2, 3, 3)
    images = torch.from_numpy(problems.images)
    reward = functional.conv2d(images, kernel, r @ w["h.bias"], padding=1)
    q = first_q = functional.conv2d(reward, w["q.weight"], padding=1)
    for _ in range(problems.iterations):
        q = first_q + functional.conv2d(q.amax(1, keepdim=True), w["w"], padding=1)
    logits = functional.conv2d(q, w["fc.weight"][:, :, None, None])

    move_sets = torch.from_numpy(problems.move_sets)
    refused = (move_sets[:, None] >> torch.arange(8)[:, None, None]) & 1 == 0
    losses = logits.logsumexp(1) - logits.masked_fill(refused, -1e30).logsumexp(1)
    return losses[move_sets != 0].mean()


def race_training(context: c_void_p, size: int) -> list[Row]:
    problems = Problems(context, size, BATCH)
    shape = api.config("imitation_config", width=size, height=size)
    trainer = api.create("trainer_create_imitation", problems.planner, shape)
    imitate = api.prepare(
        "trainer_imitate", trainer, problems.obstacles, problems.goals, problems.move_sets
    )
    apply = api.prepare("trainer_apply", trainer, c_float(RATE))
    weights = {name: torch.tensor(w, requires_grad=True) for name, w in problems.weights.items()}
    optimiser = torch.optim.Adam(weights.values(), RATE, fused=True)

    def ours() -> None:
        api.check(imitate())
        api.check(apply())

    def theirs() -> None:
        optimiser.zero_grad()
        torch.autograd.backward(torch_loss(weights, problems))
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()

    for _ in range(5):
        ours()
        theirs()
    api.check(imitate())
    loss = api.read("trainer_get_progress", "progress", trainer).loss
    peer_loss = torch_loss(weights, problems).detach().numpy()
    require_same("the loss after five updates", np.array(loss), peer_loss, 1e-3)

    times = race({"ours": ours, "theirs": theirs})
    work = f"VIN update, {BATCH} maps of {size}x{size}"
    return [Row(work, "PyTorch, folded", times["ours"], times["theirs"])]
