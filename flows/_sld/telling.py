"""A tool's result as a message: a key of the wording, and its parameters."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from turnchart.engine.models import ToolCall

Json = Mapping[str, Any]
Titles = Mapping[str, str]

MAKE_ITEMS = ("add_item_to_diagram", "duplicate_item")
_BATCH = "apply_sld_operations"
_OUTCOMES = {
    **dict.fromkeys(MAKE_ITEMS, "added"),
    **dict.fromkeys(("set_item_properties", "set_item_transform"), "changed"),
    "update_item_fields": "fields",
    "delete_item_from_diagram": "deleted",
    "connect_items": "links",
    "delete_connector": "disconnected",
    "update_connector": "cables",
}
_NAMED_OUTCOMES = ("changed", "locked", "unlocked")
_MOST_LINES = 12
_MOST_ITEMS = 60


def describe(call: ToolCall, result: Json, titles: Titles) -> tuple[str, dict[str, Any]]:
    warnings = (with_remedy(text, result.get("remedies", {}).get(text)) for text in result.get("warnings", ()))
    notes = {"warnings": bullets(warnings), "note": result.get("note", "")}
    if call.name == _BATCH and "results" in result:
        return "tool.batch" if result["results"] else "tool.empty_batch", {**_batch(call, result, titles), **notes}
    if "error" in result:
        return "tool.error", {"error": result["error"]}
    if call.name == "validate_diagram":
        verdict = "invalid" if result["errors"] else "doubtful" if result["warnings"] else "valid"
        return f"tool.{verdict}", {"errors": bullets(result["errors"]), **notes}
    if call.name == "lock_item":
        return f"tool.{'locked' if result['locked'] else 'unlocked'}", {"item": _title(result, titles), **notes}
    params = {"item": _title(result, titles)} if "itemId" in result else {}
    return f"tool.{call.name}", params | _DETAILS.get(call.name, _sheet)(call, result, titles) | notes


def with_remedy(finding: str, remedy: str | None) -> str:
    return f"{finding} Remedy: “{remedy}”." if remedy else finding


def operations(call: ToolCall, result: Json) -> list[tuple[str, Json]]:
    """The tool and result of all that succeeded in a call, which may be a batch."""
    if call.name != _BATCH:
        return [] if "error" in result else [(call.name, result)]
    pairs = zip(call.arguments["operations"], result["results"], strict=False) if "results" in result else ()
    return [(operation["tool"], each) for operation, each in pairs if "error" not in each]


def _batch(call: ToolCall, result: Json, titles: Titles) -> dict[str, Any]:
    done: dict[str, list[Json]] = defaultdict(list)
    for tool, each in operations(call, result):
        outcome = ("locked" if each["locked"] else "unlocked") if tool == "lock_item" else _OUTCOMES.get(tool, "others")
        done[outcome].append({"tool": tool, **each})
    return {
        **{outcome: _tally(each["name"] for each in done[outcome]) for outcome in ("added", "deleted")},
        **{outcome: _tally(_title(each, titles) for each in done[outcome]) for outcome in _NAMED_OUTCOMES},
        "disconnected": len(done["disconnected"]) or "",
        "links": bullets(_link(each, titles) for each in done["links"]),
        "cables": bullets("{link}: {values}".format_map(_connector(call, each, titles)) for each in done["cables"]),
        "fields": bullets(
            f"{_title(each, titles)}: {_fields(args, each)}" for args, each in _field_edits(call, result)
        ),
        "others": _tally(each["tool"] for each in done["others"]),
        "error": result.get("error", ""),
    }


def _field_edits(call: ToolCall, result: Json) -> Iterator[tuple[Json, Json]]:
    for operation, each in zip(call.arguments["operations"], result["results"], strict=False):
        if "outgoing" in each:
            yield {**operation, **(operation.get("args") or {})}, each


def _fields(args: Json, result: Json) -> str:
    """The parts that the call set, as they now are."""
    entries = zip(args.get("outgoing") or (), result["outgoing"], strict=False)
    points = {str(given.get("Point", own["Point"])).casefold() for given, own in entries if given}
    parts = [f"incomer {breaker_in_words(result['incomer'])}"] if args.get("incomer") else []
    parts += [
        f"{way['Point']} {breaker_in_words(way)}" for way in result["outgoing"] if way["Point"].casefold() in points
    ]
    if args.get("accessories") is not None:
        named = (f"{one.get('Quantity', 1)} × {one.get('Name') or _values(one)}" for one in result["accessories"])
        parts.append(f"accessories {', '.join(named) or '–'}")
    return "; ".join(first(parts)) or "details"


def breaker_in_words(breaker: Json) -> str:
    said = (*map(breaker.get, ("Current Rating", "Pole", "Type", "Sensitivity", "Breaking Capacity")),)
    named = (form.format(breaker[key]) for key, form in (("Curve", "curve {}"), ("Label", '"{}"')) if breaker.get(key))
    return " ".join(filter(None, (*said, *named)))


def _state(call: ToolCall, result: Json, titles: Titles) -> dict[str, Any]:
    lines = []
    for sheet in result["sheets"]:
        names = {item["id"]: item["properties"].get("Label") or item["name"] for item in sheet["items"]}
        feeds = {c["targetItemId"]: f"← {names[c['sourceItemId']]} {c['sourcePointKey']}" for c in sheet["connectors"]}
        items = (_item(item, feeds.get(item["id"], "")) for item in sheet["items"])
        lines += [f"{sheet['name']}:", bullets(items, _MOST_ITEMS) or "–"]
    totals = {"items": result["totalItems"], "connectors": result["totalConnectors"], "sheets": result["sheetCount"]}
    return {**totals, "lines": "\n".join(lines)}


def _item(item: Json, feed: str) -> str:
    load = item["load"]
    carried = (
        f"[{load['watts']:,} W, {load['amperes']} A]" if load["watts"] and "Power" not in item["properties"] else ""
    )
    return " ".join(filter(None, (f"{item['name']} ({item['shortId']})", _values(item["properties"]), feed, carried)))


def _sheets(call: ToolCall, result: Json, titles: Titles) -> dict[str, Any]:
    [active] = (sheet["name"] for sheet in result["sheets"] if sheet["isActive"])
    lines = (f"{sheet['name']} ({sheet['itemCount']})" for sheet in result["sheets"])
    return {"lines": bullets(lines, _MOST_ITEMS), "active": active}


def _options(call: ToolCall, result: Json, titles: Titles) -> dict[str, Any]:
    lines = (f"{name}: {v if isinstance(v, str) else ', '.join(v)}" for name, v in result["options"].items())
    return {"name": result["name"], "lines": bullets(lines)}


def _connector(call: ToolCall, result: Json, titles: Titles) -> dict[str, Any]:
    run = {"length": f"{result['length']} m" if result["length"] else "", "laying": str(result["laying"] or "")}
    values = _values({**result["properties"], **run})
    return {"link": _link(result, titles), "material": result["materialType"], "values": values}


def _sheet(call: ToolCall, result: Json, titles: Titles) -> dict[str, Any]:
    return {"name": result.get("name", "")}


_DETAILS: dict[str, Callable[[ToolCall, Json, Titles], dict[str, Any]]] = {
    "get_diagram_state_json": _state,
    "list_sheets": _sheets,
    "list_available_items": lambda call, result, titles: {"names": [item["name"] for item in result["items"]]},
    "get_item_property_options": _options,
    "connect_items": _connector,
    "update_connector": _connector,
    "set_item_properties": lambda call, result, titles: {"values": _values(result["properties"])},
    "update_item_fields": lambda call, result, titles: {"values": _fields(call.arguments, result)},
    "delete_connector": lambda call, result, titles: {"index": result["connectorIndex"]},
    "move_items": lambda call, result, titles: {"count": result["moved"]},
    "auto_layout_active_sheet": lambda call, result, titles: {"count": result["moved"]},
}


def _title(result: Json, titles: Titles, key: str = "itemId") -> str:
    return titles.get(result[key]) or f"{result.get('name', '')} ({result[key][:8]})".strip()


def _link(result: Json, titles: Titles) -> str:
    source, target = (_title(result, titles, key) for key in ("sourceItemId", "targetItemId"))
    return f"{source} {result['sourcePointKey']} → {target}"


def _values(properties: Json) -> str:
    def brief(name: str, value: str) -> str:
        return f"{name} {value}" if name in ("Way", "NetId", "Length", "Bars") or name.endswith("Count") else value

    return ", ".join(brief(name, value[:60]) for name, value in properties.items() if value)


def _tally(names: Iterable[str]) -> list[str]:
    return first([f"{count} × {name}" if count > 1 else name for name, count in Counter(names).items()], _MOST_LINES)


def bullets(lines: Iterable[str], most: int = _MOST_LINES) -> str:
    return "\n".join(f"- {line}" for line in first(list(lines), most))


def first(entries: list[str], most: int = _MOST_LINES) -> list[str]:
    return entries if len(entries) <= most + 1 else [*entries[:most], f"… +{len(entries) - most}"]
