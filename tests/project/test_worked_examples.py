"""The worked examples show the files that they run, and the study's figures are its results.

test_examples.py runs their commands.
"""

import pandas as pd
import pytest
from manual import ROOT


@pytest.mark.parametrize(
    "page, job", [("first-study", "breast-cancer/study"), ("first-benchmark", "benchmark")]
)
def test_a_page_shows_its_job_as_it_is(page, job):
    _, _, body = (ROOT / "examples" / f"{job}.toml").read_text().split("\n", 2)
    assert body in (ROOT / "docs" / f"{page}.md").read_text()


def test_the_study_gives_the_figures_of_its_page(pathsweep, tmp_path):
    def run(*options):
        pathsweep("infer", ROOT / "examples/breast-cancer/study.toml", "--out", tmp_path, *options)
        return pd.read_csv(tmp_path / "private" / "tests.csv").set_index("test")["p"]

    def cells(table, column, form, **where):
        rows = pd.read_csv(tmp_path / "private" / f"{table}.csv", index_col="group")
        for name, value in where.items():
            rows = rows[rows[name] == value]
        hospitals = ("Hillcrest", "Riverside")
        return "| " + " | ".join(format(rows.loc[name, column], form) for name in hospitals) + " |"

    page = (ROOT / "docs" / "first-study.md").read_text()
    p_values = run()
    assert cells("comparison", "among", ".0f", measure="reach", item="Surgery") in page
    assert cells("comparison", "value", ".0%", measure="reach", item="Radiotherapy") in page
    assert cells("between", "median_days", ".0f") in page
    assert cells("outcomes", "risk", ".0%") in page
    assert p_values.iloc[0] < 0.001 and f"(p = {p_values['Gray']:.2f})" in page

    # The script ties recurrence to the subtype alone.
    by_path = ["--by=path", "--landmark=180"]
    assert run(*by_path)["Gray"] < 0.001
