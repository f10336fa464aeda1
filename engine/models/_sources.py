"""The pages that an answer cites. Each provider nests them in its own way, beside pages that it only found."""

import re
from collections.abc import Iterator
from typing import Any

from turnchart.engine.models._prompt import Source

_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9.:-]+(?:[/?#]\S*)?")
# Perplexity's answers refer to their `search_results` by number.
_CITING = ("annotations", "citations", "citation", "search_results")


def cited(events: list[dict[str, Any]]) -> tuple[Source, ...]:
    sources: dict[str, Source] = {}
    for page in (*_pages(events), *_grounded(events)):
        url, title = page.get("url") or page.get("uri"), str(page.get("title") or "")
        if isinstance(url, str) and url.isprintable() and _WEB_ADDRESS.fullmatch(url) and (title or url not in sources):
            sources[url] = Source(url, title)
    return tuple(sources.values())


def _pages(value: Any, citing: bool = False) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _pages({"url": item} if isinstance(item, str) else item, citing)
    elif isinstance(value, dict):
        if citing:
            yield value
        for key, item in value.items():
            yield from _pages(item, citing or key in _CITING)


def _grounded(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Gemini lists pages, and then the ones that support each passage, by their index across the whole stream."""
    parts = [part for event in events for part in event.get("vertex_ai_grounding_metadata") or ()]
    pages = [chunk.get("web") or {} for part in parts for chunk in part.get("groundingChunks", ())]
    supports = [support for part in parts for support in part.get("groundingSupports", ())]
    used = {index for support in supports for index in support.get("groundingChunkIndices", ())}
    return [page for index, page in enumerate(pages) if index in used or not supports]
