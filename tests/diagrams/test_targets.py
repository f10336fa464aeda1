"""The shapes in which projects keep their machines."""

import shlex
import sys

import pytest

HEAD = """import functools, sys
from transitions import Machine
from transitions.extensions import AsyncMachine, LockedMachine
LAMP = dict(states=['dark', 'lit'], initial='dark', transitions=[['flick', 'dark', 'lit'], ['flick', 'lit', 'dark']])
"""
INIT = "class Lamp:\n def __init__(self{}):\n  {}"
OWN = "Machine(self, **LAMP)"
PLAIN = f"{HEAD}machine = Machine(**LAMP)"


@pytest.fixture
def project(tmp_path, turnchart, monkeypatch):
    """Writes files, and then runs a command. What that imports is forgotten afterwards."""
    monkeypatch.setattr(sys, "path", [*sys.path])

    def project(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return turnchart(*arguments)

    before = set(sys.modules)
    yield project
    for name in set(sys.modules) - before:
        if str(tmp_path) in repr(vars(sys.modules[name]).get("__spec__")) or name in ("house", "src"):
            del sys.modules[name]


def is_the_lamp(done):
    return done.status == 0 and done.out.startswith("stateDiagram-v2\n") and "dark --> lit: flick" in done.out


@pytest.mark.parametrize(
    ("target", "source"),
    [
        ("Lamp", INIT.format("", f"self.__fsm = {OWN}")),
        ("Lamp", INIT.format("", f"self.a = self.b = {OWN}")),
        ("Lamp", INIT.format("", OWN)),
        ("Lamp", INIT.format("", f"Locked{OWN}")),
        ("Lamp", INIT.format("", "self.fsm = AsyncMachine([self], **LAMP)")),
        ("Lamp", INIT.format("", "self.parts = {'switch': Machine(**LAMP)}")),
        ("Lamp", INIT.format("", "self.fsm = Machine(**LAMP)") + "\n __slots__ = ('fsm', 'unset')"),
        ("Lamp", INIT.format(", db", "pass") + "\n fsm = Machine(None, **LAMP)"),
        ("Lamp", "class Lamp:\n bad = property(lambda self: 1 / 0)\n fsm = property(lambda self: Machine(**LAMP))"),
        ("Lamp", "class Lamp(Machine):\n def __init__(self):\n  super().__init__(**LAMP)"),
        ("Lamp", "class Lamp(Machine):\n def __init__(self):\n  super().__init__()\n  self.m = Machine(**LAMP)"),
        ("Lamp.b", INIT.format("", "self.a, self.b = Machine(), Machine(**LAMP)")),
        ("Lamp('a:b', watts=[-1])", INIT.format(", name, *, watts", f"self.fsm = {OWN}")),
        ("Lamp.wire", f"class Lamp:\n def wire(self):\n  self.fsm = {OWN}"),
        ("Lamp", "import asyncio\n" + INIT.format("", f"asyncio.get_running_loop(); self.fsm = Async{OWN}")),
        ("Lamp.make", "class Lamp:\n make = classmethod(lambda cls: Machine(**LAMP))"),
        ("make", "other = Machine()\nasync def make():\n return 'model', Machine(**LAMP)"),
        ("make", "@functools.cache\ndef make():\n return Machine(**LAMP)"),
        ("ALL['hall']", "ALL = {'hall': Machine(**LAMP), 'porch': Machine()}"),
        ("lamp", INIT.format("", f"self.machine, self.spare = {OWN}, Machine()") + "\nlamp = Lamp()"),
        ("m", "import argparse, os\nargparse.ArgumentParser().parse_args()\nos.write(1, b'hi')\nm = Machine(**LAMP)"),
    ],
)
def test_the_machine_is_reached(project, target, source):
    assert is_the_lamp(project({"lamp.py": HEAD + source}, "diagram", f"lamp:{target}"))


@pytest.mark.parametrize(
    ("target", "files"),
    [
        ("lamp.py", {"lamp.py": PLAIN}),
        ("house.lamp:machine", {"src/house/__init__.py": "", "src/house/lamp.py": PLAIN}),
        ("src/house/lamp.py:machine", {"src/house/a.py": PLAIN, "src/house/lamp.py": "from house.a import *"}),
        ("house/lamp.py:machine", {"house/a.py": PLAIN, "house/lamp.py": "from .a import *"}),
        ("my-tools/lamp.py:machine", {"my-tools/wires.py": PLAIN, "my-tools/lamp.py": "from wires import *"}),
        ("v1.2/queue.py:machine", {"v1.2/queue.py": PLAIN}),
        ("queue.py:machine", {"queue.py": PLAIN}),
        (
            "back/house/hall/lamp.py:machine",
            {"back/house/__init__.py": PLAIN, "back/house/hall/lamp.py": "import house\nfrom .. import machine"},
        ),
    ],
)
def test_a_file_is_imported_as_its_project_would(project, target, files):
    assert is_the_lamp(project(files, "diagram", target))


def test_what_is_printed_goes_to_stderr(project):
    done = project(
        {"lamp.py": f"{HEAD}print('one')\ndef make():\n print('two')\n return Machine(**LAMP)"}, "diagram", "lamp:make"
    )
    assert is_the_lamp(done)
    assert done.err == "one\ntwo\n"


@pytest.mark.parametrize(
    ("target", "source", "words"),
    [
        ("Lamp", INIT.format(", room: str, /, watts: int, on=1", f"self.m = {OWN}; room.upper()"), "room, watts"),
        ("Lamp.b", INIT.format(", room", "self.a, self.b = Machine(), Machine(**LAMP)"), "arguments: room"),
        ("Lamp(1)", INIT.format(", room", f"self.machine = {OWN}; self.__fuse = Machine()"), "machine, _Lamp__fuse"),
        ("Lamp", f"class Lamp:\n def wire(self):\n  self.fsm = {OWN}", "holds none"),
        ("Lmap", INIT.format("", f"self.m = {OWN}"), "no attribute 'Lmap'"),
    ],
)
def test_an_error_shows_the_command_that_works(project, target, source, words):
    done = project({"lamp.py": HEAD + source}, "diagram", f"lamp:{target}", "--depth", "1")
    message, command, *_ = done.err.splitlines()
    assert (done.status, words in message, command.endswith("--depth 1")) == (2, True, True)
    assert is_the_lamp(project({}, *shlex.split(command)[1:]))


@pytest.mark.parametrize(
    ("target", "source", "words"),
    [
        ("lamp:machine", "machine = Machine(**LAMP)\nsys.exit(0)", "lamp.py:6). Move what runs the program"),
        ("lamp:machine", "input()", "Move what runs the program"),
        ("lamp:machine", "import not_installed", "the project's dependencies"),
        ("lamp:make", "def make():\n return 1 / 0", "Cannot build lamp:make: ZeroDivisionError"),
        ("lamp:make(open('touched', 'w'))", "make = print", "is not a literal"),
        ("lamp:make(hall)", "make = print", "Put text in quotes"),
        ("lamp:make(", "", "Cannot read"),
        ("lamp:1 + 1", "", "Cannot read"),
        ("gone/lamp.py:Lamp", "", "no such file"),
    ],
)
def test_what_cannot_be_reached_is_explained(project, tmp_path, target, source, words):
    done = project({"lamp.py": HEAD + source}, "check", target)
    assert (done.status, done.out) == (2, "")
    assert words in done.err
    assert not (tmp_path / "touched").exists()


def test_a_module_by_itself_gives_its_one_machine(project):
    assert is_the_lamp(project({"house/lamps.py": PLAIN}, "diagram", "house.lamps"))
