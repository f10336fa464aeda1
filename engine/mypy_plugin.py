"""Holds the arguments of `turn.set` to the fields of the context, which no annotation can say.

Turn it on with `plugins = ["turnchart.engine.mypy_plugin"]` under `[tool.mypy]`.
"""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT
from mypy.plugin import MethodSigContext, Plugin
from mypy.types import CallableType, FunctionLike, Instance, get_proper_type

from turnchart.engine import Turn

__all__ = ["plugin"]


class _Plugin(Plugin):
    def get_method_signature_hook(self, fullname: str) -> Callable[[MethodSigContext], FunctionLike] | None:
        return _signature_of_set if fullname == f"{Turn.__module__}.Turn.set" else None


def _signature_of_set(call: MethodSigContext) -> FunctionLike:
    turn = get_proper_type(call.type)
    context = get_proper_type(turn.args[0]) if isinstance(turn, Instance) else None
    if not (isinstance(context, Instance) and context.type.get("__attrs_attrs__")) or context.args:
        return call.default_signature
    constructor = context.type.get_method("__init__")
    if not (constructor and isinstance(constructor.type, CallableType)):
        return call.default_signature
    names, types = constructor.type.arg_names[1:], constructor.type.arg_types[1:]
    kinds = [ARG_NAMED_OPT] * len(names)
    return call.default_signature.copy_modified(arg_names=names, arg_types=types, arg_kinds=kinds)


def plugin(version: str) -> type[Plugin]:
    return _Plugin
