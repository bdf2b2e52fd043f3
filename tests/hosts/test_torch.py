"""The PyTorch modules against plain PyTorch."""

import copy

import manual
import numpy as np
import pytest
import safetensors.torch
import torch
from paths import EXAMPLES
from torch.nn import functional

import foresim
from foresim.torch import VIN, Agent, FixedPointPlanner

SCRIPTS = manual.scripts(with_peers=True)


def plain_vin(w, inputs, iterations):
    hidden = functional.conv2d(inputs, w["h.weight"], w["h.bias"], padding=1)
    q = first = functional.conv2d(
        functional.conv2d(hidden, w["r.weight"]), w["q.weight"], padding=1
    )
    for _ in range(iterations):
        q = first + functional.conv2d(q.max(1, keepdim=True).values, w["w"], padding=1)
    return torch.einsum("mc,bchw->bmhw", w["fc.weight"], q)


def assert_same_gradients(ours, theirs, wrt):
    slopes = [torch.randn_like(output) for output in ours]
    gradients = []
    for outputs in (ours, theirs):
        terms = [
            (o * s)[mine.isfinite()].sum() for o, s, mine in zip(outputs, slopes, ours, strict=True)
        ]
        gradients.append(torch.autograd.grad(sum(terms), wrt))
    for mine, expected in zip(*gradients, strict=True):
        assert expected.abs().max() > 0
        torch.testing.assert_close(mine, expected, rtol=0, atol=2e-4 * expected.abs().max().item())


@pytest.mark.parametrize("seed", range(5))
def test_the_vin_has_pytorchs_outputs_and_gradients(seed):
    torch.manual_seed(seed)
    module = VIN(iterations=7, features=5, moves=[4, 8][seed % 2]).double()
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    inputs = torch.randn(3, 9, 6, 2, dtype=torch.float64).permute(0, 3, 1, 2).requires_grad_()
    ours, theirs = module(inputs), plain_vin(dict(module.named_parameters()), inputs, 7)
    copy.deepcopy(module)(torch.zeros(1, 2, 4, 4))
    module(torch.zeros(1, 2, 4, 4))  # Another size between the two passes must not matter.
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)
    assert_same_gradients([ours], [theirs], [inputs, *module.parameters()])


def plain_fixed_point(costs, goals, walls):
    far = 1e9

    def ahead(planes, dx, dy, fill):
        return functional.pad(planes, (1, 1, 1, 1), value=fill).roll((-dy, -dx), (-2, -1))[
            ..., 1:-1, 1:-1
        ]

    steps = []
    for move, (dx, dy) in enumerate(foresim.MOVES):
        barred = walls + ahead(walls, dx, dy, 1) + ahead(walls, dx, 0, 1) + ahead(walls, 0, dy, 1)
        rate = ahead(costs[:, 0], dx, dy, 1) if costs.shape[1] == 1 else costs[:, move]
        steps.append(torch.where(barred > 0, far, rate * np.hypot(dx, dy)))
    is_goal = torch.zeros_like(walls, dtype=torch.bool)
    is_goal[range(len(goals)), goals[:, 1], goals[:, 0]] = True
    to_go = torch.where(is_goal, 0, far).double()
    for _ in range(walls[0].numel()):
        q = torch.stack(
            [c + ahead(to_go, *step, far) for c, step in zip(steps, foresim.MOVES, strict=True)], 1
        )
        to_go = torch.where(is_goal, 0, q.min(1).values.clamp(max=far))
    return [torch.where(cost < far, -cost, -torch.inf) for cost in (to_go, q)]


@pytest.mark.parametrize("seed", range(6))
def test_the_fixed_point_planner_has_pytorchs_outputs_and_gradients(seed):
    torch.manual_seed(seed)
    costs = torch.randn(3, [1, 8][seed % 2], 7, 10, dtype=torch.float64).exp().requires_grad_()
    walls, goals = (torch.rand(3, 7, 10) < 0.2).double(), torch.tensor([[0, 0], [9, 3], [4, 6]])
    walls[range(3), goals[:, 1], goals[:, 0]] = 0
    ours, theirs = FixedPointPlanner()(costs, goals, walls), plain_fixed_point(costs, goals, walls)
    torch.testing.assert_close(ours, theirs, rtol=1e-5, atol=1e-5)
    assert_same_gradients(ours, theirs, [costs])


def test_a_vins_weights_go_both_ways(tmp_path):
    module = VIN.from_planner(foresim.Planner.vin(iterations=9, seed=1))
    with torch.no_grad():
        module.w += 0.01 * torch.randn_like(module.w)
    safetensors.torch.save_file(module.state_dict(), tmp_path / "vin", {"k": "9"})
    module.to_planner().save(tmp_path / "ours")
    [walls], [(x, y)], *_ = foresim.GridWorld(8).generate([0])
    inputs = torch.zeros(1, 2, 8, 8)
    inputs[0, 0], inputs[0, 1, y, x] = torch.from_numpy(walls), 10
    for name in ("vin", "ours"):
        plan = foresim.Planner.load(tmp_path / name).plan(walls)
        plan.route((x, y), (x, y))
        expected = plain_vin(safetensors.torch.load_file(tmp_path / name), inputs, 9)[0]
        np.testing.assert_allclose(plan.logits(), expected, atol=1e-5)
        np.testing.assert_allclose(plan.logits(), module(inputs)[0].detach(), atol=1e-6)


def test_a_vin_variant_keeps_each_tensor_in_its_place():
    planner = foresim.Planner.vin(iterations=3, coarse_iterations=2, transitions=1, symmetric=1)
    planner.weights = np.random.default_rng(0).normal(0, 0.1, planner.weights.size)
    inputs = torch.rand(1, 2, 6, 6)
    expected = foresim.Trainer.imitation(planner, 6).predict(inputs)
    np.testing.assert_array_equal(VIN.from_planner(planner)(inputs).detach(), expected)


@pytest.mark.parametrize(
    "shape",
    [
        {"observation_size": 9, "goal_size": 2},
        {"observation_size": 9, "imagine": False},
        {"observation_size": 20 * 17 * 3 + 5, "goal_size": 2, "image": (20, 17, 3)},
        {"observation_size": 7 * 7 * 2, "image": (7, 7, 2)},
        {"observation_size": 7 * 7 * 2 + 4, "image": (7, 7, 2), "context_size": 3},
        {"observation_size": 9, "reactive": True, "continuous": True},
        {
            "observation_size": 11 * 9 * 2 + 2,
            "goal_size": 2,
            "image": (11, 9, 2),
            "padded": True,
            "convolutions": [(5, 5, 1, 2), (4, 1, 1), (6, 3, 1, 3)],
        },
        {"observation_size": 4 * 5 + 4, "goal_size": 4, "detections": (4, 5, 0)},
        {
            "observation_size": 7 * 7 * 2 + 6 * (5 + 3) + 1 + 2 + 6,
            "goal_size": 6,
            "image": (7, 7, 2),
            "context_size": 2,
            "detections": (6, 5, 3),
            "node_hidden_size": 9,
            "node_size": 3,
            "graph_depth": 1,
        },
    ],
)
def test_an_agents_weights_go_both_ways(shape):
    torch.manual_seed(0)
    module = Agent(foresim.Policy(action_count=4, **shape))
    with torch.no_grad():
        for parameter in module.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    observations = torch.randn(3, 5, shape["observation_size"])
    policy = module.to_policy()
    agents = policy.agents(3)
    expected, _ = module(observations)
    assert torch.equal(Agent(policy)(observations)[0], expected)
    for step in range(5):
        agents.act(observations[:, step])
        np.testing.assert_allclose(agents.logits(), expected[:, step].detach(), atol=1e-4)


def test_a_network_learns_to_plan(python):
    assert int(python(EXAMPLES / "torch_planner.py").split()[-1].rstrip("%")) >= 97


def test_a_pytorch_agent_learns_with_foresight(python):
    lines = [line.split() for line in python(EXAMPLES / "torch_foresight.py").splitlines()]
    assert int(lines[-1][1].rstrip("%,")) > 85
    assert 0 < float(lines[-1][-1]) < 0.6


@pytest.mark.parametrize("page", SCRIPTS)
def test_the_manuals_code_runs(python, page):
    python("-c", SCRIPTS[page])
