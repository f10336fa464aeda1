"""What the inspector shows, for the live page and for a file alike. It needs nothing from the web extra."""
