"""How often the right wine comes first for real labels, with the X-Wines catalogue imported.

Usage: python benchmarks/wine_identify_labels.py XWines_Slim_1K_wines.csv FOLDER
Each picture in the folder is named after its WineID.
"""

import sys
import time
from pathlib import Path

from wine_identify_accuracy import YEAR, identifier_of, is_right, read_entries

from turnchart.engine import ServiceError
from turnchart.flows._wine.identify import label_text
from turnchart.flows._wine.values import HIGH_CONFIDENCE, Wine


def main():
    entries = read_entries(sys.argv[1])
    identifier = identifier_of(entries.values())
    pictures = sorted(Path(sys.argv[2]).iterdir())
    right = confidently_wrong = 0
    started = time.perf_counter()
    for picture in pictures:
        entry = entries[picture.stem]
        try:
            wine = identifier.from_label("local", label_text(picture.read_bytes()), YEAR)
        except ServiceError:
            wine = Wine()
        if is_right(wine, entry):
            right += 1
        else:
            confidently_wrong += wine.confidence >= HIGH_CONFIDENCE
            print(f"{picture.name}: {entry.producer} {entry.wine_name}, read as {wine.title!r} ({wine.confidence})")
    print(f"right first: {right} of {len(pictures)}; wrong at 70 or more: {confidently_wrong}")
    print(f"{(time.perf_counter() - started) / len(pictures):.1f} s a label")


if __name__ == "__main__":
    main()
