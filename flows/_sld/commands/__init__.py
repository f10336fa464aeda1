"""Plain commands, which need no model: text is read into `Command`s, and each is planned as tool calls."""
