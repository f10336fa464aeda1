"""What the machine has and no diagram draws, each with the Mermaid line that would draw it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from turnchart.diagrams._check.claims import Key, key_of
from turnchart.diagrams._check.drawing import Drawing
from turnchart.diagrams._check.moves import Move, Moves
from turnchart.diagrams._check.report import Problem, described
from turnchart.diagrams._graph import ROOT, Arrow
from turnchart.diagrams._mermaid import escape, safe_id


class Extras:
    def __init__(self, moves: Moves, drawings: Sequence[Drawing]) -> None:
        self.moves, self.graph, self.drawings = moves, moves.graph, drawings
        self._drawn_in: dict[str, list[Drawing]] = defaultdict(list)
        for drawing in drawings:
            for path in drawing.states:
                self._drawn_in[path].append(drawing)
        self._opened = {ROOT} | {outer for path in self._drawn_in for outer in moves.lineage[path][:-1]}
        self._boxes = {path for each in drawings if each.compared != "transitions" for path in each.states}
        self._boxes -= self._opened
        """States that are drawn with nothing inside, so that the spec says nothing of their insides."""
        self._phases = {path for each in drawings if each.compared == "phases" for path in each.states}
        self._is_exact = all(drawing.compared == "transitions" for drawing in drawings)
        self._sources = Counter((dest, trigger) for _, dest, trigger in set(map(key_of, self.graph.arrows)))

    def problems(self, covered: set[Move]) -> Iterator[Problem]:
        yield from self._states()
        undrawn: dict[Key, list[Move]] = defaultdict(list)
        for move in self.moves.all:
            if move.arrow.dest and move not in covered and not self._is_detail(move):
                undrawn[key_of(move.arrow)].append(move)
        yield from map(self._edge, undrawn.values())
        if self._is_exact:
            yield from self._terminals()

    def _is_detail(self, move: Move) -> bool:
        """Whether the move is finer than anything that the specs draw."""
        if move.leaf == move.landing and not self.graph.states[move.leaf].parent:
            # `transitions` spells a "*" out for every state, the one that it leads to among them.
            is_wildcard = self._sources[move.leaf, move.arrow.trigger] == len(self.graph.children()) > 1
            has_phases = len(self.graph.states) > len(self.graph.children())
            return move.leaf in self._phases and (has_phases or (self.graph.plain and is_wildcard))
        around = [outer for outer in self.moves.lineage[move.leaf] if outer in self.moves.lineage[move.landing]]
        if any(outer in self._boxes and self.graph.states[outer].children for outer in around):
            return self._phase(move.leaf) == self._phase(move.landing) or self._phases.isdisjoint(around)
        phase = self._phase(move.leaf)
        return phase == self._phase(move.landing) and phase in self._phases and around == [ROOT]

    def _phase(self, path: str) -> str:
        return self.graph.states[path].phase

    def _states(self) -> Iterator[Problem]:
        shown = {*self._drawn_in, *self._opened, *(path for each in self.drawings for path in each.meant.values())}
        for path, state in self.graph.states.items():
            is_expected = state.parent in self._opened or (self._is_exact and state.parent in self._drawn_in)
            if is_expected and path not in shown:
                drawing, line = self._place_inside(state.parent)
                message = f"No spec draws the state {path!r}."
                yield Problem("extra-state", message, drawing.diagram.file, line, states=(path,))

    def _terminals(self) -> Iterator[Problem]:
        """Exact specs draw every start and every final state too."""
        started = {end.scope for drawing in self.drawings for choices in drawing.starts for end in choices}
        ended = {end.state for drawing in self.drawings for end in drawing.ends}
        initials = {ROOT: self.graph.initial, **{path: state.initial for path, state in self.graph.states.items()}}
        for scope, path in initials.items():
            if path and scope not in started and (scope or self.graph.has_start):
                yield self._terminal(path, scope, f"{path!r} is an initial state", "[*] --> {}")
        for path, state in self.graph.states.items():
            if state.final and path not in ended:
                yield self._terminal(path, state.parent, f"{path!r} is final", "{} --> [*]")

    def _terminal(self, path: str, scope: str, fact: str, line: str) -> Problem:
        state = self.graph.states[path]
        drawing, at = self._place_inside(scope)
        message = f"No spec shows that {fact}. Add{f' inside {scope!r}' if scope else ''}:"
        add = line.format(safe_id(state.name if state.parent == scope else path))
        return Problem("extra-edge", message, drawing.diagram.file, at, add=add, states=(path,))

    def _place_inside(self, compound: str) -> tuple[Drawing, int]:
        for outer in reversed(self.moves.lineage[compound]):
            for drawing in self.drawings:
                if drawing.names.anchor == outer:
                    return drawing, drawing.diagram.line
                if outer in drawing.states and drawing.compared != "phases":
                    return drawing, drawing.states[outer][1]
        return self.drawings[0], self.drawings[0].diagram.line

    def _edge(self, moves: list[Move]) -> Problem:
        arrows = tuple(dict.fromkeys(move.arrow for move in moves))
        source, dest, trigger = key_of(arrows[0])
        fact = f"No spec draws {trigger!r} from {described(source)} to {dest!r}."
        related = (source, dest, *reversed(self.moves.lineage[source]), *reversed(self.moves.lineage[dest]))
        near = dict.fromkeys((*(each for path in related for each in self._drawn_in.get(path, ())), self.drawings[0]))
        for drawing in sorted(near, key=lambda each: -(source in each.states) - (dest in each.states)):
            if add := self._line_for(drawing, arrows[0], moves):
                line = next((drawing.states[at][1] for at in related if at in drawing.states), drawing.diagram.line)
                return Problem("extra-edge", f"{fact} Add:", drawing.diagram.file, line, add=add, arrows=arrows)
        add = _line(safe_id(source) if source else "any_state", safe_id(dest), trigger)
        first = next(iter(near)).diagram
        return Problem("extra-edge", f"{fact} Add to a new diagram:", first.file, first.line, add=add, arrows=arrows)

    def _line_for(self, drawing: Drawing, arrow: Arrow, moves: list[Move]) -> str | None:
        """A line that draws `arrow` at the outermost level of the diagram, if its names would be understood there."""
        source, dest, trigger = key_of(arrow)
        if drawing.compared == "phases":
            sources = {self._phase(move.leaf) for move in moves}
            source, dest = source and sources.pop(), self._phase(moves[0].landing)
            if (source and sources) or (source == dest and dest in self._opened):
                return None
        ids = self._id_in(drawing, source), self._id_in(drawing, dest)
        return _line(ids[0], ids[1], trigger) if ids[0] and ids[1] else None

    def _id_in(self, drawing: Drawing, path: str) -> str | None:
        names = drawing.names
        if path == ROOT:
            return "any_state" if names.anchor == ROOT else None
        if path in drawing.states and names.find(id := drawing.states[path][0], ()) == path:
            return id
        state = self.graph.states[path]
        is_plain = safe_id(state.name) == state.name and state.name not in drawing.diagram.states
        if is_plain and names.index.outwards(state.name, names.anchor) == path:
            return state.name
        return safe_id(path) if names.index.exact(safe_id(path)) else None


def _line(source: str, dest: str, trigger: str) -> str:
    return f"{source} --> {dest}: {escape(trigger)}"
