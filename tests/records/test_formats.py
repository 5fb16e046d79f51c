"""Files that other programs wrote, and `pathsweep inspect`."""

import datetime
import gzip
import random

import pytest

CSV = "patient,time,code\nNA,2019-01-14 09:30,0744\n007,2019-01-13,café\nNA,2019-01-13,744\n"
EVENTS = ["2|007|2019-01-13|café", "3|NA|2019-01-13|744", "1|NA|2019-01-14 09:30:00|0744"]


def test_gzip_in_several_members(read, tmp_path):
    path = tmp_path / "events.csv.gz"
    path.write_bytes(gzip.compress(CSV[:30].encode()) + gzip.compress(CSV[30:].encode()))
    assert read(path) == EVENTS


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.999, -1, -8])
def test_a_cut_off_gzip_is_an_error(pathsweep, tmp_path, kept):
    rows = "".join(f"P{row},{row},A\n" for row in range(100_000))
    whole = gzip.compress(f"patient,time,code\n{rows}".encode(), compresslevel=1)
    path = tmp_path / "events.csv.gz"
    path.write_bytes(whole[: kept if kept < 0 else int(kept * len(whole))])
    assert "cut off" in pathsweep("inspect", path, status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "latin-1", "utf-8-sig"])
def test_named_encodings(read, tmp_path, encoding):
    (tmp_path / "events.csv").write_text(CSV, encoding=encoding)
    assert read(tmp_path / "events.csv", f"encoding={encoding}") == EVENTS


@pytest.mark.parametrize(
    "form", ["%Y-%m-%dT%H:%M:%S%z", "%d/%m/%Y %H:%M:%S%z", "%m/%d/%Y %I:%M:%S %p %z", "%d%b%Y:%X%z"]
)
def test_random_times_agree_with_python(read, tmp_path, form):
    draw = random.Random(form)
    start = datetime.datetime(1880, 1, 1, tzinfo=datetime.UTC)
    times = [start + datetime.timedelta(seconds=draw.randrange(10**10)) for _ in range(2000)]
    zones = [datetime.timezone(datetime.timedelta(minutes=15 * step)) for step in range(-48, 57)]
    rows = [f"P,{time.astimezone(draw.choice(zones)):{form}},A\n" for time in times]
    (tmp_path / "events.csv").write_text("patient,time,code\n" + "".join(rows))
    found = [line.split("|")[2] for line in read(tmp_path / "events.csv")]
    assert found == [f"{time:%F %T}".removesuffix(" 00:00:00") for time in sorted(times)]


def test_inspect_counts_without_naming_a_patient(pathsweep, tmp_path):
    rows = [f"MRN{patient},2019-01-1{patient},A" for patient in range(5)]
    rows += ["MRN0,2019-01-10,A", "MRN0,2019-01-10,B", "MRN1,never,B"]
    path = tmp_path / "events.csv"
    path.write_text("\n".join(["patient,time,code", *rows]))
    result = pathsweep("inspect", path)
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        "patients 5",
        "events 7 (a patient has 1 to 3, median 1)",
        'codes 2 in "code"',
        "dates 2019-01-10 to 2019-01-14",
        "ties 3 (42.9% of events share their time with another of the patient's)",
        "duplicates 1 (kept as events)",
        "rejected rows 1 of 8",
        "1 row left out, a time that cannot be read: line 9",
    ]
    assert "MRN" not in result.stderr
    assert "fewer than 6" in pathsweep("inspect", path, "--min-cell", 6).stdout


def test_sepsis_is_the_same_from_xes_and_csv(read, shared_data):
    def without_times(lines):
        # The CSV has local times without their zones.
        return [line.split("|")[:2] + line.split("|")[3:] for line in lines]

    columns = ["patient=Case ID", "time=Complete Timestamp", "code=Activity"]
    table = without_times(read(shared_data / "sepsis" / "sepsis.csv", *columns, "numeric=CRP"))
    log = read(shared_data / "sepsis" / "Sepsis_Cases-Event_Log.xes.gz", "numeric=CRP")
    assert table == without_times(log)
    patients = {event[1] for event in table}
    assert (len(table), len(patients), "NA" in patients) == (15214, 1050, True)


def test_bpic_2011_is_the_same_from_xes_and_csv(read, shared_data):
    columns = ["patient=case_id", "time=timestamp", "code=activity"]
    log = read(shared_data / "bpic2011" / "Hospital_log.xes.gz")
    assert len(log) == 150_291
    assert log == read(shared_data / "bpic2011" / "bpic2011_events.csv.gz", *columns)


def test_inspect_withholds_the_dates_of_a_few_patients(pathsweep, tmp_path):
    path = tmp_path / "events.csv"
    path.write_text(CSV)
    assert "2019" not in pathsweep("inspect", path).stdout
    assert "2019-01-13 to" in pathsweep("inspect", path, "--min-cell", 1).stdout
