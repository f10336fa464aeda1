"""A command as tool calls. Names are looked up, free points and places are chosen, and nothing is changed."""

from collections.abc import Callable

from turnchart.engine import InputError
from turnchart.flows._sld.commands.finding import AmbiguityError, Finder
from turnchart.flows._sld.commands.joining import can_join, connectors_between, join, rank
from turnchart.flows._sld.commands.ratings import as_settings, name_property
from turnchart.flows._sld.commands.rehearsal import Rehearsal
from turnchart.flows._sld.commands.values import Command, Plan, Recent, Verb, direct_call
from turnchart.flows._sld.library import Kind
from turnchart.flows._sld.project import Item, Project, Sheet

MOST_AT_ONCE = 100
_FIRST_PLACE = 300
_GAP, _DROP, _STEP = 60, 120, 100
_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def plan(project: Project, command: Command, recent: Recent) -> Plan:
    if call := direct_call(command):
        return Plan((call,))
    planner = _Planner(project, command, recent)
    try:
        _VERBS[command.verb](planner)
        calls = planner.trial.calls()
    except AmbiguityError as error:
        return Plan(doubt=error.doubt)
    except InputError as error:
        return Plan(problem=str(error))
    subjects, targets = (tuple(item.id for item in items) for items in (planner.subjects, planner.targets))
    return Plan(calls, subjects, targets)


class _Planner:
    def __init__(self, project: Project, command: Command, recent: Recent) -> None:
        self.command, self.values, self.sheet = command, command.values, project.active
        self.find, self.trial = Finder(project, command, recent), Rehearsal(project)
        self.subjects: list[Item] = []
        self.targets: list[Item] = []

    def add(self) -> None:
        kind, count = self.find.kind(), 1 if self.command.subject.count is None else self.command.subject.count
        if not 1 <= count <= MOST_AT_ONCE:
            raise InputError(f"I can add from 1 to {MOST_AT_ONCE} items at a time.")
        said = {name: value for name, value in self.values.items() if name not in ("x", "y", "material", "Label")}
        properties, incomer = as_settings(kind, said)
        properties |= {name_property(kind): self.values["Label"]} if "Label" in self.values else {}
        if self.command.target.text:
            sample = Item.new("", kind, properties, 0, 0)
            self.targets = self.find.items("target", lambda item: can_join(self.sheet, item, sample), several=False)
        for target in self.targets:
            if 0 < (free := len(self.sheet.free_outs(target))) < count:
                raise InputError(f"{target.title} has room for only {free} more.")
        x, y = self._place()
        for _ in range(count):
            item = self.trial.add(kind, properties, x, y)
            x += item.width + _GAP
            if incomer:
                self.trial.do("update_item_fields", itemId=item.id, incomer=incomer)
            for target in self.targets:
                join(self.trial, target, item, (self.command.target.point, ""), self.values.get("material", ""))

    def connect(self) -> None:
        material = self.values.get("material", "")
        if not self.command.target.text:
            self._chain(material)
            return
        others = self.find.candidates("target")
        self.subjects = self.find.items("subject", lambda one: any(can_join(self.sheet, one, o) for o in others))
        self.targets = self.find.items(
            "target",
            lambda other: any(can_join(self.sheet, one, other) for one in self.subjects),
            several=len(self.subjects) == 1,
        )
        for one in self.subjects:
            for other in self.targets:
                join(self.trial, one, other, (self.command.subject.point, self.command.target.point), material)

    def disconnect(self) -> None:
        indices = {index for item in self._narrowed(self._connectors) for index in self._connectors(item)}
        if not indices:
            raise InputError("There is no such connection to remove.")
        # From the last down, so that each index means the same alone as in a batch.
        for index in sorted(indices, reverse=True):
            self.trial.do("delete_connector", connectorIndex=index)

    def measure(self) -> None:
        for item in self._each(self._connectors):
            if not (indices := self._connectors(item)):
                raise InputError(f"Nothing is connected to {item.title}.")
            for index in indices:
                self.trial.do(
                    "update_connector", connectorIndex=index, updates={"length": float(self.values["length"])}
                )

    def delete(self) -> None:
        for item in self._narrowed(self._connectors if self.command.target.text else bool):
            if self.targets and not self._connectors(item):
                raise InputError(f"{item.title} is not connected to {self.targets[0].title}.")
            if not item.is_in_portal or item.id in self.trial.sheet.items:  # An out portal takes its partner with it.
                self.trial.do("delete_item_from_diagram", itemId=item.id)

    def set(self) -> None:
        for item in self._each(lambda item: _takes(item.kind, self.values)):
            properties, incomer = as_settings(item.kind, self.values)
            if properties:
                self.trial.do("set_item_properties", itemId=item.id, properties=properties)
            if incomer:
                self.trial.do("update_item_fields", itemId=item.id, incomer=incomer)

    def move(self) -> None:
        items = self._each()
        if "way" in self.values:
            dx, dy = (unit * int(self.values.get("by", _STEP)) for unit in _WAYS[self.values["way"].lower()])
            shift: tuple[float, float] = dx, dy
        else:
            shift = float(self.values["x"]) - items[0].x, float(self.values["y"]) - items[0].y
        self.trial.do("move_items", moves=[{"itemId": i.id, "x": i.x + shift[0], "y": i.y + shift[1]} for i in items])

    def rotate(self) -> None:
        by = int(self.values.get("by", 90))
        for item in self._each():
            self.trial.do("set_item_transform", itemId=item.id, rotation=(item.rotation + by) % 360)

    def lock(self) -> None:
        locked = self.command.verb == "lock"
        for item in self._each(lambda item: item.locked != locked):
            self.trial.do("lock_item", itemId=item.id, locked=locked)

    def duplicate(self) -> None:
        for item in self.find.items("subject"):
            self.trial.do("duplicate_item", itemId=item.id)

    def options(self) -> None:
        self.trial.do("get_item_property_options", itemName=self.find.kind().name)

    def open_sheet(self) -> None:
        self.trial.do("set_active_sheet", sheetId=self.find.sheet().id)

    def rename_sheet(self) -> None:
        self.trial.do("rename_sheet", sheetId=self.find.sheet().id, name=self.values["name"])

    def remove_sheet(self) -> None:
        self.trial.do("remove_sheet", sheetId=self.find.sheet().id)

    def _each(self, suits: Callable[[Item], object] = bool) -> list[Item]:
        self.subjects = self.find.items("subject", suits)
        return self.subjects

    def _narrowed(self, suits: Callable[[Item], object]) -> list[Item]:
        """The subjects of "... from the board"."""
        if self.command.target.text:
            ones = self.find.candidates("subject")
            self.targets = self.find.items(
                "target", lambda other: any(connectors_between(self.sheet, one, other) for one in ones)
            )
        return self._each(suits)

    def _connectors(self, item: Item) -> list[int]:
        """Those to the targets; with no target, those that feed it, or for a supply those that it feeds."""
        if self.targets:
            return [index for other in self.targets for index in connectors_between(self.sheet, item, other)]
        attached = self.sheet.attached(item)
        return [index for index, c in attached.items() if c.target.item == item.id or not item.build.ins]

    def _chain(self, material: str) -> None:
        """Each item is fed by the nearest one above it in the feed order."""
        items = sorted(self._each(), key=rank)
        unfed = [(at, item) for at, item in enumerate(items) if at and self.sheet.free_ins(item)]
        if not unfed:
            raise InputError('Say what to connect to what, as in "connect the source to the main switch".')
        for at, item in unfed:
            above = [other for other in items[:at] if other.build.outs and rank(other) <= max(rank(item) - 1, 1)]
            join(self.trial, (above or items[:1])[-1], item, material=material)

    def _place(self) -> tuple[float, float]:
        if "x" in self.values:
            return float(self.values["x"]), float(self.values["y"])
        if self.targets:
            return _free_place(self.sheet, self.targets[0].x, self.targets[0].y + self.targets[0].height + _DROP)
        return _FIRST_PLACE, max((i.y + i.height + _DROP for i in self.sheet.items.values()), default=_FIRST_PLACE)


def _free_place(sheet: Sheet, x: float, y: float) -> tuple[float, float]:
    """To the right of all that stands in this row."""
    row = [item for item in sheet.items.values() if item.y < y + 2 * _DROP and y < item.y + item.height]
    return max([x, *(item.x + item.width + _GAP for item in row)]), y


def _takes(kind: Kind, said: dict[str, str]) -> bool:
    return as_settings(kind, said)[0].keys() <= kind.settings.keys()


_VERBS: dict[Verb, Callable[[_Planner], None]] = {
    "add": _Planner.add,
    "connect": _Planner.connect,
    "disconnect": _Planner.disconnect,
    "measure": _Planner.measure,
    "delete": _Planner.delete,
    "set": _Planner.set,
    "move": _Planner.move,
    "rotate": _Planner.rotate,
    "lock": _Planner.lock,
    "unlock": _Planner.lock,
    "duplicate": _Planner.duplicate,
    "options": _Planner.options,
    "open_sheet": _Planner.open_sheet,
    "rename_sheet": _Planner.rename_sheet,
    "remove_sheet": _Planner.remove_sheet,
}
