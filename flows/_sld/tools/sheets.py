"""The tools that manage sheets."""

from itertools import count

from pydantic import Field

from turnchart.engine import InputError
from turnchart.flows._sld.project import Sheet
from turnchart.flows._sld.project.fields import Fields, Name, View
from turnchart.flows._sld.project.sheets import MOST_SHEETS
from turnchart.flows._sld.project.state import Json
from turnchart.flows._sld.tools.bench import Bench, tool
from turnchart.flows._sld.tools.items import Alias, delete


class Activation(Fields):
    sheet_id: Name | None = None
    sheet_name: Name | None = None
    view_state: View | None = Field(None, description="Kept with the sheet for a user interface, such as its zoom.")


class NewSheet(Fields):
    name: Name | None = None
    alias: Alias = None


class SheetReference(Fields):
    sheet_id: Name


class Renaming(SheetReference):
    name: Name


@tool(edits=True)
def set_active_sheet(bench: Bench, args: Activation) -> Json:
    """Choose the sheet that the other tools work on, by sheetId or sheetName."""
    if args.sheet_id:
        sheet = bench.sheet_with_id(args.sheet_id)
    elif args.sheet_name:
        sheet = bench.sheet_named(args.sheet_name)
    else:
        raise InputError("Give a sheetId or a sheetName.")
    bench.project.active_id = sheet.id
    if args.view_state is not None:
        sheet.view = args.view_state
    return _result(bench, sheet)


@tool(edits=True)
def add_sheet(bench: Bench, args: NewSheet) -> Json:
    """Add an empty sheet, which becomes the active one."""
    sheets = bench.project.sheets
    if len(sheets) >= MOST_SHEETS:
        raise InputError(f"A project holds at most {MOST_SHEETS} sheets.")
    taken = {sheet.name for sheet in sheets}
    name = args.name or next(f"Sheet {n}" for n in count(len(sheets) + 1) if f"Sheet {n}" not in taken)
    sheets.append(sheet := Sheet(bench.new_id(args.alias), name))
    bench.project.active_id = sheet.id
    return _result(bench, sheet)


@tool(edits=True)
def rename_sheet(bench: Bench, args: Renaming) -> Json:
    """Rename a sheet."""
    sheet = bench.sheet_with_id(args.sheet_id)
    sheet.name = args.name
    return _result(bench, sheet)


@tool(edits=True)
def remove_sheet(bench: Bench, args: SheetReference) -> Json:
    """Remove a sheet with all that is on it, and the partners of its out portals. The last sheet stays."""
    project, sheet = bench.project, bench.sheet_with_id(args.sheet_id)
    if len(project.sheets) == 1:
        raise InputError("The last sheet cannot be removed.")
    deleted = delete(project, list(sheet.items.values()))
    project.sheets.remove(sheet)
    if project.active_id == sheet.id:
        project.active_id = project.sheets[0].id
    return _result(bench, sheet) | deleted


def _result(bench: Bench, sheet: Sheet) -> Json:
    return {"sheetId": sheet.id, "name": sheet.name, "activeSheetId": bench.project.active_id}
