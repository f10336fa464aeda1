"""Every installed chart against its documents. A new chart needs its files in diagrams/specs/, and nothing here."""

from pathlib import Path

import pytest

from support.command import installed_charts
from support.outside import shared
from turnchart.diagrams import check

SPECS = Path(__file__).parents[2] / "diagrams/specs"
CHARTS = installed_charts()
pytestmark = pytest.mark.parametrize("name", CHARTS)


def design_of(name):
    return shared("specs/wine-sommelier.md" if name == "wine" else f"specs/{name}-states.md")


def test_the_chart_is_its_own_spec_transition_for_transition(name):
    report = check(CHARTS[name], SPECS / f"{name}.md")
    assert not report.problems
    assert not report.warnings
    assert {diagram.compared for diagram in report.diagrams} == {"transitions"}, "add <!-- turnchart: exact -->"


def test_the_chart_has_every_edge_of_its_design(name):
    assert not check(CHARTS[name], design_of(name), allow_extra=True).problems


def test_the_design_and_the_additions_draw_the_whole_chart(name):
    additions = SPECS / f"{name}-additions.md"
    assert not check(CHARTS[name], design_of(name), *[additions] * additions.exists()).problems


def test_additions_are_true_and_the_design_alone_does_not_pass(name):
    additions = SPECS / f"{name}-additions.md"
    if not additions.exists():
        pytest.skip(f"{name} adds nothing to its design")
    assert not check(CHARTS[name], additions, allow_extra=True).problems
    assert {problem.kind for problem in check(CHARTS[name], design_of(name)).problems} >= {"extra-edge"}
