"""How often typed wines are identified, on the X-Wines catalogue.

Usage: python benchmarks/wine_identify_accuracy.py XWines_Slim_1K_wines.csv [-v]
"""

import ast
import csv
import random
import string
import sys
import unicodedata
from pathlib import Path

from turnchart.flows._wine.catalogue import Catalogue, Entry
from turnchart.flows._wine.identify import RuleIdentifier
from turnchart.flows._wine.names import key
from turnchart.flows._wine.values import HIGH_CONFIDENCE
from turnchart.flows.parts.database import Database

YEAR = 2026


def read_entries(path):
    """By WineID."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        return {
            row["WineID"]: Entry(
                row["WineryName"],
                row["WineName"],
                region=row["RegionName"],
                country=row["Country"],
                type=row["Type"].replace("Dessert/Port", "Fortified"),
                grapes=tuple(ast.literal_eval(row["Grapes"])),
                source="X-Wines catalogue",
            )
            for row in csv.DictReader(file)
        }


def identifier_of(entries):
    database = Database(None)
    catalogue = Catalogue(database)
    with database.write() as connection:
        catalogue.add(connection, "local", entries)
    return RuleIdentifier(catalogue)


def mistype(text, chance):
    """`text` without accents, and with one letter dropped, added, changed or swapped with the next character."""
    text = "".join(char for char in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(char))
    at = chance.choice([at for at, char in enumerate(text) if char.isalpha()])
    letter = chance.choice(string.ascii_lowercase)
    return text[:at] + chance.choice(
        [text[at + 1 :], letter + text[at:], letter + text[at + 1 :], text[at : at + 2][::-1] + text[at + 2 :]]
    )


def is_right(wine, entry):
    return (key(wine.producer or ""), key(wine.wine_name or "")) == (key(entry.producer), key(entry.wine_name))


def answers(identifier, entries, spell=str):
    for entry in entries:
        text = spell(f"{entry.producer} {entry.wine_name}") + " 2015"
        yield entry, text, identifier.from_text("local", text, YEAR)


def misses(identifier, entries, spell=str):
    return [(text, wine) for entry, text, wine in answers(identifier, entries, spell) if not is_right(wine, entry)]


def false_matches(kept, withheld):
    """Confident answers for wines that the catalogue lacks. Any other spelling of the name counts as wrong."""
    return [
        (text, wine)
        for entry, text, wine in answers(identifier_of(kept), withheld)
        if wine.confidence >= HIGH_CONFIDENCE and not is_right(wine, entry)
    ]


def main():
    entries = list(read_entries(sys.argv[1]).values())
    chance = random.Random(1)
    chance.shuffle(entries)
    identifier = identifier_of(entries)
    folds = [([e for at, e in enumerate(entries) if at % 5 != fold], entries[fold::5]) for fold in range(5)]
    results = {
        "missed as written": misses(identifier, entries),
        "missed with one typo and no accents": misses(identifier, entries, lambda text: mistype(text, chance)),
        "withheld, and wrongly matched at 70 or more": [miss for fold in folds for miss in false_matches(*fold)],
    }
    for name, wrong in results.items():
        print(f"{name}: {len(wrong)} of {len(entries)} ({len(wrong) / len(entries):.1%})")
        for text, wine in wrong if "-v" in sys.argv else ():
            print(f"    {text} -> {wine.producer} | {wine.wine_name} ({wine.confidence})")


if __name__ == "__main__":
    main()
