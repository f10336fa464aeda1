"""The chat in a real terminal."""

import os
from pathlib import Path

import pytest

from support.command import PROGRAM

pexpect = pytest.importorskip("pexpect", reason="needs pexpect")

SLOW_SHOP = """
from support.teashop import Buy, Quote, shop

chart = shop(patience=0.5)
Quote.timeout = 60
chart.services = lambda setup: {Quote: lambda it, call: call.cancelled.wait(60 * (it.item == "slow")) or 12, Buy: print}
"""


@pytest.fixture
def terminal(tmp_path):
    def start(*args):
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "TERM": "xterm", "TURNCHART_MODEL": ""}
        command = ["run", *args, "--store", "store.db"]
        return pexpect.spawn(PROGRAM, command, cwd=tmp_path, env=env, encoding="utf-8", timeout=60)

    return start


def answer(chat, question, line):
    chat.expect_exact(question)
    chat.expect_exact("> ")
    chat.sendline(line)


@pytest.mark.slow
def test_quitting_halfway_through_the_form_comes_back_to_the_same_question(terminal):
    chat = terminal("wine")
    for question, line in [
        ("Hello", "Penfolds Grange 2016"),
        ("Not Correct", "1"),
        ("Learn More", "1"),
        ("What size", ""),
        ("Where will", "quit"),
    ]:
        answer(chat, question, line)
    chat.expect(pexpect.EOF)
    chat = terminal("wine")
    chat.expect_exact("Goodbye")
    answer(chat, "Where will you keep it?", "Rack A")
    chat.expect_exact("Where did it come from?")
    chat.expect_exact("> ")
    chat.sendeof()
    chat.expect(pexpect.EOF)
    assert chat.wait() == 0


@pytest.mark.slow
def test_ctrl_c_cancels_a_request_and_a_timeout_speaks_unprompted(terminal, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_SHOP)
    chat = terminal("slow:chart")
    answer(chat, "What would you like?", "slow")
    chat.expect("[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]")
    chat.sendintr()
    answer(chat, "What would you like?", "teapot")
    assert chat.expect_exact("That question has expired") == 0
    chat.close()
