"""The wine actions that carry a payload. The rest are just their triggers' names."""

from typing import Annotated, Literal

from pydantic import Field, StrictFloat, StrictInt, StringConstraints

from turnchart.engine import Action
from turnchart.engine.limits import MAX_TEXT
from turnchart.flows._wine.values import MAX_LENGTH, TYPES

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LENGTH["producer"])]
_Place = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LENGTH["region"])]


class SetFields(Action):
    """Corrects or completes the result. `wine_type` is the result's `type`, and grapes are separated by commas."""

    producer: _Name | None = None
    wine_name: _Name | None = None
    vintage: Annotated[str, StringConstraints(pattern=r"^(NV|[0-9]{4})$")] | None = None
    region: _Place | None = None
    appellation: _Place | None = None
    country: _Place | None = None
    wine_type: Annotated[str, StringConstraints(pattern=f"^({'|'.join(TYPES)})$")] | None = None
    grapes: Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT)] | None = None


class Refine(Action):
    """Refuses the result, and searches again with more words."""

    text: Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT)]


class SelectMatch(Action):
    """Picks one of the regions or producers that the cellar already has."""

    match_id: StrictInt


class BottleNext(Action):
    size: str | None = None
    location: str | None = None
    source: str | None = None
    quantity: str | StrictInt | None = None


class BottleSubmit(Action):
    price: str | StrictInt | StrictFloat | None = None
    currency: str | None = None
    purchase_date: str | None = None


class ManualSubmit(Action):
    producer: str | None = None
    wine_name: str | None = None
    vintage: str | StrictInt | None = None
    region: str | None = None
    wine_type: str | None = None
    grapes: str | None = None


_Sentence = Annotated[str, StringConstraints(max_length=500)]


class AddBottles(Action):
    """Adds the wine on screen to the cellar. `text` may say how many bottles, and where they go."""

    text: _Sentence = ""


class SearchCellar(Action):
    """Lists or counts the user's own bottles. `text` is their question, word for word."""

    text: _Sentence = ""
    shelf: Literal["held", "consumed", "remembered"] = "held"


class ChangeCellar(Action):
    """Asks the user to confirm a change to bottles that they own. `text` is their request, word for word."""

    kind: Literal["drink", "give", "move", "correct", "remove", "restock", "add", "forget"]
    text: _Sentence = ""


class PickBottles(Action):
    """Picks one of the choices on screen, counted from 0."""

    option: StrictInt


class AmendChange(Action):
    """Completes or alters the change on screen: which bottles, how many, when or where to."""

    text: _Sentence


_BottleId = Annotated[StrictInt, Field(ge=0, lt=2**63)]


class EditBottle(Action):
    """Corrects one bottle at once, as a page does. None keeps a field, and "" empties it."""

    bottle_id: _BottleId
    producer: str | None = None
    wine_name: str | None = None
    vintage: str | None = None
    region: str | None = None
    appellation: str | None = None
    country: str | None = None
    wine_type: str | None = None
    grapes: str | None = None
    size: str | None = None
    location: str | None = None
    source: str | None = None
    price: str | StrictInt | StrictFloat | None = None
    currency: str | None = None
    purchase_date: str | None = None
    notes: str | None = None


class DrinkBottle(Action):
    """Marks one bottle as drunk, or as `given` away, at once. The day is today unless it is named."""

    bottle_id: _BottleId
    consumed_on: str | None = None
    given: bool = False


class RemoveBottle(Action):
    """Takes one bottle off the record at once."""

    bottle_id: _BottleId
