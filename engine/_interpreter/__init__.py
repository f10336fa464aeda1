"""The pure step. Nothing here imports a store, a thread, an event loop or a clock."""
