"""The protocol, against a real model. A tiny one is often wrong, so these assert shapes and never values."""

import os
from typing import Literal

import pytest
from pydantic import BaseModel

from support.assistants import Assistant
from support.provider import reading
from turnchart.engine import ServiceError
from turnchart.engine.models import Completion, Gateway, Prompt, Round, TextReader, Tool, ToolCall
from turnchart.machines.wine import Identify, chart

URL = os.environ.get("TURNCHART_TEST_MODEL_URL")
pytestmark = pytest.mark.skipif(not URL, reason="needs TURNCHART_TEST_MODEL_URL")


class Lamp(BaseModel):
    room: Literal["hall", "kitchen"]
    on: bool


class Bell(BaseModel):
    ring: bool


@pytest.fixture
def gateway(provider, monkeypatch):
    for name in ("OPENAI_API_BASE", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, f"{URL.rstrip('/').removesuffix('/v1')}/v1")
    return Gateway(["openai/local"], timeout=120)


def test_structured_output_streams_its_fields_and_is_counted(gateway, call, spent):
    heard = {}
    prompt = Prompt("Set the lamp.", {"text": "Light the hall"}, max_tokens=80)
    assert gateway.ask(prompt, Lamp, call, on_field=heard.__setitem__) == Lamp(**heard)
    assert spent[0].input_tokens > spent[0].output_tokens > 0


def test_a_union_gives_one_of_its_members(gateway, call):
    prompt = Prompt("Do as asked.", {"text": "Ring the bell"}, max_tokens=80)
    assert isinstance(gateway.ask(prompt, Lamp | Bell, call), Lamp | Bell)


def test_prose_streams_within_its_cap(gateway, call, spent):
    pieces = []
    reply = gateway.reply(Prompt("Tell a long story.", {"about": "a fox"}, max_tokens=12), call, on_text=pieces.append)
    assert "".join(pieces) == reply.text != ""
    assert spent[-1].output_tokens <= 12


def test_the_server_takes_tools_and_their_results(gateway, call, spent):
    done = Round(Completion("", (ToolCall("call_1", "lamp", {"room": "hall", "on": True}),)), ({"ok": True},))
    for rounds in ((), (done,)):
        prompt = Prompt("Call the tool.", {"text": "Light the hall"}, rounds=rounds, max_tokens=60)
        reply = gateway.reply(prompt, call, tools=[Tool("lamp", "Switch a lamp.", Lamp)])
        assert all(made.error or Lamp(**made.arguments) for made in reply.calls)
    assert spent[-1].input_tokens > spent[0].input_tokens


def test_too_much_input_is_a_lasting_error(gateway, call):
    with pytest.raises(ServiceError) as failure:
        gateway.reply(Prompt("Sum up.", {"text": "word " * 200_000}), call)
    assert "more than" in failure.value.advice


def test_text_is_read_as_an_offered_action_or_none(gateway, call):
    offers = (("yes", "Agree", {}), ("no", "Refuse", {}))
    assert TextReader(gateway)(reading("go on then", "Add it?", *offers), call) in (
        None,
        {"type": "yes"},
        {"type": "no"},
    )


def test_an_identification_holds_no_invented_vintage(gateway, call, streamed):
    service = Assistant(chart).services(gateway)[Identify]
    assert service(Identify("a red called Moonrake", 2026), call).vintage is None
    assert "vintage" not in [chunk["field"] for chunk in streamed]
