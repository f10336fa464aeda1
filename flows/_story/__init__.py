"""The story assistant: what its chart reads, decides, says and asks of the outside."""
