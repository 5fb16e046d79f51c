"""The wheel installs offline into a new environment, and uses nothing of the build."""

import re
import subprocess
import sys

import pytest
from installing import run

STUDY = """
import sys
{before}
import pandas as pd
import pathsweep

frame = pd.read_csv(sys.argv[1], dtype=str)
result = pathsweep.infer(frame, patient="Record no", time="Given", code="Treatment")
result.report("python")

import h5py, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.table(result.stages), "stages.parquet")
assert h5py.File("python/private/model.h5").attrs["format"] == "pathsweep model"
print(open("/proc/self/maps").read())
"""
ENGINE_FIRST = "import pathsweep_native.engine"
OTHERS_FIRST = "import os; sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL); import h5py, pyarrow"
COLUMNS = ["--patient", "Record no", "--time", "Given", "--code", "Treatment"]
BARE = {"PATH": "/nonexistent"}


@pytest.fixture(scope="module")
def environment(root, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    script = root / "analysis" / "packaging" / "make_wheel.py"
    run(sys.executable, script, build / "python" / "pathsweep_native", folder)
    (wheel,) = folder.glob("pathsweep-*-cp312-abi3-manylinux_2_*.whl")
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "env")
    run(folder / "env/bin/python", "-m", "pip", "install", "--no-index", "--no-compile", wheel)
    return folder / "env"


@pytest.fixture(scope="module")
def events(root):
    return root / "examples" / "breast-cancer" / "treatments.csv"


@pytest.mark.parametrize("before", [ENGINE_FIRST, OTHERS_FIRST])
def test_a_frame_gets_the_labels_of_the_command(before, environment, events, pathsweep, tmp_path):
    script = STUDY.format(before=before)
    loaded = run(environment / "bin/python", "-c", script, events, cwd=tmp_path, env=BARE).stdout
    pathsweep("infer", events, *COLUMNS, "--out", tmp_path / "built")
    labels = [(tmp_path / name / "private/labels.csv").read_text() for name in ("python", "built")]
    assert labels[0] == labels[1]
    assert "<svg" in (tmp_path / "python" / "report.html").read_text()

    origins = set(re.findall(r"/\S+\.so\S*", loaded))
    allowed = (str(environment), sys.prefix, "/usr/lib", "/lib")
    assert [path for path in origins if not path.startswith(allowed)] == []
    assert any("pathsweep_libarrow" in path for path in origins)


def test_it_brings_the_command_and_says_what_it_lacks(environment, events, tmp_path):
    def command(*words, **variables):
        words = [environment / "bin" / "pathsweep", *words]
        return subprocess.run(
            words, cwd=tmp_path, env=BARE | variables, capture_output=True, text=True
        )

    assert command("infer", events, *COLUMNS, "--out", "result").returncode == 0
    assert (tmp_path / "result" / "pathway.svg").exists()
    (tmp_path / "job.toml").write_text('data.patients = 50\n[[method]]\nname = "random"\n')
    sweep = ["run", "job.toml", "--out", "sweep.h5"]
    assert command(*sweep).returncode == 0
    for refused, library in (
        (command("infer", events, *COLUMNS, "--method", "defrag", "--out", "x"), "LibTorch"),
        (command(*sweep, OMPI_COMM_WORLD_SIZE="2"), "MPI"),
    ):
        assert refused.returncode == 2
        assert f"wheel leaves {library} out" in refused.stderr


def test_the_stub_types_each_option(environment):
    (stub,) = environment.glob("lib/*/site-packages/pathsweep/commands.pyi")
    text = stub.read_text()
    compile(text, stub, "exec")
    assert re.findall(r"^def (\w+)", text, re.M) == ["infer", "label", "automaton", "inspect"]
    assert "    min_cell: int | None = None,\n" in text
    assert text.count("    names: Pairs | None = None,\n") == 2  # infer and label
    assert "    code: str | Iterable[str] | None = None,\n" in text
