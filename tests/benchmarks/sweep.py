"""What a sweep costs beside its tasks, with a Python process pool, h5py and pandas as the peers.

./build.sh exec python tests/benchmarks/sweep.py [TASKS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import PATHSWEEP, run_once

MPIRUN = ["mpirun", "-n", "2", "--mca", "pml", "ob1", "--mca", "btl", "self,sm"]
JOB = """
data = {{patients = 3, vertices = 2, min_events = 1}}
[[method]]
name = "random"
label = "few"
max_stages = 3
[[method]]
name = "random"
label = "many"
[sweep]
"data.vocabulary" = [5, 6, 7, 8, 9]
"data.zipf" = [1.5, 2, 2.5, 3, 4]
seed = {seeds}
"""
TASKS_A_SEED = 50

# A peer reads only the columns that it needs, and its time starts after its imports.
PEER = """
import os, resource, sys, time, h5py, numpy as np, pandas as pd
{imports}
stores = sys.argv[1:]
SCORES = ["ami", "ged_norm", "wlgk", "edge_f1", "stages"]
KEYS = ["task", "method", "seed", "status", "data.vocabulary", "data.zipf"]

def read(names=None, store=stores[0]):
    tasks = h5py.File(store, locking=False)["tasks"]
    columns = [(name, tasks[name]) for name in names or tasks]
    return pd.DataFrame({{name: (c if c.dtype == float else c.asstr())[:] for name, c in columns}})

start = time.process_time()
{work}
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
print(f"CPU {{time.process_time() - start:6.2f}} s, {{megabytes:4}} MB", end="")
"""
SUMMARY = "read([*{0}, 'status', *SCORES]).groupby({0})[SCORES].agg(['mean', 'std']).to_string()"
STATUS = """
tasks = read(["method", "status", "own_seconds"])
tasks.groupby(["method", "status"])["own_seconds"].agg(["size", "sum"]).to_string()"""
LISTING = "read(KEYS + SCORES).to_csv(os.devnull, index=False)"
COMPARISON = """
tasks = read(["dataset", "method", *SCORES]).pivot(index="dataset", columns="method")
for score in SCORES:
    stats.wilcoxon(tasks[score]["few"] - tasks[score]["many"])"""
POOL = """
import h5py, sys
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(2) as pool, h5py.File(sys.argv[1], "w") as file:
    for task in pool.map(abs, range(int(sys.argv[2]))):
        group = file.create_group(str(task))
        group["labels"], group["edges"], group.attrs["ami"] = [0] * 10, [[0, 1]], 0.0
        file.flush()
"""


def in_python(work, *stores, imports=""):
    script = PEER.format(work=work, imports=imports)
    return subprocess.check_output([sys.executable, "-c", script, *stores], text=True)


def measure(name, *command, tasks=None, peer=""):
    seconds, cpu, megabytes = run_once(command)
    each = f"{1e3 * cpu / tasks:.3f} ms a task" if tasks else ""
    line = f"{name:30} {seconds:6.2f} s, CPU {cpu:6.2f} s, {int(megabytes):4} MB   {each}"
    print(line + (f"peer: {peer}" if peer else ""), flush=True)
    return seconds


def write_job(path, seeds):
    path.write_text(JOB.format(seeds=list(seeds)))
    return path


def measure_runs(folder, store, tasks):
    seeds = tasks // TASKS_A_SEED
    job = write_job(folder / "job.toml", range(seeds - 1))
    run = [PATHSWEEP, "run", job, "--out"]
    measure("plan, without a store", PATHSWEEP, "plan", job)
    measure("run", *run, store, tasks=tasks - TASKS_A_SEED)
    if tasks <= 200_000:
        measure("run, 2 ranks", *MPIRUN, *run, folder / "ranks.h5", tasks=tasks - TASKS_A_SEED)
    pool = [run_once([sys.executable, "-c", POOL, folder / "peer.h5", n])[1] for n in (0, 2000)]
    print(f"peer: empty tasks, a process pool into h5py: {(pool[1] - pool[0]) / 2:.3f} ms a task")
    write_job(job, range(seeds))
    measure("run, with one more seed", *run, store)
    measure("run, with nothing left to do", *run, store)
    measure("plan", PATHSWEEP, "plan", job, "--out", store)


def measure_tables(store):
    table = [PATHSWEEP, "table", store]
    measure("the start, included below", PATHSWEEP, "--version")
    measure("the peer's start, left out", sys.executable, "-c", "import h5py, pandas")
    measure("status", PATHSWEEP, "status", store, peer=in_python(STATUS, store))
    measure("table", *table, peer=in_python(SUMMARY.format(["method"]), store))
    for keys in (["data.vocabulary", "data.zipf"], ["seed"]):
        peer = in_python(SUMMARY.format(["method", *keys]), store)
        measure(f"table --by {keys[-1]}", *table, f"--by={','.join(keys)}", peer=peer)
    peer = in_python(COMPARISON, store, imports="from scipy import stats")
    measure("table --compare", *table, "--compare=few,many", peer=peer + ", without intervals")
    measure("table --tasks, csv", *table, "--tasks", "--format=csv", peer=in_python(LISTING, store))
    for form in ("text", "markdown", "latex"):
        measure(f"table --tasks, {form}", *table, "--tasks", f"--format={form}")


def measure_merge(folder, tasks):
    seeds = tasks // TASKS_A_SEED
    halves = [folder / "first.h5", folder / "second.h5"]
    for store, own in zip(halves, (range(seeds // 2), range(seeds // 2, seeds)), strict=True):
        run_once([PATHSWEEP, "run", write_job(folder / "half.toml", own), "--out", store])
    merged = folder / "merged.h5"
    measure("merge of two halves", PATHSWEEP, "merge", *halves, "--out", merged)
    measure("table of two halves", PATHSWEEP, "table", *halves)
    table = [PATHSWEEP, "table", merged]
    measure("table --pivot, latex", *table, "--pivot=data.zipf", "--format=latex")
    measure("table --tune-on", *table, "--tune-on=data.vocabulary=5")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    print(f"{count} tiny tasks, their own work included; Python's times leave out its start")
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "sweep.h5"
        measure_runs(Path(name), path, count)
        measure_tables(path)
        measure_merge(Path(name), count)
        print(f"the store has {path.stat().st_size >> 20} MB")
