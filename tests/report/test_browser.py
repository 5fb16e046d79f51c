"""The report in a real browser: its controls, and its numbers against the CSV files."""

import base64
import csv
import random
import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

HOSTILE = "</script><img src=x onerror=alert(1)>'\"&amp;"
STAGES = [
    ["visit", "scan", HOSTILE],
    ["biopsy", "markers"],
    ["surgery", "pathology"],
    ["chemo", "bloods"],
    ["radiation", "planning"],
    ["review", "mammogram"],
]
DAYS = {"s": 1 / 86400, "min": 1 / 1440, "h": 1 / 24, "day": 1, "days": 1}
TABLES = """
return [...document.querySelectorAll("main table[data-file]")].map((table) => ({
  file: table.dataset.file,
  rows: [...table.tBodies[0].rows].map((row) => [...row.cells].map((cell) => {
    const heading = table.tHead.rows[0].cells[cell.cellIndex];
    const text = cell.textContent.trim();
    return [heading.dataset.column, cell.dataset.value ?? text, text, cell.matches(".number")];
  })),
}));
"""
PARTS = """
return [...arguments[0].querySelectorAll("g[data-details]")].map((part) =>
  [part.dataset.details, [...part.querySelectorAll("text")].map((text) => text.textContent)]);
"""


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def out(pathsweep, tmp_path_factory):
    """A study of two sites, of which one often gives chemotherapy before surgery."""
    folder = tmp_path_factory.mktemp("study")
    draw = random.Random(1)
    rows = [("patient", "time", "code", "value", "site", "age")]
    for patient in range(400):
        site = "north" if patient % 3 else "south " + HOSTILE
        order = [0, 1, 3, 2, 4, 5] if draw.random() < (0.05 if patient % 3 else 0.5) else range(6)
        order = [stage for stage in order if stage < 3 or draw.random() < 0.8]
        codes = [draw.choice(STAGES[stage]) for stage in order for _ in range(draw.randint(3, 7))]
        day = 0
        for code in codes + ["relapse"] * (draw.random() < 0.3):
            day += draw.randint(1, 9)
            date = f"{2020 + day // 336}-{1 + day // 28 % 12:02}-{1 + day % 28:02}"
            value = round(draw.gauss(12, 2), 1) if code == "bloods" else ""
            rows.append((patient, date, code, value, site, 40 + patient % 37))
    with (folder / "events.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    study = ["--stages", 6, "--numeric", "value", "--by", "site", "--outcome", "relapse"]
    study += ["--between", "visit,surgery", "--baseline", "age"]
    pathsweep("infer", folder / "events.csv", *study, "--out", folder / "out")
    return folder / "out"


def find(root, selector):
    return root.find_elements("css selector", selector)


def shown(page, selector):
    return page.execute_script(
        "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())",
        selector,
    )


def same(on_page, in_file):
    """The page sorts by up to four digits, or by the start of a long text."""
    if on_page == in_file or on_page.endswith("…"):
        return in_file.startswith(on_page.removesuffix("…"))
    try:
        return float(on_page) == pytest.approx(float(in_file), rel=1e-3)
    except ValueError:
        return False


def agrees(text, value):
    """Whether a number as people read it is the file's, to the digits that it shows."""
    if text in ("", "withheld") or text.startswith("of fewer"):
        return value == ""
    if text in ("<1%", ">99%"):
        return 0 < float(value) < 0.01 if text == "<1%" else 0.99 < float(value) < 1
    if text.endswith("%"):
        return abs(float(text[:-1]) - 100 * float(value)) <= 0.501
    number, _, unit = text.replace(",", "").partition(" ")
    if unit:
        return float(number) * DAYS[unit] == pytest.approx(float(value), rel=0.06)
    return float(number) == pytest.approx(
        float(value), abs=0.5001 * 10 ** -len(number.partition(".")[2])
    )


@pytest.mark.parametrize("edition", [".", "private"])
def test_every_row_on_the_page_is_a_row_of_its_csv_file(visit, out, edition):
    tables = visit(out / edition / "report.html").execute_script(TABLES)
    names = "stages codes arrows routes paths times between baseline comparison outcomes values"
    assert {name + ".csv" for name in names.split()} <= {table["file"] for table in tables}
    for table in tables:
        rows = read(out / edition / table["file"])
        for cells in table["rows"]:
            wanted = {column: value for column, value, _, _ in cells if column}
            assert any(all(same(wanted[key], row[key]) for key in wanted) for row in rows), (
                table["file"],
                wanted,
            )
            for column, value, text, is_number in cells:
                assert not is_number or agrees(text, value), (table["file"], column, text, value)


def test_every_link_leads_somewhere_and_every_figure_is_a_file(visit, out):
    page = visit(out / "report.html")
    links = page.execute_script("return [...document.links].map((a) => a.getAttribute('href'))")
    for link in links:
        assert find(page, link) if link.startswith("#") else (out / link).is_file(), link
    assert {link for link in links if link.endswith(".svg")} >= {
        p.name for p in out.glob("*.svg") if not p.name.startswith("lines")
    }
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


def choices(page, control):
    found = find(page, "#" + control)
    for index in range(len(Select(found[0]).options) if found else 1):
        if found:
            Select(found[0]).select_by_index(index)
        yield index


def test_each_detail_and_group_shows_one_pathway_with_the_files_numbers(visit, out):
    page, arrows, seen = visit(out / "report.html"), read(out / "arrows.csv"), set()
    groups = list(dict.fromkeys(row["group"] for row in arrows))
    for group in choices(page, "group"):
        for _ in choices(page, "detail"):
            (figure,) = shown(page, "[data-detail] svg")
            parts = page.execute_script(PARTS, figure)
            seen.add(str(parts))
            stages = str(sum(name.startswith("stage") for name, _ in parts))
            for name, texts in parts:
                if not name.startswith("arrow"):
                    continue
                ends = page.execute_script(
                    "return [...document.getElementById(arguments[0]).cells]"
                    ".map((cell) => cell.dataset.value)",
                    name,
                )[:2]
                key = [groups[group], stages, *ends]
                (row,) = [row for row in arrows if list(row.values())[:4] == key]
                patients, share = re.fullmatch(r"(.*) \((.*)\)", texts[0]).groups()
                assert patients == row["patients"] and agrees(share, row["share"])
                assert agrees("".join(texts[1:]).removeprefix("gap "), row["median_days"])
    assert len(groups) == 3 and len(seen) >= 2 * len(groups)


def test_a_click_on_a_stage_or_an_arrow_shows_its_details(visit, out):
    page = visit(out / "report.html")
    (panel,) = find(page, "#panel")
    assert not panel.is_displayed()
    shown(page, "[data-details='stage-1'] text")[0].click()
    for code in read(out / "codes.csv"):
        assert code["stage"] != "1" or code["title"] in panel.text
    assert "First at" in panel.text
    find(page, "#close")[0].click()
    assert not panel.is_displayed()

    shown(page, "[data-details='arrow-0-0-1-2'] text")[0].click()
    terms = dict(
        zip(*([cell.text for cell in find(panel, tag)] for tag in ("dt", "dd")), strict=True)
    )
    row = next(row for row in read(out / "arrows.csv") if (row["from"], row["to"]) == ("1", "2"))
    assert terms["Patients"] == row["patients"]
    assert agrees(terms["Upper quartile"], row["high_quartile_days"])
    assert terms["Codes just after it"] == row["codes_after"] != ""


def test_the_keyboard_alone_works_the_controls(visit, out):
    page = visit(out / "report.html")

    def press(key):
        ActionChains(page).send_keys(key).perform()

    def tab_to(selector):
        for _ in range(60):
            press(Keys.TAB)
            if page.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return page.switch_to.active_element
        raise AssertionError(selector)

    before = shown(page, "[data-detail] svg")
    tab_to("#detail")
    press(Keys.UP)
    assert shown(page, "[data-detail] svg") != before
    part = tab_to("[data-details]")
    assert part.accessible_name.startswith("From the first event")
    press(Keys.ENTER)
    assert "Patients" in find(page, "#panel")[0].text
    press(Keys.ESCAPE)
    assert not shown(page, "#panel") and page.switch_to.active_element == part
    tab_to("summary")
    press(Keys.ENTER)
    tab_to("th button")
    press(Keys.SPACE)
    assert len(shown(page, "th[aria-sort=ascending]")) == 1


def test_a_heading_sorts_its_table_by_value_both_ways(visit, out):
    page = visit(out / "report.html")
    (table,) = find(page, "table[data-file='stages.csv']")
    events = sorted(int(row["events"]) for row in read(out / "stages.csv"))
    for order in events, events[::-1]:
        find(table, "th[data-column=events] button")[0].click()
        assert [int(cell.text.replace(",", "")) for cell in find(table, "td:nth-child(3)")] == order


def test_without_scripts_the_page_reads_and_other_views_unfold(visit, out):
    page = visit(out / "report.html", scripts=False)
    assert not shown(page, "#controls") and len(shown(page, "[data-detail] svg")) == 1
    assert "400 patients" in find(page, ".opening")[0].text
    shown(page, "details[data-detail] > summary")[0].click()
    assert len(shown(page, "[data-detail] svg")) == 2


def test_a_narrow_screen_scrolls_figures_and_not_the_page(visit, out):
    page = visit(out / "report.html", width=360)
    page.execute_script("for (const part of document.querySelectorAll('details')) part.open = true")
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    shown(page, "[data-details='stage-1'] text")[0].click()
    panel = find(page, "#panel")[0].rect
    assert panel["x"] >= 0 and panel["x"] + panel["width"] <= 360


def test_on_paper_there_are_no_controls_and_figures_fit(visit, out):
    page = visit(out / "report.html", width=700, media="print")
    assert not shown(page, "#controls, nav")
    assert max(figure.rect["width"] for figure in shown(page, "figure svg")) <= 700
    assert base64.b64decode(page.print_page()).startswith(b"%PDF")


@pytest.mark.parametrize("name", ["report.html", "private/patients.html"])
def test_no_text_in_a_figure_covers_another_or_is_cut_off(overlaps, out, name):
    assert overlaps(out / name) == []


def test_users_text_stays_text_wherever_the_script_copies_it(visit, out):
    page = visit(out / "report.html")
    seen = page.execute_script(
        """return [...document.querySelectorAll("[data-details]")].map((part) => {
          part.dispatchEvent(new MouseEvent("click", { bubbles: true }));
          return document.getElementById("panel").textContent;
        })"""
    )
    assert any(HOSTILE in text for text in seen)
    assert not find(page, "img") and len(find(page, "script")) == 1


def test_the_terms_of_methodologists_come_last(visit, out):
    text = find(visit(out / "report.html"), "main")[0].text
    plain, _, closing = text.rpartition("For methodologists")
    for term in ("nats", "TF-IDF", "AMI", "gain", "seed"):
        assert not re.search(rf"\b{term}", plain)
        assert term in closing
