"""The time to a good agent on two cores, against sb3-contrib's RecurrentPPO in the same rooms."""

import functools
import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import torch
from sb3_contrib import RecurrentPPO

import foresim
from foresim.sb3 import NativeVecEnv

SUCCESS, SPL = 0.95, 0.65
SCHEDULES = [1_500_000, 2_000_000, 3_000_000, 4_000_000, 6_000_000, 10_000_000]
SEEDS = 3
RESIZE = 0.4
TUNED_SIZES = {"encoder_size": 96, "state_size": 64}
PRESET_SIZES = {"encoder_size": 64, "state_size": 32}
PEER_PATIENCE = 20
PEER_STEPS_A_CHECK = 65_536
EPISODES = 1000


class Course:
    """The training rooms, and the validation episodes. Scoring is off both sides' clocks."""

    def __init__(self) -> None:
        if data := os.environ.get("FORESIM_DATA"):
            self.rooms = foresim.read_rooms(f"{data}/ithor/rooms", "train")
            unseen = foresim.read_rooms(f"{data}/ithor/rooms", "val")
            self.episodes = foresim.read_episodes(f"{data}/ithor/episodes-val.csv", unseen)
        else:
            self.rooms, unseen = foresim.generate_rooms(), foresim.generate_rooms(100, "test")
            self.episodes = []
        self.exam = foresim.Env.objectnav(unseen, len(self.episodes) or EPISODES)

    def begin_exam(self) -> foresim.Env:
        self.exam.reset(0)
        for slot, episode in enumerate(self.episodes):
            self.exam.start(episode, slot, allow_unsolvable=True)
        return self.exam


def is_good(score: foresim.Score) -> bool:
    return score.success >= SUCCESS and score.spl >= SPL


def train_as_tuned(sizes: dict[str, Any], course: Course, steps: int, seed: int) -> foresim.Policy:
    """The paper's actor-critic, with the settings that were tuned for this race."""
    env = foresim.Env.objectnav(course.rooms, 64, training=True, resize=RESIZE)
    policy = foresim.Policy.for_env(env, seed=seed, **sizes)
    trainer = foresim.Trainer.actor_critic(policy, env, seed=seed, max_steps=60, shards=2)
    with foresim.Run(trainer, steps, seed=seed, progress=False) as run:
        for episodes in run:
            env.reset(episodes)
            trainer.collect(env)
            trainer.backward()
            run.apply()
    return policy


def train_by_ppo(course: Course, steps: int, seed: int) -> foresim.Policy:
    recipe = foresim.Recipe.preset("ppo", seed=seed, steps=steps)
    curriculum = foresim.Curriculum(recipe, course.rooms)
    policy = curriculum.policy()
    trainer = foresim.PPO.from_recipe(policy, recipe)
    with foresim.Run(trainer, steps, progress=False) as run:
        for _ in run:
            curriculum.collect(trainer)
            run.apply()
    return policy


# Each with the lengths of run to try.
LEARNERS: dict[str, tuple[Callable[[Course, int, int], foresim.Policy], list[int]]] = {
    "PPO's preset": (train_by_ppo, [foresim.Recipe.preset("ppo").steps]),
    "The tuned actor-critic": (functools.partial(train_as_tuned, TUNED_SIZES), SCHEDULES),
    "It with the preset's network": (functools.partial(train_as_tuned, PRESET_SIZES), SCHEDULES),
}


def ours(course: Course, learner: str, seed: int) -> tuple[float, int, foresim.Score]:
    train, schedules = LEARNERS[learner]
    for steps in schedules:  # Our rate falls to 0 at the end, so each length is a run of its own.
        began = time.perf_counter()
        policy = train(course, steps, seed)
        seconds, exam = time.perf_counter() - began, course.begin_exam()
        policy.agents(exam.shape.slots).play(exam)
        if is_good(score := exam.take_score()):
            break
    return seconds, steps, score


def score_of_peer(model: RecurrentPPO, exam: foresim.Env) -> foresim.Score:
    state = None
    for _ in range(exam.shape.max_steps):
        actions, state = model.predict(exam.observe()[0], state)
        exam.step(actions)
    return exam.take_score()


def peer(course: Course, limit: float) -> tuple[float, int, foresim.Score]:
    """With the tuned actor-critic's LSTM. It stops when it is good, or at the limit."""
    envs = NativeVecEnv(
        "foresim/ObjectNav-v0", 128, rooms=course.rooms, training=True, resize=RESIZE
    )
    sizes = {
        "lstm_hidden_size": TUNED_SIZES["state_size"],
        "net_arch": [64],
        "shared_lstm": True,
        "enable_critic_lstm": False,
    }
    model = RecurrentPPO(
        "MlpLstmPolicy",
        envs,
        learning_rate=0.003,
        n_steps=16,
        batch_size=512,
        n_epochs=2,
        gamma=0.97,
        gae_lambda=0.7,
        ent_coef=0.01,
        policy_kwargs=sizes,
        seed=0,
        device="cpu",
    )
    seconds = 0.0
    while True:
        began = time.perf_counter()
        model.learn(PEER_STEPS_A_CHECK, reset_num_timesteps=False)
        seconds += time.perf_counter() - began
        score = score_of_peer(model, course.begin_exam())
        if is_good(score) or seconds >= limit:
            return seconds, model.num_timesteps, score


def report(cpu: str, products: str) -> str:
    foresim.configure(2, cpu, products)
    torch.set_num_threads(2)
    course = Course()
    lines = [
        (f"{learner}, seed {seed}", *ours(course, learner, seed))
        for seed in range(SEEDS)
        for learner in LEARNERS
    ]
    usual = statistics.median(seconds for _, seconds, _, _ in lines[:: len(LEARNERS)])
    lines.append(("RecurrentPPO", *peer(course, PEER_PATIENCE * usual)))
    foresim.configure(1, cpu, products)
    torch.set_num_threads(1)
    return "\n".join(
        f"{who}, two cores: success {100 * s.success:.1f} and SPL {100 * s.spl:.1f} after {n:,} "
        f"steps in {t:.1f} s; {'at' if is_good(s) else 'short of'} the goal"
        for who, t, n, s in lines
    )
