"""One module for each subcommand, or family of them. Each imports what is heavy only when it runs."""
