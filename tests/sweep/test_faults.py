"""Ranks, kills, failed tasks, full disks and rival launches."""

import fcntl
import os
import re
import resource
import signal
import subprocess

import h5py
import pandas as pd
import pytest
from sweeps import COMMAND, GRID, Sweep, wait_until

SCRIPTED = "data.patients = 20\n" + COMMAND + "[sweep]\nseed = [1, 2, 3, 4]"


def test_thirty_two_oversubscribed_ranks_store_the_same_as_one(pathsweep, tmp_path):
    one, many = (Sweep(pathsweep, tmp_path / name, GRID) for name in ("one", "many"))
    seeds = f"sweep.seed={list(range(40))}"
    one.run(seeds, flags=["--threads", 1])
    log = many.run(seeds, ranks=32)
    assert all(log.count(f"rank {rank} of 32: host ") == 1 for rank in range(32))
    pd.testing.assert_frame_equal(one.scores(), many.scores(), check_exact=True)
    assert (one.array("labels", 18) == many.array("labels", 18)).all()


def test_a_live_store_can_be_read_but_not_run_and_a_signal_leaves_it_resumable(
    pathsweep, build, tmp_path
):
    sweep = Sweep(pathsweep, tmp_path, SCRIPTED)
    (tmp_path / "paused").touch()
    (tmp_path / "calls").touch()
    with sweep.start(build) as process:
        try:
            wait_until(lambda: len(sweep.calls()) == 3)
            wait_until(lambda: list(sweep.status()[["running", "pending"]]) == [1, 1])
            status = pathsweep("status", sweep.store).stdout
            assert "2 of 4 tasks done" in status and f"process {process.pid}" in status
            assert " left." in status
            assert "Unfinished" in pathsweep("table", sweep.store, "--format", "csv").stderr
            assert "another run is writing" in sweep.run(status=2)
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 75
    assert list(sweep.tasks()["status"]) == ["done", "done", "pending", "pending"]
    (tmp_path / "paused").unlink()
    assert "(2 ran now)" in sweep.run()


def test_failed_tasks_are_counted_and_retried_on_request(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, SCRIPTED + '\n[[method]]\nname = "random"')
    (tmp_path / "broken").touch()
    assert "4 done, 4 failed" in sweep.run(status=1, ranks=2)
    assert list(sweep.table()["failed"]) == [4, 0]
    assert "the licence server is away" in pathsweep("status", sweep.store).stdout
    (tmp_path / "broken").unlink()
    assert "(0 ran now)" in sweep.run(status=1)
    assert "(4 ran now)" in sweep.run(flags=["--retry-failed"])
    assert set(sweep.tasks()["reason"]) == {""}


def test_a_task_that_crashes_twice_is_named_and_then_failed(pathsweep, tmp_path):
    calm, sweep = (Sweep(pathsweep, tmp_path / name, SCRIPTED) for name in ("calm", "crashing"))
    calm.run(flags=["--threads", 1])
    (sweep.folder / "crash").write_text(calm.calls()[1][0])
    culprit = f"task {calm.tasks()['task'][1]} (command, seed 2)"
    sweep.run(status=-signal.SIGSEGV, flags=["--threads", 3])
    assert f"{culprit} was running in a process that crashed" in sweep.run(
        status=-signal.SIGSEGV, flags=["--threads", 3]
    )
    assert f"{culprit} crashed its process again" in sweep.run(status=1)
    assert list(sweep.tasks()["status"]) == ["done", "failed", "done", "done"]
    assert "crashed its process twice" in pathsweep("status", sweep.store).stdout
    assert not list(sweep.folder.glob("*.journal"))


def test_a_run_outlives_the_shell_that_started_it(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, SCRIPTED)
    (tmp_path / "paused").touch()
    (tmp_path / "calls").touch()
    script = 'nohup "$0" run job.toml --out store.h5 --threads 1 >log 2>&1 & read -r line'
    words = ["sh", "-c", script, build / "bin" / "pathsweep"]
    try:
        with subprocess.Popen(words, cwd=tmp_path, stdin=subprocess.PIPE):
            wait_until(lambda: len(sweep.calls()) == 3)
        # The shell has ended, and the run still holds its store.
        assert "another run is writing" in sweep.run(status=2)
    finally:
        (tmp_path / "paused").unlink()
    wait_until(lambda: re.search("ran now|taken over", (tmp_path / "log").read_text()))
    assert "4 done, 0 failed" in (tmp_path / "log").read_text()


def test_a_suspended_run_keeps_its_store(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, SCRIPTED)
    (tmp_path / "paused").touch()
    (tmp_path / "calls").touch()
    with sweep.start(build) as process:
        try:
            wait_until(lambda: len(sweep.calls()) == 3)
            process.send_signal(signal.SIGSTOP)
            assert "another run is writing" in sweep.run(status=2)
        finally:
            (tmp_path / "paused").unlink()
            process.send_signal(signal.SIGCONT)
    assert process.returncode == 0


def test_damaged_arrays_are_set_aside_and_their_tasks_run_again(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, GRID)
    sweep.store = tmp_path / "draft.h5"  # as a file in the journal's folder is called
    sweep.run()
    scores, shares = sweep.scores(), sweep.array("code_frequencies", 3)
    with h5py.File(sweep.store) as file:
        offset = file["arrays/code_frequencies/values"].id.get_chunk_info(0).byte_offset
    with sweep.store.open("r+b") as file:
        file.seek(offset + 8)
        file.write(b"rot!")
    damaged = sweep.store.read_bytes()
    assert "is damaged" in sweep.run("sweep.seed=[1, 2, 3]")
    assert "is damaged" not in sweep.run()
    pd.testing.assert_frame_equal(sweep.scores(), scores, check_exact=True)
    assert (sweep.array("code_frequencies", 3) == shares).all()
    assert (tmp_path / "draft.h5.damaged" / "draft.h5").read_bytes() == damaged


@pytest.mark.parametrize(("patients", "full"), [(3000, "journal/results"), (60, "store.h5")])
def test_a_full_disk_is_named_and_damages_nothing(pathsweep, tmp_path, patients, full):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    sweep = Sweep(pathsweep, tmp_path, GRID.replace("60", str(patients)))
    message = sweep.run(status=1, preexec_fn=limit_files)
    assert "cannot write" in message and f"{full}: " in message
    kept = sweep.table()["tasks"].sum()
    assert kept == 8 or full != "store.h5"
    assert f"8 done, 0 failed ({8 - kept} ran now)" in sweep.run()


def test_a_store_on_which_no_lock_can_be_had_is_read_and_written(pathsweep, tmp_path, monkeypatch):
    monkeypatch.setenv("HDF5_USE_FILE_LOCKING", "TRUE")
    sweep = Sweep(pathsweep, tmp_path, GRID)
    sweep.run()
    with sweep.store.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert sweep.status()["done"] == 8
        assert "(4 ran now)" in sweep.run("sweep.seed=[1, 2, 3]")


def test_other_files_and_newer_stores_are_left_alone(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, GRID)

    def refusal():
        before = sweep.store.read_bytes()
        message = sweep.run(status=2)
        assert sweep.store.read_bytes() == before and not list(tmp_path.glob("*.journal"))
        return message

    sweep.store.write_text("a thesis")
    assert "not a pathsweep store" in refusal()
    with h5py.File(sweep.store, "w") as file:
        file["measurements"] = [1, 2]
    assert "not a pathsweep store" in refusal()
    with h5py.File(sweep.store, "w") as file:
        file.attrs.update(format="pathsweep store", format_version=2)
    assert "use a newer pathsweep" in refusal()


def test_a_store_that_has_lost_its_ids_is_refused_and_left_alone(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, GRID)
    sweep.run()
    with h5py.File(sweep.store, "r+") as file:
        del file["tasks/task"]
    before = sweep.store.read_bytes()
    assert "is damaged" in sweep.run(status=2) and sweep.store.read_bytes() == before
    assert "is damaged" in pathsweep("table", sweep.store, status=2).stderr


def test_srun_without_mpi_is_refused(pathsweep, tmp_path):
    environment = os.environ | {"SLURM_STEP_NUM_TASKS": "4"}
    assert "--mpi=pmix" in Sweep(pathsweep, tmp_path, GRID).run(status=2, env=environment)


def test_a_run_can_start_as_soon_as_mpirun_is_killed(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, SCRIPTED)
    (tmp_path / "paused").touch()
    (tmp_path / "calls").touch()
    with sweep.start(build, ranks=2) as launcher:
        try:
            wait_until(lambda: len(sweep.calls()) >= 3)
        finally:
            launcher.kill()
    sweep.job.write_text(GRID)
    assert "8 done" in sweep.run()
