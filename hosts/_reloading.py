"""`--reload`: importing charts again once their files have changed. A broken edit leaves the old ones running."""

import importlib
import importlib.util
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from turnchart.engine import Chart, ConversationError, Engine, Event, InputError, Reply, Sendable, TurnchartError
from turnchart.hosts._charts import find_chart
from turnchart.hosts._printing import complain, note

T = TypeVar("T")
_POLL_EVERY = 0.3
_RUNNING = ("turnchart.engine", "turnchart.hosts", "turnchart.diagrams")
_LIBRARY = sysconfig.get_path("stdlib")


class Reloader(Generic[T]):
    """Holds what `build` makes of the charts. `build` puts whatever must be closed on the stack that it is given."""

    def __init__(self, names: Sequence[str], build: Callable[[list[Chart], ExitStack], T]) -> None:
        self._names, self._build = names, build
        self._outside = set(sys.modules)
        self._stamps: dict[Path, object] = {}
        self._stack, self.current = self._load()
        if not self._stamps:
            self.close()
            raise InputError(f"--reload has no file to watch: {', '.join(names)} is installed as a library.")

    def has_changed(self) -> bool:
        for file in self._modules().values():
            self._stamps.setdefault(file, _stamp(file))  # A chart may import some of its modules late.
        return any(_stamp(file) != stamp for file, stamp in self._stamps.items())

    def reload(self) -> bool:
        """Whether `current` is new. Either way, a line on stderr says what happened."""
        old = {name: sys.modules.pop(name) for name in self._modules()}
        for file in self._stamps:
            if (stamp := _stamp(file)) != self._stamps[file]:
                self._stamps[file] = stamp
                with suppress(OSError):  # Python would miss an edit within the same second that keeps the size.
                    Path(importlib.util.cache_from_source(str(file))).unlink()
        importlib.invalidate_caches()
        try:
            stack, self.current = self._load()
        except Exception as error:
            for name in self._modules():
                del sys.modules[name]
            sys.modules.update(old)
            complain(f"Not reloaded, so the last working chart goes on. {self._explain(error)}")
            return False
        stack, self._stack = self._stack, stack
        stack.close()
        note(f"Reloaded {', '.join(self._names)}.")
        return True

    def close(self) -> None:
        self._stack.close()

    def _load(self) -> tuple[ExitStack, T]:
        with ExitStack() as stack:
            try:
                built = self._build([find_chart(name) for name in self._names], stack)
            finally:
                self.has_changed()
            return stack.pop_all(), built

    def _modules(self) -> dict[str, Path]:
        """Those that the charts imported, less Python's own and installed libraries."""
        found = {}
        for name, module in sys.modules.copy().items():
            file = None if name in self._outside else getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and _is_editable(file) and not name.startswith(_RUNNING):
                found[name] = Path(file)
            else:
                self._outside.add(name)
        return found

    def _explain(self, error: Exception) -> str:
        """The error and its place. That file is watched from now on, though it was never imported."""
        cause = error.__cause__ if isinstance(error, InputError) and error.__cause__ else error
        frames = traceback.walk_tb(cause.__traceback__)
        places = [
            (it.f_code.co_filename, line)
            for it, line in frames
            if not it.f_globals.get("__name__", "").startswith(_RUNNING)
        ]
        text = str(cause) if isinstance(cause, TurnchartError) else f"{type(cause).__name__}: {cause}"
        if isinstance(cause, SyntaxError):
            places, text = [*places, (cause.filename or "", cause.lineno or 1)], f"{type(cause).__name__}: {cause.msg}"
        places = [(file, line) for file, line in places if _is_editable(file)]
        for file, _ in places:
            self._stamps.setdefault(Path(file), _stamp(Path(file)))
        return "".join(f"{file}:{line}: " for file, line in places[-1:]) + text


class ReloadingEngine:
    """Stands in for the engine of one chat. It looks for an edit before each action, and when it is asked to."""

    def __init__(self, name: str, start: Callable[[Chart], Engine]) -> None:
        self._listeners: list[Callable[[Event], None]] = []

        def build(charts: list[Chart], stack: ExitStack) -> Engine:
            engine = stack.enter_context(start(charts[0]))
            for listener in self._listeners:
                engine.listen(listener)
            return engine

        self.reloader = Reloader([name], build)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.reloader.current, name)

    def listen(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)
        self.reloader.current.listen(listener)

    def send(self, conversation: str, action: Sendable, *, owner: str, **options: Any) -> Reply:
        if self.reloader.has_changed() and (started := self.reload(conversation, owner, options.get("wait", True))):
            return started  # The action answered a question of the old conversation.
        return self.reloader.current.send(conversation, action, owner=owner, **options)

    def reload(self, conversation: str, owner: str, wait: bool) -> Reply | None:
        """The start of a new conversation, if this one cannot go on."""
        if self.reloader.reload():
            try:
                self.reloader.current.open(conversation, owner=owner, wait=False)
            except ConversationError as error:
                note(f"{error} Starting a new one.")
                return self.reloader.current.open(owner=owner, wait=wait)
        return None

    def close(self) -> None:
        self.reloader.close()


@contextmanager
def polling(look: Callable[[], object]) -> Iterator[None]:
    """Call `look` a few times a second, on another thread."""
    stopped = threading.Event()

    def poll() -> None:
        while not stopped.wait(_POLL_EVERY):
            look()

    thread = threading.Thread(target=poll, name="turnchart-reload", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _is_editable(file: str) -> bool:
    is_installed = file.startswith(_LIBRARY) or {"site-packages", "dist-packages"} & {*Path(file).parts}
    return file.endswith(".py") and not is_installed


def _stamp(file: Path) -> object:
    with suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None
