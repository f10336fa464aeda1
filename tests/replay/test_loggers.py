"""Each kind of logger gives a log that replays, or a message that says why not."""

import logging

import pytest
import structlog

from turnchart.engine import Chart, Engine, InputError, Transition, say
from turnchart.engine.replay import read_logs, replay

chart = Chart(
    "notes",
    ["idle"],
    [
        Transition("submit_text", "idle", None, before=say("It is noted.")),
        Transition("fail", "idle", None, before=lambda turn: 1 / 0),
    ],
)


def talk(logger):
    with Engine(chart, log=logger) as engine:
        engine.send("c1", '100%s "sure"\n{é}')
        engine.send("c1", {"type": "fail"})


@pytest.mark.parametrize("wrap", [lambda logger: logger, logging.LoggerAdapter], ids=["logger", "adapter"])
def test_what_a_standard_logger_writes_replays(tmp_path, caplog, wrap):
    caplog.set_level(logging.INFO, "host")
    talk(wrap(logging.getLogger("host")))
    (tmp_path / "log").write_text(caplog.text)
    [recording] = read_logs(tmp_path / "log")
    replayed = replay(chart, recording)
    assert (replayed.turn, replayed.diverged, replayed.fault) == (2, None, None)
    assert replayed.entries[-1].raised == "ZeroDivisionError"
    assert [record.levelname for record in caplog.records] == ["INFO", "INFO", "ERROR"]


def test_a_standard_logger_that_drops_the_steps_says_so_once(caplog):
    talk(logging.getLogger("quiet host"))
    assert [record.levelname for record in caplog.records] == ["WARNING", "ERROR"]
    assert "level INFO" in caplog.messages[0]


@pytest.mark.parametrize("conversation", [None, "c1"])
@pytest.mark.parametrize(
    "renderer",
    [
        structlog.dev.ConsoleRenderer(colors=False),
        structlog.dev.ConsoleRenderer(colors=True),
        structlog.processors.LogfmtRenderer(),
        structlog.processors.KeyValueRenderer(),
    ],
    ids=["console", "colours", "logfmt", "key-value"],
)
def test_another_rendering_is_refused_with_the_cause_and_the_cure(tmp_path, renderer, conversation):
    with (tmp_path / "log").open("w", encoding="utf-8") as file:
        talk(structlog.BoundLogger(structlog.WriteLogger(file), [renderer], {}))
    with pytest.raises(InputError, match=r"console or as logfmt.*JSONRenderer.*--store"):
        list(read_logs(tmp_path / "log", conversation=conversation))
