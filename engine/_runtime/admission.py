"""The border that anything from outside must cross to become the input of a step."""

import base64
import hashlib
import io
import json
import re
from collections.abc import Mapping
from typing import Any, NoReturn

from turnchart.engine._chart.actions import Action
from turnchart.engine._codec import strict_dumps
from turnchart.engine._errors import InputError
from turnchart.engine.limits import MAX_ACTION, MAX_DEPTH, MAX_LINE, MAX_PICTURE, MAX_PIXELS, MAX_TEXT

_PICTURE_LIMIT = "a picture may be at most 25 MB."
_NOT_JSON = "it holds a value that JSON in UTF-8 cannot carry."
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_DEPTH_LIMIT = f"an action may have at most {MAX_DEPTH} levels of nesting."


def admit(raw: object) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The step's input for something that a host sent, and the picture that it held, by hash.

    `raw` is typed text, an action, or an action as JSON bytes. Raises InputError if it is malformed or too big.
    """
    if isinstance(raw, str):
        _check_text(raw, may_be_blank=False)
        return {"kind": "action", "action": {"type": "submit_text", "text": raw}}, {}
    if isinstance(raw, bytes):
        raw = _decode(raw)
    elif isinstance(raw, Action):
        raw = raw.model_dump(mode="json", exclude_unset=True)
    if not isinstance(raw, Mapping):
        raise InputError('an action is a JSON object, such as {"type": "help"}.')
    action = dict(raw)
    blobs = _lift_picture(action) if action.get("type") == "submit_image" else {}
    _check_limits(action)
    keys = {key: value for key in ("id", "turn") if (value := action.pop(key, None)) is not None}
    if type(keys.get("turn", 0)) is not int:
        raise InputError('"turn" is a whole number.')
    if type(name := keys.get("id", 0)) not in (str, int) or not (0 < len(str(name)) <= 200 and str(name).isprintable()):
        raise InputError('"id" is a whole number, or from 1 to 200 printable characters.')
    return {"kind": "action", "action": action, **keys}, blobs


def _decode(line: bytes) -> Any:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a number")

    if len(line) > MAX_LINE:
        raise InputError(f"it is too long: text may be {MAX_TEXT:,} characters, an action 1 MB, and {_PICTURE_LIMIT}")
    try:
        return json.loads(line.decode("utf-8-sig"), parse_constant=refuse)
    except RecursionError:
        raise InputError(_DEPTH_LIMIT) from None
    except ValueError as error:
        raise InputError(f"it is not JSON in UTF-8 ({error}).") from None


def _check_text(text: str, *, may_be_blank: bool) -> None:
    if len(text) > MAX_TEXT:
        raise InputError(f"text may be at most {MAX_TEXT:,} characters.")
    if not (may_be_blank or text.strip()):
        raise InputError("the text is empty.")
    if not text.isascii() and _HALF_A_CHARACTER.search(text):
        raise InputError(_NOT_JSON)


def _check_limits(action: Mapping[str, Any]) -> None:
    text = action.get("text")
    if action.get("type") in ("submit_text", "submit_image") and isinstance(text, str):
        _check_text(text, may_be_blank=action["type"] == "submit_image")
    level: list[Any] = [action]
    for _ in range(MAX_DEPTH):
        inside = (value for box in level for value in (box.values() if isinstance(box, Mapping) else box))
        if not (level := [value for value in inside if isinstance(value, dict | list | tuple)]):
            break
    else:
        raise InputError(_DEPTH_LIMIT)
    try:
        size = len(strict_dumps(action).encode())
    except (TypeError, ValueError):
        raise InputError(_NOT_JSON) from None
    if size > MAX_ACTION:
        raise InputError("an action may be at most 1 MB.")


def _lift_picture(action: dict[str, Any]) -> dict[str, bytes]:
    import imagesize

    data = action.pop("data", None)
    if isinstance(data, str):
        if len(data) > MAX_LINE:
            raise InputError(_PICTURE_LIMIT)
        try:
            data = base64.b64decode("".join(re.sub(r"^data:[^,]{0,100},", "", data).split()), validate=True)
        except ValueError:
            raise InputError("the picture's data is not base64.") from None
    if not isinstance(data, bytes):
        raise InputError('submit_image needs "data": the picture in base64.')
    if len(data) > MAX_PICTURE:
        raise InputError(_PICTURE_LIMIT)
    try:
        width, height = imagesize.get(io.BytesIO(data))
    except ValueError:
        width = height = 0
    if width <= 0 or height <= 0:
        raise InputError("that is not a picture that I can read. Send a JPEG, PNG, WebP or HEIC.")
    if width * height > MAX_PIXELS:
        raise InputError("a picture may be at most 100 megapixels.")
    action["picture"] = hashlib.sha256(data).hexdigest()
    return {action["picture"]: data}
