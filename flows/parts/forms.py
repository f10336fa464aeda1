"""The fields and handlers of a form, for code that may not import `turnchart.machines`. `form_step` makes its state."""

from turnchart.flows.parts._form import Field, FillField, Form

__all__ = ["Field", "FillField", "Form"]
