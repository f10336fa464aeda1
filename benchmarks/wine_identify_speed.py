"""Import, start-up and lookup times with a synthetic catalogue of 200,000 wines in a SQLite file.

Times are processor times, so that other work on the machine does not count.
"""

import itertools
import random
import statistics
import tempfile
import time
from pathlib import Path

from wine_identify_accuracy import YEAR, is_right, mistype

from turnchart.flows._wine.catalogue import Catalogue, Entry
from turnchart.flows._wine.identify import RuleIdentifier
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference.lists import grapes, places
from turnchart.flows.parts.database import Database

WINES = 200_000
LOOKUPS = 500


def synthetic(chance):
    """As in real lists, a few words and a few producers are very common, and most names are a grape or a place."""
    syllables = [a + b + c for a in "bcdfglmnprstv" for b in "aeiou" for c in ("", "", "n", "r", "l", "s")]
    words = ["".join(chance.choices(syllables, k=chance.choice((2, 3, 3)))).title() for _ in range(60_000)]
    zipf = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(words))))
    varieties = [name for name, _ in grapes().values()]
    regions = [place for place in places().values() if place.region]

    def coin(count):
        return " ".join(chance.choices(words, cum_weights=zipf, k=count))

    while True:
        form = chance.choice(("Château {}", "Domaine de {}", "Bodegas {}", "{} Estate", "{}", "{}", "Saint {}"))
        producer, place = form.format(coin(chance.choice((1, 2, 2)))), chance.choice(regions)
        for _ in range(min(int(2 * chance.paretovariate(1.3)), 300)):
            grape = chance.choice(varieties)
            kind = chance.choice((grape, grape, place.appellation or place.region))
            name = " ".join(f"{coin(chance.choice((0, 1, 1, 2)))} {kind} {chance.choice(('', '', 'Reserva'))}".split())
            yield Entry(producer, name, place.region, place.appellation, place.country, "Red", (grape,), source="test")


def main():
    chance = random.Random(1)
    distinct = {}
    for entry in synthetic(chance):
        distinct[key(entry.producer), key(entry.wine_name)] = entry
        if len(distinct) == WINES:
            break
    entries = list(distinct.values())
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "wine.db"
        database = Database(str(store))
        catalogue = Catalogue(database)
        started = time.process_time()
        with database.write() as connection:
            added = catalogue.add(connection, "local", entries)
        database.close()
        print(f"import of {added} wines: {time.process_time() - started:.0f} s, {store.stat().st_size / 1e6:.0f} MB")
        asked = chance.sample(entries, LOOKUPS)
        del entries, distinct

        started = time.process_time()
        database = Database(str(store))
        identifier = RuleIdentifier(Catalogue(database))
        print(f"start-up: {(time.process_time() - started) * 1000:.0f} ms")
        for name, spell in (("as written", str), ("one typo", lambda text: mistype(text, chance))):
            times, right = [], 0
            for entry in asked:
                text = spell(f"{entry.producer} {entry.wine_name}") + " 2015"
                started = time.process_time()
                wine = identifier.from_text("local", text, YEAR)
                times.append((time.process_time() - started) * 1000)
                right += is_right(wine, entry)
            cuts = statistics.quantiles(times, n=100)
            print(f"{name}: median {cuts[49]:.0f} ms, 95% {cuts[94]:.0f} ms, 99% {cuts[98]:.0f} ms;", end=" ")
            print(f"right first {right / LOOKUPS:.1%}")
        database.close()


if __name__ == "__main__":
    main()
