"""Reading in a locale that has words of its own for yes, no and the commands, with readers that know English."""

from collections.abc import Callable, Mapping

from turnchart.engine._chart.phrases import MAYBE, NO, YES, Phrases
from turnchart.engine._chart.turn import Followed, Reading, Refusal, Turn


def read_translated(phrases: Phrases, text: str, read: Callable[[str], Reading], turn: Turn) -> Reading:
    """A message that is a listed phrase is read as its English. Any other is read as typed, and is never a yes."""
    english = phrases.meaning(text)
    meant = read(english) if english else None
    if english and _stands(meant, english):
        return meant
    typed = read(text)
    # The English is passed on in a request that only it makes, and never as a value that the typed words are too.
    if english not in (YES, NO, MAYBE) and isinstance(meant, Mapping) and _type(typed) != meant["type"]:
        return meant
    if typed is None:
        opening = None if turn.has_model else phrases.opening(text)
        return answer if opening and _stands(answer := read(opening), opening) else None
    # English rules would take "perfect, am Montag" for a yes and a question.
    action = typed.action if isinstance(typed, Followed) else typed
    if phrases.knows(YES) and action == read(YES) and _stands(action, YES) and action != (doubt := read(MAYBE)):
        return doubt
    return typed


def _stands(reading: Reading, english: str) -> bool:
    """Where an answer is a value, or is no use, the user's own word is wanted: "gut" may be a grade."""
    if reading in (None, "submit_text"):
        return False
    if isinstance(reading, Refusal):
        return english not in (YES, NO, MAYBE)
    fields = reading.items() if isinstance(reading, Mapping) else ()
    return english == "skip" or not any(name != "type" and value == english for name, value in fields)


def _type(reading: Reading) -> object:
    return reading["type"] if isinstance(reading, Mapping) else reading
