"""The questions whose words depend on the context, where no other module owns them."""

from turnchart.flows._wine.context import WineTurn

_QUOTED = 80


def for_a_wine(turn: WineTurn) -> WineTurn:
    kept = turn.context.kept_word
    return turn.say("add_more", text=_quoted(kept)) if kept else turn.say("which_wine")


def again_if_asking(turn: WineTurn) -> WineTurn:
    return turn if turn.state in ("greeting", "awaiting_input") else turn.ask_again()


def about_new_search(turn: WineTurn) -> WineTurn:
    return turn.say("search_new", text=_quoted(turn.context.unsent), wine=turn.context.wine.title)


def about_one_word(turn: WineTurn) -> WineTurn:
    return turn.say("search_one_word", text=_quoted(turn.context.unsent))


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED else text[:_QUOTED] + "…"
