import base64

import pytest
from attrs import evolve

from support.labels import ocr_reads, picture
from support.provider import fails, hangs, says
from turnchart.engine import ServiceError
from turnchart.machines.wine import Identify, Wine

TIERS = ("openai/fast", "openai/strong", "openai/best")
TEXT = "Quillfeather Moonrake"
MISSPELT = "Quilfeather Moonrak"
DESCRIBED = "the one with a kangaroo on the front"


def guess(**fields):
    return says({"producer": "Quillfeather", "wine_name": "Moonrake", "confidence": 90, **fields})


@pytest.fixture
def identify(provider, make_gateway, call, wine_services):
    def identify(text, *answers, models=TIERS, photo=None, **request):
        provider.script(*answers)
        service = wine_services(make_gateway(*models))[Identify]
        effect = Identify(text, 2026, photo and "hash", **request)
        return service(effect, evolve(call, blob={"hash": photo}.__getitem__))

    return identify


def asked(provider):
    return [request.model for request in provider.requests]


def test_a_sure_first_tier_is_accepted_and_its_fields_stream(identify, provider, streamed):
    wine = identify(f"{TEXT} 2019", guess(vintage=2019, region="Margaux", type="red", grapes=["merlot"], confidence=85))
    assert wine == Wine("Quillfeather", "Moonrake", "2019", "Bordeaux", "Margaux", "France", "Red", ("Merlot",), 69)
    assert asked(provider) == ["fast"]
    assert streamed[0] == {"field": "producer", "value": "Quillfeather"}


@pytest.mark.parametrize(
    ("second", "country"),
    [
        (guess(confidence=85, country="Peru"), "Peru"),
        (guess(confidence=84, country="Peru"), "Chile"),
        (fails(500), "Chile"),
    ],
    ids=["better", "no better", "failed"],
)
def test_the_second_tier_replaces_only_a_less_confident_result(identify, provider, streamed, second, country):
    assert identify(TEXT, guess(confidence=84, country="Chile"), second).country == country
    assert set(asked(provider)) == {"fast", "strong"}
    assert {chunk["field"]: chunk["value"] for chunk in streamed}["country"] == country


@pytest.mark.parametrize(
    ("text", "first", "second", "tiers", "name"),
    [
        (DESCRIBED, 85, 99, ["fast"], "Moonrake"),
        (DESCRIBED, 75, 90, ["fast", "strong"], "Sunrake"),
        (DESCRIBED, 80, 75, ["fast", "strong"], "Moonrake"),
        ("Quillfeather Sunrake", 99, 80, ["fast", "strong"], "Sunrake"),
    ],
)
def test_guesses_that_the_text_cannot_confirm_escalate_too(identify, provider, text, first, second, tiers, name):
    wine = identify(text, guess(confidence=first), guess(wine_name="Sunrake", confidence=second))
    assert (asked(provider), wine.wine_name) == (tiers, name)


def test_a_silent_second_tier_ends_before_the_effect_times_out(identify, monkeypatch):
    monkeypatch.setattr(Identify, "timeout", 5.3)
    assert identify(MISSPELT, guess(confidence=75), hangs()).confidence == 75


def test_one_model_is_not_asked_twice(identify, provider):
    identify(TEXT, guess(confidence=40), models=["openai/fast"])
    assert asked(provider) == ["fast"]


def test_try_harder_shows_the_third_tier_however_unsure(identify, provider):
    wrong = Wine("Quillfeather", "Sunrake")
    assert identify(TEXT, guess(confidence=20), try_harder=True, rejected=(wrong,)).confidence == 20
    assert asked(provider) == ["best"]
    assert provider.requests[0].data == {"messages": [TEXT], "rejected": ["Quillfeather Sunrake"]}


@pytest.mark.parametrize("try_harder", [False, True])
def test_the_first_request_failing_is_an_error(identify, try_harder):
    with pytest.raises(ServiceError) as failure:
        identify(TEXT, fails(503), try_harder=try_harder)
    assert failure.value.type == "overloaded"


@pytest.mark.parametrize(("given", "kept"), [(0.92, 92), (1.0, 100), (1, 1), (92.4, 92), ("92%", 92), (None, 0)])
def test_confidence_is_out_of_a_hundred(identify, given, kept):
    assert identify(MISSPELT, guess(confidence=given)).confidence == kept


@pytest.mark.parametrize(
    ("text", "given", "kept"),
    [
        (TEXT, "2015", None),
        (TEXT, "NV", None),
        (f"{TEXT} non-vintage", "N/V", "NV"),
        (f"{TEXT} 2016", "2015", "2016"),
        (f"{TEXT} '16", None, "2016"),
        (f"{TEXT} 2016\nno, it's the 2017", "2016", "2017"),
        ("kangaroo one from 2021", "2019", "2021"),
        (f"{DESCRIBED}, I think 2021", None, "2021"),
        (f"{DESCRIBED}\nit's the 2017", None, "2017"),
        (f"{TEXT} 2099", "2099", None),
        (f"{TEXT} lot 120150", "2015", None),
    ],
)
def test_a_vintage_comes_from_the_typed_text_alone(identify, streamed, text, given, kept):
    assert identify(text, guess(vintage=given)).vintage == kept
    assert {chunk["value"] for chunk in streamed if chunk["field"] == "vintage"} == {kept} - {None}


@pytest.mark.parametrize(
    ("text", "name", "confidence"),
    [
        ("moonrak", "Moonrake", 90),
        ("quilfeather merlott", "Merlot", 90),
        ("quilfeather", None, 90),
        ("quillfeather", "Moonrake", 69),
        ("some merlot", "Merlot", 69),
        ("quillfeather bin 12", "Bin 13", 69),
        ("the one with a kangaroo on the front", "Moonrake", 69),
    ],
)
def test_a_wine_that_the_text_does_not_name_is_never_confident(identify, text, name, confidence):
    assert identify(text, guess(wine_name=name)).confidence == confidence


def test_a_name_that_only_repeats_the_user_is_confident_only_if_it_is_listed(identify):
    famous = guess(producer="Château Margaux", wine_name="That Famous First Growth")
    assert identify("that famous first growth", famous).confidence == 69
    assert identify(TEXT, guess()).confidence == 69
    assert identify("grange", guess(producer="Penfolds", wine_name="Grange")).confidence >= 70


def test_a_sure_match_by_the_rules_wins_until_it_is_rejected(identify, streamed):
    grange = identify("Penfolds Grange 2016", guess(country="Peru", confidence=100))
    assert (grange.title, grange.country) == ("Penfolds Grange 2016", "Australia")
    assert "Quillfeather" not in str(streamed)
    assert identify("Penfolds Grange 2016", guess(), rejected=(grange,)).producer == "Quillfeather"
    assert (
        identify("Penfolds Grange 2016", guess(producer="Penfolds", wine_name="Grange"), rejected=(grange,)).confidence
        < 70
    )


def test_typed_facts_outrank_the_model_unless_they_are_part_of_the_name(identify):
    wine = identify(f"{TEXT}, a white Rioja, Viura", guess(type="Red", region="Mendoza", grapes=["Malbec"]))
    assert (wine.type, wine.region, wine.country, wine.grapes) == ("White", "Rioja", "Spain", ("Viura",))
    assert identify("Quillfeather Red Moon 2019", guess(wine_name="Red Moon", type="White")).type == "White"


def test_a_colour_in_a_description_is_not_the_wines_type(identify):
    wine = identify("the one with a white horse on the front, from 2021", guess(type="Red"))
    assert (wine.type, wine.vintage) == ("Red", "2021")


def test_unusable_values_are_dropped(identify):
    answer = guess(producer="Quillfeather\x1b\n", region="x" * 151, country="Unknown", type="Blue", grapes=None)
    assert identify(TEXT, answer) == Wine("Quillfeather", "Moonrake", confidence=69)


def test_naming_nothing_is_nothing_found(identify):
    assert identify("how are you", guess(producer=None, wine_name="N/A", confidence=99)) == Wine()
    assert identify("how are you", says(dict.fromkeys(("producer", "wine_name", "country"), "how are you"))) == Wine()


@pytest.mark.parametrize(
    ("label", "text", "vintage", "confidence"),
    [
        ("QUILLFEATHERMOONRAKE\n2015", "", "2015", 90),
        ("Quillfeather Moonrake\n2018", "", None, 90),
        ("Quillfeather Moonrake", "", None, 90),
        ("Quillfeather Moonrake\n2015", "it's the 2017", "2017", 90),
        ("Something else", "", None, 69),
        (None, "", "2015", 90),
        (None, "it's the 2017", "2017", 90),
        (None, "it's not the 2017", "2015", 90),
    ],
)
def test_a_picture_is_held_against_what_ocr_reads(identify, provider, monkeypatch, label, text, vintage, confidence):
    ocr_reads(monkeypatch, label or "")
    wine = identify(text, guess(vintage="2015"), photo=picture(TEXT))
    assert (wine.vintage, wine.confidence) == (vintage, confidence)
    assert base64.b64decode(provider.requests[0].pictures[0].removeprefix("data:image/jpeg;base64,"))[:2] == b"\xff\xd8"


def test_a_blank_picture_is_not_sent(identify, provider):
    with pytest.raises(ServiceError) as failure:
        identify("", guess(), photo=picture())
    assert (failure.value.type, provider.requests) == ("quality_check_failed", [])
