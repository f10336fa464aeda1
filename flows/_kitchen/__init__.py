"""The kitchen assistant: what it understands, decides, does and says."""
