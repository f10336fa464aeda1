import csv
import io
import re
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from turnchart.engine import InputError
from turnchart.engine.text import tidy
from turnchart.flows.parts.files import DataFile, DateColumn, Number, PriceColumn, unguard, write_csv

CLEAN = 'name,note\nCrème brûlée,"sweet, burnt"\nPâté,\n'
ROWS = [["Crème brûlée", "sweet, burnt"], ["Pâté", ""]]
TODAY = date(2025, 6, 1)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (file := tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return save


def rate(header):
    return len({"name", "note"} & set(header))


def rows(file, encoding=None):
    return [row.cells for row in DataFile(file, encoding).table(rate).rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_every_usual_encoding_reads_alike(saved, encoding):
    assert rows(saved(CLEAN.encode(encoding))) == ROWS


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "mac_roman", "cp850"])
def test_any_other_encoding_is_read_by_its_name(saved, encoding):
    assert rows(saved(CLEAN.encode(encoding)), encoding) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("è", "e\u0300"),
        CLEAN.replace("Pâté", ",\n\nname,note\nPâté"),
        'My 12" list; a title\n\n' + CLEAN,
        "sep=;\nname;note\nCrème brûlée;sweet, burnt\nPâté;\n",
        "name\tnote\nCrème\xa0brûlée\tsweet, burnt\t\n \x1b[1mPâté\0\t\t\n",
        'name, note\nCrème brûlée, "sweet, burnt"\nPâté\n',
    ],
)
def test_an_untidy_table_reads_like_a_clean_one(saved, text):
    assert rows(saved(text)) == ROWS


def test_quotes_inside_a_tab_separated_cell_are_text(saved):
    assert rows(saved('name\tnote\n"Old" vines\t5" tall\n')) == [['"Old" vines', '5" tall']]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(saved):
    table = DataFile(saved('title\n\nname,note\na,"two\nlines"\n\nb,\n')).table(rate)
    assert [row.number for row in table.rows] == [4, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (bytes(range(256)) * 8, "not text"),
        (b"%PDF-1.7 name,note", "binary"),
        (b"PK\x03\x04 and no more", "not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old Excel"),
        (CLEAN.encode("mac_roman"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (CLEAN.encode("utf-16")[:-1], "cut short"),
        (CLEAN[:30], "Row 2 opens a quote"),
        (CLEAN[:-3], "Row 3 .* cut short"),
        ("name,note\na,b,c\n", "Row 2 has more cells"),
        ("name\n" + "x" * 2_000_000, "Line 2 is longer"),
        ("this,that\n1,2\n", "known header"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_unreadable_table_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(saved(content))


def test_a_folder_and_a_missing_file_are_named_as_such(tmp_path):
    with pytest.raises(InputError, match="folder"):
        rows(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        rows(tmp_path / "gone")


def test_a_workbook_is_read_from_the_first_sheet_that_has_the_table(tmp_path):
    book = Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Mine")
    for row in (["A title"], [], ["name", "note"], [datetime.fromisoformat("2024-03-04"), 0.1 + 0.2], ["euros", 1.234]):
        sheet.append(row)
    sheet["B5"].number_format = "#,##0.00 [$€-407]"
    book.create_sheet("More").append(["name", "note"])
    book.save(file := tmp_path / "no-extension")
    table = DataFile(file).table(rate)
    assert [(row.number, row.cells) for row in table.rows] == [
        (4, ["2024-03-04", "0.3"]),
        (5, ["euros", "1.234 €"]),
    ]
    assert table.other_sheets == ("More",)


def test_json_keeps_a_fraction_as_it_was_written(saved):
    assert DataFile(saved('{"é": [0.10, 3]}'.encode("utf-16"))).json() == {"é": ["0.10", 3]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "nested"),
        ("[" * 65 + "]" * 65, "nested"),
        ('{"a": [1, ', "cut short"),
        ('{"a": 1,\n oops}', "line 2"),
        ("[NaN]", "NaN"),
        ("[" + "9" * 5000 + "]", "digits"),
        ('{"a": 1, "a": 2}', "two values"),
        ('["\\ud800"]', "half of a Unicode"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        DataFile(saved(text)).json()


@settings(derandomize=True, max_examples=300, database=None, deadline=None)
@given(st.text("=+-@' \t\n;\",a", max_size=8))
def test_no_cell_starts_a_formula_and_every_cell_comes_back(text):
    def guard(cell):
        [[_, guarded]] = csv.reader(io.StringIO(write_csv([["first", cell]])))
        return guarded

    assert unguard(guard(text)) == text
    assert unguard(tidy(guard(tidy(text)))) == tidy(text)
    written = write_csv([["first", text]])
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell)]


@pytest.mark.parametrize(
    ("cells", "amount"),
    [
        (["1,250", "9.50"], "1250"),
        (["1,250", "9,50"], "1.250"),
        (["€1.250", "9,5"], "1250"),
        (["1.250", "1.000.000"], "1250"),
        (["1 250,75"], "1250.75"),
        (["1.25E+3"], "1250"),
        ([Number("1.255"), "9,50"], "1.255"),
    ],
)
def test_a_column_settles_its_decimal_mark(cells, amount):
    assert PriceColumn(cells).read(cells[0]).amount == amount


@pytest.mark.parametrize("cells", [["1,250"], ["1.250", "30"], ["1,250", "9.50", "9,50"], ["1,250", Number("9.5")]])
def test_a_price_that_its_column_leaves_open_is_refused(cells):
    with pytest.raises(InputError, match="Write 1250"):
        PriceColumn(cells).read(cells[0])


@pytest.mark.parametrize(
    "cells",
    [
        ["03/04/2024", "25/12/2023"],
        ["4/3/24", "12/25/23"],
        ["3.4.2024", "13.4.2024"],
        ["3 Apr 2024"],
        ["45385"],
        ["2024-04-03 10:00"],
    ],
)
def test_a_column_settles_the_order_of_day_and_month(cells):
    assert DateColumn(cells, TODAY).read(cells[0]) == date(2024, 4, 3)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["03/04/2024", "2024-12-25"], "day or the month"),
        (["03/04/2024", "25/12/2023", "12/25/2023"], "day or the month"),
        (["3 April"], "needs its year"),
        (["yesterday"], "needs its year"),
    ],
)
def test_a_date_that_its_column_leaves_open_is_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        DateColumn(cells, TODAY).read(cells[0])
