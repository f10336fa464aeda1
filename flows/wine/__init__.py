"""The wine assistant: identify a wine, learn about it, and keep a cellar."""
