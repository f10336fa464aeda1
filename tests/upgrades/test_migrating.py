import json

import pytest
from attrs import field, frozen, make_class, validators

from support.kiosk import Basket, Charge, Quote, kiosk, question, stopped_in
from turnchart.engine import ChartError, Effect, Migration, ReadText, State, StrandedError, Transition, Write
from turnchart.engine.testing import Driver

RENAMED = {"offer": question("proposal"), "version": 2, "migrations": [Migration(2, states={"offer": "proposal"})]}


def deployed(old, **changes):
    return Driver(kiosk(**changes), store=old.store, clock=old.clock)


def upgraded(old, migration=None, **changes):
    return deployed(old, version=2, migrations=[migration or Migration(2)], **changes)


def context_with(**fields):
    kinds = {name: field(type=kind, default=default) for name, (kind, default) in fields.items()}
    return make_class("Basket", {"item": field(type=str, default=""), **kinds}, frozen=True)


def effect_with(name, base, **fields):
    return make_class(name, {name: field(type=kind) for name, kind in fields.items()}, (base,), frozen=True)


def stays_stranded(old, cause, **changes):
    before = old.store.load("test"), old.store.journal("test")
    with pytest.raises(StrandedError, match=cause):
        deployed(old, **changes)
    assert (old.store.load("test"), old.store.journal("test")) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"version": 2}, "no migration to version 2"),
        ({"version": 4, "migrations": [Migration(2), Migration(4)]}, "no migration to version 3"),
        ({"version": 3, "migrations": [Migration(2)]}, "no migration to version 3"),
        ({"version": 2, "migrations": [Migration(2), Migration(2)]}, "two migrations"),
        ({"migrations": [Migration(2)]}, "is at version 1"),
        ({"version": 2, "migrations": {2: {"offer": "idle"}}}, "list of Migration"),
        ({"version": "2"}, "whole number"),
        ({"version": 2, "migrations": [Migration(2, states={"offer": "ofer"})]}, "'ofer', which is not a state"),
        ({"version": 2, "migrations": [Migration(2, effects={"Charge": "Pay"})]}, "'Pay', which no state starts"),
        ({"version": 2, "migrations": [Migration(2, context={"a": "b"})]}, "needs functions"),
        ({"fallback": "home"}, "'home', which is not a state"),
        ({"fallback": "charging"}, "would start a write"),
    ],
)
def test_a_bad_declaration_fails_when_the_chart_is_built(options, cause):
    with pytest.raises(ChartError, match=cause):
        kiosk(**options)


def test_a_renamed_state_keeps_its_chips_and_says_nothing(store):
    old = stopped_in("offer", store)
    new = deployed(old, **RENAMED)
    assert (new.state, new.last.turn, new.steps[0].messages) == ("proposal", old.last.turn + 1, ())
    assert new.send(old.last.chips[0].action).state == "charging"


def test_a_migration_is_journalled_once(store):
    old = stopped_in("offer", store)
    deployed(old, **RENAMED)
    deployed(old, **RENAMED)
    [record] = [json.loads(record) for _, record in store.journal("test", old.last.turn)]
    assert (record["input"]["kind"], record["version"]) == ("migrate", 2)
    assert (record["before"], record["after"]) == ("offer", "proposal")


def test_migrations_chain_and_a_compound_takes_its_children_along(store):
    chain = [
        Migration(4, states={"review": "checkout"}, context=lambda old: old | {"item": old["item"] + "!"}),
        Migration(2, states={"offer": "review.ask"}, context=lambda old: old | {"item": old["item"].title()}),
        Migration(3, context=lambda old: {"item": old["item"], "pence": round(old["price"] * 100)}),
    ]
    shape = {"offer": State("checkout", children=[question("ask")]), "at": "checkout.ask"}
    pence = {"context": context_with(pence=(int, 0)), "charge": effect_with("Charge", Write, pence=int)}
    new = deployed(stopped_in("offer", store), version=4, migrations=chain, **shape, **pence)
    assert (new.state, new.context.item, new.context.pence) == ("checkout.ask", "Tea!", 250)


def test_a_version_older_than_the_chain_is_not_guessed_at(store):
    stays_stranded(stopped_in("offer", store), "version 1, from which", version=3, migrations=[Migration(3)])


def test_a_renamed_state_keeps_its_deadline(store):
    old = stopped_in("offer", store)
    old.wait(50)
    new = deployed(old, **RENAMED)
    assert (new.wait(9).state, new.wait(2).state) == ("proposal", "idle")


def test_a_timer_that_was_removed_never_fires(store):
    old = stopped_in("offer", store)
    assert upgraded(old, offer=question(timeout=None)).wait(100).state == "offer"
    assert store.load("test").due is None


def test_nor_does_one_that_was_removed_with_no_new_version(store):
    assert deployed(stopped_in("offer", store), offer=question(timeout=None)).wait(100).state == "offer"


def test_a_new_timer_runs_from_the_migration(store):
    old = Driver(kiosk(offer=question(timeout=None)), {Quote: lambda *_: 1}, store=store)
    old.say("tea")
    old.wait(1000)
    new = upgraded(old)
    assert (new.wait(59).state, new.wait(2).state) == ("offer", "idle")


def test_a_leaf_that_became_a_compound_is_entered_and_asks_anew(store):
    old = stopped_in("offer", store)
    old.wait(50)
    new = deployed(old, offer=State("offer", children=[question("ask", timeout=None)], timeout=60))
    assert (new.state, new.steps[0].messages[0].key) == ("offer.ask", "Buy {item}?")
    assert new.send(old.last.chips[0].action).outcome == "stale"
    assert new.wait(11).state == "idle"


@pytest.mark.parametrize(("parent", "child"), [(60, None), (None, 60)])
def test_a_leaf_mapped_into_its_own_child_keeps_its_deadline(store, parent, child):
    old = stopped_in("offer", store)
    old.wait(50)
    offer = State("offer", children=[question("ask", timeout=child)], timeout=parent)
    assert upgraded(old, Migration(2, states={"offer": "offer.ask"}), offer=offer).wait(11).state == "idle"


def test_a_detour_returns_though_both_its_ends_were_renamed(store):
    renaming = Migration(2, states={"offer": "proposal", "aside": "small_print"})
    new = upgraded(stopped_in("aside", store), renaming, offer=question("proposal"), aside="small_print")
    assert new.do("back").state == "proposal"


def test_a_detour_with_no_way_back_falls_back(store):
    assert upgraded(stopped_in("aside", store), offer=question("proposal"), fallback="idle").state == "idle"


def test_notes_can_be_edited(store):
    redirect = Migration(2, notes=lambda notes: notes | {"before.aside": "proposal"})
    assert upgraded(stopped_in("aside", store), redirect, offer=question("proposal")).do("back").state == "proposal"


def test_fields_come_and_go_with_no_new_version(store):
    old = stopped_in("offer", store)
    new = deployed(old, context=context_with(tip=(int, 5)), charge=effect_with("Charge", Write))
    assert (new.last.turn, new.context.item, new.context.tip) == (old.last.turn, "tea", 5)


def test_falling_back_says_so_and_keeps_the_fields_that_fit(store):
    old = stopped_in("offer", store)
    new = deployed(old, context=context_with(price=(tuple[int, ...], ())), fallback="idle")
    assert (new.state, new.context.item, new.context.price) == ("idle", "tea", ())
    assert new.last.text.endswith("Let's go on from here.\nWhat would you like?")
    assert new.send(old.last.chips[0].action).outcome == "stale"
    assert store.load("test").due is None


def test_a_field_that_its_new_validator_refuses_takes_its_default(store):
    @frozen
    class Dear(Basket):
        price: float = field(default=10.0, validator=validators.ge(10))

    assert deployed(stopped_in("offer", store), context=Dear, fallback="idle").context == Dear("tea", 10.0)


def test_a_migration_never_rounds_a_value_to_make_it_fit(store):
    changes = {"context": context_with(price=(int, 0)), "version": 2, "migrations": [Migration(2)]}
    stays_stranded(stopped_in("offer", store), r"context\.price would be altered", **changes)


def test_with_no_fallback_a_conversation_whose_state_is_gone_is_left_as_it_is(store):
    old = stopped_in("offer", store)
    stays_stranded(old, "its state 'offer' is gone, and kiosk has no fallback", offer=question("proposal"))
    assert deployed(old, **RENAMED).state == "proposal"


def test_a_pending_write_follows_its_class_and_fields_under_the_same_key(store):
    old, keys = stopped_in("charging", store), []
    key, pay = store.load("test").effect, effect_with("Pay", Write[None], pence=int)
    migration = Migration(
        2,
        states={"charging": "paying"},
        effects={"Charge": "Pay"},
        arguments={"Pay": lambda old: {"pence": round(old["price"] * 100)}},
    )
    chart = kiosk(
        charging="paying", charge=pay, context=context_with(pence=(int, 0)), version=2, migrations=[migration]
    )
    new = Driver(chart, {pay: lambda effect, call: keys.append((effect.pence, call.key))}, store=store, clock=old.clock)
    assert (keys, new.state) == ([(250, key)], "idle")


@pytest.mark.parametrize("is_parked", [False, True])
@pytest.mark.parametrize(
    "changes",
    [
        {"charging": "paying"},
        {"charge": effect_with("Pay", Write, price=float)},
        {"charge": effect_with("Charge", Write)},
        {"charge": effect_with("Charge", Write, price=float, item=str)},
        {"charge": effect_with("Charge", Write, price=int), "version": 2, "migrations": [Migration(2)]},
        {"context": context_with(price=(tuple[int, ...], ()))},
    ],
)
def test_a_pending_write_is_never_dropped_by_falling_back(store, changes, is_parked):
    old = stopped_in("charging", store)
    if is_parked:
        old.fail()
    stays_stranded(old, "its write Charge is unfinished", fallback="idle", **changes)


def test_a_parked_write_stays_parked_and_is_tried_again_under_its_key(store):
    old = stopped_in("charging", store)
    key = store.load("test").effect
    old.fail()
    new = upgraded(old)
    assert (new.pending, new.labels) == (None, ["Try Again"])
    new.tap("Try Again")
    assert (new.pending, store.load("test").effect) == (Charge(2.5), key)


def test_a_write_can_be_given_up_in_so_many_words(store):
    new = upgraded(stopped_in("charging", store), Migration(2, effects={"Charge": None}), fallback="idle")
    assert (new.state, new.pending) == ("idle", None)


def test_a_migration_starts_no_write(store):
    migrations = [Migration(2, states={"offer": "charging"})]
    stays_stranded(stopped_in("offer", store), "write that nobody asked for", version=2, migrations=migrations)


def test_nor_does_it_pass_through_to_one(store):
    passing = State("gate", transitions=[Transition("next", "*", "/charging")])
    stays_stranded(stopped_in("offer", store), "write that nobody asked for", offer=passing, fallback="gate")


@pytest.mark.parametrize(("dest", "pending"), [("offer", ReadText), ("quoting", Quote)])
def test_a_models_reading_goes_on_unless_its_question_is_gone(store, dest, pending):
    old = Driver(kiosk(), {Quote: lambda *_: 1, ReadText: None}, store=store)
    old.say("tea")
    old.say("go on then")
    assert type(upgraded(old, Migration(2, states={"offer": dest})).pending) is pending


def test_another_effect_that_changed_is_started_afresh(store):
    look_up = effect_with("LookUp", Effect[float], item=str)
    new = deployed(stopped_in("quoting", store), quote=look_up)
    assert new.pending == look_up("tea")
    assert new.resolve(3).state == "offer"


def test_a_move_to_a_state_that_waits_for_its_effect_starts_it(store):
    assert upgraded(stopped_in("offer", store), Migration(2, states={"offer": "quoting"})).pending == Quote("tea")


@pytest.mark.parametrize(("edit", "raised"), [(lambda old: old["tip"], KeyError), (lambda old: None, ChartError)])
def test_a_driver_raises_what_a_migration_raises(store, edit, raised):
    with pytest.raises(raised):
        upgraded(stopped_in("offer", store), Migration(2, context=edit))
