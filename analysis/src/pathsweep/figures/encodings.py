"""UMAP of events' encodings, by stage: the Defrag paper's Figures 7 and 10."""

import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

from pathsweep.errors import MissingData
from pathsweep.figures import style
from pathsweep.figures.pairing import stage_colours
from pathsweep.figures.selection import Selection
from pathsweep.task import Task

# Below 4,096 points UMAP finds neighbours exactly, and need not compile its approximate search.
MOST_EVENTS = 4000
NEIGHBOURS = 15
EPOCHS = 200


def project(points: NDArray[np.float32]) -> NDArray[np.float32]:
    if len(points) <= NEIGHBOURS:
        raise MissingData(f"UMAP needs more than {NEIGHBOURS} events")
    from umap import UMAP

    # UMAP's own distances would take a Python call for each pair of points.
    mapping = UMAP(
        NEIGHBOURS, metric="precomputed", n_epochs=EPOCHS, min_dist=0.3, random_state=1, n_jobs=1
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "using precomputed metric")
        return np.asarray(mapping.fit_transform(squareform(pdist(points))))


def sampled_places(task: Task) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Some of the task's events, and where UMAP puts them."""
    points = task.embedding
    # The order is random too, so that no stage is always painted over the others.
    sample = np.random.default_rng(1).permutation(len(points))[:MOST_EVENTS]
    return sample, project(points[sample])


def dots(axes: Axes, places: NDArray[np.float32], fills: list[str], among: int) -> None:
    """`among` is the number of all the panel's points."""
    size = float(np.clip(4000 / among, 1.5, 8))
    x, y = places.T
    axes.scatter(x, y, c=fills, s=size, linewidths=0, alpha=0.8, rasterized=True)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="#CCCCCC")


def draw(selection: Selection) -> Figure:
    tasks = selection.having("embedding")
    examples, notes = selection.examples(tasks)
    colourings = {"labels": "Inferred stage"}
    if any(task.has("true_labels") for _, task in examples):
        colourings["true_labels"] = "True stage"
    figure, panels = style.wrapped_panels(len(examples) * len(colourings), (1.7, 1.7))
    for number, (title, task) in enumerate(examples):
        sample, places = sampled_places(task)
        for (array, name), axes in zip(
            colourings.items(), panels[number * len(colourings) :], strict=False
        ):
            axes.set(title=title, xlabel=name, xticks=[], yticks=[])
            if task.has(array):
                labels = task.array(array)
                plain = [style.colour(stage) for stage in range(labels.max() + 1)]
                colours = stage_colours(task) if array == "labels" else plain
                by_stage(axes, places, labels[sample], colours)
    note = f"UMAP of at most {MOST_EVENTS:,} events a task. Each panel numbers its own stages."
    if len(colourings) > 1:
        note += " An inferred stage has the colour of its true stage."
    style.footnote(figure, [note, *notes, *selection.caveats(tasks)])
    return figure


def by_stage(
    axes: Axes, places: NDArray[np.float32], labels: NDArray[np.int32], colours: list[str]
) -> None:
    dots(axes, places, [colours[stage] for stage in labels], len(labels))
    # Numbers tell stages apart where colours do not. Each sits on one of its stage's own points.
    for stage in np.unique(labels):
        own = places[labels == stage]
        middle = own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()]
        box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": colours[stage], "alpha": 0.9}
        axes.annotate(str(stage), middle, (4, 4), textcoords="offset points", bbox=box)
