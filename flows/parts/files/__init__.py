"""Importing and exporting an owner's data, from files as people save them. Every refusal is an `InputError`."""

from turnchart.flows.parts.files._cells import Number, unguard, write_csv
from turnchart.flows.parts.files._columns import DateColumn, PriceColumn, plain_number
from turnchart.flows.parts.files._file import DataFile
from turnchart.flows.parts.files._import_export import ImportExport, Transaction
from turnchart.flows.parts.files._json import parse_json
from turnchart.flows.parts.files._table import Table

__all__ = [
    "DataFile",
    "DateColumn",
    "ImportExport",
    "Number",
    "PriceColumn",
    "Table",
    "Transaction",
    "parse_json",
    "plain_number",
    "unguard",
    "write_csv",
]
