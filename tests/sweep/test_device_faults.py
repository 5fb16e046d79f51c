"""What a sweep does when a GPU fails, with faulty_engine.cpp in the place of one."""

import os
import shutil
import subprocess

import pandas as pd
import pytest
from sweeps import TRAINING, Sweep

JOB = f"run.checkpoint_seconds = 1e-9\n{TRAINING}[sweep]\nseed = [1, 2, 3, 4]\n"


@pytest.fixture(scope="module")
def program(build, tmp_path_factory):
    """A copy of the program, which finds the stand-in beside it."""
    prefix = tmp_path_factory.mktemp("faulty")
    for folder in ("bin", "lib"):
        (prefix / folder).mkdir()
    shutil.copy(build / "lib" / "libpathsweep_mpi_link.so", prefix / "lib")
    stand_in = build / "tests" / "lib" / "libfaulty_engine.so"
    shutil.copy(stand_in, prefix / "lib" / "libpathsweep_engine.so")
    return shutil.copy(build / "bin" / "pathsweep", prefix / "bin")


def run_with_fault(program, sweep, fault, *words, ranks=None):
    (sweep.folder / "fault").write_text(fault)
    launcher = ["mpirun", "-n", str(ranks)] if ranks else []
    return subprocess.run(
        [*launcher, program, *words, sweep.job, "--out", sweep.store, "--threads=1"],
        cwd=sweep.folder,
        env=os.environ | {"SLURM_JOB_ID": "7"} if "supervise" in words else None,
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize(
    ("layout", "ranks", "member"),
    [
        ("models_per_pass=2", None, 0),
        ("models_per_pass=2", 2, 0),
        ("ranks_per_task=2", 2, 0),
        ("ranks_per_task=2", 2, 1),
    ],
)
def test_a_fault_ends_every_rank_and_loses_nothing(
    pathsweep, program, tmp_path, layout, ranks, member
):
    calm, broken = (Sweep(pathsweep, tmp_path / name, f"run.{layout}\n{JOB}") for name in "ab")
    result = run_with_fault(program, broken, f"member {member}", "run", ranks=ranks)
    assert result.returncode == 1 and "failed: an ECC error" in result.stderr, result.stderr
    assert broken.status()["pending"] == 4 and broken.checkpoints()

    for sweep in (calm, broken):
        sweep.run(ranks=ranks)
    assert broken.tasks()["resumed"].any()
    pd.testing.assert_frame_equal(calm.scores(), broken.scores(), check_exact=True)
    assert not list(broken.folder.glob("*.journal"))


def test_an_error_on_one_rank_fails_the_groups_tasks_and_names_it(pathsweep, program, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, f"run.ranks_per_task=2\n{JOB}")
    result = run_with_fault(program, sweep, "error-after 1", "run", ranks=2)
    assert "0 done, 4 failed" in result.stderr, result.stderr
    assert sweep.tasks()["reason"].str.startswith("rank 1: ").all()


def test_the_supervisor_launches_again_but_not_for_ever(pathsweep, program, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, f"run.models_per_pass=2\n{JOB}")
    result = run_with_fault(program, sweep, "member 0", "supervise", "--launcher=env")
    assert result.returncode == 1 and result.stderr.count("launching the ranks again") == 2
    assert "without the host" in result.stderr and sweep.status()["pending"] == 4

    (tmp_path / "once.sh").write_text('"$@"; status=$?; rm -f fault; exit $status')
    result = run_with_fault(program, sweep, "member 0", "supervise", "--launcher=sh once.sh")
    assert result.returncode == 0 and result.stderr.count("launching the ranks again") == 1
    assert sweep.status()["done"] == 4


@pytest.mark.parametrize(("layout", "ranks"), [("", None), ("run.ranks_per_task=2", 2)])
def test_a_bundle_that_does_not_fit_is_halved_and_says_so(
    pathsweep, program, tmp_path, layout, ranks
):
    sweep = Sweep(pathsweep, tmp_path, f"run.models_per_pass=4\n{layout}\n{JOB}")
    result = run_with_fault(program, sweep, "memory-for 1", "run", ranks=ranks)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("a bundle of 4 models failed") == 1
    assert result.stderr.count("a bundle of 2 models failed") == 2
    assert "out of memory" in result.stderr and set(sweep.tasks()["models_per_pass"]) == {1}
