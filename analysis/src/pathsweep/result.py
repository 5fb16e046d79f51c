"""What the commands give back in Python."""

import html
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from pathsweep.errors import InputError, MissingData, StoreError

MODEL_FILE = "private/model.h5"
MAIN_FIGURES = ("pathway", "automaton")


@dataclass(frozen=True)
class Figure:
    """A drawing that a notebook shows."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes an SVG file."""
        Path(path).write_text(self.svg, "utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Inspection:
    """What `inspect` found: the command's `text`, and the `notes` that it gives beside that."""

    text: str
    notes: list[str]

    def __repr__(self) -> str:
        return self.text.rstrip()


@dataclass(frozen=True)
class Model:
    """A file that `infer` saved, for `pathsweep.label`."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Origin:
    """What a result keeps of the data frame that it was made from."""

    index: "pd.Index[Any] | None" = None
    has_integer_ids: bool = False


class Edition:
    """The tables and figures of one copy of a result: the exact one, or the one fit to share.

    Each table NAME.csv of the command is the data frame `NAME`. `tables` lists them.
    """

    def __init__(self, files: Mapping[str, bytes], folder: str, origin: Origin) -> None:
        self._files = files
        self._folder = folder
        self._origin = origin

    @property
    def tables(self) -> list[str]:
        return self._names(".csv")

    @property
    def figures(self) -> list[str]:
        return self._names(".svg")

    def table(self, name: str) -> pd.DataFrame:
        """A new data frame of NAME.csv."""
        from pathsweep.result_tables import read_table

        frame = read_table(self._file(name, ".csv"))
        if self._origin.has_integer_ids and "patient" in frame:
            frame["patient"] = pd.to_numeric(frame["patient"])  # so that it merges with the input
        return frame

    def figure(self, name: str | None = None) -> Figure:
        """NAME.svg. By default it is the pathway, or the automaton."""
        main = [known for known in MAIN_FIGURES if known in self.figures] + self.figures
        return Figure(self._file(name or (main[0] if main else "pathway"), ".svg").decode())

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            frame = self.__dict__[name] = self.table(name)
        except MissingData as error:
            raise AttributeError(str(error)) from None
        return frame

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.tables})

    def _names(self, suffix: str) -> list[str]:
        paths = (Path(name) for name in self._files)
        return sorted(
            p.stem for p in paths if p.suffix == suffix and p.parent == Path(self._folder)
        )

    def _file(self, name: str, suffix: str) -> bytes:
        if name not in (known := self._names(suffix)):
            raise MissingData(
                f"this result has no {self._folder}{name}{suffix}; it has "
                f"{', '.join(known) or 'none'}"
            )
        return self._files[f"{self._folder}{name}{suffix}"]


class Result(Edition):
    """What `infer`, `label` and `automaton` found, with every file that the command writes.

    Its tables, such as `stages`, `edges`, `paths` and `stays`, are exact and so not fit to share.

    Attributes:
        shared: the same tables and figures under the privacy rule. A notebook draws this copy.
        notes: what the command says beside its result, such as the rows that it left out.
    """

    if TYPE_CHECKING:
        stages: pd.DataFrame
        edges: pd.DataFrame
        paths: pd.DataFrame
        stays: pd.DataFrame
        attrition: pd.DataFrame

    def __init__(
        self,
        command: str,
        files: Mapping[str, bytes],
        *,
        summary: str = "",
        notes: Sequence[str] = (),
        file_names: Sequence[str] = (),
        origin: Origin | None = None,
    ) -> None:
        origin = origin or Origin()
        super().__init__(files, "private/", origin)
        self.shared = Edition(files, "", origin)
        self.notes = list(notes)
        self._command = command
        self._summary = summary.rstrip() or f"<Result of {command}, with {self.shared.tables}>"
        self._file_names = [*file_names, *files, MODEL_FILE]

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Reads an output folder. One without private/ has only `shared`."""
        return cls(*read_folder(Path(folder).expanduser()))

    @cached_property
    def labels(self) -> "pd.Series[int]":
        """Each input row's stage, in the input's order; missing where a row was left out.

        It has the index of the pandas frame that was given. Otherwise it counts from 0, and ends at
        the last row with a stage if the input's length is unknown. `table("labels")` has more.
        """
        from pathsweep.result_tables import read_table

        table = read_table(self._file("labels", ".csv"), ["row", "stage"])
        positions = table["row"].to_numpy() - 1
        index = self._origin.index
        if index is None:
            index = pd.RangeIndex(positions.max() + 1)
        stages, missing = np.zeros(len(index), np.int64), np.ones(len(index), bool)
        stages[positions], missing[positions] = table["stage"], False
        return pd.Series(pd.arrays.IntegerArray(stages, missing), index, name="stage")

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Writes the files of the command, and returns the path of report.html.

        As on the command line, an earlier result there is replaced, and no other file is.
        """
        from pathsweep.engine import native

        path = Path(folder).expanduser()
        native().write_folder(path, self._command, self._file_names, dict(self._files))
        return path / "report.html"

    def save(self, folder: str | os.PathLike[str]) -> None:
        """The report's folder is also the saved result, which `pathsweep.load` opens."""
        self.report(folder)

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str:
        drawn = self.shared.figure().svg if self.shared.figures else ""
        return f'<div style="overflow:auto">{drawn}</div><pre>{html.escape(self._summary)}</pre>'

    def _file(self, name: str, suffix: str) -> bytes:
        if not self.tables:
            raise MissingData(
                f"this result was loaded without its private/ folder, which has the exact {name}; "
                "the rounded tables are in its attribute `shared`"
            )
        return super()._file(name, suffix)

    def _model(self) -> bytes:
        if MODEL_FILE not in self._files:
            raise InputError(
                "this result has no model\n  give a result of infer, with its private/ folder, "
                "by a method other than command"
            )
        return self._files[MODEL_FILE]


def read_folder(folder: Path) -> tuple[str, dict[str, bytes]]:
    """The command that wrote the folder, and its files."""
    if not (folder / "report.html").is_file():
        raise StoreError(
            f"{folder}: this folder has no report.html; name the --out of infer, label or "
            "automaton, or a store"
        )
    present = [path for pattern in ("*", "private/*") for path in folder.glob(pattern)]
    names = {path.relative_to(folder).as_posix() for path in present}
    # The command keeps a hidden list of its files, but a copy of the folder may have lost it.
    for command in ("infer", "label", "automaton"):
        if (listing := folder / f".pathsweep-{command}").exists():
            names &= set(listing.read_text("utf-8").splitlines())
            break
    else:
        command = "automaton" if "states.csv" in names else "infer"
        names = {
            n for n in names if n.endswith((".csv", ".svg", ".html", ".dot", ".toml", MODEL_FILE))
        }
    return command, {name: (folder / name).read_bytes() for name in sorted(names)}
