"""The Value Iteration Network against ONNX Runtime and PyTorch."""

import statistics

import numpy as np
import torch
from instruction_sets import in_use, peak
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


def onnx_vin(problems: Problems) -> tuple[Work, list[Array]]:
    """With our algebra: h and r folded, and Q0 found once."""
    w, graph, same = problems.weights, Graph({"image": problems.images}), [1, 1, 1, 1]
    r = w["r.weight"].reshape(1, -1)
    kernel = (r @ w["h.weight"].reshape(r.size, -1)).reshape(1, 2, 3, 3)
    reward = graph.add("Conv", "image", kernel, r @ w["h.bias"], pads=same)
    q = first_q = graph.add("Conv", reward, w["q.weight"], pads=same)
    for _ in range(problems.iterations):
        value = graph.add("ReduceMax", q, axes=[1])
        q = graph.add("Add", graph.add("Conv", value, w["w"], pads=same), first_q)
    return graph.compile([graph.add("Conv", q, w["fc.weight"][:, :, None, None])])


def torch_logits(w: dict[str, torch.Tensor], problems: Problems) -> torch.Tensor:
    """Likewise."""
    r = w["r.weight"].reshape(1, -1)
    kernel = (r @ w["h.weight"].flatten(1)).reshape(1, 2, 3, 3)
    images = torch.from_numpy(problems.images)
    reward = functional.conv2d(images, kernel, r @ w["h.bias"], padding=1)
    q = first_q = functional.conv2d(reward, w["q.weight"], padding=1)
    for _ in range(problems.iterations):
        q = first_q + functional.conv2d(q.amax(1, keepdim=True), w["w"], padding=1)
    return functional.conv2d(q, w["fc.weight"][:, :, None, None])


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
    weights = {name: torch.tensor(w) for name, w in problems.weights.items()}

    def ours() -> None:
        for call in calls:
            call()

    def in_torch() -> Array:
        with torch.inference_mode():
            return np.asarray(torch_logits(weights, problems))

    ours()
    in_onnx, outputs = onnx_vin(problems)
    require_same("ONNX Runtime's VIN", logits, outputs[0])
    require_same("PyTorch's VIN", logits, in_torch())
    times = race({"ours": ours, "ONNX Runtime": in_onnx, "PyTorch": in_torch})
    peer = min(["ONNX Runtime", "PyTorch"], key=lambda name: statistics.median(times[name]))

    channels = len(problems.weights["w"])
    products = size * size * (18 + channels * (9 * (problems.iterations + 1) + 8))

    def share(side: str) -> str:
        return f"{products / statistics.median(times[side]) / peak(in_use[side]):.0%} of peak"

    work = f"VIN forward, {size}x{size}, {share('ours')}"
    return [Row(work, f"{peer}, {share(peer)}", times["ours"], times[peer])]


def torch_loss(w: dict[str, torch.Tensor], problems: Problems) -> torch.Tensor:
    logits, move_sets = torch_logits(w, problems), torch.from_numpy(problems.move_sets)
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
    return [Row(work, "PyTorch", times["ours"], times["theirs"])]
