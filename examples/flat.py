"""A three-bedroom flat on two sheets, built through the tools that a model calls.

Run: python examples/flat.py [FOLDER]. It writes flat.json and flat.svg there, by default beside this file.
"""

import sys
import tempfile
from pathlib import Path

from turnchart.engine import Engine, Setup
from turnchart.machines.sld import chart

BEDROOM = ["Tube Light", "Bulb", "Ceiling Fan"]
# Each room: what its switch board feeds, and the load allowed for its sockets.
LIVING_AREAS = {
    "Living": (["Tube Light", "Tube Light", "Ceiling Fan"], "600 W"),
    "Kitchen": (["Tube Light", "Exhaust Fan"], "1000 W"),
    "Outdoor": (["Bulb", "Call Bell"], None),
}
BEDROOMS = {
    "Bedroom-1": (BEDROOM, "400 W"),
    "Bedroom-2": (BEDROOM, "400 W"),
    "Bedroom-3": (BEDROOM, "400 W"),
    "Toilets": (["Bulb", "Bulb", "Exhaust Fan"], None),
}
DEDICATED = {
    "out1_Red Phase": ("AC Point", "Living"),
    "out2_Red Phase": ("AC Point", "Bedroom-1"),
    "out3_Red Phase": ("Geyser Point", "Kitchen"),
    "out1_Yellow Phase": ("AC Point", "Bedroom-2"),
    "out1_Blue Phase": ("AC Point", "Bedroom-3"),
    "out2_Blue Phase": ("Geyser Point", "Toilets"),
}
TO_LIVING_AREAS, TO_BEDROOMS = "out2_Yellow Phase", "out3_Blue Phase"


class Flat:
    def __init__(self, engine):
        self.engine = engine

    def call(self, tool, **args):
        reply = self.engine.send("flat", {"type": "call_tool", "tool": tool, "args": args})
        [result] = [message.data for message in reply.messages if message.category == "tool_result"]
        if "error" in result:
            raise SystemExit(f"{tool}: {result['error']}")
        return result

    def add(self, name, **properties):
        return self.call("add_item_to_diagram", itemName=name, properties=properties)["itemId"]

    def feed(self, source, point, target, material=None, **updates):
        ends = {"sourceItemId": source, "sourcePointKey": point, "targetItemId": target, "targetPointKey": "in"}
        index = self.call("connect_items", **ends, materialType=material)["connectorIndex"]
        if updates:
            self.call("update_connector", connectorIndex=index, updates=updates)
        return target

    def rooms(self, board, rooms):
        ways = (f"out{number}" for number in range(1, 19))
        for room, (loads, sockets) in rooms.items():
            switches = self.feed(board, next(ways), self.add("Point Switch Board", Room=room), "Wiring")
            for number, load in enumerate(loads):
                self.feed(switches, f"out{1 + 4 * number}", self.add(load))
            if sockets:
                self.feed(board, next(ways), self.add("Avg. 5A Switch Board", Room=room, Power=sockets), "Wiring")

    def build(self):
        self.call("rename_sheet", sheetId=self.call("list_sheets")["activeSheetId"], name="Supply and living areas")
        mains, sub_mains = {"Size": "25 sq.mm"}, {"Size": "10 sq.mm"}
        switch = self.feed(self.add("Source"), "out", self.add("Main Switch"), properties=mains, length=15)
        board = self.feed(switch, "out", self.add("HTPN", Label="Main DB"), properties=mains, length=3)
        ratings = dict.fromkeys(DEDICATED, "16 A") | dict.fromkeys((TO_LIVING_AREAS, TO_BEDROOMS), "32 A")
        outgoing = [{"Point": point, "Current Rating": rating} for point, rating in ratings.items()]
        self.call("update_item_fields", itemId=board, outgoing=outgoing)
        heavier = {"Size": "4 sq.mm", "Conductor Size": "2 x 4 + 1 x 4 sq.mm"}
        for point, (load, room) in DEDICATED.items():
            self.feed(board, point, self.add(load, Room=room), "Wiring", properties=heavier)
        living = self.add("SPN DB", Way="2+6", Label="DB-1")
        self.rooms(self.feed(board, TO_LIVING_AREAS, living, properties=sub_mains, length=6), LIVING_AREAS)
        portal = self.add("Portal", NetId="DB-2", Label="Bedrooms", Direction="out")
        self.feed(board, TO_BEDROOMS, portal, properties=sub_mains, length=12)
        self.call("auto_layout_active_sheet")

        self.call("add_sheet", name="Bedrooms and toilets")
        portal = self.add("Portal", NetId="DB-2", Label="Main DB, way B3", Direction="in")
        self.rooms(self.feed(portal, "out", self.add("SPN DB", Way="2+8", Label="DB-2")), BEDROOMS)
        self.call("auto_layout_active_sheet")
        return self.call("validate_diagram")


def draw(folder):
    with tempfile.TemporaryDirectory() as scratch, Engine(chart, store=f"{scratch}/flat.db") as engine:
        validation = Flat(engine).build()
        for format in ("json", "svg"):
            text = chart.data(Setup(engine.store.location)).dump("local", format)
            (folder / f"flat.{format}").write_text(text.rstrip("\n") + "\n", encoding="utf-8")
    return validation


if __name__ == "__main__":
    print(draw(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
