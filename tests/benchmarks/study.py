"""Times a whole study, and its steps beside DuckDB's SQL and R's survfit where those are installed.

python tests/benchmarks/study.py FOLDER [PATIENTS] [--only whole|steps|survfit|duckdb]
"""

import argparse
import importlib.util
import multiprocessing
import shutil
import subprocess
import time
from pathlib import Path

from measuring import BUILD, PATHSWEEP, measure, timed

EVENTS_EACH, DRUGS, THREADS, REPEATS = 20, 12, 2, 3

# It joins eras and counts paths of their starts. Combinations and switches, which pathsweep also
# works out, would only add to its time.
SQL = """
with zeros as (select patient, min(time) as zero from events where code = 'index' group by patient),
kept as (
    select patient, code, time, least(stop, zero + 1825) as stop
    from events join zeros using (patient) where time between zero and zero + 1825),
marked as (
    select *, coalesce(time - max(stop) over earlier > 30, true)::int as is_new from kept
    window earlier as (partition by patient, code order by time, stop
                       rows between unbounded preceding and 1 preceding)),
numbered as (
    select *, sum(is_new) over (partition by patient, code order by time, stop) as era from marked),
eras as (select patient, code, min(time) as start from numbered group by patient, code, era),
paths as (select string_agg(code, ' > ' order by start, code) as path from eras group by patient)
select count(*), sum(patients) from (select path, count(*) as patients from paths group by path)
"""
SURVFIT = """
library(survival)
exits <- read.csv(commandArgs(TRUE)[1], colClasses = c(path = "NULL"))
exits$status <- factor(exits$status)
seconds <- system.time(fit <- survfit(Surv(outcome_days, status) ~ 1, exits))
risk <- summary(fit, times = 1825)$pstate[2]
cat(sprintf("%.2f s, %.2f s CPU, risk %.6f", seconds[3], seconds[1] + seconds[2], risk))
"""


def write_records(folder, patients):
    """Monthly prescriptions that change drug now and then, some with a second drug beside them."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    draw = np.random.default_rng(1)
    shape = (patients, EVENTS_EACH)
    times = draw.integers(0, 1000, (patients, 1)) + draw.integers(10, 45, shape).cumsum(axis=1)
    changes = (draw.random(shape) < 0.15) * draw.integers(1, 4, shape)
    drugs = (draw.integers(0, 3, (patients, 1)) + changes.cumsum(axis=1)) % DRUGS
    drugs = np.where(draw.random(shape) < 0.05, draw.integers(0, DRUGS, shape), drugs)
    stops = times + draw.choice([30, 30, 60, 90], shape)
    indexed = draw.random(patients) < 0.95
    drugs[indexed, 1], stops[indexed, 1] = DRUGS, times[indexed, 1]
    names = [f"drug{number:02}" for number in range(DRUGS)] + ["index"]
    events = {
        "patient": np.arange(patients).repeat(EVENTS_EACH),
        "time": times.ravel(),
        "stop": stops.ravel(),
        "code": pa.DictionaryArray.from_arrays(drugs.ravel().astype("int32"), names),
    }
    pq.write_table(pa.table(events), folder / "events.parquet")
    people = {
        "patient": np.arange(patients),
        "site": draw.choice(["north", "south", "west"], patients),
        "age": draw.integers(18, 95, patients),
        "last": times[:, -1] + draw.integers(0, 3000, patients),
        "status": draw.choice(3, patients, p=[0.6, 0.3, 0.1]),
    }
    pq.write_table(pa.table(people), folder / "people.parquet")


def time_duckdb(folder):
    if not importlib.util.find_spec("duckdb"):
        print("DuckDB is not installed")
        return
    import duckdb

    database = duckdb.connect(config={"threads": THREADS})
    database.execute("set enable_progress_bar = false")
    database.execute("create table events as from read_parquet(?)", [f"{folder}/events.parquet"])
    runs = []
    for _ in range(REPEATS):
        start = time.process_time()
        (_, patients), wall = timed(lambda: database.execute(SQL).fetchone())
        runs.append((wall, time.process_time() - start))
    wall, cpu = min(runs)
    print(f"DuckDB {duckdb.__version__}: {wall:.2f} s, {cpu:.2f} s CPU, {patients} patients")


def time_whole(folder):
    options = "--end stop --method codes --index index --window=0,1825 --by site --at 365,1825"
    options += f" --outcome-time last --outcome-status status --threads {THREADS}"
    inputs = [folder / "events.parquet", "--patient-table", folder / "people.parquet"]
    command = [PATHSWEEP, "infer", *inputs, *options.split(), "--out", folder / "out"]
    print("from Parquet to the report:", measure(command, REPEATS), flush=True)


def time_steps(folder):
    inputs = [folder / "events.parquet", folder / "people.parquet"]
    steps = [BUILD / "tests/bin/study_steps", *inputs, str(THREADS)]
    runs = [list(map(float, subprocess.check_output(steps).split())) for _ in range(REPEATS)]
    wall, cpu, risk_wall, risk_cpu, members, risk = map(min, zip(*runs, strict=True))
    print(
        f"pathsweep: cohort, eras and paths {wall:.2f} s, {cpu:.2f} s CPU, {members:.0f} patients"
    )
    print(f"pathsweep: risks {risk_wall:.3f} s, {risk_cpu:.3f} s CPU, risk {risk:.6f}", flush=True)


def time_survfit(folder):
    if not shutil.which("Rscript"):
        print("survfit: R is not installed")
        return
    script = SURVFIT.strip().replace("\n", ";")
    survfit = ["Rscript", "-e", script, folder / "out/private/patients.csv"]
    print("survfit:", subprocess.check_output(survfit, text=True), flush=True)


PARTS = {"whole": time_whole, "steps": time_steps, "survfit": time_survfit, "duckdb": time_duckdb}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the records between runs")
    parser.add_argument("patients", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--only", choices=PARTS, help="survfit reads what 'whole' last wrote")
    arguments = parser.parse_args()
    folder = arguments.folder / str(arguments.patients)
    if not (folder / "people.parquet").exists():
        folder.mkdir(parents=True, exist_ok=True)
        # In a process of its own, since a child's peak memory starts from its parent's.
        writer = multiprocessing.Process(target=write_records, args=(folder, arguments.patients))
        writer.start()
        writer.join()
    for name, part in PARTS.items():
        if arguments.only in (None, name):
            part(folder)


if __name__ == "__main__":
    main()
