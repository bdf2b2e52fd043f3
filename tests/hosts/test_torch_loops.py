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
