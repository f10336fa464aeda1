import json
import queue
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from support.command import PROGRAM, command, installed_charts, main
from support.web import PATIENCE, following

TOKEN = "sixteen-letters-or-more"


@pytest.fixture
def gated(monkeypatch):
    """Runs `turnchart serve` on a thread, which is quicker than a process, and gives its address."""
    import uvicorn

    started, run = queue.SimpleQueue(), uvicorn.Server.run

    def announce(server, sockets):
        started.put((server, sockets[0].getsockname()[1]))
        run(server, sockets)

    @contextmanager
    def gated(*options):
        with ThreadPoolExecutor(1) as thread:
            ended = thread.submit(command, "serve", "story", "--port", 0, "--store", ":memory:", *options)
            server, port = started.get(timeout=PATIENCE)
            try:
                yield f"http://127.0.0.1:{port}"
            finally:
                server.should_exit = True
        ended.result()

    monkeypatch.delenv("TURNCHART_TOKEN", raising=False)
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)  # Only the main thread may.
    monkeypatch.setattr(uvicorn.Server, "run", announce)
    return gated


def test_without_a_token_only_this_machines_names_are_answered(client_for, gated):
    hosts = {"localhost:8000": 200, "[::1]:80": 200, "127.0.0.1": 200}
    hosts |= dict.fromkeys(["other.example", "127.0.0.1.other.example", "localhost.other.example:80", "["], 403)
    with gated() as url:
        client = client_for(base=url)
        assert {host: client.get("/api/charts", headers={"host": host}).status_code for host in hosts} == hosts


def test_a_token_is_asked_of_programs_and_browsers(client_for, gated):
    with gated("--token", TOKEN) as url:
        client = client_for(base=url)
        assert [client.get(path).status_code for path in ("/", "/?token=é", "/api/charts")] == [401] * 3
        assert client.get("/api/charts", headers={"authorization": "Bearer wrong"}).status_code == 401
        assert client.get("/api/charts", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
        entered = client.get(f"/?token={TOKEN}")
        assert (entered.status_code, "HttpOnly" in entered.headers["set-cookie"]) == (303, True)
        assert TOKEN not in str(entered.headers)
        assert client.post("/api/story/conversations").status_code == 201
        assert client.post("/api/story/conversations", headers={"origin": "https://other.example"}).status_code == 403


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "set a token"),
        (["--host", ""], "set a token"),
        (["--token", "short"], "at least 16"),
        (["--owner", ""], "An owner is"),
        (["nothing"], "no chart called"),
        (["wine"], "Cannot listen"),
    ],
)
def test_what_cannot_be_served_gets_one_line(monkeypatch, capsys, tmp_path, options, cause):
    monkeypatch.delenv("TURNCHART_TOKEN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        common = ["--port", str(taken.getsockname()[1]), "--store", str(tmp_path / "store.db")]
        monkeypatch.setattr(sys, "argv", ["turnchart", "serve", *common, *options])
        with pytest.raises(SystemExit, match="2"):
            main()
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_serves_every_installed_chart_and_stops_cleanly_with_a_stream_open(client_for, tmp_path, monkeypatch, stop):
    monkeypatch.delenv("TURNCHART_TOKEN", raising=False)
    log, options = tmp_path / "app.log", ["--port", "0", "--store", tmp_path / "store.db", "--owner", "ann"]
    words = [PROGRAM, "serve", *options, "--log", log]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            client = client_for(base=re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0])
            assert [chart["name"] for chart in client.get("/api/charts").json()["charts"]] == sorted(installed_charts())
            started = client.post("/api/wine/conversations").json()["conversation"]
            with following(client, f"/api/wine/conversations/{started}") as events:
                events.through("state")
                server.send_signal(stop)
                assert (server.wait(PATIENCE), server.stderr.read()) == (0, "")
        finally:
            server.kill()
    assert json.loads(log.read_text())["owner"] == "ann"
