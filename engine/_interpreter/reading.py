"""From typed text to an action, in three tiers: rules, the sentence encoder, and a language model.

The last two are effects of the engine's own, so their answers are recorded and a replay needs neither.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from turnchart.engine._chart.actions import Action, SubmitText, action_of, spelt_out
from turnchart.engine._chart.effects import MatchText, ReadText
from turnchart.engine._chart.hierarchy import ROOT
from turnchart.engine._chart.states import Intent
from turnchart.engine._chart.turn import Ambiguous, Followed, Reading, Refusal, Saying
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError, InputError
from turnchart.engine._interpreter import question
from turnchart.engine._interpreter.firing import Run
from turnchart.engine._interpreter.offers import is_an_answer, offers
from turnchart.engine._interpreter.question import NARROWED, LiveChip
from turnchart.engine._interpreter.snapshot import Pending
from turnchart.engine._interpreter.translated import read_translated
from turnchart.engine.text import pick

REST = "engine.rest"
"""The note that holds the rest of a message until the conversation next waits for the user."""
_LONGEST_MATCHED = 500


def read(run: Run, typed: SubmitText, chips: Sequence[LiveChip]) -> Action | Refusal | None:
    """The action that rules find, or else `typed` itself. None if the text has been dealt with here."""
    was_narrowed = NARROWED in run.before.notes
    tapped = _pick(run, typed.text, chips, exact=not was_narrowed) if chips else None
    reading = tapped or _ask_readers(run, typed.text) or _pick_by_words(run, typed.text)
    if isinstance(reading, Refusal):
        return reading
    if isinstance(reading, Ambiguous):
        _narrow(run, reading)
        return None
    if reading is None and (_ask_encoder(run, typed.text) or _ask_model(run, typed.text)):
        return None
    if reading in (None, typed.type):
        return typed
    action = _action_read(run, reading)
    # The question on screen was "Which did you mean?", so a yes does not answer the one beneath it.
    if was_narrowed and not tapped and _take_unless_consent(run, action):
        return None
    return action


def read_rest(run: Run) -> None:
    """Take up what followed an earlier action in its message. It was typed before the current question."""
    text = run.turn.notes[REST]
    run.turn = changed(run.turn.note(REST, None), unprompted=True).ask_again()
    typed, reading = run.chart.parse({"type": "submit_text", "text": text}), _ask_readers(run, text)
    if isinstance(reading, Refusal):
        run.turn = run.turn.say(reading.key, **{"variant": "warning", **reading.params})
    elif isinstance(reading, Ambiguous):
        _narrow(run, reading)
    elif reading in (None, typed.type):
        hierarchy = run.chart.hierarchy
        is_open = reading or run.state == hierarchy.leaf_entered(ROOT) or not hierarchy.nodes[run.state].prompt
        if not (is_open and run.fire(typed.type, typed)):
            run.turn = run.turn.say("not_understood.rest", text=text)
    elif not _take_unless_consent(run, _action_read(run, reading)):
        run.turn = run.turn.say("not_understood.rest", text=text)
    if run.turn.notes.get(REST) == text:
        run.forget(REST)


def conclude(run: Run, effect: Pending, answer: Any) -> None:
    """Act on what the encoder or the model answered, which is None if it failed."""
    text = effect.args["text"]
    if effect.name == MatchText.__name__:
        is_read = _take_match(run, text, answer or ()) or _ask_model(run, text)
    else:
        is_offered = isinstance(answer, dict) and any(it["type"] == answer.get("type") for it in effect.args["offers"])
        is_read = is_offered and _take_inferred(run, answer, "model")
    if not (is_read or run.fire("submit_text", run.chart.parse({"type": "submit_text", "text": text}))):
        run.turn = run.turn.say("not_understood").ask_again()


def _ask_readers(run: Run, text: str) -> Reading:
    phrases = run.chart.locales.phrases(run.turn.facts)
    return read_translated(phrases, text, partial(_read, run), run.turn) if phrases else _read(run, text)


def _read(run: Run, text: str) -> Reading:
    chart = run.chart
    if chart.commands and (command := chart.commands(run.turn, text)) is not None:
        # A ready-made reader of commands knows more of them than most charts do.
        return Refusal("rejected") if isinstance(command, str) and command not in chart.actions else command
    for reader in chart.hierarchy.nodes[run.state].readers:
        if (reading := reader(run.turn, text)) is not None:
            return reading
    return None


def _pick(run: Run, text: str, chips: Sequence[LiveChip], *, exact: bool = False, about: str = "") -> Reading:
    labels = [run.turn._language.label(chip.label) for chip in chips]
    picked = [chips[index] for index in pick(text, labels, about=about, exact=exact)] if chips else []
    if len(picked) > 1:
        return Ambiguous([(chip.label, chip.action) for chip in picked])
    return picked[0].action if picked else None


def _pick_by_words(run: Run, text: str) -> Reading:
    """Not where free text is wanted, which may hold a label's words by chance, and never where consent is asked."""
    if run.parked or not run.chart.hierarchy.nodes[run.state].state.chips or any(_keeps_text(run)):
        return None
    chips = question.declared_chips(run.chart, run.turn)
    if not chips or any(edge.trigger in ("yes", "unsure") for edge in run.chart.hierarchy.edges_from(run.state)):
        return None
    prompt = run.chart.hierarchy.nodes[run.state].prompt
    asked = prompt(run.turn).messages[len(run.turn.messages) :] if prompt else ()
    picked = _pick(run, text, chips, about=" ".join(map(run.turn._language.put_into_words, asked)))
    phrases = None if picked else run.chart.locales.phrases(run.turn.facts)
    return _pick(run, phrases.meaning(text) or "", chips) if phrases else picked


def _keeps_text(run: Run) -> Iterator[bool]:
    for edge in run.chart.hierarchy.edges_from(run.state):
        if edge.trigger == "submit_text":
            yield not any(isinstance(first, Saying) for first in edge.transition.before[:1])


def _narrow(run: Run, reading: Ambiguous) -> None:
    options = [(label, spelt_out(action)) for label, action in reading.options]
    for _, action in options:
        _parsed(run, action)
    run.turn = run.turn.note(NARROWED, options or None).ask_again()


def _action_read(run: Run, reading: str | Mapping[str, Any] | Followed) -> Action:
    if isinstance(reading, Followed):
        run.turn, reading = run.turn.note(REST, reading.rest.strip() or None), reading.action
    action = _parsed(run, spelt_out(reading))
    run.turn = run.turn.understand({"intent": action.type, "by": "pattern"})
    return action


def _parsed(run: Run, action: Mapping[str, Any]) -> Action:
    try:
        return run.chart.parse(action)
    except InputError as error:
        raise ChartError(
            f"A reader in state {run.state!r} gave an action that the chart cannot take: {error} "
            "An action needs a transition, and a payload needs a class with those fields in Chart(actions=...)."
        ) from None


def _intents(run: Run) -> list[Intent]:
    intents = run.chart.hierarchy.nodes[run.state].intents
    legal = set(question.legal_actions(run.chart, run.turn)) if intents else set()
    return [it for it in intents if spelt_out(it.action)["type"] in legal and (it.when is None or it.when(run.turn))]


def _ask_encoder(run: Run, text: str) -> bool:
    if not run.turn.has_meaning or run.parked or len(text) > _LONGEST_MATCHED or not (intents := _intents(run)):
        return False
    run.start(MatchText(text, run.state, tuple(intent.label for intent in intents)))
    return True


def _ask_model(run: Run, text: str) -> bool:
    if not run.turn.has_model or run.parked:
        return False
    if not (offered := offers(run.chart, run.turn, question.declared_chips(run.chart, run.turn))):
        return False
    run.start(ReadText(text, question.in_words(run.chart, changed(run.before, effect=None), run.turn), offered))
    return True


def _take_match(run: Run, text: str, labels: Sequence[str]) -> bool:
    actions = {intent.label: action_of(intent.action, text, run.chart.actions) for intent in _intents(run)}
    matched = [(question.translate(run.chart, label), actions[label]) for label in labels if label in actions]
    if len(matched) == 1 and matched[0][1]["type"] not in run.chart.unmistakable:
        return _take_inferred(run, matched[0][1], "meaning")
    if matched:
        _narrow(run, Ambiguous(matched))
    return bool(matched)


def _take_inferred(run: Run, choice: Mapping[str, Any], by: str) -> bool:
    try:
        action = run.chart.parse(choice)
    except InputError:
        return False
    unread = run.turn
    run.turn = changed(unread, inferred=True).understand({"intent": action.type, "by": by})
    if _take_unless_consent(run, action):
        return True
    run.turn = unread
    return False


def _take_unless_consent(run: Run, action: Action) -> bool:
    """Only the person confirms: an answer that would lead to a write is asked for instead. False if it is illegal."""
    trial = run.copy()
    if not trial.fire(action.type, action):
        return False
    trial.pass_through()
    is_bound_to_write = trial.effect and run.chart.hierarchy.may_write_unasked(trial.state)
    if is_bound_to_write and is_an_answer(run.chart, run.state, action.type):
        run.forget(REST)
        run.turn = run.turn.understand(None).say("needs_consent").ask_again()
    else:
        run.adopt(trial)
    return True
