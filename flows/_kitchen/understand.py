"""Handlers and guards of Understand, and of the question that an ambiguous reference raises."""

from collections.abc import Sequence

from attrs import evolve

from turnchart.engine.text import words
from turnchart.flows._kitchen import constraints
from turnchart.flows._kitchen.actions import EditRow
from turnchart.flows._kitchen.commands import READS, Command, Meaning, Scope, Verb
from turnchart.flows._kitchen.context import Kitchen, KitchenTurn, Request, add_line, amend, as_earlier, briefing
from turnchart.flows._kitchen.effects import Interpret
from turnchart.flows._kitchen.foods import ruled_out
from turnchart.flows._kitchen.interpreting import interpret, mention, resolve
from turnchart.flows._kitchen.phrases import LONGEST, Parse, asks_to_write, parse
from turnchart.flows._kitchen.phrases.following import follow_up
from turnchart.flows._kitchen.phrases.places import locate
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.phrases.remarks import INSTEAD_OF
from turnchart.flows._kitchen.subdomains import MEALS, PARTS, RECIPES, main_table
from turnchart.flows._kitchen.understanding import Understanding
from turnchart.flows._kitchen.vetting import vet, with_question
from turnchart.flows.parts import Clarification, Option, Question
from turnchart.flows.parts.entities import Entity, Referent

_THE_ROW = "that row"
_NOUNS = ("recipe", "item", "task", "from", "in", "on", "my")


def take_text(turn: KitchenTurn) -> KitchenTurn:
    return _begin(turn, turn.event.text)


def take_failed_text(turn: KitchenTurn) -> KitchenTurn:
    return _begin(turn, turn.context.failed or "")


def take_reset(turn: KitchenTurn) -> KitchenTurn:
    return _begin(turn, "start over")


def take_meant(turn: KitchenTurn) -> KitchenTurn:
    return _begin(turn, turn.event.request)


def take_step(turn: KitchenTurn) -> KitchenTurn:
    """ "Go back" may mean undo, so it is asked about."""
    verb: Verb = "redo" if turn.event.type == "redo" else "undo"
    return _begin(turn, verb, Command(verb, doubtful=turn.event.type == "go_back"))


def take_gathered(turn: KitchenTurn) -> KitchenTurn:
    command = turn.context.gathered
    return amend(_begin(turn.set(gathered=None), command.name if command else "", command), agreed=True)


def take_edit(turn: KitchenTurn) -> KitchenTurn:
    edit: EditRow = turn.event
    values = edit.model_dump(include={"quantity", "location"}, exclude_none=True)
    verb: Verb = (
        "remove"
        if edit.remove
        else "put_away"
        if edit.location
        else "change"
        if values
        else "tick"
        if edit.done
        else "untick"
    )
    row = Meaning(_THE_ROW, (Entity(PARTS[edit.table].prefix, edit.row, _THE_ROW),))
    return amend(_begin(turn, f"{verb} {_THE_ROW}", Command(verb, edit.table, _THE_ROW, values)), meanings=(row,))


def _begin(turn: KitchenTurn, text: str, command: Command | None = None) -> KitchenTurn:
    """A request that comes with its command needs no reading."""
    request = Request(text, turn.fresh_id("request"), turn.today.isoformat(), commands=(command,) if command else ())
    earlier = as_earlier(turn.context.request) if turn.context.request.text else turn.context.earlier
    return turn.set(request=request, entities=turn.context.entities.next_turn(), failed=None, earlier=earlier)


def read_by_rules(turn: KitchenTurn) -> KitchenTurn:
    kitchen = turn.context
    if kitchen.request.commands:
        return amend(turn, understanding=Understanding(processed_message=kitchen.request.text))
    parsed = parse(kitchen.request.text, turn.today, kitchen.last)
    if _edits_a_recipe(kitchen, parsed):
        parsed = Parse(remarks=parsed.remarks, unread=kitchen.request.text)
    parsed = follow_up(kitchen.request.text, parsed, kitchen.earlier, turn.today) or _showing_the_swap(kitchen, parsed)
    understanding, meanings = interpret(kitchen.request.text, parsed, kitchen.entities)
    if parsed.partial and not turn.has_model:
        parsed = evolve(parsed, commands=parsed.partial)
        turn = add_line(turn, "not_followed", text=parsed.unread, variant="warning")
    return amend(
        turn,
        understanding=understanding,
        commands=parsed.commands,
        meanings=meanings,
        signals=tuple(remark.signal for remark in parsed.remarks if remark.signal),
        unread=parsed.unread and parsed.unread[: LONGEST + 1],
        problem=parsed.problem,
    )


def _edits_a_recipe(kitchen: Kitchen, parsed: Parse) -> bool:
    """Just after a draft, "add garlic" is about the draft, and not about the shopping list."""
    text, latest = kitchen.request.text, kitchen.entities.active[-1:]
    edits = any(one.verb in ("add", "remove", "use") and not is_pointer(one.name) for one in parsed.commands)
    if not (edits and latest) or locate(text)[0]:
        return False
    return bool(latest[0].draft) or (latest[0].kind == PARTS[RECIPES].prefix and words(text)[-1] == "it")


def _showing_the_swap(kitchen: Kitchen, parsed: Parse) -> Parse:
    """ "Use cod", just after a stored recipe was shown, shows it again with the cod in it."""
    last, shown = kitchen.last, [one for one in kitchen.entities.active if one.kind == PARTS[RECIPES].prefix]
    stated = [key for remark in parsed.remarks for key in (*remark.constraints, *remark.overrides)]
    if parsed.commands or parsed.unread or not any(key.startswith(("protein", INSTEAD_OF)) for key in stated):
        return parsed
    if not (last and last.verb in ("find", "explain", "missing") and shown) or any(one.draft for one in shown):
        return parsed
    again = Command("missing" if last.verb == "missing" else "explain", RECIPES, "that recipe")
    return evolve(parsed, commands=(again,)) if len(resolve(again.name, kitchen.entities).refs) == 1 else parsed


def needs_a_model(turn: KitchenTurn) -> bool:
    return turn.has_model and turn.context.request.unread is not None


def ask_model(turn: KitchenTurn) -> Interpret:
    return Interpret(briefing(turn))


def vet_reading(turn: KitchenTurn) -> KitchenTurn:
    request = turn.context.request
    understanding = vet(turn.event.result, request.understanding, request.text, turn.context.entities)
    if not understanding.quick_mode:
        return amend(turn, understanding=understanding)
    place, _ = locate(request.text)
    show = Command(
        "show", main_table(understanding.quick_subdomain), scope=Scope(location=place.shelf if place else None)
    )
    return amend(turn, understanding=understanding, commands=(show,))


def gave_no_usable_answer(turn: KitchenTurn) -> bool:
    return bool(turn.event.type == "server_error")


def apply(turn: KitchenTurn) -> KitchenTurn:
    """Curate the entities, and bring the constraints up to date."""
    kitchen, request = turn.context, turn.context.request
    curation = request.understanding.entity_curation
    entities = (
        kitchen.entities.clear()
        if curation.clear_all
        else kitchen.entities.curate(
            keep=[*curation.keep_active, *curation.promote_to_active],
            demote=curation.demote_to_background,
            drop=curation.drop_entities,
        )
    )
    place, _ = locate(request.text[:LONGEST])
    subdomain = PARTS[place.table].subdomain if place and place.table == MEALS else "recipes"
    held = constraints.updated(kitchen.constraints, request.understanding.constraint_snapshot, subdomain)
    avoid = {"avoid": ruled_out(constraints.values_of(held, "avoid", "diet"))}
    commands = tuple(
        evolve(one, values={**one.values, **avoid}) if one.verb == "cookable" else one for one in request.commands
    )
    last = evolve(commands[-1], values={}) if commands else None if curation.clear_all else kitchen.last
    understanding = request.understanding
    if curation.clear_all:
        understanding = understanding.but(
            entity_mentions=[one for one in understanding.entity_mentions if one.resolution == "unknown"],
            referenced_entities=[],
        )
    elif curation.drop_entities:
        understanding = understanding.but(
            entity_mentions=[one for one in understanding.entity_mentions if all(map(entities.get, one.candidates))]
        )
    return _publish(amend(turn.set(entities=entities, constraints=held, last=last), commands=commands), understanding)


def is_ambiguous(turn: KitchenTurn) -> bool:
    return turn.context.request.understanding.needs_disambiguation


def is_quick(turn: KitchenTurn) -> bool:
    request = turn.context.request
    return request.understanding.quick_mode and len(request.commands) == 1 and request.commands[0].verb in READS


def restate(turn: KitchenTurn) -> KitchenTurn:
    """A kitchen reports even a typed command or answer in the shape of its contract."""
    if turn.understood is None or "intent" not in turn.understood:
        return turn
    return turn.understand(Understanding(processed_message=turn.understood["intent"].replace("_", " ").capitalize()))


def ask_about(turn: KitchenTurn, phrase: str, candidates: Sequence[Entity]) -> KitchenTurn:
    """Make `phrase` an ambiguous mention of rows that a look-up found."""
    entities = turn.context.entities.register(candidates)
    known = tuple(filter(None, (entities.find(one.kind, one.id or "") for one in candidates)))
    return _with_mention(turn.set(entities=entities), phrase, Referent("ambiguous", known))


def keep_choice(turn: KitchenTurn) -> KitchenTurn:
    request, entities = turn.context.request, turn.context.entities
    phrase = next(one.text for one in request.understanding.entity_mentions if one.resolution == "ambiguous")
    refs = [option.id for option in WHICH.chosen(turn)]
    chosen = tuple(filter(None, map(entities.get, refs)))
    understanding = request.understanding.but(
        referenced_entities=list(dict.fromkeys([*request.understanding.referenced_entities, *refs]))
    )
    passed_over = [option.ref for option in request.understanding.disambiguation_options]
    turn = turn.set(entities=entities.curate(keep=refs, demote=passed_over))
    turn = amend(
        turn, understanding=understanding, meanings=(*request.meanings, Meaning(phrase, chosen, turn.inferred))
    )
    return _with_mention(turn, phrase, Referent("inferred" if turn.inferred else "exact", chosen, len(chosen) > 1))


def _with_mention(turn: KitchenTurn, phrase: str, match: Referent) -> KitchenTurn:
    understanding = turn.context.request.understanding
    others = [one for one in understanding.entity_mentions if one.text != phrase]
    return _publish(turn, understanding.but(entity_mentions=[mention(phrase, match), *others]))


def _publish(turn: KitchenTurn, understanding: Understanding) -> KitchenTurn:
    phrase = understanding.ambiguous.text if understanding.ambiguous else ""
    deletes = any(one.verb == "remove" and phrase in one.name for one in turn.context.request.commands)
    understanding = with_question(understanding, turn.context.entities, deletes=deletes)
    return amend(turn, understanding=understanding).understand(understanding)


def _question(turn: KitchenTurn) -> Question:
    request = turn.context.request
    options = tuple(Option(option.ref, option.label) for option in request.understanding.disambiguation_options)
    verbs = ("delete", "remove") if any(one.verb == "remove" for one in request.commands) else words(request.text)[:1]
    return Question(request.understanding.disambiguation_question or "", options, (*verbs, *_NOUNS), several=True)


def is_a_request(turn: KitchenTurn, text: str) -> bool:
    """Whether a text that answers no question on screen asks for something else."""
    parsed = parse(text, turn.today)
    signals = {remark.signal for remark in parsed.remarks}
    if parsed.unread:
        return asks_to_write(text) or (turn.has_model and len(words(text)) > 6)
    return not signals & {"confirm", "reject", "courtesy"}


def is_another_request(turn: KitchenTurn) -> bool:
    """Of a text that a task could not use."""
    return is_a_request(turn, turn.event.text)


WHICH = Clarification(_question, is_a_request)
