"""The tasks of one store or of several, as one table."""

import operator
import os
import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self, SupportsIndex

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsweep.columns import joined, repeated
from pathsweep.errors import MissingData, UnfinishedWarning
from pathsweep.store import StoreFile
from pathsweep.task import Task

StorePath = str | os.PathLike[str]

FIRST_COLUMNS = ("task", "method", "seed", "status")
# They say where a command's files lie; method.version says what those hold.
PLACES = ("method.command", "method.files", "method.snapshot")
COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3


class Sweep:
    """What `load` returns.

    Attributes:
        tasks: a row for each task, with the columns of docs/store.md and `store`, its file.
        axes: the keys that the jobs sweep, and the settings in which several stores differ.
        private: whether any of the stores has held real records.
    """

    def __init__(self, files: list[StoreFile]) -> None:
        self._files = files
        tables = [
            file.tasks.assign(store=repeated(str(file.path), len(file.tasks))) for file in files
        ]
        tasks = joined(tables) if len(files) > 1 else tables[0]
        self._file_of_row = np.repeat(np.arange(len(files)), [len(table) for table in tables])
        self._position = np.concatenate([np.arange(len(table)) for table in tables])
        axes = [axis for file in files for axis in file.axes]
        if len(files) > 1 and not (kept := _without_repeats(tasks, self._file_of_row)).all():
            tasks = tasks[kept].reset_index(drop=True)
            self._file_of_row, self._position = self._file_of_row[kept], self._position[kept]
        if len(files) > 1 or files[0].has_several_jobs:
            axes += _differing_settings(tasks, axes)
        self.axes = [axis for axis in dict.fromkeys(axes) if axis in tasks]
        self.private = any(file.private for file in files)
        self._rows = _ordered(tasks, self.axes)
        self.tasks = self._rows.copy(deep=not COPIES_ON_WRITE)  # the user's to change

    def __repr__(self) -> str:
        paths = ", ".join(str(file.path) for file in self._files)
        return f"<Sweep of {len(self._rows)} tasks in {paths}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the files. `tasks` stays usable."""
        for file in self._files:
            file.close()

    def task(self, key: SupportsIndex | str) -> Task:
        """The task with this index in `tasks`, or with this id."""
        row = self._row_of_id.get(key, -1) if isinstance(key, str) else operator.index(key)
        if not 0 <= row < len(self._position):
            raise MissingData(f"there is no task {key!r}; give an index or an id from `tasks`")
        file = self._files[self._file_of_row[row]]
        return Task(file, int(self._position[row]), lambda: self._rows.iloc[row])

    @cached_property
    def _row_of_id(self) -> dict[str, int]:
        """The first, where rows differ only in a label."""
        ids = self._rows["task"].tolist()
        return dict(zip(reversed(ids), reversed(range(len(ids))), strict=True))

    def having(self, array: str) -> "pd.Series[bool]":
        """For each row of `tasks`, whether it has this array with at least one value."""
        present = np.zeros(len(self._rows), bool)
        for number, file in enumerate(self._files):
            own = self._file_of_row == number
            present[own] = file.places(array)[self._position[own], 1:].all(axis=1)
        return pd.Series(False, index=self._rows.index) | present


def load(*stores: StorePath | Iterable[StorePath], all_jobs: bool | None = None) -> Sweep:
    """Opens stores as one. A task that several hold under one label appears once.

    A store shows the job that was last run, and warns if it holds other jobs' tasks too.
    `all_jobs=True` adds those, and `all_jobs=False` leaves them out in silence.

    Raises StoreError for a file that is no store or has a newer format, and gives an
    UnfinishedWarning for one whose journal holds results that the file lacks.
    """
    paths: list[StorePath] = []
    for entry in stores:
        paths += [entry] if isinstance(entry, str | os.PathLike) else entry
    if not paths:
        raise ValueError("load needs the path of at least one store")
    files = [StoreFile(Path(path).expanduser(), bool(all_jobs)) for path in paths]
    for file in files:
        if file.only_in_journal:
            message = (
                f"{file.path}: its journal holds results that the file lacks, for "
                f"{file.only_in_journal} of its tasks; they are left out until the "
                "run ends or, if it was killed, until the job is run again"
            )
            warnings.warn(message, UnfinishedWarning, stacklevel=3)
        if file.earlier_tasks and all_jobs is None:
            message = (
                f"{file.path}: this is the job last run, without {file.earlier_tasks} finished "
                "tasks of earlier jobs; load(..., all_jobs=True), or --all, shows them too"
            )
            warnings.warn(message, stacklevel=3)
    return Sweep(files)


def _without_repeats(tasks: pd.DataFrame, file_of_row: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Each task's rows come from the first of the stores that got furthest with it."""
    if tasks["task"].is_unique:
        return np.ones(len(tasks), bool)
    progress = 2 - 2 * (tasks["status"] == "done") - (tasks["status"] == "failed")
    order = progress * (file_of_row.max() + 1) + file_of_row
    best = order.groupby([tasks["task"], tasks["method"]], sort=False).transform("min")
    return np.asarray(order == best)


def _differing_settings(tasks: pd.DataFrame, axes: list[str]) -> list[str]:
    """Other settings that divide a method's tasks. Of those that change together, only one."""
    names = [name for name in tasks.columns if "." in name and name not in axes]
    names = [name for name in names if name not in PLACES]
    # Keys that explain others come first.
    first, last = ("method.preset", "data.source"), ("method.version",)
    names.sort(key=lambda name: (name not in first, name in last, not name.startswith("method.")))
    known = list(dict.fromkeys(["method", *(a for a in axes if a != "seed" and a in tasks)]))
    kept: list[str] = []
    parts = tasks.groupby(known, dropna=False).ngroup()
    for name in names:
        if (tasks[name] == tasks[name].iloc[0]).all():
            continue
        cells = tasks[name].mask(tasks[name] == "")
        if cells.groupby(parts).nunique().max() > 1:
            kept.append(name)
            parts = tasks.groupby([*known, *kept], dropna=False).ngroup()
    return kept


def _ordered(tasks: pd.DataFrame, axes: list[str]) -> pd.DataFrame:
    """Puts what tells tasks apart first, and other settings last."""
    results = [name for name in tasks.columns if "." not in name]
    names = dict.fromkeys([*FIRST_COLUMNS, *axes, *results, *tasks.columns])
    return pd.DataFrame({name: tasks[name] for name in names}, copy=False)
