"""A change to one bottle by its id, which a page has already confirmed."""

from turnchart.engine import Refusal
from turnchart.flows._wine.actions import DrinkBottle, EditBottle
from turnchart.flows._wine.checks import all_checked
from turnchart.flows._wine.context import Errand, WineTurn
from turnchart.flows._wine.effects import ChangeBottles
from turnchart.flows._wine.errands import is_idle

ACTIONS = ("edit_bottle", "drink_bottle", "remove_bottle")


def begin(turn: WineTurn) -> WineTurn:
    change, idle = _change(turn), is_idle(turn)
    if isinstance(change, Refusal):
        return turn.set(errand=Errand(idle=idle)).say(change.key, variant="warning", **change.params)
    return turn.set(errand=Errand(idle=idle, change=change))


def _change(turn: WineTurn) -> ChangeBottles | Refusal:
    action = turn.event
    given = action.model_dump(exclude={"type", "bottle_id", "given"}, exclude_none=True)
    fields = all_checked({name.replace("wine_type", "type"): str(text) for name, text in given.items()}, turn.today)
    if isinstance(fields, Refusal):
        return fields
    if isinstance(action, EditBottle):
        return ChangeBottles("correct", (action.bottle_id,), fields)
    if isinstance(action, DrinkBottle):
        day = fields.get("consumed_on") or turn.today.isoformat()
        return ChangeBottles("give" if action.given else "drink", (action.bottle_id,), day=day)
    return ChangeBottles("remove", (action.bottle_id,))
