"""An owner's kitchen: its rows, its tables, and the files that it is read from."""
