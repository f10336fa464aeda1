"""What an editor needs beside the project: the active sheet's picture, where things are, and their options."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from turnchart.flows._sld.drawing.geometry import outline, place_of
from turnchart.flows._sld.drawing.routes import routes
from turnchart.flows._sld.drawing.svg import active_sheet
from turnchart.flows._sld.library import KINDS, Kind
from turnchart.flows._sld.library.materials import SETTINGS
from turnchart.flows._sld.library.settings import Setting, defaults
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.naming import names_on
from turnchart.flows._sld.project.state import Json, state


def for_editor(project: Project) -> Json:
    sheet = project.active
    picture, extent = active_sheet(project)
    [shown], names, lines = state(project, [sheet])["sheets"], names_on(sheet), routes(sheet)
    for entry, item in zip(shown["items"], sheet.items.values(), strict=True):
        points = {point: place_of(item, point) for point in item.points}
        entry |= {"title": item.label or names[item.id].removeprefix("the "), "box": outline(item), "points": points}
    for entry in shown["connectors"]:
        entry["route"] = lines[entry["index"]]
    return {
        **shown,
        "picture": _tree(picture),
        "extent": extent,
        "library": {name: _kind(kind) for name, kind in KINDS.items()},
        "materials": {name: _options(settings) for name, settings in SETTINGS.items()},
    }


def _kind(kind: Kind) -> Json:
    build = kind.build(defaults(kind.settings))
    parts = {"properties": kind.settings, "incomer": build.incomer, "outgoing": next(iter(build.outgoing.values()), {})}
    return {name: _options(settings) for name, settings in parts.items()}


def _options(settings: Mapping[str, Setting]) -> Json:
    return {name: setting.options for name, setting in settings.items()}


def _tree(element: Element) -> list[Any]:
    """A page that parses no markup builds the picture from this: the tag, its attributes, and its text or children."""
    return [element.tag, element.attrib, element.text or [_tree(child) for child in element]]
