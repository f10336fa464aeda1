"""A trigger and a chip for each labelled edge.

A check holds a label to any trigger or chip that it names, so a name is used only where every such label agrees.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from attrs import evolve

from turnchart.diagrams._check.labels import Vocabulary
from turnchart.diagrams._check.moves import is_certain
from turnchart.diagrams._graph import EMPTY_CHART, ENGINE_TRIGGERS, Arrow, Graph
from turnchart.engine.text import fold

_ALIASED = {name: f"say_{name}" for name in (*ENGINE_TRIGGERS, "submit_text", "submit_image")}
"""A chip cannot send these, so a label that is one of them becomes an alias of a plain action."""

_QUOTED = re.compile(r'["“]([^"“”]++)["”]')
_UML = re.compile(r"(\w++)(?:\s*+[\[(].*|\s++/.*)?", re.DOTALL)
_MOST_WORDS = 5
_LONGEST_TRIGGER = 40
_LONGEST_CHIP = 60

_Names = dict[Arrow, str]


def named(graph: Graph) -> tuple[Graph, dict[Arrow, str]]:
    """`graph` with a trigger in place of each label, and the chip of each of its arrows that has one.

    The arrows of a state that differ only in their guards share both.
    """
    labelled = [arrow for arrow in graph.arrows if arrow.trigger not in graph.actions]
    alike: dict[tuple[str, str], list[Arrow]] = defaultdict(list)
    for arrow in labelled:
        alike[arrow.source, arrow.trigger].append(arrow)
    leader = {
        arrow: arrows[0] if label and sum(map(is_certain, arrows)) <= 1 else arrow
        for (_, label), arrows in alike.items()
        for arrow in arrows
    }
    buttons = evolve(graph, arrows=tuple(arrow for arrow in labelled if leader[arrow] == arrow))
    triggers = _choose(buttons, _triggers, _misread_triggers, str)
    chips = _choose(buttons, _chips, _misread_chips, fold)
    renamed = {arrow: evolve(arrow, trigger=triggers[leader[arrow]]) for arrow in labelled}
    arrows = tuple(renamed.get(arrow, arrow) for arrow in graph.arrows)
    chart = evolve(graph, arrows=arrows, aliases=_aliases(graph, triggers))
    return chart, {renamed[arrow]: chip for arrow, chip in chips.items()}


def python_names(texts: Iterable[str], stem: Callable[[str], str]) -> dict[str, str]:
    """A name for each text. No two differ only in underscores, so they stay apart as names of classes too."""
    names: dict[str, str] = {}
    taken = set()
    for text in dict.fromkeys(texts):
        options = (stem(text) + (f"_{number}" if number > 1 else "") for number in count(1))
        names[text] = next(name for name in options if name.replace("_", "") not in taken)
        taken.add(names[text].replace("_", ""))
    return names


def snake(text: str) -> str:
    """The first few words of `text`, fit to end a Python name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    letters = "".join(each if f"a{each}".isidentifier() else " " for each in spaced.lower().replace("'", ""))
    words = unicodedata.normalize("NFKC", letters).replace("_", " ").split()
    return "_".join(words[:_MOST_WORDS])[:_LONGEST_TRIGGER].rstrip("_")


def _choose(
    graph: Graph,
    candidates: Callable[[str, str, Iterator[int]], Iterator[str]],
    misread: Callable[[Graph, _Names], set[str]],
    key: Callable[[str], str],
) -> _Names:
    """For each arrow, the first candidate that no rival in the same state has, and that no other label claims."""
    # The last resort is a number that no other arrow gets, so the search ends.
    numbers = count(2)
    options = {arrow: candidates(arrow.trigger, graph.states[arrow.dest or ""].name, numbers) for arrow in graph.arrows}
    chosen = {arrow: next(options[arrow]) for arrow in graph.arrows}
    offered_together = [graph.arrows_in(leaf) for leaf in graph.leaves()]
    while True:
        claimed = misread(graph, chosen)
        losers = {arrow for arrow, name in chosen.items() if name in claimed}
        for arrows in offered_together:
            rivals: dict[str, list[Arrow]] = defaultdict(list)
            for arrow in arrows:
                rivals[key(chosen[arrow])].append(arrow)
            for first, *rest in rivals.values():
                losers.update((first, *rest) if any(other.dest != first.dest for other in rest) else rest)
        if not losers:
            return chosen
        chosen.update({arrow: next(options[arrow]) for arrow in graph.arrows if arrow in losers})


def _aliases(graph: Graph, chosen: _Names) -> dict[str, str]:
    return {word: name for word, name in _ALIASED.items() if name in chosen.values() and word not in graph.actions}


def _misread_triggers(graph: Graph, chosen: _Names) -> set[str]:
    actions = (*graph.actions, *chosen.values())
    vocabulary = Vocabulary(evolve(graph, arrows=(), actions=actions, aliases=_aliases(graph, chosen)))
    return {name for arrow, own in chosen.items() for name in vocabulary.read(arrow.trigger).triggers if name != own}


def _misread_chips(graph: Graph, chosen: _Names) -> set[str]:
    # Each chip stands as its own action here, so that the vocabulary gives back the chips that a quotation means.
    holder = evolve(graph.states[graph.initial], chips=tuple((label, label) for label in chosen.values()))
    vocabulary = Vocabulary(evolve(graph, arrows=(), states={holder.path: holder}))
    quoted = ((own, text) for arrow, own in chosen.items() for text in vocabulary.read(arrow.trigger).chips)
    return {label for own, text in quoted for _, label in vocabulary.offers(text) if label != own}


def _triggers(label: str, dest: str, numbers: Iterator[int]) -> Iterator[str]:
    written = _UML.fullmatch(label)
    gist = snake(next(iter(_QUOTED.findall(label)), label))
    towards = f"{gist or 'go'}_to_{snake(dest) or 'state'}"
    names = (written[1] if written else gist, gist, snake(label), towards)
    yield from dict.fromkeys(_ALIASED.get(name, name) for name in names if name)
    yield from (f"{towards}_{number}" for number in numbers)


def _chips(label: str, dest: str, numbers: Iterator[int]) -> Iterator[str]:
    quoted = [" ".join(text.split()) for text in _QUOTED.findall(label) if len(text) <= _LONGEST_CHIP]
    whole = _sentence(label)
    towards = f"{whole} ({_sentence(dest)})" if fold(whole) else f"Go to {_sentence(dest)}"
    names = (*(quoted if len(quoted) == 1 else ()), whole, towards)
    # A chip whose label is a key of the wording would be shown as that wording.
    yield from (name for name in dict.fromkeys(names) if fold(name) and name not in EMPTY_CHART.wording)
    yield from (f"{towards} {number}" for number in numbers)


def _sentence(label: str) -> str:
    text = " ".join((label.replace("_", " ") if label.isidentifier() else label).split())
    text = text if len(text) <= _LONGEST_CHIP else text[:_LONGEST_CHIP].rsplit(" ", 1)[0] + "…"
    return text[:1].upper() + text[1:]
