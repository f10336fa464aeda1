from datetime import date, time
from decimal import Decimal

import pytest
from attrs import frozen

from turnchart.engine import (
    Ambiguous,
    Chart,
    ChartError,
    Chip,
    Effect,
    Engine,
    Options,
    ServiceError,
    State,
    Transition,
    report,
    say,
)
from turnchart.engine.testing import Driver


@frozen
class Fetch(Effect[None]):
    pass


def kiosk(**locales):
    home = State(
        "home",
        prompt="What will it be?",
        chips=[Chip("Count", "count"), Options("fetch", lambda turn: [("Fetch 3 crates", {}), ("help", {})])],
        readers=[lambda turn, text: Ambiguous([("Count", "count"), ("Bill", "bill")]) if text == "?" else None],
    )
    bill = {"day": date(2026, 1, 5), "at": time(18, 30), "sum": {"amount": "1234.50", "currency": "EUR"}}
    rows = [
        Transition("count", "home", None, before=[say("crates", count=count) for count in (1, 2, 5, 21)]),
        Transition("bill", "home", None, before=say("bill", **bill, weight=Decimal("12345.50"), of=["Count", "x"])),
        Transition("fetch", "home", "fetching"),
        Transition("failed", "fetching", "home", before=report),
    ]
    wording = {
        "crates": "{count} crates",
        "crates.one": "a crate",
        "help": "Ask for crates.",
        "bill": "{day:date}|{at:time}|{sum:money}|{weight:number}|{of:label}",
    }
    tags = {tag.replace("_", "-"): table for tag, table in locales.items()}
    return Chart("kiosk", [home, State("fetching", effect=Fetch)], rows, wording=wording, locales=tags)


GERMAN = {
    "What will it be?": "Was darf es sein?",
    "Count": "Zählen",
    "Bill": "Rechnung",
    "Fetch {number} crates": "{number} Kisten holen",
    "help": "Frag nach Kisten.",
    "crates": "{count} Kisten",
    "The van is in {town}.": "Der Wagen ist in {town}.",
}
KIOSK = kiosk(de=GERMAN, de_AT={"What will it be?": "Was darf's sein?"})


def chat(locale, chart=KIOSK):
    return Driver(chart, facts={"locale": locale})


@pytest.mark.parametrize(
    ("locale", "question", "label"),
    [
        ("de", "Was darf es sein?", "Zählen"),
        ("de-CH", "Was darf es sein?", "Zählen"),
        ("de-Latn-XY-x-private", "Was darf es sein?", "Zählen"),
        ("de-AT", "Was darf's sein?", "Zählen"),
        ("DE_at", "Was darf's sein?", "Zählen"),
        ("fr", "What will it be?", "Count"),
        ("zz-ZZ", "What will it be?", "Count"),
    ],
)
def test_a_locale_falls_back_to_its_language_and_then_to_the_default(locale, question, label):
    reply = chat(locale).last
    assert (reply.messages[0].text, reply.chips[0].label) == (question, label)


@pytest.mark.parametrize(
    ("locale", "bill"),
    [
        ("de", "5. Januar 2026|18:30|1.234,50\xa0€|12.345,50|Zählen, x"),
        ("de_AT", "5. Jänner 2026|18:30|€\xa01.234,50|12.345,50|Zählen, x"),
        ("fr", "5 January 2026|6:30 PM|€1,234.50|12,345.50|Count, x"),
    ],
)
def test_values_are_formatted_for_the_locale_that_is_spoken(locale, bill):
    assert chat(locale).do("bill").text == bill


def test_each_table_has_its_own_plurals():
    russian = {"crates.one": "{count} ящик", "crates.few": "{count} ящика", "crates.many": "{count} ящиков"}
    assert chat("ru", kiosk(ru=russian)).do("count").text == "1 ящик\n2 ящика\n5 ящиков\n21 ящик"
    assert chat("ru", kiosk(ru={})).do("count").text == "a crate\n2 crates\n5 crates\n21 crates"
    assert chat("de").do("count").text.startswith("1 Kisten")


def test_chips_are_shown_typed_and_echoed_in_the_locale():
    german = chat("de")
    assert german.labels == ["Zählen", "3 Kisten holen", "help"] == german.data("chips")[0]["labels"]
    assert german.say("zahlen").text.startswith("1 Kisten")
    assert german.tap("Zählen").messages[0].text == "Zählen"
    assert german.say("?").text == "Was davon meinst du?\nZur Auswahl: Zählen, Rechnung"
    assert german.say("die Rechnung").outcome == "rejected"
    assert "Januar" in german.say("Rechnung").text
    assert german.say("die zweite, bitte").state == "fetching"


def test_errors_and_their_advice_are_translated():
    def fetch(effect, call):
        raise ServiceError("timeout", advice="The van is in Graz.")

    german = Driver(KIOSK, {Fetch: fetch}, facts={"locale": "de"})
    assert "warte ich nicht weiter. Der Wagen ist in Graz. (Kennung " in german.do("fetch").text
    assert german.say(" ").text == "Damit kann ich nichts anfangen: Der Text ist leer."


def test_history_and_refusals_follow_the_request():
    german = {"locale": "de"}
    with Engine(KIOSK, {Fetch: lambda *_: None}) as engine:
        english = engine.open("c").text
        refused = engine.send("c", "xyzzy", facts=german)
        assert refused.text.splitlines()[:2] == ["Entschuldige, das habe ich nicht verstanden.", "Was darf es sein?"]
        assert refused.chips[0].label == "Zählen"
        assert engine.read("c").text == english
        assert engine.open("c", facts=german).text == "Was darf es sein?\nZur Auswahl: Zählen, 3 Kisten holen, help"
        assert engine.open("c", facts={}).text == english


@pytest.mark.parametrize(
    ("locales", "cause"),
    [
        ({"de": {"crates": "{anzahl} Kisten"}}, r"'crates' for 'de'.*\{anzahl\}.*has \{count\}"),
        ({"de": {"Count": "{count}"}}, "has none"),
        ({"de": {"crates": ("Kisten", "{}")}}, r"uses \{\}"),
        ({"de": {"crates": "{count"}}, "no format string"),
        ({"de": {"bill": "{day:datum}"}}, "no format 'datum'"),
        ({"de": {"crates": 3}}, "a string"),
        ({"deutsch": {}}, "such as de or de-AT"),
        ({"de": {}, "DE": {}}, "twice"),
    ],
)
def test_a_bad_translation_fails_when_the_chart_is_built(locales, cause):
    with pytest.raises(ChartError, match=cause):
        kiosk(**locales)
