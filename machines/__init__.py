"""The tables of states and transitions: the shared parts, and one package a chart."""
