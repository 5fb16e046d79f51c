"""Opens whatever the commands wrote."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pathsweep.result import Model, Result


def load(
    *paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]], all_jobs: bool | None = None
) -> Any:
    """Opens an output folder as a `Result`, a saved model as a `Model`, or stores as one `Sweep`.

    A store shows the job that was last run, and warns if it holds other jobs' tasks too.
    `all_jobs=True` adds those, and `all_jobs=False` leaves them out in silence.

    Raises StoreError for anything else, and for a store of a newer format. Gives an
    UnfinishedWarning for a store whose journal holds results that its file lacks.
    """
    if len(paths) == 1 and isinstance(paths[0], str | os.PathLike):
        path = Path(paths[0]).expanduser()
        if path.is_dir():
            return Result.load(path)
        if _is_model(path):
            return Model(path)
    from pathsweep import sweep

    return sweep.load(*paths, all_jobs=all_jobs)


def _is_model(path: Path) -> bool:
    import h5py

    try:
        with h5py.File(path, "r", locking=False) as file:
            return bool(file.attrs["format"] == "pathsweep model")
    except (OSError, KeyError, ValueError, RuntimeError, TypeError):
        return False  # the reader of stores says what is wrong with it
