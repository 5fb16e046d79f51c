"""Pairs inferred with true stages, so that figures can give both one place or colour."""

import itertools

import numpy as np
from scipy.optimize import linear_sum_assignment

from pathsweep.figures import style
from pathsweep.task import Task


def pair_stages(task: Task) -> dict[int, int]:
    """Each inferred stage's true stage, one to one, so that the most events agree."""
    shared = np.zeros((int(task.row["stages"]), int(task.row["true_stages"])))
    np.add.at(shared, (task.labels, task.true_labels), 1)
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    return {int(stage): int(true) for stage, true in pairs if shared[stage, true]}


def stage_colours(task: Task) -> list[str]:
    """Each inferred stage's colour: that of its true stage, or else one that no true stage has."""
    true_stages = int(task.row["true_stages"]) if task.has("true_labels") else 0
    pairs = pair_stages(task) if true_stages else {}
    further = itertools.cycle(style.COLOURS[true_stages:] or ["#FFFFFF"])
    stages = range(int(task.row["stages"]))
    return [style.colour(pairs[stage]) if stage in pairs else next(further) for stage in stages]
