"""Studies on invented records, against plain references."""

import csv
import random
import statistics

import pytest
from studying import numbers, only, save, survivors_only, table

EVENTS = "patient,time,code"


@pytest.fixture
def study(pathsweep, tmp_path):
    """Runs infer on some rows, by default with codes as stages, and gives the folder."""

    def run(rows, *options, header=EVENTS, people=None, method="codes", min_cell=1, status=0):
        words = [save(tmp_path / "events.csv", header, rows), *options]
        if people:
            words += ["--patient-table", save(tmp_path / "people.csv", *people)]
        out = tmp_path / "out"
        words += ["--method", method, "--min-cell", min_cell, "--out", out]
        result = pathsweep("infer", *words, status=status)
        return result.stderr if status else out

    return run


def paths(out):
    return {row["patient"]: row["path"] for row in table(out / "private/patients.csv")}


@pytest.mark.parametrize("seed", range(8))
def test_the_cohort_matches_a_plain_reference(study, seed):
    draw = random.Random(seed)
    rows = [
        (f"p{patient}", draw.randrange(60), draw.choice("IIXaabbcc"))
        for patient in range(200)
        for _ in range(draw.randint(1, 12))
    ]
    ages = {f"p{patient}": draw.choice([17, 18, 40, ""]) for patient in range(200)}
    history, first, last, gap = (draw.randint(*span) for span in [(0, 9), (-9, 4), (9, 30), (3, 9)])
    out = study(
        rows,
        *("--index", "I", "--history", history, "--exclude-before", "X", "--where", "age>=18"),
        *(f"--window={first},{last}", "--episode-gap", gap),
        people=("patient,age", ages.items()),
    )

    kept, episodes = {}, 0
    for patient, age in ages.items():
        own = [(time, code, row) for row, (who, time, code) in enumerate(rows, 1) if who == patient]
        zero = min((time for time, code, _ in own if code == "I"), default=None)
        if age == "" or age < 18 or zero is None or zero - min(own)[0] < history:
            continue
        if any(code == "X" and time < zero for time, code, _ in own):
            continue
        inside = sorted((time, row) for time, _, row in own if first <= time - zero <= last)
        kept |= {row: patient for _, row in inside}
        episodes += sum(
            n == 0 or time - inside[n - 1][0] > gap for n, (time, _) in enumerate(inside)
        )
    assert {int(r["row"]): r["patient"] for r in table(out / "private/labels.csv")} == kept
    assert len(table(out / "private/patients.csv")) == episodes
    attrition = table(out / "attrition.csv")
    assert int(attrition[-1]["patients"]) == len(set(kept.values()))
    assert sum(int(row["left_out"] or 0) for row in attrition) == 200 - len(set(kept.values()))


def test_observation_decides_history_and_censoring(study):
    rows = [(patient, 100, "I") for patient in "abc"] + [("b", 150, "D"), ("c", 400, "D")]
    observed = [("a", 90, 300), ("b", 0, 300), ("c", 0, 300)]
    out = study(
        rows,
        *("--index", "I", "--history", 50, "--outcome", "D"),
        people=("patient,observation_start,observation_end", observed),
    )
    people = table(out / "private/patients.csv")
    assert [(r["patient"], r["outcome_days"], r["status"]) for r in people] == [
        ("b", "50", "1"),
        ("c", "200", "0"),
    ]


def exits(out):
    people = table(out / "private/patients.csv")
    return {row["patient"]: numbers(row, "outcome_days status") for row in people}


def test_the_patient_tables_names_match_as_the_events_do(study):
    rows = [(patient, 0, "I") for patient in "ab"] + [("a", 10, "D")]
    people = ("patient,Observation End,ErStatus", [("a", 50, "x"), ("b", 70, "y")])
    out = study(rows, "--outcome", "D", "--by", "er_status", people=people)
    assert exits(out) == {"a": [10, 1], "b": [70, 0]}
    assert [row["group"] for row in table(out / "private/patients.csv")] == ["x", "y"]


def test_follow_up_is_no_part_of_the_baseline(study):
    people = ("patient,arm,age,Last Seen,Dead", [("a", "x", 50, 9, 1), ("b", "y", 60, 8, 0)])
    options = ["--by", "arm", "--outcome-time", "last seen", "--outcome-status", "dead"]
    out = study([("a", 0, "I"), ("b", 0, "I")], *options, people=people)
    assert {row["variable"] for row in table(out / "baseline.csv")} == {"age"}


def test_a_date_that_ends_follow_up_covers_its_whole_day(study):
    rows = [(patient, "2020-01-01 06:00", "visit") for patient in "abc"]
    rows += [(patient, "2020-01-05 06:00", "I") for patient in "abc"]
    rows += [("a", "2020-01-07 18:00", "D"), ("b", "2020-01-08 06:00", "D")]
    ends = [("a", "2020-01-07", 1), ("b", "2020-01-07", 0), ("c", "2020-01-05", 1)]
    people = ("patient,observation_end,status", ends)
    out = study(rows, "--index", "I", "--history", 2, "--outcome", "D", people=people)
    assert exits(out) == {"a": [2.5, 1], "b": [1.75, 0], "c": [0, 0]}
    columns = ["--outcome-time", "observation_end", "--outcome-status", "status"]
    assert exits(study(rows, "--index", "I", *columns, people=people))["c"] == [0, 1]


@pytest.mark.parametrize("known", ["observation_start", "observation_end"])
def test_a_death_counts_where_no_end_of_observation_is_known(study, known):
    rows = [(patient, 0, "I") for patient in "abc"]
    people = (f"patient,{known},death", [("a", "", 30), ("b", 0, ""), ("c", 0, -5)])
    out = study(rows, "--outcome", "death", people=people)
    assert exits(out)["a"] == [30, 1]
    assert (
        "no later than time zero, where it does not count: 1" in (out / "report.html").read_text()
    )


def test_a_patient_with_many_episodes_is_one_patient(study):
    rows = [(f"p{n}", time, code) for n in range(20) for time, code in [(0, "a"), (1, "b")]]
    rows += [("often", 100 * n + day, c) for n in range(9) for day, c in enumerate(["a", "RARE"])]
    out = study(rows, "--episode-gap", 30, min_cell=5)
    assert not any("RARE" in path.read_text() for path in out.iterdir() if path.is_file())
    exact = {row["name"]: row["patients"] for row in table(out / "private/stages.csv")}
    assert exact == {"a": "21", "b": "20", "RARE": "1"}
    assert only(table(out / "private/paths.csv"), path="a > RARE")["patients"] == "1"
    # No move crosses a silence.
    assert len(table(out / "private/edges.csv")) == 2


def test_lines_of_therapy_with_denominators(study):
    courses = 6 * [[(0, 200, "B"), (50, 100, "A")]] + 4 * [[(0, 100, "B"), (90, 150, "A")]]
    courses += 10 * [[(0, 20, "A"), (40, 60, "A")]]
    rows = [(f"p{n:02}", *event) for n, course in enumerate(courses) for event in course]
    out = study(rows, "--end", "stop", header="patient,time,stop,code")
    assert {row["path"]: row["patients"] for row in table(out / "paths.csv")} == {
        "A": "10",
        "B > A+B > B": "6",
        "B > A": "4",
    }
    assert numbers(only(table(out / "lines.csv"), line=2, name="A+B"), "with_line share") == [
        10,
        0.6,
    ]
    names = {row["stage"]: row["name"] for row in table(out / "stages.csv")}
    # The last of these lines begins without an event.
    edges = {(names[r["from"]], names[r["to"]]) for r in table(out / "edges.csv")}
    assert edges == {("B", "A"), ("B", "A+B"), ("A+B", "B")}
    stays = [r for r in table(out / "private/stays.csv") if r["patient"] == "p00"]
    assert [(names[r["stage"]], r["start"], r["end"], r["events"]) for r in stays] == [
        ("B", "0", "50", "1"),
        ("A+B", "50", "100", "1"),
        ("B", "100", "200", "0"),
    ]


def test_stays_that_the_record_cuts_off_are_censored(study):
    rows = [(f"cut{n}", time, "a") for n in range(30) for time in (0, 2)]
    rows += [(f"p{n}", time, code) for n in range(9) for time, code in [(0, "a"), (10 + n, "b")]]
    times = table(study(rows, "--within", 12) / "times.csv")
    assert numbers(only(times, name="a", measure="in_stage"), "censored median_days") == [30, 14]
    assert only(times, name="b", measure="in_stage")["median_days"] == ""
    assert numbers(only(times, name="b", measure="to_reach"), "median_days within") == [
        14,
        pytest.approx(3 / 39),
    ]


def test_between_takes_the_first_that_is_not_earlier(study):
    rows = [("p", 0, "b"), ("p", 5, "a, x"), ("p", 7, "a, x"), ("p", 9, "b"), ("p", 20, "b")]
    rows += [("q", 3, "b"), ("q", 3, "a, x"), ("r", 1, "a, x"), ("s", 1, "b")]
    (row,) = table(study(rows, "--between", "a, x,b", "--within", 1) / "between.csv")
    assert numbers(row, "patients median_days low_quartile high_quartile with_from within") == [
        *(2, 2, 1, 3, 3),
        pytest.approx(1 / 3),
    ]


def test_groups_are_compared_with_the_first_by_name(study):
    people = [(f"p{n}", "y" if n < 70 else "x" if n < 150 else "", n % 37) for n in range(155)]
    rows = [(f"p{n}", 0, "a") for n in range(155)]
    rows += [(f"p{n}", 1, "b") for n in [*range(56), *range(70, 118)]]
    out = study(rows, "--by", "arm", people=("patient,arm,age", people))
    row = only(table(out / "comparison.csv"), group="y", measure="reach", item="b")
    # Newcombe's example: 56 of 70 against 48 of 80.
    assert numbers(row, "value difference low high") == pytest.approx(
        [0.8, 0.2, 0.0524, 0.3339], abs=1e-4
    )
    x, y = ([age for _, arm, age in people if arm == name] for name in "xy")
    pooled = ((statistics.variance(x) + statistics.variance(y)) / 2) ** 0.5
    row = only(table(out / "baseline.csv"), group="y", variable="age")
    expected = (statistics.mean(y) - statistics.mean(x)) / pooled
    assert float(row["standardised_difference"]) == pytest.approx(expected)
    assert float(only(table(out / "tests.csv"), of="pathways")["p"]) < 0.05


def test_values_are_of_each_patients_median(study):
    rows = [(f"p{n}", 0, "crp", n) for n in range(5)] + [("p4", t, "crp", 4) for t in range(1, 50)]
    out = study(rows, "--numeric", "value", header=EVENTS + ",value")
    assert numbers(only(table(out / "values.csv"), code="crp"), "patients median") == [5, 2]


def test_risks_keep_competing_events_and_the_untreated(study):
    ends = [(10, "D"), (20, "C"), (25, "visit"), (30, "D"), (40, "visit")]
    rows = [(f"p{n}", *event) for n, end in enumerate(ends) for event in [(0, "I"), end]]
    rows += [("p0", 5, "drug")]
    options = ["--index", "I", "--window=1,8", "--outcome", "D", "--competing", "C"]
    out = study(rows, *options, "--at", "10,30,50")
    risks = table(out / "outcomes.csv")
    assert numbers(risks[0], "at_risk risk") == [5, 0.2]
    assert numbers(risks[1], "at_risk risk") == [2, pytest.approx(0.2 + 0.6 / 2)]
    assert risks[2]["risk"] == ""
    assert sorted(paths(out).values()) == 4 * ["(none)"] + ["drug"]


@pytest.mark.parametrize("method", ["codes", "segment"])
def test_a_treatment_that_only_survivors_get_shows_no_benefit(study, tmp_path, method):
    rows = survivors_only(1500, seed=1)
    options = ["--by", "path", "--outcome", "DEATH", "--landmark", 200, "--at", 500]
    if method == "codes":
        kinds = [("early*", "early"), ("late*", "late"), ("DEATH", "DEATH")]
        options += ["--mapping", save(tmp_path / "kinds.csv", "code,symbol", kinds)]
    out = study(rows, *options, method=method)
    large = [row for row in table(out / "outcomes.csv")[1:] if int(row["at_risk"]) > 100]
    assert len(large) == 2
    for row in large:
        assert float(row["risk"]) == pytest.approx(1 - 2.71828 ** (-300 / 400), abs=0.06)
    assert float(only(table(out / "tests.csv"), test="Gray")["p"]) > 0.01
    assert "DEATH" not in (out / "codes.csv").read_text()

    # Nothing after the landmark has touched a path.
    before = paths(out)
    changed = [(who, t, "late0" if t > 200 and code != "DEATH" else code) for who, t, code in rows]
    assert paths(study(changed, *options, method=method)) == before


def test_a_shared_curve_steps_only_once_enough_have_gathered(study):
    rows = [(f"p{n}", 0, "a") for n in range(103)]
    rows += [(f"p{n}", 7 * n + 3, "D" if n % 2 else "a") for n in range(103)]
    out = study(rows, "--outcome", "D", min_cell=5)
    times = [0] + [float(row["time"]) for row in table(out / "curves.csv")]
    assert len(times) > 5
    for start, end in zip(times, times[1:], strict=False):
        assert sum(code == "D" and start < time <= end for _, time, code in rows) >= 5
    shared, exact = (table(folder / "outcomes.csv") for folder in (out, out / "private"))
    assert all(int(row["at_risk"]) % 5 == 0 for row in shared if row["at_risk"])
    assert float(only(shared, time=400)["risk"]) == pytest.approx(
        float(only(exact, time=400)["risk"]), abs=0.06
    )


def test_patients_moved_within_the_rounding_change_no_shared_table(study):
    def shared(moved):
        people = [(f"p{n}", "x" if n < 60 else "y" if n < 120 else "SECRET") for n in range(123)]
        rows = [(f"p{n}", 0, "a") for n in range(123)]
        rows += [(f"p{n}", 1, "b") for n in [*range(20 + moved), *range(60, 100 - moved)]]
        out = study(rows, "--by", "arm", people=("patient,arm", people), min_cell=5)
        return {path.name: path.read_text() for path in out.glob("*.csv")}

    files = shared(0)
    assert "SECRET" not in str(files)
    assert shared(2) == files


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--index", "nobody"], "no patient has the index code"),
        (["--outcome", "nobody"], "no patient has the outcome code"),
        (["--between", "a,nobody"], '"nobody"'),
        (["--by", "path", "--outcome", "b"], "need a landmark"),
        (["--outcome", "b", "--landmark", 5, "--at", 3], "before the landmark"),
        (["--window=5,1"], "first and a last day"),
        (["--where", "age>old"], "is no number"),
        (["--where", "age>200"], "the cohort is empty"),
        (["--by", "agee"], "agee"),
        (["--outcome-time", "age"], "both a time and a status"),
    ],
)
def test_a_study_that_cannot_be_done_is_refused(study, options, message):
    rows = [("p", 0, "a"), ("p", 9, "b")]
    assert message in study(rows, *options, people=("patient,age", [("p", 50)]), status=2)


def test_the_study_file_repeats_the_run(study, pathsweep, tmp_path):
    people = [(f"p{n}", n % 2) for n in range(60)]
    options = ["--by", "arm", "--outcome", "DEATH", "--window=0,300", "--at", "100,200"]
    out = study(survivors_only(60, 2), *options, people=("patient,arm", people), min_cell=5)
    assert tmp_path.name not in (out / "study.toml").read_text()
    for number, file in enumerate(["study.toml", "private/study.toml"]):
        again = tmp_path / f"again{number}"
        pathsweep("infer", out / file, "--out", again)
        for name in ["study.toml", "outcomes.csv", "comparison.csv", "private/stays.csv"]:
            assert (again / name).read_text() == (out / name).read_text()


def test_label_and_automaton_take_the_same_cohort(study, pathsweep, tmp_path):
    cohort = ["--index", "late0", "--exclude-before", "late1", "--window=-40,100"]
    out = study(survivors_only(200, 3), *cohort)
    events = [tmp_path / "events.csv", *cohort, "--min-cell", 1]
    pathsweep("label", out / "private/model.h5", *events, "--out", tmp_path / "label")
    pathsweep("automaton", *events, "--out", tmp_path / "automaton")
    assert table(tmp_path / "label/private/labels.csv") == table(out / "private/labels.csv")
    assert table(tmp_path / "automaton/attrition.csv") == table(out / "attrition.csv")


def test_a_sweep_gives_each_landmarks_risk(study, pathsweep, tmp_path):
    out = study(survivors_only(200, 4), "--outcome", "DEATH", "--landmark", 100, "--at", 400)
    job = tmp_path / "job.toml"
    text = (out / "private/study.toml").read_text()
    text = text.replace("[report]\nmin_cell = 1", "")
    job.write_text(
        text + '[sweep]\n"study.landmark" = [50, 100]\n"cohort.window" = [[0, 40], [0, 90]]'
    )
    pathsweep("run", job, "--out", tmp_path / "store.h5", ranks=2)
    listed = pathsweep("table", tmp_path / "store.h5", "--tasks", "--format", "csv").stdout
    tasks = list(csv.DictReader(listed.splitlines()))
    (risk,) = numbers(only(table(out / "outcomes.csv"), group="all"), "risk")
    assert len(tasks) == 4
    for task in tasks:
        assert (float(task["risk"]) == pytest.approx(risk)) == (task["study.landmark"] == "100")
    pathsweep("rerun", tmp_path / "store.h5", tasks[-1]["task"], "--out", tmp_path / "again")
    assert table(tmp_path / "again/private/outcomes.csv") == table(out / "outcomes.csv")
