"""Reading in a locale that has words of its own for yes, no and the commands, with readers that know English."""

from collections.abc import Callable, Mapping

from turnchart.engine._chart.phrases import MAYBE, NO, YES, Phrases
from turnchart.engine._chart.turn import Followed, Reading, Refusal, Turn


def read_translated(phrases: Phrases, text: str, read: Callable[[str], Reading], turn: Turn) -> Reading:
    """A message that is a listed phrase is read as its English. Any other is read as typed, and is never a yes."""
    english = phrases.meaning(text)
    if english and (reading := read(english)) is not None and _stands(reading, english):
        return reading
    reading = read(text)
    if reading is None:
        opening = None if turn.has_model else phrases.opening(text)
        reading = read(opening) if opening else None
        return reading if opening and _stands(reading, opening) else None
    # English rules would take "perfect, am Montag" for a yes and a question.
    action = reading.action if isinstance(reading, Followed) else reading
    if phrases.knows(YES) and action == read(YES) and _stands(action, YES) and action != (doubt := read(MAYBE)):
        return doubt
    return reading


def _stands(reading: Reading, english: str) -> bool:
    """Where an answer is a value, or is no use, the user's own word is wanted: "gut" may be a grade."""
    if english not in (YES, NO, MAYBE):
        return reading != "submit_text" and not (_keeps(reading, english) and english != "skip")
    return reading != "submit_text" and not isinstance(reading, Refusal) and not _keeps(reading, english)


def _keeps(reading: Reading, english: str) -> bool:
    fields = reading.items() if isinstance(reading, Mapping) else ()
    return any(name != "type" and value == english for name, value in fields)
