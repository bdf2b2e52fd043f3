"""Train an agent on the offline AI2-THOR benchmark, and score it. Run it again to resume."""

import argparse
import dataclasses
import json
import sys
from pathlib import Path

from .._handle import configure
from .._reading import reading
from ..env import Score
from ..errors import Error, FormatError
from ..run import Run
from ..trainer import Trainer
from .batch import ThorBatch
from .download import BENCHMARKS, Download
from .episodes import read_searches
from .floor_plans import TRAINING_ROOMS
from .presets import AGENTS, LEARNING_RATE, make_policy, make_trainer


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m foresim.thor", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder that holds FloorPlan1 and the rest")
    add("--episodes", type=Path, required=True, help="a test_val_split folder, or a CSV file")
    add("--split", choices=["val", "test"], default="val", help="of that folder (default: val)")
    add("--agent", choices=AGENTS, default="lstm", help="default: lstm")
    add("--imagine", choices=["on", "off"], default="on", help="ForeSIM (default: on)")
    add("--graph-depth", type=int, help="layers in the org agent's graph (default: 4)")
    add("--glove", type=Path, help="target embeddings, such as glove_map300d.hdf5; else one-hot")
    add("--benchmark", choices=BENCHMARKS, help="whose targets (default: by the folders' names)")
    add("--rooms", nargs="+", default=TRAINING_ROOMS, help="to train in (default: the papers' 80)")
    add("--steps", type=int, default=100_000_000, help="actions to train on (default: %(default)s)")
    add("--slots", type=int, default=12, help="episodes in a batch (default: %(default)s)")
    add("--learning-rate", type=float, default=LEARNING_RATE, help="default: %(default)s")
    add("--temperature", type=float, help="in scoring: SAVN's is 1, ORG's 0, and the default 0.5")
    add("--seed", type=int, default=0)
    add("--threads", type=int, help="default: all usable cores")
    add("--out", type=Path, help="for checkpoint, model and score (default: named for the run)")
    return parser


def _claim(out: Path, settings: dict[str, object]) -> None:
    """A checkpoint knows nothing of its environment, so the folder records that."""
    path = out / "settings.json"
    out.mkdir(parents=True, exist_ok=True)
    if not (out / "checkpoint").exists():
        path.write_text(json.dumps(settings, indent=1) + "\n")
    with reading(path, "a run's settings"):
        earlier = json.loads(path.read_bytes())
        changed = [name for name, value in settings.items() if earlier.get(name, value) != value]
    if changed:
        raise FormatError(f"{out}: holds a run with other {', '.join(changed)}; see {path.name}")


def _print_score(score: Score) -> None:
    print(f"{'':6}{'episodes':>9}{'success':>9}{'SPL':>9}")
    print(f"{'all':6}{score.episodes:9}{score.success:9.1%}{score.spl:9.1%}")
    print(f"{'long':6}{score.long_episodes:9}{score.long_success:9.1%}{score.long_spl:9.1%}")
    if score.unsolvable:
        print(f"{score.unsolvable} of the episodes have no solution, and count as failures")


def _train(trainer: Trainer, batch: ThorBatch, given: argparse.Namespace, checkpoint: Path) -> None:
    if checkpoint.exists():
        trainer.restore(checkpoint)
        if trainer.progress.steps >= given.steps:
            print(f"foresim.thor: {checkpoint}: training is over; scoring it", file=sys.stderr)
            return
    rate, steps = given.learning_rate, given.steps
    with Run(trainer, steps, learning_rate=rate, seed=given.seed, checkpoint=checkpoint) as run:
        for seed in run:
            batch.reset(seed)
            trainer.collect(batch)
            trainer.backward()
            run.apply()


def _train_and_score(given: argparse.Namespace) -> None:
    if given.threads is not None:
        configure(threads=given.threads)
    download = Download(given.data, given.benchmark)
    searches = read_searches(given.episodes, download, given.split)
    senses = {"slots": given.slots, "glove": given.glove, "detections": given.agent == "org"}
    training = ThorBatch(download, given.rooms, training=True, **senses)
    scoring = ThorBatch(download, sorted({search.room for search in searches}), **senses)
    for search in searches:  # A bad one should be found before the training, not after it.
        scoring.start(search)

    options = {"imagine": given.imagine == "on", "graph_depth": given.graph_depth}
    policy = make_policy(given.agent, training, seed=given.seed, **options)
    trainer = make_trainer(policy, training, seed=given.seed)
    out = given.out or Path(f"thor-{given.agent}-{given.imagine}-{given.seed}")
    names = ("agent", "imagine", "steps", "slots", "learning_rate", "seed")
    settings = {name: getattr(given, name) for name in names}
    data = {"layout": training.shape.layout, "rooms": list(given.rooms), "data": training.digest}
    _claim(out, settings | data)
    _train(trainer, training, given, out / "checkpoint")
    training.close()
    policy.save(out / "agent.safetensors")

    score = scoring.score(policy, searches, given.seed, given.temperature)
    name = given.split if given.episodes.is_dir() else given.episodes.stem
    (out / f"score-{name}.json").write_text(json.dumps(dataclasses.asdict(score), indent=1) + "\n")
    _print_score(score)


def main(arguments: list[str] | None = None) -> int:
    try:
        _train_and_score(_parser().parse_args(arguments))
    except (Error, OSError) as error:
        print(f"foresim.thor: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("foresim.thor: stopped; the same command goes on from here", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
