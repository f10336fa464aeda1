"""What an arrow's label claims. It is prose, except where it names a trigger or quotes a chip."""

import re
from collections import defaultdict

from attrs import evolve, frozen

from turnchart.diagrams._graph import Arrow, Graph

# What UML puts after a trigger: its arguments, and a guard.
_ARGUMENTS = re.compile(r"\([^()]*+\)")
GUARD = re.compile(r"\[[^\[\]]*+\]")
_MOST_NESTING = 4
_LINE_BREAK = re.compile(r"\n|\\n")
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
    guards: frozenset[str] = frozenset()
    """The conditions in its brackets that name a guard of the code, each with its "not"."""


def conditions(arrow: Arrow) -> list[str]:
    return [*arrow.guards, *(f"not {guard}" for guard in arrow.unless)]


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in _LINE_BREAK.split(text)]


def _without(brackets: re.Pattern[str], text: str) -> str:
    for _ in range(_MOST_NESTING):
        text = brackets.sub("", text)
    return text


def _bare(label: str) -> str:
    return label.removeprefix("Yes, ").removeprefix("No, ")


class Vocabulary:
    def __init__(self, graph: Graph) -> None:
        names = (*(arrow.trigger for arrow in graph.arrows), *graph.actions)
        self.triggers = {**graph.aliases, **{name: name for name in names}}
        """Each name of a trigger, with its main name."""
        self._guards = {guard for arrow in graph.arrows for guard in (*arrow.guards, *arrow.unless)}
        self._chips: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for path, state in graph.states.items():
            for label, action in state.chips:
                if label:
                    self._chips[_bare(label)].add((path, action))

    def offers(self, chip: str) -> set[tuple[str, str]]:
        """Each state that shows the chip, with the action that it sends there."""
        return self._chips.get(_bare(chip), set())

    def read(self, text: str) -> Label:
        terms = (term.strip() for guard in GUARD.findall(text) for term in guard[1:-1].split(" and "))
        guards = frozenset(term for term in terms if term.removeprefix("not ") in self._guards)
        return evolve(self._read(text), guards=guards) if guards else self._read(text)

    def _read(self, text: str) -> Label:
        """A line break is a space, except between the names of triggers."""
        if name := next((name for name in (text, " ".join(lines_of(text))) if name in self.triggers), None):
            return Label((self.triggers[name],), is_list=True)
        stack = [_without(_ARGUMENTS, line) for line in lines_of(_without(GUARD, text))]
        items = [item for line in stack for item in self._items(line)]
        words = tuple(item for item in items if item not in self.triggers)
        if len(stack) == 1 or not all(item in self.triggers or _NAME.fullmatch(item) for item in items):
            return self._read_line(" ".join(lines_of(text)))
        if all("_" in word for word in words):
            return Label(self._main(items), is_list=bool(items) and not words, unknown=words)
        label = self._read_line(" ".join(lines_of(text)))
        # A plain word under a trigger is prose, or else a trigger that the code has lost.
        return Label(unknown=words) if label == Label() and self._main(items) else label

    def _read_line(self, text: str) -> Label:
        unguarded = _without(GUARD, text)
        # What is quoted within a guard claims nothing.
        kept = set(_QUOTED.findall(unguarded))
        quoted = ["".join(found) for found in _QUOTED.findall(text) if found in kept or "[" in "".join(found)]
        chips = tuple(filter(self.offers, quoted))
        bare = _without(_ARGUMENTS, unguarded)
        items = self._items(bare)
        if items and not chips and all(item in self.triggers or _NAME.fullmatch(item) for item in items):
            unknown = tuple(item for item in items if item not in self.triggers)
            return Label(self._main(items), is_list=not unknown, unknown=unknown)
        # In a sentence, "failed" is only a word. Quotes, an underscore or a call's brackets make it a name.
        marked = [word[0] for word in _NAME.finditer(unguarded) if unguarded.startswith("(", word.end())]
        marked += [word for word in _NAME.findall(bare) if "_" in word]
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
