"""Ids and seeds stay those of earlier builds. ids.toml says what to do if they must change."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest
from sweeps import COMMAND, Sweep

HERE = Path(__file__).parent


def test_every_method_keeps_its_id(pathsweep):
    plan = pathsweep("plan", HERE / "ids.toml", "--tasks", "--format", "csv").stdout
    ids = pd.read_csv(io.StringIO(plan), index_col="method")["task"].to_dict()
    pinned = pd.read_csv(HERE / "ids.csv", index_col="method")["task"].to_dict()
    assert ids == pinned, "see tests/sweep/ids.toml"
    names = re.search(r"method.name = .*\n.*\(one of (.*)\)", pathsweep("run", "--help").stdout)[1]
    assert set(names.split(", ")) <= set(ids)


@pytest.mark.parametrize(
    ("data", "dataset", "seed"),
    [
        ("patients = 20", "eca2dde3d9bc8ac669c0192113d02906", "48562778"),
        ('source = "table"\npath = "events.csv"', "683ff8588b364d1406e8d5f87a12a537", "1"),
    ],
)
def test_records_keep_their_id_and_give_methods_the_same_seed(
    pathsweep, tmp_path, data, dataset, seed
):
    sweep = Sweep(pathsweep, tmp_path, f"run.held_out = 0\n[data]\n{data}\n{COMMAND}")
    (tmp_path / "events.csv").write_text("patient,time,code\na,1,x\na,2,y\nb,1,y\nb,3,z\n")
    sweep.run()
    assert (sweep.tasks()["dataset"][0], sweep.calls()[0][0]) == (dataset, seed)
