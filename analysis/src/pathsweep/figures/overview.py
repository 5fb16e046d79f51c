"""One task's codes, encodings and pathway, in one colour a stage: the Defrag paper's Figure 4."""

from dataclasses import replace

from matplotlib.figure import Figure

from pathsweep.figures import codes, encodings, graphs, style
from pathsweep.figures.pairing import stage_colours
from pathsweep.figures.selection import Selection

PANEL_INCHES = 1.9


def draw(selection: Selection) -> Figure:
    tasks = selection.having("embedding")
    ((title, task),), notes = replace(selection, limit=1).examples(tasks)
    lines = codes.lines_for(int(task.row["stages"]))
    bars_inches = 0.6 + lines * style.LINE_INCHES
    # The codes have a part of their own, so that their long names do not narrow the other panels.
    if style.width() > 5:
        figure = Figure(figsize=(style.width(), max(bars_inches, 2 * PANEL_INCHES)))
        parts = figure.subfigures(1, 2, squeeze=False)
    else:
        figure = Figure(figsize=(style.width(), bars_inches + 2 * PANEL_INCHES))
        parts = figure.subfigures(
            2, 1, squeeze=False, height_ratios=[bars_inches, 2 * PANEL_INCHES]
        )
    for_codes, (for_events, for_pathway) = parts.flat[0].subplots(), parts.flat[1].subplots(2, 1)
    colours = stage_colours(task)
    codes.bars(for_codes, task, lines)
    for_codes.set_title(title)
    sample, places = encodings.sampled_places(task)
    encodings.by_stage(for_events, places, task.labels[sample], colours)
    for_events.set_title("UMAP of events")
    pathway = replace(graphs.inferred_alone("Inferred pathway", task), fills=colours)
    graphs.paint_row([for_pathway], [pathway])
    note = "Fainter codes weigh less in their stage, and fainter edges are less frequent."
    style.footnote(figure, [note, *notes, *selection.caveats(tasks)])
    return figure
