"""The privacy rule as a reader would probe it, through every command that publishes.

Two cohorts differ only in how a few patients are spread over cells that are too small to show. If
their shareable files are the same bytes, then no weight, width, share or bar tells them apart.
"""

import csv
import random
import re
import stat

import pytest

SEEDS = range(6)
# Each code is a stage, so the stages do not depend on who is in the cohort.
BY_CODE = """
import csv, sys
options = dict(zip(sys.argv[1::2], sys.argv[2::2]))
with open(options["--events"]) as events, open(options["--out"], "w") as out:
    out.write("row,stage\\n")
    out.writelines(f"{row['row']},{row['code'][0]}\\n" for row in csv.DictReader(events))
"""


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def shareable(out, result):
    files = {path.name: path.read_text() for path in out.iterdir() if path.is_file()}
    return {**files, "terminal": result.stdout + result.stderr}


def save(path, groups):
    """`groups` has the patients of each record: its codes, three days apart. x1 is a kind of x."""
    rows = [("patient", "time", "code", "code_title")]
    records = [record for record, patients in groups.items() for _ in range(patients)]
    for patient, record in enumerate(records):
        for day, code in enumerate(record.split()):
            title = f"Note on SECRET{patient}" if code == "b" else f"Title of {code}"
            rows.append((f"SECRET{patient}", f"2020-01-{1 + 3 * day:02}", code, title))
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def neighbours(seed):
    """Cohorts in which one to four patients have moved between hidden cells."""
    draw = random.Random(seed)
    shown = {record: draw.randint(30, 70) for record in ("a b c z", "a b b z", "a c d z")}
    shown["a d b c b z"] = draw.randint(8, 25)
    # The hidden cells are a rare stage each, or a rare code of a common stage.
    for first, second in [("a xRARE xRARE z", "a yRARE yRARE z"), ("a b cRARE z", "a b cODD z")]:
        total = draw.randint(3, 4) if first.startswith("a b") else draw.randint(3, 6)
        splits = [n for n in range(1, 5) if 1 <= total - n <= 4]
        yield [{**shown, first: n, second: total - n} for n in (splits[0], splits[-1])]
    # A few patients leave a shown cell for a hidden one, within the rounding of both.
    shown = {record: 5 * (patients // 5) for record, patients in shown.items()}
    yield [{**shown, "a b c z": shown["a b c z"] + 2 - n, "a xRARE c z": n} for n in (1, 2)]


@pytest.fixture
def publish(pathsweep, tmp_path):
    """Runs a command on a cohort, and gives all that could be shared."""
    (tmp_path / "by_code.py").write_text(BY_CODE)
    out = tmp_path / "out"

    def run(command, groups, *options):
        words = [command, save(tmp_path / "events.csv", groups)]
        if command == "infer":
            words += ["--method=command", '--set=method.command=["python3", "by_code.py"]']
        elif command == "label":
            model = tmp_path / "fit/private/model.h5"
            if not model.exists():
                stages = {
                    " ".join(c for c in codes for _ in range(2)): 40 for codes in ("abcz", "adz")
                }
                stages |= {"a a xRARE xRARE z z": 40, "a a yRARE yRARE z z": 40}
                fit = ["--method=hmm", "--stages=7", "--out", tmp_path / "fit"]
                pathsweep("infer", save(tmp_path / "fit.csv", stages), *fit)
            words.insert(1, model)
        return shareable(out, pathsweep(*words, *options, "--out", out, cwd=tmp_path))

    return run


COMMANDS = {
    "infer": ["infer"],
    "infer by evidence": ["infer", "--set=graph.rule=evidence"],
    "infer both ways": ["infer", "--set=graph.rule=both-way"],
    "label": ["label"],
    "automaton": ["automaton", "--index=a", "--target=z", "--groups=1"],
    "classic": ["automaton", "--classic", "--k=9"],
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", COMMANDS)
def test_moving_a_few_patients_between_hidden_cells_changes_no_shared_byte(
    publish, tmp_path, name, seed
):
    command, *options = COMMANDS[name]
    for one, other in neighbours(seed):
        first = publish(command, one, *options)
        exact = (tmp_path / "out/private/report.html").read_text()
        assert publish(command, other, *options) == first, (one, other)
        assert (tmp_path / "out/private/report.html").read_text() != exact or command == "label"
        secrets = "SECRET" if command == "label" else "SECRET|RARE|ODD"
        assert not [file for file, text in first.items() if re.search(secrets, text)]


@pytest.mark.parametrize("cell", [3, 5, 10])
@pytest.mark.parametrize("command", ["infer", "label", "automaton"])
def test_counts_are_the_exact_ones_rounded_and_private_has_every_table(
    publish, tmp_path, command, cell
):
    groups, out = next(neighbours(cell))[0], tmp_path / "out"
    exact = publish(command, groups, "--min-cell", 1)
    shared = publish(command, groups, "--min-cell", cell)
    for name in shared.keys() - {"terminal", f".pathsweep-{command}"}:
        copy = out / "private" / name
        assert stat.S_IMODE(copy.stat().st_mode) == 0o600
        assert (
            name in ("report.html", "settings.csv", "study.toml") or copy.read_text() == exact[name]
        )
    for path in out.glob("*.csv"):
        for row in table(path):
            counts = [
                int(row[key]) for key in row if re.search("patients|events", key) and row[key]
            ]
            assert all(count % cell == 0 for count in counts), (path.name, row)
            for key in row.keys() & {"weight", "share", "probability", "median_days", "coverage"}:
                assert float(row[key] or 0) == float(f"{float(row[key] or 0):.2g}")
    name = "attrition.csv" if command == "automaton" else "stages.csv"
    for row, true in zip(table(out / name), table(out / "private" / name), strict=True):
        patients = int(true["patients"])
        assert row["patients"] == (
            str(cell * int(patients / cell + 0.5)) if patients >= cell else ""
        )
    page = shared["report.html"]
    assert len(re.findall(r"\brounded\b", page)) == 1 and not re.search(r"(nearly|about) \d", page)


@pytest.mark.parametrize("command", ["infer", "automaton"])
@pytest.mark.parametrize(("patients", "is_shown"), [(4, False), (5, True)])
def test_text_is_shown_only_if_enough_patients_have_that_very_text(
    pathsweep, tmp_path, command, patients, is_shown
):
    # The code is common. Its title and its group are rare, however many rows repeat them.
    rows = [
        f"p{n},{day},{code},{'Aa title,Aa group' if n < patients and code == 'x' else ','}\n"
        for n in range(30)
        for day, code in enumerate("xxxyyy")
    ]
    events, out = tmp_path / "events.csv", tmp_path / "out"
    events.write_text("patient,time,code,code_title,code_group\n" + "".join(rows))
    shared = shareable(out, pathsweep(command, events, "--out", out))
    assert any("Aa " in text for text in shared.values()) == is_shown
    assert "Aa title" in (out / "private/report.html").read_text()


def test_a_model_passes_on_no_name_that_few_patients_have(pathsweep, tmp_path):
    events = save(tmp_path / "events.csv", {"a a a b b b": 30})
    pathsweep("infer", events, "--min-cell", 1, "--out", tmp_path / "fit")
    assert "SECRET" in (tmp_path / "fit/stages.csv").read_text()
    result = pathsweep(
        "label", tmp_path / "fit/private/model.h5", events, "--out", tmp_path / "out"
    )
    assert not any("SECRET" in text for text in shareable(tmp_path / "out", result).values())


def test_an_automatons_bic_does_not_give_its_patients(publish):
    one, other = ({"a b": 40 + n, "c d": 20} for n in (0, 2))
    first = publish("automaton", one, "--set=method.max_groups=2")
    assert first["bic.csv"] == publish("automaton", other, "--set=method.max_groups=2")["bic.csv"]
