"""Reading a request by rules. A message that is only partly read gives no commands, so half of it is never done."""

from turnchart.flows._kitchen.phrases.sentence import LONGEST, Parse, asks_to_save, asks_to_write, is_one_lookup, parse

__all__ = ["LONGEST", "Parse", "asks_to_save", "asks_to_write", "is_one_lookup", "parse"]
