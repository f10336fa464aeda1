import pytest

CHART = """
from turnchart.engine import Chart, Chip, State, Transition

def tell(turn):
    return turn.say("Today is {day:date}.", day=turn.today)

home = State("home", prompt="What now?", chips=[Chip("Day", "day")])
locales = {"de": {"What now?": "Was nun?"}}
chart = Chart("days", [home], [Transition("day", "home", None, before=tell)], locales=locales)
"""


def test_run_speaks_the_locale_in_the_time_zone(turnchart, tmp_path):
    (tmp_path / "days.py").write_text(CHART)
    options = ["--locale", "de_AT", "--timezone", "Pacific/Auckland", "--now", "2030-01-01T20:00:00Z"]
    printed = turnchart("run", "days:chart", *options, stdin="Day\n").out
    assert printed.startswith("Was nun?")
    assert "Today is 2. Jänner 2030." in printed


def test_a_log_becomes_a_transcript_in_its_own_language(turnchart, tmp_path):
    (tmp_path / "days.py").write_text(CHART)
    turnchart("run", "days:chart", "--locale", "de", "--log", "app.log", stdin="Day\n")
    assert "It passes." in turnchart("replay", "app.log", "--chart", "days:chart", "--transcript", "a.chat").out
    assert "< Was nun?" in (tmp_path / "a.chat").read_text()


def test_check_lists_what_a_locale_lacks(turnchart, tmp_path):
    (tmp_path / "days.py").write_text(CHART)
    warnings = [line.partition("The locale ")[2] for line in turnchart("check", "days:chart").out.splitlines()[:-1]]
    assert warnings == ["'de' lacks 'Day'.", "'de' lacks 'Today is {day:date}.'."]


@pytest.mark.parametrize("command", ["run", "serve"])
@pytest.mark.parametrize(("option", "given"), [("--locale", "de_DE.UTF-8"), ("--timezone", "Mars/Olympus")])
def test_a_bad_value_gets_one_line_and_makes_no_store(turnchart, tmp_path, command, option, given):
    (line,) = turnchart(command, "wine", option, given, status=2).err.splitlines()
    assert given in line
    assert not (tmp_path / "store.db").exists()
