"""AG-UI's own client.

Copy package.json from here to a folder outside the repository, run `npm install` there, and name that folder in
TURNCHART_TEST_AGUI.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest


def talk(url, runs, headers):
    """Each run is `{"text": ...}`, `{"chip": label}` or `{}`. Without the client, the test skips."""
    folder = os.environ.get("TURNCHART_TEST_AGUI")
    if not folder:
        pytest.skip("needs AG-UI's client: set TURNCHART_TEST_AGUI (see tests/support/agui_client)")
    command = ["node", Path(__file__).with_name("talk.mjs"), folder]
    asked = json.dumps({"url": url, "headers": headers, "runs": runs})
    done = subprocess.run(command, input=asked, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, f"The client failed:\n{done.stderr}"
    return json.loads(done.stdout)
