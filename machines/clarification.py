"""The question "Which one?", as one leaf that any chart can mount.

The caller keeps the candidates in its own context, lists `Choose` among its actions, and declares the way in and
where `choose` leads. The leaf does the rest: it asks again, gives up, is cancelled, gives way and expires.

    def question(turn):
        options = tuple(Option(pet.id, pet.name, pet.breed) for pet in turn.context.candidates)
        return Question("Which pet shall I feed?", options, echoes=("feed",), several=True)

    WHICH = Clarification(question, is_request=lambda turn, text: text.startswith("walk"))

    def keep_choice(turn):
        return turn.set(hungry=tuple(option.id for option in WHICH.chosen(turn)))

    Chart(
        "pets",
        [..., clarification("which_pet", WHICH, home="ready", new_request="reading", take_request=[keep_text])],
        [
            Transition("next", "reading", "which_pet", several_match),
            Transition("choose", "which_pet", "feeding", before=keep_choice),
        ],
        actions=[Choose],
    )

An answer is a tap, a number, an ordinal, a label, or words of a description. With a model, the engine offers it any
other reply, and `turn.inferred` marks its choice; list "choose" in `unmistakable` to forbid that.

An answer and the timeout are both steps of one conversation, so whichever commits first ends the visit and the
other finds it gone.
"""

from collections.abc import Sequence

from turnchart.engine import Handler, Options, State, Transition, report, say
from turnchart.flows.parts._clarification import Choose, Clarification, Option, Question
from turnchart.flows.parts._questions import asked_again, count_miss

__all__ = ["TIMEOUT", "Choose", "Clarification", "Option", "Question", "clarification"]

TIMEOUT = 120.0


def clarification(
    name: str,
    choice: Clarification,
    *,
    home: str,
    new_request: str,
    take_request: Sequence[Handler] = (),
    forget: Sequence[Handler] = (),
    on_enter: Sequence[Handler] = (),
    repeats: int = 2,
    timeout: float = TIMEOUT,
) -> State:
    """A question that ends unanswered runs `forget`, and goes `home`. It is asked again `repeats` times at most.

    A new request runs `forget` and then `take_request`, which finds the text in `turn.event`.
    """
    again = [say("That doesn't single one out. Give its number, or say cancel."), count_miss]
    not_offered = [say("That is not one of the options."), count_miss]
    give_up = [say("I still can't tell which you mean, so I've done nothing."), *forget]
    return State(
        name,
        on_enter=on_enter,
        prompt=choice.prompt,
        chips=[Options("choose", choice.chips)],
        readers=[choice.read],
        timeout=timeout,
        transitions=[
            Transition("choose", "*", None, unless=choice.is_on_offer, before=not_offered),
            Transition("submit_text", "*", new_request, choice.is_new_request, before=[*forget, *take_request]),
            Transition("submit_text", "*", home, asked_again(repeats), before=give_up),
            Transition("submit_text", "*", None, before=again),
            Transition("cancel", "*", home, before=[say("All right, I've left that."), *forget]),
            Transition("timeout", "*", home, before=[report, *forget]),
        ],
    )
