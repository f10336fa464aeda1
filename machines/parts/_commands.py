from collections.abc import Mapping, Sequence

from turnchart.engine import Handler, Transition, Turn, say
from turnchart.flows.parts._commands import cancel, close, draw_divider, is_at


def global_commands(
    *,
    help: str,
    home: str,
    forget: Sequence[Handler] = (),
    back: Mapping[str, str] | None = None,
    cancel_keeps: bool = False,
) -> list[Transition]:
    """Help, repeat, cancel and start over, in every state; and going back, from each key of `back` to its value.

    Cancel tells the host to close. It also drops what was under way and goes `home`, unless `cancel_keeps`.
    Every way `home` runs `forget`.
    """
    leave = Transition("cancel", "*", home, unless=is_at(home), before=[*forget, cancel])
    return [
        Transition("help", "*", None, before=[say(help, variant="info"), Turn.ask_again]),
        Transition("repeat", "*", None, before=Turn.ask_again),
        *(() if cancel_keeps else [leave]),
        Transition("cancel", "*", None, before=close),
        Transition("start_over", "*", home, before=[*forget, draw_divider]),
        *(Transition("go_back", at, to, before=forget if to == home else ()) for at, to in (back or {}).items()),
    ]
