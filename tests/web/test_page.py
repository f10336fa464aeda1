"""The page in Chromium, on a chart that it knows nothing of."""

import re
from contextlib import closing

import pytest

from support.command import command
from support.web import serving
from support.web_shop import Shop, png
from turnchart.engine import Chart, Transition, say
from turnchart.hosts.web import create_app

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

MARKUP = '<img src=x onerror="document.title=1"></script><b>pot'


@pytest.fixture
def tab(visit, site, shop):
    return visit(f"{site.url}/in/chat")


def test_a_conversation_is_held_by_keyboard_and_spent_chips_are_greyed(tab, shop):
    expect(tab.box).to_be_focused()
    tab.page.keyboard.type("teapot\n")
    expect(tab.chip("Yes")).to_be_enabled()
    expect(tab.box).to_be_focused()
    for key in ("Shift+Tab", "Shift+Tab"):
        tab.page.keyboard.press(key)
    expect(tab.chip("Yes")).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.log.get_by_role("heading", name="Bought teapot.")).to_be_visible()
    expect(tab.log.get_by_role("button", name="Yes")).to_be_disabled()
    expect(tab.box).to_be_focused()
    expect(tab.page.get_by_role("button", name="Inspector")).to_have_count(0)
    assert shop.bought == ["teapot"]


def test_a_reload_during_a_request_keeps_the_messages_the_streamed_output_and_a_draft(tab, shop):
    tab.say("slow pot")
    for _ in range(2):
        expect(tab.page.locator(".streamed")).to_have_text("ShelftopAsking around")
        expect(tab.box).to_be_disabled()
        tab.page.reload()
    shop.go.set()
    expect(tab.log.locator("p")).to_have_text(["What would you like?", "slow pot", "Buy slow pot for 12?"])
    expect(tab.page.locator(".streamed")).to_be_hidden()
    tab.box.fill("half a thou")
    tab.page.reload()
    expect(tab.box).to_have_value("half a thou")


@pytest.mark.parametrize("arrives", [False, True])
def test_an_action_that_got_no_answer_is_taken_exactly_once_after_a_reload(tab, shop, arrives):
    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    tab.page.route("**/actions?*", lose)
    tab.say("teapot")
    expect(tab.page.get_by_text("Not sent yet")).to_be_visible()
    tab.page.goto("about:blank")
    tab.page.unroute_all(behavior="ignoreErrors")
    tab.page.go_back()
    tab.tap("Yes")
    expect(tab.log.locator(".user")).to_have_text(["teapot", "Yes"])


def test_a_request_can_be_stopped_but_not_by_the_second_click_on_send(tab):
    tab.say("slow pot")
    stop = tab.page.get_by_role("button", name="Stop")
    stop.hover()
    tab.page.mouse.down(click_count=2)
    tab.page.mouse.up(click_count=2)
    expect(stop).to_be_visible()
    assert sum("/actions" in url for url in tab.requested) == 1
    stop.click()
    expect(tab.log.get_by_text("What would you like?")).to_have_count(2)
    expect(tab.box).to_be_enabled()


def test_a_double_click_acts_once(tab, shop):
    tab.say("teapot")
    sent = []
    expect(tab.chip("Yes")).to_be_enabled()
    tab.page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json["type"]))
    tab.chip("Yes").dblclick()
    expect(tab.log).to_contain_text("Bought teapot.")
    assert (sent, shop.bought) == (["yes"], ["teapot"])


def test_two_tabs_show_one_conversation_until_it_is_deleted(tab, visit, shop):
    tab.say("teapot")
    other = visit(tab.page.url)
    other.tap("Yes")
    for each in (tab, other):
        expect(each.log.locator(".user")).to_have_text(["teapot", "Yes"])
        expect(each.chip("Yes")).to_have_count(0)
    other.page.once("dialog", lambda dialog: dialog.accept())
    other.page.get_by_role("button", name="Delete conversation").click()
    expect(other.log.locator("p")).to_have_text(["What would you like?"])
    tab.page.get_by_role("button", name="Start a new one").click()
    expect(tab.log.locator("p")).to_have_text(["What would you like?"])


def test_a_timed_question_counts_down_and_expires_unprompted(tab, shop):
    tab.say("teapot")
    timer = tab.page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"9:\d\d to answer"))
    shop.skipped += 601
    expect(tab.log.locator(".error")).to_contain_text("expired")
    expect(timer).to_be_hidden()
    expect(tab.chip("Yes")).to_have_count(0)


def test_a_photo_is_sent_and_shown_and_another_file_is_refused_without_losing_the_words(tab):
    tab.box.fill("like this")
    file = tab.page.locator("input[type=file]")
    file.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"no picture"})
    expect(tab.page.get_by_role("alert")).to_contain_text("not a picture")
    expect(tab.box).to_have_value("like this")
    file.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": png()})
    expect(tab.log.get_by_role("img")).to_have_js_property("naturalWidth", 8)
    expect(tab.log.locator("figcaption")).to_have_text("like this")
    expect(tab.chip("Yes")).to_be_enabled()
    expect(tab.page.get_by_role("button", name="Send a photo")).to_be_disabled()


def test_a_stream_that_breaks_is_taken_up_where_it_stopped(tab, client_for):
    tab.say("teapot")
    expect(tab.chip("Yes")).to_be_enabled()
    hide = "hidden => { Object.defineProperty(document, 'hidden', {value: hidden, configurable: true}); "
    hide += "document.dispatchEvent(new Event('visibilitychange')); }"
    tab.page.evaluate(hide, True)
    conversation = tab.page.url.rpartition("/")[2]
    client_for(tab.user).post(f"/api/shop/conversations/{conversation}/actions", json={"type": "no"})
    broken = []
    tab.page.route("**/events?*", lambda route: broken.append(route.abort()), times=1)
    tab.page.evaluate(hide, False)
    expect(tab.log.locator(".user")).to_have_text(["teapot", "No"])
    assert broken


def test_conversations_are_found_by_their_words_and_a_long_one_loads_its_start(tab, shop):
    expect(tab.box).to_be_enabled()
    wait = [{"type": "help"}] * 196  # A page holds 200 turns.
    for action in (MARKUP, *wait, "no", "ladle", *wait, "no", "whisk"):
        shop.engine.send(f"{tab.user} long", action, owner=tab.user)
    for number in range(30):
        shop.engine.open(f"{tab.user} {number}", owner=tab.user)
    tab.page.get_by_role("button", name="Conversations").click()
    links = tab.page.get_by_role("dialog").get_by_role("link")
    expect(links).to_have_count(30)
    tab.page.get_by_role("button", name="Show more").click()
    expect(links).to_have_count(32)
    tab.page.get_by_role("searchbox").fill("ladle")
    expect(links.locator("span")).to_have_text([MARKUP])
    links.click()
    expect(tab.log.locator(".user")).to_have_text(["no", "whisk"])
    earlier = tab.page.get_by_role("button", name="Show earlier messages")
    earlier.click()
    expect(tab.log.locator(".user")).to_have_text([MARKUP, "no", "ladle", "no", "whisk"])
    earlier.click()
    expect(tab.log.locator("p").first).to_have_text("What would you like?")
    expect(earlier).to_be_hidden()


def test_a_short_chat_whose_first_turn_said_nothing_has_no_earlier_messages(visit):
    silent = Chart("silent", ["idle"], [Transition("submit_text", "idle", None, before=say("Heard."))])
    app = create_app(silent, owner=lambda request: "ann")
    with serving(app) as url, closing(app):
        tab = visit(url)
        tab.say("hello")
        expect(tab.log.get_by_text("Heard.")).to_be_visible()
        expect(tab.box).to_be_enabled()
        expect(tab.page.get_by_text("Show earlier messages")).to_be_hidden()
        tab.page.close()


def test_fit_shows_the_whole_chart(visit, site, shop):
    tab = visit(f"{site.url}/debug/", viewport={"width": 1000, "height": 480})
    picture = tab.page.locator(".frame > svg")
    expect(picture).to_be_visible()
    tab.page.get_by_role("button", name="Zoom in").click()
    expect(picture).not_to_be_in_viewport(ratio=0.99)
    tab.page.get_by_role("button", name="Fit").click()
    expect(picture).to_be_in_viewport(ratio=0.99)


def test_the_inspector_lights_each_step_and_markup_stays_text(visit, site, shop):
    tab = visit(f"{site.url}/debug/")
    page = tab.page
    tab.say(MARKUP)
    expect(page.locator(".frame .current")).to_have_attribute("data-state", "confirming")
    expect(page.locator(".frame .node.passed[data-state]")).to_have_count(2)
    expect(page.locator("[data-label=possible]")).to_contain_text("yes no")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator(".frame .current")).to_have_attribute("data-state", "quoting")
    expect(page.locator("[data-label=effect]")).to_contain_text("<b>pot")
    tab.tap("Yes")
    expect(page.get_by_text("turn 2 of 5")).to_be_visible()
    expect(tab.log.locator(".user").first).to_have_text(MARKUP)
    expect(page.locator("main b, main img")).to_have_count(0)


def test_at_phone_width_nothing_overflows_and_the_inspector_is_a_tab(visit, site, shop):
    tab = visit(f"{site.url}/debug/", viewport={"width": 320, "height": 640})
    tab.say("pot" * 60)
    expect(tab.chip("Yes")).to_be_in_viewport()
    overflow = "() => [document.documentElement, document.querySelector('.scroller')].some(e => e.scrollWidth > 320)"
    assert not tab.page.evaluate(overflow)
    tab.page.get_by_role("button", name="Inspector").click()
    expect(tab.page.locator(".frame .current")).to_be_in_viewport()
    expect(tab.box).to_be_hidden()


def test_the_replayed_file_is_the_same_inspector_and_loads_nothing(visit, tmp_path):
    with Shop(log=tmp_path / "app.log").engine as engine:
        engine.send("c", MARKUP)
    file = tmp_path / "report.html"
    command("replay", tmp_path / "app.log", "--chart", "support.web_shop:chart", "--html", file)
    tab = visit(file.as_uri())
    expect(tab.page.get_by_text("Replays as recorded")).to_be_visible()
    tab.page.get_by_role("button", name="user types").click()
    expect(tab.page.locator(".frame .current")).to_have_attribute("data-state", "quoting")
    expect(tab.page.locator("b, img")).to_have_count(0)
    assert tab.requested == [file.as_uri()]
