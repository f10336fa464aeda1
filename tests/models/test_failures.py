import logging
import threading
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from attrs import evolve

from support.provider import KEY, Answer, Pauses, breaks, cut, fails, hangs, keeps_alive, no_choices, says
from turnchart.engine import Retry, ServiceError
from turnchart.engine.models import Prompt

PROMPT = Prompt("Say hello.")


def failure(gateway, call, prompt=PROMPT, **options):
    with pytest.raises(ServiceError) as raised:
        gateway.reply(prompt, call, **options)
    return raised.value


PASSING = {
    "408": (fails(408), "timeout"),
    "429": (fails(429, "rate_limit_exceeded"), "rate_limit"),
    "500": (fails(500), "server_error"),
    "a proxy's page": (Answer(status=502, body="<html>Bad gateway</html>"), "server_error"),
    "503": (fails(503), "overloaded"),
    "529": (fails(529), "overloaded"),
    "reset stream": (cut("Hello, w"), "server_error"),
    "closed stream": (cut("Hello, w", "close"), "server_error"),
    "error in the stream": (breaks("Hello, w", "overloaded_error", "Busy"), "overloaded"),
    "garbled stream": (Answer(("data: {oops\n\n",)), "server_error"),
    "empty choices": (no_choices(), "server_error"),
    "empty choices, unstreamed": (Answer(body='{"choices": []}'), "server_error"),
    "empty text": (says(" "), "server_error"),
}
LASTING = {
    "spent quota": (fails(429, "insufficient_quota"), "limit_exceeded", "quota"),
    "402": (fails(402), "limit_exceeded", "credit"),
    "no credit": (fails(400, message="Your credit balance is too low."), "limit_exceeded", "credit"),
    "401": (fails(401), "server_error", "API key"),
    "404": (fails(404), "server_error", "openai/test is unknown"),
    "too long": (fails(400, message="The maximum context length is 8192 tokens."), "server_error", "more than"),
    "no vision": (fails(500, message="image input is not supported"), "server_error", "vision"),
    "400": (fails(400), "server_error", "refused"),
    "filtered": (says("Hel", finish="content_filter"), "server_error", "declined"),
}


@pytest.mark.parametrize(("answer", "type"), PASSING.values(), ids=PASSING)
def test_a_passing_fault_is_tried_three_times_and_stays_retryable(provider, gateway, call, answer, type):
    provider.script(answer)
    error = failure(gateway, call)
    assert (error.type, error.retryable, len(provider.requests)) == (type, True, 3)


@pytest.mark.parametrize(("answer", "type", "advice"), LASTING.values(), ids=LASTING)
def test_a_lasting_fault_is_tried_once_and_gives_advice(provider, gateway, call, answer, type, advice):
    provider.script(answer)
    error = failure(gateway, call)
    assert (error.type, error.retryable, len(provider.requests)) == (type, False, 1)
    assert advice in error.advice


@pytest.mark.parametrize("model", ["anthropic/claude-sonnet-4-5", "ollama_chat/test"])
@pytest.mark.parametrize(("status", "type"), [(429, "rate_limit"), (529, "overloaded")])
def test_other_providers_errors_mean_the_same(provider, make_gateway, call, monkeypatch, model, status, type):
    monkeypatch.setenv("ANTHROPIC_API_BASE", provider.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("OLLAMA_API_BASE", provider.url)
    provider.script(fails(status, retry_after=600))
    error = failure(make_gateway(model), call)
    assert (error.type, error.retry_after) == (type, 600)


def test_mistakes_in_the_set_up_are_named(provider, make_gateway, call, monkeypatch):
    assert "provider/model" in failure(make_gateway("nonsense"), call).advice
    provider.close()
    assert "Cannot reach the server" in failure(make_gateway(), call).advice
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "API key" in failure(make_gateway(), call).advice


def test_no_key_reaches_the_detail_or_a_traceback(provider, gateway, call):
    provider.script(fails(401, message=f"Bad key {KEY}, or sk-ab***yz, at http://me:hunter2@host/?key=abc123"))
    error = failure(gateway, call)
    shown = "".join(traceback.format_exception(error))
    assert "Bad key" in error.detail
    assert not [secret for secret in (KEY, "sk-ab", "hunter2", "abc123") if secret in shown]


def test_nothing_is_printed_even_where_the_host_logs_everything(provider, make_gateway, call, capfd, caplog):
    caplog.set_level(logging.DEBUG)
    provider.script(fails(500), cut("Hel"), says("Hello."))
    make_gateway().reply(PROMPT, call)
    failure(make_gateway("nonsense"), call)
    assert capfd.readouterr() == ("", "")


def test_pauses_double_up_to_their_limit(provider, make_gateway, call):
    provider.script(*[fails(500)] * 4, says("Hello."))
    pauses = Pauses()
    assert make_gateway(retry=Retry(5, 1, 4)).reply(PROMPT, evolve(call, cancelled=pauses)).text == "Hello."
    assert all(0.75 * most <= pause <= most for pause, most in zip(pauses.taken, (1, 2, 4, 4), strict=True))


@pytest.mark.parametrize(("header", "least", "most"), [("7", 7, 7), ("date", 2, 8), ("soon", 0, 1), ("nan", 0, 1)])
def test_retry_after_is_honoured(provider, gateway, call, header, least, most):
    def busy(request):
        date = format_datetime(datetime.now(UTC) + timedelta(seconds=8), usegmt=True)
        return fails(429, retry_after=date if header == "date" else header)

    provider.script(busy, says("Hello."))
    pauses = Pauses()
    gateway.reply(PROMPT, evolve(call, cancelled=pauses))
    assert least <= pauses.taken[0] <= most


@pytest.mark.parametrize(("wait", "timeout"), [(30, 60), (8, 5)])
def test_a_wait_that_is_long_or_past_the_deadline_fails_at_once(provider, make_gateway, call, wait, timeout):
    provider.script(fails(429, retry_after=wait))
    error = failure(make_gateway(timeout=timeout), call)
    assert (error.type, error.retry_after, len(provider.requests)) == ("rate_limit", wait, 1)


def test_text_that_was_shown_is_not_sent_twice_and_is_still_counted(provider, gateway, call, spent):
    provider.script(cut("Once upon a time"), says("Again."))
    pieces = []
    assert failure(gateway, call, on_text=pieces.append).retryable
    assert "".join(pieces) == "Once upon a time"
    assert spent[0].output_tokens > 0


@pytest.mark.parametrize(
    "answer", [hangs(), keeps_alive(), says("drip " * 20, pause=0.1)], ids=["silent", "bytes", "text"]
)
def test_the_timeout_bounds_the_whole_answer(provider, make_gateway, call, answer):
    provider.script(answer)
    error = failure(make_gateway(timeout=0.25), call)
    assert (error.type, error.retryable) == ("timeout", True)


def test_cancelling_a_stream_hangs_up(provider, gateway, call):
    provider.script(says("word " * 40, pause=0.05))
    pieces = []
    assert (
        failure(gateway, call, on_text=lambda piece: (pieces.append(piece), call.cancelled.set())).type == "cancelled"
    )
    assert len(pieces) == 1
    assert provider.hung_up.wait(5)


@pytest.mark.parametrize("answer", [hangs(), fails(429, retry_after=9)], ids=["for a word", "to try again"])
def test_cancelling_ends_a_wait(provider, gateway, call, answer):
    provider.script(lambda request: threading.Timer(0.1, call.cancelled.set).start() or answer)
    assert failure(gateway, call).type == "cancelled"
    assert len(provider.requests) == 1


def test_an_ollama_that_stalls_is_not_waited_on_for_its_price(provider, make_gateway, call, spent, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_BASE", provider.url)
    first_word = '{"model": "stalled", "message": {"role": "assistant", "content": "Hel"}, "done": false}\n'
    httpx = pytest.importorskip("httpx")
    on_our_thread = []
    send = httpx.Client.send

    def noting(*arguments, **options):
        on_our_thread.append(threading.current_thread() is threading.main_thread())
        return send(*arguments, **options)

    monkeypatch.setattr(httpx.Client, "send", noting)
    provider.script(lambda request: Answer((first_word,), ending="hang") if "messages" in request.body else fails(404))
    gateway = make_gateway("ollama_chat/stalled")
    assert not gateway.can_search()
    assert failure(gateway, call, on_text=lambda piece: call.cancelled.set()).type == "cancelled"
    assert spent[0].cost == 0
    assert set(on_our_thread) == {False}
