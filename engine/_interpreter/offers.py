"""The actions that a language model may choose among, each with what it means here."""

from collections.abc import Sequence

from turnchart.engine._chart.actions import Action
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Offer
from turnchart.engine._chart.states import Chip
from turnchart.engine._chart.turn import Turn
from turnchart.engine._interpreter.question import LiveChip, legal_actions


def offers(chart: Chart, turn: Turn, chips: Sequence[LiveChip]) -> tuple[Offer, ...]:
    """There are none where free text is the only answer wanted."""
    legal = dict.fromkeys(legal_actions(chart, turn))
    if "submit_text" in legal and not chips:
        return ()
    barred = {"submit_text", "submit_image", "cancel_request", *chart.unmistakable, *_confirmations(chart, turn.state)}
    return tuple(_offer(name, chart.actions[name], chips, turn) for name in legal if name not in barred)


def is_an_answer(chart: Chart, leaf: str, action: str) -> bool:
    """Whether the action only takes up what is on screen, as "yes" does. One with a payload makes a request."""
    chips = chart.hierarchy.nodes[leaf].state.chips
    return chart.actions.get(action) is Action or any(isinstance(it, Chip) and it.action == action for it in chips)


def _confirmations(chart: Chart, leaf: str) -> set[str]:
    """The answers that lead straight to a write. Longer ways there are caught when the action is taken."""
    hierarchy = chart.hierarchy
    edges = (edge for edge in hierarchy.edges_from(leaf) if is_an_answer(chart, leaf, edge.trigger))
    return {edge.trigger for edge in edges if edge.dest and hierarchy.writes(hierarchy.leaf_entered(edge.dest))}


def _offer(name: str, kind: type[Action], chips: Sequence[LiveChip], turn: Turn) -> Offer:
    schema = kind.model_json_schema()
    del schema["properties"]["type"]
    schema["required"].remove("type")
    described = schema.pop("description", "") if kind is not Action else ""
    meanings = [described or name.replace("_", " ")]
    for chip in chips:
        if chip.action["type"] == name:
            payload = "".join(f", {key}={value!r}" for key, value in chip.action.items() if key != "type")
            meanings.append(f'the button "{turn._language.label(chip.label)}"{payload}')
    fields = {key: value for key, value in schema.items() if key not in ("title", "description")}
    return Offer(name, "; ".join(meanings), fields)
