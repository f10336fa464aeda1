"""`run --reload` and `serve --reload`."""

import json
import os
import re
import subprocess

import pytest

from support.command import PROGRAM
from support.web import until

BOT = """
from turnchart.engine import Chart, Chip, State, Transition, say
from phrases import ECHO

chart = Chart("bot", ["idle", State("chatting", chips=[Chip("Stop", "stop")])], [
    Transition("submit_text", "*", "chatting", after=say(ECHO)), Transition("stop", "chatting", "idle"),
])
"""


@pytest.fixture(autouse=True)
def edit(tmp_path):
    def edit(old, new):
        for file in (tmp_path / "bot.py", tmp_path / "phrases.py"):
            if old in (text := file.read_text()):
                file.write_text(text.replace(old, new))

    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "phrases.py").write_text("ECHO = 'Version 1.'\n")
    return edit


def test_a_chat_goes_on_through_edits_good_and_broken(turnchart, edit):
    edits = [("", ""), ("1.", "2."), ("'Version", "Version"), ("Version 2", "'Version 3"), ("say(E", "sya(E")]
    edits += [("sya(", "say("), ('"stop", "chatting"', '"stop", "chating"'), ("chatt", "chat"), ("", "")]

    def lines():
        for old, new in edits:
            if old:
                edit(old, new)
            yield '{"type": "submit_text", "text": "hi"}\n'

    printed = turnchart("run", "bot:chart", "--json", "--reload", "--store", ":memory:", stdin=lines())
    first, *kept, restarted, last = map(json.loads, printed.out.splitlines())
    assert [reply["messages"][1]["text"][-2] for reply in kept] == list("1223333")
    assert {reply["conversation"] for reply in kept} == {first["conversation"]}
    assert (restarted["state"], last["state"]) == ("idle", "chating")
    assert first["conversation"] != restarted["conversation"] == last["conversation"]
    for told in ("phrases.py:1: SyntaxError", "bot.py:6: NameError", "Did you mean 'chatting'?", "Starting a new one"):
        assert told in printed.err


@pytest.mark.slow
def test_a_terminal_takes_up_an_edit_unprompted_and_keeps_what_is_half_typed(edit, tmp_path):
    pexpect = pytest.importorskip("pexpect", reason="needs pexpect")
    options, env = ["--reload", "--store", "store.db"], os.environ | {"TERM": "xterm", "TURNCHART_MODEL": ""}
    chat = pexpect.spawn(PROGRAM, ["run", "bot:chart", *options], cwd=tmp_path, env=env, encoding="utf-8", timeout=60)
    chat.expect_exact("> ")
    chat.sendline("hi")
    chat.expect("Version 1.*Stop.*> ")
    chat.send("half")
    chat.expect_exact("half")
    edit('"Stop"', '"Halt"')
    chat.expect("Reloaded bot:chart.*Halt.*> half")
    chat.sendline()
    chat.expect("Version 1.*> ")
    chat.sendeof()
    chat.expect(pexpect.EOF)
    assert chat.wait() == 0


@pytest.mark.slow
def test_a_server_takes_up_an_edit_and_outlives_a_broken_one(edit, tmp_path):
    httpx = pytest.importorskip("httpx", reason="needs httpx")
    command = [PROGRAM, "serve", "bot:chart", "--reload", "--port", "0", "--store", "store.db"]
    command += ["--log", "app.log", "--log-unread"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("TURNCHART_")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=env, **pipes) as server, httpx.Client(trust_env=False) as client:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0] + "/api/bot/conversations"
            url += f"/{client.post(url).json()['conversation']}/actions"

            def answer():
                return client.post(url, json={"type": "submit_text", "text": "hi"}).text

            edit("'Version", "Version")
            assert "phrases.py:1: SyntaxError" in server.stderr.readline()
            assert "Version 1." in answer()
            edit("Version 1", "'Version 2")
            until(lambda: "Version 2." in answer())
            server.terminate()
            assert (server.wait(30), server.stderr.read()) == (0, "Reloaded bot:chart.\n")
        finally:
            server.kill()
