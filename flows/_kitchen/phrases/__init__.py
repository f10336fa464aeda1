"""Reading a request by rules. Nothing in a message that is only partly read is changed without a yes."""

from turnchart.flows._kitchen.phrases.sentence import LONGEST, Parse, asks_to_save, asks_to_write, is_one_lookup, parse

__all__ = ["LONGEST", "Parse", "asks_to_save", "asks_to_write", "is_one_lookup", "parse"]
