"""A robot searches, and learns in hindsight from what it went on to see. It draws its last map."""

import sys

from matplotlib import pyplot

import foresim
from foresim import plots

SEARCHES = int(sys.argv[1]) if sys.argv[1:] else 200
UPDATES_A_SEARCH = 8

robot = foresim.Robot(foresim.generate_houses(20))  # Your own robot would take its place.
predictor = foresim.Predictor(robot.classes)
mapper = predictor.mapper(take_notes=True)
trainer = foresim.Trainer.hindsight(predictor)

found = 0
for seed in range(SEARCHES):
    mapper.reset()
    mapper.search(robot.reset(seed).target)
    outcome = foresim.Outcome.RUNNING
    while outcome == foresim.Outcome.RUNNING:
        pose, scan, detections = robot.sense()
        outcome = robot.drive(mapper.step(pose, scan, detections))
    found += outcome == foresim.Outcome.SUCCESS

    trainer.look_back(mapper)
    for _ in range(UPDATES_A_SEARCH):
        trainer.rehearse()
        trainer.apply(10 * trainer.peak_rate)  # For a trained predictor, peak_rate itself.

print(f"found {found} of {SEARCHES}")
predictor.save("predictor.safetensors")
plots.survey(mapper.survey())
pyplot.savefig("map.png")
