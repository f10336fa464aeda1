from collections.abc import Mapping

from turnchart.engine import Chip, Options, Reader, State, Transition, say
from turnchart.flows.parts._ask_first import Check, ReportingReader
from turnchart.machines.parts._questions import NO_HURRY, ask_again


def ask_first(
    name: str, reader: ReportingReader, questions: Mapping[str, str], *, home: str
) -> tuple[Reader, State, list[Transition]]:
    """A reader for `home`, a leaf, and their transitions. Only a message that was read in full acts unasked.

    `reader` gives an action and the words that it used, as `unread` takes them. `questions` has, for each action that
    changes data, a sentence that its fields fill. If words are left over, the leaf asks that, and a yes sends the
    action. So the caller declares the action's transition from the leaf too, and lists `ReadBack` among its actions.
    """
    check = Check(name, reader, questions)
    state = State(
        name,
        prompt=check.prompt,
        on_exit=check.forget,
        chips=[*(Options(action, check.chip(action)) for action in questions), Chip("No", "no")],
        readers=[check.answer],
        transitions=ask_again("unsure", saying=NO_HURRY, limit=2, then=home),
    )
    transitions = [
        Transition("read_back", home, name, check.has_a_question, before=check.keep),
        Transition("no", name, home, before=say("All right, nothing has changed.")),
    ]
    return check.read, state, transitions
