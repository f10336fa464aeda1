"""Log files to recordings. Events wait in a temporary file, so memory holds one conversation at a time."""

import marshal
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from turnchart.engine._errors import InputError
from turnchart.engine._runtime.log import FORMAT
from turnchart.engine.replay._recording import Event, Recording, references_in
from turnchart.engine.replay._scanning import Scanner
from turnchart.engine.replay._schema import checked
from turnchart.engine.replay._unpacking import STDIN, chunks_of

_HELD_IN_MEMORY = 16 << 20
_SIZE_BYTES = 4
_NOT_JSON = (
    "Its turnchart events are rendered for the console or as logfmt, which loses their structure, so they cannot be "
    "replayed. From now on render them with structlog.processors.JSONRenderer(), or give `log=` a file or a "
    "logging.Logger. For the conversations so far, replay the store: turnchart replay --store STORE"
)


def _refuse(error: InputError) -> None:
    raise error


def read_logs(
    *paths: str | Path,
    conversation: str | None = None,
    reference: str | None = None,
    progress: Callable[[int], None] = lambda size: None,
    malformed: Callable[[InputError], None] = _refuse,
    encoding: str | None = None,
    unread: bool = False,
) -> Iterator[Recording]:
    """The conversations in these logs, or those with this id or support reference. "-" is standard input.

    `progress` is told the size of each read. A malformed event raises InputError, unless `malformed` takes the error.
    With `unread`, the texts that were logged as unread are kept, and a recording may hold nothing else.
    """
    if reference and conversation is None and all(path != STDIN and Path(path).is_file() for path in paths):
        # Two passes that parse next to nothing are far quicker than one that must keep everything.
        mentions = _events(paths, None, reference, progress, malformed, encoding)
        found = {event["conversation"] for event in mentions if _mentions(event, reference)}
        if not found:
            return
        conversation = found.pop() if len(found) == 1 else None
    places: dict[tuple[str, str, str], array[int]] = defaultdict(lambda: array("Q"))
    try:
        with SpooledTemporaryFile(_HELD_IN_MEMORY) as spool:
            for event in _events(paths, conversation, conversation or "", progress, malformed, encoding):
                if "unread" in event and not unread:
                    continue
                places[event["conversation"], event["chart"], event["seed"]].append(_put(spool, event))
            for offsets in places.values():
                recording = Recording.of(_get(spool, offset) for offset in offsets)
                if reference is None or reference in recording.references:
                    yield recording
    except OSError as error:
        raise InputError(f"Cannot sort the log in a temporary file: {error.strerror}. Set TMPDIR.") from error


def _events(
    paths: Sequence[str | Path],
    conversation: str | None,
    sought: str,
    progress: Callable[[int], None],
    malformed: Callable[[InputError], None],
    encoding: str | None,
) -> Iterator[Event]:
    needle = max(re.split(r"[^A-Za-z0-9_-]", sought), key=len)
    for path in paths:
        scanner, has_events = Scanner(needle), False
        for event in scanner.events(chunks_of(path, progress, encoding)):
            has_events = True
            if conversation not in (None, event.get("conversation")):
                continue
            if type(format := event["turnchart"]) is int and format > FORMAT:
                raise InputError(
                    f"The log {path} has format {format}; this turnchart reads up to {FORMAT}. Upgrade it."
                )
            try:
                yield checked(event)
            except InputError as error:
                malformed(InputError(f"{path}: {error}"))
        if scanner.saw_another_rendering and not has_events:
            malformed(InputError(f"{path}: {_NOT_JSON}"))


def _mentions(event: Event, reference: str) -> bool:
    return "unread" not in event and reference in references_in(event.get("step") or event["failure"])


def _put(spool: IO[bytes], event: Event) -> int:
    offset, data = spool.tell(), marshal.dumps(event)
    spool.write(len(data).to_bytes(_SIZE_BYTES) + data)
    return offset


def _get(spool: IO[bytes], offset: int) -> Event:
    spool.seek(offset)
    event: Event = marshal.loads(spool.read(int.from_bytes(spool.read(_SIZE_BYTES))))
    return event
