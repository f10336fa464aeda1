"""The services of the sld chart."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from turnchart.engine import Call, ServiceError, StoreError
from turnchart.engine.models import Completion, Gateway, Prompt
from turnchart.flows._sld.commands.planning import plan
from turnchart.flows._sld.commands.values import Plan
from turnchart.flows._sld.effects import AskDrafter, EditDrawing, Edited, PlanCommand, Redo, Undo
from turnchart.flows._sld.store import Projects
from turnchart.flows._sld.tools import TOOLS

_INSTRUCTIONS = """\
You draw electrical single-line diagrams by calling tools. Do what `request` asks. `diagram` is the project at \
this moment, with your earlier calls already applied. `earlier` is the conversation before the request, and \
`last_mentioned` has the ids that "it" or "them" would mean.

Wiring:
- Power runs from a Source, through an optional Main Switch, to an HTPN. Put a VTPN before the HTPNs only if there are \
several. A single-phase home has a 1-phase Source, a 230V DP Main Switch and an SPN DB.
- An HTPN feeds SPN DBs, and gives each AC Point and Geyser Point a way of its own. Spread them over the phases.
- An SPN DB feeds Point Switch Boards and Avg. 5A Switch Boards. Lights, fans and bells hang on a Point Switch Board.
- A point takes one connector. Use only point keys that you have seen in `diagram` or in a result.
- Give each item its Room, and each board a Label. Auto-layout makes a column of each room.

Working:
- You have {rounds} rounds and {calls} calls. For more than a few edits use apply_sld_operations, with aliases.
- A result with "error" changed nothing, except that a batch keeps its earlier operations. Correct it, and go on.
- After building or a large edit, run auto_layout_active_sheet and validate_diagram.
- If the request could mean several items, ask which. Delete only what the user asks you to.
- Finish with a sentence or two of plain text. The user has seen each result. Claim only what the results show."""


@frozen
class Drawings:
    projects: Projects

    def plan(self, effect: PlanCommand, call: Call) -> Plan:
        return plan(self.projects.load(call.owner), effect.command, effect.recent, effect.later)

    def edit(self, effect: EditDrawing, call: Call) -> Edited:
        calls = [(each.name, each.arguments) for each in effect.calls]
        try:
            results = self.projects.run(call.owner, call.key, effect.group, calls)
            ids = {id for result in results for id in _item_ids(result)}
            items = self.projects.load(call.owner).items() if ids else ()
        except StoreError as error:
            raise ServiceError("store_error", str(error), retryable=True) from error
        return Edited(tuple(results), {item.id: item.title for item in items if item.id in ids})

    def undo(self, effect: Undo, call: Call) -> bool:
        return self.projects.undo(call.owner, call.key)

    def redo(self, effect: Redo, call: Call) -> bool:
        return self.projects.redo(call.owner, call.key)


@frozen
class Drafter:
    """Asks a model for its next calls, with the project as it is now."""

    gateway: Gateway
    projects: Projects
    rounds: int
    calls: int

    def __call__(self, effect: AskDrafter, call: Call) -> Completion:
        data = {
            "earlier": [{line.speaker: line.text} for line in effect.earlier],
            "last_mentioned": effect.recent_ids,
            "request": effect.request,
            "diagram": self.projects.summary(call.owner),
        }
        prompt = Prompt(_INSTRUCTIONS.format(rounds=self.rounds, calls=self.calls), data, rounds=effect.rounds)
        return self.gateway.reply(prompt, call, tools=TOOLS, on_text=call.stream)


def _item_ids(result: Mapping[str, Any]) -> Iterator[str]:
    for each in (result, *result.get("results", ())):
        yield from (each[key] for key in ("itemId", "sourceItemId", "targetItemId") if key in each)
