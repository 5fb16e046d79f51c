"""`pathsweep inspect` beside pandas.read_csv with text columns, on invented files.

./build.sh exec python tests/benchmarks/reading.py [--rows N] [--repeats N] [--keep DIR]
                                                   [--only csv|parquet|omop]

Both are timed as whole processes; the time that pandas takes to load is printed too. pandas only
reads the cells, while `inspect` also parses the times, sorts the events and counts duplicates.
Parquet files have four times the rows, and stand beside pyarrow's reading of the same columns.
"""

import argparse
import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import PATHSWEEP, ROOT, measure

# The file, then rows for each patient (0: all of them), codes, and whether the rows are shuffled.
CASES = {
    "ordered.csv": (50, 2_000, False),
    "shuffled.csv": (50, 2_000, True),
    "many-patients.csv": (2, 2_000, True),
    "one-record.csv": (0, 2_000, True),
    "50000-codes.csv": (50, 50_000, True),
    "ordered.csv.gz": (50, 2_000, False),
}


def write_events(path: Path, rows: int, length: int, codes: int, shuffled: bool) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.csv

    random = np.random.default_rng(1)
    patients = np.arange(rows) // (length or rows)
    seconds = random.integers(1.4e9, 1.7e9, rows)
    order = random.permutation(rows) if shuffled else np.lexsort((seconds, patients))
    ids = pa.array([f"P{number:08}" for number in range(patients[-1] + 1)])
    words = pa.array([f"C{number:05}" for number in range(codes)])
    table = pa.table(
        {
            "patient": ids.take(patients[order]),
            "time": pa.array(seconds[order], pa.timestamp("s")),
            "code": words.take(random.integers(codes, size=rows)),
        }
    )
    with pa.output_stream(path) as file:
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(quoting_style="none"))


# Whether ids are text, and whether the rows are shuffled.
PARQUET_CASES = {
    "ordered.parquet": (False, False),
    "text-ids.parquet": (True, False),
    "shuffled.parquet": (False, True),
}


def write_parquet(path: Path, rows: int, text_ids: bool, shuffled: bool) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet

    random = np.random.default_rng(1)
    patients = np.arange(rows) // 50
    seconds = np.sort(random.integers(1.4e9, 1.7e9, (patients[-1] + 1, 50))).ravel()[:rows]
    order = random.permutation(rows) if shuffled else slice(None)
    ids = [f"P{number:08}" if text_ids else number for number in range(patients[-1] + 1)]
    words = pa.array([f"C{number:05}" for number in range(2_000)])
    columns = {
        "patient": pa.array(ids).take(patients[order]),
        "time": pa.array(seconds[order] * 10**6, pa.timestamp("us")),
        "code": words.take(random.integers(len(words), size=rows)),
        "unused": random.random(rows),
    }
    pyarrow.parquet.write_table(pa.table(columns), path)


def write_omop(folder: Path, rows: int, with_unused: bool) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet

    random = np.random.default_rng(1)
    columns = {
        "person_id": np.arange(rows) // 50,
        "drug_concept_id": random.integers(1, 2_000, rows),
        "drug_exposure_start_date": pa.array(
            random.integers(15e3, 19e3, rows, np.int32), pa.date32()
        ),
    }
    folder.mkdir()
    if with_unused:
        columns |= {f"unused_{number}": random.random(rows) for number in range(10)}
        for name in ["measurement", "note", "concept_ancestor"]:
            pyarrow.parquet.write_table(pa.table(columns), folder / f"{name}.parquet")
    pyarrow.parquet.write_table(pa.table(columns), folder / "drug_exposure.parquet")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files between runs")
    parser.add_argument("--only", choices=["csv", "parquet", "omop"])
    arguments = parser.parse_args()

    def report(name: str, tool: str, *command: object) -> None:
        print(f"{name:20} {tool:10} {measure(command, arguments.repeats)}", flush=True)

    def made(name: str, write: Callable[..., None], *shape: object) -> Path:
        path = (arguments.keep or Path(scratch)) / name
        if not path.exists():
            writer = multiprocessing.Process(target=write, args=(path, *shape))
            writer.start()
            writer.join()
        return path

    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only in (None, "csv"):
            report("loading only", "pandas", sys.executable, "-c", "import pandas")
            for name, shape in CASES.items():
                path = made(name, write_events, arguments.rows, *shape)
                report(name, "pathsweep", PATHSWEEP, "inspect", path)
                code = f"import pandas; pandas.read_csv({str(path)!r}, dtype=str, na_filter=False)"
                report(name, "pandas", sys.executable, "-c", code)
        if arguments.only in (None, "parquet"):
            loading = "import pyarrow.parquet as pq"
            report("loading only", "pyarrow", sys.executable, "-c", loading)
            for name, form in PARQUET_CASES.items():
                path = made(name, write_parquet, 4 * arguments.rows, *form)
                report(name, "pathsweep", PATHSWEEP, "inspect", path, "--code", "code")
                code = f"{loading}; pq.ParquetFile({str(path)!r}).read(['patient', 'time', 'code'])"
                report(name, "pyarrow", sys.executable, "-c", code)
        if arguments.only in (None, "omop"):
            for name, with_unused in [("omop-bare", False), ("omop-with-unused", True)]:
                path = made(name, write_omop, arguments.rows, with_unused)
                report(name, "pathsweep", PATHSWEEP, "inspect", path)
    log = ROOT.parent / "shared" / "data" / "bpic2011" / "Hospital_log.xes.gz"
    if log.exists():
        report("BPIC 2011 .xes.gz", "pathsweep", PATHSWEEP, "inspect", log)


if __name__ == "__main__":
    main()
