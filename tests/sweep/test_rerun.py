"""One task again, from its store alone."""

import json
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from sweeps import COMMAND, SMALL_MODEL, Sweep

SAME = "bit for bit"


def test_every_kind_of_method_repeats_and_its_folder_scores_alike(pathsweep, tmp_path):
    methods = "".join(f'[[method]]\nname = "{name}"\n' for name in ("segment", "w2v", "oracle"))
    sweep = Sweep(
        pathsweep,
        tmp_path,
        f"data.patients = 40\nsweep.seed = [1, 2]\n{methods}{SMALL_MODEL}{COMMAND}",
    )
    sweep.run("data.vertices=3")
    tasks = sweep.tasks().query("seed == 2")
    sweep.run("seed=5", "data.patients=20")
    sweep.job.unlink()
    (tmp_path / "method.sh").unlink()
    for _, task in tasks.iterrows():
        out = tmp_path / task["method"]
        assert SAME in pathsweep("rerun", sweep.store, task["task"][:10], "--out", out).stderr
        scores = json.loads(pathsweep("score", out, out).stdout)
        for name in ("ami", "accuracy", "segment_f1", "edit", "ged", "wlgk"):
            assert scores[name] == pytest.approx(task[name]), name
        assert (out / "report.html").exists() and "data.vertices = 3" in (
            out / "log.txt"
        ).read_text()
    out = tmp_path / "segment"
    pathsweep("label", out / "private/model.h5", out / "events.csv", "--out", tmp_path / "labelled")
    first, again = (
        pd.read_csv(folder / "private/labels.csv") for folder in (out, tmp_path / "labelled")
    )
    assert (first["stage"] == again["stage"]).mean() > 0.95


def test_real_records_stay_private_and_may_have_moved(pathsweep, tmp_path):
    pathsweep("generate", "--out", tmp_path, "--set", "data.patients=60")
    events = pd.read_csv(tmp_path / "events.csv").sample(frac=1, random_state=1)
    events.to_csv(tmp_path / "ward.csv", index=False)
    sweep = Sweep(
        pathsweep, tmp_path, 'data = {source = "table", path = "ward.csv"}\nmethod.name = "pca"'
    )
    sweep.run()
    rerun = ["rerun", sweep.store, sweep.tasks()["task"][0], "--out", tmp_path / "out"]
    moved = shutil.move(tmp_path / "ward.csv", tmp_path / "moved.csv")
    assert "ward.csv" in pathsweep(*rerun, status=2).stderr
    assert SAME in pathsweep(*rerun, "--set", f"data.path={moved}").stderr
    private = tmp_path / "out" / "private"
    assert not (tmp_path / "out" / "events.csv").exists() and (private / "model.h5").exists()
    assert np.array_equal(pd.read_csv(private / "events.csv"), events)
    stages = pd.read_csv(private / "labels.csv")["stage"].to_numpy()
    assert np.array_equal(
        stages[sweep.array("input_rows", 0)[:, 0] - 1] - 1, sweep.array("labels", 0)[:, 0]
    )


def test_a_failure_leaves_its_records_and_log_and_a_difference_is_told(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, f"data.patients = 20\n{COMMAND}")
    sweep.run()
    rerun = ["rerun", sweep.store, sweep.tasks()["task"][0], "--out", tmp_path / "out"]
    (tmp_path / "broken").touch()
    pathsweep(*rerun, status=1)
    assert "licence server" in (tmp_path / "out/log.txt").read_text()
    assert (tmp_path / "out/events.csv").exists()
    (tmp_path / "broken").unlink()
    with h5py.File(sweep.store, "r+") as file:
        file["arrays/labels/values"][0] += 1
    assert "labels differs" in pathsweep(*rerun, status=1).stderr
    assert "no task" in pathsweep("rerun", sweep.store, "xyz", "--out", tmp_path, status=2).stderr
