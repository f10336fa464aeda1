from typing import Literal

from pydantic import StrictBool

from turnchart import engine


class SubmitText(engine.SubmitText):
    force_model: StrictBool = False
    """Have the model read the message, even if the patterns are sure of it."""


class Mean(engine.Action):
    """A request that the sentence encoder recognised. It is about the open document, or asks before it acts."""

    operation: Literal["list", "outline", "length", "show", "where", "create", "undo"]
