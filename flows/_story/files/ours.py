"""Our own JSON."""

import json
from typing import Any

from pydantic import ValidationError

from turnchart.engine import InputError
from turnchart.engine.text import quoted
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.files.records import NodeRecord
from turnchart.flows._story.values import Document


def read_nodes(value: Any) -> list[NodeRecord]:
    nodes = value.get("nodes") if isinstance(value, dict) else value
    if not isinstance(nodes, list):
        raise InputError('A canvas is a JSON object with a list called "nodes".')
    records, ids = [], set()
    for number, node in enumerate(nodes, 1):
        record = checked(node, f"Node {number}")
        if record.id and record.id in ids:
            raise InputError(f"Node {number} has the id {quoted(record.id)}, which an earlier node has too.")
        ids.add(record.id)
        records.append(record)
    return records


def checked(node: Any, where: str) -> NodeRecord:
    if not isinstance(node, dict):
        raise InputError(f"{where} is not a JSON object.")
    try:
        return NodeRecord.model_validate(node)
    except ValidationError as error:
        problem = error.errors()[0]
        path = " ".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ").replace(" or instance of SectionRecord", "")
        place = ", ".join(filter(None, (where, path.replace("sections ", "section "))))
        raise InputError(f"{place}: {cause[0].lower()}{cause[1:]}.") from None


def as_json(desk: Desk, documents: list[Document]) -> str:
    return json.dumps({"nodes": [_node(desk, document) for document in documents]}, ensure_ascii=False, indent=2)


def _node(desk: Desk, document: Document) -> dict[str, Any]:
    parents: dict[int, str | None] = {0: None}
    sections = []
    for order, section in enumerate(document.sections, 1):
        parents[section.level] = section.id
        sections.append(
            {
                "id": section.id,
                "name": section.name,
                "kind": section.kind or None,
                "parent_id": parents.get(section.level - 1),
                "level": section.level,
                "order": order,
                "summary": section.summary,
                "target_word_count": section.target_words,
                "word_count": section.words,
                "content": desk.text(section.passages),
            }
        )
    return {
        "id": document.id,
        "label": document.label,
        "node_type": document.node_type,
        "format": document.format,
        "summary": document.summary,
        "word_count": document.node.words,
        "sections": sections,
    }
