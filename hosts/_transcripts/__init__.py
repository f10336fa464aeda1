"""Conversations written as text files: reading them, playing them on a chart, and writing one from a replay."""
