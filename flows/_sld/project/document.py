"""Reading an export back. What can be derived (short ids, point keys, indices, loads, totals) is derived again."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

from attrs import evolve
from pydantic import BeforeValidator, Field, ValidationError

from turnchart.engine import InputError
from turnchart.engine.models import explain
from turnchart.engine.text import quoted
from turnchart.flows._sld.library import kind_named
from turnchart.flows._sld.library.materials import SETTINGS, usual_material
from turnchart.flows._sld.library.settings import merged
from turnchart.flows._sld.project import fields
from turnchart.flows._sld.project.fields import Fields, Line, Name, Values
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.parts import Connector, End, Item
from turnchart.flows._sld.project.sheets import MOST_ITEMS, MOST_SHEETS, Project, Sheet
from turnchart.flows._sld.project.validation import errors
from turnchart.flows._sld.project.wiring import defaults_for
from turnchart.flows.parts.files import Number


def _with_floats(value: Any) -> Any:
    """The file reader keeps a fraction as text, which a view state must get back as the number that it was."""
    if isinstance(value, dict):
        return {key: _with_floats(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_floats(inner) for inner in value]
    return json.loads(value) if isinstance(value, Number) else value


class _Position(Fields):
    # Wider than a tool's range, which a copy or a layout may step outside.
    x: float = Field(ge=-1e12, le=1e12)
    y: float = Field(ge=-1e12, le=1e12)


class _Size(Fields):
    width: fields.Extent
    height: fields.Extent


class _Part(Fields):
    alternative_company1: Line | None = None
    alternative_company2: Line | None = None
    load: Any = None

    @property
    def companies(self) -> tuple[str, str]:
        return self.alternative_company1 or "", self.alternative_company2 or ""


class _Item(_Part):
    id: Name
    name: Name
    position: _Position = _Position(x=300, y=300)
    size: _Size | None = None
    rotation: fields.Degrees = 0
    locked: bool = False
    properties: Values | None = None
    incomer: Values | None = None
    outgoing: list[Values] | None = None
    accessories: fields.Accessories | None = None
    short_id: Any = None
    connection_point_keys: Any = None


class _Connector(_Part):
    source_item_id: Name
    source_point_key: Name
    target_item_id: Name
    target_point_key: Name
    material_type: fields.Material | None = None
    properties: Values | None = None
    length: fields.Metres = 0
    laying: fields.Laying | None = None
    index: Any = None
    is_virtual: Any = None


class _Sheet(Fields):
    sheet_id: Name
    name: Name
    items: list[_Item] = Field(default_factory=list, max_length=MOST_ITEMS)
    connectors: list[_Connector] = Field(default_factory=list)
    view_state: Annotated[fields.View | None, BeforeValidator(_with_floats)] = None


class _Document(Fields):
    sheets: list[_Sheet] = Field(min_length=1, max_length=MOST_SHEETS)
    active_sheet_id: Name | None = None
    sheet_count: Any = None
    total_items: Any = None
    total_connectors: Any = None


def read_project(value: Any) -> Project:
    """The project in a parsed export. Raises `InputError` unless it has no validation error."""
    document = _document(value)
    sheets = [_sheet(sheet) for sheet in document.sheets]
    project = Project(sheets, document.active_sheet_id or sheets[0].id)
    if not any(sheet.id == project.active_id for sheet in sheets):
        raise InputError(f"Its activeSheetId {quoted(project.active_id)} is not one of its sheets.")
    if found := errors(project):
        raise InputError(found[0] + (f" There are {len(found)} errors in all." if len(found) > 1 else ""))
    network = Network(project)
    for sheet, written in zip(sheets, document.sheets, strict=True):
        for index, connector in enumerate(written.connectors):
            with _at(f"Sheet {quoted(sheet.name)}: connector {index}"):
                sheet.connectors[index] = _specified(network, sheet.connectors[index], connector)
    network.mirror()
    return project


def _document(value: Any) -> _Document:
    if not isinstance(value, dict) or "sheets" not in value:
        raise InputError('It is not a diagram export, which is a JSON object with "sheets".')
    try:
        document = _Document.model_validate(value)
    except ValidationError as error:
        problems = "".join(char if char.isprintable() else " " for char in explain(error))
        raise InputError(f"It is not a valid diagram export: {problems}.") from error
    item_ids = [item.id for sheet in document.sheets for item in sheet.items]
    if len(item_ids) > MOST_ITEMS:
        raise InputError(f"A project holds at most {MOST_ITEMS:,} items.")
    for kind, ids in (("sheets", [sheet.sheet_id for sheet in document.sheets]), ("items", item_ids)):
        for id, count in Counter(ids).items():
            if count > 1:
                raise InputError(f"{count} {kind} have the id {quoted(id)}.")
            if not id.isprintable():
                raise InputError(f"The id {quoted(id)} holds a control character.")
    return document


def _sheet(written: _Sheet) -> Sheet:
    items = {}
    for item in written.items:
        with _at(f"Sheet {quoted(written.name)}: item {quoted(item.id)}"):
            items[item.id] = _item(item)

    def end(id: str, key: str) -> End:
        with suppress(KeyError, InputError):  # Validation names the fault.
            key = items[id].point(key)
        return End(id, key)

    connectors = (
        Connector(end(each.source_item_id, each.source_point_key), end(each.target_item_id, each.target_point_key))
        for each in written.connectors
    )
    return Sheet(written.sheet_id, written.name, items, dict(enumerate(connectors)), written.view_state)


def _item(written: _Item) -> Item:
    item = Item.new(written.id, kind_named(written.name), written.properties or {}, **written.position.model_dump())
    if item.is_switch and written.incomer == {} and not written.outgoing:  # As turnchart 1.0 drew them.
        item = evolve(item, incomer={}, outgoing={})
    return evolve(
        item.with_incomer(written.incomer or {}, stored=True).with_outgoing(written.outgoing or (), stored=True),
        rotation=written.rotation,
        locked=written.locked,
        accessories=tuple(written.accessories or ()),
        companies=written.companies,
        **(written.size.model_dump() if written.size else {}),
    )


def _specified(network: Network, bare: Connector, written: _Connector) -> Connector:
    material = written.material_type or usual_material(network.project.item(bare.source.item).name)
    usual = defaults_for(network, material, bare.target)
    given = written.properties or {}
    properties = merged({} if given else usual, given, SETTINGS[material], material, stored=True)
    return Connector(bare.source, bare.target, material, properties, written.length, written.laying, written.companies)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
