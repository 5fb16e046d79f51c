"""Runs each page's commands, Python and job files, in order, in a folder of small inputs."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import tomllib
from example_inputs import draw_events, write_records
from manual import PAGES, ROOT, blocks

# Everything else runs.
LANGUAGES_NOT_RUN = {"cmake", "csv", "mermaid", "r", "text"}
COMMANDS_NOT_RUN = (
    r"(\w+=\S+ )?\./build\.sh|cmake |cpack |ctest |pip |module load |torch=",  # see tests/building
    r"python tests/benchmarks/",  # timings
    r"tests/gpu/",
)

# What a page asks of a larger machine, and what it gets.
SMALLER = {r"mpirun -n \d+": "mpirun -n 2", "--device cuda": "--device cpu"}
PATIENTS, STEPS = 100, 5

WITHOUT_OPTIONS = 'while [[ $1 == -* ]]; do shift; done; SLURM_JOB_ID=1 exec {} "$@"'
STAND_INS = {
    "pathsweep-figures": f'exec "{sys.executable}" -m pathsweep "$@"',
    # A batch job runs at once, on one rank, and a site's own Slurm is never called.
    "sbatch": WITHOUT_OPTIONS.format("bash"),
    "srun": WITHOUT_OPTIONS.format(""),
    **dict.fromkeys(("scancel", "scontrol", "squeue"), "exit 1"),
}


def flattened(table, prefix=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def cut_down(text):
    """The job with few patients and steps, two values of one axis and one of the others."""
    job = tomllib.loads(text)
    methods = job.pop("method", [{"name": "hmm"}])  # a page may show only the [data]
    job = dict(flattened(job))
    if job.get("data.source", "synthetic") in ("synthetic", "encounters"):
        job["data.patients"] = PATIENTS
    for number, axis in enumerate(key for key in job if key.startswith("sweep.")):
        job[axis] = job[axis][: 1 if number else 2]
    tables = [job]
    for method in methods:
        tables.append(dict(flattened(method)))
        if method["name"] == "defrag":
            tables[-1]["steps"] = STEPS
    return "[[method]]\n".join(
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        for table in tables
    )


def commands(script):
    # The test itself has the tools that `./build.sh exec` gives.
    for line in script.replace("\\\n", " ").replace("./build.sh exec ", "").splitlines():
        if any(re.match(pattern, line) for pattern in COMMANDS_NOT_RUN):
            for path in re.findall(r"(?:^| )(tests/\S+)", line):
                assert (ROOT / path).exists(), line
        elif line:
            for large, small in SMALLER.items():
                line = re.sub(large, small, line)
            yield line


@pytest.fixture(scope="module")
def inputs(pathsweep, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_records(folder, draw_events(pathsweep, tmp_path_factory.mktemp("drawn")))
    (folder / "build").symlink_to(build)
    (folder / "examples").symlink_to(ROOT / "examples")
    (folder / "slurm").symlink_to(ROOT / "slurm")
    for job in shutil.copytree(ROOT / "jobs", folder / "jobs").glob("*.toml"):
        job.write_text(cut_down(job.read_text()))
    shown_jobs = [text for kind, text in blocks(ROOT / "docs/sweeps.md") if kind == "toml"]
    (folder / "job.toml").write_text(cut_down(shown_jobs[0]))
    pathsweep("run", folder / "jobs/demo.toml", "--out", folder / "sweep.h5")
    return folder


@pytest.fixture(scope="module")
def environment(build, tmp_path_factory):
    programs = tmp_path_factory.mktemp("programs")
    for name, body in STAND_INS.items():
        (programs / name).write_text(f"#!/bin/bash\n{body}\n")
        (programs / name).chmod(0o755)
    return {name: value for name, value in os.environ.items() if not name.startswith("SLURM_")} | {
        "PATH": f"{programs}:{build / 'bin'}:{os.environ['PATH']}",
        "PYTHONPATH": f"{ROOT / 'analysis' / 'src'}:{build / 'python'}",
        "OMP_NUM_THREADS": "1",
    }


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.stem)
def test_the_examples_run(page, inputs, environment, tmp_path):
    shown = blocks(page)
    # What a page writes is not there beforehand.
    written = re.findall(r"--out (\S+)", "".join(text for _, text in shown))
    absent = shutil.ignore_patterns(*written)
    folder = shutil.copytree(inputs, tmp_path / "user", symlinks=True, ignore=absent)

    def run(*command):
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600
        )
        assert result.returncode == 0, f"{command[-1]}\n{result.stderr}"

    python = ""
    for number, (language, text) in enumerate(shown):
        if language == "sh":
            run("bash", "-euxo", "pipefail", "-c", "\n".join(commands(text)))
        elif language == "python":
            python += text  # a block may use the names of those before it
            if number + 1 == len(shown) or shown[number + 1][0] != "python":
                run(sys.executable, "-W", "error", "-c", python)
        elif language == "toml":
            (folder / "job.toml").write_text(cut_down(text))
            run("pathsweep", "run", "job.toml", "--out", f"block-{number}.h5")
        else:
            assert language in LANGUAGES_NOT_RUN, text
