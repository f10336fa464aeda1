"""From the names in a diagram to the states of the machine."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from turnchart.diagrams._check.labels import lines_of
from turnchart.diagrams._check.moves import Moves
from turnchart.diagrams._check.report import listed
from turnchart.diagrams._graph import ROOT
from turnchart.diagrams._mermaid import TERMINAL, Diagram, Node, safe_id
from turnchart.diagrams._mermaid.model import Block
from turnchart.engine import InputError

_ANY_STATE = frozenset({"*", "any", "anystate", "allstates"})
_MOST_SEARCHES = 200


def fold(name: str) -> str:
    """`AwaitingInput`, `Awaiting input` and `awaiting_input` are one name."""
    kept = (c for c in unicodedata.normalize("NFKC", name).casefold() if c not in "_-." and not c.isspace())
    return "".join(kept)


def closest(name: str, known: Sequence[str]) -> str | None:
    from rapidfuzz import fuzz, process

    best = process.extractOne(name[:200], known, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=65)
    return best[0] if best else None


class Index:
    """The machine's states, by each way of writing them."""

    def __init__(self, moves: Moves) -> None:
        self.states, self.lineage, self.entered = moves.graph.states, moves.lineage, moves.entered
        self.named: dict[str, list[str]] = defaultdict(list)
        self._children: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._joined: dict[str, list[str]] = defaultdict(list)
        self._exact = {f"/{path}": path for path in self.states}
        self._searches = 0
        for path, state in self.states.items():
            name = fold(state.name)
            self.named[name].append(path)
            self._children[state.parent, name].append(path)
            if (id := safe_id(path)) != path:
                self._exact[id] = path
            if state.parent:
                self._exact[path] = path
                self._joined[fold(path)].append(path)
        for path, state in self.states.items():
            if (alias := fold(state.alias)) and alias not in self.named:
                self.named[alias], self._children[state.parent, alias] = [path], [path]

    def exact(self, name: str) -> str | None:
        return self._exact.get(name)

    def has(self, name: str) -> bool:
        """Whether `name` could mean any state at all."""
        return name in self._exact or fold(name) in self.named or fold(name) in self._joined

    def outwards(self, name: str, scope: str) -> str | None:
        paths = (f"{outer}.{name}" if outer else name for outer in reversed(self.lineage[scope]))
        return next((path for path in paths if path in self.states), None)

    def loosely(self, name: str, scope: str) -> str | None:
        """Whatever its case and separators. `parent_child` is how `transitions` writes a nested state."""
        name = fold(name)
        nearest = (self._children.get((outer, name)) for outer in reversed(self.lineage[scope]))
        paths = next(filter(None, nearest), None) or self._joined.get(name, [])
        return paths[0] if len(paths) == 1 else None

    def within(self, name: str, scope: str) -> list[str]:
        return [path for path in self.named.get(fold(name), ()) if scope in self.lineage[path]]

    def around(self, paths: Iterable[str]) -> str:
        """The innermost state that holds them all."""
        levels: Iterable[tuple[str, ...]] = zip(*(self.lineage[path] for path in paths), strict=False)
        return [level[0] for level in levels if len(set(level)) == 1][-1]

    def similar(self, names: Iterable[str]) -> list[str]:
        """The states with the nearest name. Each search reads the whole machine, so they stop once they are many."""
        self._searches += 1
        for name in names if self._searches <= _MOST_SEARCHES else ():
            own = fold(name.rpartition(".")[2])
            if paths := self.named.get(own) or self.named.get(closest(own, list(self.named)) or ""):
                return paths
        return []


def spellings(node: Node) -> tuple[str, ...]:
    """The id, then each alias or description: on one line, and its first line alone."""
    texts = (lines_of(text) for text in node.descriptions)
    return (node.id, *dict.fromkeys(name for lines in texts for name in (" ".join(lines), lines[0])))


class Names:
    """One diagram's names. Raises InputError if they fit no part of the machine, or two parts equally."""

    def __init__(self, diagram: Diagram, index: Index) -> None:
        self.diagram, self.index = diagram, index
        self._found: dict[tuple[str, Block], str | None] = {}
        self._blocks: dict[str, dict[Block, None]] = defaultdict(dict)
        """Where each id is written, with the place that declares it first."""
        arrow_lines = {edge.line for edge in diagram.edges}
        for mention in sorted(diagram.mentions, key=lambda mention: mention.line in arrow_lines):
            self._blocks[mention.id][mention.block] = None
        self._move_to(self._best_fit())
        self._move_to(self._widened())

    def scope(self, block: Block) -> str:
        """The innermost of the enclosing blocks that the machine has."""
        return (self._in_place(block[-1], block[:-1]) or self.scope(block[:-1])) if block else self.anchor

    def find(self, id: str, block: Block) -> str | None:
        """The path of the state that `id` means there."""
        if path := self._in_place(id, block):
            return path
        if len(elsewhere := {self._in_place(id, other) for other in self._blocks[id]} - {None}) == 1:
            return elsewhere.pop()
        # Outside every block, the diagram makes no claim about where a state lies.
        for scope in (self.scope(block),) if block else (self.anchor, ROOT):
            for name in spellings(self.diagram.states[id]):
                if len(inside := self.index.within(name, scope)) == 1:
                    return inside[0]
        return None

    def is_any_state(self, id: str) -> bool:
        return not _ANY_STATE.isdisjoint(map(fold, spellings(self.diagram.states[id])))

    def _in_place(self, id: str, block: Block) -> str | None:
        if (id, block) not in self._found:
            # The entry also ends the search in a diagram whose blocks are declared inside each other.
            self._found[id, block] = None
            self._found[id, block] = self._look_up(id, block)
        return self._found[id, block]

    def _look_up(self, id: str, block: Block) -> str | None:
        names = spellings(self.diagram.states[id])
        if path := next(filter(None, map(self.index.exact, names)), None):
            return path
        for search in (self.index.outwards, self.index.loosely):
            for name in names:
                # An alias means the same state wherever its id is used.
                if path := search(name, self.scope(block if name == id else next(iter(self._blocks[id]), block))):
                    return path
        return None

    def _move_to(self, anchor: str) -> None:
        self.anchor = anchor
        self._found.clear()

    def _widened(self) -> str:
        """A flat diagram may be full of one compound's children, and yet start where the whole machine does."""
        for edge in self.diagram.edges:
            if edge.source == TERMINAL != edge.target and not edge.block and (start := self.find(edge.target, ())):
                around = self.index.around([self.anchor, start])
                if any(start in self.index.lineage[leaf] for leaf in self.index.entered[around]):
                    return around
        return self.anchor

    def _best_fit(self) -> str:
        best = self._candidates()
        if len(best) == 1:
            return best[0]
        fits = {}
        for anchor in best:
            self._move_to(anchor)
            fits[anchor] = frozenset(m.id for m in self.diagram.mentions if self._in_place(m.id, m.block))
        most = max(map(len, fits.values()))
        best = [anchor for anchor in best if len(fits[anchor]) == most]
        if len({fits[anchor] for anchor in best}) > 1:
            # Each holds other states of the diagram, which is therefore about them all.
            return self.index.around(best)
        if len(best) > 1:
            raise InputError(
                f"{self.diagram.file}:{self.diagram.line}: this diagram fits "
                f"{listed(anchor or 'the top level' for anchor in best)} equally well. "
                'Put it inside `state NAME { }`, or name a state by its dotted path ("/name" at the top level).'
            )
        return best[0]

    def _candidates(self) -> list[str]:
        """The states with the most children among the diagram's outermost names. The start counts twice."""
        starts = {edge.target for edge in self.diagram.edges if edge.source == TERMINAL and not edge.block}
        outermost = {mention.block[0] for mention in self.diagram.mentions if mention.block}
        votes: dict[str, int] = defaultdict(int)
        pinned = []
        for id, blocks in self._blocks.items():
            names = spellings(self.diagram.states[id])
            if any(blocks) and id not in outermost:
                continue
            if path := next(filter(None, map(self.index.exact, names)), None):
                pinned.append(path)
                continue
            paths = next(filter(None, (self.index.named.get(fold(name)) for name in names)), [])
            for parent in dict.fromkeys(self.index.states[path].parent for path in paths):
                votes[parent] += 1 + (id in starts)
        if not votes:
            return [self.index.around([self.index.states[path].parent for path in pinned] or [ROOT])]
        most = max(votes.values())
        best = [parent for parent, count in votes.items() if count == most]
        parents = {self.index.states[path].parent for path in pinned}
        return [parent for parent in best if parent in parents] or best
