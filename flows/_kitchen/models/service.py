"""The services that build the prompts, and the one that runs a model's calls."""

from typing import Any

from sqlalchemy import Connection

from turnchart.engine import Call, from_json, to_json
from turnchart.engine.models import Completion, Gateway, Prompt
from turnchart.flows._kitchen.data.history import History
from turnchart.flows._kitchen.data.shelves import Editor, Shelves
from turnchart.flows._kitchen.effects import Briefing, ChooseTools, Interpret, MakePlan, Used, UseTools
from turnchart.flows._kitchen.models import prompts
from turnchart.flows._kitchen.models.toolbox import Toolbox, schema_of, without_links
from turnchart.flows._kitchen.models.tools import TOOLS
from turnchart.flows._kitchen.plans import Plan
from turnchart.flows._kitchen.subdomains import PARTS, subdomain_of
from turnchart.flows._kitchen.understanding import Understanding
from turnchart.flows.parts.database import Database

_BACKGROUND = 20
_WHOLE_FINDINGS = 2
_GIST = 300


class Cook:
    def __init__(self, gateway: Gateway, database: Database) -> None:
        self._gateway, self._database = gateway, database

    def interpret(self, effect: Interpret, call: Call) -> Understanding:
        prompt = Prompt(prompts.UNDERSTAND, _conversation(effect.briefing), max_tokens=1024)
        return self._gateway.ask(prompt, Understanding, call)

    def plan(self, effect: MakePlan, call: Call) -> Plan:
        return self._gateway.ask(
            Prompt(prompts.THINK, self._kitchen(effect.briefing, call), tier=2, max_tokens=1024), Plan, call
        )

    def choose_tools(self, effect: ChooseTools, call: Call) -> Completion:
        step, briefing = effect.step, effect.briefing
        whole_from = len(effect.findings) - _WHOLE_FINDINGS
        data = {
            **self._kitchen(briefing, call),
            "earlier_steps": [found if at >= whole_from else found[:_GIST] for at, found in enumerate(effect.findings)],
            "drafts": {one.ref: without_links(one.draft) for one in briefing.entities.active if one.draft},
            "step": step.model_dump(),
        }
        if step.step_type in ("read", "write"):
            subdomain = subdomain_of(step.subdomain)
            data["tables"] = {table: schema_of(table) for table, part in PARTS.items() if part.subdomain == subdomain}
        return self._gateway.reply(
            Prompt(prompts.ACT, data, rounds=effect.rounds, tier=2), call, tools=TOOLS[step.step_type]
        )

    def _kitchen(self, briefing: Briefing, call: Call) -> dict[str, Any]:
        with self._database.read() as connection:
            preferences = without_links(Shelves(connection, call.owner).preferences())
        return {
            **_conversation(briefing),
            "restated": briefing.restated,
            "refers_to": briefing.referenced,
            "today": briefing.today,
            "preferences": preferences,
        }


class Tools:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __call__(self, effect: UseTools, call: Call) -> Used:
        def work(connection: Connection) -> Any:
            editor = Editor(connection, call.owner, call.key)
            used = Toolbox(editor, effect).use()
            History(connection, call.owner).record(effect.seed or call.key, editor.changes())
            return to_json(used)

        used: Used = from_json(self._database.write_once(call.owner, call.key, work), Used)
        return used


def _conversation(briefing: Briefing) -> dict[str, Any]:
    entities = briefing.entities
    tiers = {"active": entities.active, "background": entities.background[-_BACKGROUND:]}
    return {
        "recent_conversation": [{"user": said, "assistant": answer} for said, answer in briefing.recent],
        "entities": {tier: {one.ref: one.label for one in known} for tier, known in tiers.items()},
        "constraints": [str(one) for one in briefing.constraints],
        "message": briefing.text,
    }
