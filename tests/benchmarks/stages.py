"""Scores `segment` on a folder of labelled files (patient,time,code,stage), for docs/segment.md.

./build.sh exec python tests/benchmarks/stages.py constants FOLDER
./build.sh exec python tests/benchmarks/stages.py examples FOLDER
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import PATHSWEEP
from sklearn.metrics import adjusted_mutual_info_score

NEIGHBOURS = {
    "resolution": [1.25, 2],
    "observations": [30, 60],
    "return_penalty": [2, 8],
    "least_share": [0.03, 0.08],
    "entropy_share": [0.3, 0.7],
}
EXAMPLE_PATIENTS = 10


def pathsweep(*arguments):
    command = [PATHSWEEP, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def constants(files, work):
    """Each file's score under each setting, and under the setting that the other files favour."""
    settings = {"defaults": ""} | {
        f"{key} {value}": f"{key} = {value}" for key in NEIGHBOURS for value in NEIGHBOURS[key]
    }
    (work / "job.toml").write_text(
        'data = {source = "table", truth_column = "stage"}\ntable.floors = false\n'
        f'run.stage_count = "unknown"\nsweep."data.path" = {[str(file) for file in files]}\n'
        + "".join(
            f'[[method]]\nname = "segment"\nlabel = "{label}"\n{line}\n'
            for label, line in settings.items()
        )
    )
    pathsweep("run", work / "job.toml", "--out", work / "store.h5")
    table = pathsweep("table", work / "store.h5", "--tasks", "--format", "csv")
    scores = pd.read_csv(io.StringIO(table)).pivot(
        index="method", columns="data.path", values="ami"
    )
    scores = scores.loc[list(settings)].rename(columns=lambda path: Path(path).name.split(".")[0])
    scores.loc["left out"] = [
        scores.loc[scores.drop(columns=file).mean(axis=1).idxmax(), file] for file in scores
    ]
    return scores


def examples(files, work, draws=5):
    """The score on the other patients, with the first patients as examples and with random ones."""
    scores = {}
    for file in files:
        events = pd.read_csv(file, dtype=str, keep_default_na=False)
        events.index = pd.RangeIndex(1, len(events) + 1, name="row")
        patients = events.patient.unique()
        if len(patients) < 2 * EXAMPLE_PATIENTS:
            continue
        column = scores[file.name.split(".")[0]] = {}
        for draw in range(draws + 1):
            order = np.random.default_rng(draw).permutation(patients) if draw else patients
            known = events.patient.isin(order[:EXAMPLE_PATIENTS])
            events.stage[known].to_csv(work / "examples.csv")
            options = ["--examples", work / "examples.csv", "--set", "checks=0"]
            pathsweep("infer", file, *options, "--out", work / "out")
            found = pd.read_csv(work / "out/private/labels.csv", index_col="row").stage
            # Rows that the reader rejects, such as those without a code, have no stage.
            scored = found.index.intersection(events.index[~known])
            column[f"draw {draw}" if draw else "first"] = adjusted_mutual_info_score(
                events.stage[scored], found[scored]
            )
    table = pd.DataFrame(scores)
    table.loc["mean of draws"] = table.drop("first").mean()
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["constants", "examples"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure = constants if arguments.measure == "constants" else examples
        result = measure(sorted(arguments.folder.resolve().glob("*.csv*")), Path(folder))
    print(result.assign(mean=result.mean(axis=1)).round(3).to_string())
