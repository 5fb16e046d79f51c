"""A user's data frame as an Arrow C stream, which the engine reads without a copy of the whole."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

# Columns that Arrow cannot share with pandas are converted this many rows at a time.
BATCH_ROWS = 1 << 16

# By what pandas finds in a column of Python objects. Any other content is read as text.
OBJECT_TYPES = {
    "string": pa.large_string(),
    "empty": pa.large_string(),
    "integer": pa.int64(),
    "floating": pa.float64(),
    "boolean": pa.bool_(),
}


def is_frame(value: object) -> bool:
    return isinstance(value, pd.DataFrame) or hasattr(value, "__arrow_c_stream__")


def as_arrow(frame: Any) -> Any:
    """Something with `__arrow_c_stream__`."""
    if not isinstance(frame, pd.DataFrame):
        return frame
    # A named index is data, such as the ids after set_index("patient").
    columns: list[tuple[object, pd.Series[Any]]] = [
        (name, pd.Series(frame.index.get_level_values(level)))
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    columns += frame.items()
    converted = [_convertible(column) for _, column in columns]
    schema = pa.schema(
        (str(name), kind) for (name, _), (_, kind) in zip(columns, converted, strict=True)
    )

    def batches() -> Iterator[Any]:
        for start in range(0, len(frame), BATCH_ROWS):
            arrays = [
                _array(column.iloc[start : start + BATCH_ROWS], kind) for column, kind in converted
            ]
            # A column that Arrow already holds may be in several pieces.
            yield from pa.Table.from_arrays(arrays, schema=schema).to_batches()

    return pa.RecordBatchReader.from_batches(schema, batches())


def _convertible(column: "pd.Series[Any]") -> tuple["pd.Series[Any]", Any]:
    """The column, or its text if Arrow has no type for it, and that type."""
    if column.dtype == object:
        content = pd.api.types.infer_dtype(column, skipna=True)
        return column, OBJECT_TYPES.get(content, pa.large_string())
    try:
        if not isinstance(column.dtype, pd.PeriodDtype):
            return column, pa.array(column.iloc[:1], from_pandas=True).type
        return _convertible(column.dt.to_timestamp())
    except (pa.ArrowException, TypeError):
        return _convertible(column.astype(object))


def _array(cells: "pd.Series[Any]", kind: Any) -> Any:
    try:
        return pa.array(cells, kind, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        # Dates, or numbers among text, as a spreadsheet leaves them. The engine reads their text.
        return pa.array(cells.map(str, na_action="ignore"), from_pandas=True).cast(kind)
