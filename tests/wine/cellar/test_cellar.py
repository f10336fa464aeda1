from attrs import evolve

from turnchart.machines.wine import Bottle, Enrichment, FindDuplicate, FindMatches, Remember, Wine

HILL = Wine("Château Nulle-Part", "Le Coteau", "2016", type="Red")


def duplicate(store, wine, owner="ann"):
    return store.serve(FindDuplicate(wine), owner)


def matches(store, kind, name, owner="ann"):
    return store.serve(FindMatches(kind, name), owner)


def test_a_draft_is_saved_once_however_often_it_is_sent(store):
    assert [store.add(HILL, Bottle(price="0.10", currency="EUR"), draft="same") for _ in range(3)] == [1, 1, 1]
    assert store.bottles("price") == [("0.10",)]


def test_a_duplicate_is_the_same_producer_name_and_vintage_however_spelt(store):
    store.add(HILL)
    assert duplicate(store, Wine("chateau nulle part", "COTEAU", "2016")).bottles == 1
    for other in ({"vintage": "NV"}, {"vintage": "2017"}, {"wine_name": "Le Coteau Blanc"}, {"producer": "Other"}):
        assert duplicate(store, evolve(HILL, **other)) is None


def test_a_bottle_joins_its_wine_or_makes_a_second_of_that_name(store):
    store.add(HILL)
    assert store.add(HILL, wine_id=duplicate(store, HILL).wine_id, enrichment=Enrichment(body="Full")) == 2
    assert store.add(HILL) == 1
    assert [details and details["body"] for (details,) in store.bottles("enrichment")] == ["Full", "Full", None]
    assert len(matches(store, "producer", HILL.producer)) == len(matches(store, "region", "Barossa")) == 1


def test_a_chosen_producer_is_used_and_the_typed_spelling_still_finds_the_wine(store):
    store.add(HILL)
    typed = Wine("Nulle-Part", "La Plaine", "2016")
    [match] = matches(store, "producer", typed.producer)
    assert not match.exact
    store.add(typed, producer_id=match.id)
    assert store.bottles("producer") == [(HILL.producer,)] * 2
    assert duplicate(store, typed) == duplicate(store, evolve(typed, producer=HILL.producer)) is not None


def test_at_most_five_matches_are_offered_with_the_exact_one_first(store):
    for region in [*(f"Rioja {number}" for number in range(6)), "La Rioja", "Mosel"]:
        store.add(HILL, region=region)
    found = matches(store, "region", "rioja")
    assert (found[0].name, [match.exact for match in found]) == ("La Rioja", [True, False, False, False, False])


def test_another_owners_wines_and_ids_are_out_of_reach(store):
    store.add(HILL)
    assert (duplicate(store, HILL, "bob"), matches(store, "region", "Barossa", "bob")) == (None, ())
    ids = {
        "wine_id": duplicate(store, HILL).wine_id,
        "region_id": matches(store, "region", "Barossa")[0].id,
        "producer_id": matches(store, "producer", HILL.producer)[0].id,
    }
    assert store.add(Wine("Bob", "Own", "NV"), owner="bob", region="Kent", **ids) == 1
    assert store.bottles("producer", "region", owner="bob") == [("Bob", "Kent")]
    assert duplicate(store, HILL).bottles == 1


def test_a_stored_wine_enters_the_catalogue_without_a_stand_in_region(store):
    store.add(HILL, region="Unknown Region")
    found = store.facts(HILL.producer, HILL.wine_name)
    assert (found.sources, found.overview) == (("your cellar",), "A red wine.")
    wine = store.identify("chateau nulle part le coteau")
    assert (wine.producer, wine.type, wine.region) == (HILL.producer, "Red", None)


def test_a_wine_is_remembered_once(store):
    for wine in (HILL, evolve(HILL, wine_name="coteau"), evolve(HILL, vintage="2017")):
        store.serve(Remember(wine))
    assert [wine["vintage"] for wine in store.export()["remembered"]] == ["2016", "2017"]
    assert store.export("bob") == {"bottles": [], "consumed": [], "remembered": []}
