"""One small call of each kind to a model. Each raises `ServiceError`, or gives any doubt that it has of the answer."""

import re
from base64 import b64decode
from collections.abc import Callable

from pydantic import BaseModel

from turnchart.engine import Call
from turnchart.engine.models import Gateway, Picture, Prompt, Tool

# Ollama may drop a picture in silence, so its colour is one that a model is unlikely to guess.
_SQUARE = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEWAAKCQmYWyAAAAD0lE"
    "QVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC"
)


class _Lamp(BaseModel):
    on: bool = False


def _prompt(instructions: str) -> Prompt:
    return Prompt(instructions, {"text": "Switch the lamp on."}, max_tokens=200)


def _text(gateway: Gateway, call: Call) -> None:
    gateway.reply(_prompt("Reply to `text` in five words."), call)


def _structured(gateway: Gateway, call: Call) -> str | None:
    lamp = gateway.ask(_prompt("Say how `text` wants the lamp."), _Lamp, call)
    return None if lamp.on else "Its answer was valid, but wrong. Choose a stronger model."


def _tools(gateway: Gateway, call: Call) -> str | None:
    answer = gateway.reply(_prompt("Do as `text` asks."), call, tools=[Tool("set_lamp", "Switch the lamp.", _Lamp)])
    is_good = answer.calls and not answer.calls[0].error
    return None if is_good else "It made no valid call. Choose a model that is trained to use tools."


def _picture(gateway: Gateway, call: Call) -> str | None:
    prompt = Prompt("Name the picture's colour in one word.", {}, (Picture(_SQUARE, "image/png"),), max_tokens=200)
    is_seen = re.search("purple|violet|magenta", gateway.reply(prompt, call).text, re.I)
    return None if is_seen else "It did not see that the picture was purple. Choose a model with vision."


def _search(gateway: Gateway, call: Call) -> str | None:
    answer = gateway.search(Prompt("Search the web for one of today's headlines, and cite it.", max_tokens=1000), call)
    return None if answer.sources else "It cited no page. Check that the account may use web search."


PROBES: dict[str, Callable[[Gateway, Call], str | None]] = {
    "text": _text,
    "structured": _structured,
    "tools": _tools,
    "picture": _picture,
    "search": _search,
}
