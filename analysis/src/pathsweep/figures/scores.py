"""Each method's scores along each axis: the Defrag paper's Figure 6."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pathsweep.figures import style
from pathsweep.figures.selection import (
    Selection,
    groups,
    key_name,
    lower_is_better,
    score_name,
    value_names,
)

MOST_TICKS = 12
# More of these is neither better nor worse.
SIZES = ("moves", "stages", "true_stages", "patients", "events", "groups", "states", "transitions")


def draw(selection: Selection) -> Figure:
    tasks, scores = selection.tasks, selection.scores()
    keys = selection.by or selection.axes(tasks) or ["method"]
    figure, panels = style.panels(
        len(keys), len(scores), (1.15, 1.2) if len(scores) == 3 else (1.7, 1.45), share="col"
    )
    numbers: dict[str, int] = {}
    for key, row in zip(keys, panels, strict=True):
        # Each of a method's settings is a series, so that no point is a mean over them.
        own = [other for other in selection.variant_keys(tasks) if other != key]
        series = {
            numbers.setdefault(name, len(numbers)): part
            for name, part in groups(tasks, own or ["method"])
        }
        for score, axes in zip(scores, row, strict=True):
            along(axes, series, key, score)
    for score, axes in zip(scores, panels[0], strict=True):
        if score not in SIZES:
            better = "lower" if lower_is_better(score) else "higher"
            axes.set_title(f"{score_name(score)}: {better} is better")
    if len(scores) == 3:  # in so narrow a column, its title must do for all its panels
        for axes, score in zip(panels.flat, itertools.cycle(scores)):
            axes.set_ylabel(score_name(score) if score in SIZES else "")
    handles = [Line2D([], [], **style.series(number)) for number in numbers.values()]
    style.legend_above(figure, handles, list(numbers))
    notes = [f"Mean and sample deviation, from {len(tasks)} tasks."]
    style.footnote(figure, notes + selection.caveats(tasks, scores))
    return figure


def along(axes: Axes, parts: dict[int, pd.DataFrame], key: str, score: str) -> None:
    """A series for each part, in the look of its number, with the values of `key` evenly spaced."""
    values = pd.Index(pd.concat([part[key] for part in parts.values()]).unique())
    numeric = pd.api.types.is_numeric_dtype(values)
    if numeric:
        values = values.sort_values()
    for place, (number, part) in enumerate(parts.items()):
        summary = part[score].groupby(values.get_indexer(pd.Index(part[key]))).agg(["mean", "std"])
        shift = 0 if key == "method" else 0.45 * ((place + 0.5) / len(parts) - 0.5)
        places = summary.index.to_numpy() + shift
        look: dict[str, Any] = style.series(number)
        low, high = summary["mean"] - summary["std"], summary["mean"] + summary["std"]
        axes.vlines(places, low, high, color=look["color"], linewidth=0.8, alpha=0.45)
        axes.plot(places, summary["mean"], linestyle="-" if numeric else "", **look)
    ticks = np.arange(0, len(values), -(-len(values) // MOST_TICKS))
    names = value_names(key, values[ticks])
    if max(map(len, names)) * len(names) > 20:
        axes.set_xticks(ticks, names, rotation=35, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(ticks, names)
    axes.set(xlim=(-0.5, len(values) - 0.5), xlabel=key_name(key), ylabel=score_name(score))
    axes.grid(axis="y")
