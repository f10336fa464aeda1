"""The ways to hold a conversation from a command line."""
