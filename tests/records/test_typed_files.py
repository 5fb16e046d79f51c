"""Parquet and its folders, Feather, compression, and formats that are only recognised."""

import datetime
import decimal
import lzma
import pickle
import sqlite3
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

DAY = datetime.date(2019, 1, 13)


@pytest.fixture
def parquet(tmp_path):
    def save(name="events.parquet", writing=None, **columns):
        rows = len(next(iter(columns.values())))
        usual = {"patient": ["P"] * rows, "time": [DAY] * rows, "code": ["A"] * rows}
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns | usual | columns), path, **(writing or {}))
        return path

    return save


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (pa.array([12345678901.0, float("nan"), 2.5]), ["12345678901", "2.5"]),
        (pa.array([250.1], pa.float32()), ["250.1"]),
        (pa.array([2**64 - 1, 7], pa.uint64()), [str(2**64 - 1), "7"]),
        (pa.array([decimal.Decimal(10**25 + 1)], pa.decimal128(38, 0)), [str(10**25 + 1)]),
        (pa.array([decimal.Decimal("7.000")], pa.decimal128(18, 3)), ["7"]),
        (pa.array([b"\xa0\x01" * 8], pa.binary(16)), ["a001" * 8]),
        (pa.array([uuid.UUID(int=255).bytes], pa.uuid()), ["0" * 30 + "ff"]),
        (pa.array([b"C50"]), ["C50"]),
        (pa.array([True]), ["true"]),
    ],
)
def test_each_type_gives_the_code_that_people_would_write(read, parquet, cells, words):
    assert [line.split("|")[3] for line in read(parquet(code=cells))] == words


@pytest.mark.parametrize("ids", [pa.array([2.0**60]), pa.array([123456789.0], pa.float32())])
def test_ids_in_too_short_a_float_are_refused(refusal, parquet, ids):
    assert "cut their digits" in refusal(parquet(patient=ids))


def test_the_last_day_does_not_wrap_round_in_int96(read, parquet):
    times = [datetime.datetime(2019, 1, 13), datetime.datetime(9999, 12, 31)]
    path = parquet(time=times, writing={"use_deprecated_int96_timestamps": True})
    assert read(path) == ["1|P|2019-01-13|A"]


def test_durations_are_days_and_whole_numbers_may_be_dates(read, parquet):
    assert read(parquet(time=[datetime.timedelta(hours=36)])) == ["1|P|1.5|A"]
    assert read(parquet(time=[20190113])) == ["1|P|2019-01-13|A"]
    assert read(parquet(time=[11319]), "time_format=%m%d%y") == ["1|P|2019-01-13|A"]


@pytest.mark.parametrize("writing", [{"use_dictionary": False}, {"row_group_size": 70_000}])
def test_many_batches_give_the_log_of_the_same_csv(read, parquet, table, writing):
    rows = [(f"P{row * 7 % 1001}", row % 97, f"C{row // 3000}") for row in range(150_000)]
    patient, time, code = zip(*rows, strict=True)
    path = parquet(patient=patient, time=time, code=code, writing=writing)
    assert read(path) == read(table("patient,time,code", *[f"{p},{t},{c}" for p, t, c in rows]))


def test_shuffled_whole_numbers_give_the_log_of_the_same_csv(read, parquet, table):
    rows = [((row * 7919 % 40_009 - 9) << 20, row % 97, row % 5) for row in range(150_000)]
    patient, time, code = zip(*rows, strict=True)
    path = parquet(patient=patient, time=time, code=[float(number) for number in code])
    assert read(path) == read(table("patient,time,code", *[f"{p},{t},{c}" for p, t, c in rows]))


def test_a_folder_of_parts_with_columns_in_its_paths(pathsweep, read, refusal, parquet, tmp_path):
    parquet("set/ward=A%2FB/part-0.parquet", code=["x", None])
    parquet("set/ward=C/part-0.parquet", time=[datetime.datetime(2019, 1, 14, 9)], patient=["Q"])
    parquet("set/_temporary/part-0.parquet", code=["unfinished"])
    (tmp_path / "set" / "_SUCCESS").touch()
    assert read(tmp_path / "set", 'code=["code", "ward"]') == [
        "1|P|2019-01-13|x|A/B",
        "3|Q|2019-01-14 09:00:00|A|C",
    ]
    assert "A%2FB/part-0.parquet, line 2" in pathsweep("inspect", tmp_path / "set").stdout
    (tmp_path / "set" / "_delta_log").mkdir()
    assert "Delta" in refusal(tmp_path / "set")


def test_feather(read, tmp_path):
    columns = {"code": ["A"], "unused": [[1]], "time": [DAY], "patient": [7]}
    with pa.ipc.new_file(tmp_path / "events", pa.table(columns).schema) as file:
        file.write(pa.table(columns))
    assert read(tmp_path / "events") == ["1|7|2019-01-13|A"]


@pytest.mark.parametrize("codec", ["zstd", "bz2", "lz4"])
def test_compressed_text(read, refusal, tmp_path, codec):
    path = tmp_path / "events"
    with pa.output_stream(path, compression=codec) as file:
        file.write(b"patient,code\n" + b"".join(b"P%d,A\n" % row for row in range(5000)))
    assert len(read(path)) == 5000
    path.write_bytes(path.read_bytes()[:-20])
    assert "cut off" in refusal(path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lzma.compress(b"patient,code"), "xz -d"),
        (pickle.dumps(["patient"] * 9, protocol=4), "to_parquet"),
        (b"X\n\0\0\0\3", "write.csv"),
        (b'{"resourceType": "Bundle"}', "JSON"),
        (b"<html><table>", "HTML"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xlsx"),
    ],
)
def test_a_format_that_is_not_read_is_named(refusal, tmp_path, content, words):
    (tmp_path / "events.csv").write_bytes(content)
    assert words in refusal(tmp_path / "events.csv")


def test_a_database_is_named(refusal, tmp_path):
    sqlite3.connect(tmp_path / "events").execute("create table events (code)")
    assert "SQLite" in refusal(tmp_path / "events")
