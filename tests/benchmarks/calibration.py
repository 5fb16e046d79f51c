"""How often a study's intervals cover the truth, and its tests reject, where no groups differ.

python tests/benchmarks/calibration.py [RUNS]
"""

import collections
import math
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import PATHSWEEP, ROOT

sys.path.append(str(ROOT / "tests/study"))
from studying import only, save, survivors_only, table

GROUPS, PATIENTS_EACH, DAY = 10, 200, 300
OUTCOME_RATE, COMPETING_RATE, CENSORING_RATE = 1 / 800, 1 / 1600, 1 / 1000


def infer(folder, *options):
    words = [PATHSWEEP, "infer", folder / "events.csv", *options, "--out", folder / "out"]
    subprocess.run([str(word) for word in words], check=True, capture_output=True)
    return {"exact": folder / "out/private", "shared": folder / "out"}


def equal_groups(folder, seed, found):
    draw = random.Random(seed)
    rows = []
    for patient in range(GROUPS * PATIENTS_EACH):
        stages = [
            code
            for code, share in zip("bcde", (0.8, 0.5, 0.3, 0.15), strict=True)
            if draw.random() < share
        ]
        rates = {"X": OUTCOME_RATE, "Y": COMPETING_RATE, "z": CENSORING_RATE}
        end = min((draw.expovariate(rate), code) for code, rate in rates.items())
        # The stages come at once, so that no outcome cuts them off.
        events = [(step * 1e-9, code) for step, code in enumerate(["a", *stages])] + [end]
        rows += [(patient, f"{time:.9f}", code, patient % GROUPS) for time, code in events]
    save(folder / "events.csv", "patient,time,code,arm", rows)
    options = f"--method codes --by arm --outcome X --competing Y --at {DAY}"
    either = OUTCOME_RATE + COMPETING_RATE
    truth = OUTCOME_RATE / either * (1 - math.exp(-either * DAY))
    for edition, out in infer(folder, *options.split()).items():
        for row in table(out / "outcomes.csv")[1:]:
            found[f"{edition}: risk covered"].append(
                float(row["low"]) <= truth <= float(row["high"])
            )
        rows = [row for row in table(out / "comparison.csv") if row["low"]]
        for row in rows:
            if row["measure"] == "reach" and row["item"] != "a":
                found[f"{edition}: difference covered"].append(
                    float(row["low"]) <= 0 <= float(row["high"])
                )
        found[f"{edition}: any discovery"].append(any(float(row["q"]) <= 0.05 for row in rows))
        for row in table(out / "tests.csv"):
            found[f"{edition}: {row['test']} rejects"].append(float(row["p"]) < 0.05)


def late_treatment(folder, seed, found):
    save(folder / "events.csv", "patient,time,code", survivors_only(1000, seed))
    kinds = save(folder / "kinds.csv", "code,symbol", [("early*", "early"), ("late*", "late")])
    for method, more in [("codes", ["--mapping", kinds]), ("segment", ["--set", "checks=0"])]:
        options = f"--method {method} --by path --outcome DEATH --landmark 200 --at 500"
        out = infer(folder, *options.split(), *more)["exact"]
        large = [row for row in table(out / "outcomes.csv")[1:] if int(row["at_risk"]) > 50]
        untreated, treated = sorted(large, key=lambda row: row["group"].count(" > "))
        found[f"{method}: risk with the late treatment, less without"].append(
            float(treated["risk"]) - float(untreated["risk"])
        )
        found[f"{method}: Gray rejects"].append(
            float(only(table(out / "tests.csv"), test="Gray")["p"]) < 0.05
        )


def main():
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    found = collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(runs):
            equal_groups(Path(folder), seed, found)
            if seed % 4 == 0:
                late_treatment(Path(folder), seed, found)
    for name, values in sorted(found.items()):
        print(f"{name}: {statistics.mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
