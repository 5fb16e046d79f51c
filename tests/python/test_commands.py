"""The Python functions give what the commands give: files, messages and errors."""

import inspect
import os
import pickle
import re
import signal
import stat
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pathsweep as ps
import pytest


def files_of(folder):
    """HDF5 stamps a model with the time, so its bytes differ between runs."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): (
            stat.S_IMODE(path.stat().st_mode),
            None if path.suffix == ".h5" else path.read_bytes(),
        )
        for path in paths
    }


@pytest.fixture(scope="module")
def result(events_file):
    return ps.infer(events_file)


@pytest.mark.parametrize(
    "name, options, words",
    [
        ("infer", {}, []),
        ("infer", {"stages": 3, "min_cell": 10, "seed": None}, ["--stages=3", "--min-cell=10"]),
        (
            "infer",
            {"method": "lda", "stages": 3, "method_before": 2, "set": {"checks": 1}},
            ["--method=lda", "--stages=3", "--set=method.before=2", "--set=checks=1"],
        ),
        (
            "automaton",
            {"index": ["Lumpectomy", "Mastectomy"], "classic": True, "k": 1},
            ["--index=Lumpectomy", "--index=Mastectomy", "--classic", "--k=1"],
        ),
    ],
)
def test_the_files_are_the_commands(name, options, words, events_file, command, tmp_path):
    done = command(name, events_file, "--out", tmp_path / "command", *words)
    found = getattr(ps, name)(events_file, **options)
    assert found.report(tmp_path / "report") == tmp_path / "report" / "report.html"
    getattr(ps, name)(events_file, out=tmp_path / "direct", **options)
    assert files_of(tmp_path / "report") == files_of(tmp_path / "command")
    assert files_of(tmp_path / "direct") == files_of(tmp_path / "command")
    assert done.stdout.startswith(repr(found))


def test_tables_are_exact_and_a_notebook_shows_the_shareable_copy(result, treatments):
    patients = treatments.assign(stage=result.labels.array).groupby("stage")["patient"].nunique()
    assert result.stages["patients"].tolist() == patients.tolist()
    assert result.shared.stages["patients"].tolist() != patients.tolist()
    assert result.shared.figure().svg in result._repr_html_()
    assert result.figure().svg not in result._repr_html_()
    assert {"stages", "edges", "labels"} <= set(dir(result))
    with pytest.raises(AttributeError, match="no private/stagez.csv; it has .*stages"):
        _ = result.stagez


def test_a_saved_result_loads_whole(result, events_file, tmp_path):
    result.save(tmp_path)
    (tmp_path / "mine.csv").write_text("a\n1\n")
    for copy in ps.load(tmp_path), pickle.loads(pickle.dumps(result)):
        assert copy.tables == result.tables and "mine" not in copy.shared.tables
        for name in result.tables:
            pd.testing.assert_frame_equal(copy.table(name), result.table(name))
    for model in result, ps.load(tmp_path), tmp_path, ps.load(tmp_path / "private/model.h5"):
        pd.testing.assert_series_equal(ps.label(model, events_file).labels, result.labels)


def test_a_folder_that_was_shared_has_no_exact_tables(result, tmp_path):
    result.save(tmp_path / "all")
    (tmp_path / "all" / "private").rename(tmp_path / "kept")
    (tmp_path / "all" / ".pathsweep-infer").unlink()
    loaded = ps.load(tmp_path / "all")
    pd.testing.assert_frame_equal(loaded.shared.edges, result.shared.edges)
    with pytest.raises(AttributeError, match="without its private/ folder"):
        _ = loaded.edges
    with pytest.raises(ps.StoreError, match="no report.html"):
        ps.load(tmp_path)


def test_a_report_replaces_no_file_of_the_users(result, tmp_path):
    (tmp_path / "edges.csv").write_text("mine")
    with pytest.raises(ps.InputError, match="which 'infer' did not write"):
        result.report(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["edges.csv"]


def test_ids_and_codes_stay_the_users_text(tmp_path):
    codes = ["007", "1.50", "=SUM(A1)", "NA", "-x", 'a,"b"']
    rows = [(f"{p:04}", time, code) for p in range(30) for time, code in enumerate(codes * 2)]
    path = tmp_path / "-events.csv"
    pd.DataFrame(rows, columns=["patient", "time", "code"]).to_csv(path, index=False)
    found = ps.infer(path, stages=1)
    assert set(found.codes["code"]) <= set(codes) and len(set(found.codes["code"])) >= 5
    assert found.table("labels")["patient"].iloc[0] == "0000"


@pytest.mark.parametrize(
    "options, words",
    [
        ({"code": "drug"}, ["--code=drug"]),
        ({"method": "segmnt"}, ["--method=segmnt"]),
        ({"stages": -1, "min_cell": 0}, ["--stages=-1", "--min-cell=0"]),
        ({"graph.rul": 1}, ["--set=graph.rul=1"]),
    ],
)
def test_errors_have_the_commands_message(options, words, events_file, command, tmp_path):
    refused = command("infer", events_file, "--out", tmp_path, *words, status=2)
    with pytest.raises(ps.InputError) as error:
        ps.infer(events_file, **options)
    assert refused.stderr == f"{error.value}\n"


def test_mistakes_that_only_python_allows(events_file, result):
    with pytest.raises(ps.InputError, match="did you mean min_cell"):
        ps.infer(events_file, mincell=1)
    with pytest.raises(ps.InputError, match="a dict is neither a data frame nor a path"):
        ps.infer({"patient": [1]})
    with pytest.raises(ps.InputError, match="neither True nor False"):
        ps.automaton(events_file, classic="no")
    with pytest.raises(ps.InputError, match="has no model"):
        ps.label(ps.label(result, events_file), events_file)


@pytest.mark.parametrize("name", ["infer", "label", "automaton", "inspect"])
def test_every_flag_is_a_documented_keyword(name, command):
    flags = set(re.findall(r"^  --([\w-]+)", command(name, "--help").stdout, re.MULTILINE))
    function = getattr(ps, name)
    assert len(flags) > 10
    for keyword in (flag.replace("-", "_") for flag in flags - {"help"}):
        assert keyword in inspect.signature(function).parameters
        assert re.search(rf"^    {keyword}: \S", function.__doc__, re.MULTILINE)


def test_progress_goes_where_it_is_asked_to(events_file, capfd):
    ps.infer(events_file)
    shown = capfd.readouterr()
    assert "fitting segment" in shown.err and shown.out == ""
    steps = []
    ps.infer(events_file, progress=lambda *step: steps.append((threading.get_ident(), *step)))
    ps.infer(events_file, progress=False)
    assert (threading.get_ident(), "fitting segment", 0) in steps
    assert "fitting" not in capfd.readouterr().err


def test_ctrl_c_stops_a_fit_and_leaves_nothing(events_file, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    # A fit that would take hours. The timer runs only if the fit has released the GIL.
    endless = {"method": "w2v", "stages": 2, "method_epochs": 10**6}
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ps.infer(events_file, **endless)
    assert list(tmp_path.iterdir()) == []
    assert len(ps.infer(events_file, stages=2).stages) == 2


def test_fits_on_several_threads_do_not_mix(events_file):
    def fit(stages):
        return repr(ps.infer(events_file, stages=stages, threads=1, progress=False))

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(fit, [2, 3, 4])) == [fit(2), fit(3), fit(4)]
