"""The single-line-diagram assistant: electrical drawings, edited through typed tools."""
