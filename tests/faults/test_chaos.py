"""The chaos run, in small: it passes, and it can fail."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def chaos(store_location, *options):
    script = Path(__file__).parents[2] / "benchmarks/chaos"
    ran = subprocess.run([sys.executable, script, "--store", store_location, *options], capture_output=True, text=True)
    counts = (line.split(maxsplit=1) for line in ran.stdout.splitlines() if line)
    assert ran.stdout, ran.stderr
    return ran.returncode, {name: int(count.replace(",", "")) for count, name in counts}


def test_a_small_run_loses_nothing(store_location):
    status, counts = chaos(store_location, "--conversations", "20", "--kills", "4")
    assert (status, counts["kills"], counts["writes"] > 0) == (0, 4, True), counts
    assert counts["scheduled signals fired"] == counts["signals acknowledged"] > 0, counts
    assert counts["forks"] > 0 < counts["clock steps"], counts


def test_without_the_compare_and_swap_it_loses_turns(store_location):
    status, counts = chaos(store_location, "--conversations", "40", "--kills", "0", "--without-cas")
    assert (status, counts["turns lost"] > 0, counts["logs that do not replay"] > 0) == (1, True, True), counts
