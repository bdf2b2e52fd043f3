"""The library's size without BLIS, and the time from a model file to the first action."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
from agent_races import onnx_graph_of
from onnx_graph import one_thread
from timing import Row, race

import foresim


def report_size(lean_build: Path) -> str:
    with tempfile.NamedTemporaryFile() as stripped:
        subprocess.run(["strip", "-o", stripped.name, lean_build / "lib/libforesim.so"], check=True)
        ours = Path(stripped.name).stat().st_size
    theirs = max(
        path.stat().st_size
        for path in Path(onnxruntime.__file__).parent.rglob("libonnxruntime.so*")
    )
    return f"Stripped, without BLIS: {ours / 1e6:.2f} MB; ONNX Runtime: {theirs / 1e6:.1f} MB"


def race_first_action() -> list[Row]:
    env = foresim.Env.objectnav(foresim.generate_rooms(1))
    env.reset(0)
    policy, (views, masks) = foresim.Policy.for_env(env), env.observe()
    graph, outputs = onnx_graph_of(
        policy.state_dict(), views, np.zeros((1, 96), np.float32), native=True
    )
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "agent.safetensors"), Path(folder, "agent.onnx")
        policy.save(ours)
        theirs.write_bytes(graph.serialised(outputs))
        times = race(
            {
                "ours": lambda: foresim.Policy.load(ours).agents().act(views, masks),
                "theirs": lambda: onnxruntime.InferenceSession(theirs, one_thread()).run(
                    outputs, graph.inputs
                ),
            }
        )
    return [Row("From a file to the first action", "ONNX Runtime", times["ours"], times["theirs"])]
