"""`pathsweep cohort` on invented tables in each published layout, and on the MIMIC-IV demo."""

import csv
import gzip
import random
import stat

import pytest

# subject_id, hadm_id, admittime
ADMISSIONS = [
    (9001, 72, "2150-03-01 23:00:00"),
    (9001, 71, "2150-06-01 08:00:00"),
    (9001, 70, "2149-01-01 08:00:00"),
    (9002, 80, "2201-01-01 08:00:00"),
    (9003, 90, "2110-01-01 08:00:00"),
]
# subject_id, hadm_id, seq_num, icd_code, icd_version
DIAGNOSES = [
    (9001, 72, 1, "1740", 9),
    (9001, 71, 1, "R99", 10),
    (9001, 71, 2, "C50011", 10),
    (9001, 70, 1, "4019", 9),
    (9002, 80, 1, "C50011", 10),
    (9003, 90, 1, "1991", 9),
    (9003, 90, 2, "1740", 10),
]
# subject_id, hadm_id, seq_num, chartdate, icd_code, icd_version
PROCEDURES = [
    (9001, 72, 1, "2150-06-03", "0331", 9),
    (9001, 72, 2, "2150-03-02", "331", 9),
    (9001, 71, 1, "2150-06-02", "3E03317", 10),
    (9001, 71, 2, "2150-06-02", "XW000", 10),
    (9001, 70, 1, "2149-01-02", "8541", 9),
    (9002, 80, 10, "2201-01-02", "8541", 9),
    (9002, 80, 9, "2201-01-02", "3E03317", 10),
    (9003, 90, 1, "2110-01-01", "0331", 9),
]
DIAGNOSIS_GEM = [("C50011", "1740", "10000"), ("C50011", "v103", "10000"), ("R99", "NoDx", "10000")]
PROCEDURE_GEM = [
    ("3E03317", "9910", "10000"),
    ("3E03317", "8541", "10000"),
    ("XW000", "NoI9", "11000"),
]
DIAGNOSIS_CCS = [
    ("1740 ", "2", "Growths", "2.1", "Of one kind [24.]"),
    ("V103 ", "2", "Growths", "2.1", "Of one kind [24.]"),
    ("1991 ", "2", "Growths", "2.10", "Of another"),
    ("4019 ", "7", "Vessels", "7.1", "Pressure"),
]
PROCEDURE_CCS = [
    ("0331", "1", "Nerves", "1.5", "Taps [4.]"),
    ("331 ", "6", "Lungs", "6.1", "Cuts"),
    ("8541", "15", "Skin, breast", "15.2", "Removals"),
]


def write_table(path, header, rows, quoting=csv.QUOTE_MINIMAL):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        csv.writer(file, quoting=quoting).writerows([header.split(","), *rows])


def write_ccs(path, rows, levels):
    names = [f"'CCS LVL {level}','CCS LVL {level} LABEL'" for level in range(1, levels + 1)]
    lines = ["'ICD-9-CM CODE'," + ",".join(names)]
    lines += [
        "'{}','{}',\"{}\",'{}',\"{}\"".format(*row) + ",' ',\" \"" * (levels - 2) for row in rows
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("\r\n".join(lines).encode())


def write_mimic_iv(
    folder, admissions=ADMISSIONS, diagnoses=DIAGNOSES, procedures=PROCEDURES, core="hosp"
):
    write_table(folder / core / "admissions.csv.gz", "subject_id,hadm_id,admittime", admissions)
    hosp = folder / "hosp"
    keys, codes = "subject_id,hadm_id,seq_num", "icd_code,icd_version"
    write_table(hosp / "diagnoses_icd.csv.gz", f"{keys},{codes}", diagnoses)
    write_table(hosp / "procedures_icd.csv.gz", f"{keys},chartdate,{codes}", procedures)
    titles = [("0331", 10, "Another code"), ("0331", 9, "Tap, spinal")]
    write_table(hosp / "d_icd_procedures.csv.gz", f"{codes},long_title", titles)


def read_rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def inputs(tmp_path):
    write_mimic_iv(tmp_path / "mimic")
    for name, rows in ("icd10cm", DIAGNOSIS_GEM), ("icd10pcs", PROCEDURE_GEM):
        flagged = [(*row, row[2][1]) for row in rows]
        write_table(
            tmp_path / "gem" / f"{name}toicd9gem.csv", "icd10cm,icd9cm,flags,no_map", flagged
        )
    write_ccs(tmp_path / "ccs" / "ccs_multi_dx_tool_2015.csv", DIAGNOSIS_CCS, 4)
    write_ccs(tmp_path / "ccs" / "ccs_multi_pr_tool_2015.csv", PROCEDURE_CCS, 3)
    return tmp_path


@pytest.fixture
def cohort(pathsweep, inputs):
    def run(*words, mimic="mimic", gem="gem", category="2.1", min_events=1, status=0):
        folders = ["--mimic", inputs / mimic, "--gem", inputs / gem, "--ccs", inputs / "ccs"]
        rules = ["--category", category, "--min-events", min_events, *words]
        return pathsweep("cohort", *folders, *rules, "--out", inputs / "out", status=status)

    return run


@pytest.fixture
def events(cohort, inputs):
    def run(*words, **options):
        cohort(*words, **options)
        rows = read_rows(inputs / "out" / "private" / "events.csv")
        return [
            " ".join(row[key] for key in ("patient", "admission", "time", "code")) for row in rows
        ]

    return run


# The third event keeps its place in the later admission, so it takes the date before it.
DEFAULT = [
    "9001 2 2150-03-02 331",
    "9001 2 2150-06-03 0331",
    "9001 3 2150-06-03 9910",
    "9002 1 2201-01-02 9910",
    "9002 1 2201-01-02 8541",
]


def test_events_carry_their_titles_and_levels(events, inputs):
    assert events() == DEFAULT
    lines = (inputs / "out" / "private" / "events.csv").read_text().splitlines()
    assert lines[0].startswith("patient,admission,time,code,ccs1,ccs2,ccs3,")
    assert lines[2].endswith('0331,1,1.5,,"Tap, spinal",Nerves,Taps,,72')


def test_the_events_are_read_without_options(cohort, pathsweep, inputs):
    cohort()
    shown = pathsweep("inspect", inputs / "out" / "private" / "events.csv").stdout
    assert '4 in "code"' in shown and '3 in "ccs1"' in shown and "0 of 5" in shown


def test_categories_are_text(events):
    assert events(category="2.10") == ["9003 1 2110-01-01 0331"]
    assert len(events(category="2")) == 6


def test_scopes_and_the_shortest_record(events):
    assert events("--scope", "patients") == ["9001 1 2149-01-02 8541", *DEFAULT]
    assert events("--scope", "primary-diagnosis") == DEFAULT[:2] + DEFAULT[3:]
    assert events(min_events=3) == DEFAULT[:3]


def test_the_released_codes_choices(events):
    assert events("--set", "data.gem_row=last") == [row.replace("9910", "8541") for row in DEFAULT]
    assert events("--set", "data.unmapped=drop-patient") == DEFAULT[3:]
    assert events("--set", "data.leading_zeros=false")[1] == "9001 2 2150-06-03 331"
    by_sequence = ["9001 2 2150-03-01 0331", "9001 2 2150-03-01 331", "9001 3 2150-06-01 9910"]
    assert events("--set", "data.order=seq_num")[:3] == by_sequence


def test_mimic_iv_1_0_in_any_row_order(events, inputs):
    tables = ADMISSIONS[::-1], DIAGNOSES[::-1], PROCEDURES[::-1]
    write_mimic_iv(inputs / "mimiciv" / "1.0", *tables, core="core")
    assert events(mimic="mimiciv") == DEFAULT


def test_mimic_iii(events, inputs):
    def write(name, header, rows):
        numbered = [(number, *row) for number, row in enumerate(rows)]
        write_table(inputs / "iii" / name, "ROW_ID," + header, numbered, csv.QUOTE_NONNUMERIC)

    coded = "SUBJECT_ID,HADM_ID,SEQ_NUM,ICD9_CODE"
    write("ADMISSIONS.csv.gz", "SUBJECT_ID,HADM_ID,ADMITTIME", ADMISSIONS)
    write("DIAGNOSES_ICD.csv.gz", coded, [(9001, 72, 1, "1740"), (9002, 80, "", "")])
    write("PROCEDURES_ICD.csv", coded, [(9001, 72, 2, "331"), (9001, 72, 1, "0331")])
    write("D_ICD_PROCEDURES.csv.gz", "ICD9_CODE,SHORT_TITLE,LONG_TITLE", [("0331", "T", "Tap")])
    assert events(mimic="iii") == ["9001 2 2150-03-01 0331", "9001 2 2150-03-01 331"]
    assert read_rows(inputs / "out" / "private" / "events.csv")[0]["code_title"] == "Tap"


def test_cms_mappings_serve_where_nbers_are_absent(events, cohort, inputs):
    (inputs / "cms").mkdir()
    for name, rows in ("2018_I10gem.txt", DIAGNOSIS_GEM), ("gem_pcsi9.txt", PROCEDURE_GEM):
        for folder in "cms", "gem":
            (inputs / folder / name).write_text(
                "".join("{:8}{:6}{}\r\n".format(*row) for row in rows)
            )
    assert events(gem="cms") == DEFAULT
    assert len(events("--set", "data.gem_row=last", gem="cms")) == len(DEFAULT)
    assert "in preference to CMS's gem_pcsi9.txt" in cohort().stderr


def test_exact_counts_and_ids_stay_under_private(cohort, inputs):
    # 20 patients, of whom 12 qualify and 10 have two events. Five share one unmapped code.
    patients = range(9100, 9120)
    procedures = [(p, p, 1, "2150-01-01", "0331", 9) for p in patients]
    procedures += [(p, p, 2, "2150-01-01", "331", 9) for p in patients[:10]]
    procedures += [(p, p, 3, "2150-01-01", "XW000", 10) for p in patients[15:]]
    procedures += [(9119, 9119, 4, "2150-01-01", "XW999", 10)]
    admissions = [(p, p, "2150-01-01") for p in patients]
    diagnoses = [(p, p, 1, "1740", 9) for p in patients[:12]]
    write_mimic_iv(inputs / "mimic", admissions, diagnoses, procedures)
    result = cohort(min_events=2)

    out, hidden = inputs / "out", inputs / "out" / "private"
    assert [row["patients"] for row in read_rows(hidden / "attrition.csv")] == [
        "20",
        "12",
        "12",
        "10",
    ]
    shared = [list(row.values())[1:] for row in read_rows(out / "attrition.csv")]
    assert shared == [
        ["20", "20", "35", ""],
        ["10", "10", "20", "10"],
        *[["10", "10", "20", ""]] * 2,
    ]
    assert [row["code"] for row in read_rows(hidden / "unmapped.csv")] == ["XW000", "XW999"]
    assert [row["code"] for row in read_rows(out / "unmapped.csv")] == ["XW000"]
    text = result.stdout + result.stderr + "".join(path.read_text() for path in out.glob("*.csv"))
    assert not {"12", *map(str, patients)} & set(text.replace(",", " ").split())
    assert {stat.S_IMODE(path.stat().st_mode) for path in hidden.iterdir()} == {0o600}
    assert stat.S_IMODE(hidden.stat().st_mode) == 0o700


@pytest.mark.parametrize("seed", range(4))
def test_a_few_patients_moved_between_hidden_cells_change_nothing_shared(cohort, inputs, seed):
    common = 5 * random.Random(seed).randint(4, 12)
    patients = range(9100, 9100 + common + 2)

    def shared(rare):
        # The last two patients have a rare unmapped code, or share the common one.
        codes = ["XW000"] * (len(patients) - len(rare)) + rare
        procedures = [(p, p, 1, "2150-01-01", "0331", 9) for p in patients]
        procedures += [(p, p, 2, "2150-01-01", c, 10) for p, c in zip(patients, codes, strict=True)]
        diagnoses = [(p, p, 1, "1740", 9) for p in patients[: common + len(rare)]]
        write_mimic_iv(
            inputs / "mimic", [(p, p, "2150-01-01") for p in patients], diagnoses, procedures
        )
        return cohort().stdout, {path.name: path.read_text() for path in inputs.glob("out/*.csv")}

    assert shared(["XW998"]) == shared(["XW998", "XW999"]) == shared(["XW999"] * 2) == shared([])


def test_an_empty_cohort_says_why_and_leaves_no_older_events(cohort, inputs):
    cohort()
    message = cohort(min_events=4, status=2).stderr
    assert "the cohort is empty: there are no patients with 4 or more events" in message
    assert read_rows(inputs / "out" / "private" / "events.csv") == []


def test_codes_that_were_saved_as_numbers_are_refused(cohort, inputs):
    def with_codes(*codes):
        rows = [(9001, 72, 1, "2150-06-03", code, 9) for code in codes]
        write_mimic_iv(inputs / "mimic", procedures=rows)

    with_codes("331", "66")
    assert 'procedures_icd.csv.gz:3: "66" is no ICD-9 code' in cohort(status=2).stderr
    with_codes("66", "0331")
    cohort()
    gem = inputs / "gem" / "icd10cmtoicd9gem.csv"
    write_table(gem, "icd10cm,icd9cm,no_map", [("C50011", "1740.0", 0)])
    assert '"1740.0" is no ICD-9 code' in cohort(status=2).stderr


def test_faults_in_the_inputs_are_named(cohort, inputs):
    assert '"2.7" is not a category' in cohort(category="2.7", status=2).stderr
    assert "no icd10pcstoicd9gem.csv (NBER)" in cohort(gem="ccs", status=2).stderr
    assert "cannot read this folder" in cohort(mimic="absent", status=2).stderr
    write_mimic_iv(inputs / "other", admissions=ADMISSIONS[:-1])
    assert "one release" in cohort(mimic=".", status=2).stderr
    message = cohort("--threads", 1, mimic="other", status=2).stderr
    assert "diagnoses_icd.csv.gz:7: this row's admission is not in" in message
    table = inputs / "mimic" / "hosp" / "procedures_icd.csv.gz"
    table.write_bytes(table.read_bytes()[:-12])
    assert "cut off" in cohort(status=2).stderr


# Computed twice, with pandas and with SQLite: qualifying admissions, their patients and their
# events; then the patients with 5 or more events, and their events.
@pytest.mark.parametrize(
    ("category", "expected"),
    [
        ("2.5", (21, 6, 71, 5, 69)),
        ("2.3", (7, 5, 36, 3, 34)),
        ("2.4.1", (1, 1, 2, 0, 0)),
        ("2", (111, 42, 311, 19, 261)),
        ("7", (222, 89, 611, 38, 494)),
    ],
)
def test_the_demo_cohorts(pathsweep, shared_data, tmp_path, category, expected):
    folders = ["--mimic", shared_data / "mimic-iv-demo", "--gem", shared_data / "gem"]
    folders += ["--ccs", shared_data / "ccs", "--out", tmp_path]
    pathsweep("cohort", *folders, "--category", category, status=0 if expected[3] else 2)
    _, qualifying, mapped, kept = read_rows(tmp_path / "private" / "attrition.csv")
    found = [qualifying["admissions"], qualifying["patients"], mapped["events"]]
    assert tuple(map(int, [*found, kept["patients"], kept["events"]])) == expected
    events = read_rows(tmp_path / "private" / "events.csv")
    assert (len({event["patient"] for event in events}), len(events)) == expected[3:]
    unmapped = read_rows(tmp_path / "private" / "unmapped.csv")
    for kind, rows in ("diagnosis", 17), ("procedure", 11):
        assert sum(int(code["rows"]) for code in unmapped if code["kind"] == kind) == rows
