"""One step of a policy as an ONNX model, which gives the actions of agents at a temperature of 0.

It takes `observation`, and gives `action` and `logits`. A policy with memory also takes `hidden`
and `cell`, and one with ForeSIM `subgoal` and `is_first`; each state comes back as `next_...`.
"""

import itertools
import math
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ._arrays import Array
from ._model import FilePath
from ._spaces import Spaces
from .errors import ArgumentError, UnsupportedError
from .policy import Policy, actions_shape

_OPSET, _IR_VERSION = 17, 8
_AGENTS = "agents"


class _Graph:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.inputs: list[Any] = []
        self.outputs: list[Any] = []

    def input(self, name: str, *sizes: int, kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, [_AGENTS, *sizes]))
        return name

    def output(self, name: str, value: str, *sizes: int, kind: int = TensorProto.FLOAT) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, kind, [_AGENTS, *sizes]))

    def add(self, op: str, *operands: str | Array, **attributes: Any) -> str:
        names = []
        for operand in operands:
            if not isinstance(operand, str):
                self.constants.append(numpy_helper.from_array(operand, f"c{len(self.constants)}"))
            names.append(operand if isinstance(operand, str) else self.constants[-1].name)
        result = f"{op.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [result], **attributes))
        return result

    def columns(self, x: str, start: int, end: int) -> str:
        return self.add("Slice", x, *np.array([[start], [end], [1]], np.int64))

    def times(self, x: str, matrix: str) -> str:
        return self.add("MatMul", x, self.weights[matrix].T)

    def dense(self, x: str, layer: str) -> str:
        return self.add("Add", self.times(x, f"{layer}.weight"), self.weights[f"{layer}.bias"])

    def clamp(self, x: str, low: Array, high: Array) -> str:
        return self.add("Min", self.add("Max", x, low), high)


def _scaled(graph: _Graph, observation: str) -> str:
    mean, scale, clip = (graph.weights[f"observation.{n}"] for n in ("mean", "scale", "clip"))
    return graph.clamp(graph.add("Mul", graph.add("Sub", observation, mean), scale), -clip, clip)


def _see(graph: _Graph, config: dict[str, Any], x: str) -> str:
    """The image's features, flattened with the filters last."""
    size, shifts = config["observation_size"], config["context_size"] + config["goal_size"]
    pixels = graph.columns(x, 0, math.prod(config["image"]))
    image = graph.add("Reshape", pixels, np.array([-1, *config["image"]], np.int64))
    planes = graph.add("Transpose", image, perm=[0, 3, 1, 2])
    for index, (_, kernel, stride, *pool) in enumerate(config["convolutions"]):
        weight, bias = (graph.weights[f"convolution{index}.{n}"] for n in ("weight", "bias"))
        pads = [kernel // 2 * config["padded"]] * 4
        planes = graph.add("Conv", planes, weight, bias, strides=[stride] * 2, pads=pads)
        if shifts:
            shift = graph.times(graph.columns(x, size - shifts, size), f"convolution{index}.goal")
            planes = graph.add(
                "Add", planes, graph.add("Unsqueeze", shift, np.array([2, 3], np.int64))
            )
        planes = graph.add("Relu", planes)
        if pool:
            planes = graph.add("MaxPool", planes, kernel_shape=pool * 2, strides=pool * 2)
    return graph.add("Flatten", graph.add("Transpose", planes, perm=[0, 2, 3, 1]))


def _encode(graph: _Graph, config: dict[str, Any], x: str) -> str:
    terms = [graph.times(_see(graph, config, x), "encoder.image")] if config["image"] else []
    start, end = math.prod(config["image"] or [0]), config["observation_size"]
    if start < end:
        terms.append(graph.times(graph.columns(x, start, end), "encoder.weight"))
    return graph.add("Sum", *terms, graph.weights["encoder.bias"])


def _remember(graph: _Graph, size: int, x: str) -> str:
    gates = graph.add(
        "Sum",
        graph.times(x, "lstm.weight_ih_l0"),
        graph.times(graph.input("hidden", size), "lstm.weight_hh_l0"),
        graph.weights["lstm.bias_ih_l0"] + graph.weights["lstm.bias_hh_l0"],
    )
    admit, keep, candidate, show = (
        graph.add(op, graph.columns(gates, index * size, (index + 1) * size))
        for index, op in enumerate(("Sigmoid", "Sigmoid", "Tanh", "Sigmoid"))
    )
    kept = graph.add("Mul", keep, graph.input("cell", size))
    cell = graph.add("Add", kept, graph.add("Mul", admit, candidate))
    hidden = graph.add("Mul", show, graph.add("Tanh", cell))
    graph.output("next_hidden", hidden, size)
    graph.output("next_cell", cell, size)
    return hidden


def _foresee(graph: _Graph, config: dict[str, Any], x: str, state: str) -> str:
    """The sub-goal's term in the head."""
    end, size = config["observation_size"], config["state_size"]
    if config["goal_size"]:
        state = graph.add("Concat", state, graph.columns(x, end - config["goal_size"], end), axis=1)
    code = graph.add("Relu", graph.dense(state, "imaginer.encode"))
    code = graph.dense(graph.dense(code, "imaginer.bottleneck"), "imaginer.decode")
    imagined = graph.dense(graph.add("Relu", code), "imaginer.output")
    earlier = graph.input("subgoal", size)
    is_first = graph.add(
        "Unsqueeze", graph.input("is_first", kind=TensorProto.BOOL), np.ones(1, np.int64)
    )
    subgoal = graph.add("Where", is_first, imagined, earlier)
    graph.output("next_subgoal", subgoal, size)
    scaled = graph.add("Mul", subgoal, graph.weights["foresight.scale"])
    return graph.times(scaled, "foresight.weight")


def _choose(graph: _Graph, config: dict[str, Any], logits: str, masks: bool) -> str:
    if masks:
        mask = graph.input("mask", config["action_count"], kind=TensorProto.BOOL)
        logits = graph.add("Where", mask, logits, np.array([-np.inf], np.float32))
    if not config["branches"]:
        return graph.add("ArgMax", logits, axis=1, keepdims=0)
    ends = itertools.pairwise([0, *itertools.accumulate(config["branches"])])
    choices = [graph.add("ArgMax", graph.columns(logits, *run), axis=1) for run in ends]
    return graph.add("Concat", *choices, axis=1)


def _steer(graph: _Graph, config: dict[str, Any], logits: str) -> str:
    if not config["scaling"]:
        return logits
    centre, unit, *bounds = (
        graph.weights[f"action.{n}"] for n in ("centre", "unit", "low", "high")
    )
    return graph.clamp(graph.add("Add", graph.add("Mul", logits, unit), centre), *bounds)


def export(policy: Policy, path: FilePath, masks: bool = False) -> None:
    """Write the model. It takes a `mask` with `masks`, or if its observations held one."""
    config, graph = policy.config, _Graph(policy.state_dict())
    if any(config[part] for part in ("vin_iterations", "map_size", "adaptation", "detections")):
        raise UnsupportedError("a VIN, a mapper, SAVN and ORG cannot be exported to ONNX")
    spaces = Spaces.of(config)
    masks = masks or bool(spaces and spaces.mask_parts)
    if masks and config["continuous"]:
        raise ArgumentError("a continuous policy takes no masks")
    activation = config["activation"].capitalize()

    x = graph.input("observation", config["observation_size"])
    x = _scaled(graph, x) if config["scaling"] else x
    features = graph.add(activation, _encode(graph, config, x))
    if config["reactive"]:
        features = graph.add(activation, graph.dense(features, "core"))
    else:
        features = _remember(graph, config["state_size"], features)
    if config["head_size"]:
        foresight = [_foresee(graph, config, x, features)] if config["imagine"] else []
        features = graph.add(
            activation, graph.add("Sum", graph.dense(features, "head"), *foresight)
        )
    logits = graph.dense(features, "actor")

    memory, graph.outputs = graph.outputs, []
    sizes = actions_shape(config, 0)[1:]
    if config["continuous"]:
        controls = _steer(graph, config, logits)
        if spaces and spaces.has_whole_actions:
            controls = graph.add("Round", controls)
        graph.output("action", controls, *sizes)
    else:
        choice = _choose(graph, config, logits, masks)
        if spaces and any(spaces.action_starts):
            choice = graph.add("Add", choice, np.array(spaces.action_starts, np.int64))
        graph.output("action", choice, *sizes, kind=TensorProto.INT64)
    graph.output("logits", logits, config["action_count"])

    outputs = graph.outputs + memory
    body = helper.make_graph(graph.nodes, "policy", graph.inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(
        body, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="libforesim"
    )
    helper.set_model_props(model, {k: config[k] for k in ("layout", "spaces") if k in config})
    onnx.save(model, path)
