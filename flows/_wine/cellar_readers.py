"""Typed text into the actions that ask about the cellar, or change it. None of these writes without a yes."""

import re

from turnchart.engine import Intent, Reading, Refusal
from turnchart.engine.text import fold, pick
from turnchart.flows._wine import errands
from turnchart.flows._wine.context import WineTurn
from turnchart.flows._wine.phrases.amendments import Amendment, read_amendment
from turnchart.flows._wine.phrases.changes import Remark, Request, read_change
from turnchart.flows._wine.phrases.follow_ups import read_follow_up
from turnchart.flows._wine.phrases.questions import is_open_question, read_question
from turnchart.flows._wine.phrases.sentences import only_points
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows.parts import read_consent

_ANSWERS = re.compile(r"(?i)\s*(?:yes|yeah|yep|no|nope|correct|wrong)\b")
_HOW_TO = re.compile(
    r"(?i)\s*(?:how (?:do|can|would) (?:i|we)|how to|is (?:it possible|there a way) to|can (?:an? )?\w+ be)"
    r" (?:add|remove|delete|move|mark|change|edit|correct|record)(?:e?d)?\b"
)
_MUSING = re.compile(
    r"(?:i wish|if only|id love .* (?:one|some) day|(?:im|were|i am|we are) (?:saving|keeping) (?:the|my|our)"
    r"|(?:he|she|(?:my|our) \w+) (?:\w+ )?(?:drank|had|has|owns|loves|likes|tried|tasted))\b(?!.* (?:me|us|this)\b)"
)
_OPINION = re.compile(r"(?i)\s*(?:the|my|our) (?:\S+ ){1,3}(?:is|was|are|were|tasted?s?|needs?|seems?) ")
_OF_A_LABEL = re.compile(r"(?i)\b(?:wine|label|bottle|one|name|producer|winery|vintage|called|named|by|from|i)\b")
_MORE = re.compile(
    r"(?:(?:show|see|list)(?: me)? )?(?:some |the )?(?:more|next(?: page)?|rest)(?: please)?|go on|keep going"
)


def request(turn: WineTurn, text: str) -> Reading:
    idle = errands.is_idle(turn)
    if _is_a_title(text) or (_ANSWERS.match(text) and not idle and not turn.state.startswith("cellar")):
        return None
    text += " a bottle" * (fold(text[:20]) in ("remove", "delete", "move"))
    change, last = read_change(text, turn.today), errands.last_mentioned(turn)
    if isinstance(change, Request) and _is_meant(turn, change):
        if change.kind in ("add", "restock") and only_points(change.words) and not (last.words or last.listed):
            return "repeat" if turn.state == "awaiting_input" else "greet"
        return {"type": "change_cellar", "kind": change.kind, "text": text}
    if _HOW_TO.match(text):
        return "help"
    if shelf := read_question(text, follows_one=turn.state == "cellar.browsing"):
        return {"type": "search_cellar", "shelf": shelf, "text": text}
    if is_open_question(text):
        return "decline"
    if _MUSING.match(fold(text[:400])):
        return "remark"
    is_opinion = idle and not turn.has_meaning and _OPINION.match(text) and not _OF_A_LABEL.search(text)
    return "remark" if is_opinion or (isinstance(change, Remark) and change.of_own) else None


def question(turn: WineTurn, text: str) -> Reading:
    """Where free text is wanted, only a plain question is about the cellar."""
    if re.match(r"(?i)\s*(?:can|could|may|did) (?:i|we) (?:keep|put|store|buy|get) (?:it|them)\b", text):
        return None
    shelf = read_question(text) if re.match(r"(?i)\s*(?:how many|list|show)\b|.*\?\s*$", text[:400]) else None
    return shelf and {"type": "search_cellar", "shelf": shelf, "text": text}


def after_a_list(turn: WineTurn, text: str) -> Reading:
    if errands.has_more(turn) and _MORE.fullmatch(fold(text[:50])):
        return "show_more"
    if errands.last_mentioned(turn).words and read_follow_up(text, turn.today) == "learn":
        return {"type": "search_cellar", "text": "its details"}
    return None


def choice(turn: WineTurn, text: str) -> Reading:
    said = fold(text[:100])
    if re.fullmatch(r"no|nope|no thanks|neither|none|(?:neither|none) of (?:them|those)", said):
        return "cancel"
    if read_amendment(text, "remove", turn.today, "checking").every:
        return "pick_all"
    if len(chosen := pick(text, [label for label, _ in errands.options(turn)], about="which bottle wine")) == 1:
        return {"type": "pick_bottles", "option": chosen[0]}
    answer = read_consent(text)
    return Refusal("which_of_the_two") if answer and not answer.rest else None


def amendment(turn: WineTurn, text: str) -> Reading:
    """A plain yes is left to the reader of consent, and so is a no that goes on to another request."""
    answer, step = read_consent(text), turn.state.rpartition(".")[2]
    if turn.unprompted or (answer and answer.kind == "yes"):
        return None
    if answer and not answer.rest:
        return "cancel" if answer.kind == "no" and step == "asking" else None
    found = read_amendment(text, turn.context.errand.kind, turn.today, step)
    return (
        None
        if found == Amendment() or ((found.words or step == "asking") and _is_another(turn, text))
        else {"type": "amend_change", "text": text}
    )


def aside(turn: WineTurn, text: str) -> Reading:
    """Another request at the read-back. "Move it" and "I drank it" only say the question back."""
    change = read_change(text, turn.today)
    is_echo = isinstance(change, Request) and change.kind == turn.context.errand.kind and only_points(change.words)
    answer = read_consent(text)
    return None if is_echo or (answer and (answer.kind != "unsure" or not answer.rest)) else request(turn, text)


def _is_meant(turn: WineTurn, change: Request) -> bool:
    """While a result is on screen, a correction or a purchase is about that, unless it names a wine of the cellar."""
    if errands.is_idle(turn) or turn.state.startswith("cellar"):
        is_aimed = not only_points(change.words) or errands.last_mentioned(turn).words
        return (change.kind != "correct" or bool(is_aimed)) and (change.kind != "add" or errands.is_idle(turn))
    if change.kind in ("correct", "restock", "move", "forget"):
        return not only_points(change.words) and (change.kind != "correct" or names_a_wine(change.words))
    return change.kind != "add"


def _is_another(turn: WineTurn, text: str) -> bool:
    change = read_change(text, turn.today)
    if isinstance(change, Request):
        return not only_points(change.words)
    return bool(read_question(text)) and not fold(text).startswith(("the ", "in ", "to "))


def _is_a_title(text: str) -> bool:
    """ "Open Road Shiraz" and "Anything Goes Red" are names, where "Open Grange" may be an order."""
    said = [word for word in text[:400].split() if word[0].isalpha()]
    is_order = re.match(
        r"(?i)\s*(?:add|list|show|move|remove|delete|forget|drank|drink|opened|bought|any|my|i|we)\b", text
    )
    return len(said) > 2 and all(word[0].isupper() for word in said) and not (is_order or text.isupper() or "?" in text)


def _change(kind: str) -> dict[str, str]:
    return {"type": "change_cellar", "kind": kind}


INTENTS = [
    Intent("Search My Cellar", "search_cellar", [
        "what wine do I have at home", "do I still own a bottle of Barolo", "how big is my wine collection",
        "which rack holds my Chablis", "how much money is tied up in my bottles", "is my supply of reds running out",
    ]),
    Intent("Mark as Drunk", _change("drink"), [
        "we drank the Barolo", "that bottle of Chablis went down well at dinner", "we saw off a bottle of the Merlot",
    ]),
    Intent("Mark as Given Away", _change("give"), [
        "I gave the Barolo to a friend", "my sister took the Chablis home as a present",
    ]),
    Intent("Move Bottles", _change("move"), [
        "move the Barolo to another rack", "the Chablis has a new home in the fridge",
    ]),
    Intent("Remove Bottles", _change("remove"), [
        "take the Barolo off my cellar list", "the Chablis was entered by mistake and should go",
    ]),
    Intent("Identify a Wine", "submit_text", [
        "what is this wine", "a red from Tuscany with a horse on the label", "I tasted a lovely Chablis in a bar",
    ]),
]  # fmt: skip
