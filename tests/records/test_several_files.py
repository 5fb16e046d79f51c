"""Several files as one dataset, the patient table, and `inspect`'s proposal."""

import shlex

import pytest


@pytest.fixture
def drugs(table):
    rows = [f"{patient},13/01/2019,Taxol,5" for patient in range(1, 7)]
    return table("id,given,drug,dose", *rows, "1,,Taxol,", name="drugs.csv")


@pytest.fixture
def scans(table):
    rows = [f"{patient}.0;01/14/2019;TAXOL" for patient in range(1, 7)]
    return table("subject;day;scan", *rows, "1;01/12/2019;CT", name="scans.csv")


NAMES = ["patient=id,subject", "time=given,day", "code=drug,scan"]


def test_each_file_has_its_own_columns_and_conventions(read, drugs, scans):
    events = ["14|1|2019-01-12|CT", "1|1|2019-01-13|Taxol", "8|1|2019-01-14|Taxol"]
    assert read(drugs, scans, *NAMES)[:3] == events
    own = ["patient=id", "time=given", "code=drug", "file1.numeric=dose", f"file2.path={scans}"]
    own += ["file2.patient=subject", "file2.time=day", "file2.code=scan"]
    doses = ["|nan", "|5", "|nan"]
    assert read(drugs, *own)[:3] == [
        event + dose for event, dose in zip(events, doses, strict=True)
    ]


def test_files_that_do_not_belong_together_are_refused(refusal, table, drugs):
    assert "named twice" in refusal(drugs, drugs, *NAMES)
    assert "one clock" in refusal(drugs, table("id,day,scan", "1,17,CT"), *NAMES)
    assert "no file of events" in refusal(drugs, *NAMES, "file2.time=day")


def test_commands_and_sweeps_take_several_files(pathsweep, table, tmp_path, drugs, scans):
    flags = [f"--{name}" for name in NAMES]
    result = pathsweep("infer", drugs, scans, *flags, "--out", tmp_path / "out")
    assert "no time: " + str(drugs) + ", line 8" in result.stderr
    assert len((tmp_path / "out" / "private" / "labels.csv").read_text().splitlines()) == 14
    pathsweep("automaton", drugs, scans, *flags, "--out", tmp_path / "automaton")
    model = next((tmp_path / "out").rglob("*.h5"))
    pathsweep("label", model, drugs, scans, *flags, "--out", tmp_path / "labelled")
    job = table(
        '[data]\nsource = "table"',
        '[data.file1]\npath = "drugs.csv"\npatient = "id"\ntime = "given"\ncode = "drug"',
        '[data.file2]\npath = "scans.csv"\npatient = "subject"\ntime = "day"\ncode = "scan"',
        '[[method]]\nname = "segment"',
        name="job.toml",
    )
    pathsweep("run", job, "--out", tmp_path / "sweep.h5")
    assert "done" in pathsweep("table", tmp_path / "sweep.h5", "--tasks", "--format", "csv").stdout


@pytest.fixture
def events(table):
    return table("patient,code,arm,ward", "7,A,x,1", "7,B,,2", "8,A,y,1", "9,A,y,1")


def test_the_patient_table_has_text_numbers_and_dates(pathsweep, read, table, events):
    patients = table(
        "Title",
        "sex;PATIENT;age;died;site",
        "Female;8.0;60,5;13/01/2019;007",
        "FEMALE;7;NA;9999-12-31;7",
        "Female;7;;;",
        "Male;10;1;;",
        name="patients.csv",
    )
    assert read(events, f"patient_table={patients}", "show=patients") == [
        "sex|7|Female|",
        "sex|8|Female|",
        "age|8|60.5|60.5",
        "died|8|2019-01-13|2019-01-13",
        "site|7|7|7",
        "site|8|007|7",
    ]
    report = pathsweep("inspect", events, "--patient-table", patients).stdout
    assert "no row for 1 of the 3 patients" in report


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["patient,sex", "7,F", "7,M"], 'patients.csv:3: this patient has a second value of "sex"'),
        (["patient,sex", "70,F"], "no row for 3 of the 3"),
        (["patient,sex", "7,F", "008,M"], "--ids loose"),
        (["person,sex", "P7,F"], "--patient a,b"),
    ],
)
def test_a_patient_table_that_does_not_fit_is_refused(refusal, table, events, lines, words):
    assert words in refusal(events, f"patient_table={table(*lines, name='patients.csv')}")


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (["$12.50", "$7", "$1200"], "has a unit"),
        (["55 years", "7 years", "61 years"], "has a unit"),
        (["55", "7", ">89"], "has text among"),
        (["T1", "3A", "Stage 2"], None),
    ],
)
def test_numbers_that_are_only_text_are_pointed_out(pathsweep, table, cells, doubt):
    events = table("patient,code", "0,A", "1,A", "2,A")
    people = table("patient,fact", *[f"{n},{cell}" for n, cell in enumerate(cells)], name="p.csv")
    report = pathsweep("inspect", events, "--patient-table", people).stdout
    assert f'"fact" {doubt}' in report if doubt else "doubtful" not in report


def test_a_column_of_the_events_can_describe_patients(read, refusal, events):
    assert read(events, "patient_columns=arm", "show=patients") == [
        "arm|7|x|",
        "arm|8|y|",
        "arm|9|y|",
    ]
    assert "events.csv:3" in refusal(events, "patient_columns=ward")
    assert '"arm", "ward"' in refusal(events, "patient_columns=sex")


def test_inspect_proposes_a_command_that_works(pathsweep, table, tmp_path):
    rows = [
        f"90{member}{day},MRN{member},1950-01-0{member},2019-02-1{day},2019-03-01,C{day % 4}"
        for member in range(1, 9)
        for day in range(8)
    ]
    path = table("Claim No,Member ID,DOB,DOS,Thru,Member's $(procedure)", *rows)
    result = pathsweep("inspect", path, status=2)
    assert "MRN" not in result.stdout + result.stderr
    assert '"DOS" dates 100% 8' in [" ".join(line.split()) for line in result.stdout.splitlines()]
    command = shlex.split(result.stdout.strip().splitlines()[-1])
    assert command[3:-2] == [
        *["--patient", "Member ID", "--time", "DOS"],
        *["--code", "Member's $(procedure)", "--end", "Thru"],
    ]
    pathsweep(*command[1:], cwd=tmp_path)


def test_tcga_as_shipped_reaches_a_report(pathsweep, shared_data, tmp_path):
    drugs, patients, radiation = sorted((shared_data / "tcga" / "brca").glob("*.txt.gz"))
    pathsweep(
        *["infer", drugs, radiation, "--patient", "bcr_patient_barcode", "--out", tmp_path],
        *["--time", "pharmaceutical_tx_started_days_to,radiation_therapy_started_days_to"],
        *["--code", "pharmaceutical_therapy_drug_name,radiation_therapy_type"],
        *["--patient-table", patients],
    )
    codes = (tmp_path / "private" / "codes.csv").read_text()
    assert "Tamoxifen" in codes and "External" in codes
    assert "TAMOXIFEN," not in codes and "[Not Available]" not in codes
