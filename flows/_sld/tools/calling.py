"""The table of tools, and the one way to call them, alone or in a batch."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Annotated, Any

from pydantic import ConfigDict, Field, JsonValue, ValidationError
from pydantic.json_schema import SkipJsonSchema

from turnchart.engine import InputError
from turnchart.engine.models import explain
from turnchart.engine.text import quoted
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.fields import Fields
from turnchart.flows._sld.project.findings import Survey
from turnchart.flows._sld.project.loads import CAUTION
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.state import Json
from turnchart.flows._sld.tools import connectors, items, placing, reading, sheets
from turnchart.flows._sld.tools.bench import Bench, tool

_MOST_OPERATIONS = 5_000
# Each of these goes over a whole project or sheet.
_SWEEPING = (reading.get_diagram_state_json.name, reading.validate_diagram.name, placing.auto_layout_active_sheet.name)
_MOST_SWEEPS = 20
_MOST_WARNINGS = 10


class Operation(Fields):
    model_config = ConfigDict(extra="allow")  # The arguments may stand beside the tool's name.

    tool: str
    args: dict[str, Any] | None = None


# A malformed operation fails in its turn, so that those before it are kept.
_Malformed = SkipJsonSchema[JsonValue]


class Batch(Fields):
    operations: list[Annotated[Operation | _Malformed, Field(union_mode="left_to_right")]] = Field(
        max_length=_MOST_OPERATIONS
    )
    stop_on_error: bool | None = True


@tool(edits=True)
def apply_sld_operations(bench: Bench, args: Batch) -> Json:
    """Run other tools in order, each as {tool, args}. An add may give an alias for later operations to use as its id.
    Connector indices mean what they did when the batch began. The operations before an error are kept."""
    if sum(isinstance(one, Operation) and one.tool in _SWEEPING for one in args.operations) > _MOST_SWEEPS:
        raise InputError(f"A batch holds at most {_MOST_SWEEPS} calls of these together: {', '.join(_SWEEPING)}.")
    results, failures = [], []
    for number, operation in enumerate(args.operations):
        if not isinstance(operation, Operation):
            result: Json = {
                "error": 'An operation is an object with the name of a "tool", and its "args" as an object.'
            }
        elif operation.tool == apply_sld_operations.name:
            result = {"error": "A batch cannot be nested in a batch."}
        else:
            if operation.tool == reading.get_diagram_state_json.name:
                Network(bench.project).mirror()  # Otherwise once, after the whole batch.
            result = _attempt(bench, operation.tool, {**(operation.model_extra or {}), **(operation.args or {})})
        results.append(result)
        if "error" in result:
            failures.append(f"Operation {number} (counted from 0) failed: {result['error']}")
            if args.stop_on_error is not False:
                break
    outcome = {"applied": len(results) - len(failures), "failed": len(failures), "results": results}
    if not failures:
        return outcome
    tally = f"{outcome['applied']} of {len(args.operations)} operations were applied and are kept."
    return {"error": f"{failures[0]} {tally}", **outcome}


TOOLS = (
    reading.get_diagram_state_json,
    reading.list_available_items,
    reading.get_item_property_options,
    reading.list_sheets,
    sheets.set_active_sheet,
    sheets.add_sheet,
    sheets.rename_sheet,
    sheets.remove_sheet,
    items.add_item_to_diagram,
    items.delete_item_from_diagram,
    placing.move_items,
    placing.set_item_transform,
    placing.lock_item,
    items.duplicate_item,
    items.set_item_properties,
    items.update_item_fields,
    connectors.connect_items,
    connectors.update_connector,
    connectors.delete_connector,
    placing.auto_layout_active_sheet,
    reading.validate_diagram,
    apply_sld_operations,
)
_BY_NAME = {each.name: each for each in TOOLS}


def edits(name: str) -> bool:
    """Whether a call to this tool can change a project."""
    return name in _BY_NAME and _BY_NAME[name].edits


def call(project: Project, ids: Iterator[str], name: str, args: Mapping[str, Any]) -> tuple[Project, Json]:
    """The project after the call, and the call's result. `project` itself is left as it was."""
    bench = Bench(project, ids)
    result = _attempt(bench, name, args)
    if bench.project is not project:
        network = Network(bench.project)
        network.mirror()
        for sheet in bench.project.sheets:
            sheet.renumber()
        if found := {each.text: each.remedy for each in islice(Survey(bench.project).overloads(), _MOST_WARNINGS)}:
            result |= {"warnings": [*result.get("warnings", ()), *found], "remedies": found, "note": CAUTION}
    return bench.project, result


def rehearse(project: Project, ids: Iterator[str], name: str, args: Mapping[str, Any]) -> Project:
    """The project after one operation of a batch, in which connectors keep their indices. Raises `InputError`."""
    bench = Bench(project, ids)
    if "error" in (result := _attempt(bench, name, args)):
        raise InputError(result["error"])
    return bench.project


def _attempt(bench: Bench, name: str, args: Mapping[str, Any]) -> Json:
    if name not in _BY_NAME:
        return {"error": f"Unknown tool {quoted(name)}. The tools are: {', '.join(_BY_NAME)}."}
    chosen = _BY_NAME[name]
    try:
        arguments = chosen.arguments.model_validate(args)
    except ValidationError as error:
        takes = ", ".join(field.alias or "" for field in chosen.arguments.model_fields.values()) or "no arguments"
        return {"error": f"Bad arguments: {explain(error)}. {name} takes {takes}."}
    trial = Bench(bench.project.copy(), bench.ids, bench.aliases.copy()) if chosen.edits else bench
    try:
        result = chosen.action(trial, arguments)
    except InputError as refusal:
        return {"error": str(refusal)}
    if not chosen.edits:
        return result
    bench.project, bench.aliases = trial.project, trial.aliases
    return {"success": "error" not in result, **result}
