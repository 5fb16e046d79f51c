"""pathsweep-figures: its files, and the numbers that its figures show."""

import io
import os
import re
import shutil
import stat
import sys
from itertools import groupby
from xml.etree import ElementTree

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pathsweep import MissingData, load
from pathsweep.__main__ import main
from pathsweep.figures import (
    KINDS,
    codes,
    encodings,
    frequencies,
    graphs,
    landscape,
    layout,
    modalities,
    moves,
    ranks,
    scores,
    transitions,
)
from pathsweep.figures import (
    records as along_records,
)
from pathsweep.figures.selection import select
from scipy import stats

# UMAP takes far longer to compile than to run uncompiled on a few events.
os.environ["NUMBA_DISABLE_JIT"] = "1"

LABEL = r"_a $\x^$ <b>&"
GRID = """
data = { patients = 40, graph = "paper" }
run.stage_count = "given"
method = [{ name = "hmm" }, { name = "random" }, { name = "w2v" }]
sweep = { "data.vertices" = [5, 3], "data.zipf" = [1.5, 3], seed = [1, 2] }
"""


@pytest.fixture(scope="module")
def records(pathsweep, tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    pathsweep("generate", "--out", folder, "--set", "data.patients=40")
    return folder / "events.csv"


@pytest.fixture(scope="module")
def grid(make_store, records):
    return make_store(f"{GRID}reference = {{ source = 'table', path = '{records}' }}")


def run(*arguments):
    return main([str(word) for word in arguments])


def selection_of(store, where=(), by=()):
    return select(load(store), where, list(by), [], 8)


def texts(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


def test_one_command_draws_every_kind(sample_store, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(encodings, "MOST_EVENTS", 20)
    monkeypatch.setattr(encodings, "EPOCHS", 20)
    assert run(sample_store, "--out", tmp_path, "--format", "svg") == 0
    assert capsys.readouterr().out.split() == [str(tmp_path / f"{kind}.svg") for kind in KINDS]
    expected = {
        "graphs": "hmm, zipf 3",
        "moves": "From stage",
        "codes": "Stage 0: ",
        "scores": "Zipf exponent",
        "records": "Record ",
        "modalities": "other",
        "overview": "Inferred pathway",
        "transitions": "Moves between stages",
        "ranks": "Mean rank by AMI on 2 of 2 datasets",
        "losses": "Training step",
        "criteria": "Silhouette",
        "frequencies": "Rank of the code",
        "landscape": "Closeness + separation",
        "encodings": "True stage",
    }
    for kind in KINDS:
        shown = " ".join(texts(tmp_path / f"{kind}.svg"))
        assert expected[kind] in shown and "$" not in shown
        page = (tmp_path / f"{kind}.svg").read_text()
        assert 'width="252pt"' in page  # 3.5 inches
        assert min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", page))) >= 7
    assert "less than the published budget: defrag" in " ".join(texts(tmp_path / "scores.svg"))


@pytest.mark.parametrize(("extension", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_formats(tmp_path, extension, start):
    assert run("--figure", "landscape", "--out", tmp_path, "--format", extension) == 0
    assert (tmp_path / f"landscape.{extension}").read_bytes().startswith(start)


def test_real_records_are_private_and_labels_stay_text(make_store, records, tmp_path, capsys):
    store = make_store(
        f"data = {{ source = 'table', path = '{records}' }}\nsweep.seed = [1, 2]\n"
        f"method = [{{ name = 'hmm', label = '{LABEL}' }}, {{ name = 'lda' }}]"
    )
    figures = [f"--figure={kind}" for kind in ("scores", "graphs", "encodings")]
    assert run(store, "--out", tmp_path, "--format", "svg", *figures) == 2
    assert "no encodings figure" in capsys.readouterr().err
    private = tmp_path / "private"
    assert list(tmp_path.iterdir()) == [private]
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (private, *private.iterdir())]
    assert modes == [0o700, 0o600, 0o600]
    assert texts(private / "scores.svg").count(LABEL) == 3  # two ticks and the legend
    assert f"{LABEL}, seed 2" in texts(private / "graphs.svg")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--where", "data.zipf=7"], "its values include 1.5, 3"),
        (["--where", "data.zipf=high"], "no task has data.zipf=high"),
        (["--where", "data.zipf"], "write KEY=VALUE"),
        (["--by", "zipf"], "there is no column 'zipf'"),
        (["--score", "method"], "is text"),
        (["--where", "method=hmm", "--figure", "ranks"], "needs two methods"),
        (["absent.h5"], "cannot read this file"),
    ],
)
def test_bad_input(grid, tmp_path, capsys, options, message):
    assert run(grid, "--out", tmp_path / "out", *options) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_automata_have_scores_but_no_pathway(make_store, grid):
    automata = make_store(
        'data = { source = "encounters", patients = 50 }\nmethod.name = "automaton"\n'
        'sweep."method.k" = [1, 2]'
    )
    titles = [axes.get_title() for axes in scores.draw(selection_of(automata)).axes]
    assert titles == ["Coverage: higher is better", "Held-out acceptance: higher is better"]
    assert len(graphs.draw(selection_of([automata, grid], by=["method"])).axes) == 2 * 3


def test_a_missing_extra_is_named(sample_store, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "umap", None)
    assert run(sample_store, "--out", tmp_path, "--figure", "encodings") == 1
    assert "[umap] extra" in capsys.readouterr().err


def test_scores_are_those_of_the_table(grid, pathsweep):
    printed = pathsweep("table", grid, "--by", "data.vertices", "--format", "csv").stdout
    table = pd.read_csv(io.StringIO(printed)).sort_values("data.vertices")
    figure = scores.draw(selection_of(grid))
    for score, axes in zip(("ami", "ged_norm", "wlgk"), figure.axes[:3], strict=True):
        assert [tick.get_text() for tick in axes.get_xticklabels()] == ["3", "5"]
        methods = [text.get_text() for text in figure.legends[0].texts]
        for method, line, bars in zip(methods, axes.lines, axes.collections, strict=True):
            rows = table[table["method"] == method]
            assert list(line.get_ydata()) == pytest.approx(rows[score].tolist(), abs=1e-4)
            halves = [(top[1] - bottom[1]) / 2 for bottom, top in bars.get_segments()]
            assert halves == pytest.approx(rows[f"{score}_sd"].tolist(), abs=1e-4)


def test_tasks_without_a_result_are_noted_and_their_datasets_not_ranked(grid, tmp_path):
    with h5py.File(store := shutil.copy(grid, tmp_path / "copy.h5"), "r+") as file:
        del file["tasks/status"]
        file["tasks/status"] = ["failed"] + ["done"] * 23
    figure = ranks.draw(selection_of(store))
    assert "on 7 of 8 datasets" in figure.axes[0].get_title()
    assert "1 failed of 24 tasks" in " ".join(figure.texts[0].get_text().split())
    for axes in figure.axes[:2]:  # higher is better for AMI, and lower for GED
        assert axes.texts[-1].get_text().endswith("random")


def test_examples_differ_only_in_what_was_asked(grid):
    selection = selection_of(grid, ["method=hmm", "method=w2v"], ["data.zipf"])
    examples, notes = selection.examples(selection.tasks)
    assert [title for title, _ in examples] == ["hmm, zipf 1.5", "hmm, zipf 3"]
    assert notes == ["2 of 16 tasks, all with vertices 5, seed 1."]


def test_marked_edges_give_the_stored_edge_f1(grid):
    sweep = load(grid)
    for index in sweep.tasks.query("method != 'random'").index:
        truth, inferred = graphs.drawings("", sweep.task(index))
        both = sum(look == "edge" for look, _ in inferred.edges.values())
        assert both == sum(look == "edge" for look, _ in truth.edges.values())
        f1 = 2 * both / (len(truth.edges) + len(inferred.edges))
        assert f1 == pytest.approx(sweep.tasks["edge_f1"][index])


def test_examples_come_from_the_middle_of_the_grid(make_store):
    job = 'data.patients = 20\nmethod.name = "random"\nsweep."data.zipf" = [1, 2, 3]'
    selection = select(load(make_store(job)), [], [], [], limit=2)
    assert selection.examples(selection.tasks)[1] == ["1 of 3 tasks, all with zipf 2."]


@pytest.fixture(scope="module")
def one_table(make_store, records):
    data = f"data = {{ source = 'table', path = '{records}' }}"
    return make_store(f"{data}\nrun.held_out = 0\nmethod.name = 'segment'")


def test_codes_have_the_weights_and_entropies_of_the_report(
    pathsweep, one_table, records, tmp_path
):
    pathsweep("infer", records, "--out", tmp_path, "--min-cell", 1)
    listed = pd.read_csv(tmp_path / "codes.csv", dtype={"code": str})
    entropies = pd.read_csv(tmp_path / "stages.csv")["entropy"]
    assert len(entropies) > 1
    (axes,) = codes.draw(selection_of(one_table)).axes
    names = iter(tick.get_text() for tick in axes.get_yticklabels())
    drawn = zip(axes.texts, axes.containers, entropies, strict=True)
    for stage, (heading, bars, entropy) in enumerate(drawn, 1):
        assert float(heading.get_text().split()[-2]) == pytest.approx(entropy, abs=0.06)
        weights = listed[listed["stage"] == stage].set_index("code")["weight"]
        assert list(bars.datavalues) == pytest.approx(list(weights[: codes.MOST_CODES]), abs=0.006)
        assert weights.index[0] == [next(names) for _ in bars][0]


def test_moves_and_transitions_are_those_of_the_labels(one_table, records):
    selection = selection_of(one_table)
    task = selection.sweep.task(0)
    patients = pd.read_csv(records)["patient"].to_numpy()[task.array("input_rows") - 1]
    before, after = task.labels[:-1], task.labels[1:]
    moved = (patients[:-1] == patients[1:]) & (before != after)
    counts = np.zeros((task.row["stages"],) * 2)
    np.add.at(counts, (before[moved], after[moved]), 1)
    shown = moves.draw(selection).axes[0].images[0].get_array().filled(0)
    assert shown == pytest.approx(counts / counts.max())
    assert list(transitions.draw(selection).axes[0].lines[0].get_ydata()) == [moved.sum()]


def test_bands_spell_the_labels_of_whole_records(grid, pathsweep, tmp_path):
    selection = selection_of(grid, ["data.vertices=5", "data.zipf=3", "seed=1"])
    keys = ["patients=40", "graph=paper", "vertices=5", "zipf=3"]
    pathsweep("generate", "--out", tmp_path, *(f"--set=data.{key}" for key in keys))
    patients = pd.factorize(pd.read_csv(tmp_path / "events.csv")["patient"])[0]
    tasks = [selection.sweep.task(index) for index in selection.tasks.index]
    panels = along_records.draw(selection).axes
    assert len(panels) == 4
    for axes in panels:
        own = patients == int(axes.get_title().split()[1]) - 1
        for band, labels in zip(
            axes.collections, [tasks[0].true_labels, *(t.labels for t in tasks)], strict=True
        ):
            widths = [int(np.ptp(path.vertices[:, 0])) for path in band.get_paths()]
            assert widths == [len(list(run)) for _, run in groupby(labels[own])]


def test_modalities_follow_each_events_code(sample_store, pathsweep, tmp_path):
    task = load(sample_store).task(0)
    keys = ["patients=12", "graph=paper", "vertices=3", "vocabulary=20", "zipf=2"]
    pathsweep("generate", "--out", tmp_path, *(f"--set=data.{key}" for key in keys))
    written = pd.read_csv(tmp_path / "events.csv", dtype=str)["code"]
    patterns = modalities.patterns_of([f"first=^{written[0]}$"], task)
    found = modalities.modality_of_events(task, list(patterns.values()))
    assert list(found == 0) == list(written == written[0])
    assert run(sample_store, "--out", tmp_path, "--figure=modalities", "--modality=a=none") == 2


def test_seeds_on_one_file_are_one_dataset_to_rank(make_store, records):
    store = make_store(
        f"data = {{ source = 'table', path = '{records}' }}\nsweep.seed = [1, 2, 3]\n"
        "method = [{ name = 'random' }, { name = 'lda' }]"
    )
    with pytest.raises(MissingData, match="two datasets"):
        ranks.draw(selection_of(store))


def test_stages_never_share_a_place():
    for seed in range(30):
        graph = nx.gnp_random_graph(1 + seed % 12, 0.25, seed=seed, directed=True)
        places = layout.layered(graph)
        assert set(places) == set(graph)
        every = np.array([*places.values(), *layout.below(places.values(), seed)])
        gaps = np.abs(every[:, None] - every)[np.triu_indices(len(every), 1)]
        assert (gaps > 2 * layout.RADIUS).all()


def test_frequencies_show_the_closest_datasets(grid):
    selection = selection_of(grid)
    *curves, reference = frequencies.draw(selection).axes[1].lines
    closest = selection.tasks.groupby("data.vertices", sort=False)["kl"].idxmin()
    for curve, task in zip(curves, map(selection.sweep.task, closest), strict=True):
        assert list(curve.get_ydata()) == list(task.array("code_frequencies"))
        assert list(reference.get_ydata()) == list(task.array("reference_frequencies"))


def test_ranking_agrees_with_scipy_and_nemenyis_table():
    table = pd.DataFrame(np.random.default_rng(1).integers(0, 4, (14, 4)) + [0, 1, 2, 3])
    ranking = ranks.rank(table, ascending=False)
    assert ranking.p_value == pytest.approx(stats.friedmanchisquare(*table.to_numpy().T).pvalue)
    assert ranking.critical_difference == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)
    assert ranking.means.index[0] == 3
    assert ranks.rank(table * 0, ascending=False).p_value == 1


def test_cliques():
    means = pd.Series([1.0, 1.5, 2.2, 2.3, 5.0])
    assert ranks.Ranking(means, 9, 0.01, 1.0).cliques() == [(0, 1), (1, 3)]
    assert ranks.Ranking(means, 9, 0.2, 1.0).cliques() == [(0, 4)]


def test_landscape_is_the_papers_formula():
    found = landscape.loss(np.array([2.0, 5.0]), np.array([4.0, 25.0]))
    assert found == pytest.approx([2 / 4 + 1 - np.tanh(0.1), 5 / 10 + 1 - np.tanh(1)])
