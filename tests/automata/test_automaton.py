"""`pathsweep automaton`, as users call it."""

import csv
import random
import re
import stat

import pytest
from sklearn.metrics import adjusted_mutual_info_score

TARGETS = ["--target", "target1", "--target", "target2", "--target", "target3"]
PLANTED = ["--index", "index", *TARGETS, "--min-gap", 15]
EXACT = ["--min-cell", 1, "--groups", 1]


def table(path, **where):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [row for row in rows if where.items() <= row.items()]


def save(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def shareable(out):
    return {path.name: path.read_text() for path in out.iterdir() if path.is_file()}


def words(out, group="all"):
    """Each word that comes to no state twice, with the fewest patients along it."""
    finals = {row["state"] for row in table(out / "states.csv", group=group, final="1")}
    transitions = table(out / "transitions.csv", group=group)

    def walk(states, word, patients):
        if states[-1] in finals:
            yield " ".join(word), patients
        for row in transitions:
            if row["from"] == states[-1] and row["to"] not in states:
                yield from walk(
                    [*states, row["to"]],
                    [*word, row["symbol"]],
                    min(patients, int(row["patients"])),
                )

    return dict(walk(["0"], [], 10**9))


@pytest.fixture
def draw(pathsweep, tmp_path):
    """Runs on records such as "a b@20 c+d": a day apart unless dated, with + within one day."""

    def run(records, *options, status=0):
        rows = [("patient", "time", "code")]
        for number, record in enumerate(records):
            day = -1
            for encounter in record.split():
                codes, _, date = encounter.partition("@")
                day = int(date) if date else day + 1
                rows += [(f"ID{number:04}", day, code) for code in codes.split("+")]
        events = save(tmp_path / "events.csv", rows)
        result = pathsweep("automaton", events, "--out", tmp_path / "out", *options, status=status)
        return tmp_path / "out", result.stdout + result.stderr

    return run


@pytest.fixture(scope="module")
def planted(pathsweep, tmp_path_factory):
    data = tmp_path_factory.mktemp("planted")
    pathsweep("generate", "--out", data, "--set", "data.source=encounters")
    pathsweep("automaton", data / "events.csv", "--out", data / "out", *PLANTED)
    return data


def test_figure_1_collapses_repeats_and_classic_does_not(draw):
    out, _ = draw(["A A A B C C A"], *EXACT)
    assert words(out) == {"A B C A": 1}
    assert [row["median_time"] for row in table(out / "transitions.csv")] == ["0", "3", "1", "2"]
    for figure in ("nfa", "dfa"):
        texts = re.findall(r">([^<>]+)</text>", (out / f"private/patient-{figure}.svg").read_text())
        assert [text for text in texts if text in "ABC" or "×" in text].count("A") == 2
        assert texts[:3] == ["3", "1", "2"] and {"×3", "×2"} <= set(texts)
    assert words(draw(["A A A B C+C A"], "--classic", "--min-cell", 1)[0]) == {"A A A B C C A": 1}


def test_an_encounter_has_one_order_but_classic_keeps_the_files(draw):
    assert words(draw(["z+a a+z+z b", "z"], *EXACT)[0]) == {"z": 2, "z a b": 1}
    assert words(draw(["z+a"], "--classic", "--min-cell", 1)[0]) == {"z a": 1}
    cohort = ["--index", "z", "--target", "P"]
    assert words(draw(["x a+z P+q y"], *cohort, *EXACT)[0]) == {"z a q P": 1}


def test_attrition_says_who_was_left_out_and_why(draw):
    records = [
        "h f@60 P@65 a P@75 b@100",
        "h f@60 P@75 X@100",
        "h P@100",
        "h@1 f@60 P@100",
        "h f@60 P@89",
        "P f+P@60 a@100",
        "h f@60 P@74 a@100",
    ]
    options = ["--index", "f", "--target", "P", "--exclude", "X", "--min-gap", 15]
    options += ["--history", 60, "--follow-up", 30, "--set", "method.require_target=true", *EXACT]
    out, _ = draw(records, *options)
    assert words(out) == {"f P a P": 1}
    assert [row["patients"] for row in table(out / "attrition.csv")] == list("7654321")
    reasons = [row["left_out"] for row in table(out / "private/patients.csv")]
    causes = [
        "^$",
        "exclusion",
        "index code",
        "60 .* before",
        "30 .* after",
        "a target after",
        "15",
    ]
    assert all(re.search(cause, reason) for cause, reason in zip(causes, reasons, strict=True))
    _, message = draw(records, *options, "--set", "method.early_target=exclude", status=2)
    assert "cohort is empty" in message and "target sooner than 15" in message


def test_treatments_months_apart_keep_their_order_unless_a_span_allows(draw):
    records = ["dx surgery@30 chemo@120 end"] * 55 + ["dx chemo@30 surgery@120 end"] * 45
    out, message = draw(records, *EXACT)
    assert words(out) == {"dx surgery chemo end": 55, "dx chemo surgery end": 45}
    assert "another order" not in message + (out / "report.html").read_text()
    assert len(words(draw(records, *EXACT, "--set", "method.reorder_span=89")[0])) == 2
    out, message = draw(records, *EXACT, "--set", "method.reorder_span=90")
    assert words(out) == {"dx surgery chemo end": 100}
    for text in message, (out / "report.html").read_text():
        assert "another order than that of their records: 45." in text


def test_patients_without_a_target_stay_in_the_denominator(draw):
    # The last ten have the target's code too early for it to count.
    records = ["f a P@30 z"] * 20 + ["f a b"] * 70 + ["f a P"] * 10
    options = ["--index", "f", "--target", "P", "--min-gap", 15, *EXACT]
    out, _ = draw(records, *options)
    assert words(out) == {"f a P": 30, "f a b": 70}
    assert table(out / "transitions.csv", symbol="P")[0]["probability"] == "0.3"
    assert table(out / "automata.csv")[0]["target_patients"] == "20"
    assert len(table(out / "private/patients.csv", target="P")) == 20
    out, _ = draw(records, *options, "--set", "method.early_target=exclude")
    assert words(out) == {"f a P": 20, "f a b": 70}
    out, message = draw(records, *options, "--set", "method.require_target=true")
    assert words(out) == {"f a P": 20} and "no share or probability is a risk" in message


def test_each_target_has_an_automaton_and_medians_are_over_its_patients(draw):
    records = ["f H@2", "f H@4", "f H@9", "f S@5 H", "f S+H@6"]
    out, _ = draw(records, "--index", "f", "--target", "S", "--target", "H", *EXACT)
    assert words(out, "target:H") == {"f H": 3}
    assert words(out, "target:S") == {"f S": 1, "f H S": 1}
    assert table(out / "transitions.csv", group="target:H", symbol="H")[0]["median_time"] == "4"


def test_a_mapping_groups_codes_and_names_may_be_raw(draw, tmp_path):
    rows = [
        ("Code", "Symbol"),
        ("850*", "f"),
        ("850.9", "late"),
        ("7*", "H"),
        ("78*", "S"),
        ("V", ""),
    ]
    mapping = ["--mapping", save(tmp_path / "map.csv", rows), *EXACT]
    out, message = draw(["850.1 850.2 V 780 790 850.9 044"], *mapping)
    assert words(out) == {"f S H late 044": 1} and "lacks 1 of the 7 codes" in message
    out, _ = draw(["850.1 790 850.2 780 790"], *mapping, "--index", "850.2", "--target", "H")
    assert words(out) == {"f S H": 1}
    save(tmp_path / "map.csv", [("code", "symbol"), ("a", "x y"), ("b", "x\u00a0y")])
    assert words(draw(["a b"], *mapping)[0]) == {"x y": 1}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("a", "x"), ("a", "y")], 'map.csv:3: "a" has another symbol on line 2'),
        ([("", "x")], "map.csv:2: this row has no code"),
        ([("A", "x")], "none of its codes is in the events"),
        ([("*", "")], "cohort is empty"),
        ([], "no rows"),
    ],
)
def test_a_bad_mapping_is_refused(draw, tmp_path, rows, cause):
    mapping = save(tmp_path / "map.csv", [("code", "symbol"), *rows])
    assert cause in draw(["a b"], "--mapping", mapping, status=2)[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--index", "fal"], 'no patient has the index code "fal"\n  did you mean "fall"?'),
        (["--target", "zzz"], 'no patient has the target code "zzz"'),
        (
            ["--index", "pain", "--target", "fall", "--set", "method.require_target=true"],
            "cohort is empty: no patient is left with a target",
        ),
        (["--groups", "some"], "whole number, or auto"),
        (["--min-gap", 15], "a gap needs a target"),
        (["--classic", "--max-states", 9], "prunes nothing"),
        (["--set", "method.windows=[3,1]"], "rising numbers"),
        (["--show-patient", "ID9999"], "not in the cohort"),
    ],
)
def test_bad_requests_get_a_clear_message(draw, options, cause):
    message = draw(["fall pain"] * 5, *options, status=2)[1]
    assert cause in message and "ID" not in message


def test_a_single_patient_is_drawn_only_in_private(draw):
    out, message = draw(["rare code"])
    assert "too small to show" in message
    assert not any("rare" in text for text in shareable(out).values())
    assert "rare" in (out / "private/patient.html").read_text()
    out, message = draw(["rare code"], "--min-cell", 1)
    assert "a single patient" in message and words(out) == {"rare code": 1}


@pytest.mark.parametrize("mode", [[], ["--classic"], ["--set", "method.prune=false"]])
def test_nothing_shareable_describes_a_few_patients(draw, mode):
    # One patient passes the same transitions more than five times; three end early.
    records = ["f a P"] * 21 + ["f b P"] * 7 + ["f " + "RARE ODD " * 8 + "P"] + ["f a"] * 3
    out, message = draw(records, *mode, "--show-patient", "ID0028")
    for text in [message, *shareable(out).values()]:
        assert not re.search("RARE|ODD|ID00", text)
    assert words(out) == {"f a P": 20, "f b P": 5}
    for name in ("states.csv", "transitions.csv", "automata.csv", "attrition.csv"):
        assert all(int(row["patients"]) % 5 == 0 for row in table(out / name))
    assert ("not the whole automaton" in message) == bool(mode)
    assert not mode or table(out / "private/transitions.csv", symbol="RARE")
    assert all(stat.S_IMODE(path.stat().st_mode) == 0o600 for path in (out / "private").iterdir())

    out, message = draw(records, *mode, "--min-cell", 1)
    assert table(out / "transitions.csv", group="all", symbol="RARE")
    assert table(out / "states.csv", group="all", state="0")[0]["patients"] == "32"
    assert "rounded" not in message
    assert table(out / "private/transitions.csv") == table(out / "transitions.csv")


def test_counts_are_rounded_and_exact_under_private(draw):
    out, _ = draw(["f a P"] * 21 + ["f b P"] * 7)
    assert words(out) == {"f a P": 20, "f b P": 5}
    assert words(out / "private") == {"f a P": 21, "f b P": 7}


def test_codes_stay_text(draw):
    codes = ["<script>x</script>", "=1", 'a"\\N&', "\x01"]
    out, _ = draw([" ".join(codes)] * 500 + [" ".join(codes[:1] + [f"r{n}"]) for n in range(9)])
    for page in (out / "report.html", out / "private/patient.html"):
        assert "&lt;script&gt;" in page.read_text() and "<script" not in page.read_text()
    assert table(out / "transitions.csv", symbol="'=1")
    # Nearly all go on unseen, which is written with a ">".
    out, _ = draw([f"f r{n}" for n in range(600)] + ["f a"] * 5)
    assert "&gt;99% not drawn" in (out / "automaton.svg").read_text()


def test_planted_groups_and_their_paths_are_recovered(planted):
    truth = [row["group"] for row in table(planted / "truth_groups.csv")]
    found = [row["group"] for row in table(planted / "out/private/patients.csv")]
    assert adjusted_mutual_info_score(truth, found) >= 0.9
    assert table(planted / "out/bic.csv", chosen="1")[0]["groups"] == "5"
    for group in set(truth):
        path = " ".join(row["code"] for row in table(planted / "truth_paths.csv", group=group))
        own = words(planted / "out", found[truth.index(group)])
        assert max(own, key=own.get) == path
        assert path in words(planted / "out")
    assert all(int(row["states"]) <= 30 for row in table(planted / "out/automata.csv"))


@pytest.mark.parametrize("groups", [2, 3, 8])
def test_the_elbow_finds_the_number_of_groups(pathsweep, tmp_path, groups):
    data = ["data.source=encounters", "data.patients=1000", f"data.groups={groups}"]
    pathsweep("generate", "--out", tmp_path, *(word for key in data for word in ("--set", key)))
    pathsweep("automaton", tmp_path / "events.csv", "--out", tmp_path / "out", "--index", "index")
    assert table(tmp_path / "out/bic.csv", chosen="1")[0]["groups"] == str(groups)


def test_rows_ids_and_threads_change_nothing(pathsweep, planted, tmp_path):
    rows = table(planted / "events.csv")
    draws = random.Random(1)
    ids = {patient: draws.random() for patient in sorted({row["patient"] for row in rows})}
    draws.shuffle(rows)
    rows = [(ids[row["patient"]], row["time"], row["code"]) for row in rows]
    events = save(tmp_path / "events.csv", [("patient", "time", "code"), *rows])
    pathsweep("automaton", events, "--out", tmp_path / "out", *PLANTED, "--threads", 3)
    assert shareable(tmp_path / "out") == shareable(planted / "out")


def test_a_second_run_removes_the_first_ones_figures(draw):
    records = ["a b"] * 5 + ["c d"] * 5
    assert (draw(records)[0] / "automaton-group-2.svg").exists()
    assert not (draw(records, "--groups", 1)[0] / "automaton-group-2.svg").exists()
    assert "only 2 apart" in draw(records, "--groups", 4)[1]


def test_stages_can_be_the_symbols(pathsweep, tmp_path):
    pathsweep("generate", "--out", tmp_path, "--set", "data.patients=200")
    events, stages, out = tmp_path / "events.csv", tmp_path / "stages", tmp_path / "out"
    pathsweep("infer", events, "--method", "nmf", "--stages", 4, "--out", stages)
    options = ["--stages-from", stages, "--out", out, *EXACT]
    pathsweep("automaton", events, *options, "--classic", "--k", 10**6)
    paths = {}
    for row in table(stages / "private/labels.csv"):
        paths.setdefault(row["patient"], []).append("stage " + row["stage"])
    assert set(words(out)) == {" ".join(path) for path in paths.values()}

    pathsweep("generate", "--out", tmp_path, "--set", "data.patients=200", "--seed", 2)
    assert "this very file" in pathsweep("automaton", events, *options, status=2).stderr


def test_sepsis_shows_its_published_course(pathsweep, shared_data, tmp_path):
    pathsweep("automaton", shared_data / "sepsis/Sepsis_Cases-Event_Log.xes.gz", "--out", tmp_path)
    course = (
        "ER Registration ER Triage ER Sepsis Triage .*IV Antibiotics.* Admission NC .*Release A"
    )
    assert any(re.fullmatch(course + " Return ER", word) for word in words(tmp_path))
    assert float(table(tmp_path / "automata.csv", group="all")[0]["coverage"]) > 0.5
