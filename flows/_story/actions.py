from pydantic import StrictBool

from turnchart.engine import _actions as actions


class SubmitText(actions.SubmitText):
    force_model: StrictBool = False
    """Have the model read the message, even if the patterns are sure of it."""
