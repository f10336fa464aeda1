from collections.abc import Sequence

from turnchart.engine import Handler, Transition
from turnchart.flows.parts._detour import Detour


def detour(
    trigger: str, origins: Sequence[str], state: str, *, back: str, before: Sequence[Handler] = ()
) -> list[Transition]:
    """`trigger` leads from any of `origins` to `state`. `back` returns to the one that was left, which asks again."""
    way = Detour(state)
    return [
        Transition(trigger, origins, state, before=[way.note_origin, *before]),
        *(Transition(back, state, origin, way.came_from(origin)) for origin in origins),
    ]
