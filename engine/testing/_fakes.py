from typing import Any

from turnchart.engine._chart.effects import Effect
from turnchart.engine._services import Call


class Fake:
    """A service that gives these answers in turn, and then keeps to the last. An exception is raised.

    `requests` holds the effects that it was asked to fulfil.
    """

    def __init__(self, *answers: Any) -> None:
        self._answers = list(answers) or [None]
        self.requests: list[Any] = []

    def __call__(self, effect: Effect, call: Call) -> Any:
        self.requests.append(effect)
        answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        if isinstance(answer, Exception):
            raise answer
        return answer
