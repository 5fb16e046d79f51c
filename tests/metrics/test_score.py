"""The score command, beside scikit-learn and networkx, and on files as users give them."""

import csv
import json
from collections import Counter
from itertools import groupby

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix


def write_csv(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


@pytest.fixture
def score(pathsweep, tmp_path):
    """Stages are a list in row order, or (row, stage) pairs."""

    def numbered(stages):
        return stages if len(stages) and isinstance(stages[0], tuple) else enumerate(stages, 1)

    def run(truth, stages, true_edges=(), edges=(), status=0):
        write_csv(tmp_path / "truth.csv", ["row", "stage"], numbered(truth))
        write_csv(tmp_path / "truth_edges.csv", ["from", "to"], true_edges)
        write_csv(tmp_path / "private" / "labels.csv", ["row", "stage"], numbered(stages))
        write_csv(tmp_path / "edges.csv", ["from", "to"], edges)
        result = pathsweep("score", tmp_path, tmp_path, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return run


def colours(graph):
    first = {v: (graph.in_degree(v), graph.out_degree(v)) for v in graph}
    second = [
        (first[v], *(tuple(sorted(first[u] for u in side[v])) for side in (graph.pred, graph.succ)))
        for v in graph
    ]
    return Counter([*first.values(), *second])


def cosine(first, second):
    def dot(a, b):
        return sum(a[key] * b[key] for key in a)

    return dot(first, second) / np.sqrt(dot(first, first) * dot(second, second))


@pytest.mark.parametrize(
    ("events", "true_count", "count"), [(5, 2, 3), (40, 30, 35), (3000, 6, 9), (150_000, 9, 40)]
)
def test_ami_matches_scikit_learn(score, events, true_count, count):
    random = np.random.default_rng(events)
    truth = random.zipf(1.5, events) % true_count
    stages = np.where(random.random(events) < 0.6, truth, random.integers(count, size=events))
    expected = adjusted_mutual_info_score(truth, stages)
    assert score(truth, stages)["ami"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_graph_scores_match_networkx_and_plain_versions(score, seed):
    random = np.random.default_rng(seed)
    real = nx.gnp_random_graph(3 + seed % 3, 0.5, seed, directed=True)
    found = nx.gnp_random_graph(3 + seed % 4, 0.35, seed + 100, directed=True)
    shares = random.dirichlet(np.full(len(real) * len(found), 3.0))
    truth, stages = np.divmod(random.choice(len(shares), 20_000, p=shares), len(found))
    match = dict(np.transpose(linear_sum_assignment(-contingency_matrix(truth, stages))))
    shared = sum(found.has_edge(match.get(a), match.get(b)) for a, b in real.edges)

    scores = score(truth, stages, real.edges, found.edges)
    assert scores["ged_is_exact"] is True
    assert scores["ged"] == nx.graph_edit_distance(real, found)
    assert scores["ged_norm"] == scores["ged"] / len(real)
    assert scores["wlgk"] == pytest.approx(cosine(colours(real), colours(found)))
    assert scores["edge_f1"] == pytest.approx(2 * shared / (real.size() + found.size()))


def segments(stages):
    runs = groupby(enumerate(stages), key=lambda pair: pair[1])
    return [(stage, {event for event, _ in run}) for stage, run in runs]


def levenshtein(first, second):
    row = list(range(len(second) + 1))
    for one in first:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(second):
            row.append(min(above[at] + (one != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


# With few records, each has more segments than the bits of one word.
@pytest.mark.parametrize("records", [60, 3, 1])
@pytest.mark.parametrize("seed", range(8))
def test_matched_scores_match_plain_versions(pathsweep, tmp_path, seed, records):
    random = np.random.default_rng(seed)
    truth = np.repeat(random.integers(4, size=300), random.integers(1, 7, size=300))
    count = 3 + seed % 4
    shifted = random.permutation(6)[np.roll(truth, seed % 2)] % count
    found = np.where(
        random.random(len(truth)) < 0.85, shifted, random.integers(count, size=len(truth))
    )
    patients = np.sort(random.integers(records, size=len(truth)))
    rows, columns = linear_sum_assignment(-contingency_matrix(truth, found))
    match = dict(zip(columns, rows, strict=True))
    renamed = np.array([match.get(stage, 10 + stage) for stage in found])
    hits, total, edits = 0, 0, []
    for patient in set(patients):
        real, ours = (segments(side[patients == patient]) for side in (truth, renamed))
        total += len(real) + len(ours)
        names = [tuple(stage for stage, _ in side) for side in (real, ours)]
        edits.append(1 - levenshtein(*names) / max(len(real), len(ours)))
        for stage, events in ours:
            hit = [
                s for s in real if s[0] == stage and len(s[1] & events) / len(s[1] | events) >= 0.5
            ]
            hits += bool(hit)
            real = [segment for segment in real if segment not in hit[:1]]

    # Odd seeds shuffle the file, whose order only its times then give.
    order = random.permutation(len(truth)) if seed % 2 else np.arange(len(truth))
    if seed % 2:
        events = [(patients[event], event, "x") for event in order]
        write_csv(tmp_path / "events.csv", ["patient", "time", "code"], events)
    write_csv(tmp_path / "truth.csv", ["row", "stage"], enumerate(truth[order], 1))
    labels = [(row, patients[event], found[event]) for row, event in enumerate(order, 1)]
    write_csv(tmp_path / "private" / "labels.csv", ["row", "patient", "stage"], labels)
    write_csv(tmp_path / "edges.csv", ["from", "to"], [])
    scores = json.loads(pathsweep("score", tmp_path, tmp_path).stdout)
    assert scores["accuracy"] == pytest.approx(np.mean(renamed == truth))
    assert scores["segment_f1"] == pytest.approx(2 * hits / total)
    assert scores["edit"] == pytest.approx(np.mean(edits))


def test_a_score_that_cannot_be_had_is_null(score):
    scores = score([0, 0, 1], ["a", "b", "b"], [], [("a", "b")])
    absent = {key for key, value in scores.items() if value is None}
    assert absent == {"ged", "ged_norm", "wlgk", "edge_f1", "segment_f1", "edit"}
    assert scores["accuracy"] == pytest.approx(2 / 3)


def test_names_are_text_and_rows_match_in_any_order(score):
    stages = [(3, "NA"), (1, "01"), (4, 'a, "b"'), (2, "1")]
    edges = [("01", "1"), ("1", "NA"), ("1", "NA"), ("NA", "NA")]
    scores = score([0, 1, 2, 3], stages, [(0, 1), (1, 2)], edges)
    assert [scores[key] for key in ("ami", "ged", "wlgk", "edge_f1", "stages")] == [1, 0, 1, 1, 4]


def test_stages_without_edges_or_without_events_are_vertices(score):
    assert score([0, 0, 1], ["a", "b", "c"], [(0, 1)], [("a", "c")])["ged"] == 1
    assert score([0, 1], ["a", "b"], [(0, 1), (1, 2)], [("a", "b")])["ged"] == 2


@pytest.mark.parametrize(
    ("stages", "edges", "message"),
    [
        ([(1, "a")], [], "truth.csv:3: row 2 is not in"),
        ([(0, "a"), (1, "b")], [], "labels.csv:2: row 0 is not in"),
        ([(1, "a"), (2, "a"), (1, "b")], [], "labels.csv:4: row 1 is also on line 2"),
        ([(1, "a"), ("two", "b")], [], "labels.csv:3"),
        (["a", ""], [], "labels.csv:3: a stage's name is empty"),
        ([], [], "labels.csv: it has no rows"),
        (["0.0", "1.0"], [(0, 1)], "spell the stages alike"),
    ],
)
def test_files_that_do_not_fit_are_refused(score, stages, edges, message):
    assert message in score([0, 1], stages, [(0, 1)], edges, status=2)


def test_a_folder_without_a_result_is_refused(pathsweep, tmp_path):
    pathsweep("generate", "--out", tmp_path, "--set", "data.patients=5")
    assert "labels.csv" in pathsweep("score", tmp_path, tmp_path, status=2).stderr
