"""The public data that some tests measure against. It is not part of the project."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


def shared(path):
    """The file or folder at `path` in the shared folder; without it, the calling test is skipped."""
    if not (SHARED / path).exists():
        pytest.skip(f"needs ../shared/{path}")
    return SHARED / path
