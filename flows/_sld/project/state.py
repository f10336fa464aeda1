"""A project as the JSON that tools give and an export holds."""

from collections.abc import Sequence
from typing import Any

from turnchart.flows._sld.project.loads import Load, connected_loads
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.parts import POINT, Connector, Item
from turnchart.flows._sld.project.sheets import Project, Sheet

Json = dict[str, Any]


def state(project: Project, sheets: Sequence[Sheet]) -> Json:
    """The totals are the project's, whichever sheets are shown."""
    loads = connected_loads(Network(project))
    return _totals(project) | {"sheets": [_sheet_state(sheet, loads) for sheet in sheets]}


def sheet_list(project: Project) -> list[Json]:
    return [
        {
            "sheetId": sheet.id,
            "name": sheet.name,
            "isActive": sheet.id == project.active_id,
            "itemCount": len(sheet.items),
            "connectorCount": len(sheet.connectors),
        }
        for sheet in project.sheets
    ]


def item_state(item: Item) -> Json:
    return {
        "id": item.id,
        "shortId": item.short_id,
        "name": item.name,
        "position": {"x": _number(item.x), "y": _number(item.y)},
        "size": {"width": _number(item.width), "height": _number(item.height)},
        "rotation": _number(item.rotation),
        "locked": item.locked,
        "connectionPointKeys": list(item.points),
        "properties": item.properties,
        "incomer": item.incomer,
        "outgoing": [{POINT: point, **breaker} for point, breaker in item.outgoing.items()],
        "accessories": list(item.accessories),
        **_companies(item),
    }


def connector_state(index: int, connector: Connector) -> Json:
    return {
        "index": index,
        "materialType": connector.material,
        "sourceItemId": connector.source.item,
        "sourcePointKey": connector.source.point,
        "targetItemId": connector.target.item,
        "targetPointKey": connector.target.point,
        "isVirtual": connector.virtual,
        "properties": connector.properties,
        "length": _number(connector.length),
        "laying": connector.laying,
        **_companies(connector),
    }


def _totals(project: Project) -> Json:
    return {
        "activeSheetId": project.active_id,
        "sheetCount": len(project.sheets),
        "totalItems": project.item_count,
        "totalConnectors": project.connector_count,
    }


def _sheet_state(sheet: Sheet, loads: dict[str, Load]) -> Json:
    def load(id: str) -> Json:
        return {"load": {"watts": _number(round(loads[id].watts, 2)), "amperes": _number(round(loads[id].amperes, 2))}}

    return {
        "sheetId": sheet.id,
        "name": sheet.name,
        "items": [item_state(item) | load(item.id) for item in sheet.items.values()],
        "connectors": [connector_state(index, c) | load(c.target.item) for index, c in sheet.connectors.items()],
        **({} if sheet.view is None else {"viewState": sheet.view}),
    }


def _companies(part: Item | Connector) -> Json:
    return {"alternativeCompany1": part.companies[0], "alternativeCompany2": part.companies[1]}


def _number(value: float) -> float:
    return int(value) if value == int(value) else value
