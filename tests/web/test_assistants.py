"""A conversation with each assistant in Chromium, and its owner's data beside it."""

import re
import runpy
from pathlib import Path

import pytest

from support.command import installed_charts
from support.web import serving
from turnchart.hosts.web import create_app

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    store = tmp_path_factory.mktemp("assistants") / "store.db"
    bank = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "bank.py"))["chart"]
    with serving(
        create_app(*installed_charts().values(), bank, owner=lambda request: "ann", store=store, inspect=True)
    ) as url:
        yield url


def lit_state(tab):
    tab.page.get_by_role("button", name="Inspector").click()
    return tab.page.locator(".frame .current")


def test_a_wine_goes_through_the_forms_into_the_cellar(visit, url):
    tab = visit(f"{url}/#wine")
    page = tab.page
    tab.say("Penfolds Grange 2016")
    expect(tab.log.get_by_role("heading", name="Grange")).to_be_visible()
    tab.tap("Correct")
    tab.tap("Add to Cellar")
    page.get_by_label("Size").select_option("Magnum")
    page.get_by_label("Location").fill("Rack 2")
    page.reload()
    tab.tap("Continue")
    expect(tab.log).to_contain_text("Size: Magnum Location: Rack 2")
    page.get_by_label("Price").fill("lots")
    tab.tap("Continue")
    expect(tab.log).to_contain_text("Give an amount")
    page.get_by_label("Price").fill("€400")
    tab.tap("Continue")
    tab.tap("No, Add Quickly")
    expect(page.locator(".panel li")).to_contain_text(["Penfolds Grange2016"])
    [bottle] = page.request.get(f"{url}/api/wine/data").json()["bottles"]
    assert (bottle["size"], bottle["currency"]) == ("Magnum", "EUR")
    expect(lit_state(tab)).to_have_attribute("data-state", "complete")
    page.get_by_role("button", name="Fit").click()
    expect(page.locator(".frame svg")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="bottle_submit").last.click()
    expect(page.locator(".guards li").first).to_have_text("step2: bottle_submit → staysunless is_valid: yes")


def test_a_task_shows_what_it_has_so_far_and_how_it_ended(visit, url):
    tab = visit(f"{url}/#bank")
    task = tab.log.locator(".task").last
    tab.say("send money to Ana")
    expect(task.locator("dd").first).to_have_text("Ana")
    tab.say("50 dollars")
    expect(task).to_contain_text("To confirm")
    tab.tap("Yes")
    expect(task).to_have_text(re.compile("TransferDoneSent"))


def test_a_story_is_written_onto_the_canvas(visit, url):
    tab = visit(f"{url}/#story")
    tab.say("create a novel called Low Tide")
    tab.say("add to chapter 2: The <b>rain</b> had stopped.")
    expect(tab.page.locator(".panel .prose")).to_have_text("The <b>rain</b> had stopped.")
    tab.say("create a novel called Salt Road")
    tab.say("open the novel")
    expect(tab.page.get_by_role("timer")).to_be_visible()
    expect(tab.page.locator(".panel h3")).to_have_text(["Low Tide", "Salt Road"])
    expect(lit_state(tab)).to_have_count(1)


def test_a_diagram_is_drawn_beside_its_chat(visit, url):
    tab = visit(f"{url}/#sld")
    tab.say("add a source and a main switch")
    tab.say("connect them")
    drawing = tab.page.get_by_role("img", name="2 items · 1 connector")
    expect(drawing).not_to_have_js_property("naturalWidth", 0)
    expect(lit_state(tab)).to_have_count(1)


def test_the_kitchens_lists_follow_its_chat(visit, url):
    tab = visit(f"{url}/#kitchen")
    tab.say("add flour and butter to my list")
    tab.say("tick off butter")
    expect(tab.page.locator("[data-table=shopping_list] [data-done=true]")).to_have_text("butter")
    expect(tab.page.locator("[data-table=shopping_list] [data-done=false]")).to_have_text("flour")
    expect(lit_state(tab)).to_have_count(1)
