"""What is loaded equals what was set, or the turn fails and nothing is stored."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from attrs import field, frozen, make_class
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field, SecretStr

from turnchart.engine import Chart, ChartError, Effect, Engine, State, Transition
from turnchart.engine.testing import Driver, Fake

BERLIN = ZoneInfo("Europe/Berlin")


class Size(Enum):
    SMALL = 1


@frozen
class Line:
    count: int = 0
    at: datetime | None = None


@frozen
class LongLine(Line):
    note: str = "lost"


class Person(BaseModel):
    model_config = ConfigDict(strict=True)
    name: str = Field(alias="fullName")
    born: date | None = None


class Login(BaseModel):
    password: SecretStr


def kept(kind, value):
    """The value as the next turn finds it. Raises ChartError if the turn fails."""
    context = make_class("Kept", {"it": field(type=kind | None, default=None)}, frozen=True)
    chat = Driver(
        Chart("keep", ["idle"], [("put", "idle", None, (), (), lambda turn: turn.set(it=value))], context=context)
    )
    chat.do("put")
    return chat.context.it


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (datetime, datetime(2026, 3, 28, 9, tzinfo=BERLIN)),
        (datetime, datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=BERLIN)),
        (Line, Line(2, datetime(2026, 7, 1, tzinfo=BERLIN))),
        (time, time(18, 15)),
        (timedelta, timedelta(days=-400, microseconds=7)),
        (Person, Person(fullName="Zoë", born=date(1990, 2, 3))),
        (dict[int, Decimal], {1: Decimal("1.50")}),
        (frozenset[str], frozenset("a")),
    ],
)
def test_a_value_comes_back_whole(kind, value):
    assert repr(kept(kind, value)) == repr(value)


def test_a_value_may_be_widened_to_its_declared_type():
    context = make_class("Wide", {"row": field(type=tuple[float, ...], default=())}, frozen=True)
    put = Transition("put", "idle", None, before=lambda turn: turn.set(row=[1, 2]))
    get = Transition("get", "idle", None, before=lambda turn: turn.say("{row}", row=repr(turn.context.row)))
    with Engine(Chart("keep", ["idle"], [put, get], context=context)) as engine:
        assert [engine.send("c", {"type": action}).text for action in ("put", "get")] == ["", "(1.0, 2.0)"]


@pytest.mark.parametrize(
    ("kind", "value", "where"),
    [
        (list[str], [None], r"it\[\]"),
        (Line, Line(19.99), "it.count"),
        (Line, Line(True), "it.count"),
        (Line, LongLine(), "it"),
        (bool, "no", "it"),
        (Decimal, 19.99, "it"),
        (Login, Login(password="hunter2"), "it.password"),
        (dict, {1: "one"}, "it"),
        (dict, {"day": date(2026, 1, 1)}, r"it\[\]"),
        (str, "\ud800", "it"),
        (float, float("nan"), "it"),
    ],
)
def test_a_value_that_would_change_fails_at_the_set(kind, value, where):
    with pytest.raises(ChartError, match=rf"Kept\.{where} cannot be stored") as raised:
        kept(kind, value)
    assert "hunter2" not in str(raised.value)


def test_a_field_whose_default_is_none_may_stay_none():
    context = make_class("Loose", {"name": field(type=str, default=None)}, frozen=True)
    chat = Driver(Chart("c", ["a"], [Transition("go", "a", None, before=lambda t: t.set(name=None))], context=context))
    chat.do("go")
    assert chat.context.name is None


KINDS = [str, int, float, bool, bytes, Decimal, UUID, date, datetime, time, timedelta, Size, Line, Person, dict, list]
KINDS += [list[int], tuple[str, ...], tuple[int, str], dict[str, float], dict[int, Any], set[int], int | str]
ATOMS = st.one_of(
    *map(st.from_type, [type(None), str, int, float, bool, bytes, UUID, date, time, timedelta, Size]),
    st.decimals(allow_nan=False),
    st.datetimes(timezones=st.sampled_from([None, UTC, BERLIN])),
)
VALUES = st.one_of(
    ATOMS,
    st.builds(Line, ATOMS),
    st.lists(ATOMS, max_size=2).map(tuple),
    st.dictionaries(st.integers() | st.text(max_size=2), ATOMS, max_size=2),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(KINDS), VALUES, st.booleans())
def test_any_value_in_any_field_is_kept_or_refused(kind, value, as_its_own_type):
    try:
        loaded = kept(type(value) if as_its_own_type and value is not None else kind, value)
    except ChartError:
        return
    assert (loaded, getattr(loaded, "tzinfo", None)) == (value, getattr(value, "tzinfo", None))


@frozen
class Charge(Effect[None]):
    cents: int


def charge(turn) -> Charge:
    return Charge(19.99)


def test_an_effect_is_not_started_with_changed_arguments():
    service = Fake(None)
    chat = Driver(Chart("pay", ["a", State("b", effect=charge)], [("go", "a", "b")]), {Charge: service})
    with pytest.raises(ChartError, match=r"Charge\.cents"):
        chat.do("go")
    assert not service.requests


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "handler",
    [
        lambda turn: turn.note("deep", nested(220)),
        lambda turn: turn.note("long", 10**5000),
        lambda turn: turn.say("It is here.", data=nested(220)),
    ],
)
def test_nothing_is_committed_that_cannot_be_loaded(handler):
    with Engine(Chart("c", ["a"], [Transition("go", "a", None, before=handler)])) as engine:
        assert engine.send("c", {"type": "go"}).outcome == "failed"
        assert engine.open("c").turn == 1
