"""Importing and exporting one owner's canvas."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection

from turnchart.engine import InputError
from turnchart.engine.text import counted
from turnchart.flows._story.canvas import Canvas
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.files import manuscripts, ours
from turnchart.flows._story.files.records import NodeRecord
from turnchart.flows._story.values import Document
from turnchart.flows.parts.files import DataFile, ImportExport, Transaction

_MARKDOWN = (".md", ".markdown")
_OTHER_PROGRAMS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".pages", ".fdx", ".html", ".htm", ".csv", ".xlsx")
_LARGEST = 50_000_000


class StoryData(ImportExport):
    def __init__(self, canvas: Canvas) -> None:
        markdown = partial(_dump, manuscripts.as_markdown)
        formats = {"json": partial(_dump, ours.as_json), "markdown": markdown, "md": markdown}
        super().__init__(canvas.database, _load, formats, staged=True)


def _dump(write: Callable[[Desk, list[Document]], str], connection: Connection, owner: str) -> str:
    desk = Desk(connection, owner)
    return write(desk, [desk.require(node.id) for node in desk.nodes()])


def _load(file: DataFile, transaction: Transaction, owner: str) -> list[str]:
    records, lines = _read(file), []
    with transaction as connection:
        for number, record in enumerate(records, 1):
            lines.append(_take(Desk(connection, owner), record))
            file.progress(number)
    return lines or ["The file holds no documents."]


def _read(file: DataFile) -> list[NodeRecord]:
    suffix = file.path.suffix.lower()
    if suffix in _OTHER_PROGRAMS:
        raise InputError(f"I don't read {suffix} files. Save it as Markdown or plain text.")
    if suffix == ".json" or (suffix not in _MARKDOWN and file.opens_with("{")):
        return ours.read_nodes(file.json())
    return manuscripts.read_manuscripts(file.text(_LARGEST), file.path.stem)


def _take(desk: Desk, record: NodeRecord) -> str:
    """A document with a known id replaces the stored one, undoably. A manuscript seen before is left alone."""
    document = record.document(desk)
    stored, about = desk.get(document.id), f"{document.node}, in {counted(len(document.sections), 'section')}"
    if stored is None:
        desk.put(document)
        return f"Imported {about}."
    if record.id is None or ours.as_json(desk, [stored]) == ours.as_json(desk, [document]):
        return f"Already there: {stored.node}."
    desk.save(document, f"importing over “{stored.label}”")
    return f"Replaced {stored.node} with {about}. “Undo” in a conversation brings the old one back."
