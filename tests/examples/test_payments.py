import hmac
import json
import os
from pathlib import Path

import pytest

from support.cards import ENROLMENT, PIN, Unlock
from support.command import PROGRAM
from support.web import Tab, chromium, serving
from turnchart.engine import Engine
from turnchart.hosts.web import create_app

EXAMPLES = Path(__file__).parents[2] / "examples"
httpx = pytest.importorskip("httpx", reason="needs httpx")
pytest.importorskip("starlette", reason="needs the web extra")


@pytest.fixture
def bank(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setenv("WEBHOOK_KEY", "shared")
    import payments

    with Engine(payments.chart, log=tmp_path / "log.jsonl") as engine, serving(payments.create(engine)) as url:
        yield engine, url


def test_a_signed_payment_is_announced_once_in_the_middle_of_a_transfer(bank, tmp_path):
    engine, url = bank
    body = json.dumps({"id": "evt-1", "conversation": "c", "payer": "Zoe", "cents": 1250}).encode()
    assert engine.send("c", "pay Ana $20").secret
    with httpx.Client(base_url=url, trust_env=False, verify=False) as client:

        def post(key, body=body):
            signature = hmac.new(key, body, "sha256").hexdigest()
            return client.post("/webhook", content=body, headers={"x-signature": signature})

        assert [post(b"guessed").status_code, post(b"shared", b"{}").status_code] == [401, 400]
        assert [post(b"shared").json()["outcome"] for _ in range(2)] == ["accepted", "duplicate"]
    assert engine.send("c", {"type": "payment_arrived", "payer": "Eve", "cents": 1}).outcome == "invalid"
    assert "That PIN is wrong." in engine.send("c", "918273").text
    assert "Send $20.00 to Ana" in engine.send("c", "0420").text
    assert "T-1041" in engine.send("c", "yes").text
    assert engine.read("c").text.count("Zoe has sent you $12.50.") == 1
    log = (tmp_path / "log.jsonl").read_text(encoding="utf-8")
    assert '"918273"' not in log
    assert '"0420"' not in log


@pytest.mark.slow
def test_the_page_masks_a_slot_and_a_field(bank):
    expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
    stored, got = "JSON.stringify([{...localStorage}, {...sessionStorage}])", []
    with chromium() as browser:
        tab = Tab(browser.new_page(), "local")
        tab.page.goto(bank[1])
        tab.say("pay Ana $20")
        expect(hidden := tab.page.locator("input[type=password]")).to_be_focused()
        hidden.fill(PIN)
        assert PIN not in tab.page.evaluate(stored)
        hidden.press("Enter")
        expect(tab.log).to_contain_text("That PIN is wrong.")
        hidden.fill("0420")
        hidden.press("Enter")
        tab.tap("Yes")
        expect(tab.log).to_contain_text("T-1041")
        expect(tab.box).to_have_value("")
        assert PIN not in tab.page.content()

        services = {Unlock: lambda it, call: got.append(call.secret(it.pin))}
        with Engine(ENROLMENT, services) as engine, serving(create_app(engine, owner=lambda request: "local")) as url:
            tab.page.goto(url)
            expect(tab.box).to_be_enabled()
            [row] = engine.store.conversations()
            engine.send(row.id, {"type": "begin"})
            tab.page.get_by_label("Name").fill("Ana")
            hidden.fill(PIN)
            assert PIN not in tab.page.evaluate(stored)
            tab.tap("Continue")
            expect(tab.log).to_contain_text("Are you sure?")
            engine.send(row.id, {"type": "yes"})
            assert (got, PIN in tab.page.content(), tab.faults) == ([PIN], False, [])
            tab.page.close()


@pytest.mark.slow
def test_the_terminal_neither_echoes_nor_recalls_the_pin(tmp_path):
    pexpect = pytest.importorskip("pexpect", reason="needs pexpect")
    env = os.environ | {"PYTHONPATH": str(EXAMPLES), "TERM": "xterm", "TURNCHART_MODEL": ""}
    command = ["run", "payments:chart", "--store", "store.db"]
    with pexpect.spawn(PROGRAM, command, cwd=tmp_path, env=env, encoding="utf-8", timeout=60) as chat:
        shown = ""
        for prompt, line in [("\n> ", "pay Ana $20"), ("(hidden) > ", PIN), ("(hidden) > ", "0420"), ("\n> ", "")]:
            chat.expect([prompt.replace("(", r"\(").replace(")", r"\)"), r"2004h> "])
            shown += chat.before
            chat.sendline(line) if line else chat.send("\x1b[A")  # The up arrow.
        chat.expect_exact("pay Ana $20")
        shown += chat.before
    assert "That PIN is wrong." in shown
    assert PIN not in shown
    assert "0420" not in shown
