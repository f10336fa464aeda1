"""Which items, kind or sheet a mention means."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from turnchart.engine import InputError
from turnchart.engine.text import fold, quoted, words
from turnchart.flows._sld.commands.mentions import THE_REST, read_mention
from turnchart.flows._sld.commands.ratings import as_settings
from turnchart.flows._sld.commands.supplying import is_unfed
from turnchart.flows._sld.commands.values import Command, Doubt, Mention, Recent, Role, is_at
from turnchart.flows._sld.library import KINDS, Kind
from turnchart.flows._sld.library.settings import magnitude
from turnchart.flows._sld.project import Item, Project, Sheet
from turnchart.flows._sld.project.naming import names_on
from turnchart.flows.parts import Option, read_option

_MOST_OPTIONS = 12
_SHORTEST_ID = 4
_SHEET_FILLER = {"the", "sheet", "page", "this", "current", "active", "called", "named"}


class AmbiguityError(Exception):
    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


@frozen
class Finder:
    """Its methods raise `InputError` if nothing fits, and `AmbiguityError` if too much does."""

    project: Project
    command: Command
    recent: Recent

    def items(self, role: Role, suits: Callable[[Item], object] = bool, *, several: bool = True) -> list[Item]:
        """Where a name fits more than one, those that the command `suits` are meant."""
        mention = self._mention(role)
        fitting = self.candidates(role)
        if mention.recent and not mention.many:
            # After "add a bulb to it", the next "add ... to it" still means the board.
            boards = [item for item in fitting if item.build.outs and self.command.verb == "add"]
            return (boards or fitting)[-1:]
        fitting = [item for item in fitting if _has_point(item, mention.point)] or fitting
        suited = [item for item in fitting if suits(item)] or fitting
        if mention.ids or (several and mention.many) or len(suited) == (mention.count or 1):
            return suited
        if mention.count is not None and not 0 < mention.count <= len(suited):
            raise InputError(f"I find {len(suited)}, which doesn't fit {quoted(mention.text)}.")
        raise self._doubt(role, self._options(suited), several)

    def candidates(self, role: Role) -> list[Item]:
        mention, sheet = self._mention(role), self.project.active
        if self.command.verb != "connect" and THE_REST.fullmatch(mention.text):
            raise InputError(f'I can\'t tell which {quoted(mention.text)} are. Name them, or say "all except ...".')
        if found := _fitting(mention, sheet, self.recent):
            others = (evolve(self, command=evolve(self.command, subject=read_mention(it))) for it in mention.without)
            excepted = {item.id for other in others for item in other.candidates("subject")}
            if kept := [item for item in found if item.id not in excepted]:
                return kept
            raise InputError(f"Nothing is left of {quoted(mention.text)}.")
        if mention.recent:
            raise InputError(f"I don't know what {quoted(mention.text)} means here. Name the item.")
        missing = f"I can't find {quoted(mention.text)} on {quoted(sheet.name)}."
        for other in self.project.sheets:
            if _fitting(mention, other, self.recent):
                raise InputError(f'{missing} It is on {quoted(other.name)}: say "go to {other.name}" first.')
        raise InputError(f'{missing} "Show" lists what is there.')

    def kind(self, role: Role = "subject") -> Kind:
        mention = self._mention(role)
        if mention.kinds and mention.words:
            raise InputError(f"In {quoted(mention.text)}, I don't know what {quoted(' '.join(mention.words))} means.")
        if not mention.kinds:
            raise InputError(f"The library has nothing like {quoted(mention.text)}. It has: {', '.join(KINDS)}.")
        if len(names := mention.ids or mention.kinds) > 1:
            raise self._doubt(role, [Option(name, name) for name in names], several=False)
        return KINDS[names[0]]

    def library_name(self) -> str:
        said = self.command.subject.words
        return said[0].removesuffix("s") if said in (("cable",), ("cables",), ("wiring",)) else self.kind().name

    def sheet(self) -> Sheet:
        mention, sheets = self.command.subject, self.project.sheets
        said = [word for word in words(mention.text) if word not in _SHEET_FILLER]
        if mention.ids:
            fitting = [sheet for sheet in sheets if sheet.id in mention.ids]
        elif place := re.fullmatch(r"sheet #([1-9]\d{0,2})", mention.text, re.I):
            fitting = sheets[int(place[1]) - 1 :][:1]
        elif not said and fold(mention.text):
            fitting = [self.project.active]
        else:
            fitting = (
                [sheet for sheet in sheets if fold(sheet.name) in (fold(mention.text), " ".join(said))]
                or _at_position(said, sheets, self.project.active, mention.text)
                or [sheet for sheet in sheets if said and set(said) <= set(words(sheet.name))]
            )
        if not fitting:
            names = ", ".join(quoted(sheet.name) for sheet in sheets[:_MOST_OPTIONS])
            raise InputError(f"I can't find a sheet like {quoted(mention.text)}. The sheets are: {names}.")
        if len(fitting) > 1:
            options = [Option(sheet.id, sheet.name, f"{len(sheet.items)} items") for sheet in fitting]
            raise self._doubt("subject", options, several=False)
        return fitting[0]

    def _mention(self, role: Role) -> Mention:
        return self.command.subject if role == "subject" else self.command.target

    def _doubt(self, role: Role, options: Sequence[Option], several: bool) -> AmbiguityError:
        said = self._mention(role).text or "it"
        question = f"Which do you mean by {quoted(said)}, in {quoted(self.command.text)}?"
        if len(options) > _MOST_OPTIONS:
            question += (
                f" These are the first {_MOST_OPTIONS} of {len(options)}. For another, ask again with its number."
            )
            several = False  # "All" would mean only those shown.
        echoes = (self.command.verb, *(word for word in words(said) if not word.isdigit()))
        return AmbiguityError(Doubt(role, question, tuple(options[:_MOST_OPTIONS]), several, echoes))

    def _options(self, items: Sequence[Item]) -> list[Option]:
        """Each is named by its label if that is its own, or else by its kind and number."""
        sheet, labels = self.project.active, Counter(item.label for item in items)
        names = {id: name.removeprefix("the ").replace("#", "") for id, name in names_on(sheet).items()}
        options = []
        for item in items:
            name = item.label if item.label and labels[item.label] == 1 else names[item.id]
            feeds = [c.source for c in sheet.attached(item).values() if c.target.item == item.id]
            fed = [f"on {end.point} of {sheet.items[end.item].label or names[end.item]}" for end in feeds[:1]]
            loose = ["not connected"] if item.build.ins and not feeds else []
            details = (item.name if name == item.label else item.label, item.room, *fed, *loose)
            options.append(Option(item.id, name, ", ".join(filter(None, details))))
        return options


def _fitting(mention: Mention, sheet: Sheet, recent: Recent) -> list[Item]:
    if mention.ids:
        return [sheet.items[id] for id in mention.ids if id in sheet.items]
    if mention.recent:
        # "It" never slips back to an earlier item because the latest is gone.
        ids = recent.together if mention.many else recent.mentioned
        known = [sheet.items[id] for id in ids if id in sheet.items] if ids and ids[-1] in sheet.items else []
        return [item for item in known if item.name in (mention.kinds or KINDS)]
    whole = fold(mention.text).removeprefix("the ")
    if not mention.text:  # As in "set the incomer to 63 A": any item, of which the command picks those that suit it.
        return list(sheet.items.values())
    if not (mention.kinds or mention.words or mention.many):
        return []
    of_kind = [item for item in sheet.items.values() if item.name in (mention.kinds or KINDS)]
    of_kind = [item for item in of_kind if _is_rated(item, mention) and (is_unfed(sheet, item) or not mention.loose)]
    labelled = [item for item in sheet.items.values() if fold(item.label).removeprefix("the ") == whole]
    # A board may be labelled "Lights". Then that is the board, and "the lights" are the lights.
    if labelled and not (of_kind and whole != fold(mention.text)):
        return labelled
    said = (*mention.words, *mention.numbers)
    if said and (found := labelled or [item for item in of_kind if _answers_to(item, said)]):
        return found
    found = [item for item in of_kind if _answers_to(item, mention.words)]
    if mention.position is None:
        return found
    count = mention.count or 1
    return found[-count:] if mention.position < 0 else found[mention.position - 1 :][:count] if mention.position else []


def _is_rated(item: Item, mention: Mention) -> bool:
    if not mention.ratings:
        return True
    properties, incomer = as_settings(item.kind, mention.ratings)
    try:
        rated = item.with_properties(properties).with_incomer(incomer)
    except InputError:
        return False
    if "Power" in properties:
        return magnitude(rated.properties["Power"]) == magnitude(item.properties.get("Power", ""))
    return rated.properties == item.properties and (not incomer or rated.incomer == item.incomer)


def _has_point(item: Item, point: str) -> bool:
    return not point or any(is_at(point, key) for key in item.points)


def _answers_to(item: Item, said: Sequence[str]) -> bool:
    own = words(" ".join(item.properties.get(name, "") for name in ("Label", "Room", "NetId", "Direction", "Text")))
    id = "".join(words(item.id))
    spelt = "".join(word for word in said if word not in own)
    return not spelt or spelt == id or (len(spelt) >= _SHORTEST_ID and id.startswith(spelt))


def _at_position(said: list[str], sheets: list[Sheet], active: Sheet, text: str) -> list[Sheet]:
    if step := {"next": 1, "previous": -1}.get(" ".join(said)):
        index: int | None = sheets.index(active) + step
    else:
        index = read_option(" ".join(said), [""] * len(sheets)) if {"sheet", "page"} & set(words(text)) else None
    return [sheets[index]] if index is not None and 0 <= index < len(sheets) else []
