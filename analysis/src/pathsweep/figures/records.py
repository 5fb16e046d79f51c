"""True against found stages along single records."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from pathsweep.figures import style
from pathsweep.figures.pairing import stage_colours
from pathsweep.figures.selection import Selection, describe

RECORDS = 4


def runs(labels: NDArray[np.int32]) -> list[tuple[int, int, int]]:
    """The start, length and stage of each run of one stage."""
    bounds = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return [(start, end - start, int(labels[start])) for start, end in pairwise(bounds)]


def choose_records(starts: NDArray[np.int32], events: int) -> list[tuple[int, slice]]:
    """Records at even steps through the order of length, so that no score has a say."""
    ends = np.append(starts[1:], events)
    by_length = np.argsort(ends - starts, kind="stable")
    steps = ((np.arange(RECORDS) + 0.5) / RECORDS * len(starts)).astype(int)
    return [(int(at), slice(starts[at], ends[at])) for at in by_length[np.unique(steps)]]


def draw(selection: Selection) -> Figure:
    tasks = selection.having("true_labels")
    ((_, first),), _ = replace(selection, limit=1).examples(tasks)
    on_dataset = tasks[tasks["dataset"] == first.row["dataset"]]
    keys = selection.variant_keys(on_dataset)
    shown = [selection.sweep.task(index) for index in on_dataset.index[: selection.limit]]
    true_colours = [style.colour(stage) for stage in range(int(first.row["true_stages"]))]
    bands = [("truth", first.true_labels, true_colours)]
    bands += [(describe(task.row, keys), task.labels, stage_colours(task)) for task in shown]
    records = choose_records(first.array("record_starts"), len(first.labels))
    figure, panels = style.wrapped_panels(len(records), (3.4, 0.45 + 0.14 * len(bands)))
    for (number, events), axes in zip(records, panels, strict=True):
        for place, (_, labels, colours) in enumerate(bands):
            _band(axes, place, labels[events], colours)
        axes.set_yticks(range(len(bands)), [name for name, _, _ in bands])
        length = events.stop - events.start
        axes.set(xlim=(0, length), ylim=(len(bands) - 0.5, -0.5), title=f"Record {number + 1}")
        axes.locator_params(axis="x", integer=True, nbins=5)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
    panels[-1].set_xlabel("Event")
    handles = [Patch(color=colour) for colour in true_colours]
    style.legend_above(figure, handles, [f"stage {stage}" for stage in range(len(handles))])
    axes_of_data = [key for key in selection.axes(tasks) if key.startswith("data.")]
    dataset = describe(first.row, [*axes_of_data, "seed"])
    note = (
        f"Records from short to long, of the dataset with {dataset}. "
        "A found stage has the colour of the true stage that it is matched with, if any."
    )
    if len(shown) < len(on_dataset):
        note += f" {len(shown)} of its {len(on_dataset)} tasks."
    style.footnote(figure, [note, *selection.caveats(tasks)])
    return figure


def _band(axes: Axes, place: int, labels: NDArray[np.int32], colours: list[str]) -> None:
    parts = runs(labels)
    spans = [(start, length) for start, length, _ in parts]
    axes.broken_barh(spans, (place - 0.4, 0.8), facecolors=[colours[stage] for *_, stage in parts])
