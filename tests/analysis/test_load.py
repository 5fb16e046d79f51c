"""pathsweep.load, on stores that the program wrote."""

import fcntl
import os
import shutil
import signal
import struct
import subprocess
import sys
import time

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pathsweep import MissingData, StoreError, UnfinishedWarning, load
from pathsweep.journal import journalled_tasks

pytestmark = pytest.mark.filterwarnings("error")


def job(seeds, method='name = "hmm"', data=""):
    return f"[data]\npatients = 30\n{data}\n[[method]]\n{method}\n[sweep]\nseed = {seeds}\n"


def set_column(store, name, cells):
    with h5py.File(store, "r+") as file:
        del file["tasks"][name]
        file["tasks"][name] = cells


@pytest.fixture(scope="module")
def original(make_store):
    return make_store(job([1, 2], 'name = "hmm"\nlabel = "größe $x$"'))


@pytest.fixture
def store(original, tmp_path):
    return shutil.copy(original, tmp_path / "copy.h5")


def test_tasks_have_every_stored_cell(store):
    tasks = load(store).tasks
    with h5py.File(store) as file:
        for name, column in file["tasks"].items():
            cells = (column.asstr() if column.dtype.kind in "OS" else column)[:]
            np.testing.assert_equal(tasks[name].tolist(), cells.tolist(), name)
    assert list(tasks.columns[:4]) == ["task", "method", "seed", "status"]
    assert tasks["method"].tolist() == ["größe $x$"] * 2
    assert tasks["seed"].dtype == tasks["data.patients"].dtype == np.int64
    assert tasks["ged_norm"].dtype == float


def test_a_long_reason_is_kept_whole(make_store):
    failing = 'name = "command"\ncommand = ["sh", "-c", "printf %0500d 7 >&2; exit 1"]'
    store = make_store(job([1], failing + '\n[[method]]\nname = "random"'), status=1)
    failed, done = load(store).tasks["reason"]
    assert failed.endswith(f"{7:0500}") and done == ""


def test_bytes_that_are_no_text_are_replaced(store):
    set_column(store, "reason", np.array([b"caf\xe9", b""]))
    assert load(store).tasks["reason"].tolist() == ["caf\ufffd", ""]


def test_a_setting_that_is_text_in_one_store_is_text_in_all(store, original):
    set_column(store, "task", ["a", "b"])
    set_column(store, "data.zipf", ["auto", ""])
    tasks = load(store, original).tasks
    assert tasks["data.zipf"].tolist()[:2] == ["auto", ""]
    assert tasks["data.zipf"][2] == f"{load(original).tasks['data.zipf'][0]:g}"


def test_the_truth_is_that_of_generate(store, pathsweep, tmp_path):
    pathsweep("generate", "--out", tmp_path / "truth", "--seed", 2, "--set", "data.patients=30")
    stages = pd.read_csv(tmp_path / "truth" / "truth.csv")["stage"]
    edges = pd.read_csv(tmp_path / "truth" / "truth_edges.csv")
    task = load(store).task(1)
    names = dict(zip(task.true_labels.tolist(), stages, strict=True))
    assert [names[label] for label in task.true_labels] == stages.tolist()
    assert set(nx.relabel_nodes(task.true_graph, names).edges) == set(map(tuple, edges.to_numpy()))
    assert list(task.graph) == list(range(task.row["stages"]))
    for edge, weight in zip(task.array("edges"), task.array("edge_weights"), strict=True):
        assert task.graph.edges[edge]["weight"] == weight


def test_changing_the_table_does_not_change_which_task_is_meant(store):
    sweep = load(store)
    second = sweep.tasks["task"][1]
    stages = sweep.tasks["stages"][1]
    sweep.tasks.loc[1, "stages"] = 99
    assert len(sweep.task(1).graph) == sweep.task(1).row["stages"] == stages
    sweep.tasks.drop(index=0, columns="stages", inplace=True)
    assert sweep.task(sweep.tasks.index[0]).row["task"] == second
    assert len(sweep.task(second).graph) > 0


def test_a_graph_without_edges_and_a_method_without_a_loss(make_store):
    data = "vertices = 1\nmin_events = 1\n[run]\nstage_count = 'given'"
    sweep = load(make_store(job([1], 'name = "random"', data)))
    task = sweep.task(0)
    assert (list(task.graph), list(task.graph.edges), len(task.loss)) == ([0], [], 0)
    assert not sweep.having("loss").any()


def test_what_is_missing_is_explained(store, make_store):
    with load(store) as sweep:
        with pytest.raises(MissingData, match="run.keep_embeddings"):
            _ = sweep.task(0).embedding
        for key in (2, -1, "f00"):
            with pytest.raises(MissingData, match="there is no task"):
                sweep.task(key)
    with pytest.raises(StoreError, match="closed"):
        _ = sweep.task(0).labels
    failed = load(make_store(job([1], 'name = "command"\ncommand = ["false"]'), status=1))
    with pytest.raises(MissingData, match="its status is failed"):
        _ = failed.task(0).graph


def test_several_stores_are_one(make_store):
    first = make_store(job([1, 2]))
    second = make_store(job([2, 3]))
    third = make_store(job([1], data="zipf = 1.5") + '[[method]]\nname = "nmf"\n')
    sweep = load([first, second], third)
    assert sweep.tasks["seed"].tolist() == [1, 2, 3, 1, 1]
    assert sweep.tasks["store"].tolist() == [str(p) for p in (first, first, second, third, third)]
    assert sweep.tasks["method.name"].tolist() == ["hmm"] * 4 + ["nmf"]
    assert sweep.axes == ["seed", "data.zipf"]
    assert sweep.task(2).labels.tolist() == load(second).task(1).labels.tolist()


def test_a_result_replaces_another_stores_pending_row(store, original):
    set_column(store, "status", ["pending", "done"])
    tasks = load(store, original).tasks.sort_values("seed")
    assert tasks["status"].tolist() == ["done", "done"]
    assert tasks["store"].tolist() == [str(original), str(store)]


def test_a_newer_version_is_refused_by_both_readers(store, pathsweep):
    with h5py.File(store, "r+") as file:
        newer = file.attrs["format_version"] = file.attrs["format_version"] + 1
    with pytest.raises(StoreError, match=f"copy.h5: its format version is {newer}.*newer"):
        load(store)
    assert f"format version is {newer}" in pathsweep("table", store, status=2).stderr


def test_other_files_are_refused(store, tmp_path):
    (tmp_path / "text").write_text("patient,code\n")
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(store.read_bytes()[:5000])
    h5py.File(tmp_path / "plain", "w").close()
    with h5py.File(shutil.copy(store, tmp_path / "other"), "r+") as file:
        file.attrs["format"] = "another program's"
    with h5py.File(shutil.copy(store, tmp_path / "ragged"), "r+") as file:
        file["tasks/extra"] = [1.0, 2.0, 3.0]
    for name in ("text", "empty", "cut", "plain", "other", "ragged"):
        with pytest.raises(StoreError, match=f"{name}: this is not a pathsweep store"):
            load(tmp_path / name)
    with pytest.raises(StoreError, match="cannot read this file"):
        load(tmp_path / "absent")
    with pytest.raises(StoreError, match="this folder has no report.html"):
        load(tmp_path)


def test_no_lock_is_taken_or_needed(store):
    with open(store) as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        assert len(load(store).task(0).labels) > 0


def test_arrays_are_those_of_the_file_that_was_loaded(store, pathsweep, tmp_path):
    expected = load(store).task(0).labels.tolist()
    sweep = load(store)
    (tmp_path / "job.toml").write_text(job([7]))
    pathsweep("run", tmp_path / "job.toml", "--out", store)
    assert sweep.task(0).labels.tolist() == expected
    assert load(store, all_jobs=False).tasks["seed"].tolist() == [7]


def test_results_in_a_killed_runs_journal_are_reported(build, tmp_path):
    # Defrag's task never ends, while the second thread finishes the other two.
    endless = '[[method]]\nname = "defrag"\nsteps = 10000000\n[[method]]\nname = "hmm"\n'
    (tmp_path / "job.toml").write_text(endless + '[[method]]\nname = "lda"\n[data]\npatients = 20')
    command = [build / "bin" / "pathsweep", "run", "job.toml", "--out", "s.h5", "--threads", "2"]
    journal = tmp_path / "s.h5.journal" / "results"
    run = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 120
        while len(journalled_tasks(tmp_path / "s.h5")) < 2:
            assert run.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
    finally:
        run.send_signal(signal.SIGKILL)
        run.wait()
    (tmp_path / "link.h5").symlink_to("s.h5")
    with pytest.warns(UnfinishedWarning, match="for 2 of its tasks"):
        assert set(load(tmp_path / "link.h5").tasks["status"]) == {"pending"}
    os.truncate(journal, journal.stat().st_size - 1)
    with pytest.warns(UnfinishedWarning, match="for 1 of its tasks"):
        load(tmp_path / "s.h5")
    os.truncate(journal, 0)
    load(tmp_path / "s.h5")


def test_a_journal_that_the_file_already_holds_is_no_news(store):
    task = load(store).tasks["task"][0].encode()
    cells = struct.pack("<Q", len(task)) + task + bytes(8)
    header = b"\xf5\x9ePSWJ1\n" + struct.pack("<4Q", 0, len(cells), 8, 0)
    (folder := store.with_suffix(".h5.journal")).mkdir()
    (folder / "results").write_bytes(header + cells + bytes(8))
    load(store)
    set_column(store, "status", ["failed", "done"])
    with pytest.warns(UnfinishedWarning, match="for 1 of its tasks"):
        load(store)


def test_loading_imports_nothing_heavy(store, root):
    script = "import sys, pathsweep.__main__; pathsweep.load(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, store]
    modules = subprocess.check_output(command, cwd=root / "analysis" / "src", text=True).split()
    assert "h5py" in modules
    assert not {"matplotlib", "networkx", "scipy", "umap"} & set(modules)


def test_settings_that_change_together_are_one_axis(make_store):
    defrag = 'name = "defrag"\nsteps = 1\npreset = '
    stores = [make_store(job([1], f'{defrag}"{preset}"')) for preset in ("fast", "paper")]
    assert load(stores).axes == ["seed", "method.preset"]
    assert load(make_store(job([1])), stores).tasks["method.preset"].tolist() == [
        "",
        "fast",
        "paper",
    ]


def test_a_slice_of_a_job_is_not_shown_in_silence(pathsweep, make_store):
    store = make_store('data.patients = 20\nmethod.name = "random"\nsweep.seed = [1, 2, 3]')
    whole = load(store)
    pathsweep("run", store.with_name("job.toml"), "--out", store, "--set", "seed=2")
    with pytest.warns(UserWarning, match="without 2 finished tasks"):
        assert list(load(store).tasks["seed"]) == [2]
    again = load(store, all_jobs=True)
    assert sorted(again.tasks["seed"]) == [1, 2, 3]
    for name in whole.tasks["task"]:
        assert list(again.task(name).labels) == list(whole.task(name).labels)
