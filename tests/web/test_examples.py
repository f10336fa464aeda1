import runpy
from pathlib import Path

import pytest

from support.web import serving

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    return lambda name: runpy.run_path(str(EXAMPLES / name))


def test_the_fastapi_host_gives_each_visitor_their_own_conversations(example, client_for):
    pytest.importorskip("fastapi")
    with serving(example("fastapi_host.py")["app"]) as url:
        ann, bob = client_for(base=url), client_for(base=url)
        assert ann.post("/chat/api/wine/conversations").status_code == 401
        for visitor in (ann, bob):
            assert "<title>turnchart" in visitor.get("/", follow_redirects=True).text
        chat = "/chat/api/wine/conversations/" + ann.post("/chat/api/wine/conversations").json()["conversation"]
        reply = ann.post(f"{chat}/actions", json={"type": "submit_text", "text": "Penfolds Grange 2016"}).json()
        assert reply["state"] == "confirming.awaiting_confirmation"
        assert bob.get(chat).status_code == 404


def test_the_flask_host_holds_a_conversation_for_each_visitor(example):
    pytest.importorskip("flask")
    app = example("flask_host.py")["create_app"]()
    with app.extensions["turnchart"]:
        ann, bob = app.test_client(), app.test_client()
        yes = ann.post("/chat", json={"type": "submit_text", "text": "teapot"}).json["chips"][0]["action"]
        assert bob.get("/chat").json["state"] == "idle"
        assert ann.post("/chat", data='{"type": "yes"}', content_type="text/plain").status_code == 415
        assert ann.post("/chat", json=yes).json["messages"][-1]["text"] == "Your teapot is on its way."
        assert ann.post("/chat", json=yes).json["outcome"] == "stale"
