"""`turnchart doctor`."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from turnchart.engine import Call, InputError, Retry, ServiceError, TurnchartError, Usage
from turnchart.engine.stores import open_store, redact_location
from turnchart.hosts._charts import find_chart, installed
from turnchart.hosts._commands.run import ModelsOption, models
from turnchart.hosts._options import StoreOption, store_location
from turnchart.hosts._printing import plain

Finding = tuple[str, str, str]
"""What was checked; ok, off, unsure or failed; and what the user should know."""


def doctor(
    chart: Annotated[str | None, typer.Argument(metavar="[CHART]", help="Default: every installed chart.")] = None,
    store: StoreOption = None,
    model: ModelsOption = None,
) -> None:
    """Say what is set up, and make one small call of each kind to each model. Exit with 1 if any of it fails."""
    effects = [effect for name in ([chart] if chart else installed()) for effect in find_chart(name).effects.values()]
    # Any chart may have a model read a message.
    kinds = {"structured", *(kind for effect in effects for kind in effect.asks_model)}
    failed = False
    for subject, verdict, words in _findings(store_location(store), models(model), kinds):
        print(plain(f"{subject:<13}{verdict:<8}{words}".replace("\n", "\n" + " " * 21)), flush=True)
        failed |= verdict == "failed"
    raise typer.Exit(int(failed))


def _findings(store: str, names: list[str], kinds: set[str]) -> Iterator[Finding]:
    yield "store", *_store(store)
    yield "Graphviz", *_graphviz()
    yield "encoder", *_encoder()
    if not names:
        yield "model", "off", "Name one with --model or TURNCHART_MODEL, as provider/model."
    for name in dict.fromkeys(names):
        try:
            yield from _model(name, kinds)
        except InputError:
            raise
        except TurnchartError as error:
            yield "model", "failed", str(error)


def _store(location: str) -> tuple[str, str]:
    if "://" not in location and not Path(location).exists():
        return "off", f"{redact_location(location)} does not exist yet. The first conversation creates it."
    try:
        with closing(open_store(location, create=False)):
            return "ok", redact_location(location)
    except TurnchartError as error:
        return "failed", f"{error}\n--store or TURNCHART_STORE sets it."


def _graphviz() -> tuple[str, str]:
    if found := shutil.which("dot") or (find_spec("pygraphviz") and "from the svg extra"):
        return "ok", found
    return "off", "Diagrams as SVG need Graphviz's dot on the PATH, or the svg extra."


def _encoder() -> tuple[str, str]:
    from turnchart.engine.models import Encoder

    try:
        Encoder(download=False).encode("hello")
    except TurnchartError as error:
        return "off", str(error)
    return "ok", "Messages can be matched by meaning."


def _model(name: str, kinds: set[str]) -> Iterator[Finding]:
    from turnchart.engine.models import Gateway
    from turnchart.hosts._probes import PROBES

    if unknown := kinds - PROBES.keys():
        raise InputError(f"An effect's asks_model may hold {', '.join(PROBES)}, and not {min(unknown)!r}.")
    gateway = Gateway([name], retry=Retry(attempts=1))
    can_search = gateway.can_search()  # This also imports litellm, which is no part of a call's time.
    yield "model", "set", name
    for kind in (kind for kind in PROBES if kind in kinds):
        if kind == "search" and not can_search:
            yield "  search", "off", "This model cannot search the web."
            continue
        used: list[Usage] = []
        began = time.monotonic()
        try:
            doubt = PROBES[kind](gateway, Call("doctor", spent=used.append))
        except ServiceError as error:
            yield f"  {kind}", "failed", f"{_took(began, used)}\n{_advice(error)}\n{error.detail}"
        else:
            yield f"  {kind}", "unsure" if doubt else "ok", f"{_took(began, used)}\n{doubt or ''}".strip()


def _took(began: float, used: list[Usage]) -> str:
    tokens = sum(usage.input_tokens + usage.output_tokens for usage in used)
    costs = [usage.cost for usage in used if usage.cost is not None]
    cost = f"${sum(costs):.5f}" if len(costs) == len(used) else "no known price"
    return f"{time.monotonic() - began:.1f} s, {tokens:,} tokens, {cost}"


def _advice(error: ServiceError) -> str:
    if error.type == "timeout":
        return "It did not answer in time. Raise TURNCHART_MODEL_TIMEOUT, or choose a faster model."
    return error.advice or "Try again. If it goes on failing, choose another model."
