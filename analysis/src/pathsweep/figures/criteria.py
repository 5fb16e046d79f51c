"""Clustering criteria against AMI: the Defrag paper's Figure 11."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pathsweep.errors import MissingData
from pathsweep.figures import style
from pathsweep.figures.selection import Selection

MOST_TASKS = 2500
CRITERIA = {
    "relative_validity": "Relative validity",
    "calinski_harabasz": "√ Calinski-Harabasz",
    "silhouette": "Silhouette",
    "davies_bouldin": "Davies-Bouldin\n(lower is better)",
}


def draw(selection: Selection) -> Figure:
    tasks = selection.having("search_chosen")
    shown = tasks.sample(min(len(tasks), MOST_TASKS), random_state=1).index.sort_values()
    search = pd.concat(selection.sweep.task(index).search for index in shown)
    if "ami" not in search:
        raise MissingData("AMI needs records with a truth")
    # Many settings give the same result, which would otherwise weigh more in the correlation.
    search = search.dropna(subset="ami").sort_values("chosen", ascending=False, kind="stable")
    search = search.drop_duplicates(["ami", *CRITERIA])
    search["calinski_harabasz"] = np.sqrt(search["calinski_harabasz"])
    chosen, others = search[search["chosen"]], search[~search["chosen"]]
    crowding = float(np.clip(30 / np.sqrt(len(search)), 0.15, 1))
    figure, panels = style.panels(1, len(CRITERIA), (1.7, 1.6), share="all")
    for (column, name), axes in zip(CRITERIA.items(), panels.flat, strict=True):
        handles = [
            axes.scatter(
                rows[column],
                rows["ami"],
                s=size * crowding,
                linewidths=0,
                alpha=0.75,
                rasterized=True,
                **style.series(number),
            )
            for number, (rows, size) in enumerate([(others, 8), (chosen, 16)])
        ]
        correlation = search[[column, "ami"]].corr("spearman").to_numpy()[0, 1]
        axes.set(xlabel=name, ylabel="AMI", title=f"Spearman's ρ = {correlation:.2f}")
        axes.grid()
    style.legend_above(figure, handles, ["not chosen", "chosen"])
    note = f"{len(search)} distinct results of the searches of {len(shown)} of {len(tasks)} tasks."
    style.footnote(figure, [note, *selection.caveats(tasks)])
    return figure
