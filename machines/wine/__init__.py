"""The wine assistant: identify a wine, then add it to the cellar, learn about it or remember it.

Beside the chart are the effects that identify, enrich and add a wine, and their values, for a host that swaps in
services of its own.
"""

from turnchart.engine import Chart
from turnchart.flows._wine import actions, by_id, readers
from turnchart.flows._wine.context import Tasting
from turnchart.flows._wine.effects import (
    AddBottle,
    Enrich,
    FindDuplicate,
    FindMatches,
    Identify,
    Remember,
)
from turnchart.flows._wine.german import GERMAN
from turnchart.flows._wine.setup import wiring
from turnchart.flows._wine.values import (
    Bottle,
    CriticScore,
    DrinkWindow,
    Duplicate,
    Enrichment,
    GrapeShare,
    Match,
    NearMatch,
    Wine,
)
from turnchart.flows._wine.wording import WORDING
from turnchart.machines.parts import FillField
from turnchart.machines.wine._phases import STATES, TRANSITIONS

__all__ = [
    "AddBottle",
    "Bottle",
    "CriticScore",
    "DrinkWindow",
    "Duplicate",
    "Enrich",
    "Enrichment",
    "FindDuplicate",
    "FindMatches",
    "GrapeShare",
    "Identify",
    "Match",
    "NearMatch",
    "Remember",
    "Wine",
    "chart",
]

chart = Chart(
    "wine",
    STATES,
    TRANSITIONS,
    context=Tasting,
    actions=[
        actions.SetFields,
        actions.Refine,
        actions.SelectMatch,
        actions.BottleNext,
        actions.BottleSubmit,
        actions.ManualSubmit,
        actions.AddBottles,
        actions.SearchCellar,
        actions.ChangeCellar,
        actions.PickBottles,
        actions.AmendChange,
        actions.EditBottle,
        actions.DrinkBottle,
        actions.RemoveBottle,
        FillField,
    ],
    aliases={"try_again": "retry", "submit_bottle": "bottle_submit"},
    # These throw a result or a draft away, or put words in the user's mouth, or are for rules alone.
    unmistakable=[
        "start_over",
        "go_back",
        "reset",
        "set_fields",
        "refine",
        "manual_submit",
        "close",
        "greet",
        "thank",
        "remark",
        "decline",
        "stray_answer",
        *by_id.ACTIONS,
    ],
    commands=readers.command,
    wording=WORDING,
    locales={"de": GERMAN},
    fallback="awaiting_input",
    services=wiring.services,
    data=wiring.data,
)
