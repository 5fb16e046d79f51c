"""The CSV files of an output folder as data frames."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

# These hold users' ids, codes and names, which stay text even where all look like numbers.
TEXT_COLUMNS = ("patient", "code", "codes", "title", "name", "symbol", "path", "item", "target")
# These hold stages' or groups' numbers in some tables, and users' text in others.
NUMBER_OR_TEXT_COLUMNS = ("stage", "from", "to", "group")
# What the program puts before a text that a spreadsheet would run as a formula.
FORMULA_GUARD = r"^'(?=[-+=@\t\r])"


def read_table(content: bytes, columns: Sequence[str] = ()) -> pd.DataFrame:
    """An empty cell is missing, and a column of counts stays whole numbers around it."""
    header = next(csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")))
    texts = [name for name in header if name in TEXT_COLUMNS + NUMBER_OR_TEXT_COLUMNS]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=b'"' in content),
        convert_options=pyarrow.csv.ConvertOptions(
            # A caller who names columns knows them to be numbers.
            column_types={} if columns else dict.fromkeys(texts, pa.string()),
            include_columns=columns,
            null_values=[""],
            strings_can_be_null=True,
            true_values=[],
            false_values=[],
        ),
    )
    series = {name: _series(name, table[name]) for name in table.column_names}
    frame = pd.DataFrame(series, copy=False)
    if b"'" in content:
        for name in (field.name for field in table.schema if field.type == pa.string()):
            if name in frame and not pd.api.types.is_numeric_dtype(frame[name]):
                frame[name] = frame[name].str.replace(FORMULA_GUARD, "", regex=True)
    return frame


def _series(name: str, column: pa.ChunkedArray) -> "pd.Series[Any]":
    if name in NUMBER_OR_TEXT_COLUMNS and column.type == pa.string():
        column = _as_whole_numbers(column)
    if pa.types.is_null(column.type):
        column = column.cast(pa.float64())
    nullable = {pa.int64(): pd.Int64Dtype()} if column.null_count else {}
    series: pd.Series[Any] = column.to_pandas(types_mapper=nullable.get, date_as_object=False)
    return series


def _as_whole_numbers(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Only if that loses nothing, so a code such as 007 stays text."""
    try:
        numbers = texts.cast(pa.int64())
    except pa.ArrowInvalid:
        return texts
    return numbers if numbers.cast(pa.string()).equals(texts) else texts
