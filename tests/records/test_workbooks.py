"""Excel workbooks, as openpyxl writes them, and with the parts that only Excel does."""

import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HEADER = ["patient", "time", "code"]
DAY = datetime.date(2019, 1, 13)
ROWS = [HEADER, ["P", DAY, "A"]]


@pytest.fixture
def workbook(tmp_path):
    def save(change=lambda book: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "events.xlsx")
        return tmp_path / "events.xlsx"

    return save


def rewrite(path, change):
    """`change` edits the dictionary of the archive's parts."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    change(parts)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def with_row(cells):
    def change(parts):
        sheet = "xl/worksheets/sheet1.xml"
        parts[sheet] = parts[sheet].replace("</sheetData>", f"{cells}</sheetData>")

    return change


@pytest.mark.parametrize("from_1904", [False, True])
def test_cells_read_as_they_are_shown(pathsweep, read, workbook, from_1904):
    def change(book):
        book["Data"]["C5"].number_format = "00000"
        book["Data"]["D4"].number_format = '0.0" days"'
        if from_1904:
            book.epoch = CALENDAR_MAC_1904

    rows = [["An export"], [], [*HEADER, "dose"], [123456789012, DAY, 'a, "b"\nc', 1.125]]
    rows += [
        ["007", datetime.datetime(2019, 1, 13, 14, 5, 9), 744],
        ["007", None, "A", None, "note"],
    ]
    path = workbook(change, Notes=[["Read me"]], Data=rows)
    assert read(path, "numeric=dose") == [
        "2|007|2019-01-13 14:05:09|00744|nan",
        '1|123456789012|2019-01-13|a, "b" c|1.125',
    ]
    assert "no time: line 6" in pathsweep("inspect", path).stdout


def test_shared_strings_and_the_results_of_formulas(read, workbook):
    def change(parts):
        with_row(
            '<row><c t="str"><f>A2</f><v>Q</v></c><c t="d"><v>2019-01-14</v></c>'
            '<c t="s"><v>1</v></c></row>'
        )(parts)
        parts["xl/words.xml"] = (
            "<sst><si><t/></si><si><r><t>Bi</t></r><r><t>opsy</t></r><rPh><t>x</t></rPh></si></sst>"
        )
        links = "xl/_rels/workbook.xml.rels"
        link = '<Relationship Id="words" Type="/sharedStrings" Target="words.xml"/>'
        parts[links] = parts[links].replace("</Relationships>", link + "</Relationships>")

    assert read(rewrite(workbook(Data=ROWS), change))[1] == "2|Q|2019-01-14|Biopsy"


def test_what_a_workbook_has_lost_is_refused(refusal, workbook):
    assert "never been calculated" in refusal(workbook(Data=[HEADER, ["P", DAY, "=1+1"]]))
    assert "cut their digits" in refusal(workbook(Data=[HEADER, [123456789012345678, DAY, "A"]]))
    path = workbook(Data=ROWS)
    path.write_bytes(path.read_bytes()[:-100])
    assert "cut off" in refusal(path)


def test_no_sheet_of_events_is_silently_dropped(read, refusal, workbook):
    path = workbook(First=ROWS, Second=[HEADER, ["Q", DAY, "B"]])
    assert '"First", "Second"' in refusal(path)
    assert read(path, "sheet=second") == ["1|Q|2019-01-13|B"]
    assert len(read(path, path, "sheet=First", "file2.sheet=Second")) == 2
    assert '"First", "Second"' in refusal(path, "sheet=Third")


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ('<row r="2000000"/>', "1048576 rows"),
        ('<row><c r="ZZZZ3"/></row>', "16384 columns"),
        ("<row><c><v>1</v></c></row>" * 70_000 + '<row><c r="XFD9"><v>1</v></c></row>', "bytes"),
        (" " * 17_000_000, "times its size"),
    ],
    ids=["rows", "columns", "cells", "packing"],
)
def test_limits(refusal, workbook, row, limit):
    assert limit in refusal(rewrite(workbook(Data=ROWS), with_row(row)))


def test_another_archive_is_named(refusal, tmp_path):
    with zipfile.ZipFile(tmp_path / "events.zip", "w") as archive:
        archive.writestr("events.csv", "patient,code")
    assert "unpack it" in refusal(tmp_path / "events.zip")
