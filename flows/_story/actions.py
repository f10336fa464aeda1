from pydantic import StrictBool

from turnchart import engine


class SubmitText(engine.SubmitText):
    force_model: StrictBool = False
    """Have the model read the message, even if the patterns are sure of it."""
