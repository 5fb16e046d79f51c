"""Puts the package and its compiled half on the path, and gives small records."""

import os
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PATHSWEEP_BUILD", ROOT / "build"))
sys.path[:0] = [str(ROOT / "analysis" / "src"), str(BUILD / "python")]


@pytest.fixture(scope="session")
def treatments():
    """Part of the invented cohort, shuffled, with typed columns and an index of its own."""
    frame = pd.read_csv(ROOT / "examples/breast-cancer/treatments.csv", nrows=3000).dropna()
    frame = frame.sample(frac=1, random_state=1)
    return pd.DataFrame(
        {
            "patient": frame["Record no"].astype(int),
            "time": pd.to_datetime(frame["Given"], dayfirst=True),
            "code": frame["Treatment"].str.strip().str.capitalize(),
        }
    )


@pytest.fixture(scope="session")
def events_file(treatments, tmp_path_factory):
    path = tmp_path_factory.mktemp("events") / "events.csv"
    treatments.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def command(pathsweep):
    """The program, under a name that leaves `pathsweep` to the package."""
    return pathsweep
