"""From a store's columns to those of a DataFrame."""

from typing import Any

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-not-found, import-untyped, unused-ignore]
from numpy.typing import NDArray

COUNTS = ("seed", "patients", "events", "stages", "true_stages")


def read_table(group: h5py.Group) -> pd.DataFrame:
    """Settings and counts are integers where all their cells are whole."""
    return pd.DataFrame({name: _column(name, cells) for name, cells in group.items()}, copy=False)


def joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """A column that is text in any table is text in all, and empty where a table lacks it."""
    texts = {name for table in tables for name in table if table[name].dtype.kind not in "if"}
    for table in tables:
        for name in texts:
            if name not in table:
                table[name] = repeated("", len(table))
            elif table[name].dtype.kind in "if":
                codes, numbers = pd.factorize(table[name])  # NaN has the code -1
                spellings = pd.Series([*(f"{number:.16g}" for number in numbers), ""])
                table[name] = spellings.take(codes).array
    return pd.concat(tables, ignore_index=True)


def repeated(text: str, rows: int) -> "pd.Series[str]":
    column: pd.Series[str] = pa.repeat(pa.scalar(text, pa.large_string()), rows).to_pandas()
    return column


def _column(name: str, dataset: h5py.Dataset) -> "pd.Series[str] | NDArray[Any]":
    is_uniform = dataset.id.get_storage_size() == 0
    cells = dataset[:1] if is_uniform else dataset[:]
    if cells.dtype.kind in "OS":
        return repeated(_decoded(cells)[0], len(dataset)) if is_uniform else _texts(cells)
    if ("." in name or name in COUNTS) and _are_whole(cells[:1000]) and _are_whole(cells):
        cells = cells.astype(np.int64)
    numbers: NDArray[Any] = np.full(len(dataset), cells[0]) if is_uniform else cells
    return numbers


def _are_whole(numbers: NDArray[Any]) -> bool:
    return bool(np.all((numbers == np.rint(numbers)) & (np.abs(numbers) <= 2**53)))


def _texts(cells: NDArray[Any]) -> "pd.Series[str]":
    """Arrow makes no Python object for each cell."""
    try:
        texts = pa.array(cells).cast(pa.large_string())
    except pa.ArrowInvalid:  # a failure's reason may hold any bytes
        texts = pa.array(_decoded(cells), pa.large_string())
    column: pd.Series[str] = texts.to_pandas()
    return column


def _decoded(cells: NDArray[Any]) -> list[str]:
    return [cell.decode(errors="replace") for cell in cells.tolist()]
