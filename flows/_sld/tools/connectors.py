"""The tools that make, change and delete connectors."""

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._sld.library.materials import SETTINGS
from turnchart.flows._sld.library.settings import merged
from turnchart.flows._sld.project import Connector, End
from turnchart.flows._sld.project.fields import Fields, Index, Laying, Material, Metres, Name, Values
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.state import Json, connector_state
from turnchart.flows._sld.project.wiring import connect, defaults_for
from turnchart.flows._sld.tools.bench import Bench, tool


class Connection(Fields):
    source_item_id: Name
    source_point_key: Name
    target_item_id: Name
    target_point_key: Name
    material_type: Material | None = None


class ConnectorReference(Fields):
    connector_index: Index


class Updates(Fields):
    material_type: Material | None = None
    properties: Values | None = None
    length: Metres | None = None
    laying: Laying | None = None


class ConnectorUpdate(ConnectorReference):
    updates: Updates


@tool(edits=True)
def connect_items(bench: Bench, args: Connection) -> Json:
    """Connect an out point to an in point on the active sheet. A point takes one connector, and the phases must agree.
    The material is Cable, or Wiring from a Point Switch Board, unless it is given."""
    source, target = bench.item(args.source_item_id), bench.item(args.target_item_id)
    ends = End(source.id, source.point(args.source_point_key)), End(target.id, target.point(args.target_point_key))
    index = connect(bench.project, *ends, args.material_type)
    result = _result(bench, index)
    if result["isVirtual"] and not result["properties"]:
        result["warnings"] = ["The in portal has no connector to mirror yet: nothing feeds an out portal of its net."]
    return result


@tool(edits=True)
def update_connector(bench: Bench, args: ConnectorUpdate) -> Json:
    """Change a connector's materialType, properties (merged), length in metres or laying. Nothing else can change."""
    connector, updates = _connector(bench, args.connector_index), args.updates
    if connector.virtual:
        raise InputError(f"Connector {args.connector_index} is virtual. Edit the out portal's, which it mirrors.")
    material, properties = updates.material_type or connector.material, connector.properties
    if material != connector.material:
        notes = {name: value for name, value in properties.items() if name not in SETTINGS[connector.material]}
        properties = notes | defaults_for(Network(bench.project), material, connector.target)
    bench.sheet.connectors[args.connector_index] = evolve(
        connector,
        material=material,
        properties=merged(properties, updates.properties or {}, SETTINGS[material], material),
        **updates.model_dump(include={"length", "laying"}, exclude_none=True),
    )
    return _result(bench, args.connector_index)


@tool(edits=True)
def delete_connector(bench: Bench, args: ConnectorReference) -> Json:
    """Delete a connector of the active sheet. Later indices then move down by one, except within a batch."""
    _connector(bench, args.connector_index)
    bench.sheet.detach(args.connector_index)
    return {"connectorIndex": args.connector_index}


def _connector(bench: Bench, index: int) -> Connector:
    connectors = bench.sheet.connectors
    if index not in connectors:
        raise InputError(f"The active sheet has no connector {index}. It has {len(connectors)}, counted from 0.")
    return connectors[index]


def _result(bench: Bench, index: int) -> Json:
    whole = connector_state(index, bench.sheet.connectors[index])
    return {"connectorIndex": whole.pop("index"), **whole}
