"""Long runs: stopping, resuming and reporting."""

import multiprocessing
import os
import signal

import numpy as np
import pytest

import foresim
from foresim import Planner, Trainer
from foresim.gym import GymBatch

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


def test_a_finished_runs_checkpoint_is_refused_and_changes_nothing(tmp_path):
    def fit(trainer, batch):
        with foresim.Run(trainer, 16, checkpoint=tmp_path / "checkpoint") as run:
            for seed in run:
                batch(seed, lambda: None)
                run.apply()
        return trainer.model.to_bytes()

    trained, kept = fit(*imitation_batches()), (tmp_path / "checkpoint").read_bytes()
    trainer, batch = imitation_batches()
    untrained = trainer.model.to_bytes()
    with pytest.raises(foresim.StateError, match="holds a finished run: delete it"):
        fit(trainer, batch)
    assert trainer.model.to_bytes() == untrained != trained
    assert (tmp_path / "checkpoint").read_bytes() == kept

    trainer.restore(tmp_path / "checkpoint")
    assert trainer.model.to_bytes() == trained
    with pytest.raises(foresim.StateError, match="has already taken 16 steps"):
        foresim.Run(trainer, 16)


def test_the_command_resumes_from_no_checkpoint_but_its_own(driver, tmp_path):
    imitation_batches()[0].save(tmp_path / "model.checkpoint")
    arguments = "train", "vin", "--size", 8, "--resume", "--out", tmp_path / "model"
    driver.refuses(*arguments, saying="is not the checkpoint of a training command")


def test_a_run_shows_a_bar_and_logs_scalars(tmp_path, capsys):
    _, history = train(progress=True, tensorboard=tmp_path)
    assert "100%" in capsys.readouterr().err
    [events] = tmp_path.glob("events.out.tfevents.*")
    assert events.read_bytes().count(b"entropy") == len(history) > 20


def test_a_run_with_no_verdicts_reports_no_success_rate(tmp_path, capsys):
    envs = GymBatch("Pendulum-v1", 2, max_steps=5)
    trainer = Trainer.actor_critic(foresim.Policy.for_env(envs, state_size=8), envs)
    options = {"progress": True, "tensorboard": tmp_path, "checkpoint": tmp_path / "checkpoint"}
    with foresim.Run(trainer, 100, **options) as run:
        for seed in run:
            envs.reset(seed)
            with pytest.warns(match="pass `success`"):
                trainer.collect(envs)
            trainer.backward()
            run.apply()
            break
    assert np.isnan(run.history[0]["success"])
    assert "reward -" in capsys.readouterr().err
    logged = next(tmp_path.glob("events.out.tfevents.*")).read_bytes()
    assert (logged.count(b"reward"), logged.count(b"success")) == (1, 0)
    trainer.restore(tmp_path / "checkpoint")
    assert trainer.progress.updates == 1


@pytest.mark.parametrize(
    ("agent", "sensor"), [("lstm", "detector"), ("org", "noisy"), ("savn", "rgb")]
)
def test_python_trains_to_the_bits_of_the_command(driver, tmp_path, agent, sensor):
    kind = "--agent", agent, "--sensor", sensor
    driver("train", "agent", *kind, "--steps", 5000, "--seed", 3, "--out", tmp_path / "model")
    slots = 64 if sensor == "rgb" else 128
    env = foresim.Env.objectnav(foresim.generate_rooms(seed=3), slots, training=True, sensor=sensor)
    policy = foresim.Policy.for_env(env, agent, seed=3)
    trainer = foresim.Trainer.actor_critic(policy, env, seed=3)
    with foresim.Run(trainer, 5000, seed=3) as run:
        for seed in run:
            env.reset(seed)
            trainer.collect(env)
            trainer.backward()
            run.apply()
    assert policy.to_bytes() == (tmp_path / "model").read_bytes()
    assert driver.json("info", tmp_path / "model")[0]["metadata"]["agent"] == agent
    assert driver.json("eval", tmp_path / "model")[-1]["summary"]["episodes"] == 1000
    other = "noisy" if sensor == "detector" else "detector"
    driver.refuses("eval", tmp_path / "model", "--sensor", other, saying=f"layout '{sensor}/1'")


def gym_batches():
    envs = GymBatch("CartPole-v1", 4, max_steps=9, success=lambda *_: True)
    trainer = Trainer.actor_critic(foresim.Policy.for_env(envs, state_size=8), envs)

    def batch(seed, stop):
        envs.reset(seed)
        envs.step = lambda actions: (stop(), GymBatch.step(envs, actions))[1]
        trainer.collect(envs)
        trainer.backward()

    return trainer, batch


def imitation_batches():
    trainer, world = Trainer.imitation(Planner.vin(iterations=3), 8), foresim.GridWorld(8)

    def batch(seed, stop):
        maps = world.generate(range(seed, seed + 8))
        trainer.imitate(maps.obstacles, maps.goals, maps.move_sets)
        stop()

    return trainer, batch


def following_batches():
    trainer = Trainer.following(Planner.costs(), window=4)
    plan = trainer.model.plan(np.zeros((16, 16)))

    def batch(seed, stop):
        stop()
        trainer.follow(plan, np.random.default_rng(seed).uniform(0, 2, (8, 7, 2)).cumsum(1))

    return trainer, batch


def foresight_batches():
    trainer = Trainer.foresight(foresim.Imagination(4))

    def batch(seed, stop):
        states = np.random.default_rng(seed).random((8, 4))
        trainer.store(states[0], states[trainer.review(states, np.ones(8), 1)])
        stop()
        trainer.backward()

    return trainer, batch


def interrupt():
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize(
    "make", [gym_batches, imitation_batches, following_batches, foresight_batches]
)
def test_every_kind_of_trainer_resumes_to_the_same_bits(make, tmp_path):
    def weights(checkpoint=None, last_batch=None):
        trainer, batch = make()
        with foresim.Run(trainer, 200, checkpoint=checkpoint) as run:
            for number, seed in enumerate(run):
                batch(seed, interrupt if number == last_batch else lambda: None)
                run.apply()
        return trainer.model.to_bytes()

    with pytest.raises(KeyboardInterrupt):
        weights(tmp_path / "checkpoint", 3)
    assert weights(tmp_path / "checkpoint") == weights()


def one_batch(checkpoint, then):
    trainer, batch = imitation_batches()
    with foresim.Run(trainer, 200, checkpoint=checkpoint) as run:
        for seed in run:
            batch(seed, lambda: None)
            run.apply()
            then()
            break
    return trainer.progress.updates


def test_a_break_keeps_the_work_and_a_ctrl_c_before_it(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        one_batch(tmp_path / "checkpoint", interrupt)
    assert [one_batch(tmp_path / "checkpoint", lambda: None) for _ in range(2)] == [2, 3]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_worker_forked_in_a_run_can_be_terminated(tmp_path):
    worker = multiprocessing.get_context("fork").Process(
        target=signal.raise_signal, args=[signal.SIGTERM]
    )
    one_batch(tmp_path / "checkpoint", worker.start)
    worker.join(60)
    assert worker.exitcode == 128 + signal.SIGTERM
