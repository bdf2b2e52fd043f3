"""Long runs: stopping, resuming and reporting."""

import os
import signal

import pytest

import foresim

STEPS = 6000


def train(checkpoint=None, stop=lambda batch, where: None, steps=STEPS, **options):
    env = foresim.Env.objectnav(foresim.generate_rooms(4), 16, training=True)
    policy = foresim.Policy.for_env(env, encoder_size=16, state_size=16)
    trainer = foresim.Trainer.actor_critic(policy, env)
    with foresim.Run(trainer, steps, checkpoint=checkpoint, **options) as run:
        for seed in run:
            batch = trainer.progress.batches
            env.reset(seed)
            trainer.collect(env)
            stop(batch, "collected")
            trainer.backward()
            stop(batch, "differentiated")
            run.apply()
            stop(batch, "applied")
    return policy.to_bytes(), run.history


@pytest.mark.parametrize("place", ["collected", "differentiated", "applied"])
@pytest.mark.parametrize(
    ("number", "error"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_a_run_stopped_anywhere_resumes_to_the_same_bits(tmp_path, place, number, error):
    visited = []

    def stop(*here):
        visited.append(here)
        if here == (20, place):
            os.kill(os.getpid(), number)

    handler = signal.getsignal(number)
    with pytest.raises(error):
        train(tmp_path / "checkpoint", stop)
    assert visited[-1] == (20, "collected" if place == "collected" else "applied")
    assert signal.getsignal(number) is handler

    visited.clear()
    assert train(tmp_path / "checkpoint", lambda *here: visited.append(here)) == train()
    assert visited[0][0] == (20 if place == "collected" else 21)


def test_a_crash_in_mid_update_keeps_the_last_whole_checkpoint(tmp_path):
    def stop(*here):
        if here == (20, "differentiated"):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        train(tmp_path / "checkpoint", stop, save_every=0)
    assert train(tmp_path / "checkpoint") == train()


def test_another_runs_checkpoint_is_refused_and_kept(tmp_path):
    train(tmp_path / "checkpoint", steps=100)
    kept = (tmp_path / "checkpoint").read_bytes()
    with pytest.raises(foresim.FormatError, match="belongs to the run"):
        train(tmp_path / "checkpoint")
    assert (tmp_path / "checkpoint").read_bytes() == kept
    with pytest.raises(foresim.FileError, match="absent"):
        train(tmp_path / "absent/checkpoint", lambda *_: pytest.fail("it began to train"))


def test_a_run_shows_a_bar_and_logs_scalars(tmp_path, capsys):
    _, history = train(progress=True, tensorboard=tmp_path)
    assert "100%" in capsys.readouterr().err
    [events] = tmp_path.glob("events.out.tfevents.*")
    assert events.read_bytes().count(b"entropy") == len(history) > 20


def test_python_trains_to_the_bits_of_the_command(driver, tmp_path):
    driver("train", "agent", "--steps", 20000, "--seed", 3, "--out", tmp_path / "model")
    env = foresim.Env.objectnav(foresim.generate_rooms(seed=3), 128, training=True)
    policy = foresim.Policy.for_env(env, seed=3)
    trainer = foresim.Trainer.actor_critic(policy, env, seed=3)
    with foresim.Run(trainer, 20000, seed=3) as run:
        for seed in run:
            env.reset(seed)
            trainer.collect(env)
            trainer.backward()
            run.apply()
    assert policy.to_bytes() == (tmp_path / "model").read_bytes()
