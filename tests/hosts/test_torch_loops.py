"""The modules in what an ordinary PyTorch training loop does to them."""

import copy
import io

import pytest
import torch

import foresim
from foresim.torch import VIN, FixedPointPlanner

INPUTS = torch.linspace(0, 1, 120).reshape(2, 2, 5, 6)
GOALS = torch.tensor([[5, 1], [0, 4]])


def test_half_precision_costs_give_values_beyond_its_range():
    costs = torch.full((2, 1, 5, 6), 30_000, dtype=torch.half, requires_grad=True)
    values, _ = FixedPointPlanner()(costs, GOALS)
    assert values[0, 1, 0] == -150_000
    values[0, 1, 0].backward()
    assert costs.grad[0, 0, 1].tolist() == [0, -1, -1, -1, -1, -1]


def test_goals_given_as_row_and_column_are_refused_where_they_miss_the_map():
    with pytest.raises(foresim.ArgumentError, match="x under 6 and y under 5"):
        FixedPointPlanner()(torch.ones(2, 1, 5, 6), GOALS.flip(1))


def test_a_grad_scaler_backs_off_from_an_overflow():
    vin, scaler = VIN(iterations=3), torch.amp.GradScaler("cpu", 2.0**20)
    optimiser, first = torch.optim.SGD(vin.parameters(), 0.1), vin.fc.weight.clone()
    for _ in range(8):
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.half):
            loss = vin(INPUTS).half()[0, 0, 0, 0].float()
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
    assert scaler.get_scale() == 2**15
    assert vin.fc.weight.isfinite().all()
    assert not vin.fc.weight.equal(first)


def fixed_point_logits(costs):
    return FixedPointPlanner()(costs[:, :1], GOALS)[1]


MODULES = pytest.mark.parametrize("module", [VIN(iterations=3, seed=0), fixed_point_logits])


@MODULES
@pytest.mark.parametrize("bad", [torch.inf, -torch.inf, torch.nan])
@pytest.mark.parametrize("where", ["one input", "every input", "gradient"])
def test_a_grad_scaler_skips_a_step_that_is_not_finite_and_takes_the_next(module, bad, where):
    shift, scaler = torch.ones(2, 2, 5, 6, requires_grad=True), torch.amp.GradScaler("cpu", 8.0)
    optimiser = torch.optim.SGD([shift], 0.1)

    def step(inputs, weight):
        optimiser.zero_grad()
        scaler.scale(module(inputs + shift)[:, 0, 2, 2].sum() * weight).backward()
        scaler.step(optimiser)
        scaler.update()
        return scaler.get_scale(), bool((shift != 1).any())

    inputs = torch.full_like(INPUTS, bad) if where == "every input" else INPUTS.clone()
    if where == "one input":
        inputs[1, 0, 4, 4] = bad
    assert step(inputs, bad if where == "gradient" else 1) == (4, False)
    assert step(INPUTS, 1) == (4, True)


@MODULES
def test_an_infinite_input_spoils_only_its_own_map(module):
    inputs = INPUTS.clone()
    inputs[0, 0, 0, 0] = torch.inf
    logits = module(inputs)
    assert logits[0].isnan().all()
    assert logits[1].equal(module(INPUTS)[1])


@MODULES
def test_a_gradient_that_overflows_inside_is_no_error(module):
    inputs = (INPUTS + 1).requires_grad_()
    logits = module(inputs)
    wrt = [inputs, *module.parameters()] if isinstance(module, VIN) else [inputs]
    gradients = torch.autograd.grad(logits, wrt, torch.full_like(logits, 3e38))
    assert not all(gradient.isfinite().all() for gradient in gradients)


def test_a_weight_that_is_not_finite_gives_nan():
    vin = VIN(iterations=3)
    vin.w.data[0] = torch.inf
    logits = vin(INPUTS)
    logits.sum().backward()
    assert logits.isnan().all()
    assert vin.fc.weight.grad.isnan().all()


def test_no_gradient_passes_a_clamped_cost_or_a_cell_with_no_route():
    costs, walls = torch.ones(1, 1, 5, 6), torch.zeros(1, 5, 6)
    costs[0, 0, 1, 2], walls[0, 4, 4] = -3, 1
    values, _ = FixedPointPlanner()(costs.requires_grad_(), GOALS[:1], walls)
    values.square()[0, 1, 0].sqrt().backward()  # The square sends 0 x inf to the wall.
    assert costs.grad[0, 0, 1].tolist() == pytest.approx([0, 1, 0, 1, 1, 1])


def test_first_weights_follow_pytorchs_seed():
    torch.manual_seed(1)
    first, second = VIN(), VIN()
    torch.manual_seed(1)
    assert VIN().h.weight.equal(first.h.weight)
    assert not second.h.weight.equal(first.h.weight)
    assert VIN(seed=4).to_planner().to_bytes() == foresim.Planner.vin(seed=4).to_bytes()


def test_copies_saved_modules_and_frozen_ones_agree():
    vin, file = VIN(iterations=3), io.BytesIO()
    torch.save(vin, file)
    file.seek(0)
    with torch.inference_mode():
        expected = vin(INPUTS)
    for other in (copy.deepcopy(vin), torch.load(file, weights_only=False)):
        inputs = INPUTS.clone().requires_grad_()
        logits = other.requires_grad_(False)(inputs)
        logits.sum().backward()
        assert logits.equal(expected)
        assert inputs.grad.any()
