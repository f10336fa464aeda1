"""The inspector as one HTML file, which loads nothing and can run only its own script."""

import base64
import hashlib
import html
import json
import re
from pathlib import Path
from typing import Any

from turnchart.engine import Chart
from turnchart.engine.replay import Recording
from turnchart.hosts.web._inspector.diagrams import pictures
from turnchart.hosts.web._inspector.steps import inspection

_STATIC = Path(__file__).parents[1] / "static"
_STYLES = ("base.css", "cards.css", "inspector.css")
_MODULES = ("words.js", "dom.js", "cards.js", "diagram.js", "inspector.js", "report.js")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<body class="report">
<script type="application/json" id="recorded">{data}</script>
<script type="module">{script}</script>
"""


def as_html(chart: Chart, recording: Recording, **options: Any) -> str:
    """`options` are those of `replay`."""
    style = "\n".join(map(_read, _STYLES))
    # One module is made of several, which therefore give their top-level things different names.
    script = re.sub(r"(?m)^import .*\n|^export ", "", "\n".join(map(_read, _MODULES)))
    data = json.dumps({"inspection": inspection(chart, recording, **options), "pictures": pictures(chart)})
    return _PAGE.format(
        title=html.escape(f"{chart.name}: {recording.conversation}".encode(errors="replace").decode()),
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        data=data.replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
