"""`pathsweep.infer` on a frame, beside the command on the same rows as Parquet; and the import.

python tests/benchmarks/frames.py [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import BUILD, PATHSWEEP, ROOT, measure

REPEATS = 3
PACKAGE = os.environ | {"PYTHONPATH": f"{ROOT / 'analysis' / 'src'}:{BUILD / 'python'}"}

IMPORT = """
import time, pandas
start = time.process_time()
from pathsweep import infer
print(f"import, with the engine  {time.process_time() - start:.2f} s CPU")
"""

# The invented cohort again and again, under new ids.
WRITE = """
import sys, numpy as np, pandas as pd
one = pd.read_csv(sys.argv[1]).dropna()
copies = -(-int(sys.argv[2]) // len(one))
frame = pd.DataFrame({
    "patient": (one["Record no"].to_numpy(int) + 1000 * np.arange(copies)[:, None]).ravel(),
    "time": np.tile(pd.to_datetime(one["Given"], dayfirst=True), copies),
    "code": np.tile(one["Treatment"].str.strip().str.capitalize(), copies),
})
frame[: int(sys.argv[2])].to_parquet(sys.argv[3])
"""

INFER = """
import re, sys, time, pandas as pd, polars as pl, pyarrow as pa
from pathsweep import infer

def megabytes(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

frame = eval(sys.argv[2], {"pd": pd, "pl": pl, "path": sys.argv[1]})
pa.default_memory_pool().release_unused()
time.sleep(1)
open("/proc/self/clear_refs", "w").write("5")  # the peak starts again from here
held, wall, cpu = megabytes("VmRSS"), time.perf_counter(), time.process_time()
result = infer(frame, progress=False)
print(time.perf_counter() - wall, time.process_time() - cpu, megabytes("VmHWM") - held)
"""
FRAMES = {
    "pandas": "pd.read_parquet(path)",
    "pandas, Python strings": "pd.read_parquet(path).astype({'code': object})",
    "Polars": "pl.read_parquet(path)",
}


def python(script: str, *arguments: object) -> str:
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.check_output(command, env=PACKAGE, text=True)


def main(rows: int) -> None:
    print(python(IMPORT), end="")
    with tempfile.TemporaryDirectory() as folder:
        events = Path(folder) / "events.parquet"
        python(WRITE, ROOT / "examples" / "breast-cancer" / "treatments.csv", rows, events)
        command = [PATHSWEEP, "infer", events, "--out", Path(folder) / "out"]
        print(f"{'the command':<24}{measure(command, REPEATS)}", flush=True)
        for name, reading in FRAMES.items():
            runs = [[*map(float, python(INFER, events, reading).split())] for _ in range(REPEATS)]
            figures = "{:6.2f} s  {:6.2f} s CPU  {:5.0f} MB beyond the frame".format(*min(runs))
            print(f"{name:<24}{figures}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000)
