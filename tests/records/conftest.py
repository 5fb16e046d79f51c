import subprocess

import pytest


@pytest.fixture
def probe(build):
    def run(*words, status):
        command = [build / "tests" / "bin" / "print_events", *words]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == status, result.stderr or result.stdout[:500]
        return result

    return run


@pytest.fixture
def read(probe):
    """The lines of print_events for some files and KEY=VALUE settings."""
    return lambda *words: probe(*words, status=0).stdout.splitlines()


@pytest.fixture
def refusal(probe):
    return lambda *words: probe(*words, status=2).stderr


@pytest.fixture
def table(tmp_path):
    """Saves lines of text as a file."""

    def save(*lines, name="events.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")
        return path

    return save
