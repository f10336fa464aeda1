"""import-linter contracts: whoever uses another's code uses its public names, as a user must."""

import re
from pathlib import Path

from importlinter import Contract, ContractCheck, fields, output

_PRIVATE = re.compile(r"\bturnchart[\w.]*\._(?!_)\w+|from turnchart[\w.]* import (?:\([^)]*?|.*?)\b_(?!_)\w+")


class _Strays(Contract):
    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray, bold=False)


class PrivateModules(_Strays):
    """A module with `_` in its path belongs to its unit: an assistant, the dialogue layer, or a top folder."""

    assistants = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        strays = sorted(
            f"{importer} -> {module}"
            for module in graph.modules
            if module.startswith("turnchart.") and "._" in module
            for importer in graph.find_modules_that_directly_import(module)
            if self._unit(importer) != self._unit(module)
        )
        return ContractCheck(kept=not strays, metadata={"strays": strays})

    def _unit(self, module):
        folder, name, *_ = *module.removeprefix("turnchart.").split("."), ""
        if folder not in ("flows", "machines"):
            return folder
        return name.lstrip("_") if name.lstrip("_") in self.assistants else "dialogue"


class PublicTests(_Strays):
    """It reads the text, since a test can also name a module in a monkeypatch or in a script that it runs."""

    exempt = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        strays = [
            f"{file} -> {name}"
            for file in sorted(Path("tests").rglob("*.py"))
            if file.as_posix() not in self.exempt
            for name in _PRIVATE.findall(file.read_text(encoding="utf-8"))
        ]
        return ContractCheck(kept=not strays, metadata={"strays": strays})
