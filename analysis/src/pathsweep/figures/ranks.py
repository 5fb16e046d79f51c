"""A critical-difference diagram, with the tests of Friedman and Nemenyi."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from pathsweep.errors import MissingData
from pathsweep.figures import style
from pathsweep.figures.selection import Selection, datasets, groups, lower_is_better, score_name

LEVEL = 0.05


@dataclass(frozen=True)
class Ranking:
    means: "pd.Series[float]"
    """Each method's mean rank, best first."""
    datasets: int
    p_value: float
    critical_difference: float

    def cliques(self) -> list[tuple[int, int]]:
        """The first and last of each longest run of methods that are not told apart."""
        means = self.means.to_numpy()
        reach = self.critical_difference if self.p_value < LEVEL else np.inf
        ends = (np.searchsorted(means, means + reach) - 1).tolist()
        return [(at, end) for at, end in enumerate(ends) if at < end and ends.index(end) == at]


def rank(scores: pd.DataFrame, ascending: bool) -> Ranking:
    """`scores` has a row for each dataset and a column for each method."""
    datasets, methods = scores.shape
    ranks = scores.rank(axis=1, ascending=ascending)
    # This form of Friedman's statistic allows for ties, and for only two methods.
    centred = ranks.to_numpy() - (methods + 1) / 2
    spread = (centred**2).sum()
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / spread if spread else 0
    quantile = stats.studentized_range.ppf(1 - LEVEL, methods, np.inf)
    return Ranking(
        means=ranks.mean().sort_values(kind="stable"),
        datasets=datasets,
        p_value=float(stats.chi2.sf(statistic, methods - 1)),
        critical_difference=float(quantile * np.sqrt(methods * (methods + 1) / (12 * datasets))),
    )


def draw(selection: Selection) -> Figure:
    tasks = selection.tasks.assign(dataset=datasets(selection.tasks))
    variants = groups(tasks, selection.variant_keys(tasks))
    rankings = {}
    for score in selection.scores():
        columns = [part.groupby("dataset")[score].mean().rename(name) for name, part in variants]
        table = pd.concat(columns, axis=1).dropna(axis=1, how="all").dropna()
        if min(table.shape) >= 2:
            rankings[score] = rank(table, ascending=lower_is_better(score))
    if not rankings:
        raise MissingData("it needs two methods, and two datasets on which all have a score")
    figure, panels = style.panels(len(rankings), 1, (style.width(), 0.8 + 0.16 * len(variants)))
    for (score, ranking), axes in zip(rankings.items(), panels.flat, strict=True):
        _diagram(axes, ranking)
        axes.set_title(
            f"Mean rank by {score_name(score)} on {ranking.datasets} of "
            f"{tasks['dataset'].nunique()} datasets\nFriedman p = {ranking.p_value:.2g}, "
            f"critical difference {ranking.critical_difference:.2f}"
        )
    note = (
        "Rank 1 is best. A bar joins methods that the tests of Friedman and Nemenyi "
        f"do not tell apart at {LEVEL}. All seeds on one file of real records count as one dataset."
    )
    style.footnote(figure, [note, *selection.caveats(tasks, rankings)])
    return figure


def _diagram(axes: Axes, ranking: Ranking) -> None:
    means, cliques = ranking.means.to_numpy(), ranking.cliques()
    count = len(means)
    margin = 0.03 * (count - 1)
    top = 0.45 * len(cliques) + 1
    for number, (first, last) in enumerate(cliques):
        span = [means[first] - margin / 4, means[last] + margin / 4]
        axes.plot(span, [0.45 * (number + 1)] * 2, color=style.BLUE, linewidth=3, zorder=3)
    for place, (name, mean) in enumerate(ranking.means.items()):
        left = place < count / 2
        depth = top + (place if left else count - 1 - place)
        edge = 1 - margin if left else count + margin
        axes.plot([mean, mean, edge], [0, depth, depth], color=style.INK, linewidth=0.8)
        label = style.wrapped(f"{mean:.2f} {name}", 0.3 * style.width())
        axes.text(
            edge + (-margin if left else margin) / 2,
            depth,
            label,
            ha="right" if left else "left",
            va="center",
            linespacing=0.9,
        )
    axes.set(xlim=(1 - margin, count + margin), ylim=(top + count / 2, 0), yticks=[])
    axes.set_xticks(range(1, count + 1, 1 + count // 20))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
