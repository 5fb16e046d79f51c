"""`infer` and `label`, as users run them."""

import csv
import random
import stat
import xml.etree.ElementTree as xml
from html.parser import HTMLParser

import h5py
import pytest

COURSE = [["visit", "scan"], ["surgery", "pathology"], ["chemo", "bloods"]]
HMM = ["--method", "hmm", "--stages", 3]
SEPSIS_COLUMNS = ["--patient", "Case ID", "--time", "Complete Timestamp", "--code", "Activity"]


def read_csv(path, **dialect):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, **dialect))


def write_csv(path, rows, header=("patient", "time", "code")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def course_rows(patients=40, seed=1, course=COURSE):
    draw = random.Random(seed)
    rows = []
    for patient in range(patients):
        codes = [draw.choice(stage) for stage in course for _ in range(draw.randint(3, 6))]
        rows += [
            (f"id{seed}x{patient}", f"2020-01-{day + 1:02}", code) for day, code in enumerate(codes)
        ]
    return rows


def stages_of(out):
    return [row["stage"] for row in read_csv(out / "private/labels.csv")]


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def events(tmp_path):
    return write_csv(tmp_path / "events.csv", course_rows())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_finds_a_planted_course_with_no_environment(pathsweep, events, out):
    result = pathsweep("infer", events, *HMM, "--out", out, env={})
    names = [set(row["codes"].split("; ")) for row in read_csv(out / "stages.csv")]
    assert names == [set(stage) for stage in COURSE]
    assert [list(row.values()) for row in read_csv(out / "edges.csv")] == [
        ["1", "2", "40", "1.0000", "1", "1.00", "0", "0"],
        ["2", "3", "40", "1.0000", "1", "1.00", "0", "0"],
    ]
    assert "1 -> 2" in result.stdout
    assert "id1x" not in result.stdout + result.stderr
    for path in [out / "private", *(out / "private").iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_labels_follow_the_rows_of_a_shuffled_file(pathsweep, tmp_path, out):
    rows = course_rows()
    random.Random(1).shuffle(rows)
    rows[10] = ("", "2020-01-01", "visit")
    result = pathsweep("infer", write_csv(tmp_path / "in.csv", rows), *HMM, "--out", out)
    stage = {code: str(number) for number, codes in enumerate(COURSE, 1) for code in codes}
    assert [tuple(row.values()) for row in read_csv(out / "private/labels.csv")] == [
        (str(row), patient, stage[code], "")
        for row, (patient, _, code) in enumerate(rows, 1)
        if patient
    ]
    assert "left out" in result.stderr


@pytest.mark.parametrize(
    "code",
    [
        "<script>alert(1)</script>",
        '"]; x -> y [URL="z',
        "=SUM(A1)",
        "two\nodd\x01lines",
        "\\N \\G \\l \\",
        "&amp; &#1 {{ 1 }} {% if",
        "Größe 手术 ]]> --",
    ],
)
def test_a_code_stays_text(pathsweep, tmp_path, out, code):
    events = write_csv(tmp_path / "<b>.csv", course_rows(course=[[code], *COURSE[1:]]))
    pathsweep("infer", events, *HMM, "--out", out)
    shown = code.replace("\n", " ").replace("\x01", " ")
    for figure in ("pathway.svg", "matrix.svg", "timeline.svg"):
        assert shown in "".join(xml.parse(out / figure).getroot().itertext()).replace("\xa0", " ")
    page = Page(out / "report.html")
    assert shown in page.text
    assert "<b>.csv" in page.text
    assert not page.tags & {"link", "img", "iframe"}
    assert (out / "report.html").read_text().count("<script") == 1
    links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    assert all(link.startswith("#") or (out / link).is_file() for link in links)
    assert read_csv(out / "stages.csv")[0]["name"] == ("'" + code if code[0] == "=" else code)


def test_a_rerun_on_a_tiny_cohort_leaves_nothing_stale(pathsweep, events, tmp_path, out):
    pathsweep("infer", events, *HMM, "--out", out)
    (out / "notes.txt").write_text("mine")
    (out / "private/key.csv").write_text("mine")
    tiny = write_csv(tmp_path / "tiny.csv", course_rows(patients=4))
    result = pathsweep("infer", tiny, *HMM, "--out", out)
    assert "too small" in result.stdout
    assert "too small" in Page(out / "report.html").text
    assert not list(out.glob("*.svg"))
    assert not any(b"surgery" in path.read_bytes() for path in out.glob("*.*"))
    assert (out / "notes.txt").read_text() == (out / "private/key.csv").read_text() == "mine"
    assert len(stages_of(out)) == len(read_csv(tiny))


def test_refuses_before_the_fit_to_replace_what_is_not_its_own(pathsweep, events, tmp_path, out):
    pathsweep("infer", events, *HMM, "--out", out)
    write_csv(out / "codes.csv", course_rows())
    (tmp_path / "edges.csv").write_text("mine")
    before = contents(tmp_path)
    for source, folder, cause in [
        (out / "codes.csv", out, "would replace this input"),
        (events, tmp_path, "did not write"),
        (events, events, "cannot make this folder"),
    ]:
        message = pathsweep("infer", source, *HMM, "--out", folder, status=2).stderr
        assert cause in message
        assert "fitting" not in message
    model = out / "private/model.h5"
    assert "did not write" in pathsweep("label", model, events, "--out", out, status=2).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "words", [["--stages", 0], ["--stages", 9999], ["--min-cell", 0], ["--method", "oracle"]]
)
def test_refuses_an_impossible_option(pathsweep, events, out, words):
    assert words[0] in pathsweep("infer", events, *words, "--out", out, status=2).stderr
    assert not out.exists()


@pytest.mark.parametrize(
    "method",
    [["hmm"], ["lda"], ["pca"], ["defrag", "--set", "method.steps=60"]],
    ids=lambda m: m[0],
)
def test_a_saved_model_labels_patients_as_the_fit_did(pathsweep, tmp_path, out, method):
    rows, header = course_rows(), ("who", "time", "what")
    fit = ["--patient", "who", "--code", "what", "--stages", 3, "--method", *method]
    pathsweep("infer", write_csv(tmp_path / "all.csv", rows, header), *fit, "--out", out)
    kept = [index for index, row in enumerate(rows) if row[0].endswith(("1", "2"))]
    some = write_csv(tmp_path / "some.csv", [rows[index] for index in kept], header)
    again = tmp_path / "again"
    pathsweep("label", out / "private/model.h5", some, "--out", again)
    fitted = stages_of(out)
    same = [fitted[index] == stage for index, stage in zip(kept, stages_of(again), strict=True)]
    # A vote among neighbours can differ at a cluster's border.
    assert sum(same) >= (0.9 if method[0] in ("pca", "defrag") else 1) * len(same)
    names = [[row["codes"] for row in read_csv(folder / "stages.csv")] for folder in (out, again)]
    assert names[0] == names[1]


def test_label_counts_unseen_codes(pathsweep, events, tmp_path, out):
    pathsweep("infer", events, *HMM, "--out", out)
    model, again = out / "private/model.h5", tmp_path / "again"
    rows = course_rows(seed=2) + [(f"id2x{n}", "2020-02-01", "a new code") for n in range(7)]
    result = pathsweep("label", model, write_csv(tmp_path / "new.csv", rows), "--out", again)
    assert "never saw, read as missing: 5." in result.stderr
    assert "never saw, read as missing: 7." in Page(again / "private/report.html").text
    stage = {code: str(number) for number, codes in enumerate(COURSE, 1) for code in codes}
    assert stages_of(again) == [stage.get(code, "3") for _, _, code in rows]

    foreign = write_csv(tmp_path / "foreign.csv", course_rows(course=[["x"], ["y"]]))
    assert "knows none" in pathsweep("label", model, foreign, "--out", again, status=2).stderr
    pathsweep("label", events, events, "--out", again, status=2)


def test_a_model_never_runs_a_command(pathsweep, events, tmp_path, out):
    pathsweep("infer", events, *HMM, "--out", out)
    model, mark = out / "private/model.h5", tmp_path / "ran"
    with h5py.File(model, "r+") as file:
        names = list(file["texts/names"].asstr())
        for name, texts in {
            "keys": ["method.name", "method.command"],
            "values": ['"command"', f'["touch", "{mark}"]'],
        }.items():
            del file[f"texts/{names.index(name)}"]
            file[f"texts/{names.index(name)}"] = texts
    result = pathsweep("label", model, events, "--out", tmp_path / "again", status=2)
    assert "names a program" in result.stderr
    assert not mark.exists()


def test_sepsis_is_the_same_from_xes_and_csv(pathsweep, shared_data, tmp_path):
    table, log = tmp_path / "table", tmp_path / "log"
    method = ["--method", "hmm", "--stages", 6]
    pathsweep("infer", shared_data / "sepsis/sepsis.csv", *SEPSIS_COLUMNS, *method, "--out", table)
    pathsweep("infer", shared_data / "sepsis/Sepsis_Cases-Event_Log.xes.gz", *method, "--out", log)
    for name in ("stages.csv", "edges.csv", "codes.csv", "private/labels.csv"):
        assert (table / name).read_text() == (log / name).read_text()
    labels = read_csv(table / "private/labels.csv")
    assert [int(row["row"]) for row in labels] == list(range(1, 15215))
    cases = {row["patient"] for row in labels}
    assert len(cases) == 1050
    assert "NA" in cases


def test_any_method_says_when_records_have_no_order(pathsweep, tmp_path, out):
    rows = course_rows(course=[[code for stage in COURSE for code in stage]] * 3)
    result = pathsweep("infer", write_csv(tmp_path / "mixed.csv", rows), *HMM, "--out", out)
    assert "no more order than shuffled" in result.stdout + result.stderr


def test_stages_that_the_model_rejects_are_called_unsupported(pathsweep, events, out):
    result = pathsweep("infer", events, "--stages", 20, "--out", out)
    doubtful = any(float(row["certainty"] or 1) < 0.5 for row in read_csv(out / "stages.csv"))
    assert doubtful
    assert "do not support so many" in result.stdout + result.stderr


def test_a_key_of_another_method_names_that_method(pathsweep, events, out):
    result = pathsweep("infer", events, "--set=method.steps=300", "--out", out, status=2)
    assert "--method" in result.stderr and "defrag" in result.stderr


def test_label_does_not_count_one_patients_unseen_events(pathsweep, events, tmp_path, out):
    pathsweep("infer", events, *HMM, "--out", out)
    rows = course_rows(seed=2) + [("id2x0", "2020-02-01", "a new code")] * 20
    new = write_csv(tmp_path / "new.csv", rows)
    result = pathsweep("label", out / "private/model.h5", new, "--out", tmp_path / "again")
    assert "read as missing: those of fewer than 5 patients." in result.stderr


def test_takes_the_keys_of_a_job_file(pathsweep, events, out):
    keys = ["--set=data.source=table", "--set=run.ranks_per_task=2", "--set=method.label=mine"]
    result = pathsweep("infer", events, *HMM, *keys, "--out", out)
    assert "run.ranks_per_task has no effect" in result.stderr
    for key, message in {
        "data.source=mimic": 'source is "table"',
        "run.ranks_per_tsk=2": "run.ranks_per_task",
        "run.stage_count=3": "given",
    }.items():
        assert message in pathsweep("infer", events, "--set", key, "--out", out, status=2).stderr


def test_generate_replaces_only_its_own_files(pathsweep, events, out):
    mine = events.read_bytes()
    assert "did not write" in pathsweep("generate", "--out", events.parent, status=2).stderr
    assert events.read_bytes() == mine
    pathsweep("generate", "--out", out)
    pathsweep("generate", "--set=data.source=encounters", "--set=data.patients=9", "--out", out)
    assert {path.stem for path in out.glob("[!.]*")} == {"events", "truth_groups", "truth_paths"}


def test_an_empty_automaton_is_explained(pathsweep, tmp_path, out):
    rows = [(f"id{n}", day, f"code {n} {day}") for n in range(6) for day in range(3)]
    result = pathsweep("automaton", write_csv(tmp_path / "unlike.csv", rows), "--out", out)
    for text in result.stdout, Page(out / "report.html").text:
        assert "no transition has 5 or more patients" in text


def test_the_page_stays_under_two_megabytes_however_crowded(pathsweep, tmp_path, out):
    draw = random.Random(1)
    rows = [
        (patient, day, f"{'a long description ' * 3}{draw.randrange(40)}", f"site {patient % 7}")
        for patient in range(700)
        for day in range(40)
    ]
    events = write_csv(tmp_path / "in.csv", rows, ("patient", "time", "code", "site"))
    pathsweep("infer", events, "--method=codes", "--by=site", "--min-cell=1", "--out", out)
    assert (out / "report.html").stat().st_size < 2_000_000
    assert "This page has room for the views of" in Page(out / "report.html").text
    assert (out / "pathway-group-6.svg").is_file()
