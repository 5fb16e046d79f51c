"""A user's program as a method: its scripts, parameters, formats, GPU and checkpoints."""

import os
import shutil
import signal
import sys

import h5py
from sweeps import COMMAND, Sweep, wait_until

STAGES = """awk -F, 'NR == 1 {print "row,stage"} NR > 1 {print $1 "," $1 % STAGES}' "$2" >"$4"\n"""


def test_an_edit_during_a_run_reaches_no_result(pathsweep, build, tmp_path):
    sweep = Sweep(
        pathsweep, tmp_path / "a", f"data.patients = 20\nsweep.seed = [1, 2, 3, 4]\n{COMMAND}"
    )
    script = sweep.folder / "method.sh"
    original = script.read_text()
    (sweep.folder / "paused").touch()
    run = sweep.start(build)
    wait_until(lambda: (sweep.folder / "calls").exists() and len(sweep.calls()) == 3)
    script.write_text("#!/bin/sh\n" + STAGES.replace("STAGES", "2"))
    (sweep.folder / "paused").unlink()
    assert run.wait() == 0 and list(sweep.tasks()["stages"]) == [4] * 4
    with h5py.File(sweep.store) as file:
        assert list(file["job/scripts"].asstr()) == [original]

    assert "(4 ran now)" in sweep.run()
    both = sweep.table("--all")
    assert list(both["stages"]) == [2, 4] and both["method.version"].is_unique
    moved = shutil.move(sweep.folder, tmp_path / "b")
    assert "(0 ran now)" in pathsweep("run", moved / "job.toml", "--out", moved / "store.h5").stderr


def test_a_parameter_is_an_axis_of_the_commands_that_name_it(pathsweep, tmp_path):
    job = f"""data.patients = 20
        sweep."method.params.count" = [2, 3]
        {COMMAND}
        [[method]]
        name = "command"
        label = "mine"
        command = ["sh", "mine.sh"]
        params = {{count = 1}}"""
    sweep = Sweep(pathsweep, tmp_path, job)
    (tmp_path / "mine.sh").write_text("count=$2; shift 2\n" + STAGES.replace("STAGES", "'$count'"))
    sweep.run()
    table = sweep.table().fillna(0)[["method", "method.params.count", "stages"]]
    assert table.to_numpy().tolist() == [["command", 0, 4], ["mine", 2, 2], ["mine", 3, 3]]
    assert list(sweep.table("--pool", "method.params.count")["stages"]) == [4, 2.5]


def test_parquet_holds_what_csv_does(pathsweep, tmp_path):
    (tmp_path / "events.csv").write_text(
        "patient,time,code,code2,x\na,1,01,,0.5\na,2.5,=b,k,\nb,1,01,k,2\n"
    )
    (tmp_path / "mine.py").write_text(
        "import sys, pandas\n"
        "events = pandas.read_parquet(sys.argv[2])\n"
        "events.to_csv('seen.csv', index=False)\n"
        "events.assign(stage=events['code'])[::-1].to_parquet(sys.argv[4])"
    )
    job = f"""data = {{source = "table", path = "events.csv", numeric = "x"}}
        run.held_out = 0
        method = {{name = "command", command = ["{sys.executable}", "mine.py"]}}"""
    sweep = Sweep(pathsweep, tmp_path, job)
    sweep.run("method.format=parquet")
    seen = "row,patient,time,code,code2,value\n1,1,1.0,01,,0.5\n2,1,2.5,=b,k,\n3,2,1.0,01,k,2.0\n"
    assert (tmp_path / "seen.csv").read_text() == seen
    assert list(sweep.array("labels", 0)[:, 0]) == [0, 1, 0]


def test_each_rank_lends_its_gpu_to_one_task_at_a_time(pathsweep, tmp_path):
    job = f"data.patients = 20\nsweep.seed = {list(range(8))}\n{COMMAND}gpu = true"
    sweep = Sweep(pathsweep, tmp_path, job)
    holds = """gpu="gpu-$CUDA_VISIBLE_DEVICES"
        mkdir "$gpu" || exit; echo "$gpu" >>used; sleep 0.2; rmdir "$gpu"\n"""
    (tmp_path / "method.sh").write_text("#!/bin/sh\n" + holds + STAGES.replace("STAGES", "2"))
    two_gpus = os.environ | {"CUDA_VISIBLE_DEVICES": "5,7"}
    sweep.run(flags=["--threads=2"], ranks=2, env=two_gpus)
    assert set((tmp_path / "used").read_text().split()) == {"gpu-5", "gpu-7"}
    sweep.run("seed=9", flags=["--device=cpu"], env=two_gpus)
    assert (tmp_path / "used").read_text().split()[-1] == "gpu-"


def test_checkpoints_outlast_a_stop_and_go_with_the_task(pathsweep, build, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, f"data.patients = 20\n{COMMAND}")
    resumes = 'cd "$PATHSWEEP_CHECKPOINTS"; [ -e step ] || { echo 3 >step; sleep 60; }\n'
    (tmp_path / "method.sh").write_text(
        "#!/bin/sh\n" + resumes + STAGES.replace("STAGES", "'$(cat step)'")
    )
    run = sweep.start(build)
    wait_until(lambda: any(file.read_text() for file in tmp_path.glob("*.journal/*/step")))
    run.send_signal(signal.SIGUSR1)
    assert run.wait() == 75
    sweep.run("method.time_limit=30")
    assert list(sweep.tasks()["stages"]) == [3] and not list(tmp_path.glob("*.journal"))
