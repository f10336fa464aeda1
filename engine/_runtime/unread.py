"""Which typed texts a chart did not understand."""

from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input, Step


def unread_text(before: Snapshot, input: Input, step: Step) -> str | None:
    """The text that this step answers with `not_understood`, or with a key under it, such as `not_understood.date`."""
    answer = next((it for it in step.messages if it.key.partition(".")[0] == "not_understood"), None)
    if answer is None:
        return None
    # A text that went on to an encoder or a model is answered by the step that ends that effect.
    holder = input["action"] if input["kind"] == "action" else before.effect.args if before.effect else {}
    text = answer.params.get("text", holder.get("text"))  # The answer may quote the one part that was left unread.
    return text if isinstance(text, str) else None
