"""The wine assistant: its context, handlers, wording and services."""
