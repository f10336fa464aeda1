import pytest
from openpyxl import Workbook

from turnchart.engine import InputError, Setup
from turnchart.flows.parts.files import DataFile
from turnchart.machines.wine import chart

KNOWN = {"Producer", "Wine", "Vintage", "Drink from", "Drink by"}


@pytest.fixture
def saved(tmp_path):
    def save(rows, merges):
        book = Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row.split(",")])
        for area in merges.split():
            book.active.merged_cells.add(area)  # Unlike merge_cells, this keeps what the merge hides.
        book.save(file := tmp_path / "book.xlsx")
        return file

    return save


def read(file):
    table = DataFile(file).table(lambda row: len(KNOWN & set(row)))
    return [",".join(filter(None, cells)) for cells in (table.header, *(row.cells for row in table.rows))]


@pytest.mark.parametrize(
    ("rows", "merges"),
    [
        (["Producer,Wine,Vintage", "P,A,2019", ",B,", "Q,C,2020"], "A2:A3 C2:C3"),
        (["Producer,Wine,Vintage", "P,A,2019", "hidden,B,2019", "Q,C,2020"], "A2:A3"),
        (["My cellar", "", "Producer,Wine,Vintage", "P,A,2019", ",B,2019", "Q,C,2020"], "A1:C2 A4:A5"),
        (["Producer,Wine,Vintage", ",,", "P,A,2019", ",,", "P,B,2019", "Q,C,2020"], "A1:A2 B1:B2 C1:C2 A3:A4 B3:B4"),
        (["Producer,Wine,,Vintage", "P,A,,2019", "P,,B,2019", "Q,C,,2020"], "B1:C1 B2:C2"),
        (["What,,Vintage", "Producer,Wine,", "P,A,2019", "P,B,2019", "Q,C,2020"], "A1:B1 C1:C2"),
        (["What,,Vintage", "Producer,Wine,", "P,A,2019", "P,B,2019", "Q,C,2020"], "A1:B1"),
    ],
)
def test_merged_cells_read_as_they_look(saved, rows, merges):
    assert read(saved(rows, merges)) == ["Producer,Wine,Vintage", "P,A,2019", "P,B,2019", "Q,C,2020"]


@pytest.mark.parametrize("merges", ["A1:A2 B1:B2 C1:D1", "C1:D1"])
def test_a_header_in_two_rows_is_joined(saved, merges):
    file = saved(["Producer,Wine,Drink,", ",,from,by", "P,A,2025,2030"], merges)
    assert read(file) == ["Producer,Wine,Drink from,Drink by", "P,A,2025,2030"]


def test_two_values_under_one_merged_heading_are_refused(saved):
    with pytest.raises(InputError, match='Row 2 has several values under the merged heading "Wine"'):
        read(saved(["Producer,Wine,", "P,A,B"], "B1:C1"))


def test_a_cellar_takes_a_merged_producer_and_refuses_a_merged_quantity(saved):
    data, rows = chart.data(Setup(None)), ["Producer,Wine,Quantity", "Reds", "Ridge,Geyserville,6", ",Monte Bello,1"]
    with pytest.raises(InputError, match='Row 4 shares a merged quantity, "6"'):
        data.load("ann", saved(rows, "A2:C2 A3:A4 C3:C4"))
    assert "Added 7 bottles" in data.load("ann", saved(rows, "A2:C2 A3:A4"))
    assert "Ridge,Monte Bello" in data.dump("ann", "csv")
