"""Importing and exporting one owner's canvas."""

from collections.abc import Callable
from pathlib import Path

from turnchart.engine import InputError
from turnchart.flows._story.canvas import Canvas
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.files import manuscripts, ours
from turnchart.flows._story.files.records import NodeRecord
from turnchart.flows._story.values import counted
from turnchart.flows.parts._files.json_file import read_json
from turnchart.flows.parts._files.text import first_character, quoted, read_text

_FORMATS = {"json": ours.as_json, "markdown": manuscripts.as_markdown, "md": manuscripts.as_markdown}
_MARKDOWN = (".md", ".markdown")
_OTHER_PROGRAMS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".pages", ".fdx", ".html", ".htm", ".csv", ".xlsx")
_LARGEST = 50_000_000


class StoryData:
    """The `OwnerData` of the story chart."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas

    def load(
        self, owner: str, file: Path, *, dry_run: bool = False, progress: Callable[[int], None] = lambda rows: None
    ) -> str:
        """Import all of `file` or none of it, reporting documents read to `progress`, and return a summary."""
        try:
            records = _read(file)
        except InputError as error:
            raise InputError(f"Nothing was imported from {file}. {error}") from error
        database = self._canvas.database
        lines = ["Dry run: nothing was saved. An import would report:"] * dry_run
        with database.rehearse(owner) if dry_run else database.write(owner) as connection:
            for number, record in enumerate(records, 1):
                lines.append(_take(Desk(connection, owner), record))
                progress(number)
        return "\n".join(lines) if records else "The file holds no documents."

    def dump(self, owner: str, format: str = "json") -> str:
        write = _FORMATS.get(format.lower())
        if write is None:
            raise InputError(f"There is no format {quoted(format)}. Choose json or markdown.")
        with self._canvas.reading(owner) as desk:
            return write(desk, [desk.require(node.id) for node in desk.nodes()])


def _read(file: Path) -> list[NodeRecord]:
    suffix, first = file.suffix.lower(), first_character(file)
    if suffix in _OTHER_PROGRAMS:
        raise InputError(f"I don't read {suffix} files. Save it as Markdown or plain text.")
    if suffix == ".json" or (first == "{" and suffix not in _MARKDOWN):
        return ours.read_nodes(read_json(file))
    return manuscripts.read_manuscripts(read_text(file, _LARGEST), file.stem)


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
