"""Laying out DOT as SVG, with whichever Graphviz is at hand."""

import shutil

import graphviz

from turnchart.engine import InputError


def to_svg(dot: str) -> str:
    if shutil.which("dot"):
        try:
            return str(graphviz.pipe_string("dot", "svg", dot, encoding="utf-8", quiet=True))
        except graphviz.CalledProcessError as error:
            cause = error.stderr.strip().partition("\n")[0] or f"status {error.returncode}"
            raise InputError(f"Graphviz could not lay the picture out ({cause}). Try --phases or --state.") from error
    try:
        import pygraphviz
    except ImportError:
        raise InputError(
            "SVG needs Graphviz's `dot` program, or: pip install '.[svg]' in turnchart's checkout"
        ) from None
    return str(pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot").decode())
