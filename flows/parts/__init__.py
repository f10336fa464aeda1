"""Handlers, guards and text rules that every assistant may use. Their tables are in `turnchart.machines`."""
