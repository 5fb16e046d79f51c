"""Damage that extracts come with. Each gives the clean result, or a message with the remedy."""

import datetime

import pytest

HEADER = "patient,time,code"
DAYS = [datetime.date(2019, 1, 3) + datetime.timedelta(17 * step) for step in range(30)]


def field(lines, index):
    return [line.split("|")[index] for line in lines]


@pytest.fixture
def with_ids(table):
    return lambda *ids: table("patient;code", *[f"{patient};A" for patient in ids])


@pytest.fixture
def with_times(table):
    return lambda *times: table(HEADER, *[f"P,{time},A" for time in times])


@pytest.fixture
def with_codes(table):
    return lambda *codes: table("patient;code", *[f"P;{code}" for code in codes])


@pytest.mark.parametrize("cut", ["1.23000E+11", "1,23457E+11", "1E+15", "1.234567890123457e+17"])
def test_ids_without_their_last_digits_are_refused(read, refusal, with_ids, cut):
    message = refusal(with_ids("7", cut))
    assert "events.csv:3" in message and "scientific" in message and "--ids exact" in message
    assert cut in field(read(with_ids("7", cut), "ids=exact"), 1)


def test_ids_cut_to_fifteen_digits_are_refused(read, refusal, with_ids):
    assert "15th digit" in refusal(with_ids(*[f"12345678901234{last}000" for last in range(3)]))
    assert len(read(with_ids("123456789012345000", "123456789012345001"))) == 2


def test_ids_that_lost_nothing_are_one_patient(read, with_ids):
    ids = with_ids("7", "7.0", "7,0", "100000", "1e+05", "7.1", "8.0")
    assert field(read(ids), 1) == ["100000", "100000", "7", "7", "7", "7.1", "8.0"]


def test_marks_for_missing_are_no_patients(read, with_ids):
    ids = with_ids("NULL", "NA", "\\N", "nan", "NAN", "[Not Available]", "Unknown", "#N/A", "0")
    assert field(read(ids), 1) == ["0", "NA", "NAN"]
    assert field(read(ids, "missing=0"), 1) == ["NA", "NAN"]


@pytest.mark.parametrize("twin", ["00{}", "p{}"])
def test_one_list_of_ids_saved_in_two_ways_is_asked_about(read, refusal, with_ids, twin):
    first = [twin.format(number) for number in range(1, 7)]
    ids = with_ids(*first, *[patient.lstrip("0").upper() for patient in first])
    assert "--ids loose" in refusal(ids)
    assert len(set(field(read(ids, "ids=loose"), 1))) == 6
    assert len(set(field(read(ids, "ids=exact"), 1))) == 12


def test_a_catch_all_id_is_doubted(pathsweep, with_ids):
    report = pathsweep("inspect", with_ids(*range(1, 30), *[99999] * 10)).stdout
    assert "lines 31, 32" in report and "--missing" in report


@pytest.mark.parametrize(
    "placeholder",
    ["1900-01-01", "1899-12-30", "0001-01-01", "9999-12-31", "1970-01-01", "2099-12-31 23:59:59"],
)
def test_placeholder_dates_are_missing_and_counted(pathsweep, read, with_times, placeholder):
    path = with_times(*DAYS, placeholder)
    assert field(read(path), 2) == [str(day) for day in DAYS]
    assert (
        "placeholder for a time, such as 1900-01-01: line 32" in pathsweep("inspect", path).stdout
    )


def test_a_suspect_day_among_its_neighbours_is_real(read, with_times):
    assert len(read(with_times("1969-11-02", "1970-01-01", "2019-01-01"))) == 3
    assert len(read(with_times("1970-01-01 10:00", "1970-01-01 11:00"))) == 2


def test_nines_are_missing_only_far_from_other_numbers(read, with_times):
    assert field(read(with_times(3, 99999, -999, 400)), 2) == ["3", "400"]
    assert field(read(with_times(9000, 9999)), 2) == ["9000", "9999"]


@pytest.mark.parametrize(
    "form", ["%Y%m%d", "%m%d%Y", "%d%m%Y", "%-m%d%Y", "%Y%m%d%H%M", "%Y%m%d%H%M%S"]
)
def test_digits_are_dates_despite_a_few_fillers(read, with_times, form):
    path = with_times(*[day.strftime(form) for day in DAYS], "99999999", "0")
    assert field(read(path), 2) == [str(day) for day in DAYS]


def test_digits_in_doubt_are_asked_about(read, refusal, with_times):
    assert "--date-order" in refusal(with_times("05042019", "06042019"))
    six = with_times(*[day.strftime("%d%m%y") for day in DAYS])
    assert "--time-format" in refusal(six)
    assert field(read(six, "time_format=%d%m%y"), 2) == [str(day) for day in DAYS]
    assert field(read(six, "time_format=number"), 2)[0].isdigit()


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        ("13-JAN-19 02.05.09.000000 PM", ""),
        ("Jan 13 2019  2:05:09:000PM", ""),
        ("13.01.2019 um 14h05m09", "%d.%m.%Y um %Hh%Mm%S"),
        ("2019-013 03:05:09.25 PM +0100", "%Y-%j %I:%M:%S.%f %p %z"),
        ("43478.586909722", "excel"),
        ("1547388309", "unix"),
    ],
)
def test_other_spellings_of_a_time(read, with_times, cell, form):
    settings = [f"time_format={form}"] if form else []
    assert field(read(with_times(cell), *settings), 2) == ["2019-01-13 14:05:09"]


@pytest.mark.parametrize("clock", ["", " 00:00:00"])
def test_a_date_has_no_order_within_its_day(read, table, clock):
    day = ["2020-01-01 08:00,admit", "2020-01-01 09:00,operate", f"2020-01-01{clock},discharge"]
    rows = [f"{patient},{row}" for patient in range(5) for row in [*day, "2020-01-02 00:30,call"]]
    path = table(HEADER, *rows, "other,2020-01-01 08:00,admit")
    times = field(read(path), 2)
    assert times[:4] == [*["2020-01-01"] * 3, "2020-01-02 00:30:00"]
    assert times[-1] == "2020-01-01 08:00:00"
    assert field(read(path, "date_only=midnight"), 3)[:3] == ["discharge", "admit", "operate"]


def test_midnight_among_other_hours_is_a_time(read, with_times):
    hours = [f"2020-01-{day:02} {hour:02}:00" for day in range(1, 9) for hour in range(0, 24, 6)]
    assert len(set(field(read(with_times(*hours)), 2))) == len(hours)


@pytest.mark.parametrize("form", ["%F", "%Y%m%d", "%d%b%Y"])
def test_dates_under_any_name_are_not_ignored(read, refusal, table, form):
    rows = [f"P,{day:{form}},A" for day in DAYS]
    assert '"DOS" may hold the times' in refusal(table("patient,DOS,code", *rows))
    assert len(read(table("patient,born,code", *[f"P,{DAYS[0]:{form}},A"] * 2))) == 2


def test_names_take_their_commonest_spelling(read, with_codes):
    codes = ["TAXOL", "Taxol", "Taxol", "a+  Bcdef", "A+bcdef", "ÄRZTIN", "ärztin", "C50.9", "C509"]
    assert field(read(with_codes(*codes)), 3) == [
        *["Taxol"] * 3,
        *["A+bcdef"] * 2,
        *["ÄRZTIN"] * 2,
        *["C50.9"] * 2,
    ]
    assert field(read(with_codes(*codes), "spelling=exact"), 3) == codes


@pytest.mark.parametrize("typed", ["Taxol.", "Ｔａｘｏｌ"])
def test_a_full_stop_or_wide_letters_make_no_other_name(read, with_codes, typed):
    assert field(read(with_codes("Taxol", "Taxol", typed)), 3) == ["Taxol"] * 3


def test_codes_that_only_look_alike_stay_apart(read, with_codes):
    codes = ["78.40", "784.0", "1.5", "15", "dose 1 11", "dose 11 1", "NA", "None", "3E03317"]
    codes += ["G30..", "G30"]
    assert field(read(with_codes(*codes)), 3) == codes


def test_short_codes_that_differ_in_a_space_alone_are_one(read, with_codes):
    assert field(read(with_codes("CPT 11", "CPT11", "CPT 11")), 3) == ["CPT 11"] * 3


@pytest.mark.parametrize(
    "pair", [("CT", "ct"), ("XaIWq", "XaIwQ"), ("784.0", "7840"), ("C7", "C7.")]
)
def test_short_codes_are_asked_about(pathsweep, read, refusal, with_codes, pair):
    assert "--spelling loose" in refusal(with_codes(*pair))
    assert field(read(with_codes(*pair), "spelling=loose"), 3) == [pair[0]] * 2
    # One stray row does not stop the work, but is reported.
    assert "line 2: " in pathsweep("inspect", with_codes(pair[1], *[pair[0]] * 300)).stdout


def test_further_headers_missing_words_and_a_fallback(read, refusal, table):
    path = table(
        "barcode\tdrug\tkind\tstarted",
        "barcode\tdrug_name\ttherapy\tdays_to_start",
        "KEY:1\tKEY:\tKEY:22\tKEY:3",
        "T-1\tZoladex\tHormone\t10",
        "T-1\t[Not Available]\tChemotherapy\t20",
        "T-1\tZoladex\tHormone\t[Not Available]",
        "T-1\tn.k.\t[Unknown]\t40",
    )
    events = ["1|T-1|10|Zoladex", "2|T-1|20|Chemotherapy"]
    assert '"barcode", "drug"' in refusal(path)
    common = ["patient=barcode", "missing=n.k."]
    assert read(path, *common, "time=started", "code=drug", "fallback=kind") == events
    assert read(path, *common, "time=days_to_start", "code=drug_name", "fallback=therapy") == events


def test_a_row_of_units_or_dashes_is_no_row(read, table):
    for units in [",days,", "-------,----,----", ",-,"]:
        assert read(table(HEADER, units, "P,1,A", "P,2,A", "P,3,A"))[0] == "1|P|1|A"


def test_a_spreadsheets_serial_dates_are_pointed_out(pathsweep, with_times):
    assert "--time-format excel" in pathsweep("inspect", with_times(43478, 43500)).stdout
    assert "--time-format" not in pathsweep("inspect", with_times(17, 43500)).stdout


@pytest.mark.parametrize(
    "header",
    [
        "Patient-ID,code,Code Title",
        "PatientID,Code,CodeTitle",
        "patient.id,code,code.title",
        "'patient id','code','code title'",
    ],
)
def test_names_agree_whatever_is_between_their_words(read, table, header):
    path = table(header, "P,A,Biopsy")
    assert read(path, "patient=patient_id", "show=titles") == ["A|Biopsy|1"]


def test_the_name_that_is_spelled_most_alike_is_read(read, refusal, table):
    path = table("patient,dx1_1,DX11", "P,A,B")
    assert read(path, "code=DX1 1", "show=titles") == ["A||0"]
    assert read(path, "code=dx11", "show=titles") == ["B||0"]
    assert "columns 2 and 3" in refusal(path, "code=dx.11")


def test_ends(pathsweep, read, refusal, table):
    rows = ["13/01/2019 10:00,A,01/02/2019", "14/01/2019 10:00,B,31/12/9999"]
    rows += ["15/01/2019 10:00,C,15/01/2019", "16/01/2019 10:00,D,02/01/2019", "17/01/2019,E,"]
    path = table(HEADER + ",stop,dose", *[f"P,{row},5" for row in rows])
    ends = [time.partition("..")[2] for time in field(read(path, "end=stop"), 2)]
    assert ends == ["2019-02-01", "", "2019-01-15 10:00:00", "", ""]
    assert (
        "line 5: in 1 row, the end is before" in pathsweep("inspect", path, "--end", "stop").stdout
    )
    assert "--end" in refusal(path, "end=dose")


@pytest.mark.parametrize("name", ["lifecycle:transition", "Status"])
def test_a_lifecycle_gives_one_event_from_start_to_completion(read, table, name):
    rows = ["1,scan,schedule,", "2,scan,start,", "3,scan,START,", "4,scan,suspend,"]
    rows += ["5,scan,complete,7", "6,scan,complete,", "7,lab,complete,", "8,op,withdraw,"]
    path = table(f"{HEADER},{name},result", *[f"P,{row}" for row in [*rows, "9,op,start,"]])
    assert read(path, "numeric=result") == [
        "2|P|2..5|scan|7",
        "3|P|3..6|scan|nan",
        "7|P|7..7|lab|nan",
        "9|P|9|op|nan",
    ]
    assert len(read(path, "lifecycle=none")) == 9


def test_a_status_that_is_no_lifecycle_changes_nothing(pathsweep, read, table):
    path = table(HEADER + ",status", "P,1,A,married", "P,2,A,cancelled", "P,3,A,complete")
    assert len(read(path)) == 3
    assert "--lifecycle" in pathsweep("inspect", path).stdout


def test_the_states_of_prescriptions_are_not_paired(read, table):
    states = ["in-progress", "completed", "stopped", "on-hold", "cancelled"]
    path = table(HEADER + ",status", *[f"P,{day},A,{state}" for day, state in enumerate(states)])
    assert field(read(path), 2) == ["0", "1", "2", "3"]


def test_instances_tell_overlapping_activities_apart(read, table):
    def event(time, transition, instance):
        keys = {"concept:name": "scan", "time:timestamp": f"2019-01-0{time}"}
        keys |= {"lifecycle:transition": transition, "concept:instance": instance}
        return "".join(f'<string key="{key}" value="{value}"/>' for key, value in keys.items())

    steps = [(1, "start", "a"), (2, "start", "b"), (3, "complete", "b"), (4, "complete", "a")]
    log = table(
        "<log><trace>", *[f"<event>{event(*step)}</event>" for step in steps], "</trace></log>"
    )
    assert field(read(log), 2) == ["2019-01-01..2019-01-04", "2019-01-02..2019-01-03"]


def symbols_of(folder):
    lines = (folder / "private" / "transitions.csv").read_text().splitlines()
    return {line.split(",")[lines[0].split(",").index("symbol")] for line in lines[1:]}


def test_a_mapping_matches_with_or_without_dots(pathsweep, table, tmp_path):
    codes = ["C509", "7840", "8501", "0850", "TAMOXIFEN"]
    events = table(
        HEADER, *[f"{p},{day},{code}" for p in range(9) for day, code in enumerate(codes)]
    )
    rules = ["C50.9,Cancer", "784.0,Headache", "850.*,Concussion", "Tamoxifen,Hormone", "744,Other"]
    mapping = table("code,symbol", *rules, name="mapping.csv")
    result = pathsweep("automaton", events, "--mapping", mapping, "--out", tmp_path / "out")
    assert symbols_of(tmp_path / "out") == {"Cancer", "Headache", "Concussion", "0850", "Hormone"}
    assert 'no event has the code of 1 row: "744"' in result.stderr

    mapping = table("code,symbol", "784.0,Headache", "78.40,Bone", name="mapping.csv")
    result = pathsweep(
        "automaton", events, "--mapping", mapping, "--out", tmp_path / "out", status=2
    )
    assert "different symbols" in result.stderr


def test_stages_are_not_taken_for_rows_in_another_order(pathsweep, table, tmp_path):
    def rows(days):
        return [f"{patient},{day},{'AB'[day // 4]}" for patient in range(20) for day in days]

    oldest = table(HEADER, *rows(range(8)))
    newest = table(HEADER, *rows(range(7, -1, -1)), name="newest.csv")
    pathsweep("infer", oldest, "--out", tmp_path / "stages")
    options = ["--stages-from", tmp_path / "stages", "--out", tmp_path / "automaton"]
    pathsweep("automaton", oldest, *options)
    assert "another order" in pathsweep("automaton", newest, *options, status=2).stderr
