"""What each provider does in its own way, through litellm and in that provider's wire format."""

import pytest
from attrs import evolve
from pydantic import BaseModel, create_model

from support.assistants import Assistant
from support.provider import Pauses, fails
from support.vendors import Move, anthropic, gemini, ollama
from turnchart.engine import ServiceError
from turnchart.engine.models import Picture, Prompt, Round, Source, Tool
from turnchart.machines.wine import Enrich, Wine, chart

pytestmark = pytest.mark.slow

GPT, RESPONSES = "openai/gpt-5.5", "openai/responses/gpt-5.5"
CLAUDE, GEMINI, OLLAMA = "anthropic/claude-sonnet-5-5", "gemini/gemini-3.5-flash", "ollama_chat/qwen3"
HOSTED = [GPT, RESPONSES, CLAUDE, GEMINI]
PROMPT = Prompt("Name the pet.", {"text": "Rex is three"}, max_tokens=1024)
PAGES = tuple(f"https://site{number}.example/" for number in range(14))


class Pet(BaseModel):
    name: str | None = None


TOOLS = [Tool("adopt", "Take a pet home.", Pet)]
REX = Move({"name": "Rex"})


@pytest.fixture
def provider(vendors):
    return vendors


def failure(ask, *arguments, **options):
    with pytest.raises(ServiceError) as raised:
        ask(*arguments, **options)
    return raised.value


# Room to think


@pytest.mark.parametrize(("model", "first", "later"), [*((model, 1, 1) for model in HOSTED), (OLLAMA, 2, 1)])
def test_thinking_leaves_room_for_the_answer(provider, make_gateway, call, model, first, later):
    provider.script(evolve(REX, thinking=9000))
    gateway = make_gateway(model)
    assert gateway.ask(PROMPT, Pet, call).name == "Rex"
    assert len(provider.requests) == first
    assert gateway.reply(PROMPT, call).text == REX.text
    assert (len(provider.requests), provider.refused) == (first + later, [])


@pytest.mark.parametrize("model", HOSTED)
def test_calls_cut_off_by_long_thinking_are_asked_for_again_with_more(provider, make_gateway, call, spent, model):
    provider.script(Move(calls=[("adopt", {"name": "Rex"})], thinking=30_000))
    assert make_gateway(model).reply(PROMPT, call, tools=TOOLS).calls[0].arguments == {"name": "Rex"}
    assert len(spent) == 2


def test_an_answer_too_long_for_its_cap_is_asked_for_afresh_with_more(provider, make_gateway, call):
    provider.script(Move({"name": "Rex" * 2000}))
    assert make_gateway("openai/gpt-4o").ask(PROMPT, Pet, call).name == "Rex" * 2000
    assert provider.requests[0].messages == provider.requests[1].messages


def test_the_cap_is_raised_only_once(provider, make_gateway, call):
    provider.script(evolve(REX, thinking=100_000))
    assert "all its output tokens" in failure(make_gateway(CLAUDE).ask, PROMPT, Pet, call).advice
    assert len(provider.requests) == 2


def test_prose_that_was_heard_is_not_written_again(provider, make_gateway, call):
    provider.script(Move("Rex " * 1000, thinking=17_000))
    heard = []
    answer = make_gateway(CLAUDE).reply(PROMPT, call, on_text=heard.append)
    assert (answer.truncated, answer.text, len(provider.requests)) == (True, "".join(heard), 1)


@pytest.mark.parametrize("model", ["openai/gpt-4-turbo", "openai/gpt-4o", "ollama_chat/gemma3"])
def test_a_model_is_sent_no_effort_and_no_cap_that_it_refuses(provider, make_gateway, call, model):
    provider.script(REX)
    assert make_gateway(model).ask(evolve(PROMPT, max_tokens=20_000), Pet, call).name == "Rex"
    assert provider.refused == []


# Ollama's context


@pytest.mark.parametrize("text", ["word " * 9000, "葡萄酒" * 9000], ids=["English", "Chinese"])
def test_ollama_is_given_a_context_that_holds_the_request(provider, make_gateway, call, text):
    provider.script(REX)
    assert make_gateway(OLLAMA).reply(Prompt("Sum up.", {"text": text}), call, tools=TOOLS).text == REX.text


def test_the_context_counts_a_picture_by_tokens_and_never_shrinks(provider, make_gateway, call):
    provider.script(REX)
    gateway = make_gateway(OLLAMA)
    for prompt in (PROMPT, Prompt("Look.", pictures=(Picture(bytes(300_000)),)), PROMPT):
        gateway.reply(prompt, call)
    sizes = [request.body["options"]["num_ctx"] for request in provider.requests]
    assert ollama.DEFAULT_CONTEXT < sizes[0] < sizes[1] == sizes[2] == 16_384


# Endings


@pytest.mark.parametrize(
    "move",
    [
        Move("I will adopt", finish="MALFORMED_FUNCTION_CALL"),
        Move("Re", finish="MALFORMED_RESPONSE"),
        Move(finish="UNEXPECTED_TOOL_CALL"),
        Move(calls=[("adopt", {})], finish="TOO_MANY_TOOL_CALLS"),
        Move("Re", finish="A_REASON_YET_TO_COME"),
    ],
    ids=lambda move: move.finish,
)
def test_a_bad_ending_of_gemini_is_a_failure_to_retry(provider, make_gateway, call, move):
    provider.script(Move(calls=[("adopt", {})]), move)
    gateway = make_gateway(GEMINI)
    first = Round(gateway.reply(PROMPT, call, tools=TOOLS), ({"ok": True},))
    error = failure(gateway.reply, evolve(PROMPT, rounds=(first,)), call, tools=TOOLS)
    assert (error.retryable, len(provider.requests), provider.refused) == (True, 4, [])
    assert move.finish in error.detail


@pytest.mark.parametrize(
    ("model", "move"),
    [*((model, Move(refusal="Not that.")) for model in HOSTED), (GEMINI, Move("Re", finish="MODEL_ARMOR"))],
)
def test_a_refusal_is_reported_with_no_repair(provider, make_gateway, call, model, move):
    provider.script(move, REX)
    error = failure(make_gateway(model).ask, PROMPT, Pet, call)
    assert ("declined" in error.advice, error.retryable, len(provider.requests)) == (True, False, 1)
    assert "Not that." in error.detail or not model.startswith("openai")


# Schemas and tools


@pytest.mark.parametrize(
    "fields",
    [
        {f"field{number}": (str | None, ...) for number in range(17)},
        {f"field{number}": (str, "") for number in range(25)},
        {"field0": (dict[str, str], ...)},
    ],
    ids=["unions", "optional", "free keys"],
)
def test_a_schema_past_anthropics_limits_is_asked_for_in_words(provider, make_gateway, call, fields):
    answer = dict.fromkeys(fields, {"a": "b"} if len(fields) == 1 else "a")
    provider.script(Move(answer))
    assert make_gateway(CLAUDE).ask(PROMPT, create_model("Wide", **fields), call).model_dump() == answer
    (request,) = provider.requests
    assert anthropic.strict_schema(request.body) is None
    assert "field0" in str(request.body["system"])


@pytest.mark.parametrize("model", [*HOSTED, "openai/gpt-5.3-codex", OLLAMA])
def test_a_tool_may_have_optional_arguments(provider, make_gateway, call, model):
    provider.script(Move(calls=[("adopt", {})], thinking=10), Move("Done."))
    gateway = make_gateway(model)
    first = Round(gateway.reply(PROMPT, call, tools=TOOLS), ({"ok": True},))
    assert gateway.reply(evolve(PROMPT, rounds=(first,)), call, tools=TOOLS).text == "Done."
    assert provider.refused == []


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        ("ollama_chat/gemma3", REX),
        ("openai/test", fails(400, message="llama3.2-vision:latest does not support tools")),
        ("openai/test", fails(500, message="tools param requires --jinja flag")),
        ("openai/test", fails(404, message="No endpoints found that support tool use.")),
    ],
)
def test_a_model_without_tools_is_named_with_what_to_change(provider, make_gateway, call, model, answer):
    provider.script(answer)
    error = failure(make_gateway(model).reply, PROMPT, call, tools=TOOLS)
    assert f"{model} does not support tools" in error.advice
    assert ("TURNCHART_MODEL" in error.advice, error.retryable, len(provider.requests)) == (True, False, 1)


# Search


@pytest.mark.parametrize("model", [*HOSTED, "gpt-4.1", "openai/gpt-4o-search-preview"])
def test_a_search_gives_the_pages_that_the_answer_cites(provider, make_gateway, call, spent, model):
    cited = (PAGES[2], PAGES[12])
    provider.script(Move("Rex is a dog.", found=PAGES, cited=cited))
    gateway = make_gateway(model)
    assert gateway.can_search()
    assert gateway.search(PROMPT, call).sources == tuple(Source(url, f"Title of {url}") for url in cited)
    assert (provider.refused, spent[0].cost > 0) == ([], True)


@pytest.mark.parametrize("model", ["openai/gpt-4o", OLLAMA])
def test_a_model_that_cannot_search_says_so(provider, make_gateway, call, model):
    provider.script(REX)
    gateway = make_gateway(model)
    assert not gateway.can_search()
    assert "cannot search" in failure(gateway.search, PROMPT, call).advice


def test_a_price_keeps_its_page_however_many_are_cited(provider, make_gateway, call):
    price = {"amount": 40, "currency": "EUR", "source": 14}
    provider.script(Move("It costs 40 euros.", found=PAGES, cited=PAGES), Move({"average_price": price}))
    enrich = Assistant(chart).services(make_gateway(CLAUDE))[Enrich]
    found = enrich(Enrich(Wine("Penfolds", "Grange"), "2026-03-02"), call)
    assert (found.average_price, found.price_source) == ("40", "site13.example, in EUR")


# Limits


def test_geminis_wait_is_read_from_the_body(provider, make_gateway, call):
    provider.script(gemini.exhausted("RequestsPerMinute", "7.5s"), gemini.exhausted("RequestsPerMinute", "41s"))
    pauses = Pauses()
    error = failure(make_gateway(GEMINI).reply, PROMPT, evolve(call, cancelled=pauses))
    assert (pauses.taken, error.type, error.retry_after) == ([7.5], "rate_limit", 41)


def limited(code):
    return anthropic.fails(429, "rate_limit_error", "Limited.", details={"error_code": f"{code}_spend_limit_reached"})


@pytest.mark.parametrize(
    ("model", "answer", "cause"),
    [
        *((CLAUDE, limited(code), "spending limit") for code in ("enforced", "contract", "linked_organization")),
        (
            CLAUDE,
            anthropic.fails(
                400, "invalid_request_error", "You have reached your specified workspace API usage limits."
            ),
            "spending limit",
        ),
        (GEMINI, gemini.exhausted("GenerateRequestsPerDayPerProjectPerModel", "2s"), "quota for the day"),
    ],
)
def test_a_limit_that_lasts_is_named_and_not_retried(provider, make_gateway, call, model, answer, cause):
    provider.script(answer)
    error = failure(make_gateway(model).reply, PROMPT, call)
    assert (error.type, error.retryable, len(provider.requests)) == ("limit_exceeded", False, 1)
    assert cause in error.advice
