"""Each stage's codes, weighted by TF-IDF: the Defrag paper's Figures 4 and 9."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from pathsweep.figures import style
from pathsweep.figures.pairing import stage_colours
from pathsweep.figures.selection import Selection, text
from pathsweep.task import Task

MOST_STAGES = 12
MOST_CODES = 5


def weights(task: Task) -> pd.DataFrame:
    """A row for each stage and code, heaviest first. Stages are the documents, as in a report."""
    table = pd.DataFrame(task.array("stage_codes"), columns=["stage", "code", "events"])
    stages_with_code = table.groupby("code")["stage"].transform("size")
    weight = table["events"] * (1 + np.log((1 + task.row["stages"]) / (1 + stages_with_code)))
    table["weight"] = weight / weight.groupby(table["stage"]).transform("sum")
    return table.sort_values("weight", ascending=False, kind="stable")


def lines_for(stages: int) -> float:
    return min(stages, MOST_STAGES) * (MOST_CODES + 1.5)


def draw(selection: Selection) -> Figure:
    tasks = selection.having("stage_codes")
    examples, notes = selection.examples(tasks)
    most_stages = max(int(task.row["stages"]) for _, task in examples)
    lines = lines_for(most_stages)
    figure, panels = style.wrapped_panels(len(examples), (3.4, 0.6 + lines * style.LINE_INCHES))
    for (title, task), axes in zip(examples, panels, strict=True):
        bars(axes, task, lines)
        axes.set_title(title)
    note = f"The {MOST_CODES} heaviest codes of each stage. Entropy is of all its codes' weights."
    if most_stages > MOST_STAGES:
        note += f" Only a task's {MOST_STAGES} largest stages are shown."
    style.footnote(figure, [note, *notes, *selection.caveats(tasks)])
    return figure


def bars(axes: Axes, task: Task, lines: float) -> None:
    """Codes that weigh less in their stage are fainter."""
    table, names, colours = weights(task), task.code_names, stage_colours(task)
    sizes = table.groupby("stage")["events"].sum()
    ticks: dict[float, str] = {}
    for number, stage in enumerate(sorted(sizes.nlargest(MOST_STAGES).index)):
        own = table[table["stage"] == stage]
        entropy = (own["weight"] * np.log(1 / own["weight"])).sum()
        top = number * (MOST_CODES + 1.5) + 0.8
        events = "1 event" if sizes[stage] == 1 else f"{sizes[stage]:,} events"
        heading = f"Stage {stage}: {events}, entropy {entropy:.1f} nats"
        axes.text(1, top, heading, ha="right", va="center", weight="bold", color=style.INK)
        heaviest = own.head(MOST_CODES)
        places = top + 1 + np.arange(len(heaviest))
        strengths = 0.3 + 0.7 * heaviest["weight"] / heaviest["weight"].max()
        axes.barh(places, heaviest["weight"], color=[to_rgba(colours[stage], s) for s in strengths])
        for place, code in zip(places, heaviest["code"], strict=True):
            ticks[place] = text(names[code], keep_end=False)
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    axes.set(xlim=(0, 1), ylim=(lines, 0), xlabel="Share of TF-IDF weight")
