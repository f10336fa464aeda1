"""What every kind of file is turned into: records of text under our own field names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import TypeVar

from attrs import define, evolve, field, frozen

from turnchart.engine import InputError
from turnchart.engine.text import fold, listed, quoted
from turnchart.flows.parts.files import Table

T = TypeVar("T")

_TOTALS = {
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub total",
    "sum",
    "summe",
    "gesamt",
    "totale",
    "total bottles",
}
_MOST_FAULTS = 6


class Standing(Enum):
    """Where a record's wine is."""

    HELD = auto()
    CONSUMED = auto()
    """Kept, with its date. What another program lists as `DRUNK` is left out."""
    REMEMBERED = auto()
    PENDING = auto()
    DRUNK = auto()
    NONE_HELD = auto()


@frozen
class Record:
    where: str
    """Such as "row 7"."""
    cells: Mapping[str, str]
    standing: Standing = Standing.HELD

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")

    def read(self, name: str, reader: Callable[[str], T]) -> T | None:
        """The field's value, or None if it is empty. A refusal names the field and its text."""
        try:
            return reader(self[name]) if self[name] else None
        except InputError as error:
            raise InputError(f"{name.replace('_', ' ')} {quoted(self[name])}: {error}") from error

    def changed(self, standing: Standing | None = None, /, **cells: str) -> "Record":
        return evolve(self, cells={**self.cells, **cells}, standing=standing or self.standing)


@define
class Reading:
    """One pass over a file's records: it counts them, and keeps what the summary should mention."""

    progress: Callable[[int], None]
    rows: int = 0
    remarks: list[str] = field(factory=list)
    passed_over: list[str] = field(factory=list)

    def records(self, table: Table, columns: Mapping[str, int]) -> Iterator[Record]:
        """The rows, without headings and totals."""
        for row in table.rows:
            record = Record(f"row {row.number}", {name: row.cells[index] for name, index in columns.items()})
            filled = [cell for cell in row.cells if cell]
            # One cell alone is a heading or a footnote, unless it is in the only column that names wines.
            lone = len(filled) == 1 and len(columns) > 2 and not (record["wine_name"] and "producer" not in columns)
            total = _is_total(filled[0]) or _is_total(filled[-1])
            if lone or (
                total and all(not record[name] or _is_total(record[name]) for name in ("producer", "wine_name"))
            ):
                self.passed_over.append(record.where)
            elif columns.get("quantity") in row.merged:
                raise InputError(
                    f"Row {row.number} shares a merged quantity, {quoted(record['quantity'])}, with the row above. "
                    "That may be for each or for both: give each row its own."
                )
            else:
                yield record

    def each(self, records: Iterable[Record], convert: Callable[[Record], T]) -> Iterator[T]:
        """Convert the records. After a bad one it reads on a little, so that its refusal can name the next few too."""
        faults: list[tuple[str, InputError]] = []
        for record in records:
            self.rows += 1
            if self.rows % 1000 == 0:
                self.progress(self.rows)
            try:
                value = convert(record)
            except InputError as error:
                faults.append((record.where, error))
                if len(faults) > _MOST_FAULTS:
                    break
            else:
                if not faults:
                    yield value
        if faults:
            (where, cause), *others = faults
            places = [where for where, _ in others]
            places[_MOST_FAULTS - 1 :] = ["later ones"] * (len(places) >= _MOST_FAULTS)
            also = f" Check {listed(places)} too." if places else ""
            raise InputError(f"{where.capitalize()}, {cause}{also}") from cause
        self.progress(self.rows)


def _is_total(cell: str) -> bool:
    return len(cell) < 20 and cell[0].isalpha() and fold(cell) in _TOTALS
