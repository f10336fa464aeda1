"""The translations of turnchart's own sentences, a file for each language."""
