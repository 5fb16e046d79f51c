"""The method of the worked benchmark: a vote among the commonest codes near each event."""

import argparse
import csv
from collections import Counter
from itertools import groupby

parser = argparse.ArgumentParser()
parser.add_argument("--events")
parser.add_argument("--out")
parser.add_argument("--seed", type=int)  # this method draws no random numbers
parser.add_argument("--stages", type=int, default=4)  # passed only where the count is given
parser.add_argument("--window", type=int)  # from the job's `params`
given = parser.parse_args()

with open(given.events, encoding="utf-8", newline="") as file:
    events = list(csv.DictReader(file))

# Each of the commonest codes stands for a stage.
markers = [code for code, _ in Counter(e["code"] for e in events).most_common(given.stages)]

with open(given.out, "w", encoding="utf-8", newline="") as file:
    out = csv.writer(file)
    out.writerow(["row", "stage"])
    for _, group in groupby(events, key=lambda event: event["patient"]):
        record = list(group)
        for at, event in enumerate(record):
            nearby = [e["code"] for e in record[max(0, at - given.window) : at + given.window + 1]]
            out.writerow([event["row"], max(markers, key=nearby.count)])
