"""Understand by rules: from a parsed message and the entity context to the whole contract."""

import re
from collections.abc import Iterator, Sequence

from turnchart.engine.text import CARDINAL, ORDINAL, fold
from turnchart.flows._kitchen.commands import LOOKUPS, Command, Meaning
from turnchart.flows._kitchen.foods import holds, stem
from turnchart.flows._kitchen.names import items
from turnchart.flows._kitchen.phrases import LONGEST, Parse
from turnchart.flows._kitchen.phrases.pointers import REF, is_pointer, pointers_in, without_noun
from turnchart.flows._kitchen.subdomains import INVENTORY, PARTS, RECIPES, SHOPPING, TABLE_OF_KIND, TASKS
from turnchart.flows._kitchen.understanding import ConstraintSnapshot, EntityCuration, EntityMention, Understanding
from turnchart.flows.parts.entities import Entities, Referent

_CONFIDENCE = {"exact": 1.0, "inferred": 0.7, "ambiguous": 0.4, "unknown": 0.0}
_TABLES_OF_VERB = {"tick": (SHOPPING, TASKS), "untick": (SHOPPING, TASKS), "use": (INVENTORY, SHOPPING)}
_RESTATED = {
    "show": "Show {place}",
    "find": "Look for {name} in {place}",
    "search": "Search recipes for {name}",
    "explain": "Show {name}",
    "missing": "List what is missing for {name}",
    "cookable": "List recipes that the stock allows",
    "add": "Add {name} to {place}",
    "remove": "Delete {name}",
    "clear": "Clear {place}",
    "tick": "Tick off {name}",
    "buy": "Mark {name} as bought",
    "put_away": "Put away {name}",
    "shop_for": "Add what is missing for {name} to shopping list",
    "write_down": "Save the recipe {name}",
    "retract": "Take back the last change",
    "prefer": "Add {name} to preferences",
    "unprefer": "Remove {name} from preferences",
}


def interpret(text: str, parsed: Parse, entities: Entities) -> tuple[Understanding, tuple[Meaning, ...]]:
    signals = {remark.signal for remark in parsed.remarks}
    matches = dict(_matches(text, parsed, entities.clear() if "reset" in signals else entities))
    settled = {phrase: match for phrase, match in matches.items() if match.resolution in ("exact", "inferred")}
    referenced = list(dict.fromkeys(ref for match in settled.values() for ref in match.refs))
    snapshot = ConstraintSnapshot(
        new_constraints=[stated for remark in parsed.remarks for stated in remark.constraints],
        overrides={key: value for remark in parsed.remarks for key, value in remark.overrides.items()},
        reset_all="reset" in signals,
        reset_subdomain=next((remark.about for remark in parsed.remarks if remark.signal == "reset_subdomain"), None),
    )
    understanding = Understanding(
        entity_mentions=[mention(phrase, match) for phrase, match in matches.items()],
        entity_curation=_curation(parsed, entities, matches, referenced, snapshot),
        referenced_entities=referenced,
        constraint_snapshot=snapshot,
        processed_message=_restated(text, parsed, settled, snapshot)[:LONGEST],
        needs_clarification=parsed.unread is not None
        or any(match.resolution == "unknown" for match in matches.values()),
    )
    if len(parsed.commands) == 1 and parsed.commands[0].verb in LOOKUPS and not understanding.needs_clarification:
        kinds = [TABLE_OF_KIND[match.entities[0].kind] for match in settled.values()]
        part = PARTS[kinds[0] if kinds else parsed.commands[0].table or RECIPES]
        intent = (
            f"List {part.subdomain} items" if parsed.commands[0].verb == "show" else understanding.processed_message
        )
        understanding = understanding.but(
            quick_mode=True, quick_mode_confidence=0.95, quick_intent=intent, quick_subdomain=part.subdomain
        )
    # In "show my recipes and delete the first one", the user has yet to see the list that they count in.
    lists_first = any(command.verb in ("show", "search") for command in parsed.commands[:-1])
    meanings = (
        Meaning(phrase, match.entities, match.resolution == "inferred" or lists_first)
        for phrase, match in settled.items()
        # A plain name is looked up among all the rows, unless it is that of a draft.
        if is_pointer(phrase) or match.entities[0].draft
    )
    return understanding, tuple(meanings)


def resolve(phrase: str, entities: Entities, tables: Sequence[str] = ()) -> Referent:
    if re.fullmatch(REF, phrase, re.I):
        return Referent("exact", (entity,)) if (entity := entities.get(phrase.lower())) else Referent("unknown")
    nouns, rest = without_noun(phrase)
    allowed = [table for table in nouns if table in tables] or nouns or tables
    return entities.resolve(rest, [PARTS[table].prefix for table in allowed], stem)


def mention(phrase: str, match: Referent) -> EntityMention:
    tables = [TABLE_OF_KIND[entity.kind] for entity in match.entities] or without_noun(phrase)[0][:1]
    is_ambiguous = match.resolution == "ambiguous"
    return EntityMention(
        text=phrase,
        entity_type={RECIPES: "recipe", TASKS: "task"}.get(tables[0], PARTS[tables[0]].subdomain) if tables else None,
        resolution=match.resolution,
        resolved_ref=match.refs[0] if len(match.refs) == 1 and not match.plural else None,
        confidence=_CONFIDENCE[match.resolution],
        candidates=list(match.refs) if is_ambiguous else [],
        disambiguation_reason=f"{len(match.refs)} things fit it" if is_ambiguous else None,
    )


def _matches(text: str, parsed: Parse, entities: Entities) -> Iterator[tuple[str, Referent]]:
    if parsed.unread:
        found = ((phrase, resolve(phrase, entities)) for phrase in pointers_in(text[:LONGEST]))
        yield from ((phrase, match) for phrase, match in found if match.entities or not _is_described(phrase))
    for command in parsed.commands:
        if command.verb == "write_down":
            continue
        tables = [command.table] if command.table and command.verb != "add" else _TABLES_OF_VERB.get(command.verb, ())
        for phrase in (*items(command.name), *items(command.scope.excepting)):
            match = resolve(phrase, entities, tables)
            if is_pointer(phrase):
                # "The salmon recipe" may be one that has not come up yet.
                if match.entities or not _is_described(phrase):
                    yield phrase, match
            elif (
                command.verb != "add"
                and match.resolution == "exact"
                and (match.entities[0].draft or fold(match.entities[0].label) == fold(phrase))
            ):
                yield phrase, match


def _is_described(phrase: str) -> bool:
    rest = fold(without_noun(phrase)[1])
    return not is_pointer(phrase) or not re.fullmatch(
        rf"(?:(?:all|both|of|the|it|that|this|them|those|these|ones?|number|\d+\w*|{ORDINAL}|last"
        rf"|{CARDINAL}) ?)*|{REF.replace('_', ' ')}",
        rest,
    )


def _curation(
    parsed: Parse, entities: Entities, matches: dict[str, Referent], referenced: list[str], snapshot: ConstraintSnapshot
) -> EntityCuration:
    if snapshot.reset_all:
        return EntityCuration(clear_all=True, curation_reason="The user started afresh")

    def about(signal: str) -> list[str]:
        said = (resolve(remark.about, entities) for remark in parsed.remarks if remark.signal == signal)
        # "Forget that" after a list means the list. "Not that one" singles out nothing in it.
        return [ref for match in said if signal == "forget" or match.resolution != "ambiguous" for ref in match.refs]

    mentioned = {ref for match in matches.values() for ref in match.refs}
    topics = {PARTS[command.table].subdomain for command in parsed.commands if command.table}
    avoided = [stated.removeprefix("avoid: ") for stated in snapshot.new_constraints if stated.startswith("avoid: ")]
    others = [entity for entity in entities.active if entity.ref not in mentioned]
    off_topic = [one.ref for one in others if topics and PARTS[TABLE_OF_KIND[one.kind]].subdomain not in topics]
    rejected = [
        *about("reject"),
        *(one.ref for one in others if any(holds(" ".join([one.label, *one.traits]), food) for food in avoided)),
    ]
    active = {entity.ref for entity in entities.active}
    reasons = {
        "referred to something": referenced,
        "changed topic": off_topic,
        "rejected something": rejected,
        "asked to forget something": about("forget"),
    }
    reason = " and ".join(reason for reason, refs in reasons.items() if refs)
    return EntityCuration(
        keep_active=[ref for ref in referenced if ref in active],
        promote_to_active=[ref for ref in referenced if ref not in active],
        demote_to_background=list(dict.fromkeys([*off_topic, *rejected])),
        drop_entities=about("forget"),
        curation_reason=f"The user {reason}" if reason else None,
    )


def _restated(text: str, parsed: Parse, settled: dict[str, Referent], snapshot: ConstraintSnapshot) -> str:
    def restate(command: Command) -> str:
        match = settled.get(command.name)
        name = ", ".join(f"{one.label} ({one.ref})" for one in match.entities) if match else command.name
        place = (command.table or RECIPES).replace("_", " ")
        return (
            _RESTATED.get(command.verb, f"{command.verb.capitalize()} {{name}}").format(name=name, place=place).strip()
        )

    changes = [f"Change {key} to {value}" for key, value in snapshot.overrides.items()]
    return text if parsed.unread else ", then ".join([*changes, *map(restate, parsed.commands)]) or text
