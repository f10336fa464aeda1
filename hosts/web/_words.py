"""What the page needs from a chart's locales, beyond the text of its messages."""

from collections.abc import Mapping
from typing import Any

from turnchart.engine import Chart, Secrets


def page_words(chart: Chart, locale: object) -> dict[str, Any]:
    facts = {"locale": locale if isinstance(locale, str) else None}
    return {"locale": chart.locales.language(facts).locale, "words": chart.locales.for_page(facts)}


def task_shown(chart: Chart, facts: Mapping[str, Any], recorded: Mapping[str, Any]) -> dict[str, Any] | None:
    """For a translated task's card: its description, and its values as its sentence has them."""
    params = recorded["params"]
    data = params.get("data")
    # Another chart may use the category for data of its own.
    if not (isinstance(data, Mapping) and isinstance(data.get("values"), Mapping)):
        return None
    if not chart.locales.language(facts).own:
        return None
    start = {"type": "start_task", "task": data.get("task")}
    intents = (intent for node in chart.hierarchy.nodes.values() for intent in node.state.intents)
    label = next((intent.label for intent in intents if intent.action == start), None)
    values = {name: params.get(name) for name, it in data["values"].items() if it != Secrets.MASK}
    return {"task": label and chart.translate(facts["locale"], label), "values": values}
