"""The look that all figures share."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

# Okabe and Ito's colours, then some of Paul Tol's: both sets are for colour-blind readers.
BLUE, ORANGE, VERMILION = "#0072B2", "#E69F00", "#D55E00"
COLOURS = (
    *(BLUE, ORANGE, "#009E73", VERMILION, "#CC79A7", "#56B4E9", "#000000", "#999933"),
    *("#332288", "#882255", "#BBBBBB", "#F0E442"),
)
MARKERS = "os^DvP*X<>p"  # one fewer than the colours, so that pairs do not repeat
INK = "#333333"
SMALL = 7  # points; no text is smaller
LETTER_INCHES, LINE_INCHES = 0.058, 0.125

SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a label with dollar signs is no formula
    "svg.fonttype": "none",
    "svg.hashsalt": "pathsweep",
    "pdf.fonttype": 42,
    "font.size": SMALL,
    "axes.titlesize": 7.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "lines.markersize": 3,
    "lines.linewidth": 1,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.03,
    "savefig.dpi": 300,
}
UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def series(number: int) -> dict[str, Any]:
    """A colour and a marker, so that no series is told by its colour alone."""
    return {"color": colour(number), "marker": MARKERS[number % len(MARKERS)]}


def width() -> float:
    """In inches. Every figure is exactly so wide, so that it is printed at its own font sizes."""
    return float(rcParams["figure.figsize"][0])


def panels(
    rows: int, columns: int, size: tuple[float, float], share: str = ""
) -> tuple[Figure, Any]:
    """A figure and its matrix of axes, each at least `size` inches. Rows that are too long wrap.

    With `share`, the axes of each "col", or "all", have one vertical scale.
    """
    room = max(1, int(width() / size[0]))
    count = rows * columns
    lines = rows if columns <= room else -(-count // room)
    across = -(-count // lines)
    # Panels that have room to spare grow taller too, up to a point.
    height = size[1] * min(width() / across / size[0], 1.4)
    figure = Figure(figsize=(width(), height * lines))
    matrix = np.empty((rows, columns), object)
    for place, (row, column) in enumerate(np.ndindex(rows, columns)):
        partner = {"col": matrix[0, column], "all": matrix[0, 0]}.get(share)
        matrix[row, column] = figure.add_subplot(lines, across, place + 1, sharey=partner)
    return figure, matrix


def wrapped_panels(count: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    figure, matrix = panels(1, count, size)
    return figure, list(matrix.flat)


def _make_room(figure: Figure, lines: int) -> None:
    figure.set_figheight(figure.get_figheight() + lines * LINE_INCHES + 0.05)


def legend_above(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    entry_inches = 0.4 + LETTER_INCHES * max(map(len, names))
    columns = max(1, int(figure.get_figwidth() / entry_inches))
    lines = [wrapped(name, figure.get_figwidth() - 0.5) for name in names]
    figure.legend(handles, lines, loc="outside upper center", ncols=columns)
    _make_room(figure, 1 + sum(line.count("\n") + 1 for line in lines) // columns)


def wrapped(words: str, inches: float) -> str:
    """Breaks lines at commas where it can, so that a key stays with its value."""
    letters = max(int(inches / LETTER_INCHES), 8)
    lines: list[str] = []
    for paragraph in words.split("\n"):
        first, *others = re.split(r"(?<=,) ", paragraph)
        lines.append(first)
        for part in others:
            if len(lines[-1]) + len(part) < letters:
                lines[-1] += f" {part}"
            else:
                lines.append(part)
    return "\n".join(textwrap.fill(line, letters) for line in lines)


def wrap_titles(figure: Figure) -> None:
    """Fits each panel's title to its share of the width, and makes room for the further lines."""
    lines_in_row: dict[int, int] = {}
    for axes in figure.axes:
        if (place := axes.get_subplotspec()) is None:
            continue
        inches = figure.get_figwidth() * len(place.colspan) / place.get_gridspec().ncols
        title = wrapped(axes.get_title(), inches - (0.45 if axes.get_ylabel() else 0.1))
        axes.title.set_text(title)
        row = place.rowspan.start
        lines_in_row[row] = max(lines_in_row.get(row, 0), title.count("\n"))
    _make_room(figure, sum(lines_in_row.values()))


def footnote(figure: Figure, notes: Sequence[str]) -> None:
    lines = textwrap.fill(" ".join(notes), int(figure.get_figwidth() / LETTER_INCHES))
    figure.supxlabel(lines, x=0.01, ha="left", fontsize=SMALL, color="#555555")
    _make_room(figure, lines.count("\n") + 1)


def plain_log_ticks(axis: Axis) -> None:
    """Matplotlib's own are formulas, which are switched off."""
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())
