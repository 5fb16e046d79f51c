"""True beside inferred pathways: the Defrag paper's Figure 5."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch

from pathsweep.figures import layout, style
from pathsweep.figures.pairing import pair_stages
from pathsweep.figures.selection import Selection, is_set, score_name
from pathsweep.task import Task

EDGE_LOOKS: dict[str, dict[str, Any]] = {
    "edge": {"color": style.INK},
    "not in the truth": {"color": style.VERMILION, "linestyle": (0, (4, 1.5))},
    "not found": {"color": style.BLUE, "linestyle": (0, (1, 1.5))},
}
LEAST_INCHES_PER_UNIT, MOST_INCHES_PER_UNIT = 0.27, 0.4

Routes = dict[tuple[int, int], tuple[float, list[complex]]]


@dataclass
class Drawing:
    title: str
    places: dict[int, complex]
    edges: dict[tuple[int, int], tuple[str, float]]
    """Each edge's look and weight."""
    unpaired: set[int] = field(default_factory=set)
    fills: list[str] = field(default_factory=list)
    """Each stage's colour, if they differ."""


def inferred_alone(title: str, task: Task) -> Drawing:
    graph = task.graph
    weights = nx.get_edge_attributes(graph, "weight")
    strongest = max(weights.values(), default=0) or 1
    edges = {edge: ("edge", weight / strongest) for edge, weight in weights.items()}
    return Drawing(title, layout.layered(graph), edges)


def drawings(title: str, task: Task) -> list[Drawing]:
    """The true pathway, if there is one, and the inferred one."""
    if not task.has("true_edges"):
        return [inferred_alone(title, task)]
    graph = task.graph
    weights = nx.get_edge_attributes(graph, "weight")
    strongest = max(weights.values(), default=0) or 1
    truth, pairs = task.true_graph, pair_stages(task)
    true_places = layout.layered(truth)
    unpaired = [stage for stage in graph if stage not in pairs]
    places = {stage: true_places[true] for stage, true in pairs.items()}
    places |= zip(unpaired, layout.below(true_places.values(), len(unpaired)), strict=True)
    true_edges = set(truth.edges)
    found = {edge: (pairs.get(edge[0]), pairs.get(edge[1])) for edge in weights}
    edges = {
        edge: ("edge" if found[edge] in true_edges else "not in the truth", weight / strongest)
        for edge, weight in weights.items()
    }
    missed = true_edges - set(found.values())
    looks = {edge: ("not found" if edge in missed else "edge", 0.5) for edge in truth.edges}
    return [
        Drawing(f"{title}\nTrue pathway", true_places, looks),
        Drawing(f"Inferred: {_scores(task)}", places, edges, set(unpaired)),
    ]


def draw(selection: Selection) -> Figure:
    tasks = selection.with_stages()
    examples, notes = selection.examples(tasks)
    rows = [drawings(title, task) for title, task in examples]
    columns = max(map(len, rows))
    boxes = [_box(row, [_routes(drawing, row) for drawing in row]) for row in rows]
    # A stage's disc must hold its number, so two long pathways lie one above the other.
    longest = max((high - low).real for low, high in boxes)
    across = columns if style.width() / columns / longest >= LEAST_INCHES_PER_UNIT else 1
    scale = min(MOST_INCHES_PER_UNIT, style.width() / across / longest)
    heights = [(high - low).imag for low, high in boxes for _ in range(columns // across)]
    figure = Figure(figsize=(style.width(), sum(heights) * scale + 0.25 * len(heights)))
    panels = figure.subplots(len(heights), across, squeeze=False, height_ratios=heights)
    for row, row_panels in zip(rows, panels.reshape(len(rows), columns), strict=True):
        paint_row(list(row_panels), row)
    notes.insert(0, "Thicker and darker inferred edges are stronger.")
    if columns == 2:
        handles = [Line2D([], [], **look) for look in EDGE_LOOKS.values()]
        style.legend_above(figure, handles, ["in both", *list(EDGE_LOOKS)[1:]])
        notes.insert(0, "Stages are paired by place, not by number; a white one has no true stage.")
    style.footnote(figure, notes + selection.caveats(tasks))
    return figure


def paint_row(panels: list[Axes], row: list[Drawing]) -> None:
    """The drawings share one scale. Panels beyond them stay empty."""
    routes = [_routes(drawing, row) for drawing in row]
    low, high = _box(row, routes)
    for axes in panels:
        axes.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag), aspect=1)
        axes.set_axis_off()
    for drawing, paths, axes in zip(row, routes, panels, strict=False):
        _paint(axes, drawing, paths)


def _routes(drawing: Drawing, row: list[Drawing]) -> Routes:
    """Edges avoid the stages of the whole row, so that one in both drawings has one shape."""
    at, stages = drawing.places, _stages(row)
    return {
        (one, other): layout.route(at[one], at[other], stages, (other, one) in drawing.edges)
        for one, other in drawing.edges
    }


def _stages(row: list[Drawing]) -> list[complex]:
    return [place for drawing in row for place in drawing.places.values()]


def _box(row: list[Drawing], routes: list[Routes]) -> tuple[complex, complex]:
    """The lower left and upper right corners of all that a row's drawings hold."""
    paths = [point for paths in routes for _, path in paths.values() for point in path]
    points = np.array(_stages(row) + paths)
    margin = 1.5 * layout.RADIUS * (1 + 1j)
    low = complex(points.real.min(), points.imag.min())
    return low - margin, complex(points.real.max(), points.imag.max()) + margin


def _paint(axes: Axes, drawing: Drawing, routes: Routes) -> None:
    axes.set_title(drawing.title)
    discs = {}
    for stage, place in drawing.places.items():
        fill = "white" if stage in drawing.unpaired else "#D6E8F5"
        if drawing.fills:
            fill = to_hex((drawing.fills[stage], 0.55), keep_alpha=True)  # light, for its number
        discs[stage] = Circle((place.real, place.imag), layout.RADIUS, fc=fill, ec=style.INK)
        axes.add_patch(discs[stage]).set_zorder(2)
        axes.text(place.real, place.imag, str(stage), ha="center", va="center")
    for (source, target), (look, weight) in drawing.edges.items():
        ends = [drawing.places[stage] for stage in (source, target)]
        shape: dict[str, Any] = {
            "posA": (ends[0].real, ends[0].imag),
            "posB": (ends[1].real, ends[1].imag),
            "patchA": discs[source],
            "patchB": discs[target],
            "connectionstyle": f"arc3,rad={routes[source, target][0]}",
            "mutation_scale": 9,
        }
        # The head is drawn apart, or its outline would be dashed with the line.
        line = {"linewidth": 0.5 + weight, "alpha": 0.45 + 0.55 * weight, **EDGE_LOOKS[look]}
        axes.add_patch(FancyArrowPatch(arrowstyle="-", shrinkB=4, **shape, **line))
        head = {"linewidth": 0, "color": line["color"], "alpha": line["alpha"], "shrinkB": 0.5}
        axes.add_patch(FancyArrowPatch(arrowstyle="-|>,head_length=0.55", **shape, **head))


def _scores(task: Task) -> str:
    bound = {"ged_norm": "≤ "} if task.row.get("ged_exact") == 0 else {}
    return ", ".join(
        f"{score_name(name)} {bound.get(name, '')}{task.row[name]:z.2f}"
        for name in ("ami", "ged_norm", "wlgk")
        if is_set(task.row.get(name))
    )
