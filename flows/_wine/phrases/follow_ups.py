"""What is said to do with the wine on screen, and the courtesies that ask for nothing."""

import re
from datetime import date

from turnchart.engine.text import fold
from turnchart.flows._wine.phrases.details import Details
from turnchart.flows._wine.phrases.sentences import LONGEST, only_points, plain

_THIS = r"(?:it|this|that|the wine|(?:this|that) (?:one|wine|bottle))"
_LIST = r"(?:my |the )?(?:wish ?list|remembered(?: wines| list)?|list of wines to remember)"
_WISHES = {
    "remember": r"(?:remember|bookmark|memori[sz]e|note|(?:make|keep|take) (?:a )?note(?: of)?|jot"
    rf"|dont forget|save(?= .*later))(?: {_THIS})?(?: down)?"
    rf"(?: for (?:later|next time|me))?|(?:keep|bear) {_THIS} (?:in mind|for later)"
    rf"|(?:add|put|save|pop|stick|keep)(?: {_THIS})? (?:to|on|onto|in) {_LIST}",
    "learn": r"(?:tell me|learn|know|hear|read|find out|say|show me|give me"
    r"|id like|i want|any)?(?: ?(?:a bit|a little|some|the))?"
    r"(?: ?(?:more|all|everything|details|info|information|background|facts|tasting notes))+(?: (?:about|on"
    rf"|of) {_THIS})?"
    rf"|tell me about {_THIS}|describe {_THIS}|look {_THIS} up"
    rf"|what(?:s| is) {_THIS} like|(?:what|how) does {_THIS} taste(?: like)?"
    rf"|what (?:else )?(?:do you know|can you tell me)(?: about {_THIS})?"
    rf"|what (?:food )?(?:goes|does {_THIS} go|pairs)(?: well)? with(?: {_THIS})?"
    rf"|when (?:should|can) i (?:drink|open) {_THIS}|is {_THIS} any good",
    "manual_entry": r"(?:(?:let me|can i|ill|i will|id rather) )?"
    r"(?:(?:enter|type|key|add|fill|input|put|do|log|record|write)(?: in)?"
    rf"(?: {_THIS}| an? (?:new )?(?:wine|bottle)| one| the (?:details|form))?(?: in)? (?:by hand|manually"
    r"|myself|without (?:a )?search(?:ing)?)"
    r"|manual(?:ly)?(?: entry| input)?|manually (?:add|enter)(?: it| a wine| a bottle)?|fill in (?:a|the) form)",
}
_ADDS = re.compile(
    r"(?i)(?:(?:i|we)(?:'ve| have|'ll| will)? (?:just )?)?(?:add|put|store"
    r"|save|cellar|stick|pop|log|keep|take|bought|got|have)\b"
)
_CLAUSES = re.compile(r"(?i)(?:[,.;]| and| so)+ (?=(?:please )?(?:add|put|store|save|stick|pop|log)\b)")
_GOES_IN = re.compile(r"(?i)(?:(?:it|this|that) goes )?(?:in|into|to) (?:my|the) cellar(?: it goes| with it)?")
_SAID_BEFORE = re.compile(
    r"(?i)(?:(?:yep|yeah|correct|perfect|good|sure|that's (?:it|right|the one))\b[ ,.!]+(?:and )?)+"
)
_COURTESIES = {
    "greet": r"(?:(?:hi|hello|hey|hiya|howdy|greetings|(?:good )?(?:morning|afternoon|evening)|good day|yo)"
    r"(?: there| again| all| sommelier| friend)? ?|how are you(?: doing| today)?|hows it going|whats up)+",
    "thank": r"(?:(?:ok|okay|great|perfect|many|lovely|brilliant|nice|no) )?(?:thanks"
    r"|thank you|thx|cheers|ta)(?: a lot| \w+ much| a (?:million|bunch))?(?: mate| pal| buddy| man| again"
    r"| for (?:that|the help|your help))?",
    "close": r"(?:(?:ok|okay|thanks|thank you|please) )*(?:quit|exit|close|bye"
    r"|goodbye|good bye|bye bye|see you(?: later)?|good night)",
}


def read_courtesy(text: str) -> str | None:
    said = fold(text[:100])
    return next((action for action, form in _COURTESIES.items() if re.fullmatch(form, said)), None)


def read_follow_up(text: str, today: date, title: str = "") -> str | None:
    """`remember`, `learn`, `manual_entry` or `add_bottles`. The wine is "it", or is called by words of its `title`."""
    if len(text) > LONGEST:
        return None
    said = plain(_SAID_BEFORE.sub("", plain(text)[1], 1))[1]
    if own := "|".join(re.escape(word) for word in title.split()):
        said = re.sub(rf"(?i)\b(?:the |this )?(?:(?:{own})\b ?)+", "it ", said).strip()
    if wish := next((action for action, form in _WISHES.items() if re.fullmatch(form, fold(said))), None):
        return wish
    first, *later = _CLAUSES.split(said, 1)
    if later and all(read_follow_up(clause, today) == "add_bottles" for clause in (first, *later)):
        return "add_bottles"
    verb = _ADDS.match(said)
    details = read_additions(said[verb.end() :] if verb else said, today)
    is_counted = re.fullmatch(r"(?:\d\d?|two|three|four|six|twelve)(?: of (?:them|those|it))?", details.rest)
    is_plain = only_points(re.sub(r"(?i)\b(?:in|away)$", "", details.rest)) or (verb and is_counted)
    return "add_bottles" if _GOES_IN.fullmatch(said) or (is_plain and (verb or "quantity" in details.texts)) else None


def read_additions(text: str, today: date) -> Details:
    """What a sentence says of the bottles that are to be added."""
    details = Details(
        re.sub(
            r"(?i)\b(add|bought|got|have|take) (\d\d?|two|three|four|six|twelve)\b(?= to| in|$)", r"\1 \2 bottles", text
        ).strip(),
        today,
    )
    details.take_day("purchase_date")
    details.take_price()
    details.take_quantity()
    details.take_size()
    details.take_place()
    return details
