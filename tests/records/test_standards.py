"""OMOP and MEDS folders."""

import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

OMOP = {
    "PERSON": [
        "person_id,gender_concept_id,year_of_birth,month_of_birth,race_concept_id,race_source_value",
        "-9007199254740993,8532,1960,,0,other",
        "2,8507,1970,3,77,",
    ],
    "drug_exposure": [
        "person_id,drug_concept_id,drug_exposure_start_date,drug_exposure_start_datetime,"
        "drug_exposure_end_date,drug_source_value",
        "2,11,2019-01-02,2019-01-02 09:30:00,2019-02-01,",
        "2,0,2019-01-03,,2019-01-03,herbs",
        "-9007199254740993,12,2019-01-04,,2019-01-05,",
    ],
    "procedure_occurrence": ["person_id,procedure_concept_id,procedure_date", "2,21.0,2019-01-01"],
    "condition_occurrence": ["person_id,condition_concept_id,condition_start_date"],
    "measurement": [
        "person_id,measurement_concept_id,measurement_date,value_as_number",
        "2,31,2019-01-09,4.5",
    ],
    "death": ["person_id,death_date,death_type_concept_id", "2,2020-05-02,", "2,2020-05-01,"],
    "observation_period": [
        "person_id,observation_period_start_date,observation_period_end_date",
        "2,2018-01-01,2020-05-01",
        "2,2010-01-01,2010-12-31",
        "2,2011-01-01,2012-01-01",
    ],
    "concept": [
        "concept_id\tconcept_name\tconcept_class_id",
        "1\taspirin\tIngredient",
        "2\tcaffeine\tIngredient",
        "5\tanalgesics\tATC 2nd",
        "11\taspirin 5 MG\tClinical Drug",
        "77\tMaori\tRace",
    ],
    "concept_ancestor": [
        "ancestor_concept_id,descendant_concept_id,min_levels_of_separation",
        *["1,11,1", "1,12,1", "2,12,1", "5,11,3", "6,11,4"],
    ],
    "note": ["\x00 never opened"],
}
LONG = "-9007199254740993"


@pytest.fixture
def omop(table, tmp_path):
    for name, lines in OMOP.items():
        table(*lines, name=f"omop/{name}.csv")
    return tmp_path / "omop"


def test_omop_events_titles_and_concept_zero(pathsweep, read, omop):
    assert read(omop) == [
        f"3|{LONG}|2019-01-04..2019-01-05|12",
        "4|2|2019-01-01|21",
        "1|2|2019-01-02 09:30:00..2019-02-01|11",
    ]
    assert read(omop, "show=titles") == ["11|aspirin 5 MG|1", "12||0", "21||0"]
    assert "1 row left out, no standard concept" in pathsweep("inspect", omop).stdout
    with_sources = read(omop, "domain=drug_exposure", "fallback=drug_source_value")
    assert with_sources[-1].endswith("|source:herbs")


def test_omop_domains(read, refusal, omop, table):
    assert read(omop, 'domain=["Measurement", "procedure_occurrence"]') == [
        "2|2|2019-01-01|21|nan",
        "1|2|2019-01-09|31|4.5",
    ]
    assert read(omop, "domain=death")[0] == "2|2|2020-05-01|death"
    assert "no rows in condition_occurrence" in refusal(omop, "domain=condition_occurrence")
    assert "no file for the table drug_era" in refusal(omop, "domain=drug_era")
    assert "drug_era" in refusal(omop, "domain=drugs")
    assert "for an OMOP folder" in refusal(table("patient,code", "P,A"), "domain=drug_era")


def test_omop_roll_up(pathsweep, read, refusal, omop):
    def codes(*settings):
        return [line.split("|")[3] for line in read(omop, *settings)]

    assert codes("roll_up=ingredient") == ["1", "2", "21", "1"]
    assert codes("roll_up=6,5") == ["12", "21", "5"]
    assert "No event was rolled up to 77." in pathsweep("inspect", omop, "--roll-up", "5,77").stderr
    assert read(omop, "roll_up=ingredient", "show=titles")[:2] == ["1|aspirin|2", "2|caffeine|1"]
    (omop / "concept_ancestor.csv").unlink()
    assert "concept_ancestor" in refusal(omop, "roll_up=ingredient")


def test_omop_persons(read, omop):
    assert [line.rsplit("|", 1)[0] for line in read(omop, "show=patients")] == [
        *[f"gender|{LONG}|FEMALE", "gender|2|MALE", f"race|{LONG}|other", "race|2|Maori"],
        *[f"year_of_birth|{LONG}|1960", "year_of_birth|2|1970"],
        *[f"birth|{LONG}|1960-01-01", "birth|2|1970-03-01", "death|2|2020-05-01"],
        *["observation_start|2|2010-01-01", "observation_end|2|2020-05-01"],
    ]
    assert read(omop, "show=periods") == ["2|2010-01-01|2012-01-01", "2|2018-01-01|2020-05-01"]


@pytest.mark.parametrize("subject", ["subject_id", "patient_id"])
def test_meds(read, tmp_path, subject):
    def day(year):
        return datetime.datetime(year, 1, 2)

    shards = {
        "train/0": [(1, None, "SEX//F", None), (1, day(1950), "MEDS_BIRTH", None)],
        "train/1": [(1, day(2019), "LAB//mU", 2.5), (1, day(2020), "MEDS_DEATH", None)],
        "tuning/0": [(2, None, "HEIGHT", 170), (2, day(2019), "LAB//MU", None)],
    }
    types = [pa.int64(), pa.timestamp("us"), pa.string(), pa.float32()]
    schema = pa.schema(zip([subject, "time", "code", "numeric_value"], types, strict=True))
    for name, rows in shards.items():
        path = tmp_path / "data" / f"{name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(list(zip(*rows, strict=True)), schema), path)
    (tmp_path / "metadata").mkdir()
    codes = pa.table({"code": ["LAB//mU"], "description": ["TSH"], "parent_codes": [["a"]]})
    pq.write_table(codes, tmp_path / "metadata" / "codes.parquet")

    assert read(tmp_path) == ["3|1|2019-01-02|LAB//mU|2.5", "6|2|2019-01-02|LAB//MU|nan"]
    assert read(tmp_path, "show=titles") == ["LAB//MU||0", "LAB//mU|TSH|1"]
    assert read(tmp_path, "show=patients") == [
        "birth|1|1950-01-02|1950-01-02",
        "death|1|2020-01-02|2020-01-02",
        "HEIGHT|2|170|170",
        "SEX|1|F|",
    ]


def test_synthea_is_the_same_from_csv_and_parquet(read, shared_data):
    text, typed = shared_data / "omop-synthea", shared_data / "omop-synthea-parquet"
    counts = {"drug_exposure": 883, "procedure_occurrence": 1649, "condition_occurrence": 470}
    for domain, count in counts.items():
        assert len(read(text, f"domain={domain}")) == count
    others = "domain=measurement,observation,visit_occurrence,condition_era,device_exposure"
    for setting in ["show=events", "show=titles", "show=patients", "show=periods", others]:
        assert read(text, setting) == read(typed, setting)
    assert sum(line.startswith("death|") for line in read(text, "show=patients")) == 3


def test_the_meds_demo_has_its_published_counts(pathsweep, shared_data):
    report = " ".join(pathsweep("inspect", shared_data / "meds-mimic-demo").stdout.split())
    assert "patients 20 events 112130" in report
    assert "folded rows 44" in report and "rejected rows 0 of 112174" in report
