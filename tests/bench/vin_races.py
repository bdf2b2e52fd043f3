"""The Value Iteration Network against ONNX Runtime and PyTorch."""

import numpy as np
import torch
from onnx_graph import Graph
from timing import Array, Row, Work, bound, race, require_same
from torch.nn import functional

import foresim

BATCH = 16
RATE = 0.003


class Problems:
    """A planner with the paper's K for this size, and generated maps in both sides' layouts."""

    def __init__(self, size: int, count: int) -> None:
        self.iterations = size * 9 // 7
        self.planner = foresim.Planner.vin(iterations=self.iterations)
        self.weights = self.planner.state_dict()
        self.obstacles, self.goals, _, self.move_sets = foresim.GridWorld(size).generate(
            range(count)
        )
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


def race_forward(size: int) -> list[Row]:
    problems = Problems(size, 1)
    plan = problems.planner.plan(problems.obstacles[0])
    logits = np.zeros((8, size, size), np.float32)
    calls = [
        bound("plan_set_map", plan, None, problems.obstacles, problems.obstacles.size),
        bound("plan_set_goals", plan, problems.goals.astype(float), 2),
        bound("plan_solve", plan, 0),
        bound("plan_logits", plan, logits, logits.size),
    ]

    def ours() -> None:
        for call in calls:
            call()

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


def race_training(size: int) -> list[Row]:
    problems = Problems(size, BATCH)
    trainer = foresim.Trainer.imitation(problems.planner, size)
    batch = problems.obstacles, problems.goals, problems.move_sets
    weights = {name: torch.tensor(w, requires_grad=True) for name, w in problems.weights.items()}
    optimiser = torch.optim.Adam(weights.values(), RATE, fused=True)

    def ours() -> None:
        trainer.imitate(*batch)
        trainer.apply(RATE)

    def theirs() -> None:
        optimiser.zero_grad()
        torch.autograd.backward(torch_loss(weights, problems))
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()

    for _ in range(5):
        ours()
        theirs()
    trainer.imitate(*batch)
    loss = trainer.progress.loss
    peer_loss = torch_loss(weights, problems).detach().numpy()
    require_same("the loss after five updates", np.array(loss), peer_loss, 1e-3)

    times = race({"ours": ours, "theirs": theirs})
    work = f"VIN update, {BATCH} maps of {size}x{size}"
    return [Row(work, "PyTorch, folded", times["ours"], times["theirs"])]
