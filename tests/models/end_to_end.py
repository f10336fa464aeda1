"""`make test-model`: a conversation with each chart, through a real model. Only that names this file, so CI skips it.

A small model is often wrong, so nothing here expects a right answer. The user never agrees to anything.
"""

import os
import time

import pytest

from support.command import installed_charts
from support.local_model import served
from turnchart.engine import Engine, Raised, Setup
from turnchart.engine.replay import read_logs, replay

MODEL = "openai/local"
SLACK = 10.0
"""Seconds for the engine's own work in a turn."""
