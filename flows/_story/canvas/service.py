"""The services that read and change a canvas."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from turnchart.engine import Call, Effect, Service, from_json, inline, to_json
from turnchart.flows._story.canvas import tables
from turnchart.flows._story.canvas.changes import CHANGES
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.effects import Changed, FindDocuments, Found, Locate, Place
from turnchart.flows._story.finding import find
from turnchart.flows._story.locating import locate
from turnchart.flows._story.outline import index_of
from turnchart.flows.parts.database import Database

_MOST_SHOWN = 20_000


class Canvas:
    def __init__(self, database: Database) -> None:
        tables.install(database)
        self.database = database

    def services(self) -> dict[type[Effect], Service]:
        return {
            FindDocuments: inline(self.find),
            Locate: inline(self.locate),
            **{kind: inline(self._once(change), self.database) for kind, change in CHANGES.items()},
        }

    @contextmanager
    def reading(self, owner: str) -> Iterator[Desk]:
        with self.database.read() as connection:
            yield Desk(connection, owner)

    def find(self, effect: FindDocuments, call: Call) -> Found:
        with self.reading(call.owner) as desk:
            return find(effect, desk.nodes(), desk.get(effect.focus.document))

    def locate(self, effect: Locate, call: Call) -> Place:
        with self.reading(call.owner) as desk:
            document = desk.require(effect.document)
            place = locate(effect, document)
            if effect.request.operation != "show" or place.problem or not (place.sections or effect.request.kind):
                return place
            places = range(len(document.sections))
            span = document.span(index_of(document, place.sections[0].id)) if place.sections else places
            text = ""
            for section in (document.sections[at] for at in span):
                if section.words and len(text) <= _MOST_SHOWN:
                    text += f"{section.name}\n" * (len(span) > 1) + f"{desk.text(section.passages)}\n\n"
            text = text.strip()
        return evolve(place, text=text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]} …")

    def _once(self, change: Callable[[Desk, Any], Changed]) -> Service:
        """The service that makes `change` in one transaction, however often it is asked."""

        def service(effect: Any, call: Call) -> Changed:
            done = self.database.write_once(
                call.owner, call.key, lambda connection: to_json(change(Desk(connection, call.owner), effect))
            )
            changed: Changed = from_json(done, Changed)
            return changed

        return service
