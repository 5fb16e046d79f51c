"""UMAP of events' encodings, by kind of treatment: the Defrag paper's Figure 8."""

import re

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from pathsweep.errors import MissingData
from pathsweep.figures import encodings, style
from pathsweep.figures.selection import Selection, text
from pathsweep.task import Task

OTHER = "#D0D0D0"
COMMONEST = 3


def patterns_of(modalities: list[str], task: Task) -> dict[str, re.Pattern[str]]:
    """By name. Without any from the user, each of the commonest codes stands for itself."""
    if not modalities:
        names = task.code_names
        commonest = np.argsort(-np.bincount(task.array("codes")), kind="stable")[:COMMONEST]
        return {names[code]: re.compile(f"^{re.escape(names[code])}$") for code in commonest}
    patterns = {}
    for modality in modalities:
        name, _, pattern = modality.partition("=")
        try:
            patterns[name] = re.compile(pattern, re.IGNORECASE)
        except re.error as error:
            raise MissingData(f"--modality {modality} has a bad pattern: {error}") from None
        if not pattern or not any(map(patterns[name].search, task.code_names)):
            raise MissingData(f"--modality {modality} matches no code or title; write NAME=REGEX")
    return patterns


def modality_of_events(task: Task, patterns: list[re.Pattern[str]]) -> NDArray[np.int64]:
    """The first pattern that an event's code or title matches, or -1."""
    of_code = [
        next((number for number, pattern in enumerate(patterns) if pattern.search(name)), -1)
        for name in task.code_names
    ]
    return np.asarray(np.array(of_code)[task.array("codes")])


def draw(selection: Selection) -> Figure:
    tasks = selection.having("embedding")
    examples, notes = selection.examples(tasks)
    patterns = patterns_of(selection.modalities, examples[0][1])
    figure, panels = style.wrapped_panels(len(examples), (1.7, 1.7))
    for (title, task), axes in zip(examples, panels, strict=True):
        sample, places = encodings.sampled_places(task)
        kinds = modality_of_events(task, list(patterns.values()))[sample]
        order = np.argsort(kinds >= 0, kind="stable")  # other events lie underneath
        fills = [style.colour(kind) if kind >= 0 else OTHER for kind in kinds[order]]
        encodings.dots(axes, places[order], fills, len(sample))
        axes.set_title(title)
    colours = [*map(style.colour, range(len(patterns))), OTHER]
    handles = [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours]
    style.legend_above(
        figure, handles, [*(text(name, keep_end=False) for name in patterns), "other"]
    )
    note = f"UMAP of at most {encodings.MOST_EVENTS:,} events a task."
    if not selection.modalities:
        note += " Colours mark the commonest codes; --modality names groups of codes."
    style.footnote(figure, [note, *notes, *selection.caveats(tasks)])
    return figure
