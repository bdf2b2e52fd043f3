"""What a long training loop needs around its updates."""

import contextlib
import json
import math
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ._handle import expect
from ._library import fold_seed, query
from ._model import Archive, FilePath
from .errors import ArgumentError, FormatError, NumericError, StateError
from .recipe import learning_rate as scheduled_rate
from .trainer import Progress, Trainer

_MOST_ROWS = 1000
_SCALARS = ("loss", "accuracy", "success", "reward", "entropy", "imagination_loss")


class _Mark(NamedTuple):
    """Differs once anything that a checkpoint holds has changed."""

    progress: Progress
    stores: int


class Run:
    """A schedule, a progress bar, curves, checkpoints and Ctrl-C, for a loop that you write.

    ::

        with Run(trainer, steps=1_000_000, checkpoint="agent.checkpoint") as run:
            for seed in run:
                ...  # Compute one gradient, drawing whatever is random from `seed`.
                run.apply()

    If `checkpoint` exists, the run goes on from it, and ends with the same bits as one that never
    stopped. It is written each `save_every` seconds, on Ctrl-C or SIGTERM, and at the end. A run
    that has no step left to take is refused, since it would pass off the old model as a new one.

    Args:
        steps: When to stop, counted as `Progress.steps`.
        learning_rate: The peak, which is reached in 50 batches and falls to 0. The default is
            the trainer's `peak_rate`.
        progress: Whether to show a tqdm bar. By default, on a terminal if tqdm is installed.
        tensorboard: A folder for TensorBoard's scalars.
    """

    def __init__(
        self,
        trainer: Trainer,
        steps: int,
        *,
        learning_rate: float | None = None,
        seed: int = 0,
        checkpoint: FilePath | None = None,
        save_every: float = 60,
        progress: bool | None = None,
        tensorboard: FilePath | None = None,
    ) -> None:
        expect("trainer", trainer, Trainer)
        if trainer.method == "study":
            raise ArgumentError("a study has a schedule of its own: call study() until it is True")
        if trainer.method == "practice":
            raise ArgumentError("a practice has its own schedule: call practise() until it is True")
        if not steps > 0:
            raise ArgumentError(f"steps is {steps}, expected 1 or more")
        self.trainer, self.steps, self.seed = trainer, int(steps), fold_seed(seed)
        self.learning_rate = trainer.peak_rate if learning_rate is None else float(learning_rate)
        #: Rows of `steps` and the means of `Progress`, thinned to at most 1,000.
        self.history: list[dict[str, float]] = []
        self._checkpoint = None if checkpoint is None else Path(checkpoint)
        self._save_every, self._show_bar, self._log_folder = save_every, progress, tensorboard
        self._stride = 1
        self._bar = self._writer = None
        self._exits = contextlib.ExitStack()
        self._stop: int | None = None
        if self._checkpoint and self._checkpoint.exists():
            self._restore(self._checkpoint)
        elif (taken := trainer.progress.steps) >= self.steps:
            raise StateError(
                f"the trainer has already taken {taken} steps, and steps is {self.steps}: make a"
                " new Trainer of the same model to train it further"
            )
        self._between_batches: _Mark | None = self._mark()
        self._after_update: _Mark | None = None

    _bar: Any
    _writer: Any

    # ---- Checkpoints ----

    def _settings(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "learning_rate": self.learning_rate,
            "seed": self.seed,
            "trainer": self.trainer.config,
        }

    def _restore(self, path: Path) -> None:
        archive = Archive.open(path)
        try:
            metadata = archive.metadata()
            note, taken = json.loads(metadata["note"]), int(metadata["steps"])
            earlier, history, stride = note["settings"], note["history"], note["stride"]
        except (KeyError, TypeError, ValueError):
            raise FormatError(f"{path}: is not the checkpoint of a Run") from None
        if earlier != self._settings():
            raise FormatError(
                f"{path}: belongs to the run {earlier}, but this is {self._settings()}"
            )
        if taken >= self.steps:
            raise StateError(
                f"{path}: holds a finished run: delete it to train again, or take its model with"
                " trainer.restore()"
            )
        self.trainer._restore(archive)
        self.history, self._stride = history, stride

    def _save(self) -> None:
        if self._checkpoint:
            note = {"settings": self._settings(), "history": self.history, "stride": self._stride}
            self.trainer.save(self._checkpoint, json.dumps(note))

    # ---- Stopping ----

    def _mark(self) -> _Mark:
        return _Mark(self.trainer._counted_progress(), self.trainer._stores)

    def _on_signal(self, number: int, _: object) -> None:
        """A batch that has changed nothing yet is dropped at once. One that has is finished."""
        insists, self._stop = self._stop is not None, number
        if insists or self._is_forked() or self._between_batches == self._mark():
            self._raise_stop()

    def _is_forked(self) -> bool:
        """A worker inherits the handler, but will never reach the end of the batch."""
        return os.getpid() != self._process

    def _raise_stop(self) -> None:
        if self._stop is not None:
            raise KeyboardInterrupt if self._stop == signal.SIGINT else SystemExit(128 + self._stop)

    def __enter__(self) -> "Run":
        self._stop, self._process = None, os.getpid()
        with contextlib.ExitStack() as exits:
            self._open_displays(exits)
            self._save()  # So that a folder that cannot be written is found before the work.
            if self._checkpoint and threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    exits.callback(signal.signal, number, signal.signal(number, self._on_signal))
            self._exits = exits.pop_all()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        # A `break` after an update ends a batch, but an exception may have cut the batch short.
        whole = [self._between_batches, None if error else self._after_update]
        self._between_batches = None
        with self._exits:
            if not self._is_forked() and self._mark() in whole:
                self.trainer.discard()
                self._save()
        if not error:
            self._raise_stop()

    # ---- The loop ----

    def __iter__(self) -> Iterator[int]:
        """Yields each batch's seed, which depends only on the run's and on the batch's number."""
        saved = time.monotonic()
        while True:
            self._between_batches = self._mark()
            progress = self._between_batches.progress
            self._raise_stop()
            done = progress.steps >= self.steps
            if done or time.monotonic() - saved > self._save_every:
                self._save()
                saved = time.monotonic()
            if done:
                return
            yield query("seed", self.seed, progress.batches)

    def apply(self) -> None:
        """Apply the waiting gradient at the scheduled rate. One that is not finite is skipped.

        For `PPO`, learn from the whole rollout.
        """
        before = (self._between_batches or self._mark()).progress
        earlier = max(before.batches, before.updates)  # PPO makes many updates from a batch.
        rate = scheduled_rate(self.learning_rate, earlier, before.steps, self.steps)
        try:
            self.trainer._update(rate)
        except NumericError as error:
            warnings.warn(f"batch {before.batches}: {error}", RuntimeWarning, stacklevel=2)
            self.trainer.discard()
        self._after_update = self._mark()
        self._report(self.trainer.progress)

    # ---- Reports ----

    def _open_displays(self, exits: contextlib.ExitStack) -> None:
        if self._show_bar or (self._show_bar is None and sys.stderr.isatty()):
            with contextlib.suppress(*([] if self._show_bar else [ImportError])):
                from tqdm.auto import tqdm

                done = min(self.trainer.progress.steps, self.steps)
                self._bar = exits.enter_context(
                    tqdm(total=self.steps, initial=done, unit="step", unit_scale=True)
                )
        if self._log_folder is not None:
            from tensorboardX import SummaryWriter

            # What a killed run logged after its last checkpoint is about to be done again.
            first = self.trainer.progress.steps + 1
            self._writer = exits.enter_context(
                SummaryWriter(str(self._log_folder), purge_step=first)
            )

    def _report(self, progress: Progress) -> None:
        if self._bar is not None:
            played = "reward" if math.isnan(progress.success) else "success"
            score = played if self.trainer.method in ("actor_critic", "ppo") else "loss"
            self._bar.set_postfix_str(f"{score} {getattr(progress, score):.3f}", refresh=False)
            self._bar.update(min(progress.steps, self.steps) - self._bar.n)
        if progress.batches % self._stride:
            return
        row = {name: getattr(progress, name) for name in _SCALARS}
        self.history.append({"steps": progress.steps} | row)
        for name, value in row.items() if self._writer is not None else ():
            if not math.isnan(value):
                self._writer.add_scalar(name, value, progress.steps)
        if len(self.history) == _MOST_ROWS:
            self.history, self._stride = self.history[1::2], 2 * self._stride
