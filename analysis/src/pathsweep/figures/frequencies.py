"""Rank-frequencies of codes, and their divergence from real ones: the Defrag paper's Figure 12."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pathsweep.figures import style
from pathsweep.figures.scores import along
from pathsweep.figures.selection import Selection, describe, groups


def draw(selection: Selection) -> Figure:
    compared = selection.sweep.having("reference_frequencies").loc[selection.tasks.index].any()
    tasks = selection.having("reference_frequencies" if compared else "code_frequencies")
    axes = [key for key in selection.axes(tasks) if key.startswith(("data.", "reference."))]
    keys = selection.by or axes or ["seed"]
    # Every method has the same records, which count once.
    tasks = tasks.drop_duplicates(["dataset", *keys, *axes])
    series = groups(tasks, keys[:1], len(style.COLOURS))
    parts = [part for _, part in series]
    figure, panels = style.panels(1, 2 if compared else 1, (3.4, 2.2))
    curves = panels[0, -1]
    if compared:
        along(panels[0, 0], dict(enumerate(parts)), keys[-1], "kl")
        panels[0, 0].set_ylabel("KL divergence from the reference (nats)")
        panels[0, 0].legend(panels[0, 0].lines, [name for name, _ in series])
    shown = [
        selection.sweep.task(part.index[int(part["kl"].argmin()) if compared else 0])
        for part in parts
    ]
    names = [describe(task.row, dict.fromkeys(keys + axes)) for task in shown]
    for number, task in enumerate(shown):
        _curve(curves, task.array("code_frequencies"), markevery=0.15, **style.series(number))
    if compared:
        references = [task.array("reference_frequencies") for task in shown]
        for shares in {shares.tobytes(): shares for shares in references}.values():
            _curve(curves, shares, color=style.INK, linestyle="--", linewidth=2)
        names.append("reference")
    curves.set(xscale="log", yscale="log", xlabel="Rank of the code", ylabel="Share of events")
    style.plain_log_ticks(curves.xaxis)
    style.plain_log_ticks(curves.yaxis)
    curves.grid()
    style.legend_above(figure, curves.lines[: len(names)], names)
    which = "the closest" if compared else "the first"
    notes = [f"Rank-frequencies of {which} dataset for each {keys[0]}."]
    if compared:
        notes.insert(0, f"Divergence: mean and sample deviation for each {keys[0]}.")
    if len(parts) < (values := tasks[keys[0]].nunique()):
        notes.append(f"Only {len(parts)} of its {values} values are shown.")
    style.footnote(figure, notes + selection.left_out)
    return figure


def _curve(axes: Axes, shares: NDArray[np.float32], **look: Any) -> None:
    axes.plot(np.arange(1, len(shares) + 1), shares, **look)
