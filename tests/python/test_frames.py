"""A frame of any library and any column types gives the result of the same rows in a file."""

import decimal

import numpy as np
import pandas as pd
import pathsweep as ps
import polars as pl
import pyarrow as pa
import pytest
from pathsweep import frames


@pytest.fixture(scope="module")
def expected(command, events_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    command("infer", events_file, "--out", folder)
    return [pd.read_csv(folder / "private" / name) for name in ("labels.csv", "edges.csv")]


def in_pieces(frame):
    table = pa.Table.from_pandas(frame, preserve_index=False)
    return pa.Table.from_batches(table.to_batches(700))


def with_mixed_cells(frame):
    """As from a spreadsheet: numbers among text, and dates among their spellings."""
    odd = np.arange(len(frame)) % 2 == 1
    return frame.assign(
        patient=frame["patient"].astype(object).where(odd, frame["patient"].astype(str)),
        time=frame["time"].dt.date.where(odd, frame["time"].dt.strftime("%Y-%m-%d")),
    )


def with_unused_columns(frame):
    cells = [[1, 2], {"a": 1}, object(), None, b"\xff", decimal.Decimal(1)]
    extra = {
        "notes": [cells[row % len(cells)] for row in range(len(frame))],
        "wave": 1j,
        "nothing": None,
        "band": pd.cut(frame["patient"], 3),
        "wait": pd.Timedelta(1, "D"),
        "sparse": pd.arrays.SparseArray(np.zeros(len(frame))),
    }
    return frame.assign(**extra).rename(columns={"wave": 7})


FORMS = {
    "pandas": lambda frame: frame,
    "objects": lambda frame: frame.astype(object),
    "categories": lambda frame: frame.astype("category"),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: in_pieces(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "float-ids": lambda frame: frame.astype({"patient": float}),
    "dates": lambda frame: frame.assign(time=frame["time"].dt.date),
    "periods": lambda frame: frame.assign(time=frame["time"].dt.to_period("D")),
    "zoned": lambda frame: frame.assign(time=frame["time"].dt.tz_localize("UTC")),
    "indexed": lambda frame: frame.set_index(["patient", "time"]),
    "mixed": with_mixed_cells,
    "unused": with_unused_columns,
    "arrow": in_pieces,
    "stream": lambda frame: in_pieces(frame).to_reader(),
    "polars": pl.from_pandas,
    "polars-typed": lambda frame: pl.from_pandas(frame).cast(
        {"code": pl.Categorical, "time": pl.Date}
    ),
    "polars-lazy": lambda frame: pl.from_pandas(frame).lazy(),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_a_frame_changes_nothing(form, treatments, expected, monkeypatch):
    monkeypatch.setattr(frames, "BATCH_ROWS", 1000)
    result = ps.infer(FORMS[form](treatments))
    labels, edges = expected
    assert result.labels.tolist() == labels["stage"].tolist()
    pd.testing.assert_frame_equal(result.edges, edges)


def test_labels_line_up_with_the_frame_around_rows_that_are_left_out(treatments):
    frame = treatments.copy()
    dropped = frame.index[[0, 5, -1]]
    frame.loc[dropped, "time"] = pd.NaT
    before = frame.copy()
    result = ps.infer(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert result.labels.index.equals(frame.index)
    assert set(frame.index[result.labels.isna()]) == set(dropped)
    pd.testing.assert_series_equal(result.labels.dropna(), ps.infer(frame.dropna()).labels)
    assert any("3 rows left out" in note for note in result.notes)
    assert result.table("labels")["patient"].tolist() == frame.dropna()["patient"].tolist()


def test_every_command_takes_a_frame(treatments, events_file, command):
    assert ps.inspect(treatments).text == command("inspect", events_file).stdout
    fitted = ps.infer(treatments)
    pd.testing.assert_series_equal(ps.label(fitted, treatments).labels, fitted.labels)
    pd.testing.assert_frame_equal(
        ps.automaton(treatments, stages_from=fitted).transitions,
        ps.automaton(events_file, stages_from=ps.infer(events_file)).transitions,
    )


def test_an_option_takes_a_frame_in_place_of_a_file(treatments, root):
    path = root / "examples" / "breast-cancer" / "kinds.csv"
    expected = ps.automaton(treatments, mapping=path).transitions
    assert "Surgery" in set(expected["symbol"])
    for mapping in pd.read_csv(path), pl.read_csv(path):
        pd.testing.assert_frame_equal(
            ps.automaton(treatments, mapping=mapping).transitions, expected
        )


def test_pins_and_names_can_be_dicts(treatments, events_file, command, tmp_path):
    (tmp_path / "pin.csv").write_text("code,stage\nPaclitaxel,Taxane\n")
    (tmp_path / "names.csv").write_text("stage,name\n1,Early\n2,Early\nTaxane,Late\n")
    files = [f"--{name}={tmp_path / name}.csv" for name in ("pin", "names")]
    command("infer", events_file, *files, "--out", tmp_path / "out")
    names = {1: "Early", 2: "Early", "Taxane": "Late"}
    result = ps.infer(treatments, pin={"Paclitaxel": "Taxane"}, names=names)
    pd.testing.assert_frame_equal(result.stages, ps.load(tmp_path / "out").stages)
    assert {"Early", "Late"} <= set(result.stages["name"])
    renamed = ps.label(result, treatments, names={"Early": "First"})
    assert renamed.stages["name"][0] == "First"


def test_examples_follow_the_frames_index(treatments, events_file, command, tmp_path):
    early = treatments["code"].isin(["Mammogram", "Breast ultrasound", "Core biopsy"])
    known = early.map({True: "work-up", False: "treatment"}).where(treatments["patient"] % 9 == 0)
    rows = pd.DataFrame({"row": np.arange(len(known)) + 1, "stage": known.array})
    rows.to_csv(tmp_path / "examples.csv", index=False)
    command(
        "infer", events_file, "--examples", tmp_path / "examples.csv", "--out", tmp_path / "out"
    )
    expected = ps.load(tmp_path / "out")
    assert expected.stages["name"].tolist() == ["work-up", "treatment"]

    # The frame is shuffled, so its index is not its rows' positions.
    repeating = treatments.set_axis([0] * len(treatments))
    for events, examples in (
        (treatments, known.dropna().sort_index()),
        (treatments, known.dropna().to_dict()),
        (treatments, rows),
        (repeating, known.set_axis(repeating.index)),
        (pl.from_pandas(treatments), known.reset_index(drop=True)),
    ):
        found = ps.infer(events, examples=examples)
        # A frame's integer ids stay integers, while a file's are text.
        labels = found.table("labels").astype({"patient": str})
        pd.testing.assert_frame_equal(labels, expected.table("labels"))

    for events, examples, message in (
        (treatments, {-5: "work-up"}, "index has no -5"),
        (repeating, {0: "work-up"}, "repeats itself"),
        (events_file, {"first": "work-up"}, "not whole numbers"),
        (treatments, known.tolist(), "a list cannot stand for a file"),
        (treatments, pl.Series(["work-up"]), "a Series cannot stand for a file"),
    ):
        with pytest.raises(ps.InputError, match=message):
            ps.infer(events, examples=examples)


def test_bad_frames_are_refused_with_the_cause(treatments):
    with pytest.raises(ps.InputError, match="drug"):
        ps.infer(treatments, code="drug")
    with pytest.raises(ps.InputError, match="no events"):
        ps.infer(treatments[:0])
    with pytest.raises(ps.InputError, match="code"):
        ps.infer(pd.concat([treatments, treatments["code"]], axis="columns"))
    for column in treatments["code"], pl.from_pandas(treatments)["code"]:
        with pytest.raises(ps.InputError):
            ps.infer(column)

    def failing():
        yield from in_pieces(treatments).to_batches()
        raise OSError("the database went away")

    with pytest.raises((ps.InputError, ps.WorkFailed), match="the database went away"):
        ps.infer(pa.RecordBatchReader.from_batches(in_pieces(treatments).schema, failing()))


def test_a_study_on_frames_is_the_study_of_the_files(root, command, tmp_path):
    folder = root / "examples" / "breast-cancer"
    command("infer", folder / "study.toml", "--window=0,900", "--out", tmp_path)
    expected = ps.load(tmp_path)
    events, patients, kinds = (
        pd.read_csv(folder / f"{name}.csv", dtype={"Record no": str})
        for name in ("treatments", "patients", "kinds")
    )
    columns = {"patient": "Record no", "time": "Given", "end": "Until", "code": "Treatment"}
    result = ps.infer(
        events,
        **columns,
        patient_table=patients,
        mapping=kinds,
        index="Core biopsy",
        window=(0, 900),
        method="codes",
        by="hospital",
        between=("Core biopsy", "Surgery"),
        outcome_time="last_seen",
        outcome_status="status",
        at=[1826],
    )
    for name in ("paths", "stays", "patients", "between", "comparison", "outcomes", "labels"):
        assert len(result.table(name)) > 0
        pd.testing.assert_frame_equal(result.table(name), expected.table(name))
    assert result.stays["start"].dtype.kind == "M"
    pd.testing.assert_frame_equal(
        ps.infer(folder / "study.toml", window=(0, 900)).paths, expected.paths
    )
