"""The page's own words come from the chart's locales."""

import json
import re
from pathlib import Path

import pytest

import turnchart.hosts.web
from support.web import serving
from turnchart.engine import Chart, Engine, Setup, State
from turnchart.engine.testing import Driver
from turnchart.flows.values import Choice, Money
from turnchart.hosts.web import create_app
from turnchart.machines import wine
from turnchart.machines.tasks import Slot, Task, assistant

STATIC = Path(turnchart.hosts.web.__file__).with_name("static")
IN_ENGLISH = re.compile(r"panel-(?!wine)|inspector|diagram|report")
OF_WINE = {"panel-wine.js", "bottle.js"}
WINE_CARD = {"Unknown wine", "From", "Type", "Grapes", "Confidence", "{confidence}% sure"}
EXEMPT = {"Enter", "Standard", "Rosé", "Zoom in", "Zoom out", "Fit"}
"""A key, two values that are German too, and the buttons that only English views have."""

SLOTS = [
    Slot("card", "Which card?", Choice("debit", "credit")),
    Slot("amount", "How much?", Money("EUR")),
    Slot("note", "What for?"),
    Slot("payee", "To whom?"),
]
GERMAN = {"Send money": "Geld überweisen", "Card": "Karte", "debit": "Girokarte", "Note": "Zweck", "Done.": "Fertig."}
BANK = assistant("bank", [Task("pay", "Send money", slots=SLOTS, done="Done.")], locales={"de": GERMAN})


@pytest.fixture
def locale():
    return "de-AT"


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def words_of(chart, locale, **options):
    from starlette.testclient import TestClient

    with Engine(chart) as engine, TestClient(create_app(engine, owner=lambda _: "ann", **options)) as client:
        return client.get(f"/api/{chart.name}/words", headers={"turnchart-locale": locale}).json()


def written_in(file):
    """What is given to `t`, and any other string that starts as a label or a sentence does."""
    source = re.sub(r"(?m)^\s*(?://|/?\*).*", "", file.read_text("utf-8"))
    return {*re.findall(r'\bt\("([^"]+)"', source), *re.findall(r'["`]([A-Z][a-z][^"`]*)["`]', source)} - EXEMPT


def test_every_word_of_the_page_has_its_german():
    files = [file for file in (STATIC / "index.html", *STATIC.glob("*.js")) if not IN_ENGLISH.match(file.name)]
    everywhere = set().union(*(written_in(file) for file in files if file.name not in OF_WINE)) - WINE_CARD
    of_wine = set().union(*map(written_in, files))
    assert {"Send", "Beside the chat", "{time} to answer"} <= everywhere
    assert "Move to consumed" in of_wine
    for chart, written in ((Chart("bare", ["idle"], locales={"de": {}}), everywhere), (wine.chart, of_wine)):
        words = words_of(chart, "de-AT")["words"]
        assert {text for text in written if f"page.{text}" not in words and text not in words} == set()


def test_the_words_follow_the_host_then_the_browser_and_hold_no_sentence_of_the_chart():
    assert words_of(BANK, "de-AT")["locale"] == "de-AT"
    words = words_of(BANK, "en-GB", facts=lambda _: {"locale": "de"})["words"]
    assert (words["page.Send"], words["debit"]) == ("Senden", "Girokarte")
    assert not {"Done.", "task.greeting", "words.yes"} & words.keys()
    for locale in ("en-GB", "fr", "?", ""):
        assert words_of(BANK, locale) == {"locale": "en", "words": {}}


def test_a_locale_that_starts_on_the_page_is_told_what_it_lacks():
    chart = Chart("bare", [State("idle")], locales={"fr": {"page.Send": "Envoyer"}, "it": {}})
    lacking = chart.untranslated()
    assert {"page.Stop", "page.Send"} & set(lacking["fr"]) == {"page.Stop"}
    assert "page.Stop" not in lacking["it"]
    assert words_of(chart, "fr-CA") == {"locale": "fr-CA", "words": {"page.Send": "Envoyer"}}


@pytest.mark.parametrize(("typed", "shown"), [("1.250,50", "1250,50"), ("12500,5", "12.500,5"), ("0,99", "0,99")])
def test_a_price_that_is_asked_again_is_shown_as_it_is_read(typed, shown):
    chat = Driver(wine.chart, facts={"locale": "de-DE"})
    for text in ("Penfolds Grange 2016", "ja", "in den Keller", "Magnum", "Regal 3", "überspringen", typed):
        chat.say(text)
    price = chat.data("form")[-1]["form_data"]["price"]
    assert f"behält {shown})" in chat.say("zurück").text
    chat.say(shown)
    assert chat.data("form")[-1]["form_data"]["price"] == price


def german(tab, role, name):
    return tab.page.get_by_role(role, name=name, exact=True)


def say(tab, text):
    german(tab, "textbox", "Nachricht").fill(text)
    german(tab, "button", "Senden").click()


@pytest.mark.slow
def test_a_bottle_is_added_found_and_edited_on_a_german_page(visit, site, expect):
    tab = visit(f"{site.url}/in/chat/#wine")
    expect(tab.page.locator("html")).to_have_attribute("lang", "de-AT")
    expect(tab.page.get_by_text("Der Keller ist leer.")).to_be_visible()
    say(tab, "Penfolds Grange 2016")
    expect(tab.page.locator(".card.wine")).to_contain_text("HerkunftSüdaustralien, AustralienArtRotwein")
    tab.tap("Richtig")
    tab.tap("In den Keller")
    tab.page.locator("[name=size]").select_option(label="Liter")
    tab.page.locator("[name=location]").fill("Regal 3")
    tab.tap("Weiter")
    expect(tab.log).to_contain_text("Größe: Liter")
    say(tab, "1.250,50 €")
    expect(tab.page.locator("[name=price]")).to_have_value("1250,50")
    tab.tap("Weiter")
    tab.tap("Nein, gleich eintragen")
    expect(tab.page.get_by_text("1–1 von 1")).to_be_visible()

    def stored():
        (bottle,) = json.loads(wine.chart.data(Setup(str(site.store))).dump(tab.user, "json"))["bottles"]
        return [bottle[name] for name in ("size", "type", "price", "currency")]

    assert stored() == ["Litre", "Red", "1250.50", "EUR"]
    for search, found in (("Weißwein", 0), ("Rotwein Australien", 1)):
        german(tab, "searchbox", "Flaschen suchen").fill(search)
        expect(tab.page.locator(".records .name")).to_have_count(found)
    tab.page.locator(".records button").click()
    german(tab, "button", "Bearbeiten").click()
    expect(tab.page.locator("dialog [name=price]")).to_have_value("1250,50")
    tab.page.locator("dialog [name=price]").fill("1250,55")
    tab.page.locator("dialog [name=type]").select_option(label="Weißwein")
    german(tab, "button", "Speichern").click()
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    assert stored() == ["Litre", "White", "1250.55", "EUR"]

    german(tab, "link", "shop").click()
    expect(tab.page.locator("html")).to_have_attribute("lang", "en")
    expect(tab.box).to_have_attribute("placeholder", "Type a message")
    expect(german(tab, "button", "Conversations")).to_have_text("Conversations")


@pytest.mark.slow
def test_a_task_card_is_german_but_for_what_the_user_wrote(visit, expect):
    with Engine(BANK) as engine, serving(create_app(engine, owner=lambda _: "ann")) as url:
        tab = visit(url)
        tab.tap("Geld überweisen")
        tab.tap("Girokarte")
        say(tab, "12,50 €")
        say(tab, '"Time"')
        card = tab.page.locator(".card.task").last
        expect(card.locator("dd")).to_have_text(["Girokarte", "€ 12,50", "Time"])
        expect(card.locator("dt")).to_have_text(["Karte", "Betrag", "Zweck"])
        expect(card.locator("header")).to_have_text("Geld überweisen")
        tab.page.close()
