"""Writes the invented extract of the worked study: python invent.py [FOLDER].

No patient here is real, and no figure is a medical fact. The order of treatments follows the
usual care of early breast cancer, and the two hospitals differ in ways that the study can find.
"""

import csv
import math
import random
import sys
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

PATIENTS = 800
FIRST_DIAGNOSIS = date(2015, 1, 1)
EXTRACTED = date(2023, 12, 31)
YEAR = 365

KINDS = {
    "Work-up": ["Mammogram", "Breast ultrasound", "Core biopsy", "Breast MRI"],
    "Surgery": ["Lumpectomy", "Mastectomy", "Sentinel node biopsy", "Wound check"],
    "Chemotherapy": ["Doxorubicin", "Cyclophosphamide", "Paclitaxel"],
    "Radiotherapy": ["Planning CT", "Breast irradiation", "Boost irradiation"],
    "Endocrine therapy": ["Tamoxifen", "Letrozole"],
}


@dataclass
class Course:
    """Treatments as (first day, last day, name), and the day that care has reached."""

    day: int
    events: list[tuple[int, int, str]] = field(default_factory=list)

    def give(self, *names: str, lasting: int = 0, then_wait: int = 0) -> None:
        self.events += [(self.day, self.day + lasting, name) for name in names]
        self.day += lasting + then_wait


def work_up(course: Course, draw: random.Random) -> None:
    course.give("Mammogram", then_wait=draw.randint(0, 7))
    if draw.random() < 0.8:
        course.give("Breast ultrasound", then_wait=draw.randint(0, 7))
    course.give("Core biopsy", then_wait=draw.randint(5, 12))
    if draw.random() < 0.4:
        course.give("Breast MRI", then_wait=draw.randint(2, 8))


def surgery(course: Course, draw: random.Random, operation: str) -> None:
    nodes = ["Sentinel node biopsy"] if draw.random() < 0.85 else []
    stay = draw.randint(0, 3) if operation == "Mastectomy" else 0
    course.give(operation, *nodes, lasting=stay, then_wait=draw.randint(5, 10))
    for _ in range(draw.randint(1, 2)):
        course.give("Wound check", then_wait=draw.randint(6, 10))
    course.day += draw.randint(10, 25)


def chemotherapy(course: Course, draw: random.Random) -> None:
    for drugs in [("Doxorubicin", "Cyclophosphamide")] * 4 + [("Paclitaxel",)] * 4:
        course.give(*drugs, then_wait=21 + draw.choice([0, 0, 0, 7]))
        if draw.random() < 0.03:  # stopped for side effects
            break
    course.day += draw.randint(5, 15)


def radiotherapy(course: Course, draw: random.Random, boost: bool) -> None:
    course.give("Planning CT", then_wait=draw.randint(7, 14))
    for _ in range(3):
        course.give("Breast irradiation", lasting=4, then_wait=3)
    if boost:
        course.give("Boost irradiation", lasting=4)
    course.day += draw.randint(7, 28)


def endocrine_therapy(course: Course, draw: random.Random, age: int) -> None:
    drug = "Tamoxifen" if age < 52 else "Letrozole"
    for _ in range(draw.randint(3, 6)):
        course.give(drug, lasting=180, then_wait=draw.randint(1, 14))
        if draw.random() < 0.06:  # changed for side effects
            drug = "Tamoxifen" if drug == "Letrozole" else "Letrozole"


def treat(draw: random.Random, hospital: str, subtype: str, age: int) -> Course:
    """Riverside gives chemotherapy before surgery more often, and Hillcrest has longer waits."""
    course = Course(day=draw.randrange(6 * YEAR))
    work_up(course, draw)
    course.day += draw.randint(7, 21) + (draw.randint(7, 21) if hospital == "Hillcrest" else 0)
    has_chemotherapy = draw.random() < (0.3 if subtype == "ER positive" else 0.9) and age < 78
    comes_first = has_chemotherapy and draw.random() < (0.45 if hospital == "Riverside" else 0.1)
    if comes_first:
        chemotherapy(course, draw)
    conserves = draw.random() < (0.72 if hospital == "Riverside" else 0.5)
    surgery(course, draw, "Lumpectomy" if conserves else "Mastectomy")
    if has_chemotherapy and not comes_first:
        chemotherapy(course, draw)
    if draw.random() < (0.95 if conserves else 0.25):
        radiotherapy(course, draw, boost=conserves and draw.random() < 0.5)
    if subtype == "ER positive" and draw.random() < 0.93:
        endocrine_therapy(course, draw, age)
    return course


def follow_up(draw: random.Random, start: int, subtype: str, age: int) -> tuple[int, int]:
    """The last day, and its status: 0 alive and well, 1 recurrence, 2 death from another cause."""
    recurrences_a_year = 0.02 if subtype == "ER positive" else 0.07
    deaths_a_year = 0.008 * math.exp((age - 60) / 11)
    ends = [
        (min(start + 90 + draw.expovariate(0.02 / YEAR), (EXTRACTED - FIRST_DIAGNOSIS).days), 0),
        (start + 180 + draw.expovariate(recurrences_a_year / YEAR), 1),
        (start + 60 + draw.expovariate(deaths_a_year / YEAR), 2),
    ]
    day, status = min(ends)
    return int(day), status


def written(day: int) -> str:
    return f"{FIRST_DIAGNOSIS + timedelta(day):%d/%m/%Y}"


def spoil(row: list[str], draw: random.Random) -> list[str]:
    """The flaws of a real extract: names in several spellings, ids lost, a placeholder date."""
    patient, start, end, name = row
    chance = draw.random()
    if chance < 0.04:
        name = name.upper()
    elif chance < 0.06:
        name = name.lower() + " "
    elif chance < 0.061:
        patient = ""
    elif chance < 0.062:
        start, end = "01/01/1900", ""
    return [patient, start, end, name]


def write(path: Path, header: list[str], rows: list[list[str]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main(folder: Path) -> None:
    draw = random.Random(1)
    treatments, patients = [], []
    for number in range(1, PATIENTS + 1):
        patient = f"{number:05}"
        hospital = draw.choice(["Hillcrest", "Riverside"])
        subtype = "ER positive" if draw.random() < 0.75 else "ER negative"
        age = round(draw.triangular(30, 90, 62))
        events = treat(draw, hospital, subtype, age).events
        last, status = follow_up(draw, events[0][0], subtype, age)
        patients.append([patient, hospital, subtype, str(age), written(last), str(status)])
        treatments += [
            spoil([patient, written(start), written(min(end, last)), name], draw)
            for start, end, name in events
            if start <= last
        ]
    write(folder / "treatments.csv", ["Record no", "Given", "Until", "Treatment"], treatments)
    columns = ["Record no", "hospital", "subtype", "age", "last_seen", "status"]
    write(folder / "patients.csv", columns, patients)
    kinds = [[name, kind] for kind, names in KINDS.items() for name in names]
    write(folder / "kinds.csv", ["code", "symbol"], kinds)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
