"""`segment` as users run it: through `infer`, `label` and `run`."""

import csv
import io
import itertools
import json
import random

import pytest

SEPSIS_COLUMNS = ["--patient", "Case ID", "--time", "Complete Timestamp", "--code", "Activity"]


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_records(path, records):
    lines = [f"p{p},{t},{code}" for p, codes in enumerate(records) for t, code in enumerate(codes)]
    path.write_text("\n".join(["patient,time,code", *lines]))
    return path


@pytest.fixture(scope="module")
def data(pathsweep, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    pathsweep("generate", "--out", folder, "--set", "data.vertices=7", "--set", "data.graph=paper")
    return folder


def test_is_the_default_and_says_how_firm_it_is(pathsweep, data, tmp_path):
    out, again = tmp_path / "out", tmp_path / "again"
    pathsweep("infer", data / "events.csv", "--out", out)
    scores = json.loads(pathsweep("score", data, out).stdout)
    assert scores["ami"] > 0.97 and scores["ged"] == 0
    assert all(float(edge["stability"]) >= 0.9 for edge in read_csv(out / "edges.csv"))
    assert all(float(stage["certainty"]) > 0.9 for stage in read_csv(out / "stages.csv"))
    labels = read_csv(out / "private/labels.csv")
    assert 0 < min(float(row["probability"]) for row in labels) < 0.9
    page = (out / "report.html").read_text()
    assert len(read_csv(out / "checks.csv")) == 2 and page.count("Yes, chosen") == 1
    assert "Not firm" not in page

    pathsweep("label", out / "private/model.h5", data / "events.csv", "--out", again)
    assert read_csv(again / "private/labels.csv") == labels
    # Only a fit can be repeated, so the edges' firmness differs.
    edges = [[list(e.values())[:5] for e in read_csv(one / "edges.csv")] for one in (out, again)]
    assert edges[0] == edges[1]


def test_a_threshold_brings_back_the_papers_rule_and_stays_with_the_model(pathsweep, tmp_path):
    events = write_records(tmp_path / "events.csv", ["aaabbb"] * 300 + ["aaaccc"] * 20)
    pathsweep("infer", events, "--out", tmp_path / "evidence")
    pathsweep("infer", events, "--out", tmp_path / "paper", "--set", "graph.threshold=0.2")
    pathsweep("label", tmp_path / "paper/private/model.h5", events, "--out", tmp_path / "label")
    edges = [
        len(read_csv(tmp_path / name / "edges.csv")) for name in ("evidence", "paper", "label")
    ]
    assert edges == [2, 1, 1]


def test_says_when_records_have_no_order_and_seeds_disagree(pathsweep, tmp_path):
    draw = random.Random(1)
    records = [draw.choices("abcdefgh", k=9) for _ in range(200)]
    events = write_records(tmp_path / "events.csv", records)
    result = pathsweep("infer", events, "--out", tmp_path / "one")
    assert len(read_csv(tmp_path / "one/stages.csv")) == 1
    assert "no more order" in result.stdout and "Not firm" not in result.stdout

    result = pathsweep("infer", events, "--stages", 4, "--out", tmp_path / "four")
    assert read_csv(tmp_path / "four/edges.csv") == []
    for text in (result.stdout, (tmp_path / "four/report.html").read_text()):
        assert "Not firm" in text


def test_a_sweep_takes_edges_by_evidence_and_decodes_on_request(pathsweep, data, tmp_path):
    (tmp_path / "job.toml").write_text(f"""
        data = {{source = "table", path = "{data}"}}
        run.stage_count = "given"
        [[method]]
        name = "segment"
        [[method]]
        name = "pca"
        label = "plain"
        [[method]]
        name = "pca"
        label = "decoded"
        decode = true
    """)
    pathsweep("run", tmp_path / "job.toml", "--out", tmp_path / "store.h5")
    table = pathsweep("table", tmp_path / "store.h5", "--tasks", "--format", "csv").stdout
    tasks = {task["method"]: task for task in csv.DictReader(io.StringIO(table))}
    assert float(tasks["segment"]["ged_norm"]) == 0
    assert float(tasks["decoded"]["ami"]) > float(tasks["plain"]["ami"]) + 0.1


def test_sepsis_runs_from_registration_to_release(pathsweep, shared_data, tmp_path):
    pathsweep("infer", shared_data / "sepsis/sepsis.csv", *SEPSIS_COLUMNS, "--out", tmp_path)
    stages = read_csv(tmp_path / "stages.csv")
    course = ["ER Registration", "ER Triage", "IV Antibiotics", "Admission NC", "Release A"]
    course.append("Return ER")
    places = [next(int(s["stage"]) for s in stages if code in s["name"]) for code in course]
    assert places == sorted(places) and 3 <= len(stages) <= 15
    edges = {(int(edge["from"]), int(edge["to"])) for edge in read_csv(tmp_path / "edges.csv")}
    assert places[-2] != places[-1]
    assert {step for step in itertools.pairwise(places) if step[0] != step[1]} <= edges


def test_bpic_2011_has_firm_stages_of_cancer_care(pathsweep, shared_data, tmp_path):
    pathsweep("infer", shared_data / "bpic2011/Hospital_log.xes.gz", "--out", tmp_path)
    names = [stage["name"] for stage in read_csv(tmp_path / "private/stages.csv")]
    # The histology of a large resection, brachytherapy, and a follow-up consultation.
    signs = ["grote resectie", "brachytherapie", "vervolgconsult"]
    assert len({next(name for name in names if sign in name) for sign in signs}) == 3
    assert min(float(check["ami"]) for check in read_csv(tmp_path / "private/checks.csv")) >= 0.8
