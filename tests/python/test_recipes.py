"""The two short hosts that follow a recipe, against the command; and Python's defaults."""

import pickle
import re

import pytest
from commands import output_of
from paths import BUILD, EXAMPLES, ROOT

import foresim
from foresim import Curriculum, Env, Policy, Recipe, Trainer

C_HOST = (ROOT / "examples/follow_recipe.c").read_text()
PYTHON_HOST = (EXAMPLES / "follow_recipe.py").read_text()

SEED, FEW_STEPS = 3, 4000
PAST_THE_FIRST_STAGE = 310_000

# The agent, the sensor, houses (None for the preset's), imagination, and the steps.
RUNS = [
    ("lstm", "detector", None, True, FEW_STEPS),
    ("lstm", "noisy", None, False, FEW_STEPS),
    ("lstm", "rgb", None, True, FEW_STEPS),
    ("lstm", "detector", True, False, PAST_THE_FIRST_STAGE),
    ("savn", "rgb", None, False, FEW_STEPS),
    ("savn", "detector", None, True, FEW_STEPS),
    ("org", "noisy", None, False, FEW_STEPS),
    ("org", "detector", None, True, FEW_STEPS),
    ("mapper", "noisy", None, True, FEW_STEPS),
    ("mapper", "detector", None, False, FEW_STEPS),
    ("mapper", "detector", False, True, FEW_STEPS),
]


def with_preset(host, old, new):
    assert host.count(old) == 1
    return host.replace(old, new)


def on_or_off(flag):
    return "on" if flag else "off"


@pytest.mark.parametrize("run", RUNS, ids=lambda run: "-".join(map(str, run)))
def test_both_hosts_train_to_the_bits_of_the_command(driver, python, tmp_path, run):
    agent, sensor, houses, imagine, steps = run
    options = ["--agent", agent, "--sensor", sensor, "--imagine", on_or_off(imagine)]
    options += [] if houses is None else ["--houses", on_or_off(houses)]
    driver("train", "agent", *options, "--steps", steps, "--seed", SEED, "--out", tmp_path / "m")
    expected, model = (tmp_path / "m").read_bytes(), tmp_path / "agent.safetensors"

    world = {None: "NULL", False: '"rooms"', True: '"houses"'}[houses]
    source = with_preset(
        C_HOST,
        '"mapper", "noisy", NULL, &recipe, sizeof recipe));',
        f'"{agent}", "{sensor}", {world}, &recipe, sizeof recipe));'
        f"recipe.imagine = {imagine:d}, recipe.steps = {steps}, recipe.seed = {SEED};",
    )
    flags = [f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lforesim"]
    output_of("cc", "-xc", "-", *flags, "-o", tmp_path / "host", input=source)
    output_of(tmp_path / "host", cwd=tmp_path)
    assert model.read_bytes() == expected

    model.unlink()
    preset = f"{agent!r}, {sensor!r}, {houses}, {imagine=}, {steps=}, seed={SEED}"
    python("-c", with_preset(PYTHON_HOST, '"mapper", "noisy"', preset))
    assert model.read_bytes() == expected


def test_the_hosts_are_short_and_the_manual_shows_them_whole():
    assert C_HOST.count("\n") <= 40
    assert PYTHON_HOST.count("\n") <= 15
    shown = re.findall(r"```(?:c|py)\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)
    assert shown == [C_HOST, PYTHON_HOST]


def test_the_manuals_table_holds_the_presets():
    text = (ROOT / "docs/recipes.md").read_text()
    rows = re.findall(
        r"^\| (`.*?) \| (.*?) \| (.*?) \| ([\d,]+) \| (\d+) \| ([\d.]+) \|", text, re.M
    )
    assert len(rows) == 8
    for agents, sensors, worlds, steps, slots, rate in rows:
        for agent in re.findall(r"\w+", agents):
            for sensor in re.findall(r"[\w-]+", sensors):
                for world in re.findall(r"\w+", worlds):
                    r = Recipe.preset(agent, sensor, world == "houses")
                    assert (f"{r.steps:,}", r.slots, r.peak_rate) == (
                        steps,
                        int(slots),
                        float(rate),
                    )


def test_a_mapper_made_piece_by_piece_trains_as_the_command_does(driver, tmp_path):
    driver("train", "agent", "--agent", "mapper", "--steps", FEW_STEPS, "--out", tmp_path / "m")
    env = Env.objectnav(slots=64, training=True, for_mapper=True)
    policy = Policy.for_env(env, "mapper")
    trainer = Trainer.actor_critic(policy, env, max_steps=250)
    assert trainer.config["discount"] == pytest.approx(0.995)
    with foresim.Run(trainer, FEW_STEPS) as run:
        for seed in run:
            env.reset(seed)
            trainer.collect(env)
            trainer.backward()
            run.apply()
    assert policy.to_bytes() == (tmp_path / "m").read_bytes()


def test_a_mapper_in_another_world_keeps_all_its_rewards():
    env = Env.objectnav(foresim.generate_rooms(1), for_mapper=True)
    trainer = Trainer.actor_critic(Policy.for_env(env, "mapper", layout="rgb"))
    assert (trainer.config["discount"], trainer.config["haste"]) == (pytest.approx(0.995), 0)


def test_a_policy_fits_an_env_whose_rooms_were_closed():
    with foresim.Room.generate("kitchen", 0) as room:
        env = Env.objectnav([room], sensor="noisy")
    assert Policy.for_env(env).config["layout"] == "noisy/1"


def test_a_curriculum_and_its_trainer_pickle():
    recipe = Recipe.preset(houses=True, slots=4, peak_rate=0.002)
    curriculum = Curriculum(recipe, foresim.generate_rooms(4))
    pair = curriculum, Trainer.from_recipe(curriculum.policy(state_size=8), recipe)
    gradients = []
    for own, trainer in (pickle.loads(pickle.dumps(pair)), pair):
        assert foresim.Run(trainer, recipe.steps).learning_rate == 0.002
        own.collect(trainer)
        trainer.backward()
        gradients.append(trainer.gradient.tobytes())
    assert gradients[0] == gradients[1]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Recipe.preset("a3c"), "agent is 'a3c', expected one of lstm, savn, org, mapper"),
        (lambda: Recipe.preset("mapper", "rgb"), "needs the sensor detector or noisy"),
        (lambda: Curriculum(Recipe.preset(steps=0)), "steps is 0"),
        (lambda: Curriculum(Recipe.preset(), []), "room_count is 0"),
        (lambda: Policy.for_env(Env.gridworld(), "org"), "ORG needs detections"),
    ],
)
def test_a_bad_recipe_is_refused(make, words):
    with pytest.raises(foresim.ArgumentError, match=words):
        make()
