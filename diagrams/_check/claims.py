"""Whether the machine does all that the diagrams draw, and which of its moves they account for."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from turnchart.diagrams._check.drawing import Drawing, End, Link
from turnchart.diagrams._check.labels import Label, Vocabulary, conditions
from turnchart.diagrams._check.moves import Move, Moves, Routes
from turnchart.diagrams._check.names import closest
from turnchart.diagrams._check.report import Problem, described, listed
from turnchart.diagrams._graph import ROOT, Arrow

Key = tuple[str, str, str]


def key_of(arrow: Arrow) -> Key:
    """A transition as it is drawn: an internal one is a loop."""
    return arrow.source, arrow.dest or arrow.source, arrow.trigger


class Claims:
    def __init__(self, moves: Moves, vocabulary: Vocabulary) -> None:
        self.moves, self.graph, self.vocabulary = moves, moves.graph, vocabulary
        self.covered: set[Move] = set()
        self.declared: dict[Key, list[Move]] = {key_of(arrow): [] for arrow in self.graph.arrows}
        for move in moves.all:
            self.declared[key_of(move.arrow)].append(move)
        self._by_state = Routes(moves, moves.lineage.__getitem__)
        self._by_phase = Routes(moves, lambda leaf: (ROOT, self.graph.states[leaf].phase))
        self._reached: dict[str, set[str]] = {}

    def judge(self, drawing: Drawing) -> Iterator[Problem]:
        routes = self._by_phase if drawing.compared == "phases" else self._by_state
        for source, target in drawing.meant_edges():
            self.covered.update(routes.between(source, target))
        for choices in drawing.starts:
            yield from self._start(drawing, choices, routes)
        for end in drawing.ends:
            yield from self._end(drawing, end, routes)
        for link in drawing.links:
            if drawing.compared == "transitions":
                yield from self._exact_link(drawing, link)
            else:
                yield from self._link(drawing, link, routes)
            if link.label.guards:
                yield from self._other_guards(drawing, link, routes)
        if drawing.compared != "transitions":
            yield from self._unknown_words(drawing, routes)

    def _start(self, drawing: Drawing, choices: list[End], routes: Routes) -> Iterator[Problem]:
        drawn = choices[0]
        if not drawn.scope and not self.graph.has_start:
            return
        entered = self.moves.entered[drawn.scope]
        if drawing.compared == "transitions":
            owner = self.graph.states[drawn.scope] if drawn.scope else self.graph
            right = {owner.initial or ROOT, *owner.regions}
        else:
            right = {group for leaf in entered for group in routes.groups(leaf)} - {*self.moves.lineage[drawn.scope]}
        if right.isdisjoint(choice.state for choice in choices):
            who = repr(drawn.scope) if drawn.scope else "The machine"
            actual = "has no initial state" if entered == (drawn.scope,) else f"starts in {listed(entered)}"
            message = f"{who} {actual}, but the diagram starts in {drawn.state!r}."
            yield Problem("wrong-initial", message, drawing.diagram.file, drawn.line, states=(drawn.state,))

    def _end(self, drawing: Drawing, end: End, routes: Routes) -> Iterator[Problem]:
        leaves = routes.leaves[end.state]
        if drawing.compared == "transitions":
            if end.state and self.graph.states[end.state].final:
                return
            message = f"{described(end.state)} is drawn as an end, but it is not final."
        elif any(self.moves.is_final(leaf) or (self.graph.plain and self.moves.is_dead_end(leaf)) for leaf in leaves):
            return
        elif exits := [move for move in routes.leaving(end.state) if end.scope not in routes.groups(move.landing)]:
            link = Link(end.state, end.scope, end.label, end.line)
            yield from self._labels(drawing, link, routes, exits, lambda leaf: end.scope not in routes.groups(leaf))
            return
        else:
            leaving = f", and no transition from it leaves {end.scope!r}" if end.scope else ""
            message = f"{described(end.state)} is drawn as an end, but it is not final{leaving}."
        yield Problem("wrong-end", message, drawing.diagram.file, end.line, states=(end.state,))

    def _exact_link(self, drawing: Drawing, link: Link) -> Iterator[Problem]:
        if not link.label.is_list:
            unknown = link.label.unknown
            message = f"The code has no trigger {listed(unknown)}." if unknown else "The label must list its triggers."
            yield self._problem("wrong-label", message + self._hint(link, self._by_state), drawing, link, unknown)
        for trigger in link.label.triggers:
            if (moves := self.declared.get((link.source, link.target, trigger))) is not None:
                self.covered.update(moves)
                continue
            related = [move.arrow for move in self._by_state.leaving(link.source) if move.arrow.trigger == trigger]
            message = f"The code declares no {trigger!r} from {described(link.source)} to {link.target!r}."
            message += f" It declares {listed(map(str, related), 3)}." if related else ""
            yield self._problem("missing-edge", message, drawing, link, (trigger,))

    def _link(self, drawing: Drawing, link: Link, routes: Routes) -> Iterator[Problem]:
        direct = routes.between(link.source, link.target)
        wrong = list(self._labels(drawing, link, routes, direct, lambda leaf: link.target in routes.groups(leaf)))
        if not direct and (wrong or not (link.label.triggers or link.label.chips)):
            message = f"The code has no transition from {described(link.source)} to {link.target!r}."
            yield self._problem("missing-edge", message + self._instead(link, routes), drawing, link)
            return
        yield from wrong
        if not link.label.is_list:
            self.covered.update(direct)
            return
        for trigger in link.label.triggers:
            # An arrow that is one of the declared transitions stands for no other.
            own = self.declared.get((link.source, link.target, trigger)) if routes is self._by_state else None
            fired = own or [move for move in direct if move.arrow.trigger == trigger]
            self.covered.update(fired or (direct if wrong else filter(self.moves.is_unprompted, direct)))

    def _labels(
        self, drawing: Drawing, link: Link, routes: Routes, direct: list[Move], arrives: Callable[[str], bool]
    ) -> Iterator[Problem]:
        for name, fires in self._named(link.label):
            if any(map(fires, direct)):
                continue
            fired = list(filter(fires, routes.leaving(link.source)))
            if any(map(arrives, self.moves.carried_on(fired))):
                continue
            if name not in self._reached:
                self._reached[name] = self.moves.carried_on(filter(fires, self.moves.all))
            if any(self.moves.is_unprompted(move) and move.leaf in self._reached[name] for move in direct):
                continue
            source = described(link.source)
            landings = listed(move.landing for move in fired)
            does = f"from {source} leads to {landings}" if fired else f"is not taken in {source}"
            takers = f" This edge is taken by {listed(move.arrow.trigger for move in direct)}."
            yield self._problem("wrong-label", f"{name} {does}.{takers}", drawing, link, arrows=direct)

    def _named(self, label: Label) -> Iterator[tuple[str, Callable[[Move], bool]]]:
        """Each trigger and chip of the label, with a test for the moves that it fires."""

        def by_trigger(trigger: str) -> Callable[[Move], bool]:
            return lambda move: move.arrow.trigger == trigger

        def by_chip(offers: set[tuple[str, str]]) -> Callable[[Move], bool]:
            return lambda move: (move.leaf, move.arrow.trigger) in offers

        yield from ((f"The trigger {trigger!r}", by_trigger(trigger)) for trigger in label.triggers)
        yield from ((f'The chip "{chip}"', by_chip(self.vocabulary.offers(chip))) for chip in label.chips)

    def _unknown_words(self, drawing: Drawing, routes: Routes) -> Iterator[Problem]:
        """A lone word may be prose, or a renamed trigger. It is an error if nothing is left for it to stand for."""
        named: dict[tuple[str, str], set[str]] = defaultdict(set)
        for link in drawing.links:
            named[link.source, link.target].update(link.label.triggers)
        is_usual = sum(link.label.is_list for link in drawing.links) * 2 >= len(drawing.links)
        for link in drawing.links:
            if link.label.unknown and (direct := routes.between(link.source, link.target)):
                takers = {move.arrow.trigger for move in direct}
                if takers >= {word.lower() for word in link.label.unknown}:
                    continue
                is_spare = is_usual and takers <= named[link.source, link.target]
                is_typo = any(closest(word, sorted(takers)) for word in link.label.unknown if word.islower())
                if is_usual or is_typo:
                    message = f"The code has no trigger {listed(link.label.unknown)}.{self._hint(link, routes)}"
                    kind = "wrong-label" if is_spare else "doubtful-label"
                    yield Problem(kind, message, drawing.diagram.file, link.line, is_warning=not is_spare)

    def _other_guards(self, drawing: Drawing, link: Link, routes: Routes) -> Iterator[Problem]:
        """Only a warning, since a diagram may word a condition as the opposite of another branch's."""
        guarded = [conditions(move.arrow) for move in routes.between(link.source, link.target)]
        if guarded and all(each and link.label.guards.isdisjoint(each) for each in guarded):
            drawn, actual = listed(sorted(link.label.guards)), listed(" and ".join(each) for each in guarded)
            message = f"The code guards this edge with {actual}, and not with {drawn}."
            yield Problem("doubtful-label", message, drawing.diagram.file, link.line, is_warning=True)

    def _hint(self, link: Link, routes: Routes) -> str:
        takers = list(dict.fromkeys(move.arrow.trigger for move in routes.between(link.source, link.target)))
        for word in link.label.unknown:
            if close := closest(word, takers):
                return f" Did you mean {close!r}?"
        return f" This edge is taken by {listed(takers)}." if takers else ""

    def _instead(self, link: Link, routes: Routes) -> str:
        """What the machine does in place of an arrow that it lacks."""
        declared = self.graph.arrows_from(link.source)
        if any(arrow.dest == link.target and not self.declared[key_of(arrow)] for arrow in declared):
            return " The one that it declares is never taken."
        leaving = list(routes.leaving(link.source))
        for name, fires in self._named(link.label):
            if fired := [move.landing for move in leaving if fires(move)]:
                return f" {name} leads to {listed(fired)}."
        targets = [move.arrow.dest for move in leaving if move.arrow.dest]
        for target, move in {move.landing: move for move in leaving if move.arrow.dest}.items():
            if any(link.target in routes.groups(leaf) for leaf in self.moves.carried_on([move])):
                return f" It gets there by way of {target!r}."
        back = " It has one the other way." if link.source and routes.between(link.target, link.source) else ""
        return back or (f" From there it goes to {listed(targets)}." if targets else " Nothing leaves that state.")

    def _problem(
        self,
        kind: str,
        message: str,
        drawing: Drawing,
        link: Link,
        triggers: tuple[str, ...] = (),
        arrows: list[Move] | None = None,
    ) -> Problem:
        drawn = Arrow(link.source, link.target, ", ".join(triggers or link.label.triggers or link.label.chips))
        at_fault = tuple(dict.fromkeys(move.arrow for move in arrows)) if arrows else (drawn,)
        return Problem(kind, message, drawing.diagram.file, link.line, arrows=at_fault)
