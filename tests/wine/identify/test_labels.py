import subprocess
import sys
from pathlib import Path

import pytest

from support.cellar import HIGH_CONFIDENCE, listed
from support.labels import ocr_reads, picture
from turnchart.machines.wine import Wine


@pytest.fixture
def read(store, monkeypatch):
    def read(label, text=""):
        ocr_reads(monkeypatch, label)
        return store.identify(text, picture=picture("A label"))

    return read


def test_misread_and_joined_words_still_match(read):
    wine = read("HENSCHKE\nESTABLISHED 1868\nHILLOFGRAGE\nVINTAGE 2012\n750ml 14.5%")
    assert (wine.title, wine.confidence >= HIGH_CONFIDENCE) == ("Henschke Hill of Grace 2012", True)


def test_a_founding_year_is_not_a_vintage(read):
    assert read("Penfolds\n1844\nGrange").title == "Penfolds Grange"
    assert read("Penfolds\nGrange\n2016\n1844").title == "Penfolds Grange 2016"


def test_an_unknown_label_is_not_taken_for_a_famous_wine(read):
    assert read("PENFOLDS\nMoonbeam\nSHIRAZ\n2019") == Wine("Penfolds", None, "2019", grapes=("Shiraz",), confidence=50)
    wine = read("CHÂTEAU\nZORBLAX\nMARGAUX\n2015\nMis en bouteille au château")
    assert (wine.title, wine.appellation, wine.confidence < HIGH_CONFIDENCE) == (
        "Château Zorblax 2015",
        "Margaux",
        True,
    )


def test_a_chateau_is_not_found_inside_a_longer_name(read):
    assert read("CHÂTEAU\nLARRIVET HAUT-BRION\nPESSAC-LÉOGNAN").confidence < HIGH_CONFIDENCE


def test_a_badly_read_producer_is_traced_through_its_place(store, read):
    store.catalogue(
        *(listed(producer, "Morgon", RegionName="Morgon") for producer in ("Domaine Zorblaxier", "Domaine Quenelle"))
    )
    wine = read("MORGON\nDomaine Zarbloxen")
    assert (wine.producer, wine.confidence < HIGH_CONFIDENCE) == ("Domaine Zorblaxier", True)


def test_typed_words_outrank_the_label(read):
    assert read("Penfolds\nGrange\n2016", "it's Bin 707").title == "Penfolds Bin 707 2016"


def test_text_that_is_no_label_gives_nothing(read):
    assert read("NO PARKING\nMonday to Friday\n2019") == Wine()


LEAVES_MID_READING = """
import threading, time, types
import rapidocr
from support.cellar import Cellar
from support.labels import picture

found = types.SimpleNamespace(txts=["Grange"], scores=[1.0])

def slowly(reader, image, **options):
    has_begun.set()
    time.sleep(0.3)
    print("read", flush=True)
    rapidocr.RapidOCR.__call__ = lambda *arguments, **options: found
    return found

has_begun, rapidocr.RapidOCR.__call__ = threading.Event(), slowly
store, photo = Cellar(), picture("A label")
threading.Thread(target=lambda: store.identify("", picture=photo), daemon=True).start()
has_begun.wait()
"""


@pytest.mark.slow
def test_the_process_does_not_end_in_the_middle_of_a_reading():
    pytest.importorskip("rapidocr", reason="needs the ocr extra")
    command, tests = [sys.executable, "-c", LEAVES_MID_READING], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=tests, capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stdout, done.stderr) == (0, "read\n", "")
