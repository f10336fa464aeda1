"""Keeping a forked child and its parent out of each other's connections.

SQLite notes its file locks in memory, which a child inherits without the locks themselves. Even a new connection in
that child would go unlocked, and could lose its writes. So a fork waits for the calls in progress, and every file is
closed before it. PostgreSQL's sockets need neither: the child lets go of them.
"""

import os
import threading
from typing import Any
from weakref import WeakSet

from turnchart.engine._errors import StoreError

FORK_TIMEOUT = 15.0
"""Seconds that a fork waits for other threads' calls to end."""


class ForkAware:
    """Is told of each fork, once it has called `watch_forks`."""

    def before_fork(self) -> None:
        """Close the SQLite connections that are not in use."""

    def in_child(self) -> None:
        """Replace locks, threads and connections. Only the thread that forked is left."""


class _Calls:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.running: list[delaying_forks] = []
        self.forks_waiting = 0


_watching: WeakSet[ForkAware] = WeakSet()
_calls = _Calls()
_inherited_files: set[str] = set()


def watch_forks(owner: ForkAware) -> None:
    with _calls.changed:
        _watching.add(owner)


class delaying_forks:  # noqa: N801 - used like a function, as `contextlib.suppress` is
    """For a call that must not be copied half-way. `file` is the real path of the SQLite file that it uses.

    It takes no lock unless a fork is waiting: a call lists itself before it looks, and a fork counts itself first.
    """

    __slots__ = ("_calls", "_wanted", "file", "thread")

    def __init__(self, file: str | None = None) -> None:
        self._calls, self._wanted, self.thread = _calls, file, threading.get_ident()
        self.file: str | None = None

    def __enter__(self) -> None:
        if self._wanted in _inherited_files:
            raise StoreError(
                f"Cannot use the store {self._wanted}: this process was forked during a transaction on it."
            )
        calls = self._calls
        calls.running.append(self)
        if calls.forks_waiting:
            self.__exit__()
            with calls.changed:
                while calls.forks_waiting and all(call.thread != self.thread for call in tuple(calls.running)):
                    calls.changed.wait()
                calls.running.append(self)
        self.file = self._wanted

    def __exit__(self, *exception: object) -> None:
        calls = self._calls
        calls.running.remove(self)
        if calls.forks_waiting:
            with calls.changed:
                calls.changed.notify_all()


def never_finalize(inherited: Any) -> None:
    """Not even at exit: closing the parent's connection would end the parent's transaction."""
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


def _before() -> None:
    _calls.changed.acquire()
    _calls.forks_waiting += 1
    this = threading.get_ident()
    _calls.changed.wait_for(lambda: all(call.thread == this for call in tuple(_calls.running)), FORK_TIMEOUT)
    for owner in list(_watching):
        owner.before_fork()


def _in_parent() -> None:
    _calls.forks_waiting -= 1
    _calls.changed.notify_all()
    _calls.changed.release()


def _in_child() -> None:
    global _calls
    _inherited_files.update(call.file for call in _calls.running if call.file)
    _calls.changed, _calls = threading.Condition(), _Calls()
    for owner in list(_watching):
        owner.in_child()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)
