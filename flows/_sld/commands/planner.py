"""One command while it is planned: what it names, and the calls so far."""

from collections.abc import Callable

from turnchart.flows._sld.commands.finding import Finder
from turnchart.flows._sld.commands.joining import connectors_between
from turnchart.flows._sld.commands.ratings import WATTS, rule_of_thumb
from turnchart.flows._sld.commands.rehearsal import Rehearsal
from turnchart.flows._sld.commands.values import Command, Recent, Said, is_at
from turnchart.flows._sld.project import End, Item
from turnchart.flows._sld.project.naming import names_on


class Planner:
    def __init__(self, trial: Rehearsal, command: Command, recent: Recent) -> None:
        self.command, self.values, self.trial = command, command.values, trial
        self.project, self.sheet = trial.project, trial.sheet
        """As they were before the command."""
        self.find = Finder(self.project, command, recent)
        self.subjects: list[Item] = []
        self.targets: list[Item] = []
        self.said: list[Said] = []
        self.joining: tuple[Item, Item] | None = None
        """The latest pair that it tried to connect, upstream first."""
        self.remedy = ""
        """If the command is refused, the one that was probably meant."""

    def say(self, key: str, **params: object) -> None:
        self.said.append(Said(key, {name: str(value) for name, value in params.items()}))

    def name(self, item: Item) -> str:
        return names_on(self.sheet)[item.id]

    def each(self, suits: Callable[[Item], object] = bool) -> list[Item]:
        self.subjects = self.find.items("subject", suits)
        return self.subjects

    def narrowed(self, suits: Callable[[Item], object]) -> list[Item]:
        """The subjects of "... from the board"."""
        if self.command.target.text:
            ones = self.find.candidates("subject")
            self.targets = self.find.items(
                "target", lambda other: any(connectors_between(self.sheet, one, other) for one in ones)
            )
        return self.each(suits)

    def connectors(self, item: Item) -> list[int]:
        """Those to the targets, or at the point named; or else those that feed it, or that a supply feeds."""
        if self.targets:
            return [index for other in self.targets for index in connectors_between(self.sheet, item, other)]
        attached, point = self.sheet.attached(item).items(), self.command.subject.point
        if point:
            own = ((index, c.source if c.source.item == item.id else c.target) for index, c in attached)
            return [index for index, end in own if is_at(point, end.point)]
        is_outward = self.command.part == "from" or not item.build.ins
        return [index for index, c in attached if (c.source.item == item.id) == is_outward]

    def way_feeding(self, item: Item) -> End | None:
        """The nearest outgoing of a board above it, on this sheet."""
        while feeds := [c.source for c in self.sheet.attached(item).values() if c.target.item == item.id]:
            item = self.sheet.items[feeds[0].item]
            if item.is_board:
                return feeds[0]
        return None

    def explain_power(self) -> None:
        if unit := rule_of_thumb(self.values.get("Power", "")):
            self.say("rule_of_thumb", unit=unit, watts=f"{WATTS[unit]:,}")
