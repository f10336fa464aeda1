"""The tools that only look."""

from collections.abc import Mapping
from typing import Literal

from turnchart.flows._sld.library import KINDS, Kind, kind_named
from turnchart.flows._sld.library.materials import SETTINGS
from turnchart.flows._sld.library.settings import Setting, defaults
from turnchart.flows._sld.project import validation
from turnchart.flows._sld.project.fields import Fields, Name
from turnchart.flows._sld.project.findings import Survey
from turnchart.flows._sld.project.loads import CAUTION
from turnchart.flows._sld.project.state import Json, sheet_list, state
from turnchart.flows._sld.tools.bench import Bench, tool


class NoArguments(Fields):
    pass


class Scope(Fields):
    scope: Literal["active", "all"] | None = "active"


class LibraryItem(Fields):
    item_name: Name


@tool(edits=False)
def get_diagram_state_json(bench: Bench, args: Scope) -> Json:
    """The items, point keys, connectors and loads of the active sheet, or of all sheets."""
    return state(bench.project, bench.project.sheets if args.scope == "all" else [bench.sheet])


@tool(edits=False)
def list_sheets(bench: Bench, args: NoArguments) -> Json:
    """The sheets, and which is active."""
    return {"activeSheetId": bench.project.active_id, "sheets": sheet_list(bench.project)}


@tool(edits=False)
def validate_diagram(bench: Bench, args: NoArguments) -> Json:
    """Check all sheets: points, portals, phases, feed order and overloads. Run it after building or a major edit."""
    errors = validation.errors(bench.project)
    found = [] if errors else list(Survey(bench.project).findings())
    warnings, remedies = [each.text for each in found], {each.text: each.remedy for each in found}
    result = {"isValid": not errors, "errors": errors, "warnings": warnings, "note": CAUTION}
    return result | ({"remedies": remedies} if found else {})


@tool(edits=False)
def list_available_items(bench: Bench, args: NoArguments) -> Json:
    """The library: each item's name, default properties and point keys, and what usually feeds it."""
    return {"items": [_entry(kind) for kind in KINDS.values()]}


@tool(edits=False)
def get_item_property_options(bench: Bench, args: LibraryItem) -> Json:
    """The values that each property of a library item, or of Cable or Wiring, may take."""
    for material, settings in SETTINGS.items():
        if material == args.item_name.title():
            return {"name": material, "properties": defaults(settings), "options": _options(settings)}
    kind = kind_named(args.item_name)
    build = kind.build(defaults(kind.settings))
    breakers = {"incomerOptions": build.incomer, "outgoingOptions": next(iter(build.outgoing.values()), {})}
    options = {"options": kind.settings, **breakers}
    return _entry(kind) | {name: _options(settings) for name, settings in options.items() if settings}


def _entry(kind: Kind) -> Json:
    properties = defaults(kind.settings)
    build = kind.build(properties)
    points = [*build.ins, *build.outs]
    return {"name": kind.name, "properties": properties, "connectionPointKeys": points, "fedBy": list(kind.fed_by)}


def _options(settings: Mapping[str, Setting]) -> Json:
    return {name: setting.options for name, setting in settings.items()}
