import base64
import json

from support import shop
from turnchart.engine import Engine, ServiceError
from turnchart.engine.replay import BLANK_PICTURE, replay
from turnchart.engine.testing import Fake

KEY = "hunter2-0123456789"


def converse(log, *actions, chart=shop.chart, quote=50, **options):
    with Engine(chart, {shop.Quote: Fake(quote), shop.Charge: Fake()}, log=log, **options) as engine:
        for action in actions:
            engine.send("c1", action)
    return log.saved().read_text()


def masking(secret):
    return lambda event: json.loads(json.dumps(event).replace(secret, "[hidden]"))


def test_a_picture_reaches_the_log_only_as_its_hash(log):
    data = base64.b64encode(BLANK_PICTURE + b"private pixels" * 20).decode()
    text = converse(log, {"type": "submit_image", "data": data})
    assert '"picture"' in text
    assert not any(part in text for part in (data[:24], data[-24:], "private pixels"))


def test_a_key_that_a_service_quotes_never_reaches_the_log(log, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", KEY)
    converse(log, "tea", quote=ServiceError("refused", f"bad {KEY}", advice=f"Replace {KEY}."))
    text = converse(log, "tea", quote=OSError("GET /quote?key=abcdef failed for Bearer ghijkl"))
    assert text.count("[secret]") >= 4
    assert not any(secret in text for secret in (KEY, "abcdef", "ghijkl"))


def test_a_key_in_a_traceback_never_reaches_the_log(log, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", KEY)
    text = converse(log, "tea", chart=shop.shop(take=lambda turn: {}[KEY]))
    assert "KeyError" in text
    assert KEY not in text


def test_redacted_input_still_verifies_the_path(log):
    text = converse(log, "tea for Ada", {"type": "buy"}, redact=masking("Ada"))
    replayed = replay(shop.chart, log.recording())
    assert "Ada" not in text
    assert "wording" not in log[1]["step"]
    assert (replayed.turn, replayed.redacted_from, replayed.diverged, replayed.fault) == (5, 2, None, None)


def test_a_new_path_after_redacted_input_is_not_blamed_on_the_code(log):
    converse(log, "tea", "Leave", redact=masking("Leave"))
    replayed = replay(shop.chart, log.recording())
    assert (replayed.turn, replayed.diverged) == (3, None)
    assert "redacted from turn 4" in replayed.fault


def test_redacted_output_leaves_all_else_verified(log):
    def drop_context(event):
        event["step"].pop("context", None)
        return event

    converse(log, "tea", {"type": "buy"}, redact=drop_context)
    assert replay(shop.chart, log.recording()).diverged is None
    diverged = replay(shop.shop(price=lambda turn: turn.set(price=51)), log.recording()).diverged
    assert (diverged.turn, diverged.differences[0].part) == (4, "effect")
