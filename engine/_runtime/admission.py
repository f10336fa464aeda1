"""The border that anything from outside must cross to become the input of a step."""

import base64
import hashlib
import io
import json
import re
from collections.abc import Mapping
from typing import Any, NoReturn
from zoneinfo import ZoneInfo

from turnchart.engine._chart.actions import Action, Signal, validate
from turnchart.engine._chart.chart import Chart
from turnchart.engine._codec import loads, strict_dumps
from turnchart.engine._errors import ConversationError, InputError
from turnchart.engine.limits import (
    MAX_ACTION,
    MAX_DEPTH,
    MAX_FACTS,
    MAX_LINE,
    MAX_NAME,
    MAX_PICTURE,
    MAX_PIXELS,
    MAX_TEXT,
)

_PICTURE_LIMIT = "a picture may be at most 25 MB."
_NOT_JSON = "it holds a value that JSON in UTF-8 cannot carry."
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_LOCALE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,6}")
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
    _check_id(keys.get("id", 0))
    return {"kind": "action", "action": action, **keys}, blobs


def admit_action(chart: Chart, raw: object) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Like `admit`, and the action must be one of the chart's."""
    input, blobs = admit(raw)
    if not isinstance(raw, str):
        chart.parse(input["action"])
    return input, blobs


def admit_names(conversation: object, owner: object, *, start: bool) -> None:
    """Raises ConversationError. Only a call that cannot start a conversation may leave its owner open."""
    for kind, name in (
        ("A conversation id", conversation),
        ("An owner", "anyone" if owner is None and not start else owner),
    ):
        if not (isinstance(name, str) and 0 < len(name) <= MAX_NAME and name.isprintable()):
            raise ConversationError(f"{kind} is from 1 to {MAX_NAME} printable characters.")


def admit_signal(chart: Chart, signal: object, id: str | int | None) -> dict[str, Any]:
    """The step's input for a signal. Raises InputError: a bad signal is the host's mistake, and not the user's."""
    fields = signal.model_dump(mode="json", by_alias=True) if isinstance(signal, Signal) else signal
    try:
        if not isinstance(fields, Mapping):
            raise InputError("a signal is an instance of a Signal class, or its fields as a JSON object.")
        _check_limits(fields)
        validate(chart.signals, fields, "signal")
        _check_id(0 if id is None else id)
    except InputError as error:
        raise InputError(f"{chart.name} cannot take the signal: {error}") from None
    # No action's id can hold a tab, so a client cannot use up a webhook's id ahead of it.
    return {"kind": "signal", "signal": dict(fields), **({} if id is None else {"id": f"signal\t{id}"})}


def admit_facts(facts: object) -> dict[str, Any]:
    """`facts` as they will be stored. Raises InputError."""
    try:
        text = strict_dumps(dict(facts) if isinstance(facts, Mapping) else facts).encode()
        stored = loads(text) if len(text) <= MAX_FACTS else None
    except (TypeError, ValueError, RecursionError):
        raise InputError("Facts may hold only what JSON in UTF-8 can carry.") from None
    if not isinstance(stored, dict):
        raise InputError(f"Facts are a JSON object of at most {MAX_FACTS // 2**10} KB.")
    if (locale := stored.get("locale")) is not None and not (isinstance(locale, str) and _LOCALE.fullmatch(locale)):
        raise InputError(f"{locale!r:.60} is not a locale. Give a language tag, such as de or de-AT.")
    try:
        if (zone := stored.get("timezone")) is not None:
            ZoneInfo(zone)
    except (KeyError, OSError, TypeError, ValueError):
        raise InputError(f"There is no time zone {zone!r:.60}. Give an IANA name, such as Europe/Berlin.") from None
    return stored


def _check_id(name: object) -> None:
    if type(name) not in (str, int) or not (0 < len(str(name)) <= MAX_NAME and str(name).isprintable()):
        raise InputError(f'"id" is a whole number, or from 1 to {MAX_NAME} printable characters.')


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
