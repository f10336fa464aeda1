"""What `assistant` says and offers between tasks."""

from collections.abc import Sequence

from turnchart.engine import Turn
from turnchart.flows._tasks.declaration import Task
from turnchart.flows._tasks.handlers import LAST_SAID, Chips

_MOST_CHIPS = 8


class Menu:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self._shown, self._others = tasks[:_MOST_CHIPS], tasks[_MOST_CHIPS:]

    def tasks(self, turn: Turn) -> Chips:
        return ((task.description, {"task": task.name}) for task in self._shown)

    def offer(self, turn: Turn) -> Turn:
        if self._others:
            return turn.say("task.more", tasks=[task.description for task in self._others]).ask_again()
        return turn.say("task.menu").ask_again()


def repeat(turn: Turn) -> Turn:
    """Say again how the last task ended."""
    key, params = turn.notes.get(LAST_SAID, ["task.greeting", {}])
    return turn.say(key, **params).ask_again()
