"""Which tasks a figure shows, and what it calls them."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pathsweep.errors import MissingData
from pathsweep.sweep import Sweep
from pathsweep.task import NEEDS, Task

SCORE_NAMES = {
    "ami": "AMI",
    "ged": "GED",
    "ged_norm": "GED-norm",
    "wlgk": "WLGK",
    "edge_f1": "Edge F1",
    "accuracy": "Accuracy",
    "segment_f1": "Segmental F1",
    "edit": "Edit score",
    "agreement": "Agreement of seeds",
    "held_out_likelihood": "Held-out likelihood",
    "kl": "KL divergence",
    "coverage": "Coverage",
    "acceptance": "Held-out acceptance",
    "moves": "Moves between stages",
}
KEY_NAMES = {
    "data.vertices": "True stages",
    "data.vocabulary": "Codes in the vocabulary",
    "data.zipf": "Zipf exponent",
    "data.variables": "Variables",
    "data.path": "Dataset",
}
DEFAULT_SCORES = (
    *("ami", "ged_norm", "wlgk"),
    *("agreement", "held_out_likelihood"),
    *("coverage", "acceptance"),
)
LONGEST_NAME = 40


@dataclass(frozen=True)
class Selection:
    sweep: Sweep
    tasks: pd.DataFrame
    """The tasks that are done and meet --where."""
    by: list[str]
    score_columns: list[str]
    limit: int
    left_out: list[str]
    """Notes on the tasks that meet --where and have no result."""
    modalities: list[str] = field(default_factory=list)
    """Each is NAME=REGEX."""

    def having(self, array: str) -> pd.DataFrame:
        tasks = self.tasks[self.sweep.having(array).loc[self.tasks.index]]
        if tasks.empty:
            remedy = f"; that needs {NEEDS[array]}" if array in NEEDS else ""
            raise MissingData(f"no task has the array {array}{remedy}")
        return tasks

    def with_stages(self) -> pd.DataFrame:
        """Automata have none."""
        if "stages" not in self.tasks or self.tasks["stages"].isna().all():
            raise MissingData("no task has stages")
        return self.tasks.dropna(subset="stages")

    def axes(self, tasks: pd.DataFrame) -> list[str]:
        """The axes but the seed on which these tasks differ, with those of the method first."""
        axes = [key for key in self.sweep.axes if key != "seed" and _varies(tasks[key])]
        return sorted(axes, key=lambda key: not key.startswith("method."))

    def variant_keys(self, tasks: pd.DataFrame) -> list[str]:
        """The columns that tell apart tasks with the same records."""
        own = [key for key in self.axes(tasks) if not key.startswith(("data.", "reference."))]
        return ["method", *(key for key in own if key not in ("method.name", "method.label"))]

    def scores(self) -> list[str]:
        names = self.score_columns or [name for name in DEFAULT_SCORES if name in self.tasks]
        present = [name for name in names if self.tasks[name].notna().any()]
        if not present:
            raise MissingData(
                f"no task has any of {', '.join(self.score_columns or DEFAULT_SCORES)}"
            )
        return present

    def examples(self, tasks: pd.DataFrame) -> tuple[list[tuple[str, Task]], list[str]]:
        """Up to `limit` tasks with their titles, and a note if they are not all."""
        axes = self.axes(tasks)
        keys = self.by
        if not keys:
            keys = ["method"]
            for key in [*axes, "seed"]:
                if len(tasks.drop_duplicates([*keys, key])) <= self.limit:
                    keys.append(key)
        # A grid's first corner is its least typical dataset.
        off_middle = pd.Series(0, index=tasks.index)
        for key in set(axes) - set(keys):
            if pd.api.types.is_numeric_dtype(tasks[key]):
                values = tasks[key].dropna().unique()
                off_middle += tasks[key].notna() & (tasks[key] != values[(len(values) - 1) // 2])
        typical_first = tasks.loc[off_middle.sort_values(kind="stable").index, keys]
        shown = tasks.loc[typical_first.drop_duplicates().index.sort_values()[: self.limit]]
        named = list(dict.fromkeys(["method", *self.by, *axes, "seed"]))
        differing = [key for key in named if key == "method" or _varies(shown[key])]
        common = [key for key in named if key not in differing and _varies(tasks[key])]
        notes = []
        if len(shown) < len(tasks):
            shared = f", all with {describe(shown.iloc[0], common)}" if common else ""
            notes = [f"{len(shown)} of {len(tasks)} tasks{shared}."]
        chosen = [self.sweep.task(index) for index in shown.index]
        return [(describe(task.row, differing), task) for task in chosen], notes

    def caveats(self, tasks: pd.DataFrame, scores: Iterable[str] = ()) -> list[str]:
        """What a reader must know before comparing these tasks' results."""
        notes = list(self.left_out)
        if "reduced_budget" in tasks:
            reduced = tasks["method"][tasks["reduced_budget"] != ""].unique()
            if len(reduced):
                notes.append(f"On less than the published budget: {', '.join(map(text, reduced))}.")
        for exact in {name.removesuffix("_norm") + "_exact" for name in scores} & set(tasks):
            if bounds := (tasks[exact] == 0).sum():
                notes.append(f"GED is an upper bound in {bounds} of {len(tasks)} tasks.")
        return notes


def select(
    sweep: Sweep, where: Sequence[str], by: list[str], scores: list[str], limit: int
) -> Selection:
    """Conditions on one key are alternatives, and a task must meet every key."""
    tasks = sweep.tasks
    wanted: dict[str, list[str]] = {}
    for condition in where:
        key, equals, value = condition.partition("=")
        if not equals:
            raise MissingData(f"--where {condition} has no value; write KEY=VALUE")
        wanted.setdefault(key, []).append(value)
    for key in [*wanted, *by, *scores]:
        if key not in tasks:
            raise MissingData(f"there is no column {key!r}; there are {', '.join(tasks.columns)}")
    for name in scores:
        if not pd.api.types.is_numeric_dtype(tasks[name]):
            raise MissingData(f"--score {name} is text; name a column of numbers")
    for key, values in wanted.items():
        tasks = tasks[_among(tasks[key], values)]
    counts = tasks["status"].value_counts()
    left_out = [
        f"Left out: {counts[status]} {status} of {len(tasks)} tasks."
        for status in ("failed", "pending")
        if status in counts
    ]
    done = tasks[tasks["status"] == "done"]
    if done.empty:
        raise MissingData("none of the tasks is done; `pathsweep status` says why")
    return Selection(sweep, done, by, scores, limit, left_out)


def _among(column: "pd.Series[Any]", values: list[str]) -> "pd.Series[bool]":
    cells: Any = values
    if pd.api.types.is_numeric_dtype(column):
        cells = pd.to_numeric(pd.Series(values), errors="coerce").fillna(float("inf"))
    for value, cell in zip(values, cells, strict=True):
        if not (column == cell).any():
            some = ", ".join(text(cell) for cell in column.unique()[:12])
            raise MissingData(f"no task has {column.name}={value}; its values include {some}")
    return column.isin(cells)


def _varies(column: "pd.Series[Any]") -> bool:
    return column[column != ""].nunique() > 1


def is_set(cell: Any) -> bool:
    return not (pd.isna(cell) or cell == "")


def text(cell: Any, keep_end: bool = True) -> str:
    """A cell as a short line. By default a long one keeps its end, where paths differ."""
    if not is_set(cell):
        return "not set"
    whole = f"{cell:.16g}" if isinstance(cell, float) else str(cell)
    whole = "".join(letter if letter.isprintable() else " " for letter in whole)
    if len(whole) <= LONGEST_NAME:
        return whole
    return (
        f"{whole[:12]}…{whole[13 - LONGEST_NAME :]}"
        if keep_end
        else f"{whole[: LONGEST_NAME - 1]}…"
    )


def describe(row: "pd.Series[Any]", keys: Iterable[str]) -> str:
    """Such as "defrag, window 5"."""
    return ", ".join(
        text(row[key]) if key == "method" else f"{key.rpartition('.')[2]} {text(row[key])}"
        for key in keys
        if is_set(row[key])
    )


def groups(
    tasks: pd.DataFrame, keys: list[str], most: int | None = None
) -> list[tuple[str, pd.DataFrame]]:
    """The tasks that agree on `keys`, with their description, in the job's order."""
    parts = tasks.groupby(keys, sort=False, dropna=False)
    return [(describe(part.iloc[0], keys), part) for _, part in itertools.islice(parts, most)]


def key_name(key: str) -> str:
    """Such as "Learning rate" for method.learning_rate."""
    return KEY_NAMES.get(key, key.rpartition(".")[2].replace("_", " ").capitalize())


def value_names(key: str, values: Iterable[Any]) -> list[str]:
    """Files go by their own names, if those differ."""
    cells = list(values)
    files = [str(cell).rpartition("/")[2].partition(".")[0] for cell in cells]
    return [
        text(cell)
        for cell in (files if key == "data.path" and len(set(files)) == len(cells) else cells)
    ]


def datasets(tasks: pd.DataFrame) -> "pd.Series[str]":
    """Equal for tasks on the same records: seeds draw synthetic ones, and only repeat real ones."""
    real = tasks[tasks["data.source"] != "synthetic"]
    keys = [key for key in real.columns if key.startswith("data.")]
    joined: pd.Series[str] = tasks["dataset"].copy()
    for _, part in real.groupby(keys, dropna=False):
        joined[joined.isin(joined[part.index])] = joined[part.index[0]]
    return joined


def score_name(column: str) -> str:
    return SCORE_NAMES.get(column, column)


def lower_is_better(column: str) -> bool:
    return column.endswith(("ged", "ged_norm", "seconds")) or column == "kl"
