"""Editing a single-line diagram on the page, in Chromium."""

import pytest

from support.web import serving
from turnchart.hosts.web import create_app
from turnchart.machines.sld import chart

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    store = tmp_path_factory.mktemp("drawings") / "store.db"
    with serving(create_app(chart, owner=lambda request: request.cookies.get("user"), store=store)) as url:
        yield url


def test_a_drawing_is_built_changed_and_taken_back_by_pointing(visit, url, tmp_path):
    tab = visit(f"{url}/#sld", {"width": 1400, "height": 900})
    page, panel = tab.page, tab.page.locator(".drawing")
    paper = panel.locator(".paper")

    def press(name):
        panel.get_by_role("button", name=name, exact=True).click()

    def stored():
        return page.request.get(f"{url}/api/sld/data").json()["sheets"][0]

    for name in ("Source", "HTPN"):
        panel.get_by_label("Component").select_option(name)
        press("Add")
        expect(panel.get_by_role("heading", name=name)).to_be_visible()
    press("Fit")
    press("out of Source")
    press("in of HTPN")
    expect(panel.get_by_role("img", name="2 items · 1 connector")).to_be_visible()

    press("HTPN")
    panel.get_by_label("Label").fill("<b>Main</b>")
    page.keyboard.press("Enter")
    expect(panel.get_by_role("heading", name="<b>Main</b>")).to_be_visible()
    panel.get_by_text("Outgoing ways").click()
    panel.get_by_label("out2_Red Phase Current Rating").select_option("32 A")
    expect(paper).to_contain_text("32A")
    assert stored()["items"][1]["outgoing"][1]["Current Rating"] == "32 A"
    page.screenshot(path=tmp_path / "board.png")

    panel.get_by_role("button", name="Source", exact=True).press("Enter")
    panel.get_by_label("Type").select_option("1-phase")
    expect(tab.log).to_contain_text("Phase mismatch")
    expect(panel.get_by_label("Type")).to_have_value("3-phase")

    panel.get_by_role("button", name="Cable from Source").press("Enter")
    panel.get_by_label("Size").select_option("16 sq.mm")
    expect(paper).to_contain_text("16 mm²")
    press("Delete")
    expect(panel.get_by_role("img", name="0 connectors")).to_be_visible()
    press("Undo")
    expect(paper).to_contain_text("16 mm²")
    press("Redo")
    expect(panel.get_by_role("img", name="0 connectors")).to_be_visible()
    press("Fit")
    press("Source")
    page.keyboard.press("Delete")
    expect(panel.get_by_role("img", name="1 item ·")).to_be_visible()


def test_a_wide_drawing_opens_readable_and_pans_zooms_and_drags(visit, url, tmp_path):
    tab = visit(f"{url}/#sld", {"width": 1400, "height": 900})
    page = tab.page
    tab.say("add a source, an 8 way HTPN and 12 ACs, then connect everything, then tidy up")
    expect(tab.log).to_contain_text("Tidied")
    expect(page.get_by_role("img", name="13 connectors")).to_be_visible()
    label, source = (
        page.locator(".paper text", has_text="Source"),
        page.get_by_role("button", name="Source", exact=True),
    )
    expect(source).to_be_in_viewport()
    page.screenshot(path=tmp_path / "wide.png")
    readable = label.bounding_box()["height"]
    assert readable >= 10

    def drag(right):
        box = source.bounding_box()
        page.mouse.move(box["x"] + 12, box["y"] + 12)
        page.mouse.down()
        page.mouse.move(box["x"] + 12 + right, box["y"] + 12, steps=3)
        page.mouse.up()
        return box["x"]

    assert drag(80) + 80 == pytest.approx(source.bounding_box()["x"], abs=1)
    expect(tab.log).not_to_contain_text("Moved it")
    source.click()
    drag(-60)
    expect(tab.log).to_contain_text("Moved it")
    page.get_by_role("button", name="Fit").click()
    expect(page.get_by_role("button", name="AC Point 12", exact=True)).to_be_in_viewport()
    assert label.bounding_box()["height"] < readable


def test_on_a_phone_answers_show_beside_the_drawing_and_two_fingers_zoom(visit, url, tmp_path):
    tab = visit(f"{url}/#sld", {"width": 390, "height": 800})
    page, panel = tab.page, tab.page.locator(".drawing")
    tab.say("add a source and an HTPN, and connect them")
    expect(tab.log).to_contain_text("Connected")
    page.get_by_text("Drawing", exact=True).click()
    source = panel.get_by_role("button", name="Source", exact=True)
    source.click()
    panel.get_by_label("Type").select_option("1-phase")
    expect(panel.locator(".answer.refused")).to_contain_text("Phase mismatch")
    expect(panel.locator(".answer")).to_be_in_viewport()
    page.screenshot(path=tmp_path / "phone.png")
    panel.get_by_role("button", name="Cable from Source").press("Enter")
    panel.get_by_label("Laying").fill("in conduit")
    page.keyboard.press("Enter")
    expect(panel.locator(".answer:not(.refused)")).to_contain_text("in conduit")
    panel.get_by_role("button", name="Check").click()
    expect(panel.locator(".answer")).to_contain_text("valid")

    screen, paper = page.context.new_cdp_session(page), panel.locator(".paper").bounding_box()
    before = source.bounding_box()["width"]
    for type, gap in (("touchStart", 60), ("touchMove", 90), ("touchMove", 120), ("touchEnd", 0)):
        fingers = [{"id": id, "x": 100 + id * gap, "y": paper["y"] + 40} for id in (0, 1) if gap]
        screen.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": fingers})
    assert source.bounding_box()["width"] == pytest.approx(2 * before, rel=0.05)
