from collections.abc import Sequence

from turnchart.engine import Handler, Transition
from turnchart.flows.parts._detour import Detour


def detour(
    trigger: str | Sequence[str], origins: Sequence[str], state: str, *, back: str, before: Sequence[Handler] = ()
) -> list[Transition]:
    """A `trigger` leads from any of `origins` to `state`. `back` returns to the one that was left, which asks again."""
    way, triggers = Detour(state), [trigger] if isinstance(trigger, str) else trigger
    return [
        *(Transition(each, origins, state, before=[way.note_origin, *before]) for each in triggers),
        *(Transition(back, state, origin, way.came_from(origin)) for origin in origins),
    ]
