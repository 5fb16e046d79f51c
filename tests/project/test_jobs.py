"""The job files that ship stay valid, and are what their names say."""

from pathlib import Path

import pytest

JOBS = sorted((Path(__file__).parents[2] / "jobs").glob("*.toml"))


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.stem)
def test_plans_at_the_full_and_the_fast_budget(pathsweep, request, tmp_path, job):
    text = job.read_text()
    settings = []
    if job.stem.startswith("labelled"):
        pathsweep("generate", "--out", tmp_path, "--set=data.patients=20")
        settings = [f"--set=data.path={tmp_path}"]
    elif "../data/" in text:
        data = request.getfixturevalue("shared_data")
        section = "reference" if "[reference]" in text else "data"
        if 'source = "mimic"' in text:
            # The demo has no melanoma patient with 5 events.
            keys = {"mimic": data / "mimic-iv-demo", "gem": data / "gem", "ccs": data / "ccs"}
            keys["min_events"] = 1
            settings = [f"--set={section}.{key}={value}" for key, value in keys.items()]
    assert "tasks" in pathsweep("plan", job, *settings).stdout
    if 'preset = "paper' in text:
        assert "tasks" in pathsweep("plan", job, *settings, "--set=method.preset=fast").stdout


@pytest.mark.parametrize(("name", "tasks"), [("table2", 192 * 7), ("table3", 192 * 5)])
def test_the_papers_tables_have_its_192_datasets(pathsweep, root, name, tasks):
    plan = pathsweep("plan", root / "jobs" / f"{name}.toml")
    assert f"of {tasks} tasks" in plan.stdout + plan.stderr
