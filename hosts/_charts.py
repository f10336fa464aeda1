"""Finding a chart by the name that a user gave."""

import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from itertools import takewhile
from operator import attrgetter
from pathlib import Path
from types import ModuleType

from turnchart.engine import Chart, InputError, TurnchartError

GROUP = "turnchart.charts"
# A file may start with a Windows drive, and an argument may hold a colon.
_NAME = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]*):?(.*)", re.DOTALL)


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def find(name: str) -> object:
    """What an installed chart's name, `module:attribute` or `file.py:attribute` refers to."""
    if ":" not in name:
        for entry in entry_points(group=GROUP, name=name):
            return entry.load()
        raise InputError(f"There is no chart called {name!r}. Use {', '.join(installed())} or module:attribute.")
    module, attribute = split(name)
    loaded = load(module)
    try:
        return attrgetter(attribute)(loaded)
    except AttributeError:
        raise InputError(f"The module {module} has no attribute {attribute!r}.") from None


def find_chart(name: str) -> Chart:
    found = find(name)
    if not isinstance(found, Chart):
        raise InputError(f"{name} is a {type(found).__name__}, not a turnchart Chart.")
    return found


def split(name: str) -> tuple[str, str]:
    """The module or file, and what follows its colon."""
    module, rest = _NAME.findall(name)[0]
    return module, rest


def load(module: str) -> ModuleType:
    """A module by its name or its file. The current folder is searched first, and its `src` last."""
    _search(Path.cwd(), first=True)
    _search(Path.cwd() / "src")
    with running(f"Cannot import {module}"):
        if module.endswith(".py") and Path(module).is_file():
            return _load_file(Path(module).resolve())
        if module.endswith(".py") and "/" in module:
            raise InputError(f"Cannot import {module}: there is no such file.")
        return importlib.import_module(module.removesuffix(".py").replace("/", "."))


@contextmanager
def running(failure: str) -> Iterator[None]:
    """Whatever the user's code raises becomes an InputError that starts with `failure`, and says where."""
    try:
        yield
    except TurnchartError:
        raise
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
        place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
        advice = ""
        if isinstance(error, SystemExit | EOFError):
            advice = '. Move what runs the program under `if __name__ == "__main__":`.'
        elif isinstance(error, ModuleNotFoundError) and frames:
            advice = ". Run turnchart in an environment that has the project's dependencies."
        raise InputError(f"{failure}: {type(error).__name__}: {error}{place}{advice}") from error


def _is_users(file: str) -> bool:
    libraries = (sys.base_prefix + "/lib", str(Path(__file__).parent), "<")
    return not file.startswith(libraries) and "site-packages" not in file


def _load_file(file: Path) -> ModuleType:
    """Under its name within its package, so that relative imports work and no module is loaded twice."""
    root = _root_of(file)
    _search(root, first=True)
    if not (file.parent / "__init__.py").exists():
        _search(file.parent)
    parts = file.with_suffix("").relative_to(root).parts
    if not any("." in part for part in parts) and _leads_to(parts[0], root):
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))
    # The name is another module's, as with a file called queue.py, or cannot be a name.
    spec = importlib.util.spec_from_file_location(f"_target_{len(sys.modules)}", file)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _root_of(file: Path) -> Path:
    """The folder that holds the file's outermost package, which may have no `__init__.py`."""
    here = Path.cwd()
    if file.is_relative_to(here):
        folders = list(takewhile(here.__ne__, file.parents))
    else:
        folders, here = [], file.parent
    packages = [folder for folder in folders if (folder / "__init__.py").exists()]
    root = packages[-1].parent if packages else next((each for each in folders[1:] if each.name == "src"), here)
    while (root / "__init__.py").exists() and root.name.isidentifier() and (root != Path.cwd() or root == file.parent):
        root = root.parent
    return root


def _leads_to(name: str, root: Path) -> bool:
    spec = importlib.util.find_spec(name)
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else ()
    return any(Path(place).is_absolute() and Path(place).parent == root for place in places)


def _search(folder: Path, *, first: bool = False) -> None:
    if str(folder) not in sys.path and folder.is_dir():
        sys.path.insert(0 if first else len(sys.path), str(folder))
