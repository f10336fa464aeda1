"""Handlers and guards for a change to bottles that the cellar holds."""

from turnchart.flows._wine.context import Errand, WineTurn
from turnchart.flows._wine.effects import ChangeBottles


def has_change(turn: WineTurn) -> bool:
    return turn.context.errand.change is not None


def change(turn: WineTurn) -> ChangeBottles:
    assert turn.context.errand.change
    return turn.context.errand.change


def say_changed(turn: WineTurn) -> WineTurn:
    done, kind = turn.event.result, change(turn).kind
    if not done.count:
        return turn.say("bottle_gone", variant="warning")
    return turn.say(f"changed.{kind}", "cellar_change", variant="success", kind=kind, count=done.count, wine=done.wine)


def finish(turn: WineTurn) -> WineTurn:
    return turn.set(errand=Errand())
