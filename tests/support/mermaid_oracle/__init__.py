"""Mermaid's own parser, to compare against.

Copy package.json from here to a folder outside the repository, run `npm install` there, and name that folder in
TURNCHART_TEST_MERMAID.
"""

import json
import os
import subprocess
from pathlib import Path

import attrs
import pytest


@attrs.frozen
class Reading:
    """What Mermaid made of one diagram: an `error`, or a `graph` in the shape of `Diagram.as_json()`."""

    error: str | None = None
    graph: dict | None = None
    kinds: dict[str, str] | None = None
    descriptions: dict[str, list[str]] | None = None


def mermaid_reads(texts):
    """A Reading for each text. Node takes seconds to start, so pass many at once. Without Mermaid, the test skips."""
    folder = os.environ.get("TURNCHART_TEST_MERMAID")
    if not folder:
        pytest.skip("needs Mermaid: set TURNCHART_TEST_MERMAID (see tests/support/mermaid_oracle)")
    command = ["node", Path(__file__).with_name("read.mjs"), folder]
    done = subprocess.run(command, input=json.dumps(list(texts)), capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, f"Mermaid did not run from {folder}:\n{done.stderr}"
    return [Reading(**result) for result in json.loads(done.stdout)]
