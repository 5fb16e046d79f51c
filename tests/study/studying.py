"""What the tests of studies share."""

import csv
import random


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def save(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def only(rows, **cells):
    (row,) = (row for row in rows if all(row[name] == str(cell) for name, cell in cells.items()))
    return row


def numbers(row, names):
    return [float(row[name]) for name in names.split()]


def survivors_only(patients, seed):
    """Death is independent of all else. Half of those alive on day 100 change treatment."""
    draw = random.Random(seed)
    rows = []
    for patient in range(patients):
        death, treated = round(draw.expovariate(1 / 400)) + 1, draw.random() < 0.5
        for time in range(0, min(death, 601), 20):
            kind = "late" if treated and time >= 100 else "early"
            rows.append((f"p{patient}", time, f"{kind}{draw.randrange(3)}"))
        if death <= 600:
            rows.append((f"p{patient}", death, "DEATH"))
    return rows
