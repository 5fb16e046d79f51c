"""The sum of STLO's closeness and separation terms: the Defrag paper's Figure 3."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pathsweep.figures import style

# The paper's equations 3 and 4.
ZETA, ETA, EPSILON = 10, 20, 1e-8
REACH = 50
LINES = (0.25, 0.5, 1, 2, 3, 4)


def loss(mean: NDArray[np.float64], longest: NDArray[np.float64]) -> NDArray[np.float64]:
    closeness = mean / np.minimum(longest + EPSILON, ZETA)
    separation = 1 - np.tanh((longest - mean) / ETA)
    return np.asarray(closeness + separation)


def draw() -> Figure:
    # The grid is a triangle, as a mean is at most the longest distance.
    longest, share = np.meshgrid(np.linspace(0.01, REACH, 200), np.linspace(0, 1, 200))
    mean = share * longest
    figure, panels = style.panels(1, 1, (3.4, 2.7))
    axes = panels[0, 0]
    grid = (longest, mean, loss(mean, longest))
    filled = axes.contourf(*grid, levels=np.arange(0, 6.1, 0.25), cmap="viridis")
    lines = axes.contour(*grid, levels=LINES, colors="white", linewidths=0.6)
    longest_at_labels = 0.9 * REACH
    means = np.linspace(0, longest_at_labels, 200)
    losses = loss(means, np.full_like(means, longest_at_labels))
    places = [(longest_at_labels, y) for y in np.interp(LINES, losses, means)]
    axes.clabel(lines, manual=places, fmt="%g")
    note = "The mean cannot\nexceed the longest"
    axes.text(0.25 * REACH, 0.72 * REACH, note, ha="center", color=style.INK)
    axes.set_xlabel("Longest distance between neighbouring events")
    axes.set_ylabel("Mean of the other distances")
    figure.colorbar(filled, label="Closeness + separation (lower is better)", ticks=range(7))
    style.footnote(figure, [f"With the paper's ζ = {ZETA} and η = {ETA}."])
    return figure
