"""examples/telegram.py, through python-telegram-bot, against a stand-in for the Bot API."""

import asyncio
import json
import queue
import runpy
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from attrs import frozen
from telegram.ext import ApplicationBuilder

from turnchart.engine import AsyncEngine, Chart, Signal, State, Transition, Write, say
from turnchart.engine.testing import Fake
from turnchart.machines.parts import yes_no

Channel = runpy.run_path(str(Path(__file__).parents[2] / "examples/telegram.py"))["Channel"]
USER = {"id": 42, "is_bot": False, "first_name": "A", "language_code": "en"}
MESSAGE = {"message_id": 1, "date": 1, "chat": {"id": 42, "type": "private"}, "from": USER}


@frozen
class Basket:
    item: str = ""


@frozen
class Order(Write[None]):
    item: str


class Shipped(Signal):
    pass


CHART = Chart(
    "shop",
    ["idle", yes_no("sure", "Order {item}?"), State("ordering", effect=Order)],
    [
        Transition("submit_text", "idle", "sure", before=lambda turn: turn.set(item=turn.event.text)),
        Transition("yes", "sure", "ordering"),
        Transition("no", "sure", "idle"),
        Transition("done", "ordering", "idle", before=say("It is ordered.")),
        Transition("shipped", "*", None, before=say("It is on its way.")),
    ],
    context=Basket,
    signals=[Shipped],
)


class BotApi(BaseHTTPRequestHandler):
    def do_POST(self):
        fields = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"] or 0)).decode()))
        method, result = self.path.rpartition("/")[2], True
        if method == "getMe":
            result = {"id": 1, "is_bot": True, "first_name": "Shop", "username": "shop_bot"}
        elif method == "getUpdates":
            try:
                result = [self.server.updates.get(timeout=0.02)]
            except queue.Empty:
                result = []
        elif method == "sendMessage" or "text" in fields:
            self.server.sent.put(fields)
            result = MESSAGE if method == "sendMessage" else True
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"ok": True, "result": result}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), BotApi) as server:
        server.updates, server.sent = queue.Queue(), queue.Queue()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_buttons_repeated_updates_and_a_pushed_signal(api):
    order = Fake(None)

    def typed(id, text):
        api.updates.put({"update_id": id, "message": {**MESSAGE, "text": text}})

    def tapped(id, button):
        query = {"id": str(id), "from": USER, "chat_instance": "1", "message": MESSAGE, "data": button["callback_data"]}
        api.updates.put({"update_id": id, "callback_query": query})

    async def heard():
        return await asyncio.to_thread(api.sent.get, timeout=20)

    async def talk(engine):
        typed(1, "<b>tea</b>")
        question = await heard()
        assert (question["chat_id"], question["text"], question.get("parse_mode")) == ("42", "Order <b>tea</b>?", None)
        [yes], [no] = json.loads(question["reply_markup"])["inline_keyboard"]
        tapped(2, yes)
        assert (yes["text"], (await heard())["text"]) == ("Yes", "It is ordered.")
        typed(1, "<b>tea</b>")
        tapped(3, no)
        assert "earlier question" in (await heard())["text"]
        await engine.signal("telegram-42", Shipped())
        assert (await heard())["text"] == "It is on its way."
        typed(4, "x" * 4000)
        assert ["reply_markup" in await heard() for _ in range(2)] == [False, True]

    async def main():
        builder = ApplicationBuilder().token("1:test").base_url(f"http://127.0.0.1:{api.server_port}/bot")
        channel = Channel(AsyncEngine(CHART, {Order: order}), builder)
        async with channel.application as application:
            await channel.start(application)
            await application.updater.start_polling()
            await application.start()
            try:
                await talk(channel.engine)
            finally:
                await application.updater.stop()
                await application.stop()
                await channel.stop(application)

    asyncio.run(main())
    assert (order.requests, api.sent.empty()) == ([Order("<b>tea</b>")], True)
