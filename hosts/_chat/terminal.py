"""A chat in a terminal: cards, numbered chips, a spinner, line editing, and timers that speak unprompted."""

import getpass
import threading
from contextlib import nullcontext, suppress
from typing import Any

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from turnchart.engine import Committed, Engine, Event, InputError, Reply, Streamed
from turnchart.hosts._chat import cards
from turnchart.hosts._chat.typed import Facts, action_for, field_asked
from turnchart.hosts._printing import complain, plain
from turnchart.hosts._reloading import ReloadingEngine, polling

try:
    import readline
except ImportError:  # Windows has none, and its console edits lines itself.
    readline = None  # type: ignore[assignment]

_STREAMED_SHOWN = 600


class Terminal:
    def __init__(
        self,
        engine: Engine,
        conversation: str | None,
        owner: str,
        reloading: ReloadingEngine | None,
        facts: Facts = None,
    ) -> None:
        self._engine, self._owner, self._reloading = engine, owner, reloading
        self._console = Console(highlight=False)
        self._reply = engine.open(conversation, owner=owner, wait=False, facts=facts)
        self._facts = facts
        self._field: dict[str, Any] | None = None
        self._streamed, self._attempt = "", 0
        self._typing = self._is_hidden = False
        self._lock = threading.RLock()
        # A lock of its own, since closing an engine waits for its listeners, which take the other.
        self._reload_lock = threading.Lock()

    def chat(self) -> None:
        hint = "Type a number to pick an option. Ctrl-C stops a request; Ctrl-D leaves."
        self._console.print(self._engine.chart.translate((self._facts or {}).get("locale"), hint), style="dim")
        self._engine.listen(self._on_event)
        self._resume()
        with polling(self._reload) if self._reloading else nullcontext():
            self._converse()

    def _converse(self) -> None:
        while True:
            try:
                self._wait()
                if (action := self._read()) is not None:
                    self._send(action)
            except InputError as error:
                complain(error)
                continue
            except (EOFError, KeyboardInterrupt):
                print()
                return
            if action is not None and any(message.data.get("close") for message in self._reply.messages):
                return

    def _resume(self) -> None:
        self._show(self._reply, history=True)
        spoken = [message for message in self._reply.messages if message.role != "user"]
        if spoken and spoken[-1].data.get("close"):
            self._send({"type": "repeat"})

    def _read(self) -> str | dict[str, Any] | None:
        self._catch_up()
        asked = self._reply
        self._typing, self._is_hidden = True, asked.secret
        try:
            line = getpass.getpass(self._prompt()) if asked.secret else input(self._prompt())
        finally:
            with self._reload_lock, self._lock:
                self._typing = False
        if asked.secret and line.strip():
            # If a timer has moved the conversation on, it is stale, and is not recorded as an ordinary text.
            return {"type": "submit_text", "text": line, "turn": asked.turn}
        action = action_for(line, self._engine.chart, self._field is not None)
        # A number means the chip that was on screen, even if a timer has since moved the conversation on.
        for number, chip in enumerate(self._reply.chips, 1):
            if line.strip() == str(number):
                return dict(chip.action)
        return action

    def _prompt(self) -> str:
        if self._is_hidden:
            return "(hidden) > "
        default = self._field and self._field.get("default")
        return plain(f"[{default}] > " if default else "> ")

    def _send(self, action: str | dict[str, Any]) -> None:
        last = self._reply
        options: dict[str, Any] = {"owner": self._owner, "wait": False, "since": last.turn, "facts": self._facts}
        self._show(self._engine.send(last.conversation, action, **options))

    def _wait(self) -> None:
        """Spin until the effects end. Ctrl-C cancels the request; if it cannot be cancelled, a second one leaves."""
        refused = False
        while not self._reply.input_enabled:
            last, self._streamed = self._reply, ""
            try:
                with Live(console=self._console, get_renderable=self._progress, transient=True):
                    reply = self._engine.read(last.conversation, owner=self._owner, wait=True, since=last.turn)
                self._show(reply)
            except KeyboardInterrupt:
                if refused:
                    raise
                self._send({"type": "cancel_request"})
                refused = self._reply.outcome != "accepted"

    def _progress(self) -> Group:
        streamed = [Text(plain(self._streamed[-_STREAMED_SHOWN:]).strip(), style="dim")] if self._streamed else []
        return Group(*streamed, _SPINNER)

    def _on_event(self, event: Event) -> None:
        if event.conversation != self._reply.conversation:
            return
        if isinstance(event, Streamed):
            if event.attempt != self._attempt:
                self._streamed, self._attempt = "", event.attempt
            self._streamed += _in_words(event.chunk)
        elif isinstance(event, Committed):
            with self._lock:
                if self._typing:
                    print("\r\x1b[K", end="", flush=True)
                    self._catch_up()
                    self._redraw_prompt()

    def _reload(self) -> None:
        with self._reload_lock:
            if not (self._typing and self._reloading and self._reloading.reloader.has_changed()):
                return
            with self._lock:
                self._typing = False
            print("\r\x1b[K", end="", flush=True)
            last = self._reply
            started = self._reloading.reload(last.conversation, self._owner, wait=False)
            with self._lock:
                reply = started or self._engine.read(last.conversation, owner=self._owner, since=last.turn)
                if reply.messages or reply.chips != last.chips:
                    self._show(reply)
                self._typing = True
                self._redraw_prompt()

    def _redraw_prompt(self) -> None:
        typed = readline.get_line_buffer().strip("\n") if readline and not self._is_hidden else ""
        print(self._prompt(), typed, sep="", end="", flush=True)

    def _catch_up(self) -> None:
        last = self._reply
        if (reply := self._engine.read(last.conversation, owner=self._owner, since=last.turn)).turn > last.turn:
            self._show(reply)

    def _show(self, reply: Reply, *, history: bool = False) -> None:
        self._reply = reply
        for message in reply.messages:
            if message.category != "chips" and (history or message.role != "user"):
                self._console.print(cards.card(message))
        if reply.chips:
            self._console.print(cards.chips(reply))
        if reply.outcome in ("accepted", "rejected"):
            self._field = field_asked(reply)


_SPINNER = Spinner("dots", style="cyan")


def _in_words(chunk: Any) -> str:
    """A piece of prose, or one field of a result."""
    with suppress(KeyError, TypeError):
        value = chunk["value"]
        value = ", ".join(map(str, value)) if isinstance(value, list) else value
        return f"{str(chunk['field']).replace('_', ' ')}: {value}\n" if value else ""
    return chunk if isinstance(chunk, str) else ""
