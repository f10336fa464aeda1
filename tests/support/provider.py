"""A scriptable OpenAI-compatible server on loopback, for testing through real litellm.

    with Provider() as provider:
        provider.point(monkeypatch)            # or pass provider.env to a subprocess
        provider.script(fails(429), says({"producer": "Penfolds"}))
        ...                                    # use the model MODEL
        assert provider.requests[0].data == {"text": "grange"}

Each request takes the next answer in the script, and the last one repeats. An answer may also be a function from the
`Request` to an answer.
"""

import json
import threading
import warnings
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from attrs import Factory, evolve, frozen

from turnchart.engine import ReadText, from_json

MODEL = "openai/test"
KEY = "test-key-4f9a1c"


@frozen
class Request:
    body: dict
    path: str = ""

    @property
    def model(self):
        """Without its provider: "test" for MODEL."""
        return self.body["model"]

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def instructions(self):
        return self.messages[0]["content"]

    @property
    def data(self):
        content = self.messages[1]["content"]
        return json.loads(content if isinstance(content, str) else content[0]["text"])

    @property
    def pictures(self):
        """As data URLs."""
        content = self.messages[1]["content"]
        return [] if isinstance(content, str) else [part["image_url"]["url"] for part in content[1:]]

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


@frozen
class Answer:
    events: tuple = ()
    """What is streamed: a dict is sent as data, and a string as it is."""
    status: int = 200
    body: str | None = None
    """Sent whole, in place of a stream."""
    headers: dict = Factory(dict)
    pause: float = 0.0
    """Seconds before each event."""
    ending: str = "done"
    """"done"; "close" ends the response early; "reset" drops the connection; "hang" goes silent."""


def says(content, *, sources=(), finish="stop", tokens=(100, 20), pause=0.0):
    """Text, or any other value as JSON, in small pieces. `sources` are cited addresses; `tokens` are in and out."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    size = max(8, len(text) // 12)
    deltas = [{"content": text[start : start + size]} for start in range(0, len(text), size)]
    if sources:
        cited = [{"url": url, "title": "", "start_index": 0, "end_index": 1} for url in sources]
        deltas.append({"annotations": [{"type": "url_citation", "url_citation": one} for one in cited]})
    return Answer(_events(deltas, finish, tokens), pause=pause)


def says_in_pieces(*pieces):
    return Answer(_events([{"content": piece} for piece in pieces], "stop", (100, 20)))


def calls(*made, text="", id="call_{}"):
    """Tool calls, each a (name, arguments) pair. Arguments given as a string are sent as they are."""
    deltas = [{"content": text}] if text else []
    for index, (name, arguments) in enumerate(made):
        raw = arguments if isinstance(arguments, str) else json.dumps(arguments)
        head = {"id": id.format(index), "type": "function", "function": {"name": name, "arguments": raw[:5]}}
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in (head, {"function": {"arguments": raw[5:]}})]
    return Answer(_events(deltas, "tool_calls", (100, 20)))


def fails(status, code="error", message="It failed.", *, retry_after=None):
    body = json.dumps({"error": {"message": message, "type": code, "code": code}})
    return Answer(status=status, body=body, headers={} if retry_after is None else {"Retry-After": str(retry_after)})


def cut(text, ending="reset"):
    """A stream that breaks off after `text`."""
    return Answer(says(text).events[:-2], ending=ending)


def breaks(text, code, message):
    """A stream that reports an error after `text`."""
    return Answer((*cut(text).events, {"error": {"message": message, "type": code, "code": code}}))


def reading(text, question, *offers):
    """The effect that asks a model to choose among offers, each a type, its meaning and the schema of its fields."""
    offered = [dict(zip(("type", "meaning", "fields"), offer, strict=True)) for offer in offers]
    return from_json({"text": text, "question": question, "offers": offered}, ReadText)


def hangs():
    return cut("", ending="hang")


def keeps_alive():
    """Bytes for a minute, and never an answer."""
    return Answer((": thinking\n\n",) * 3000, pause=0.02)


def no_choices():
    return Answer((_chunk([]),))


def _chunk(choices, **rest):
    return {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "choices": choices, **rest}


def _events(deltas, finish, tokens):
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    return (
        *(_chunk([{"index": 0, "delta": delta}]) for delta in [{"role": "assistant", "content": ""}, *deltas]),
        _chunk([{"index": 0, "delta": {}, "finish_reason": finish}]),
        _chunk([], usage=usage),
    )


class Pauses(threading.Event):
    """A cancel flag that notes each wait and returns at once."""

    def __init__(self):
        super().__init__()
        self.taken = []

    def wait(self, timeout=None):
        self.taken.append(timeout)


class Provider:
    def __init__(self, *answers):
        self.requests = []
        self.hung_up = threading.Event()
        """Set when a client leaves before the end of an answer."""
        self._answers = list(answers) or [fails(400, message="The test gave no script.")]
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def env(self):
        """The variables that send every "openai/..." model here, and keep litellm off the network."""
        base = f"{self.url}/v1"
        return {"OPENAI_API_BASE": base, "OPENAI_BASE_URL": base, "OPENAI_API_KEY": KEY, "LITELLM_OFFLINE_MODE": "True"}

    def point(self, monkeypatch):
        """Set `env` in this process, and clear the developer's own limits."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        for name in ("TURNCHART_DAILY_BUDGET", "TURNCHART_DAILY_TOKENS", "TURNCHART_MODEL_TIMEOUT"):
            monkeypatch.delenv(name, raising=False)
        warnings.filterwarnings("ignore", r"Items? .* `ReadOnly` qualifier")
        warnings.filterwarnings("ignore", "Accessing the 'model_")  # litellm's use of pydantic, on every chunk.

    def script(self, *answers):
        with self._lock:
            self._answers = list(answers)

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        answer = answer(request) if callable(answer) else answer
        if answer.body is not None:
            return answer
        named = [{"model": request.model, **event} if isinstance(event, dict) else event for event in answer.events]
        return evolve(answer, events=[e if isinstance(e, str) else f"data: {json.dumps(e)}\n\n" for e in named])


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        provider = self.server.provider
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = provider._answer(Request(body, self.path))
        kind = "text/event-stream" if answer.body is None else "application/json"
        headers = {"Content-Type": kind, "Transfer-Encoding": "chunked", "Connection": "close", **answer.headers}
        try:
            self.send_response(answer.status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for event in answer.events if answer.body is None else [answer.body]:
                if provider._closed.wait(answer.pause):
                    return
                self._send(event)
        except OSError:
            provider.hung_up.set()
            return
        with suppress(OSError):
            if answer.ending == "hang":
                provider._closed.wait()
            elif answer.ending != "reset":
                if answer.ending == "done" and answer.body is None:
                    self._send("data: [DONE]\n\n")
                self._send("")

    def _send(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *arguments):
        pass
