"""Small invented inputs, under the names that the manual gives them."""

import csv
import sys
from datetime import date, timedelta

from manual import ROOT

sys.path.append(str(ROOT / "tests" / "mimic"))

from test_cohort import write_ccs, write_mimic_iv, write_table  # noqa: E402

# One table serves every page, by holding each column under all of its names.
NAMES = (
    ("patient", "Member", "Case ID"),
    ("time", "Date", "Service Date", "Timestamp"),
    ("code", "Procedure", "Activity"),
)
FIRST_DAY = date(2019, 1, 13)


def draw_events(pathsweep, folder):
    """(patient's number, date, code), from one pathway."""
    settings = ["--set=data.patients=150", "--set=data.vertices=3", "--set=data.vocabulary=20"]
    pathsweep("generate", "--out", folder, *settings)
    with open(folder / "events.csv") as file:
        rows = list(csv.DictReader(file))
    patients, codes = (sorted({row[column] for row in rows}) for column in ("patient", "code"))
    return [
        (
            1000 + patients.index(row["patient"]),
            FIRST_DAY + timedelta(float(row["time"])),
            f"{codes.index(row['code']):04}",
        )
        for row in rows
    ]


def write_events(path, events):
    header = ",".join(name for names in NAMES for name in names)
    rows = [[cell for cell, names in zip(e, NAMES, strict=True) for _ in names] for e in events]
    write_table(path, header, rows)


def write_mimic(folder, events):
    """Each patient has one admission, for breast cancer."""
    patients = sorted({patient for patient, _, _ in events})
    write_mimic_iv(
        folder / "mimiciv" / "2.2",
        admissions=[(patient, patient, FIRST_DAY) for patient in patients],
        diagnoses=[(patient, patient, 1, "C50011", 10) for patient in patients],
        procedures=[(p, p, row, day, code, 9) for row, (p, day, code) in enumerate(events, 1)],
    )
    for name, row in ("icd10cm", ("C50011", "1740")), ("icd10pcs", ("3E03317", "0001")):
        path = folder / "gem" / f"{name}toicd9gem.csv"
        write_table(path, "icd10cm,icd9cm,no_map", [(*row, 0)])
    diagnoses = [("1740", "2", "Growths", "2.5", "Of the breast")]
    procedures = [(code, "1", "All", "1.1", "Some") for code in sorted({e[2] for e in events})]
    write_ccs(folder / "ccs" / "ccs_multi_dx_tool_2015.csv", diagnoses, 4)
    write_ccs(folder / "ccs" / "ccs_multi_pr_tool_2015.csv", procedures, 3)


def write_records(folder, events):
    for name in ("events.csv", "claims.csv"):
        write_events(folder / name, events)
    write_events(folder / "new-events.csv", [event for event in events if event[0] % 2])
    write_mimic(folder, events)
    marked = [
        (*event, "early" if event[1] < FIRST_DAY + timedelta(3) else "late") for event in events
    ]
    write_table(folder / "data" / "labelled" / "ward.csv", "patient,time,code,stage", marked)
