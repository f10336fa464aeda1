"""An import-linter contract: whoever uses another's code uses its public names, as a user must."""

from importlinter import Contract, ContractCheck, fields, output


class PrivateModules(Contract):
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

    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray, bold=False)

    def _unit(self, module):
        folder, name, *_ = *module.removeprefix("turnchart.").split("."), ""
        if folder not in ("flows", "machines"):
            return folder
        return name.lstrip("_") if name.lstrip("_") in self.assistants else "dialogue"
