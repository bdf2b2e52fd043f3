"""Time the library beside its peers, on one thread, with both sides called from Python."""

import argparse
import statistics

import agent_races
import onnxruntime
import raw_api as api
import torch
import vin_races
from timing import ROUNDS, Row

CPUS = ["best", "plain", "sse2", "avx2", "avx512", "neon"]
PRODUCTS = ["auto", "own", "blis"]


def show(rows: list[Row]) -> None:
    for row in rows:
        ours, theirs = statistics.median(row.ours), statistics.median(row.theirs)
        low, middle, high = statistics.quantiles(row.ratios)
        print(
            f"{row.work:34} {row.peer:30} {ours * 1e6:9.1f} {theirs * 1e6:9.1f}"
            f" {middle:6.1f}  {low:.1f} to {high:.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--cpu", choices=CPUS, default="best", help="our kernels; peers choose")
    parser.add_argument("--products", choices=PRODUCTS, default="auto")
    arguments = parser.parse_args()
    settings = api.config(
        "context_config", cpu=CPUS.index(arguments.cpu), products=PRODUCTS.index(arguments.products)
    )
    context = api.create("context_create", settings)
    torch.set_num_threads(1)

    print(
        f"libforesim on {api.core.foresim_context_cpu(context).decode()}, "
        f"ONNX Runtime {onnxruntime.__version__}, PyTorch {torch.__version__}; "
        f"medians of {ROUNDS} interleaved rounds\n"
    )
    print(f"{'Work':34} {'Peer':30} {'ours, us':>9} {'peer, us':>9} {'ratio':>6}  quartiles")
    for size in (16, 28, 64):
        show(vin_races.race_forward(context, size))
    for size in (16, 28):
        show(vin_races.race_training(context, size))
    for training in (agent_races.Training(context), agent_races.Training(context, state_size=128)):
        show(agent_races.race_step(training))
        show(agent_races.race_training(training))


if __name__ == "__main__":
    main()
