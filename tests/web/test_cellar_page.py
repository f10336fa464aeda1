"""The cellar's list and forms in Chromium."""

import json

import pytest

from turnchart.engine import Setup
from turnchart.engine.replay import read_store
from turnchart.machines import wine

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

MARKUP = "<img src=x onerror=alert(1)>"
TOO_SMALL = """() => [...document.querySelectorAll('button:enabled, a[href], input, select, textarea, summary')]
    .filter((it) => it.checkVisibility() && Math.min(it.offsetWidth, it.offsetHeight) < 44).map((it) => it.outerHTML)"""


@pytest.fixture
def stocked(visit, site, tmp_path):
    """Opens the page on a cellar of 60 bottles, of which Lot 60 is the dearest."""

    def open_tab(**options):
        tab = visit(f"{site.url}/in/chat/#wine", **options)
        bottles = [{"producer": "Côte Nord", "wine_name": f"Lot {n:02}", "price": str(n)} for n in range(1, 61)]
        file = tmp_path / "cellar.json"
        file.write_text(json.dumps({"bottles": bottles}), encoding="utf-8")
        wine.chart.data(Setup(str(site.store))).load(tab.user, file)
        expect(tab.box).to_be_enabled()
        tab.page.reload()
        return tab

    return open_tab


def rows(tab):
    return tab.page.locator(".records .name")


def press(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def open_bottle(tab, name):
    rows(tab).get_by_text(name).click()
    return tab.page.get_by_role("dialog")


def test_the_cellar_is_paged_sorted_searched_and_exported(stocked):
    tab = stocked()
    expect(rows(tab)).to_have_count(50)
    press(tab, "Next page")
    expect(tab.page.get_by_text("51–60 of 60")).to_be_visible()
    tab.page.get_by_label("Sort by").select_option("Price")
    press(tab, "Reverse the order")
    expect(rows(tab).first).to_have_text("Côte Nord Lot 60")
    tab.page.get_by_role("searchbox").fill("cote 07")
    expect(rows(tab)).to_have_text(["Côte Nord Lot 07"])
    tab.page.get_by_role("searchbox").fill("barolo")
    expect(tab.page.get_by_text("Nothing matches.")).to_be_visible()
    with tab.page.expect_download() as saved:
        tab.page.get_by_role("link", name="Export CSV").click()
    assert saved.value.path().read_text(encoding="utf-8").count("Côte Nord") == 60


def test_a_bottle_is_edited_drunk_and_removed_through_the_chart_and_another_tab_follows(stocked, visit, site):
    tab = stocked()
    other = visit(tab.page.url)
    press(other, "New conversation")
    expect(other.page).not_to_have_url(tab.page.url)

    bottle = open_bottle(tab, "Lot 01")
    press(tab, "Edit")
    bottle.get_by_label("Location").fill(MARKUP)
    bottle.get_by_label("Price").fill("lots")
    press(tab, "Save")
    expect(bottle.get_by_role("alert")).to_contain_text("not a price")
    bottle.get_by_label("Price").fill("12")
    tab.page.keyboard.press("Enter")
    expect(bottle).to_have_count(0)
    expect(other.page.locator(".records li").first).to_contain_text(MARKUP)
    expect(tab.page.locator(".records button").first).to_be_focused()

    for name, steps in {"Lot 02": ("Drink", "Move to consumed"), "Lot 03": ("Remove", "Remove it")}.items():
        open_bottle(tab, name)
        for step in steps:
            press(tab, step)
        expect(bottle).to_have_count(0)
    expect(other.page.get_by_text("1–50 of 58")).to_be_visible()
    press(other, "Consumed")
    expect(rows(other)).to_have_text(["Côte Nord Lot 02"])

    [recording] = read_store(site.shop.engine.store, conversation=tab.page.url.rpartition("/")[2])
    inputs = [step["input"] for step in recording.steps.values()]
    logged = [input["action"]["type"] for input in inputs if input["kind"] == "action"]
    assert logged == ["edit_bottle", "edit_bottle", "drink_bottle", "remove_bottle"]


def reach_form(tab):
    tab.say("Penfolds Grange 2016")
    tab.tap("Correct")
    tab.tap("Add to Cellar")
    return tab.page.locator(".question").get_by_label


def test_a_form_keeps_what_was_entered_ignores_a_second_enter_and_dies_when_cancelled(visit, site):
    tab = visit(f"{site.url}/in/chat/#wine")
    field = reach_form(tab)
    field("Source").fill("An auction")
    tab.say("magnum")
    expect(field("Size")).to_have_value("Magnum")
    expect(field("Source")).to_have_value("An auction")
    field("Location").fill("Rack 2")
    tab.page.keyboard.press("Enter")
    expect(field("Price")).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_text("Fill this in")).to_be_visible()
    field("Price").fill("40")
    tab.tap("Back")
    expect(field("Location")).to_have_value("Rack 2")
    tab.tap("Continue")
    expect(field("Price")).to_have_value("40")
    tab.tap("Cancel")
    expect(tab.log.locator(".user").last).to_have_text("Cancel")
    expect(tab.page.locator(".question form")).to_have_count(0)
    tab.tap("Add to Cellar")
    expect(field("Source")).to_have_value("")


def test_two_tabs_that_add_the_same_new_wine_make_one_wine(visit, site):
    first = visit(f"{site.url}/in/chat/#wine")
    reach_form(first)("Location").fill("Rack 1")
    second = visit(first.page.url)
    press(second, "New conversation")
    expect(second.log.locator(".user")).to_have_count(0)
    reach_form(second)("Location").fill("Rack 2")
    for tab in (first, second):
        tab.tap("Continue")
        tab.page.locator(".question").get_by_label("Price").fill("€40")
        tab.tap("Continue")
        tab.tap("No, Add Quickly")
        expect(tab.log).to_contain_text("is in your cellar")
    expect(second.log).to_contain_text("You now have 2 bottles of it.")
    expect(rows(first)).to_have_count(2)


def test_on_a_phone_all_that_is_tapped_is_44_pixels_a_side_and_nothing_overflows(stocked):
    tab = stocked(viewport={"width": 320, "height": 640})

    def check(ready):
        expect(ready).to_be_visible()
        assert tab.page.evaluate(TOO_SMALL) == []
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 320

    check(reach_form(tab)("Location"))
    press(tab, "Conversations")
    check(tab.page.get_by_role("link", name="Penfolds Grange 2016"))
    press(tab, "Close")
    press(tab, "Cellar")
    open_bottle(tab, "Lot 01")
    press(tab, "Edit")
    check(tab.page.get_by_label("Notes"))
