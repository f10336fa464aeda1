"""A yes/no question, and asking again."""

from collections.abc import Sequence

from turnchart.engine import Chip, Handler, Reader, State, Transition, Turn, say
from turnchart.flows.parts._questions import asked_again, consent_reader, count_miss, words_of

NO_HURRY = "No hurry. A yes or a no will do."
_YES, _NO = Chip("Yes", "yes", primary=True), Chip("No", "no")


def ask_again(
    *triggers: str, saying: str = "not_understood", limit: int | None = None, then: str | None = None
) -> list[Transition]:
    """A state's transitions that repeat its question. After `limit` repeats, they give up and go to `then`."""
    if (limit is None) != (then is None):
        raise TypeError("ask_again needs `limit` and `then` together.")
    handler = Turn.ask_again if limit is None else count_miss
    again = [Transition(trigger, "*", None, before=[say(saying), handler]) for trigger in triggers]
    if limit is None:
        return again
    give_up = say("Let's leave that for now.")
    return [*(Transition(trigger, "*", then, asked_again(limit), before=give_up) for trigger in triggers), *again]


def yes_no(
    name: str,
    prompt: str | Handler,
    yes: Chip = _YES,
    no: Chip = _NO,
    *,
    timeout: float | None = None,
    phase: str | None = None,
    corrections: Sequence[Reader] = (),
    readers: Sequence[Reader] | None = None,
    otherwise: Sequence[Transition] | None = None,
) -> State:
    """One leaf that takes a tap or a typed answer. The caller declares where the two actions, and a timeout, lead.

    A typed answer is read by `read_consent`, and whatever more it asks for is read afterwards.
    Doubt is the action `unsure`, which asks again unless `otherwise` has other transitions for it.
    `corrections` hear text first, so that "no, 8pm" can be more than a no. `readers` replace the reader of yes and no.
    """
    consent = consent_reader(yes.action, no.action, words_of(say(prompt) if isinstance(prompt, str) else prompt))
    return State(
        name,
        prompt=prompt,
        chips=[yes, no],
        readers=[*corrections, *([consent] if readers is None else readers)],
        transitions=ask_again("unsure", saying=NO_HURRY) if otherwise is None else otherwise,
        timeout=timeout,
        phase=phase,
    )
