"""Loss curves. Objectives have scales of their own, so each method has its own panel."""

import numpy as np
from matplotlib.figure import Figure

from pathsweep.figures import style
from pathsweep.figures.selection import Selection, groups

MOST_PANELS = 16
MOST_CURVES = 40


def draw(selection: Selection) -> Figure:
    tasks = selection.having("loss")
    keys = ["method", *selection.by] if selection.by else selection.variant_keys(tasks)
    # Tasks that differ only in these keys share a fit.
    keys = [key for key in dict.fromkeys(keys) if not key.startswith(("method.cluster.", "graph."))]
    parts = groups(tasks, keys, MOST_PANELS)
    figure, panels = style.wrapped_panels(len(parts), (1.7, 1.3))
    drawn = 0
    for (name, part), axes in zip(parts, panels, strict=True):
        shown = part.index[:: -(-len(part) // MOST_CURVES)]
        # Only Defrag's points are known to be spread evenly over its steps.
        by_step = (part["method.name"] == "defrag").all()
        for index in shown:
            task = selection.sweep.task(index)
            loss = task.loss
            step = task.row["method.steps"] / len(loss) if by_step else 1
            axes.plot(
                step * np.arange(1, len(loss) + 1),
                loss,
                color=style.BLUE,
                alpha=max(0.3, len(shown) ** -0.5),
                linewidth=1,
                marker="o" if len(loss) == 1 else "",
            )
        drawn += len(shown)
        axes.set(title=name, ylabel="Loss")
        axes.set_xlabel("Training step" if by_step else "Point in the fit")
        axes.locator_params(axis="x", integer=True, nbins=3)
        axes.grid(axis="y")
    note = f"Curves of {drawn} of {len(tasks)} tasks."
    style.footnote(figure, [note, *selection.caveats(tasks)])
    return figure
