"""The R of docs/r.md runs, and its tables are right, while the store's lock is refused."""

import fcntl
import os
import shutil
import subprocess

import pytest
from manual import ROOT, blocks


def has_rhdf5():
    probe = ["Rscript", "-e", "find.package('rhdf5')"]
    return shutil.which("Rscript") and subprocess.run(probe, capture_output=True).returncode == 0


pytestmark = pytest.mark.skipif(not has_rhdf5(), reason="R with rhdf5 is not installed")

CHECKS = """
known <- treatments$Record.no != "" & treatments$Given > "1900-01-01"
stopifnot(
  identical(!is.na(treatments$stage), known),
  identical(labels$patient, treatments$Record.no[known]),
  tapply(treatments$Record.no, treatments$stage, \\(ids) length(unique(ids))) == stages$patients,
  setequal(risks$group, c("all", "Hillcrest", "Riverside")),
  risks$low < risks$risk & risks$risk < risks$high,
  nrow(tasks) == 2,
  abs(sort(tasks$ami) - sort(from_csv$ami)) < 1e-3
)
"""


def test_the_page_runs_where_locks_are_refused(pathsweep, build, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    job = 'data.patients = 50\nsweep.seed = [1, 2]\n[[method]]\nname = "segment"\n'
    (tmp_path / "job.toml").write_text(job)
    pathsweep("run", "job.toml", "--out", "sweep.h5", cwd=tmp_path)
    environment = os.environ | {"PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
    environment.pop("HDF5_USE_FILE_LOCKING", None)

    def run(script):
        (tmp_path / "page.R").write_text("options(warn = 2)\n" + script)
        command = ["Rscript", "page.R"]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    with open(tmp_path / "sweep.h5") as store:
        fcntl.flock(store, fcntl.LOCK_EX)
        assert "Unable to open file" in run('rhdf5::h5read("sweep.h5", "tasks")').stderr
        page = "".join(text for kind, text in blocks(ROOT / "docs" / "r.md") if kind == "r")
        result = run(page + CHECKS)
    assert result.returncode == 0, result.stderr
