"""One package an assistant: its actions, context, guards, handlers, wording and services."""
