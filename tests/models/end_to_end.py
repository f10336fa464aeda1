"""`make test-model`: a conversation with each chart, through a real model. Only that names this file, so CI skips it.

A small model is often wrong, so nothing here expects a right answer. The user never agrees to anything.
"""

MODEL = "openai/local"
SLACK = 10.0
"""Seconds for the engine's own work in a turn."""
