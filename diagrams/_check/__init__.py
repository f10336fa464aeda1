"""The check of a machine against the state diagrams in its specs. docs/checking.md gives the rules.

`moves` says what the machine does. `names`, `labels` and `drawing` say what a diagram claims, in the machine's terms.
`claims` asks whether the machine does all that is drawn, and `extras` whether all that it does is drawn.
"""
