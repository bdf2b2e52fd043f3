"""Writing a small ONNX graph by hand, and running it as fast as ONNX Runtime can."""

import functools

import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper
from timing import Array, Work


def one_thread() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return options


class Graph:
    def __init__(self, inputs: dict[str, Array]) -> None:
        self.inputs = inputs
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def _name_of(self, operand: str | Array) -> str:
        if isinstance(operand, str):
            return operand
        self.constants.append(numpy_helper.from_array(operand, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def add_many(
        self, count: int, op: str, *operands: str | Array, **attributes: int | list[int]
    ) -> list[str]:
        outputs = [f"n{len(self.nodes)}_{i}" for i in range(count)]
        node = helper.make_node(op, [self._name_of(operand) for operand in operands], outputs)
        node.attribute.extend(helper.make_attribute(*pair) for pair in attributes.items())
        self.nodes.append(node)
        return outputs

    def add(self, op: str, *operands: str | Array, **attributes: int | list[int]) -> str:
        return self.add_many(1, op, *operands, **attributes)[0]

    def serialised(self, outputs: list[str]) -> bytes:
        graph = helper.make_graph(
            self.nodes,
            "peer",
            [
                helper.make_tensor_value_info(name, TensorProto.FLOAT, value.shape)
                for name, value in self.inputs.items()
            ],
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            self.constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())

    def compile(self, outputs: list[str]) -> tuple[Work, list[Array]]:
        """A call with its buffers bound in advance, the cheapest way in; and its outputs."""
        runtime = onnxruntime.InferenceSession(self.serialised(outputs), one_thread())
        results = runtime.run(outputs, self.inputs)
        binding = runtime.io_binding()
        for name, value in self.inputs.items():
            binding.bind_cpu_input(name, value)
        for name, result in zip(outputs, results, strict=True):
            binding.bind_ortvalue_output(name, onnxruntime.OrtValue.ortvalue_from_numpy(result))
        return functools.partial(runtime.run_with_iobinding, binding), results
