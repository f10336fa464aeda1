"""Names that tell the items of a sheet apart, and that a plain command can use."""

from collections import Counter

from turnchart.engine.text import fold
from turnchart.flows._sld.project.sheets import Sheet


def names_on(sheet: Sheet) -> dict[str, str]:
    """By id: "the HTPN" for the only one of its kind, and otherwise "Bulb 2", in the order of adding."""
    totals, seen = Counter(item.name for item in sheet.items.values()), Counter[str]()
    described = (" ".join(item.properties.get(key, "") for key in _DESCRIBING) for item in sheet.items.values())
    # In a command, "Bulb 2" would first mean a bulb with that label, or one in "Bedroom 2".
    taken = {word for text in described for word in fold(text).split()}
    names = {}
    for item in sheet.items.values():
        seen[item.name] += 1
        number = str(seen[item.name])
        if totals[item.name] == 1:
            names[item.id] = f"the {item.name}"
        else:
            names[item.id] = f"{item.name} {'#' if number in taken or len(number) > 3 else ''}{number}"
    return names


_DESCRIBING = ("Label", "Room", "NetId", "Text")
