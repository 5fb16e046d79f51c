"""What `submit` writes and `supervise` does, with stand-ins for the commands of Slurm."""

import os
import subprocess

import pytest

JOB = 'data.patients = 20\n[[method]]\nname = "random"\n[sweep]\nseed = [1, 2]\n'


def stand_in(folder, name, body):
    (folder / name).write_text(f"#!/bin/sh\n{body}\n")
    (folder / name).chmod(0o755)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder with a job, and commands that note their calls."""
    (tmp_path / "job.toml").write_text(JOB)
    for name in ("sbatch", "scontrol"):
        stand_in(tmp_path, name, f'echo {name} "$@" >>calls')
    stand_in(tmp_path, "squeue", "echo RUNNING None")
    stand_in(tmp_path, "srun", 'shift 3; exec "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ("--nodes 3 --account a1", ["--nodes=3", "--exclusive", "--account=a1"]),
        ("--gpus 4", ["--gpus-per-node=4", "--ntasks-per-node=4"]),
        ("--gpus a100:4", ["--gpus-per-node=a100:4", "--ntasks-per-node=4"]),
        ("--set run.ranks_per_task=8", ["--ntasks-per-node=8", "--cpus-per-task=1"]),
        ("--time 4 --signal USR2", ["--time=4", "--signal=B:USR2@60"]),
        ("--sbatch=--cpus-per-task=3", ["--cpus-per-task=3"]),
        ("--gpus 1 --sbatch=--cpus-per-task=3", ["--cpus-per-task=3"]),
    ],
)
def test_a_dry_run_shows_the_script_and_leaves_nothing(pathsweep, site, flags, lines):
    before = set(site.iterdir())
    script = pathsweep("submit", "job.toml", "--out", "s.h5", "--dry-run", *flags.split()).stdout
    for line in lines:
        assert f"#SBATCH {line}\n" in script and script.count(f"#SBATCH {line.split('=')[0]}") == 1
    assert ("--exclusive" in script) != ("--cpus-per-task" in script)
    assert set(site.iterdir()) == before


@pytest.mark.parametrize(
    "flag",
    [
        "--partition=a\ntouch b",
        "--time=soon",
        "--nodes=0",
        "--sbatch=mem=8G",
        "--set=data.patient=3",
        "--set=run.ranks_per_task=2 --ranks-per-node=3",
    ],
)
def test_bad_requests_never_reach_the_queue(pathsweep, site, flag):
    flags = flag.split(" ") if flag.startswith("--set") else [flag]
    pathsweep("submit", "job.toml", "--out", "s.h5", *flags, status=2)
    assert not (site / "calls").exists() and not list(site.glob("s.h5*"))


def test_the_kept_script_runs_the_job_as_submitted_and_text_stays_text(pathsweep, site):
    store, label = "it's $(touch x) `touch x`; 100%.h5", 'a "b" $HOME\' \\'
    shown = pathsweep("submit", "job.toml", "--out", store, "--set", f"method.label={label}").stdout
    script = site / f"{store}.slurm" / "1" / "job.sbatch"
    assert script.read_text() == shown and (site / "calls").read_text().endswith(f" {script}\n")
    (site / "job.toml").write_text("edited while it waited in the queue")
    subprocess.run(["bash", script], check=True)
    assert label in pathsweep("table", store).stdout and not (site / "x").exists()


def test_a_queued_job_runs_the_script_that_was_submitted(pathsweep, site):
    stand_in(site, "mine.sh", """awk -F, '{print $1 "," (NR == 1 ? "stage" : 1)}' "$2" >"$4" """)
    (site / "job.toml").write_text(JOB + '[[method]]\nname = "command"\ncommand = ["./mine.sh"]')
    pathsweep("submit", "job.toml", "--out", "s.h5")
    original = (site / "mine.sh").read_text()
    stand_in(site, "mine.sh", "exit 1")
    subprocess.run(["bash", site / "s.h5.slurm" / "1" / "job.sbatch"], check=True)
    (site / "mine.sh").write_text(original)
    assert "Nothing is left" in pathsweep("submit", "job.toml", "--out", "s.h5").stderr
    assert (site / "calls").read_text().count("sbatch -") == 1 and not (
        site / "s.h5.slurm/2"
    ).exists()


def test_flags_outrank_the_sites_variables(pathsweep, site, monkeypatch):
    stand_in(site, "sbatch", 'echo "$@" "[$SBATCH_GRES]" "[$SBATCH_ACCOUNT]" >calls')
    monkeypatch.setenv("SBATCH_GRES", "gpu:1")
    monkeypatch.setenv("SBATCH_ACCOUNT", "ours")
    pathsweep("submit", "job.toml", "--out", "s.h5", "--time=30", "--partition=short", "--gpus=2")
    words = {"--time=30", "--partition=short", "--gpus-per-node=2", "--requeue", "[]", "[ours]"}
    assert words <= set((site / "calls").read_text().split())
    pathsweep("submit", "job.toml", "--out", "s.h5", "--gpus=2", "--sbatch=--gres=gpu:2")
    assert "--gpus-per-node" not in (site / "calls").read_text()


def test_a_closed_pipe_does_not_turn_a_submission_into_a_refusal(build, site):
    stand_in(site, "sbatch", "echo Submitted batch job 7")
    reader, writer = os.pipe()
    os.close(reader)
    command = [build / "bin" / "pathsweep", "submit", "job.toml", "--out", "s.h5"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert result.returncode == 0 and "refused" not in result.stderr


def test_column_options_reach_the_run(pathsweep, site):
    (site / "events.csv").write_text("who,when,a,-b\nx,2,p,q\nx,1,r,s\ny,1,p,s\n")
    (site / "job.toml").write_text(JOB.replace("patients = 20", 'source = "table"'))
    columns = ["--patient=who", "--code=a", "--code=-b", "--set=data.path=events.csv"]
    arguments = ["job.toml", "--out", "s.h5", *columns]
    assert "--time-column" in pathsweep("submit", "--help").stdout
    pathsweep("submit", *arguments, "--time-column=when", "--time=30")
    subprocess.run(["bash", site / "s.h5.slurm" / "1" / "job.sbatch"], check=True)
    assert "2 done, 0 failed (0 ran now)" in pathsweep("run", *arguments, "--time=when").stderr


def supervise(pathsweep, launcher, status, *flags):
    arguments = ["job.toml", "--out", "s.h5", "--launcher", launcher, *flags]
    return pathsweep("supervise", *arguments, status=status).stderr


@pytest.mark.parametrize(
    ("state", "calls"),
    [
        ("RUNNING None", "scontrol requeue Incomplete 7\n"),
        ("COMPLETING TimeLimit", "scontrol requeue 7\n"),
        ("COMPLETING None", ""),
    ],
)
def test_a_stop_requeues_unless_the_job_was_cancelled(pathsweep, site, state, calls):
    stand_in(site, "squeue", f"echo {state}")
    (site / "calls").touch()
    supervise(pathsweep, "sh -c 'exit 75'", 75)
    assert (site / "calls").read_text() == calls


def test_neither_stops_nor_deaths_loop_without_progress(pathsweep, site):
    for status in (75, 75, 1):
        log = supervise(pathsweep, "sh -c 'exit 75'", status)
    assert "longer --time" in log and (site / "calls").read_text().count("requeue") == 2
    assert supervise(pathsweep, "sh -c 'kill -9 $$'", 1).count("launching them again") == 2
    # A launcher that starts nothing has not finished the sweep, whatever its status.
    assert supervise(pathsweep, "true", 1).count("launching them again") == 2


def test_tasks_that_crash_are_failed_within_one_allocation(pathsweep, site):
    stand_in(site, "crash.sh", "kill -SEGV $PPID; sleep 5")
    (site / "job.toml").write_text(JOB + '[[method]]\nname = "command"\ncommand = ["./crash.sh"]')
    log = supervise(pathsweep, "env", 1, "--threads=1", "--retry-failed")
    assert log.count("launching them again") == 4 and "2 done, 2 failed" in log
