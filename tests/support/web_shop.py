"""A chart that the web host knows nothing of, with a clock that a test moves and a request that it can hold up."""

import asyncio
import struct
import threading
import time
import zlib

from attrs import frozen

from turnchart.engine import Chart, Effect, Engine, State, Transition, Turn, Write, report, say
from turnchart.machines.parts import yes_no


@frozen
class Order:
    item: str = ""
    price: int = 0
    margin: str = "our secret"


@frozen
class Quote(Effect[int]):
    timeout = 120.0

    item: str


@frozen
class Buy(Write[None]):
    item: str


def kick(turn):
    raise RuntimeError("our secret")


receipt = say("Bought {item}.\nPrice: {price}\nCome again.", "receipt")
chart = Chart(
    "shop",
    [
        State("idle", prompt="What would you like?"),
        State("quoting", effect=Quote),
        yes_no("confirming", "Buy {item} for {price}?", timeout=600),
        State("buying", effect=Buy),
    ],
    [
        Transition("submit_text", "idle", "quoting", before=lambda turn: turn.set(item=turn.event.text)),
        Transition("submit_image", "idle", "quoting", before=lambda turn: turn.set(item="that")),
        Transition("done", "quoting", "confirming", before=lambda turn: turn.set(price=turn.event.result)),
        Transition("cancel_request", "quoting", "idle"),
        Transition("yes", "confirming", "buying"),
        Transition("no", "confirming", "idle"),
        Transition("timeout", "confirming", "idle", before=report),
        Transition("done", "buying", "idle", before=receipt),
        Transition("failed", ["quoting", "buying"], "idle", before=report),
        Transition("help", "*", None, before=lambda turn: turn.say("Name a thing.").ask_again()),
        Transition("reset", "*", "idle", before=Turn.clear_history),
        Transition("kick", "*", None, before=kick),
    ],
    context=Order,
)


class Shop:
    """Quoting an item that starts with "slow" streams three chunks, and then waits for `go`."""

    def __init__(self, store=None, kind=Engine, **options):
        self.go, self.bought, self.skipped = threading.Event(), [], 0.0
        services = {Quote: self._quote, Buy: lambda buy, call: self.bought.append(buy.item)}
        self.engine = kind(chart, services, store=store, clock=lambda: time.time() + self.skipped, **options)

    async def _quote(self, quote, call):
        if quote.item.startswith("slow"):
            self.stream = call.stream
            for chunk in ("Asking ", "around", {"field": "shelf", "value": "top"}):
                call.stream(chunk)
            while not self.go.is_set():
                await asyncio.sleep(0.01)
        return 12


def png():
    """A grey picture, 8 pixels a side."""
    parts = {
        b"IHDR": struct.pack(">2I5B", 8, 8, 8, 0, 0, 0, 0),
        b"IDAT": zlib.compress((b"\0" + b"\x80" * 8) * 8),
        b"IEND": b"",
    }
    chunks = (
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in parts.items()
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)
