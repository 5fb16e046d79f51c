"""The commands that read and write records, on inputs of many shapes and on ten times as much.

./build.sh exec python tests/benchmarks/infer.py [SHAPE...] [--scale X] [--keep DIR]

Each line has CPU seconds on one thread and peak megabytes at both sizes, and how many times each
grew. In the shapes `codes`, `code-columns` and `number-columns`, the rows stay and the codes or the
columns grow tenfold. All records walk through the same planted stages.
"""

import argparse
import gzip
import multiprocessing
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from measuring import BUILD, PATHSWEEP, run_once

import cohort

STAGES = 6


@dataclass(frozen=True)
class Shape:
    rows: int = 100_000
    length: int = 30  # of a record; 0 for one patient
    codes: int = 600
    code_columns: int = 1
    number_columns: int = 0
    suffix: str = ".csv"
    grows: str = "rows"
    commands: tuple[str, ...] = ("inspect", "infer", "label")


READ = ("inspect",)
SHAPES = {
    "usual": Shape(),
    "many-patients": Shape(rows=500_000, length=2),
    "one-record": Shape(rows=300_000, length=0),
    "codes": Shape(rows=500_000, codes=5_000, grows="codes"),
    "code-columns": Shape(rows=10_000, code_columns=50, grows="code_columns"),
    "number-columns": Shape(rows=10_000, number_columns=50, grows="number_columns"),
    "csv": Shape(rows=500_000, commands=READ),
    "gzip": Shape(rows=500_000, suffix=".csv.gz", commands=READ),
    "parquet": Shape(rows=500_000, suffix=".parquet", commands=READ),
    "xes": Shape(suffix=".xes", commands=READ),
}


def write_xes(path, table):
    with path.open("w") as file:
        file.write("<log>")
        previous = None
        for row in table.sort_by("patient").to_pylist():
            if row["patient"] != previous:
                name = f'<string key="concept:name" value="{row["patient"]}"/>'
                file.write(f"{'</trace>' if previous else ''}<trace>{name}\n")
            previous = row["patient"]
            file.write(
                f'<event><date key="time:timestamp" value="{row["time"].isoformat()}"/>'
                f'<string key="concept:name" value="{row["code"]}"/></event>\n'
            )
        file.write("</trace></log>\n")


def write_events(path, shape):
    """The rows are shuffled, which is the slower case for a reader."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.csv

    draw = np.random.default_rng(7)
    patients, places = np.divmod(draw.permutation(shape.rows), shape.length or shape.rows)
    stages = (patients % 3 + places // min(shape.length // 2 or 8, 8)) % STAGES
    words = pa.array([f"C{code:05}" for code in range(shape.codes)])
    ids = pa.array([f"P{patient:08}" for patient in range(patients.max() + 1)])
    columns = {
        "patient": ids.take(patients),
        "time": pa.array(1_400_000_000 + patients + 600 * places, pa.timestamp("s")),
    }
    for column in range(shape.code_columns):
        ranks = (shape.codes ** draw.random(shape.rows)).astype(int)
        codes = (ranks + stages * (shape.codes // STAGES)) % shape.codes
        columns[f"code{column + 1}" if column else "code"] = words.take(codes)
    for column in range(shape.number_columns):
        columns[f"number{column}"] = draw.normal(stages * (column % 3 - 1), 4).round(2)
    table = pa.table(columns)
    if shape.suffix == ".xes":
        write_xes(path, table)
        return
    text = path.with_suffix(".csv") if shape.suffix == ".parquet" else path
    with gzip.open(text, "wb", 1) if text.suffix == ".gz" else text.open("wb") as file:
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(quoting_style="none"))
    if text != path:
        run_once([BUILD / "tests/bin/csv_to_parquet", text, path])


def write_apart(write, *arguments):
    """In another process, as a command's peak memory starts from this one's."""
    writer = multiprocessing.Process(target=write, args=arguments)
    writer.start()
    writer.join()


def cost(*words):
    return run_once([PATHSWEEP, *words, "--threads", 1])[1:]


def costs_of_shape(folder, name, shape):
    path = folder / f"{name}-{getattr(shape, shape.grows)}{shape.suffix}"
    if not path.exists():
        write_apart(write_events, path, shape)
    events = [path, *(f"--numeric=number{column}" for column in range(shape.number_columns))]
    words = {
        "inspect": events,
        "infer": [*events, "--out", folder / "fit"],
        "label": [folder / "fit/private/model.h5", path, "--out", folder / "labelled"],
    }
    return {command: cost(command, *words[command]) for command in shape.commands}


def costs_of_generated(folder, patients):
    truth, result = folder / "truth", folder / "result"
    costs = {"generate": cost("generate", f"--set=data.patients={patients}", "--out", truth)}
    cost("infer", truth / "events.csv", "--method=random", "--stages", STAGES, "--out", result)
    return costs | {"score": cost("score", truth, result)}


def costs_of_mimic(folder, admissions):
    tables = folder / f"mimic-{admissions}"
    if not tables.exists():
        tables.mkdir()
        write_apart(cohort.write_inputs, tables, admissions / cohort.ADMISSIONS)
    inputs = [f"--{name}={tables}" for name in ("mimic", "gem", "ccs")]
    rules = ["--category=1", "--scope=patients"]
    return {"cohort": cost("cohort", *inputs, *rules, "--out", folder / "cohort")}


OTHERS = {
    "generated": (100_000, "patients", costs_of_generated),
    "mimic": (cohort.ADMISSIONS // 10, "admissions", costs_of_mimic),
}


def print_lines(name, size, small, large):
    for command, (seconds, megabytes) in small.items():
        more_seconds, more_megabytes = large[command]
        print(
            f"{name:15}{size:>20}  {command:9}"
            f"{seconds:6.2f} {more_seconds:6.2f} s {more_seconds / seconds:5.1f}x"
            f"{megabytes:7.0f} {more_megabytes:5.0f} MB {more_megabytes / megabytes:4.1f}x",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=[*SHAPES, *OTHERS])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        for name in arguments.shapes:
            if name in OTHERS:
                size, unit, costs_of = OTHERS[name]
                size = int(size * arguments.scale)
                print_lines(
                    name, f"{size:,} {unit}", *(costs_of(folder, size * n) for n in (1, 10))
                )
                continue
            shape = replace(SHAPES[name], rows=int(SHAPES[name].rows * arguments.scale))
            size = getattr(shape, shape.grows)
            shapes = [shape, replace(shape, **{shape.grows: 10 * size})]
            costs = [costs_of_shape(folder, name, one) for one in shapes]
            print_lines(name, f"{size:,} {shape.grows.split('_')[-1]}", *costs)


if __name__ == "__main__":
    main()
