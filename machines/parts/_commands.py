from collections.abc import Mapping, Sequence

from turnchart.engine import Handler, Transition, Turn, say
from turnchart.flows.parts._commands import close, draw_divider


def global_commands(
    *, help: str, home: str, forget: Sequence[Handler] = (), back: Mapping[str, str] | None = None
) -> list[Transition]:
    """Help, repeat, cancel and start over, in every state; and going back, from each key of `back` to its value.

    Cancel tells the host to close, and keeps everything. Starting over, and going back to `home`, run `forget`.
    """
    return [
        Transition("help", "*", None, before=[say(help, variant="info"), Turn.ask_again]),
        Transition("repeat", "*", None, before=Turn.ask_again),
        Transition("cancel", "*", None, before=close),
        Transition("start_over", "*", home, before=[*forget, draw_divider]),
        *(Transition("go_back", at, to, before=forget if to == home else ()) for at, to in (back or {}).items()),
    ]
