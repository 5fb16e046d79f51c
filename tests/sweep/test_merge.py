"""Merged stores, and tables over several."""

import io
import re
import shutil
import subprocess

import h5py
import numpy as np
import pandas as pd
from sweeps import COMMAND, GRID, Sweep, wait_until


def arrays(store):
    """Every array of every task, by the task's id and the array's name."""
    with h5py.File(store) as file:
        ids = [
            name for table in ("tasks", "earlier") if table in file for name in file[table]["task"]
        ]
        return {
            (task, name): group["values"][start : start + rows * columns].tolist()
            for name, group in file["arrays"].items()
            for task, start, rows, columns in zip(
                ids, group["start"], group["rows"], group["columns"], strict=True
            )
            if columns
        }


def listed(pathsweep, *words):
    text = pathsweep("table", *words, "--format", "csv").stdout
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def test_a_merge_has_every_task_once_with_its_arrays(pathsweep, tmp_path):
    first, second, whole = (Sweep(pathsweep, tmp_path / name, GRID) for name in "abc")
    first.run("seed=3")
    first.run()
    second.run("sweep.seed=[2, 4]")
    whole.run("sweep.seed=[1, 2, 3, 4]")
    merged = tmp_path / "merged.h5"
    for _ in range(2):
        pathsweep("merge", first.store, second.store, "--out", merged)
    assert arrays(merged) == arrays(whole.store)
    expected = whole.table("--tasks").sort_values("task", ignore_index=True)
    for stores in ([merged], [first.store, second.store, "--all"]):
        found = listed(pathsweep, *stores, "--tasks").sort_values("task", ignore_index=True)
        pd.testing.assert_frame_equal(found, expected)
    assert list(listed(pathsweep, first.store, second.store)["tasks"]) == [6, 6]
    assert "(0 ran now)" in pathsweep("run", whole.job, "--out", merged, "--set=seed=4").stderr
    assert arrays(merged) == arrays(whole.store)

    before = second.store.read_bytes()
    assert "lack" in pathsweep("merge", first.store, "--out", second.store, status=2).stderr
    assert (
        "not a pathsweep store"
        in pathsweep("merge", first.store, "--out", first.job, status=2).stderr
    )
    assert second.store.read_bytes() == before
    pathsweep("merge", second.store, merged, "--out", second.store)
    assert arrays(second.store) == arrays(whole.store)


def test_settings_that_differ_between_stores_are_not_pooled(pathsweep, tmp_path):
    first, second = (Sweep(pathsweep, tmp_path / name, GRID) for name in "ab")
    first.run("method.passes=1")
    second.run("method.passes=2")
    table = listed(pathsweep, first.store, second.store).fillna(0)
    assert table.iloc[:, :3].to_numpy().tolist() == [["lda", 1, 4], ["lda", 2, 4], ["random", 0, 4]]


def test_a_killed_runs_journal_counts_and_a_live_store_is_refused(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, f"data.patients = 20\nsweep.seed = [1, 2, 3, 4]\n{COMMAND}")
    (tmp_path / "paused").touch()
    run = sweep.start(build)
    wait_until(lambda: (tmp_path / "calls").exists() and len(sweep.calls()) == 3)
    merge = ["merge", sweep.store, "--out", tmp_path / "merged.h5"]
    assert "is writing" in pathsweep(*merge, status=2).stderr
    run.kill()
    run.wait()
    assert "2 done, 0 failed, 2 pending" in pathsweep(*merge).stderr
    (tmp_path / "paused").unlink()
    sweep.run()
    kept, everything = arrays(tmp_path / "merged.h5"), arrays(sweep.store)
    assert 2 * len(kept) == len(everything) and all(everything[key] == kept[key] for key in kept)


def test_a_store_of_the_first_release_merges_with_a_new_one(pathsweep, build, root, tmp_path):
    old = shutil.copy(root / "tests/store/formats/version-1.h5", tmp_path)
    new = Sweep(pathsweep, tmp_path, (root / "tests/store/formats/sample.toml").read_text())
    new.run("graph.rule=thresholded", "seed=2")
    new.store.chmod(0o600)
    merged = tmp_path / "merged.h5"
    pathsweep("merge", old, new.store, "--out", merged)
    assert arrays(merged) == arrays(old) | arrays(new.store)
    assert merged.stat().st_mode & 0o777 == 0o600
    # defrag is the same method in both stores, while hmm has a new version, and so a row for each.
    for method, counts in ("defrag", [4]), ("hmm", [2, 2]):
        where = ["--where", f"method={method}"]
        rows = listed(pathsweep, merged, *where)
        parts = [listed(pathsweep, store, *where)["ami"][0] for store in (old, new.store)]
        assert list(rows["tasks"]) == counts and np.isclose(rows["ami"].mean(), np.mean(parts))
    for store, status, words in (new.store, 0, "bit for bit"), (old, 2, "its method's version"):
        task = listed(pathsweep, store, "--tasks", "--where", "method=hmm")["task"][0]
        assert (
            words
            in pathsweep("rerun", merged, task, "--out", tmp_path / task, status=status).stderr
        )
    task = listed(pathsweep, old, "--tasks", "--where", "method=defrag")["task"][0]
    # Another compiler rounds in its own way, so the loss, and with it the status, may differ.
    subprocess.run([build / "bin/pathsweep", "rerun", merged, task, "--out", tmp_path / "again"])
    log = (tmp_path / "again/log.txt").read_text()
    assert set(re.findall(r"(\w+) differs", log)) <= {"loss"}
    assert "lack these scores" in pathsweep("table", merged).stdout
