"""Reading files as people save them, and writing tables that are safe to open. Every refusal is an `InputError`."""
