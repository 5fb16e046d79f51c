"""The moves between stages in both directions: the matrices of the Defrag paper's Figure 4."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pathsweep.figures import style
from pathsweep.figures.selection import Selection
from pathsweep.task import Task

MOST_STAGES_WITH_NUMBERS = 9


def matrix(task: Task) -> NDArray[np.float64]:
    """From a row's stage to a column's, as a share of the commonest move. NaN on the diagonal."""
    counts = np.zeros((int(task.row["stages"]),) * 2)
    for source, target, count in task.array("moves").reshape(-1, 3):
        counts[int(source), int(target)] = count
    shares = counts / (counts.max() or 1)
    np.fill_diagonal(shares, np.nan)
    return np.asarray(shares)


def draw(selection: Selection) -> Figure:
    tasks = selection.having("moves")
    examples, notes = selection.examples(tasks)
    figure, panels = style.wrapped_panels(len(examples), (1.7, 1.7))
    roomy = len(examples) == 1 or style.width() / len(examples) > 3
    for (title, task), axes in zip(examples, panels, strict=True):
        shares = matrix(task)
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set(title=title, xlabel="To stage", ylabel="From stage")
        ticks = range(0, len(shares), 1 + len(shares) // 13)
        axes.set(xticks=ticks, yticks=ticks, facecolor="#DDDDDD")
        if len(shares) <= (MOST_STAGES_WITH_NUMBERS if roomy else MOST_STAGES_WITH_NUMBERS // 2):
            for row, column in np.argwhere(shares >= 0.005):
                share = shares[row, column]
                ink = "white" if share > 0.55 else style.INK
                axes.text(column, row, f"{share:.2f}", ha="center", va="center", c=ink)
    figure.colorbar(
        image, ax=panels, label="Share of the commonest move", location="top", aspect=40
    )
    note = "Every move counts, whether or not it became an edge. Staying in a stage is no move."
    if still := len(selection.tasks) - len(tasks):
        note += f" Left out: {still} of {len(selection.tasks)} tasks without a move."
    style.footnote(figure, [note, *notes, *selection.caveats(tasks)])
    return figure
