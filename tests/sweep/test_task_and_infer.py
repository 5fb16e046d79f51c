"""A sweep's task and `infer` go down one road."""

import csv

import pytest
from sweeps import Sweep

METHODS = {
    "segment": {},
    "hmm": {},
    "random": {},
    "pca": {"decode": "true"},
    "defrag": {"steps": 20},
}


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("truth", [True, False])
def test_the_same_data_settings_and_seed_give_the_same_labels_and_edges(
    pathsweep, tmp_path, name, truth
):
    data, out = tmp_path / "data", tmp_path / "out"
    pathsweep("generate", "--out", data, "--set=data.patients=120", "--set=data.zipf=1.5")
    keys = ["seed=7", f"method.name={name}", *(f"method.{k}={v}" for k, v in METHODS[name].items())]
    # The default, "auto", gives all of a sweep's methods the rule that infer gives segment.
    if name != "segment":
        keys.append("graph.rule=" + ("thresholded" if truth else "evidence"))
    path = data if truth else data / "events.csv"
    sweep = Sweep(pathsweep, tmp_path, f'data = {{source = "table", path = "{path}"}}')
    sweep.run(*keys, *([] if truth else ["run.held_out=0"]))
    flags = [f"--set={key}" for key in [*keys, "checks=0"]]
    pathsweep("infer", data / "events.csv", *flags, "--min-cell", 1, "--out", out)

    stored = zip(sweep.array("input_rows", 0)[:, 0], sweep.array("labels", 0)[:, 0], strict=True)
    labels = {int(row["row"]): int(row["stage"]) - 1 for row in rows(out / "private/labels.csv")}
    assert dict(stored) == labels
    edges = [[int(row["from"]) - 1, int(row["to"]) - 1] for row in rows(out / "edges.csv")]
    assert sweep.array("edges", 0).tolist() == edges
