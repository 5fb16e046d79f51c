"""The method `automaton` in sweeps."""

import csv
import io

import h5py
import pytest


def columns(store):
    with h5py.File(store) as file:
        return {
            k: list((v.asstr() if v.dtype.kind in "OS" else v)[:]) for k, v in file["tasks"].items()
        }


def test_the_example_job_stores_size_coverage_and_acceptance(pathsweep, root, tmp_path):
    store = tmp_path / "store.h5"
    smaller = [
        "--set",
        "data.patients=600",
        "--set",
        "data.seed=1",
        "--set",
        "sweep.method.k=[1,3]",
    ]
    pathsweep("run", root / "jobs/automata.toml", "--out", store, *smaller)
    tasks = columns(store)
    assert tasks["status"] == ["done"] * 8
    for groups, ami in zip(tasks["groups"], tasks["group_ami"], strict=True):
        assert groups == 1 or (groups == 5 and ami >= 0.9)
    assert set(tasks["groups"]) == {1, 5}
    for row in range(8):
        assert tasks["states"][row] <= min(30 * tasks["groups"][row], tasks["learned_states"][row])
        assert 0.3 < tasks["acceptance"][row] <= tasks["learned_acceptance"][row] < 1
    pooled = ["--pool", "method.min_probability,method.groups"]
    by_k = pathsweep("table", store, "--by", "method.k", *pooled, "--format", "csv").stdout
    low, high = csv.DictReader(io.StringIO(by_k))
    assert float(low["learned_states"]) < float(high["learned_states"])
    assert float(low["coverage"]) > float(high["coverage"])


def test_held_out_patients_are_unseen_and_a_mapping_is_part_of_a_task(pathsweep, tmp_path):
    # Every patient has a code of their own, until the mapping pools them.
    rows = "".join(f"{n},0,f\n{n},1,own{n}\n" for n in range(20))
    (tmp_path / "events.csv").write_text("patient,time,code\n" + rows)
    job, store, mapping = tmp_path / "job.toml", tmp_path / "store.h5", tmp_path / "map.csv"
    job.write_text(
        '[data]\nsource = "table"\npath = "events.csv"\n'
        '[[method]]\nname = "automaton"\ngroups = 1\nmapping = "map.csv"\n'
    )
    assert "map.csv" in pathsweep("run", job, "--out", store, status=2).stderr
    for rule, states, acceptance in [("f,f", 18, 0), ("own*,own", 3, 1)]:
        mapping.write_text(f"code,symbol\n{rule}\n")
        pathsweep("run", job, "--out", store)
        tasks = columns(store)
        assert (tasks["states"], tasks["acceptance"]) == ([states], [acceptance])
        assert tasks["coverage"] == [pytest.approx(1)]
