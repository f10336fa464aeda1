"""One way from a host's setup to an assistant's services and data."""

import pytest
from attrs import frozen
from sqlalchemy import MetaData

from turnchart.engine import Call, Effect, ReadText, ServiceError, Setup
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.wiring import Wiring, no_model


@frozen
class Ask(Effect[str]):
    pass


def test_services_and_data_get_the_database_of_the_hosts_store(tmp_path):
    setup = Setup(str(tmp_path / "s.db"))
    Database(setup.store).install("notes", MetaData(), 1)
    wiring = Wiring(lambda database, gateway: {Ask: database.write_once}, lambda database: database)
    assert wiring.services(setup)[Ask]("ann", "key", lambda connection: "first") == "first"
    assert wiring.data(setup).write_once("ann", "key", lambda connection: "second") == "first"
    assert Wiring(wiring.build_services).data is None


def test_a_gateway_also_reads_text_and_without_one_its_effects_fail():
    wiring = Wiring(lambda database, gateway: {Ask: gateway} if gateway else no_model(Ask))
    assert set(wiring.services_on(Database(None), print)) == {Ask, ReadText}
    [service] = wiring.services(Setup()).values()
    with pytest.raises(ServiceError, match="no_model"):
        service(Ask(), Call("key"))
