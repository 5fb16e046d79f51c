"""`infer`, `label`, `automaton` and `inspect`: the program's commands, on frames or files."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sized
from inspect import Parameter, cleandoc, signature
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar

import pandas as pd
import pyarrow as pa

from pathsweep import engine, frames
from pathsweep.engine import Outcome, Progress
from pathsweep.errors import InputError
from pathsweep.options import PAIR_COLUMNS, Options
from pathsweep.result import MODEL_FILE, Inspection, Origin, Result, read_folder


class ArrowFrame(Protocol):
    """A Polars or Arrow table, a DuckDB query, or anything else that gives an Arrow C stream."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
Events: TypeAlias = pd.DataFrame | ArrowFrame | FilePath | Iterable[FilePath]
Source: TypeAlias = pd.DataFrame | ArrowFrame | FilePath | Result
Pairs: TypeAlias = "Source | Mapping[Any, Any] | pd.Series[Any]"
Values: TypeAlias = str | float | Iterable[str | float | None]

# What messages and the report call a frame, where they would give a file's name.
FRAME_NAME = "data frame"

SHARED_HELP = """\
`events` is a pandas, Polars or Arrow frame, a path, or a list of paths. The options are the
command's, with _ for -. One that can be repeated takes a list, and one that names a file also
takes a frame. `progress` is True, False, or a function of a step's name and its share done.

Where such a file has two columns, a dict or a pandas Series will do: names={1: "Diagnosis"}.
The keys of `examples` are then those of the frame's index, as in `result.labels`.

Raises InputError, with the command's message, for bad records or options. Ctrl-C stops it."""

Function = TypeVar("Function", bound=Callable[..., Any])


def _with_options(function: Function) -> Function:
    """Puts the command's options in the function's help and signature."""
    if not engine.is_installed():
        return function
    options = Options(function.__name__)
    paragraphs = cleandoc(function.__doc__ or ""), SHARED_HELP, options.documentation()
    function.__doc__ = "\n\n".join(paragraphs)
    written = signature(function)
    *named, rest = written.parameters.values()
    named += (Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in options.flags)
    function.__signature__ = written.replace(parameters=[*named, rest])  # type: ignore[attr-defined]
    return function


@_with_options
def infer(events: Events, *, progress: Progress = True, **options: Any) -> Result:
    """Finds the stages of care in the events, and the pathway between them."""
    return _result("infer", None, events, progress, options)


@_with_options
def label(
    model: Result | FilePath, events: Events, *, progress: Progress = True, **options: Any
) -> Result:
    """Gives new patients the stages of an earlier fit, without training.

    `model` is a result of `infer`, its output folder, or the private/model.h5 there.
    """
    return _result("label", model, events, progress, options)


@_with_options
def automaton(events: Events, *, progress: Progress = True, **options: Any) -> Result:
    """Merges patients' trajectories into k-reversible automata."""
    return _result("automaton", None, events, progress, options)


@_with_options
def inspect(events: Events, *, progress: Progress = True, **options: Any) -> Inspection:
    """Says what the events hold, what is doubtful in them, and which rows would be left out."""
    with tempfile.TemporaryDirectory(prefix="pathsweep-") as scratch:
        outcome = _run("inspect", [], _collected(events), progress, options, Path(scratch), False)
    return Inspection(outcome.printed, outcome.notes)


def _result(
    command: str,
    model: Result | FilePath | None,
    events: Events,
    progress: Progress,
    options: dict[str, Any],
) -> Result:
    events = _collected(events)
    # Only its owner can open this folder. HDF5 needs a file, so a model passes through it.
    with tempfile.TemporaryDirectory(prefix="pathsweep-") as name:
        scratch = Path(name)
        operands = [_model_path(model, scratch)] if command == "label" else []
        keep = options.get("out") is None
        out = scratch / "out" if keep else Path(options["out"]).expanduser()
        outcome = _run(command, operands, events, progress, options | {"out": out}, scratch, keep)
        if not keep:
            _, outcome.files = read_folder(out)
        elif (out / MODEL_FILE).exists():
            outcome.files[MODEL_FILE] = (out / MODEL_FILE).read_bytes()
    return Result(
        command,
        outcome.files,
        summary=outcome.printed,
        notes=outcome.notes,
        file_names=outcome.file_names,
        origin=_origin(events, options),
    )


def _run(
    command: str,
    operands: list[str],
    events: Any,
    progress: Progress,
    options: Mapping[str, Any],
    scratch: Path,
    keep: bool,
) -> Outcome:
    declared = Options(command, options.get("method"))
    files = {
        keyword: _as_file(keyword, options[keyword], events, scratch)
        for keyword, flag in declared.flags.items()
        if flag.value in ("FILE", "DIR") and options.get(keyword) is not None
    }
    words = declared.words({**options, **files})
    if frames.is_frame(events):
        stream, sources = frames.as_arrow(events).__arrow_c_stream__(), [FRAME_NAME]
    else:
        stream, sources = None, _paths(events)
    return engine.run(command, [*words, "--", *operands, *sources], stream, keep, progress)


def _collected(events: Any) -> Any:
    """Runs a lazy Polars query."""
    return (
        events.collect()
        if hasattr(type(events), "collect_schema") and not isinstance(events, Sized)
        else events
    )


def _paths(events: Any) -> list[str]:
    paths = (
        list(events)
        if isinstance(events, Iterable) and not isinstance(events, str | Mapping)
        else [events]
    )
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            f"events: a {type(events).__name__} is neither a data frame nor a path\n"
            "  give one pandas, Polars or Arrow frame, a path, or a list of paths"
        )
    return [os.path.expanduser(path) for path in paths]


def _model_path(model: Result | FilePath | None, scratch: Path) -> str:
    if isinstance(model, Result):
        (scratch / "model.h5").write_bytes(model._model())
        return str(scratch / "model.h5")
    if not isinstance(model, str | os.PathLike):
        raise InputError(
            f"model: a {type(model).__name__} is no model\n"
            "  give a result of infer or its folder first, and then the events"
        )
    path = Path(model).expanduser()
    return str(path / MODEL_FILE if path.is_dir() else path)


def _as_file(keyword: str, value: Any, events: Any, scratch: Path) -> FilePath:
    """A path for an option that names a file, whatever it was given."""
    if isinstance(value, str | os.PathLike):
        return os.path.expanduser(value)
    if isinstance(value, Result):
        return value.report(scratch / keyword).parent
    if keyword in PAIR_COLUMNS and isinstance(value, Mapping | pd.Series):
        value = _pairs_as_frame(keyword, pd.Series(value), events)
    value = _collected(value)
    # A single column can give an Arrow stream too.
    if not frames.is_frame(value) or hasattr(type(value), "dtype"):
        others = ", a dict, a pandas Series" if keyword in PAIR_COLUMNS else ""
        raise InputError(
            f"{keyword}: a {type(value).__name__} cannot stand for a file\n"
            f"  give a path{others} or a data frame"
        )
    import pyarrow.parquet

    path = scratch / f"{keyword}.parquet"
    pyarrow.parquet.write_table(pa.table(frames.as_arrow(value)), path)
    return path


def _pairs_as_frame(keyword: str, pairs: "pd.Series[Any]", events: Any) -> pd.DataFrame:
    key, value = PAIR_COLUMNS[keyword]
    keys = _row_numbers(pairs.index, events) if key == "row" else pairs.index
    return pd.DataFrame({key: keys, value: pairs.array}).dropna()


def _row_numbers(keys: "pd.Index[Any]", events: Any) -> Any:
    """The rows, from 1, that have these keys. Only a pandas frame has an index of its own."""
    if not isinstance(events, pd.DataFrame):
        if not pd.api.types.is_integer_dtype(keys):
            raise InputError(
                "examples: the keys are not whole numbers, and the events have no index\n"
                "  key the stages by their rows' positions, from 0"
            )
        return keys + 1
    if keys.equals(events.index):
        return pd.RangeIndex(1, len(keys) + 1)
    if not events.index.is_unique:
        raise InputError(
            "examples: the frame's index repeats itself, so a key names no single row\n"
            "  give a whole column of the frame, or call reset_index() first"
        )
    positions = events.index.get_indexer(keys)
    if (positions < 0).any():
        raise InputError(
            f"examples: the frame's index has no {keys[positions < 0].tolist()[0]!r}\n"
            "  key the stages by the index of the events' frame"
        )
    return positions + 1


def _origin(events: Any, options: Mapping[str, Any]) -> Origin:
    if not (isinstance(events, pd.DataFrame) or hasattr(events, "slice")):  # a file, or a stream
        return Origin()
    index = events.index if isinstance(events, pd.DataFrame) else pd.RangeIndex(len(events))
    # Slicing gives the columns' types without converting their rows again.
    schema = pa.table(frames.as_arrow(events[:1])).schema
    wanted = str(options.get("patient") or "patient").casefold()
    ids = [field.type for field in schema if field.name.casefold() == wanted]
    return Origin(index, len(ids) == 1 and pa.types.is_integer(ids[0]))
