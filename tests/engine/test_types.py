"""A type checker finds the mistakes in a user's chart. Each is marked with the code of its error."""

import re
from pathlib import Path

import pytest

CHART = Path(__file__).with_name("mistyped_chart.txt")
ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_mypy_finds_every_planted_mistake_and_nothing_else(tmp_path, monkeypatch):
    from mypy import api

    (tmp_path / "turnchart").mkdir()
    (tmp_path / "turnchart/engine").symlink_to(ROOT / "engine")
    (tmp_path / "mypy.ini").write_text("[mypy]\nplugins = turnchart.engine.mypy_plugin")
    monkeypatch.chdir(tmp_path)
    source = CHART.read_text("utf-8")
    report, *_ = api.run(["--strict", "--explicit-package-bases", "--follow-imports=silent", "--command", source])
    planted = {(number, line.split("  # ")[1]) for number, line in enumerate(source.split("\n"), 1) if "  # " in line}
    found = {(int(number), code) for number, code in re.findall(r"(?m)^<string>:(\d+): error: .*\[([\w-]+)\]$", report)}
    assert len(planted) >= 12
    assert found == planted, report
