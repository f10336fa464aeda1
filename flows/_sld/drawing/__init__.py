"""Where items stand, how connectors run, and the picture of both."""
