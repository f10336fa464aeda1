"""Pictures of a graph, as Mermaid, DOT or SVG. The same graph always gives the same text."""
