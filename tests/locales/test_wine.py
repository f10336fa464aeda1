import ast
import re
from pathlib import Path

import pytest

import turnchart.flows
import turnchart.machines
from support.german import is_german
from support.wine_chat import cellar_samples
from turnchart.engine.testing import Driver, explore
from turnchart.machines import wine
from turnchart.machines.wine import Duplicate, Enrichment, Match, NearMatch, Wine, chart

GRANGE = Wine("Penfolds", "Grange", "2016", country="Australia", type="Red", confidence=95)
RESULTS = {
    wine.Identify: [GRANGE, Wine("Penfolds", "Grange", confidence=40), Wine(grapes=("Shiraz",)), Wine()],
    wine.Enrich: [Enrichment(overview="A red wine from Italy.", body="Full"), NearMatch("Grange", "La Grange")],
    wine.FindDuplicate: [None, Duplicate(1, 2)],
    wine.FindMatches: [(), (Match(1, "Barossa"),)],
    wine.AddBottle: [1],
    wine.Remember: [None],
    **cellar_samples(GRANGE, GRANGE),
}


def test_german_lacks_no_key():
    assert chart.untranslated() == {"de": []}


def test_every_complaint_in_the_source_has_its_german():
    """`check` does not follow calls, so these are found by reading the source."""
    flows, machines = (Path(package.__file__).parent for package in (turnchart.flows, turnchart.machines))
    files = [*flows.glob("_wine/*.py"), *flows.glob("_wine/phrases/*.py"), *flows.glob("values/*.py")]
    files += [*flows.glob("_tasks/*.py"), *flows.glob("parts/_*.py"), *machines.glob("parts/*.py")]
    calls = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))) if type(node) is ast.Call)
    said = {
        call.args[0].value
        for call in calls
        if re.search(r"(?:say|Refusal|InvalidValue|InputError)$", ast.unparse(call.func))
        if call.args and isinstance(call.args[0], ast.Constant) and re.match(r"[A-Z]\w* ", call.args[0].value)
    }
    assert len(said) > 30
    assert said - chart.locales.language({"locale": "de"}).own.keys() == set()


def test_a_bottle_is_added_and_drunk_in_german():
    chat = Driver(chart, facts={"locale": "de", "timezone": "Europe/Berlin"})
    chat.say("Penfolds Grange 2016")
    assert "Herkunft: Südaustralien, Australien\nArt: Rotwein" in chat.last.text
    assert chat.say("ja, aber...").state == "confirming.awaiting_confirmation"
    for text in ("Jahrgang ist 2015", "in den Keller", "halbe Flasche", "im Regal 3", "gestern", "überspringen"):
        assert chat.say(text).outcome == "accepted", text
    assert "source" not in chat.data("form")[-1]["form_data"]
    chat.say("12,50 €")
    chat.say("3. März 2024")
    assert "liegt in deinem Keller" in chat.say("nein danke").text
    chat.say("zeig meinen Keller")
    (bottle,) = chat.data("cellar")[0]["bottles"]
    kept = [bottle[name] for name in ("vintage", "size", "location", "price", "currency", "purchase_date")]
    assert kept == ["2015", "Demi", "Regal 3", "12.50", "EUR", "2024-03-03"]
    assert "eine Flasche" in chat.say("wie viele Rotweine habe ich?").text
    assert "Insgesamt bezahlt: 12,50" in chat.say("was habe ich bezahlt?").text
    assert "„Küche“" in chat.say("stell den Grange in die Küche").text
    chat.say("nein")
    assert "als am" not in chat.say("ich habe fast den Grange getrunken").text
    assert "als am" in chat.say("ich habe den Grange getrunken").text
    assert "hast du nichts mehr" in chat.say("ja").text


@pytest.mark.slow
@pytest.mark.parametrize(
    "texts",
    [
        ["Margaux", "Cloudy Bay", "ja", "vielleicht", "Jahrgang ist 1015", "von Hand eingeben"],
        ["Cloudy Bay", "überspringen", "Regal 3", "12,50 €", "31.2.2024"],
        ["zeig meinen Keller", "Merkliste", "ich habe den Grange getrunken", "verlege den Grange", "Regal 3"],
    ],
)
def test_nothing_is_left_in_english(texts):
    rule = is_german(chart, quoted=["Penfolds", "Grange", "Barossa"])
    results = RESULTS | ({} if "Margaux" in texts else {wine.Identify: [GRANGE]})
    found = explore(chart, texts=texts, results=results, rules=[rule], facts={"locale": "de"}, limit=90)
    assert not found.violations, "\n".join(map(str, found.violations))
    assert found.snapshots == 90
