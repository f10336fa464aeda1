"""Reaching the machine that `check` and `diagram` are pointed at, however its project builds it."""

import ast
import asyncio
import inspect
import io
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from types import ModuleType
from typing import Any

from turnchart.diagrams import machines_in
from turnchart.engine import InputError
from turnchart.hosts._charts import find, load, running, split

_EXAMPLES = {"str": '"x"', "int": "1", "float": "1.0", "bool": "False", "list": "[]", "dict": "{}", "tuple": "()"}
_MOST_SUGGESTIONS = 8


def find_machine(target: str) -> object:
    """A chart, a machine, or an object that holds just one. A class or a function is called to make it."""
    if ":" not in target and "." not in target:
        return find(target)
    return _Target(target).resolve()


class _Target:
    def __init__(self, text: str) -> None:
        self.text, self.command = text, sys.argv[1:]
        self.module, self.expression = split(text)

    def resolve(self) -> object:
        try:
            tree = ast.parse(self.expression.strip(), mode="eval").body if self.expression else None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._malformed() from None
        with _as_a_library():
            self.loaded = load(self.module)
            with running(f"Cannot build {self.text}"):
                found, written = self._evaluate(tree, "") if tree else (self.loaded, "")
                if inspect.isclass(found) or (callable(found) and not machines_in(found)):
                    found, written = self._made(found, written)
                return self._only_machine(found, written)

    def _evaluate(self, node: ast.expr, rest: str) -> tuple[Any, str]:
        """The value of `node`, and how to write it. `rest` is the text after it."""
        if isinstance(node, ast.Name):
            if not hasattr(self.loaded, node.id):
                raise self._error(f"The module {self.module} has no attribute {node.id!r}.", _likely(self.loaded))
            return getattr(self.loaded, node.id), node.id
        if not isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
            raise self._malformed()
        inner = node.func if isinstance(node, ast.Call) else node.value
        step = ast.unparse(node).removeprefix(ast.unparse(inner))
        value, written = self._evaluate(inner, step + rest)
        if isinstance(node, ast.Subscript):
            return value[self._literal(node.slice)], written + step
        if isinstance(node, ast.Call):
            if any(each.arg is None for each in node.keywords):
                raise self._malformed()
            keywords = {each.arg or "": self._literal(each.value) for each in node.keywords}
            return self._call(value, written, rest, [*map(self._literal, node.args)], keywords), written + step
        if inspect.isclass(value) and _needs_instance(value, node.attr):
            value, written = self._call(value, written, step + rest, [], {}), f"{written}()"
        if not hasattr(value, node.attr):
            choices = (written + path for path in machines_in(value))
            raise self._error(f"{self.module}:{written} has no attribute {node.attr!r}.", choices)
        return getattr(value, node.attr), written + step

    def _made(self, maker: Any, written: str) -> tuple[object, str]:
        try:
            return self._call(maker, written, "", [], {}), f"{written}()"
        except Exception:
            # A class that keeps its machine in a class attribute need not be built.
            if machines_in(maker):
                return maker, written
            raise

    def _call(self, function: Any, written: str, rest: str, given: list[Any], keywords: dict[str, Any]) -> object:
        if missing := _missing(function, given, keywords):
            by_place = [_example(each) for each in missing if each.kind is each.POSITIONAL_ONLY]
            by_name = [f"{each.name}={_example(each)}" for each in missing if each.kind is not each.POSITIONAL_ONLY]
            arguments = [*map(repr, given), *by_place, *(f"{key}={value!r}" for key, value in keywords.items())]
            names = ", ".join(each.name for each in missing)
            message = f"{self.module}:{written} needs arguments: {names}. Give literals that suit it."
            raise self._error(message, [f"{written}({', '.join(arguments + by_name)}){rest}"])
        try:
            made = function(*given, **keywords)
        except RuntimeError as error:
            if "no running event loop" not in str(error):
                raise
            made = _within_a_loop(partial(function, *given, **keywords))
        made = asyncio.run(made) if inspect.iscoroutine(made) else made
        # A method such as `setup` builds the machine in its object, and returns nothing.
        return function.__self__ if made is None and inspect.ismethod(function) else made

    def _only_machine(self, holder: object, written: str) -> object:
        found = machines_in(holder)
        where = f"{self.module}:{written}".removesuffix(":")
        if not found:
            message = f"{where} is not a turnchart Chart or a transitions Machine, and holds none."
            makers = _makers(holder, written) if written and not isinstance(holder, ModuleType) else ()
            raise self._error(message, [*makers] or [name for name in _likely(self.loaded) if f"{name}()" != written])
        # A ready-made model has always meant its `.machine`.
        if len(found) > 1 and not (".machine" in found and written and "(" not in written):
            choices = [(written + path).removeprefix(".") for path in found]
            names = ", ".join(path.removeprefix(".") for path in found)
            raise self._error(f"{where} holds {len(found)} machines: {names}. Name one.", choices)
        return holder

    def _literal(self, node: ast.expr) -> Any:
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            raise InputError(
                f"{ast.unparse(node)} is not a literal, such as 'A1', 3, None or [1, 2]. Put text in quotes. "
                "For any other argument, write a function that builds the machine, and name that."
            ) from None

    def _malformed(self) -> InputError:
        return InputError(f"Cannot read {self.text!r}. Write module:name, or a call such as 'orders:Order(\"A1\")'.")

    def _error(self, message: str, expressions: Iterable[str]) -> InputError:
        """With the user's own command for each target that might be meant."""
        command = self.command if self.text in self.command else ["diagram", self.text]
        lines = [
            shlex.join(["turnchart", *(f"{self.module}:{each}" if word == self.text else word for word in command)])
            for each in expressions
        ]
        return InputError("\n  ".join([f"{message} Try:", *lines[:_MOST_SUGGESTIONS]]) if lines else message)


@contextmanager
def _as_a_library() -> Iterator[None]:
    """The user's code gets none of our arguments or input, and what it prints goes to stderr."""
    arguments, stdin = sys.argv, sys.stdin
    sys.stdout.flush()
    stdout = os.dup(1)
    os.dup2(2, 1)
    sys.argv, sys.stdin = sys.argv[:1], io.StringIO()
    # A stream of its own, since a module may wrap, and so close, the one that it finds.
    printed = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    try:
        with redirect_stdout(printed):
            yield
    finally:
        for stream in (printed, sys.stdout):
            with suppress(ValueError):
                stream.flush()
        sys.argv, sys.stdin = arguments, stdin
        os.dup2(stdout, 1)
        os.close(stdout)


async def _within_a_loop(make: Callable[[], object]) -> object:
    """For a constructor that starts tasks. They are cancelled before they run."""
    made = make()
    for task in asyncio.all_tasks() - {asyncio.current_task()}:
        task.cancel()
    return made


def _needs_instance(kind: type, name: str) -> bool:
    attribute = inspect.getattr_static(kind, name, None)
    return attribute is None or (
        hasattr(attribute, "__get__") and not isinstance(attribute, classmethod | staticmethod)
    )


def _missing(function: Any, given: list[Any], keywords: dict[str, Any]) -> list[inspect.Parameter]:
    try:
        signature = inspect.signature(function)
    except ValueError:
        return []
    bound = signature.bind_partial(*given, **keywords).arguments
    needed = (each for each in signature.parameters.values() if each.default is each.empty and each.name not in bound)
    return [each for each in needed if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _example(parameter: inspect.Parameter) -> str:
    kind = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    return _EXAMPLES.get(kind.partition("[")[0].lower(), "None")


def _likely(module: ModuleType) -> list[str]:
    """The module's own machines, and its classes and functions that seem to build one."""
    own = {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__}
    held = (path.removeprefix(".") for path in machines_in(module))
    return [*held, *(name for name, value in own.items() if _mentions_a_machine(value))]


def _makers(holder: object, written: str) -> list[str]:
    methods = inspect.getmembers_static(type(holder), inspect.isfunction)
    return [f"{written}.{name}()" for name, method in methods if name != "__init__" and _mentions_a_machine(method)]


def _mentions_a_machine(code: Any) -> bool:
    try:
        source = inspect.getsource(code)
    except (OSError, TypeError):
        return False
    return any(word in source for word in ("Machine(", "Machine)", "Chart("))
