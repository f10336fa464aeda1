"""How an assistant gets its services and its owners' data from the host's `Setup`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from attrs import frozen

from turnchart.engine import Call, Effect, OwnerData, ReadText, ServiceError, Services, Setup

if TYPE_CHECKING:
    from turnchart.engine.models import Gateway
    from turnchart.flows.parts.database import Database

__all__ = ["Wiring", "no_model"]


@frozen
class Wiring:
    """Give its `services` and `data` to a `Chart`. Nothing is opened or imported until a host calls them.

    `build_services` gets the store's database, and a gateway if a model is set; `build_data` gets the database.
    """

    build_services: "Callable[[Database, Gateway | None], Services]"
    build_data: "Callable[[Database], OwnerData] | None" = None

    def services(self, setup: Setup) -> Services:
        from turnchart.flows.parts import database, models

        opened = database.Database(setup.store)
        return self.services_on(opened, models.gateway(setup, opened))

    def services_on(self, database: "Database", gateway: "Gateway | None" = None) -> Services:
        """The services on a database and a gateway of your own, as in a test."""
        from turnchart.engine.models import TextReader

        return {**({ReadText: TextReader(gateway)} if gateway else {}), **self.build_services(database, gateway)}

    @property
    def data(self) -> Callable[[Setup], OwnerData] | None:
        def open_data(setup: Setup) -> OwnerData:
            from turnchart.flows.parts.database import Database

            assert self.build_data
            return self.build_data(Database(setup.store))

        return open_data if self.build_data else None


def no_model(*effects: type[Effect], error: str = "no_model", retryable: bool = False) -> Services:
    """Services that fail, for effects that began with a model and are resumed by a process that has none."""

    def fail(effect: Effect, call: Call) -> NoReturn:
        raise ServiceError(error, retryable=retryable)

    return dict.fromkeys(effects, fail)
