"""The kitchen's lists in Chromium, changed by their own controls."""

import pytest

from support.web import serving
from turnchart.hosts.web import create_app
from turnchart.machines.kitchen import chart

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def test_rows_are_ticked_changed_moved_removed_and_brought_back(visit, tmp_path):
    with serving(create_app(chart, owner=lambda request: "ann", store=tmp_path / "store.db")) as url:
        tab = visit(url)
        page = tab.page

        def stored(table, *columns):
            rows = page.request.get(f"{url}/api/kitchen/data").json()[table]
            return [tuple(row[column] for column in ("name", *columns)) for row in rows]

        tab.say("add figs, <b>jam</b> and 2 kg of flour to my list and 4 limes and 500 g of oats to the pantry")
        for name in ("figs", "flour"):
            page.get_by_role("checkbox", name=name).check()
        expect(page.locator("[data-done=true]")).to_have_count(2)
        page.get_by_role("checkbox", name="figs").uncheck()
        expect(page.locator("[data-done=true]")).to_have_count(1)
        assert stored("shopping_list", "is_purchased") == [("figs", False), ("<b>jam</b>", False), ("flour", True)]

        page.get_by_label("Quantity of limes").fill("7")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Quantity of limes")).to_have_attribute("value", "7")
        page.get_by_label("Place of limes").select_option("fridge")
        expect(page.get_by_label("Place of limes").locator("[selected]")).to_have_text("fridge")
        page.get_by_role("button", name="Remove oats").click()
        expect(page.get_by_label("Place of oats")).to_have_count(0)
        assert stored("inventory", "quantity", "location") == [("limes", 7, "fridge")]

        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_label("Quantity of oats")).to_have_value("500")
        expect(page.locator(".panel b")).to_have_count(0)
