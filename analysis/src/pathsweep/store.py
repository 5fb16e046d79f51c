"""One HDF5 file, in the layout of docs/store.md."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from pathsweep.columns import joined, read_table
from pathsweep.errors import StoreError
from pathsweep.journal import journalled_tasks

FORMAT = "pathsweep store"
FORMAT_VERSION = 1
CHUNK_CACHE_BYTES = 64 << 20  # at most, of each array's decompressed values


class StoreFile:
    """Stays open, so that its arrays match its table even after a run has replaced the file."""

    def __init__(self, path: Path, all_jobs: bool = False) -> None:
        self.path = path
        with self._reading():
            # First, so that a run that ends between the two reads hides no result.
            journalled = journalled_tasks(path)
            self._file = h5py.File(
                path, "r", locking=False, rdcc_nbytes=CHUNK_CACHE_BYTES, rdcc_nslots=10_007
            )
            self._check_format()
            self.tasks = read_table(self._file["tasks"])
            earlier = self._file.get("earlier/task")
            self.earlier_tasks: int = 0 if earlier is None else len(earlier)
            is_merged = not self._file["job/text"][()] and not len(self._file["job/overrides"])
            self.has_several_jobs: bool = is_merged or (all_jobs and self.earlier_tasks > 0)
            if all_jobs and self.earlier_tasks:
                # The arrays' index lists the earlier tasks after the others too.
                self.tasks = joined([self.tasks, read_table(self._file["earlier"])])
            self.axes: list[str] = list(self._file["job/axes"].asstr()[:])
            self.private: bool = self._file["job/access"].asstr()[()] != "shared"
            self.array_names: list[str] = list(self._file.get("arrays", ()))
            ids, statuses = self.tasks["task"], self.tasks["status"]
        self.only_in_journal = (
            len(journalled.intersection(ids[statuses != "done"].tolist())) if journalled else 0
        )
        self._is_closed = False
        self._places: dict[str, NDArray[np.int64]] = {}
        self._values: dict[str, h5py.Dataset] = {}

    def close(self) -> None:
        self._is_closed = True
        self._file.close()

    def places(self, name: str) -> NDArray[np.int64]:
        """For each task, the start, rows and columns of its array."""
        if self._is_closed:
            raise StoreError(f"{self.path}: this store was closed; load it again")
        if name not in self._places:
            places = np.zeros((len(self.tasks), 3), np.int64)
            if name in self.array_names:
                with self._reading():
                    for at, part in enumerate(("start", "rows", "columns")):
                        places[:, at] = self._file[f"arrays/{name}/{part}"][: len(places)]
            self._places[name] = places
        return self._places[name]

    def array(self, name: str, row: int) -> NDArray[Any] | None:
        """A matrix, or None if the task has none of that name."""
        start, rows, columns = self.places(name)[row].tolist()
        if columns == 0:
            return None
        if rows == 0:  # `values` need not exist if every array is empty
            return np.empty((0, columns), np.float32)
        with self._reading():
            if name not in self._values:  # an open dataset keeps its decompressed chunks
                self._values[name] = self._file[f"arrays/{name}/values"]
            values: NDArray[Any] = self._values[name][start : start + rows * columns]
            return values.reshape(rows, columns)

    def _check_format(self) -> None:
        if self._file.attrs["format"] != FORMAT:
            raise ValueError("another format")
        if (version := int(self._file.attrs["format_version"])) > FORMAT_VERSION:
            raise StoreError(
                f"{self.path}: its format version is {version}, and this package reads up to "
                f"{FORMAT_VERSION}; install a newer pathsweep"
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except StoreError:
            raise
        except (OSError, KeyError, ValueError, TypeError, RuntimeError) as error:
            if isinstance(error, OSError) and error.errno:
                raise StoreError(
                    f"{error.filename or self.path}: cannot read this file: "
                    f"{os.strerror(error.errno)}; check its path and its permissions"
                ) from None
            raise StoreError(
                f"{self.path}: this is not a {FORMAT}, or it is damaged; "
                "name a file that `pathsweep run` wrote"
            ) from error
