"""The text of the three files."""

import keyword
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from os import PathLike
from pathlib import Path

from attrs import evolve

from turnchart.diagrams._graph import FAILED, NEXT, ROOT, Arrow, Graph
from turnchart.diagrams._mermaid import Diagram
from turnchart.diagrams._mermaid.decoding import read_text
from turnchart.diagrams._scaffold import templates
from turnchart.diagrams._scaffold.behaviour import with_behaviour
from turnchart.diagrams._scaffold.code import Code, Group, call, listed, literal, prefixed, render
from turnchart.diagrams._scaffold.naming import named, python_names, snake
from turnchart.diagrams._scaffold.outline import outline
from turnchart.diagrams._scaffold.routes import Routes, Step, first_answers
from turnchart.diagrams._specs import diagrams_in
from turnchart.engine import InputError

_INTRODUCTION_LINES = 8


def scaffold(name: str, spec: str | PathLike[str], *, encoding: str | None = None) -> dict[str, str]:
    """The text of a chart, its handlers and a test, by file name. Raises InputError if no chart could match."""
    _check_name(name)
    text = read_text(Path(spec), encoding)
    if not (diagrams := diagrams_in(text, Path(spec))):
        raise InputError(f"{spec} holds no Mermaid state diagram, nor a PlantUML one.")
    draft = _Draft(*named(with_behaviour(*outline(name, diagrams, _introductions(text, diagrams)))))
    return {f"{name}.py": draft.chart(), f"{name}_handlers.py": draft.handlers(), f"test_{name}.py": draft.test()}


def _check_name(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"{name!r} cannot name a Python module. Use letters, digits and underscores, as in my_chart.")
    installed = [folder for folder in sys.path if folder.endswith("-packages")]
    if name in sys.stdlib_module_names or name == "turnchart" or PathFinder.find_spec(name, installed):
        raise InputError(f"Python already has a module called {name!r}. Choose another name, such as {name}_chart.")


def _introductions(spec: str, diagrams: list[Diagram]) -> list[str]:
    """The few lines of prose above each diagram, back to the fence of the block before it."""
    lines = spec.split("\n")
    above = ("\n".join(lines[: max(diagram.line - 2, 0)][-_INTRODUCTION_LINES:]) for diagram in diagrams)
    return [text.rpartition("```")[2].rpartition("~~~")[2] for text in above]


class _Draft:
    def __init__(self, graph: Graph, chips: dict[Arrow, str]) -> None:
        self.graph, self.chips = graph, chips
        self.answers = first_answers(graph)
        self.functions = _names("on", (arrow.trigger for arrow in graph.arrows if arrow.dest and arrow.trigger != NEXT))
        passing = {arrow.source for arrow in graph.arrows if arrow.trigger == NEXT}
        self.prompts = _names("at", (leaf for leaf in graph.leaves() if leaf not in passing))
        self.services = _names("run", (leaf for leaf in graph.leaves() if graph.states[leaf].effects))
        self.kinds = {leaf: "".join(map(str.capitalize, name.split("_"))) for leaf, name in self.services.items()}
        wide = (path for path in (ROOT, *graph.states) if graph.children(path) and self._chips(path))
        self.shared_chips = {path: name.upper() for path, name in _names("chips_in", wide).items()}

    def chart(self) -> str:
        transitions = [*map(self._transition, self.graph.arrows)]
        aliases = tuple(f'"{word}": "{name}"' for word, name in self.graph.aliases.items())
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
            services="handlers.services" if self.services else None,
        )
        reports = any(arrow.trigger == FAILED and not arrow.dest for arrow in self.graph.arrows)
        return templates.CHART.format(
            name=self.graph.name,
            imports=_used(Chart=True, Chip=self.chips, State=True, Transition=True, report=reports),
            states="\n\n".join(
                map(render, (*shared, prefixed("STATES: list[State[handlers.Context]] = ", self._states(ROOT))))
            ),
            transitions=render(
                prefixed("TRANSITIONS: list[Transition[handlers.Context]] = ", listed(transitions, spread=True))
            ),
            chart=render(prefixed("chart = ", chart)),
        )

    def handlers(self) -> str:
        said = tuple(prefixed(f'"{key}": ', literal(self._prompt(leaf))) for leaf, key in self.prompts.items())
        definitions = [templates.GUARD.format(name=name) for name in self.answers]
        definitions += (templates.HANDLER.format(name=name) for name in self.functions.values())
        for leaf, kind in self.kinds.items():
            signature = Group(f"def {self.services[leaf]}(", (f"request: {kind}", "call: Call"), ") -> None:")
            definitions.append(templates.EFFECT.format(kind=kind, signature=render(signature)))
        if works := tuple(call(f"**{kind}.served_by", self.services[leaf]) for leaf, kind in self.kinds.items()):
            definitions.append(
                templates.SERVICES.format(table=render(Group("return {", works, "}", spread=True), "    "))
            )
        imports = _used(Call=works, Effect=works, Services=works, Setup=works, Turn=self.functions or self.answers)
        fields = "".join(f"    {name}: bool = {answer}\n" for name, answer in self.answers.items())
        return templates.HANDLERS.format(
            imports=imports and f"from turnchart.engine import {imports}\n",
            wording=render(Group("WORDING: dict[str, str] = {", said, "}", spread=True)),
            fields=fields and f"\n{fields}",
            definitions="".join(definitions),
        )

    def test(self) -> str:
        states = {path: evolve(state, chips=self._offered(path)) for path, state in self.graph.states.items()}
        found = Routes(evolve(self.graph, states=states), self.answers)
        routes: list[Code] = [call("", listed([*map(_step, steps)]), literal(leaf)) for steps, leaf in found]
        table = prefixed("ROUTES: list[tuple[Steps, str]] = ", listed(routes, spread=True))
        return templates.TEST.format(name=self.graph.name, routes=render(table))

    def _transition(self, arrow: Arrow) -> Code:
        handler = f"handlers.{self.functions[arrow.trigger]}" if arrow.dest and arrow.trigger != NEXT else None
        return call(
            "Transition",
            *map(literal, (arrow.trigger, arrow.source or "*")),
            literal(arrow.dest) if arrow.dest else "None",
            conditions=_guards(arrow.guards),
            unless=_guards(arrow.unless),
            after=handler or ("report" if arrow.trigger == FAILED else None),
        )

    def _states(self, parent: str) -> Code:
        return listed([self._state(path) for path in self.graph.children(parent)], spread=True)

    def _state(self, path: str) -> Code:
        state = self.graph.states[path]
        name, final = literal(state.name), "True" if state.final else None
        timeout = f"{state.timeout:.12g}" if state.timeout else None
        if state.initial:
            initial = literal(self.graph.states[state.initial].name)
            return call("State", name, initial=initial, timeout=timeout, final=final, children=self._states(path))
        outwards = (*reversed(self.graph.lineage(path)), ROOT)
        shared = (f"*{self.shared_chips[outer]}" for outer in outwards if outer in self.shared_chips)
        chips = [*self._chips(path), *shared]
        return call(
            "State",
            name,
            prompt=f'"{self.prompts[path]}"' if path in self.prompts else None,
            chips=listed(chips) if chips else None,
            effect=f"handlers.{self.kinds[path]}" if state.effects else None,
            timeout=timeout,
            final=final,
        )

    def _chips(self, source: str) -> list[Code]:
        arrows = filter(self.chips.__contains__, self.graph.arrows_from(source))
        return [call("Chip", literal(self.chips[arrow]), literal(arrow.trigger)) for arrow in arrows]

    def _offered(self, path: str) -> tuple[tuple[str, str], ...]:
        return tuple((self.chips[arrow], arrow.trigger) for arrow in self.graph.arrows_in(path) if arrow in self.chips)

    def _prompt(self, leaf: str) -> str:
        name = self.graph.states[leaf].name.replace("_", " ").replace("{", "{{").replace("}", "}}")
        return f"This is {name}. What next?" if self._offered(leaf) else f"This is {name}."


def _names(prefix: str, texts: Iterable[str]) -> dict[str, str]:
    return python_names(texts, lambda text: f"{prefix}_{snake(text) or ('other' if text else 'any_state')}")


def _used(**names: object) -> str:
    return ", ".join(name for name, is_used in names.items() if is_used)


def _guards(names: tuple[str, ...]) -> Code | None:
    functions: list[Code] = [f"handlers.{name}" for name in names]
    return listed(functions) if functions[1:] else next(iter(functions), None)


def _step(step: Step) -> Code:
    method, argument = step
    if not argument:
        return f'("{method}",)'
    return call("", f'"{method}"', literal(argument) if isinstance(argument, str) else f"{argument:.12g}")
