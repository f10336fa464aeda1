"""A first chart, with handlers and a test, made from the diagrams in a spec."""
