"""`turnchart test`, and transcripts as pytest items."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import shop
from turnchart.engine import MatchText
from turnchart.engine.testing import Driver, Fake

SHOP = "chart: support.shop:chart\n"
TILL = """
from pathlib import Path
from support.shop import Charge, Quote, shop

def services(setup):
    Path("built").write_text(repr(setup.store))
    return {Quote: lambda quote, call: len(quote.item), Charge: lambda charge, call: Path("charged").touch()}

chart = shop()
chart.services = services
"""
WAVER = """
from turnchart.engine import Chart, Intent, State
here = State("here", intents=[Intent("Leave", "leave", ["bye"])])
chart = Chart("waver", [here, "gone"], [["leave", "here", "gone"]])
"""
DATED = """
from turnchart.engine import Chart, State
chart = Chart("dated", [State("idle", prompt=lambda turn: turn.say("It is {at}.", at=f"{turn.now:%d %B %Y, %H:%M}"))])
"""


@pytest.fixture
def play(turnchart, tmp_path):
    def play(text, *options, status=0):
        (tmp_path / "a.chat").write_text(text, encoding="utf-8")
        return turnchart("test", *options, status=status)

    return play


def test_every_kind_of_line_passes_where_it_holds(play):
    printed = play(
        SHOP
        + """
        fake: Quote -> 50
        fake: Quote item=gold -> 900

        == A purchase
        < What would you like?
        > green tea
        run: Quote item="green tea"
        < Shall ... order it?
        not: too dear
        chips: Buy | Leave
        tap: Buy
        run: Charge price=50
        < Thank you.
        state: idle
        chips:

        # The more particular fake comes later, so it wins.
        == Too dear
        > gold
        < Too dear

        == Waiting
        picture:
        run: Quote item="a picture" -> pending
        send: cancel_request
        > tea
        wait: 59s
        state: offer
        wait: 1 minute
        < expired
        > tea
        run: Quote -> error timeout
        < too long
        send: {"type": "buy"}
        < isn't possible
        """
    ).out
    assert printed.splitlines() == [
        "shop: took 9 of 11 transitions. Never taken:",
        "  offer --haggle--> quoting",
        "  offer --leave--> idle",
        "3 passed, 0 failed.",
    ]


@pytest.mark.parametrize(
    ("lines", "number", "problem"),
    [
        ("< Shall I sell it?", 4, "This was not said."),
        ("< Shall I ord", 4, "This was not said."),
        ("< order it\n< Shall I", 5, "not in this order"),
        ("not: SHALL i", 4, "This was said."),
        ("state: idle", 4, "The state is offer."),
        ("chips: Buy", 4, "The chips are Buy | Leave."),
        ("ask: item", 4, "It asked for no slot or field."),
        ("run: Quote item=cake", 4, 'Its item is "tea", and not "cake".'),
        ("run: Quote size=1", 4, "It has no field size."),
        ("run: Charge", 4, "This did not run."),
        ("tap: Sell", 4, "On offer: Buy | Leave."),
        ("tap: Buy", 4, "The write Charge ran"),
        ("tap: Buy\nrun: Charge price=5", 5, "Its price is 50"),
        ("> hello", 4, "This was rejected."),
        ("tap: Leave\n> boom", 5, 'raise ValueError("no such item")'),
    ],
)
def test_a_difference_is_shown_at_its_line(play, lines, number, problem):
    printed = play(f"{SHOP}fake: Quote -> 50\n> tea\n{lines}", status=1).out
    assert printed.startswith(f"a.chat:{number}: a\n")
    assert problem in printed
    assert printed.endswith("0 passed, 1 failed.\n")


def test_a_number_does_not_match_part_of_another(play):
    asked = "chart: examples.shop:chart\n> tea\nrun: Quote -> 1250\n< "
    sys.path.append(str(Path(__file__).parents[2]))
    play(asked + "for £1250")
    play(asked + "for £12", status=1)
    play(asked + "for £12...")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (SHOP + "> a\nstat: idle", "3: 'stat: idle' is not a line of a transcript. Did you mean 'state:'?"),
        (SHOP + "> a\nHello there", "3: 'Hello there' is not a line"),
        (SHOP + ">", "2: Something must follow"),
        (SHOP + "< ...", "2: That would match anything"),
        (SHOP + "state: ofer", "2: shop has no state 'ofer'. Did you mean offer?"),
        (SHOP + "run: Qoute", "2: shop has no effect 'Qoute'. Did you mean Quote?"),
        (SHOP + "run: Quote item=green tea", "2: 'tea' is not a field"),
        (SHOP + "run: Quote -> twelve", "2: 'twelve' is not JSON"),
        (SHOP + 'run: Quote -> "twelve"', "2: This result cannot be read as int"),
        (SHOP + "run: Quote -> " + "[" * 100_000, "2: '[[["),
        (SHOP + "fake: Quote\n> a", "2: A fake needs its result"),
        (SHOP + "wait: soon", "2: A wait is a time"),
        (SHOP + "now: tomorrow\n> a", "2: 'now:' needs an ISO date"),
        (SHOP + "> a\nnow: 2026-01-01", "3: 'now:' is a setting"),
        (SHOP + "picture: missing.png", "2: The picture cannot be read"),
        (SHOP + "== one\n== two\n> a", "2: This conversation is empty"),
        ("", "1: This conversation is empty"),
        ("> a", "1: Name the chart"),
        ("\nchart: nowhere:chart\n> a", "2: Cannot import nowhere"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_file_is_named_with_its_line_and_the_others_still_run(play, tmp_path, text, error):
    (tmp_path / "b.chat").write_text(f"{SHOP}state: idle")
    printed = play(text, status=2)
    assert printed.err.startswith(f"turnchart: a.chat:{error}")
    assert "1 passed" in printed.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(turnchart, tmp_path, encoding):
    text = f'{SHOP}> rosé\nrun: Quote item="ros\\u00e9" -> 1\n'
    (tmp_path / "a.chat").write_bytes(text.replace("\n", " \r\n").encode(encoding))
    assert "1 passed" in turnchart("test", "a.chat").out


def test_the_banks_transcripts_pass(turnchart):
    assert turnchart("test", Path(__file__).parents[2] / "examples").out.endswith(" passed, 0 failed.\n")


def test_finding_nothing_is_no_pass(turnchart):
    assert "There is no .chat file" in turnchart("test", status=2).err
    assert "gone.chat: cannot be read" in turnchart("test", "gone.chat", status=2).err


def test_a_service_runs_only_if_it_is_named_and_never_gets_the_users_store(play, tmp_path):
    (tmp_path / "till.py").write_text(TILL)
    assert "Quote ran, and has no result" in play("chart: till:chart\n> tea", status=1).out
    play("chart: till:chart\n> tea\nrun: Quote -> 3\ntap: Buy\nrun: Charge")
    assert not (tmp_path / "built").exists()
    play("chart: till:chart\nreal: Quote\n> cake\ntap: Buy\nrun: Charge price=4")
    play("chart: till:chart\nreal: all\n> cake\ntap: Buy", status=1)
    assert not (tmp_path / "charged").exists()
    play("chart: till:chart\nreal: all\n> cake\ntap: Buy\nrun: Charge")
    assert (tmp_path / "charged").exists()
    assert (tmp_path / "built").read_text() == "None"
    assert not (tmp_path / "store.db").exists()


def test_the_date_is_fixed_and_a_chart_is_found_above_its_transcript(turnchart, tmp_path):
    (tmp_path / "app/chats").mkdir(parents=True)
    (tmp_path / "app/dated.py").write_text(DATED)
    text = (
        "chart: dated:chart\nnow: 2031-03-01\n== a\n< 01 March 2031\n== b\nnow: 2031-03-01T00:30+01:00\n< 28 February"
    )
    (tmp_path / "app/chats/a.chat").write_text(text)
    assert "2 passed" in turnchart("test").out
    (tmp_path / "other").mkdir()
    (tmp_path / "other/dated.py").write_text(DATED)
    (tmp_path / "other/a.chat").write_text(text)
    assert "is already imported as dated" in turnchart("test", status=2).err


def test_a_match_by_meaning_is_played_and_written_with_no_encoder(play, turnchart, tmp_path, monkeypatch):
    monkeypatch.setenv("TURNCHART_ENCODER", str(tmp_path / "missing"))
    (tmp_path / "waver.py").write_text(WAVER)
    play("chart: waver:chart\nseed: 1\n> so long\n< didn't follow")
    assert "a.chat:2: " in play("chart: waver:chart\nmeaning: on\n> so long", status=2).err
    play('chart: waver:chart\nmeaning: on\n> so long\nrun: MatchText -> ["Leave"]\nstate: gone')
    Driver(sys.modules["waver"].chart, {MatchText: Fake(["Leave"])}, log="app.log").say("so long")
    turnchart("replay", "app.log", "--chart", "waver:chart", "--transcript", "b.chat", "--emit-test", "case.py")
    assert (tmp_path / "b.chat").read_text().endswith("state: gone\n")
    assert "2 passed" in turnchart("test").out


def test_replay_writes_users_text_as_text_and_never_over_a_file(turnchart, tmp_path):
    typed = ' "two"\n== lines \x1b[2J\u2028'
    chat = Driver(shop.chart, log="app.log", raises=False)
    chat.say("boom")
    chat.say(typed)
    chat.resolve(50)
    write = ("replay", "app.log", "--chart", "support.shop:chart", "--transcript", "a.chat")
    assert "Wrote a.chat. It passes.\n" in turnchart(*write).out
    written = (tmp_path / "a.chat").read_text(encoding="utf-8")
    assert written.replace("\n", "").isprintable()
    assert "1 passed" in turnchart("test").out
    assert "This was not said" in turnchart("test", "--chart", "support.shop:reworded", status=1).out
    assert "already exists" in turnchart(*write, status=2).err


@pytest.mark.slow
def test_pytest_collects_transcripts_and_leaves_other_projects_alone(tmp_path):
    def run_pytest(*paths):
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-m", "pytest", "-p", "turnchart", "-rA", *paths]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout

    (tmp_path / "irc.chat").write_text("<ann> hello")
    (tmp_path / "test_light.py").write_text(
        "import sys\ndef test_light(): assert 'turnchart.engine' not in sys.modules"
    )
    assert "= 1 passed in" in run_pytest()
    (tmp_path / "shop.chat").write_text(f"{SHOP}== greets\n< What would you like?\n== sings\n< La", encoding="utf-16")
    printed = run_pytest("shop.chat")
    assert "PASSED shop.chat::greets" in printed
    assert "FAILED shop.chat::sings" in printed
    assert "^ This was not said." in printed
