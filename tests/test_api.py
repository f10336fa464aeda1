"""The public API is what docs/reference.md lists, and a break in it is noticed."""

import importlib
import re
import runpy
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("engine", "flows", "machines", "diagrams", "hosts")


def test_the_reference_lists_every_public_name_and_no_other():
    public = {}
    for source in (path.relative_to(ROOT) for name in PACKAGES for path in (ROOT / name).rglob("*.py")):
        parts = [part for part in source.with_suffix("").parts if part != "__init__"]
        if not any(part.startswith("_") for part in parts):
            module = importlib.import_module(".".join(["turnchart", *parts]))
            assert hasattr(module, "__all__") or len((ROOT / source).read_text().splitlines()) <= 1, source
            if hasattr(module, "__all__"):
                public[module.__name__] = set(module.__all__)
    rows = re.findall(r"(?m)^\| `(turnchart\.[\w.]+)` \| (.*) \|$", (ROOT / "docs/reference.md").read_text("utf-8"))
    assert {module: set(re.findall(r"`(\w+)`", names)) for module, names in rows} == public


@pytest.mark.slow
def test_a_break_is_reported_and_a_private_change_is_not(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / name)
    for file, old, new in [
        ("engine/_runtime/engine.py", "sweep: bool", "sweeps: bool"),
        ("engine/_chart/states.py", "    primary: bool = False\n", "    primary: bool\n"),
        ("engine/testing/_driver.py", "def tap(", "def press("),
        ("engine/_interpreter/firing.py", "def fire(", "def shoot("),
    ]:
        source = (ROOT / file).read_text("utf-8")
        assert old in source
        (tmp_path / file).write_text(source.replace(old, new), "utf-8")
    found = "\n".join(runpy.run_path(str(ROOT / ".ci/api.py"))["breaks"](ROOT, tmp_path))
    assert [name in found for name in ("sweep", "primary", "tap", "fire")] == [True, True, True, False], found
