"""Handlers and guards of the yes/no question, and of the limit on asking again."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve

from turnchart.engine import Followed, Guard, Handler, Reader, Reading, Turn
from turnchart.flows.parts._consent import is_a_request, read_consent


def consent_reader(yes: str | Mapping[str, Any], no: str, about: Callable[[Turn], str]) -> Reader:
    """Reads a yes or a no as these actions, and doubt as `unsure`. What either goes on to ask for is read next."""

    def read(turn: Turn, text: str) -> Reading:
        answer = None if turn.unprompted else read_consent(text, about(turn))
        if answer is None:
            return None
        if answer.kind == "unsure":
            # "Yes, but make it eight" is left to the readers that follow, and to a model.
            return None if is_a_request(answer.rest) else "unsure"
        action = yes if answer.kind == "yes" else no
        is_followed = answer.rest and (answer.kind == "yes" or is_a_request(answer.rest))
        return Followed(action, answer.rest) if is_followed else action

    return read


def words_of(prompt: Handler) -> Callable[[Turn], str]:
    """What a prompt asks, as far as its keys and parameters tell."""

    def asked(turn: Turn) -> str:
        said = prompt(turn).messages[len(turn.messages) :]
        return " ".join(_filled(message.key, message.params) for message in said)

    return asked


def _filled(key: str, params: Mapping[str, Any]) -> str:
    values = {name: str(value) for name, value in params.items() if name != "variant"}
    if "{" not in key:
        return " ".join([key, *values.values()])
    return re.sub(r"\{(\w+)[^{}]*\}", lambda name: values.get(name[1], ""), key)


def count_miss(turn: Turn) -> Turn:
    return evolve(turn, misses=turn.misses + 1).ask_again()


def asked_again(times: int) -> Guard:
    def asked_enough(turn: Turn) -> bool:
        return turn.misses >= times

    return asked_enough
