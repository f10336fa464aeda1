"""What an arrow's label claims. It is prose, except where it names a trigger or quotes a chip."""

import re
from collections import defaultdict

from attrs import frozen

from turnchart.diagrams._graph import Graph

# What UML puts after a trigger: its arguments, and a guard.
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
_QUOTED = re.compile(r"\"([^\"]*+)\"|“([^“”]*+)”|`([^`]*+)`|(?<!\w)['‘]([^'‘’]*+)['’](?!\w)")
_NAME = re.compile(r"\w++")


@frozen
class Label:
    triggers: tuple[str, ...] = ()
    chips: tuple[str, ...] = ()
    is_list: bool = False
    """Whether it is nothing but triggers, so that the arrow stands for those alone."""
    unknown: tuple[str, ...] = ()
    """Single words that stand where a trigger would, and are none."""


def _bare(label: str) -> str:
    return label.removeprefix("Yes, ").removeprefix("No, ")


class Vocabulary:
    def __init__(self, graph: Graph) -> None:
        names = (*(arrow.trigger for arrow in graph.arrows), *graph.actions)
        self.triggers = {**graph.aliases, **{name: name for name in names}}
        """Each name of a trigger, with its main name."""
        self._chips: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for path, state in graph.states.items():
            for label, action in state.chips:
                if label:
                    self._chips[_bare(label)].add((path, action))

    def offers(self, chip: str) -> set[tuple[str, str]]:
        """Each state that shows the chip, with the action that it sends there."""
        return self._chips.get(_bare(chip), set())

    def read(self, text: str) -> Label:
        if text in self.triggers:
            return Label((self.triggers[text],), is_list=True)
        quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
        chips = tuple(filter(self.offers, quoted))
        unguarded = _BRACKETED.sub("", text)
        items = [item for line in unguarded.split("\n") for item in self._items(line)]
        if items and not chips and all(item in self.triggers or _NAME.fullmatch(item) for item in items):
            unknown = tuple(item for item in items if item not in self.triggers)
            return Label(self._main(items), is_list=not unknown, unknown=unknown)
        # In a sentence, "failed" is only a word. Quotes, an underscore or a call's brackets make it a name.
        marked = [word[0] for word in _NAME.finditer(text) if text.startswith("(", word.end())]
        marked += [word for word in _NAME.findall(unguarded) if "_" in word]
        return Label(self._main([*(name for name in quoted if name not in chips), *marked]), chips)

    def _items(self, line: str) -> list[str]:
        """After a slash come either more triggers, or what the transition does."""
        first, *rest = line.split("/")
        items = self._split(first)
        return items + [item for part in rest for item in self._split(part) if item in self.triggers]

    def _split(self, text: str) -> list[str]:
        if text.strip() in self.triggers:
            return [text.strip()]
        items: list[str] = []
        for item in filter(None, (part.strip(" \t`") for part in re.split("[,|]", text))):
            choices = item.removeprefix("or ").split(" or ")
            items += choices if all(choice in self.triggers for choice in choices) else [item]
        return items

    def _main(self, names: list[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.triggers[name] for name in names if name in self.triggers))
