"""What a reader takes from the exact report's pictures, against pandas on the events.

Only each event's stage is taken from pathsweep. Patients, times and codes come from the input.
"""

import re
import xml.etree.ElementTree as xml

import pandas as pd
import pytest

SVG = "{http://www.w3.org/2000/svg}"
DAYS = {"s": 1 / 86400, "min": 1 / 1440, "h": 1 / 24, "day": 1, "days": 1, "": 1}


def in_days(dates):
    return (pd.to_datetime(dates, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)


def from_table(path, patient, time, code, dated=True, sep=","):
    table = pd.read_csv(path, sep=sep, dtype=str, keep_default_na=False)
    times = in_days(table[time]) if dated else table[time].astype(float)
    events = pd.DataFrame({"patient": table[patient], "time": times, "code": table[code]})
    return events, [path, "--patient", patient, "--time", time, "--code", code]


def from_omop(folder):
    def read(name):
        return pd.read_csv(
            next(p for p in folder.iterdir() if p.name.lower().split(".")[0] == name), dtype=str
        )

    titles, tables = read("concept").set_index("concept_id").concept_name, []
    for name, start in [
        ("condition_occurrence", "condition_start"),
        ("drug_exposure", "drug_exposure_start"),
        ("procedure_occurrence", "procedure"),
    ]:
        rows = read(name)
        times = in_days(rows[start + "_datetime"].fillna(rows[start + "_date"]))
        concepts = rows[name.partition("_")[0] + "_concept_id"]
        codes = concepts.map(titles).fillna(concepts)
        tables.append(pd.DataFrame({"patient": rows.person_id, "time": times, "code": codes}))
    return pd.concat(tables), [folder]


@pytest.fixture(scope="module", params=["thirty", "sepsis", "bpic2011", "tcga", "omop"])
def case(request, pathsweep, tmp_path_factory):
    """The events with their stages, and the folder of the exact report."""
    out = tmp_path_factory.mktemp(request.param)
    if request.param == "thirty":
        pathsweep("generate", "--out", out, "--set=data.vertices=30", "--set=data.patients=1500")
        events, words = from_table(out / "events.csv", "patient", "time", "code", dated=False)
        words += ["--stages", 30]
    elif request.param == "omop":
        events, words = from_omop(request.getfixturevalue("shared_data") / "omop-synthea")
    else:
        path, *columns = {
            "sepsis": ("sepsis/sepsis.csv", "Case ID", "Complete Timestamp", "Activity", True, ";"),
            "bpic2011": ("bpic2011/bpic2011_events.csv.gz", "case_id", "timestamp", "activity"),
            "tcga": ("tcga/brca/treatments.csv", "patient", "time", "code", False),
        }[request.param]
        events, words = from_table(request.getfixturevalue("shared_data") / path, *columns)
    pathsweep("infer", *words, "--set=checks=0", "--out", out / "out")
    stages = pd.read_csv(out / "out/private/labels.csv", index_col="row").stage
    events = events.iloc[stages.index - 1].assign(stage=stages.to_numpy())
    events["time"] -= events.groupby("patient").time.transform("min")
    events["visit"] = events.groupby("patient").time.rank(method="dense")
    return events, out / "out/private"


def parts(path, kind):
    for part in xml.parse(path).getroot().iter(SVG + "g"):
        if part.get("data-details", "").startswith(kind):
            numbers = [int(number) for number in part.get("data-details").split("-")[1:]]
            yield numbers, [text.text for text in part.iter(SVG + "text")]


def says_share(text, share):
    percent = {"<1%": 0.5, ">99%": 99.5}.get(text) or float(text[:-1])
    return abs(percent - 100 * share) <= 0.501


def says_time(text, days):
    number, _, unit = text.replace("the start", "0").replace(",", "").partition(" ")
    return float(number) * DAYS[unit] == pytest.approx(days, rel=0.051)


def plain(text):
    """The reader takes spellings that differ in case or spacing for one code."""
    return re.sub(r"\s", "", text).lower()


def paths_of(events):
    """Each patient's steps, and the time of each."""
    paths = {}
    for (patient, time), stages in events.groupby(["patient", "time"]).stage.agg(set).items():
        path = paths.setdefault(patient, {"steps": [], "times": [], "now": set()})
        entered = stages - path["now"] - set(path["steps"][-1] if path["steps"] else ())
        path["now"] = stages
        if entered:
            path["steps"].append(tuple(sorted(entered)))
            path["times"].append(time)
    return list(paths.values())


def test_each_box_has_its_patients_and_each_code_its_share_and_time(case):
    events, out = case
    checked = 0
    for (stage,), texts in parts(out / "pathway.svg", "stage"):
        own = events[events.stage == stage]
        patients, share = re.match(r"(.*) patients? \((.*)\)", texts[-1]).groups()
        assert patients == f"{own.patient.nunique():,}"
        assert says_share(share, own.patient.nunique() / events.patient.nunique())
        codes = own.code.map(plain)
        for at, share in enumerate(texts):
            if not re.fullmatch(r"[<>]?\d+%", share):
                continue
            # A long code goes on in the next line, so several codes can start like this.
            start = plain(texts[at - 1]).removesuffix("…")
            firsts = [
                own[codes == code].groupby("patient").time.min()
                for code in set(codes)
                if code.startswith(start)
            ]
            time = texts[at + 1].removeprefix("at ") if texts[at + 1].startswith("at ") else None
            assert any(
                says_share(share, len(first) / own.patient.nunique())
                and (time is None or says_time(time, first.median()))
                for first in firsts
            ), texts
            checked += 1
    assert checked > 0


def test_each_arrow_has_its_patients_share_and_gap(case):
    events, out = case
    visits = events[["patient", "visit", "time", "stage"]].drop_duplicates()
    moves = visits.merge(visits.assign(visit=visits.visit - 1), on=["patient", "visit"])
    last = visits.visit == visits.groupby("patient").visit.transform("max")
    arrows = list(parts(out / "pathway.svg", "arrow"))
    for (_, _, source, target), texts in arrows:
        if source == 0:
            own = visits[(visits.visit == 1) & (visits.stage == target)]
        elif target == 0:
            own = visits[last & (visits.stage == source)]
        else:
            own = moves[(moves.stage_x == source) & (moves.stage_y == target)]
            own = own.sort_values("visit").drop_duplicates("patient")
            assert says_time(texts[1].removeprefix("gap "), (own.time_y - own.time_x).median())
        patients, share = re.fullmatch(r"(.*) \((.*)\)", texts[0]).groups()
        among = (visits[visits.stage == source] if source else visits).patient.nunique()
        assert patients == f"{len(own):,}" and says_share(share, len(own) / among)
    assert len(arrows) > 1


def test_the_opening_has_the_cohort_and_its_routes(case):
    events, out = case
    page, paths = (out / "report.html").read_text(), paths_of(events)
    assert f"<b>{len(paths):,} patients</b>, with {len(events):,} events" in page
    span = re.search(r"to their last is (.*?)(, in the|\.<)", page)[1]
    assert says_time(span, events.groupby("patient").time.max().median())
    routes = re.findall(r"<li><b>.*?</b> \((.*?) patients?\) (have|begin with) (.*)</li>", page)
    for patients, verb, markup in routes:
        steps = [tuple(map(int, re.findall(r'">(\d+)</b>', step))) for step in markup.split("→")]
        own = [
            path
            for path in paths
            if path["steps"][: None if verb == "have" else len(steps)] == steps
        ]
        assert patients == f"{len(own):,}"
        for time in re.findall(r"last of these: (.*)\.", markup):
            assert says_time(
                time, pd.Series([path["times"][len(steps) - 1] for path in own]).median()
            )
    assert routes


def test_the_shareable_opening_claims_no_more_digits_than_it_has(case):
    events, out = case
    page = (out.parent / "report.html").read_text()
    said, scope = re.search(r"patients</b>, with (\S+) events( in the stages)?", page).groups()
    said = said.replace(",", "")
    assert len(said.rstrip("0")) <= 2
    assert scope or int(said) == pytest.approx(len(events), rel=0.1)
    assert ", dated " not in page


def test_the_sunburst_and_the_sankey_count_first_stages(case):
    events, out = case
    paths = [["+".join(map(str, step)) for step in path["steps"]] for path in paths_of(events)]
    titles = [title.text for title in xml.parse(out / "sunburst.svg").getroot().iter(SVG + "title")]
    for title in titles[1:]:
        route, patients = re.match(r"(.*): (\S+)", title).groups()
        steps = route.split(" → ")
        assert patients == f"{sum(path[: len(steps)] == steps for path in paths):,}"
    sankey = (out / "sankey.svg").read_text()
    for step in range(3):
        commonest = pd.Series([path[step] for path in paths if len(path) > step]).value_counts()
        assert commonest.empty or f": {commonest.iloc[0]:,}</text>" in sankey
    assert len(titles) > 1


def test_the_time_to_reach_a_stage_is_the_median_among_its_patients(case):
    events, out = case
    texts = [text.text for text in xml.parse(out / "times.svg").getroot().iter(SVG + "text")]
    medians = events.groupby(["stage", "patient"]).time.min().groupby("stage").median()
    end = texts.index("Time until another stage")
    for text, median in zip(texts[end - len(medians) : end], medians, strict=True):
        assert says_time(text, median)


def test_no_text_covers_another_on_the_page_or_in_a_figures_file(case, overlaps):
    _, out = case
    for path in out / "report.html", out.parent / "report.html", out.parent / "pathway.svg":
        assert overlaps(path) == [], path


def test_the_shareable_pathway_has_the_exact_counts_rounded_and_no_rare_code(case):
    events, out = case
    patients = events.groupby("stage").patient.nunique()
    shown = {
        stage: re.match(r"(.*) patients", texts[-1])[1]
        for (stage,), texts in parts(out.parent / "pathway.svg", "stage")
    }
    assert shown == {stage: f"{5 * round(n / 5):,}" for stage, n in patients.items() if n >= 5}
    having = events.groupby(events.code.map(plain)).patient.nunique()
    common = " ".join(having.index[having >= 5])
    text = plain("".join(path.read_text() for path in out.parent.glob("[!.]*.*")))
    # A short code could be part of any word.
    rare = [code for code in having.index[having < 5] if len(code) > 8 and code not in common]
    assert [code for code in rare if code in text] == []


def test_the_timeline_keeps_patients_where_they_were_last_seen(case):
    events, out = case
    timeline = pd.read_csv(out / "timeline.csv", dtype={"time": str})
    number, _, unit = timeline.time.iloc[-1].partition(" ")
    time = (
        float(number)
        * (DAYS | {"week": 7, "month": 365.25 / 12, "year": 365.25})[unit.rstrip("s") or unit]
    )
    last = events[events.time == events.groupby("patient").time.transform("max")]
    ended = last[last.time < time]
    expected = (1 / ended.groupby("patient").time.transform("size")).groupby(ended.stage).sum()
    shown = timeline[(timeline.time == timeline.time.iloc[-1]) & (timeline.last_seen == 1)]
    assert len(shown) > 0
    assert expected.sub(shown.set_index("stage").patients, fill_value=0).abs().max() <= 0.501
