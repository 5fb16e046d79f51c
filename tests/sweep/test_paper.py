"""A whole paper with the program's own commands, and a check of its table against pandas."""

import io
import re

import pandas as pd
import pytest
from scipy import stats

# Cuts each record into `slices` parts, but gives a share `noise` of the events a stage at random.
METHOD = """
import argparse, csv, itertools, random
parser = argparse.ArgumentParser()
for name in ("events", "out", "seed", "slices", "noise"):
    parser.add_argument(f"--{name}")
given = parser.parse_args()
random.seed(given.seed)
slices, rows = int(given.slices), [("row", "stage")]
for _, events in itertools.groupby(csv.DictReader(open(given.events)), lambda e: e["patient"]):
    events = list(events)
    for at, event in enumerate(events):
        place = random.random() if random.random() < float(given.noise) else at / len(events)
        rows.append((event["row"], int(slices * place)))
csv.writer(open(given.out, "w")).writerows(rows)
"""
METHODS = """
[table]
tune_on = "seed=1,2"
[[method]]
name = "command"
label = "mine"
command = ["python3", "-S", "mine.py"]
params = {slices = 2, noise = 0}
[[method]]
name = "segment"
[[method]]
name = "lda"
[sweep]
"method.params.slices" = [2, 4]
"method.params.noise" = [0.5, 0.1]
"""
PARAMETERS = ["method.params.noise", "method.params.slices"]


def test_from_two_merged_stores_to_latex(pathsweep, tmp_path):
    (tmp_path / "mine.py").write_text(METHOD)
    for seed, name in [(11, "ward.csv"), (12, "clinic.csv")]:
        pathsweep("generate", "--out", tmp_path / "drawn", "--seed", seed, "--set=data.patients=40")
        events, truth = (
            pd.read_csv(tmp_path / "drawn" / file) for file in ("events.csv", "truth.csv")
        )
        events.assign(stage=truth["stage"]).to_csv(tmp_path / name, index=False)
    (tmp_path / "synthetic.toml").write_text(f"data.patients = 40{METHODS}seed = [1, 2, 3, 4, 5]")
    (tmp_path / "labelled.toml").write_text(
        f'data = {{source = "table", truth_column = "stage"}}{METHODS}'
        'seed = [1, 2]\n"data.path" = ["ward.csv", "clinic.csv"]'
    )

    def run(line):
        return pathsweep(*line.split(), cwd=tmp_path).stdout

    run("run synthetic.toml --out synthetic.h5")
    run("run labelled.toml --out labelled.h5")
    run("merge synthetic.h5 labelled.h5 --out paper.h5")
    latex = run("table paper.h5 --pivot data.source --score ami --format latex")

    tasks = pd.read_csv(io.StringIO(run("table paper.h5 --tasks --format csv")))
    is_mine = tasks["method"] == "mine"
    for_tuning = (tasks["data.source"] == "synthetic") & (tasks["seed"] <= 2)
    best = tasks[is_mine & for_tuning].groupby(PARAMETERS)["ami"].mean().idxmax()
    assert f"mine (noise={best[0]}, slices={best[1]:.0f}), of 4 settings" in latex
    reported = tasks[~for_tuning & (~is_mine | (tasks[PARAMETERS] == best).all(axis=1))]

    assert re.findall(r"\\(\w+rule|hline)", latex) == ["toprule", "midrule", "bottomrule"]
    header, *rows = (
        [cell.strip() for cell in line.removesuffix(r"\\").split("&")]
        for line in latex.splitlines()
        if line.endswith(r"\\")
    )
    assert header[:4] == ["data.source", "mine", "segment", "lda"] and header[-1] == "equal slices"
    assert [row[0] for row in rows] == ["synthetic", "table"]
    for source, *cells in rows:
        own = reported[reported["data.source"] == source]
        top = own.groupby("method")["ami"].mean().round(2).max()
        for method, cell in zip(header[1:], cells, strict=True):
            dataset = "seed" if source == "synthetic" else "data.path"
            means = own[own["method"] == method].groupby(dataset)["ami"].mean()
            if means.empty:
                assert cell == ""
                continue
            margin = stats.t.ppf(0.975, len(means) - 1) * means.sem()
            shown = [float(number) for number in re.findall(r"-?\d+\.\d+", cell)]
            assert shown == pytest.approx([means.mean(), margin], abs=0.00501)
            assert (r"\textbf" in cell) == (round(means.mean(), 2) == top) and r"$\pm$" in cell
