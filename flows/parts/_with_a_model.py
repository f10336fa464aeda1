"""A guard and a reader for a chart that may have a model."""

from turnchart.engine import Reading, Turn


def has_model(turn: Turn) -> bool:
    return turn.has_model


def any_text(turn: Turn, text: str) -> Reading:
    """For a state that expects free text, so that a model is not first asked to make an action of it."""
    return "submit_text"
