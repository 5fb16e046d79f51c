"""Saved models of every format open whole, and a damaged one is refused."""

import csv
import random
import shutil
from pathlib import Path

import h5py
import pytest

FORMATS = Path(__file__).parent / "formats"
NEW = FORMATS / "new.csv"


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def model(pathsweep, tmp_path_factory):
    out = tmp_path_factory.mktemp("fit")
    pathsweep("infer", FORMATS / "fit.csv", "--method", "hmm", "--stages", 3, "--out", out)
    return out / "private/model.h5"


@pytest.mark.parametrize(
    "saved", sorted(FORMATS.glob("*/*.h5")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_committed_model_labels_as_it_did(pathsweep, tmp_path, saved):
    pathsweep("label", saved, NEW, "--out", tmp_path)
    found, expected = rows(tmp_path / "private/labels.csv"), rows(saved.with_suffix(".csv"))
    for row, then in zip(found, expected, strict=True):
        probability = pytest.approx(float(then.pop("probability") or 0), abs=0.002)
        assert float(row["probability"] or 0) == probability
        assert then.items() <= row.items()


def test_a_name_of_format_1_needs_enough_patients_now(pathsweep, tmp_path):
    # This model's stages are named by dates, each of which a patient or two had as a code's title.
    pathsweep("label", FORMATS / "version-1/hmm-titled.h5", NEW, "--out", tmp_path)
    assert "2020-" in (tmp_path / "private/stages.csv").read_text()
    assert not any("2020-" in path.read_text() for path in tmp_path.glob("*.*"))


def test_a_model_records_its_methods_version(model):
    with h5py.File(model) as file:
        place = list(file["texts/names"].asstr()).index("method version")
        assert list(file[f"texts/{place}"].asstr()) == ["2"]


def test_one_flipped_bit_anywhere_is_refused(pathsweep, model, tmp_path):
    whole, draw = model.read_bytes(), random.Random(1)
    # The file's structure, its content and the checksum itself.
    places = [0, 9, *draw.sample(range(len(whole)), 40), *range(len(whole) - 60, len(whole), 6)]
    for place in places:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << draw.randrange(8)
        (tmp_path / "model.h5").write_bytes(damaged)
        result = pathsweep("label", tmp_path / "model.h5", NEW, "--out", tmp_path / "out", status=2)
        assert "damaged" in result.stderr, place


def test_an_edited_or_cut_model_is_refused(pathsweep, model, tmp_path):
    edited, cut = Path(shutil.copy(model, tmp_path / "edited.h5")), tmp_path / "cut.h5"
    with h5py.File(edited, "r+") as file:
        file["matrices/1"][0, 0] += 1
    cut.write_bytes(model.read_bytes()[:-10])
    for path in edited, cut:
        assert "damaged" in pathsweep("label", path, NEW, "--out", tmp_path, status=2).stderr
