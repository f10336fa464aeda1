"""How each category of message looks in a terminal."""

from rich.console import RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.text import Text

from turnchart.engine import Reply, Said
from turnchart.hosts._printing import plain

_VARIANTS = {"greeting": "bold", "info": "dim", "warning": "yellow", "success": "green"}
_PLAIN_CATEGORIES = {"text", "form", "image"}


def card(message: Said) -> RenderableType:
    text, variant = plain(message.text), message.data.get("variant")
    if message.role == "user":
        return Text(f"> {text}", style="dim")
    if variant == "divider":
        return Rule(Text(text), style="dim")
    if message.category == "error":
        return Panel(Text(text), border_style="red", expand=False)
    if message.category == "form" and "field" in message.data:
        # The prompt shows the default, so the line that spells it out is not needed.
        return Text(text.partition("\n")[0])
    title, _, body = text.partition("\n")
    if message.category in _PLAIN_CATEGORIES or not body:
        return Text(text, style=_VARIANTS.get(str(variant), ""))
    lines = Text.assemble((title, "bold"), "\n", body)
    lines.highlight_regex(r"(?m)(?<=\n)[A-Z][\w ]{0,20}:", "dim")
    return Panel(lines, border_style="magenta", expand=False)


def chips(reply: Reply) -> Text:
    numbered = (
        Text.assemble((f"[{number}]", "cyan"), "\u00a0", (plain(chip.label), "bold" if chip.primary else ""))
        for number, chip in enumerate(reply.chips, 1)
    )
    return Text("   ").join(numbered)
