import io
import sys

import pytest

from support.command import main, typing


@pytest.fixture
def turnchart(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TURNCHART_STORE", str(tmp_path / "store.db"))
    monkeypatch.delenv("TURNCHART_MODEL", raising=False)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    before = set(sys.modules)

    def run(*args, stdin="", status=0):
        monkeypatch.setattr(sys, "argv", ["turnchart", *map(str, args)])
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)) if isinstance(stdin, bytes) else typing(stdin)
        )
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capfd.readouterr()
        assert ended.value.code == status, printed
        return printed

    yield run
    for name in set(sys.modules) - before:  # The charts that this test wrote.
        if str(tmp_path) in (vars(sys.modules[name]).get("__file__") or ""):
            del sys.modules[name]
