"""A committed store of each format version opens in the program and in the package."""

import io
from pathlib import Path

import h5py
import networkx as nx
import pandas as pd
import pytest
from pathsweep import load
from pathsweep.store import FORMAT_VERSION
from sklearn.metrics import adjusted_mutual_info_score

FORMATS = Path(__file__).resolve().parents[1] / "store" / "formats"


def check(pathsweep, store):
    printed = pathsweep("table", store, "--tasks", "--format", "csv").stdout
    table = pd.read_csv(io.StringIO(printed), dtype={"task": str}).set_index("task")
    sweep = load(store)
    assert sorted(table.index) == sorted(sweep.tasks["task"])
    assert set(table["status"]) == {"done"}
    for name, row in table.iterrows():
        task = sweep.task(name)
        for column in ("method", "seed", "data.zipf", "ami", "ged_norm", "wlgk"):
            assert task.row[column] == pytest.approx(row[column], abs=1e-4)
        # The arrays must be this task's own: they give its stored scores.
        ami = adjusted_mutual_info_score(task.true_labels, task.labels)
        assert ami == pytest.approx(task.row["ami"], abs=1e-6)
        assert nx.graph_edit_distance(task.graph, task.true_graph) == task.row["ged"]
        assert len(task.loss) > 0
        if row["method"] == "defrag":
            assert task.embedding.shape == (task.row["events"], 16)
            assert task.search.query("chosen")["ami"].item() == pytest.approx(ami, abs=1e-6)


def test_a_new_sample_opens(pathsweep, sample_store):
    check(pathsweep, sample_store)


@pytest.mark.parametrize("store", sorted(FORMATS.glob("version-*.h5")), ids=lambda path: path.name)
def test_a_committed_sample_opens(pathsweep, store):
    check(pathsweep, store)


@pytest.mark.parametrize("store", sorted(FORMATS.glob("*.h5")), ids=lambda path: path.name)
def test_a_committed_store_gives_the_table_that_it_gave_when_new(pathsweep, store):
    printed = pathsweep("table", store, "--tasks", "--format", "csv").stdout
    now, then = pd.read_csv(io.StringIO(printed)), pd.read_csv(FORMATS / f"{store.stem}-tasks.csv")
    pd.testing.assert_frame_equal(now[then.columns], then, check_exact=True)
    assert sorted(load(store).tasks["task"]) == sorted(then["task"])


def layout(store):
    """Each dataset's kind of value. Settings and versions come and go."""
    names = []
    with h5py.File(store) as file:
        file.visit(names.append)
        return {
            (name, file[name].dtype.kind, file[name].ndim)
            for name in names
            if isinstance(file[name], h5py.Dataset)
            and "." not in name
            and not name.startswith("versions/")
        }


def test_a_new_store_has_all_that_its_versions_sample_has(sample_store):
    assert layout(FORMATS / f"version-{FORMAT_VERSION}.h5") - layout(sample_store) == set()


def test_every_version_has_a_sample():
    wanted = {f"version-{version}.h5" for version in range(1, FORMAT_VERSION + 1)}
    assert wanted <= {path.name for path in FORMATS.iterdir()}, "sample.toml says how to make one"
