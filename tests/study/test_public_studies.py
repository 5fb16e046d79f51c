"""Studies of the public records, against figures from pandas and from R."""

import pytest
from studying import numbers, only, table

SEPSIS = ["--patient", "Case ID", "--time", "Complete Timestamp", "--code", "Activity"]


def test_sepsis(pathsweep, shared_data, tmp_path):
    questions = ["--between", "ER Sepsis Triage,IV Antibiotics", "--by", "Age>70"]
    events = shared_data / "sepsis/sepsis.csv"
    pathsweep("infer", events, *SEPSIS, "--method", "codes", *questions, "--out", tmp_path)
    wait = only(table(tmp_path / "private/between.csv"), group="all")
    assert wait["patients"] == "823"
    days = numbers(wait, "low_quartile median_days high_quartile")
    assert [round(24 * 60 * day) for day in days] == [16, 92, 169]
    reach = table(tmp_path / "private/comparison.csv")
    for stage, patients in [("Admission IC", "110"), ("Return ER", "294")]:
        assert only(reach, group="all", measure="reach", item=stage)["patients"] == patients
        assert only(reach, group="Age>70", measure="reach", item=stage)["low"]


# By R's survfit (conf.type = "log-log"), survdiff and cuminc, from the first treatment on, among
# those who are still followed after 365 days.
def test_breast_cancer_mortality(pathsweep, shared_data, tmp_path):
    folder = shared_data / "tcga/brca"
    options = "--code type --end stop --method codes --by er_status_by_ihc --landmark 365 --at 1826"
    options += " --outcome-time follow_up_days --outcome-status dead"
    inputs = [folder / "treatments.csv", "--patient-table", folder / "patients.csv"]
    pathsweep("infer", *inputs, *options.split(), "--out", tmp_path)
    risks = table(tmp_path / "private/outcomes.csv")
    for group, expected in [
        ("Negative", [38, 0.128825, 0.070955, 0.227735]),
        ("Positive", [127, 0.088414, 0.057440, 0.134852]),
    ]:
        assert numbers(only(risks, group=group), "at_risk risk low high") == pytest.approx(
            expected, abs=1e-6
        )
    tests = table(tmp_path / "private/tests.csv")
    for test, expected in [("Gray", 0.818186), ("log-rank", 0.827422)]:
        assert float(only(tests, test=test)["statistic"]) == pytest.approx(expected, abs=1e-6)
