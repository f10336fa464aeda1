"""What makes a step durable. Start at `turns.py`, which takes one turn from top to bottom."""
