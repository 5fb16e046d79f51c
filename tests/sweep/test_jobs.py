"""From job files to stores: axes, identities, scores, and real records."""

from collections import Counter

import h5py
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score
from sweeps import COMMAND, GRID, Sweep


def test_a_store_holds_the_records_of_generate_and_scores_that_its_arrays_give(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, GRID)
    sweep.run("run.reversed_truth=true")
    data = ["--set", "data.patients=60", "--set", "data.vertices=5", "--seed", 2]
    pathsweep("generate", "--out", tmp_path, *data)
    truth = pd.read_csv(tmp_path / "truth.csv")["stage"]
    shares = pd.read_csv(tmp_path / "events.csv")["code"].value_counts(normalize=True)
    tasks = sweep.tasks()
    chosen = tasks[(tasks["data.vertices"] == 5) & (tasks["seed"] == 2)]
    assert list(chosen["method"]) == ["lda", "random"]
    for row, task in chosen.iterrows():
        assert np.array_equal(sweep.array("true_labels", row)[:, 0], truth)
        edges = pd.read_csv(tmp_path / "truth_edges.csv")
        assert np.array_equal(sweep.array("true_edges", row), edges)
        assert sweep.array("code_frequencies", row)[:, 0] == pytest.approx(shares.to_numpy())
        labels = sweep.array("labels", row)[:, 0]
        assert task["ami"] == pytest.approx(adjusted_mutual_info_score(truth, labels), abs=1e-9)
    assert tasks["reversed_wlgk"].ne(tasks["wlgk"]).any()
    with h5py.File(sweep.store) as file:
        assert file.attrs["format_version"] == 1
        assert file["job/text"].asstr()[()] == GRID
        assert {"commit", "HDF5"} <= set(file["versions"])
    assert not list(tmp_path.glob("*.journal"))


def test_only_what_changed_runs_again_and_tables_show_the_last_job(pathsweep, tmp_path):
    sweep = Sweep(pathsweep, tmp_path, GRID)
    assert "(8 ran now)" in sweep.run()
    first = sweep.scores()
    assert "(4 ran now)" in sweep.run("sweep.seed=[1, 2, 3]")
    assert "(4 ran now)" in sweep.run("method.passes=3")
    assert list(sweep.table()["tasks"]) == [4, 4]
    assert "not shown: 8" in pathsweep("table", sweep.store).stdout
    assert sorted(sweep.tasks("earlier")["seed"]) == [1, 1, 2, 2, 3, 3, 3, 3]
    plan = pathsweep("plan", sweep.job, "--out", sweep.store, "--set", "sweep.seed=[3, 4]")
    assert "4 of 8 tasks done" in plan.stdout
    sweep.job.write_text(GRID.replace('name = "lda"', 'name = "lda"\nlabel = "topics"'))
    assert "(0 ran now)" in sweep.run()
    assert list(sweep.table()["method"]) == ["topics", "random"]
    pd.testing.assert_series_equal(sweep.scores()["ami"], first["ami"])


def test_a_method_axis_multiplies_only_the_methods_that_have_its_key(pathsweep, tmp_path):
    more = '"method.passes" = [2, 3]\n[[method]]\nname = "random"\nmax_stages = 3'
    sweep = Sweep(pathsweep, tmp_path, GRID + more)
    sweep.run("data.vertices=4")
    table = sweep.table("--by", "method.passes,data.vertices").fillna(0)
    assert table.iloc[:, :4].to_numpy().tolist() == [
        ["lda", 2, 4, 2],
        ["lda", 3, 4, 2],
        ["random", 0, 4, 2],
        ["random-2", 0, 4, 2],
    ]


def test_clustering_and_graph_axes_share_one_fit(pathsweep, tmp_path):
    job = """
        data.patients = 30
        run.keep_embeddings = true
        [[method]]
        name = "command"
        command = ["./method.sh", "points"]
        dimensions = 1
        cluster = {algorithm = "kmeans", keep_search = true}
        [sweep]
        "method.cluster.count" = [2, 4]
        "graph.threshold" = [0.1, 0.9]
    """
    sweep = Sweep(pathsweep, tmp_path, job)
    sweep.run()
    tasks = sweep.tasks()
    assert len(sweep.calls()) == 1
    assert list(tasks["stages"]) == [2, 2, 4, 4]
    assert list(sweep.array("embedding", 3)[:5, 0]) == [1, 2, 3, 0, 1]
    chosen = sweep.array("search_chosen", 3) == 1
    assert sweep.array("search_ami", 3)[chosen] == pytest.approx([tasks["ami"][3]], abs=1e-6)


def test_every_distinct_problem_is_reported_before_anything_runs(pathsweep, tmp_path):
    job = GRID.replace("[3, 5]", "[3, 0]").replace("patients", "patient")
    sweep = Sweep(pathsweep, tmp_path, job + '"method.pases" = [1, 2]\n"graph.rule" = []')
    message = sweep.run("run.ranks_per_task=0", "seeds=4", status=2, ranks=2)
    for part in [
        "job.toml:3: data.patient: unknown key",
        "job.toml:11: data.vertices: 0 is not allowed",
        "did you mean method.passes?",
        "[] leaves no task",
        "run.ranks_per_task: 0 is not allowed",
        "did you mean seed?",
    ]:
        assert message.count(part) == 1, message
    assert not list(tmp_path.glob("store*"))


def test_a_grid_past_the_limit_is_refused(pathsweep, tmp_path):
    values = list(range(1, 1001))
    axes = [f"sweep.{key}={values}" for key in ("seed", "data.patients", "data.vocabulary")]
    assert "at most 1000000" in Sweep(pathsweep, tmp_path, GRID).run(*axes, status=2)


@pytest.fixture(scope="module")
def records(pathsweep, tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    pathsweep("generate", "--out", folder, "--set", "data.patients=200", "--set", "data.vertices=3")
    return folder


def test_records_without_a_truth_get_agreement_and_held_out_likelihood(
    pathsweep, tmp_path, records
):
    data = f'[data]\nsource = "table"\npath = "{records}/events.csv"\n'
    methods = '[[method]]\nname = "hmm"\n[[method]]\nname = "random"\n' + COMMAND
    sweep = Sweep(pathsweep, tmp_path, data + methods + "[sweep]\nseed = [1, 2, 3]")
    sweep.run(ranks=2)
    assert sweep.store.stat().st_mode & 0o777 == 0o600
    table = sweep.table().set_index("method")
    assert table["failed"].sum() == 0
    assert table["held_out_likelihood"]["hmm"] > table["held_out_likelihood"]["random"] + 0.3
    tasks = sweep.tasks()
    first, *others = (sweep.array("labels", row)[:, 0] for row in (0, 3, 6))
    agreement = np.mean([adjusted_mutual_info_score(first, other) for other in others])
    assert tasks["agreement"][0] == pytest.approx(agreement, abs=1e-9)
    # A command leaves no model, so it runs without the held-out patients and then with them.
    assert (
        sorted(int(events) == len(first) for _, events in sweep.calls()) == [False] * 3 + [True] * 3
    )
    written = sweep.store.stat().st_mtime_ns
    assert "(0 ran now)" in sweep.run() and sweep.store.stat().st_mtime_ns == written
    assert "(0 ran now)" in sweep.run("seed=1")
    assert sweep.tasks()["agreement"].isna().all()
    assert "needs a truth" in sweep.run("run.stage_count=given", status=2)


@pytest.mark.parametrize("seeds", [2, 20, 23])
def test_agreement_is_with_the_twenty_nearest_seeds(pathsweep, tmp_path, records, seeds):
    job = f'data = {{source = "table", path = "{records}/events.csv"}}\nmethod.name = "random"'
    sweep = Sweep(pathsweep, tmp_path, job)
    sweep.run("sweep.seed=[0, 1]")
    sweep.run(f"sweep.seed={list(range(seeds))}")
    own, *others = (sweep.array("labels", row)[:, 0] for row in range(seeds))
    nearest = others if seeds <= 21 else others[:10] + others[-10:]
    expected = np.mean([adjusted_mutual_info_score(own, other) for other in nearest])
    assert sweep.tasks()["agreement"][0] == pytest.approx(expected, abs=1e-9)


def test_a_truth_follows_its_rows_and_an_edited_file_runs_again(pathsweep, tmp_path, records):
    events, truth = (pd.read_csv(records / name) for name in ("events.csv", "truth.csv"))
    order = np.random.default_rng(1).permutation(len(events))
    events.iloc[order].to_csv(tmp_path / "events.csv", index=False)
    truth.assign(stage=truth["stage"].to_numpy()[order]).to_csv(tmp_path / "truth.csv", index=False)
    (tmp_path / "truth_edges.csv").write_text((records / "truth_edges.csv").read_text())
    job = '[data]\nsource = "table"\npath = "events.csv"\ntruth = "."\n[[method]]\nname = "hmm"'
    sweep = Sweep(pathsweep, tmp_path, "table.floors = false\n" + job)
    sweep.run("run.stage_count=given")
    assert np.array_equal(sweep.array("true_labels", 0)[:, 0], truth["stage"])
    assert np.array_equal(order[sweep.array("input_rows", 0)[:, 0] - 1], np.arange(len(order)))
    labels = sweep.array("labels", 0)[:, 0]
    names = bytes(sweep.array("code_names", 0)[:, 0].tolist()).decode().split("\0")
    counted = {(stage, names[code]): n for stage, code, n in sweep.array("stage_codes", 0)}
    assert counted == Counter(zip(labels, events["code"].astype(str), strict=True))
    within = events["patient"].eq(events["patient"].shift())[1:]
    steps = zip(labels[:-1][within], labels[1:][within], strict=True)
    moves = Counter((a, b) for a, b in steps if a != b)
    assert {(a, b): n for a, b, n in sweep.array("moves", 0)} == moves
    assert sweep.tasks()["moves"][0] == moves.total()
    events.loc[0, "code"] = "new"
    events.iloc[order].to_csv(tmp_path / "events.csv", index=False)
    assert "(1 ran now)" in sweep.run("run.stage_count=given")
    events[1:].to_csv(tmp_path / "events.csv", index=False)
    assert "belongs with data.path" in sweep.run(status=2)


def test_all_methods_get_one_edge_rule_and_the_store_names_it(pathsweep, tmp_path):
    job = 'data.patients = 200\nsweep."method.name" = ["segment", "oracle"]\nsweep.seed = [1, 2]'
    sweep = Sweep(pathsweep, tmp_path, job)
    sweep.run()
    assert set(sweep.tasks()["graph.rule"]) == {"evidence"}
    assert "(0 ran now)" in sweep.run("graph.rule=evidence")
    assert "(4 ran now)" in sweep.run("graph.rule=thresholded")
    assert set(sweep.tasks()["graph.rule"]) == {"thresholded"}


def test_a_truth_column_is_hidden_from_methods_and_brings_floors(pathsweep, tmp_path, records):
    events, truth = (pd.read_csv(records / name) for name in ("events.csv", "truth.csv"))
    marked = events.assign(Phase="phase " + truth["stage"].astype(str))
    marked.sample(frac=1, random_state=1).to_csv(tmp_path / "marked.csv", index=False)
    job = 'data = {source = "table", path = "marked.csv", truth_column = "phase"}\n[[method]]\n'
    sweep = Sweep(pathsweep, tmp_path, job + 'name = "command"\ncommand = ["./method.sh"]')
    with (tmp_path / "method.sh").open("a") as script:
        script.write('cp "$2" seen.csv')
    sweep.run()
    assert list(pd.read_csv(tmp_path / "seen.csv")) == ["row", "patient", "time", "code"]
    assert np.array_equal(sweep.array("true_labels", 0)[:, 0], truth["stage"])
    tasks = sweep.table("--tasks").set_index("method")
    assert tasks[["ged_norm", "wlgk"]].isna().all(axis=None)
    by_patient = events.groupby("patient")["code"]
    slices = 3 * (by_patient.cumcount() + 0.5) // by_patient.transform("size")
    for floor, labels in [("equal slices", slices)]:
        expected = adjusted_mutual_info_score(truth["stage"], labels)
        assert tasks["ami"][floor] == pytest.approx(expected, abs=1e-9)

    assert "methods would see" in sweep.run("data.code=Phase", status=2)
    (tmp_path / "truth_edges.csv").write_text("from,to\nphase 0,phase 1\n")
    sweep.run(f"data.truth={tmp_path}")
    assert sweep.array("true_edges", 0).tolist() == [[0, 1]]
    marked.loc[4, "Phase"] = None
    marked.to_csv(tmp_path / "marked.csv", index=False)
    assert "row 5 has no stage" in sweep.run(status=2)


def test_generated_encounters_need_no_private_store(pathsweep, tmp_path):
    job = 'data = {source = "encounters", patients = 20}\nmethod.name = "random"'
    sweep = Sweep(pathsweep, tmp_path, job)
    sweep.run(umask=0o022)
    assert sweep.store.stat().st_mode & 0o777 == 0o644


def test_divergence_from_a_reference_is_zero_only_for_its_own_records(pathsweep, tmp_path, records):
    sweep = Sweep(pathsweep, tmp_path, GRID)
    sweep.run("data.patients=200", "seed=1", f"reference.path={records}/events.csv")
    assert list(sweep.table("--tasks")["kl"] > 1e-12) == [False, False, True, True]
    assert "kl" not in set(sweep.table("--compare=lda,random")["score"])


def test_mimic_cohorts_are_an_axis(pathsweep, tmp_path, shared_data):
    job = f"""
        [data]
        source = "mimic"
        mimic = "{shared_data}/mimic-iv-demo"
        gem = "{shared_data}/gem"
        ccs = "{shared_data}/ccs"
        [[method]]
        name = "hmm"
        [sweep]
        "data.category" = ["2.5", "7"]
    """
    sweep = Sweep(pathsweep, tmp_path, job)
    sweep.run()
    assert sweep.tasks()[["patients", "events"]].to_numpy().tolist() == [[5, 69], [38, 494]]
