"""The text of the three files."""

import keyword
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from os import PathLike
from pathlib import Path

from turnchart.diagrams._graph import ROOT, Graph
from turnchart.diagrams._mermaid import Diagram, read_diagrams
from turnchart.diagrams._mermaid.decoding import read_text
from turnchart.diagrams._scaffold.code import Code, Group, call, listed, literal, prefixed, render
from turnchart.diagrams._scaffold.naming import ALIASED, Way, snake, ways_of
from turnchart.diagrams._scaffold.outline import outline
from turnchart.engine import InputError

_INTRODUCTION_LINES = 8

_CHART = '''\
"""The states of the conversation, and the ways between them."""

from turnchart.engine import {imports}

import {name}_handlers as handlers

{states}

{transitions}

{chart}
'''

_HANDLERS = '''\
"""What the conversation says, remembers and does.

A handler takes the turn and returns a changed copy, for example
`turn.set(name="Ada").say("Nice to meet you.")`. It touches nothing else.
"""

from attrs import frozen
{imports}
{wording}


@frozen
class Context:
    """What a conversation remembers. Give each field a default."""
{handlers}'''

_HANDLER = """

def {function}(turn: Turn[Context]) -> Turn[Context]:
    return turn
"""

_TEST = '''\
"""Every way on that a user can reach leads where the diagram says."""

import pytest
from turnchart.engine.testing import Driver

from {name} import chart

{routes}


@pytest.mark.parametrize(("taps", "state"), ROUTES)
def test_the_chips_lead_to_the_state(taps, state):
    user = Driver(chart)
    for label in taps:
        user.tap(label)
    assert user.state == state
'''


def scaffold(name: str, spec: str | PathLike[str]) -> dict[str, str]:
    """The text of a chart, its handlers and a test, by file name. Raises InputError if no chart could match."""
    _check_name(name)
    diagrams = read_diagrams(spec)
    if not diagrams:
        raise InputError(f"{spec} holds no Mermaid state diagram.")
    draft = _Draft(outline(name, diagrams, _introductions(Path(spec), diagrams)))
    return {f"{name}.py": draft.chart(), f"{name}_handlers.py": draft.handlers(), f"test_{name}.py": draft.test()}


def _check_name(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"{name!r} cannot name a Python module. Use letters, digits and underscores, as in my_chart.")
    installed = [folder for folder in sys.path if folder.endswith("-packages")]
    if name in sys.stdlib_module_names or name == "turnchart" or PathFinder.find_spec(name, installed):
        raise InputError(f"Python already has a module called {name!r}. Choose another name, such as {name}_chart.")


def _introductions(spec: Path, diagrams: list[Diagram]) -> list[str]:
    """The few lines of prose above each diagram, back to the fence of the block before it."""
    lines = read_text(spec).split("\n")
    above = ("\n".join(lines[: max(diagram.line - 2, 0)][-_INTRODUCTION_LINES:]) for diagram in diagrams)
    return [text.rpartition("```")[2].rpartition("~~~")[2] for text in above]


class _Draft:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.ways = ways_of(graph)
        self.functions = _python_names("on", (way.trigger for way in self.ways.values()))
        self.prompts = _python_names("at", graph.leaves())
        wide = (path for path in (ROOT, *graph.states) if graph.children(path) and graph.arrows_from(path))
        self.shared_chips = {path: name.upper() for path, name in _python_names("chips_in", wide).items()}

    def chart(self) -> str:
        transitions: list[Code] = [
            call(
                "Transition",
                *map(literal, (way.trigger, way.source or "*", way.dest)),
                after=f"handlers.{self.functions[way.trigger]}",
            )
            for way in self.ways.values()
        ]
        aliases = tuple(f'"{word}": "{name}"' for word, name in ALIASED.items() if name in self.functions)
        shared = (prefixed(f"{name} = ", listed(self._chips(path))) for path, name in self.shared_chips.items())
        chart = call(
            "Chart",
            literal(self.graph.name),
            "STATES",
            "TRANSITIONS",
            initial=literal(self.graph.initial),
            context="handlers.Context",
            aliases=Group("{", aliases, "}") if aliases else None,
            wording="handlers.WORDING",
        )
        return _CHART.format(
            name=self.graph.name,
            imports="Chart, Chip, State, Transition" if self.ways else "Chart, State",
            states="\n\n".join(map(render, (*shared, prefixed("STATES = ", self._states(ROOT))))),
            transitions=render(prefixed("TRANSITIONS = ", listed(transitions, spread=True))),
            chart=render(prefixed("chart = ", chart)),
        )

    def handlers(self) -> str:
        said = tuple(prefixed(f'"{key}": ', literal(self._prompt(leaf))) for leaf, key in self.prompts.items())
        return _HANDLERS.format(
            imports="from turnchart.engine import Turn\n" if self.functions else "",
            wording=render(Group("WORDING = {", said, "}", spread=True)),
            handlers="".join(_HANDLER.format(function=function) for function in self.functions.values()),
        )

    def test(self) -> str:
        routes: list[Code] = [call("", listed([*map(literal, taps)]), literal(leaf)) for taps, leaf in self._routes()]
        return _TEST.format(name=self.graph.name, routes=render(prefixed("ROUTES = ", listed(routes, spread=True))))

    def _states(self, parent: str) -> Code:
        return listed([self._state(path) for path in self.graph.children(parent)], spread=True)

    def _state(self, path: str) -> Code:
        state = self.graph.states[path]
        name, final = literal(state.name), "True" if state.final else None
        if state.initial:
            initial = literal(self.graph.states[state.initial].name)
            return call("State", name, initial=initial, final=final, children=self._states(path))
        outwards = (*reversed(self.graph.lineage(path)), ROOT)
        chips = [
            *self._chips(path),
            *(f"*{self.shared_chips[outer]}" for outer in outwards if outer in self.shared_chips),
        ]
        return call(
            "State", name, prompt=f'"{self.prompts[path]}"', chips=listed(chips) if chips else None, final=final
        )

    def _chips(self, source: str) -> list[Code]:
        ways = (self.ways[arrow] for arrow in self.graph.arrows_from(source))
        return [call("Chip", literal(way.chip), literal(way.trigger)) for way in ways]

    def _prompt(self, leaf: str) -> str:
        name = self.graph.states[leaf].name.replace("_", " ").replace("{", "{{").replace("}", "}}")
        return f"This is {name}. What next?" if self._ways_on(leaf) else f"This is {name}."

    def _ways_on(self, leaf: str) -> list[Way]:
        return [self.ways[arrow] for arrow in self.graph.arrows_in(leaf)]

    def _routes(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """The start, then the fewest taps that end with each way."""
        start = self.graph.leaf_entered()
        routes: dict[str, tuple[str, ...]] = {start: ()}
        queue, tried = deque([start]), set()
        yield (), start
        while queue:
            leaf = queue.popleft()
            for way in self._ways_on(leaf):
                if way not in tried:
                    tried.add(way)
                    taps, reached = (*routes[leaf], way.chip), self.graph.leaf_entered(way.dest)
                    yield taps, reached
                    if reached not in routes:
                        routes[reached] = taps
                        queue.append(reached)


def _python_names(prefix: str, texts: Iterable[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken = set()
    for text in dict.fromkeys(texts):
        name = stem = f"{prefix}_{snake(text) or ('other' if text else 'any_state')}"
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}_{number}"
        taken.add(name)
        names[text] = name
    return names
