"""A typed line as an action."""

import os
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from turnchart.engine import Chart, InputError, Reply
from turnchart.engine.limits import MAX_PICTURE

Facts = Mapping[str, str] | None

_PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif"}
_LONGEST_PATH = 4096


def field_asked(reply: Reply) -> dict[str, Any] | None:
    """The form message that ends `reply`, if it asks for one field."""
    last = reply.messages[-1] if reply.messages else None
    return dict(last.data) if last and last.category == "form" and "field" in last.data else None


def action_for(line: str, chart: Chart, in_form: bool) -> str | dict[str, Any] | None:
    """A picture's path sends the picture. A blank line skips a form's field, and is otherwise nothing."""
    if not line.strip():
        return "skip" if in_form else None
    if "submit_image" in chart.actions and (path := _picture_path(line.strip())):
        try:
            with path.open("rb") as file:
                return {"type": "submit_image", "data": file.read(MAX_PICTURE + 1)}
        except OSError as error:
            raise InputError(f"Cannot read the picture {path}: {error.strerror}.") from error
    return line


def _picture_path(text: str) -> Path | None:
    if len(text) > _LONGEST_PATH or "\0" in text:
        return None
    spellings = [text]
    with suppress(ValueError):
        # Dragging a file into a terminal quotes or escapes its name.
        if len(unquoted := shlex.split(text)) == 1:
            spellings += unquoted
    paths = [Path(os.path.expanduser(spelling)) for spelling in spellings]  # noqa: PTH111 - Path's raises for ~nobody
    pictures = [path for path in paths if path.suffix.lower() in _PICTURES]
    existing = [path for path in pictures if os.path.isfile(path)]  # noqa: PTH113 - Path's raises for a long name
    return next(iter(existing or (pictures if len(spellings) > 1 else [])), None)
