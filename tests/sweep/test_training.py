"""Checkpoints, groups of ranks, bundles and devices."""

import resource
import signal
import subprocess

import numpy as np
import pandas as pd
import pytest
from sweeps import SMALL_MODEL, TRAINING, Sweep, wait_until

MIXED = TRAINING + '[[method]]\nname = "random"\n[sweep]\nseed = [1, 2, 3, 4]\n'


def losses(sweep):
    tasks = sweep.tasks()
    return np.array([sweep.array("loss", row) for row in tasks.index[tasks["method"] == "defrag"]])


@pytest.fixture(scope="module")
def single(pathsweep, tmp_path_factory):
    sweep = Sweep(pathsweep, tmp_path_factory.mktemp("single"), MIXED)
    sweep.run()
    return sweep


def stop_in_training(sweep, build, ranks=None, models=1):
    """Returns the flag of a training that was long enough for the signal to come before its end."""
    for steps in (2000, 6000, 18_000, 54_000, 162_000):
        flag = f"--set=method.steps={steps}"
        with sweep.start(build, flag, "--set=run.checkpoint_seconds=0.02", ranks=ranks) as run:
            wait_until(lambda: len(sweep.checkpoints()) == models or run.poll() is not None)
            run.send_signal(signal.SIGUSR1)
            log = run.stderr.read()
        if sweep.status()["done"] == 0:
            break
        sweep.store.unlink()
    assert run.returncode == 75, log
    return flag


@pytest.mark.parametrize(
    ("layout", "ranks", "models"),
    [("models_per_pass=1", None, 1), ("models_per_pass=2", None, 2), ("ranks_per_task=2", 2, 1)],
)
def test_a_stopped_training_ends_with_the_same_bits(
    pathsweep, build, tmp_path, layout, ranks, models
):
    job = f"run.{layout}\n{TRAINING}[sweep]\nseed = {list(range(models))}"
    calm, stopped = (Sweep(pathsweep, tmp_path / name, job) for name in ("calm", "stopped"))
    steps = stop_in_training(stopped, build, ranks=ranks, models=models)
    for sweep in (calm, stopped):
        sweep.run(flags=[steps], ranks=ranks)
    assert stopped.tasks()["resumed"].all() and not calm.tasks()["resumed"].any()
    assert np.array_equal(losses(calm), losses(stopped))
    pd.testing.assert_frame_equal(calm.scores(), stopped.scores(), check_exact=True)
    assert not list(stopped.folder.glob("*.journal"))


def test_a_decoded_model_keeps_its_checkpoints_and_its_bundles(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, TRAINING + "decode = true\n")
    sweep.run(flags=[stop_in_training(sweep, build)])
    assert sweep.tasks()["resumed"].all()
    sweep.run("sweep.seed=[2, 3]", "run.models_per_pass=2")
    assert list(sweep.tasks()["models_per_pass"]) == [2, 2]
    assert list(sweep.tasks()["status"]) == ["done", "done"]


def test_a_checkpoint_of_real_records_is_private_and_a_damaged_one_is_set_aside(
    pathsweep, build, tmp_path
):
    pathsweep("generate", "--out", tmp_path, "--set", "data.patients=30")
    sweep = Sweep(
        pathsweep, tmp_path, '[data]\nsource = "table"\npath = "events.csv"' + SMALL_MODEL
    )
    steps = stop_in_training(sweep, build)
    (checkpoint,) = sweep.checkpoints()
    assert checkpoint.stat().st_mode & 0o777 == 0o600
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9] + b"bit rot!!")
    assert f"{checkpoint.name} is damaged" in sweep.run(flags=[steps])
    assert not sweep.tasks()["resumed"].any()


def test_the_signal_with_which_mpirun_begins_a_kill_saves_a_checkpoint(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, "run.checkpoint_seconds = 1e6\n" + TRAINING)
    with sweep.start(build, "--set=method.steps=10000000") as run:
        try:
            wait_until(lambda: run.send_signal(signal.SIGCONT) or sweep.checkpoints())
            assert run.poll() is None
        finally:
            run.kill()


def test_no_room_for_a_checkpoint_stops_the_run_and_fails_no_task(pathsweep, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    sweep = Sweep(pathsweep, tmp_path, TRAINING.replace("16", "64"))
    message = sweep.run(
        "run.checkpoint_seconds=0.001", "method.steps=1500", status=1, preexec_fn=limit_files
    )
    assert "cannot write" in message and "checkpoint" in message
    assert list(sweep.status()[["failed", "pending"]]) == [0, 1]


def test_groups_share_the_queue_and_match_single_ranks(pathsweep, tmp_path, single):
    sweep = Sweep(pathsweep, tmp_path, MIXED)
    assert "ranks from 4 on are in no group" in sweep.run("run.ranks_per_task=2", ranks=5)
    assert list(sweep.tasks()["ranks_per_task"]) == [2, 1] * 4
    assert list(sweep.tasks()["task"]) == list(single.tasks()["task"])
    assert losses(sweep) == pytest.approx(losses(single), rel=1e-2, abs=1e-3)
    assert "(0 ran now)" in sweep.run()


def test_a_rank_that_cannot_train_is_named_before_any_task_starts(pathsweep, build, tmp_path):
    # Rank 1 is on a node that lacks the library that trains.
    whole, broken = build / "bin" / "pathsweep", tmp_path / "bin" / "pathsweep"
    broken.parent.mkdir()
    (tmp_path / "lib").symlink_to(build / "lib")
    broken.write_bytes(whole.read_bytes().replace(b"libpathsweep_engine", b"libpathsweep_absent"))
    broken.chmod(0o755)
    sweep = Sweep(pathsweep, tmp_path, "run.ranks_per_task = 2\n" + MIXED)
    arguments = ["run", sweep.job, "--out", sweep.store, "--device=cpu"]
    command = ["mpirun", "-n", "1", whole, *arguments, ":", "-n", "1", broken, *arguments]
    run = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert run.returncode == 2 and "rank 1: defrag needs LibTorch" in run.stderr
    assert "no task was started" in run.stderr


def test_four_models_a_pass_match_four_single_trainings(pathsweep, tmp_path, single):
    sweep = Sweep(pathsweep, tmp_path, MIXED)
    sweep.run("run.models_per_pass=4")
    assert list(sweep.tasks()["models_per_pass"]) == [4, 1] * 4
    assert set(sweep.tasks()["device"]) == {"cpu"}
    assert losses(sweep) == pytest.approx(losses(single), rel=1e-2, abs=1e-3)
    assert "no axes" in sweep.run("sweep.run.models_per_pass=[1, 4]", status=2)


@pytest.mark.parametrize("ranks", [None, 2])
def test_cuda_without_a_gpu_is_refused_before_any_work(pathsweep, tmp_path, monkeypatch, ranks):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    sweep = Sweep(pathsweep, tmp_path, MIXED)
    assert "--device" in sweep.run(flags=["--device", "cuda"], status=2, ranks=ranks)
    assert not list(tmp_path.glob("store*"))
