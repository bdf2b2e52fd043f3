"""Two threads against one, and each job at ten times its usual size."""

import statistics
from collections.abc import Callable

import numpy as np
from agent_races import Training, play_script
from timing import Row, Work, race, require_same
from vin_races import BATCH, RATE, Problems

import foresim


def vin_update(size: int) -> tuple[Work, foresim.Planner]:
    problems = Problems(size, BATCH)
    trainer = foresim.Trainer.imitation(problems.planner, size)

    def update() -> None:
        trainer.imitate(problems.obstacles, problems.goals, problems.move_sets)
        trainer.apply(RATE)

    for _ in range(5):
        update()
    return update, problems.planner


def race_threads(cpu: str, products: str) -> list[Row]:
    agents, vins = [], []
    for threads in (2, 1):
        foresim.configure(threads, cpu, products)
        agents.append(Training())
        vins.append(vin_update(28))
    require_same("an agent on two threads", agents[0].policy.weights, agents[1].policy.weights, 0)
    require_same("a VIN on two threads", vins[0][1].weights, vins[1][1].weights, 0)
    agent = race(
        {"2": agents[0].update, "1": agents[1].update}, {"2": agents[0].steps, "1": agents[1].steps}
    )
    vin = race({"2": vins[0][0], "1": vins[1][0]})
    return [
        Row("Training loop, two threads", "ours, one thread", agent["2"], agent["1"]),
        Row("VIN update, 28x28, two threads", "ours, one thread", vin["2"], vin["1"]),
    ]


def planning(factor: int) -> Work:
    side = round(64 * factor**0.5)
    plan = foresim.Planner.vin(iterations=82).plan(np.zeros((side, side), bool))
    goals = iter(np.random.default_rng(0).integers(side, size=(1_000_000, 2)))

    def work() -> None:
        plan.set_goals(next(goals))
        plan.solve()

    return work


def acting(factor: int) -> Work:
    env = foresim.Env.objectnav(foresim.generate_rooms(80), 256 * factor)
    env.reset(0)
    agents, seen = foresim.Policy.for_env(env).agents(env.shape.slots), env.observe()
    return lambda: agents.act(*seen)


def opening_rooms(factor: int) -> Work:
    return lambda: foresim.Env.objectnav(foresim.generate_rooms(80 * factor), 128).reset(0)


def long_episodes(imagine: bool) -> Callable[[int], Work]:
    def make(factor: int) -> Work:
        env, steps = foresim.Env.objectnav(foresim.generate_rooms(4), 16), 30 * factor
        env.reset(0)
        trainer = foresim.Trainer.actor_critic(
            foresim.Policy.for_env(env, imagine=imagine), env, max_steps=steps
        )
        views, rewards = np.stack([env.observe()[0]] * steps), np.zeros((steps, 16), np.float32)

        def work() -> None:
            play_script(trainer, views, rewards)
            trainer.backward()

        return work

    return make


JOBS = {
    "cells, a VIN's plan": planning,
    "agents, a step": acting,
    "rooms, making them and an environment": opening_rooms,
    "episode length, an update": long_episodes(imagine=False),
    "episode length, an update with ForeSIM": long_episodes(imagine=True),
}


def report_growth(job: str) -> str:
    small, large = map(statistics.median, race({str(n): JOBS[job](n) for n in (1, 10)}).values())
    return f"At ten times the {job} takes {large / small:.1f} times as long."
