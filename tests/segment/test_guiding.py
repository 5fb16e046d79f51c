"""Pins, examples and names, and what is said of records that hold no pathway."""

import csv
import datetime
import random

import pytest

STAGES = {"work-up": "abcd", "treatment": "efgh", "follow-up": "ijkl"}


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def names_of_events(out, stages="private/stages.csv"):
    names = {stage["stage"]: stage["name"] for stage in read_csv(out / stages)}
    return [names[row["stage"]] for row in read_csv(out / "private/labels.csv")]


@pytest.fixture(scope="module")
def rows():
    """patient, time, code, true stage. One patient in eight has a day of intensive care."""
    draw, events = random.Random(1), []
    for patient in range(200):
        record = [
            (draw.choice(codes), stage)
            for stage, codes in STAGES.items()
            for _ in range(draw.randint(4, 8))
        ]
        if patient % 8 == 0:
            record.insert(
                [stage for _, stage in record].index("treatment") + 2, ("ICU", "treatment")
            )
        events += [(f"p{patient}", time, *event) for time, event in enumerate(record)]
    return events


@pytest.fixture(scope="module")
def events(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("events") / "events.csv"
    return write_csv(path, "patient,time,code", [row[:3] for row in rows])


def test_a_pin_names_a_whole_stage_or_keeps_a_small_one_in_sight(pathsweep, rows, events, tmp_path):
    pins = [("ICU", "Intensive care"), ("a", "Tests"), ("absent", "Tests")]
    pin = write_csv(tmp_path / "pin.csv", "code,stage", pins)
    result = pathsweep("infer", events, "--pin", pin, "--out", tmp_path / "out")
    assert "line 4" in result.stderr
    names = names_of_events(tmp_path / "out")
    assert len(set(names)) == 4
    for (_, _, code, stage), name in zip(rows, names, strict=True):
        assert (name == "Intensive care") == (code == "ICU")
        assert (name == "Tests") == (stage == "work-up")
    assert "Intensive care" in (tmp_path / "out/stages.csv").read_text()
    assert str(tmp_path) not in (tmp_path / "out/report.html").read_text()

    pin.unlink()
    pathsweep("label", tmp_path / "out/private/model.h5", events, "--out", tmp_path / "again")
    # A model keeps the shareable names, which rounding can make differ from the exact ones.
    shared = names_of_events(tmp_path / "out", "stages.csv")
    assert names_of_events(tmp_path / "again", "stages.csv") == shared
    assert {"Intensive care", "Tests"} < set(shared)


@pytest.mark.parametrize("step", [1, 3])
def test_examples_teach_stages_that_no_fit_would_choose(pathsweep, rows, events, tmp_path, step):
    truth = ["late" if row[3] == "follow-up" else "early" for row in rows]
    known = [(index + 1, truth[index]) for index in range(0, 120, step)]
    examples = write_csv(tmp_path / "examples.csv", "row,stage", known)
    pathsweep("infer", events, "--examples", examples, "--out", tmp_path)
    right = sum(a == b for a, b in zip(names_of_events(tmp_path), truth, strict=True))
    assert right > 0.99 * len(truth)


def test_names_rename_and_join_with_or_without_a_fit(pathsweep, events, tmp_path):
    names = write_csv(
        tmp_path / "names.csv", "stage,name", [(1, "Care"), (2, "Care"), (3, "After")]
    )
    pathsweep("infer", events, "--out", tmp_path / "plain")
    pathsweep("infer", events, "--names", names, "--out", tmp_path / "fit")
    plain, joined = tmp_path / "plain/private/model.h5", tmp_path / "fit/private/model.h5"
    pathsweep("label", plain, events, "--names", names, "--out", tmp_path / "redrawn")
    pathsweep("label", joined, events, "--out", tmp_path / "kept")
    before = [row["stage"] for row in read_csv(tmp_path / "plain/private/labels.csv")]
    for out in (tmp_path / name for name in ("fit", "redrawn", "kept")):
        assert names_of_events(out) == ["After" if stage == "3" else "Care" for stage in before]
        assert [(edge["from"], edge["to"]) for edge in read_csv(out / "edges.csv")] == [("1", "2")]


@pytest.mark.parametrize(
    ("flags", "text", "message"),
    [
        (["--pin"], "code,stage\na,X\na,Y", "guide.csv:3"),
        (["--pin"], "code,stage\nzz,X", "no line has"),
        (["--method", "hmm", "--pin"], "code,stage\na,X", "cannot be guided"),
        (["--stages", 3, "--pin"], "code,stage\na,X", "leave out --stages"),
        (["--examples"], "row,stage\n0,X", "no row 0"),
        (
            ["--examples"],
            "row,stage\n" + "".join(f"{n},s{n}\n" for n in range(1, 40)),
            "at most 32",
        ),
        (["--names"], "stage,name\n9,X", "from 1 to 3"),
        (["--names"], "stage,name\n1,X\n1,Y", "guide.csv:3"),
    ],
)
def test_a_faulty_guide_is_refused(pathsweep, events, tmp_path, flags, text, message):
    (tmp_path / "guide.csv").write_text(text)
    result = pathsweep(
        "infer", events, *flags, tmp_path / "guide.csv", "--out", tmp_path / "out", status=2
    )
    assert message in result.stderr


def test_label_refuses_codes_that_are_mostly_unknown(pathsweep, events, tmp_path):
    pathsweep("infer", events, "--out", tmp_path)
    new = write_csv(tmp_path / "new.csv", "patient,time,code", [(1, *e) for e in enumerate("axyz")])
    result = pathsweep(
        "label", tmp_path / "private/model.h5", new, "--out", tmp_path / "new", status=2
    )
    assert "75%" in result.stderr


def infer_on(pathsweep, tmp_path, rows):
    """The report's text, and the edges."""
    pathsweep("infer", write_csv(tmp_path / "in.csv", "patient,time,code", rows), "--out", tmp_path)
    return (tmp_path / "report.html").read_text(), read_csv(tmp_path / "edges.csv")


def test_a_pathway_gets_none_of_these_notes(pathsweep, rows, tmp_path):
    page, edges = infer_on(pathsweep, tmp_path, [row[:3] for row in rows])
    assert len(edges) == 2
    assert not any(words in page for words in ("of patient,", "one visit,", "coding system"))


@pytest.mark.parametrize(("last_time", "words"), [(7, "kinds of patient"), (0, "only one visit")])
def test_patients_who_never_move_are_no_pathway(pathsweep, tmp_path, last_time, words):
    draw = random.Random(1)
    rows = [
        (patient, min(time, last_time), draw.choice(["abcd", "efgh"][patient % 2]))
        for patient in range(200)
        for time in range(8)
    ]
    page, edges = infer_on(pathsweep, tmp_path, rows)
    assert words in page and edges == []


def test_a_change_of_coding_system_is_named_and_is_no_edge(pathsweep, tmp_path):
    draw, rows, change = random.Random(1), [], datetime.date(2016, 4, 1)
    for patient in range(300):
        day = change + datetime.timedelta(draw.randint(-900, 400))
        for _ in range(8):
            day += datetime.timedelta(draw.randint(10, 120))
            rows.append((patient, day, f"{'old' if day < change else 'new'}{draw.randrange(20)}"))
    page, edges = infer_on(pathsweep, tmp_path, rows)
    assert "2016-04-01" in page and edges == []


def test_hmm_ignores_a_derived_column(pathsweep, rows, events, tmp_path):
    derived = [(*row[:3], ord(row[2][0]) % 2, ord(row[2][0]) % 3) for row in rows]
    wide = write_csv(tmp_path / "wide.csv", "patient,time,code,code2,code3", derived)
    for name, path in ("plain", events), ("wide", wide):
        pathsweep("infer", path, "--method", "hmm", "--out", tmp_path / name)
    labels = [read_csv(tmp_path / name / "private/labels.csv") for name in ("plain", "wide")]
    assert labels[0] == labels[1]


def test_stages_with_the_same_tests_are_named_by_their_values(pathsweep, tmp_path):
    draw = random.Random(1)
    means = {"sodium": (140, 140), "creatinine": (1, 4)}
    rows = [
        (patient, time, test, means[test][time >= turn] * draw.gauss(1, 0.05))
        for patient in range(200)
        for turn in [draw.randint(6, 14)]
        for time, test in enumerate(draw.choices(list(means), k=20))
    ]
    labs = write_csv(tmp_path / "labs.csv", "patient,time,code,value", rows)
    pathsweep("infer", labs, "--numeric", "value", "--out", tmp_path)
    names = [stage["name"] for stage in read_csv(tmp_path / "stages.csv")]
    assert names == ["lower creatinine (value)", "higher creatinine (value)"]


def test_a_job_scores_a_folder_of_labelled_files(pathsweep, root, rows, tmp_path):
    for name, part in ("a.csv", rows[:1500]), ("b.csv", rows[1500:]):
        write_csv(tmp_path / name, "patient,time,code,stage", part)
    store, files = tmp_path / "store.h5", f'sweep.data.path=["{tmp_path}/*.csv"]'
    pathsweep("run", root / "jobs/labelled.toml", "--set", files, "--out", store)
    table = pathsweep("table", store, "--tasks", "--format", "csv").stdout
    tasks = [task for task in csv.DictReader(table.splitlines()) if task["method"] == "segment"]
    assert [float(task["ami"]) > 0.99 for task in tasks] == [True, True]
