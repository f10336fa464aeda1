"""All that the sld assistant says."""

from turnchart.engine import Wording

_WARNINGS = ("Warnings:\n{warnings}", "{note}")
_RESULTS = {
    "add_item_to_diagram": "Added {item}.",
    "duplicate_item": "Added a copy: {item}.",
    "delete_item_from_diagram": "Deleted {item}.",
    "set_item_properties": "{item} is now: {values}.",
    "update_item_fields": "Updated the breakers and details of {item}.",
    "set_item_transform": "Repositioned {item}.",
    "locked": "Locked {item}.",
    "unlocked": "Unlocked {item}.",
    "move_items": "Moved {count} items.",
    "move_items.one": "Moved it.",
    "auto_layout_active_sheet": "Tidied the sheet: {count} items moved.",
    "auto_layout_active_sheet.one": "Tidied the sheet: one item moved.",
    "connect_items": "Connected {link} with {material}.",
    "update_connector": "{link} is now {material}: {values}.",
    "delete_connector": "Removed connector {index}.",
    "add_sheet": 'Added the sheet "{name}". You are on it now.',
    "set_active_sheet": 'You are on "{name}".',
    "rename_sheet": 'The sheet is now called "{name}".',
    "remove_sheet": 'Removed the sheet "{name}", with all that was on it.',
    "list_sheets": 'Sheets, and how many items each has:\n{lines}\nYou are on "{active}".',
    "list_available_items": "The library has: {names}.",
    "get_item_property_options": "{name} takes:\n{lines}",
    "get_diagram_state_json": "Sheets: {sheets}. Items: {items}. Connectors: {connectors}.\n{lines}",
    "valid": "The diagram is valid, with no warnings.",
    "doubtful": "The diagram has no errors.",
    "invalid": "The diagram has errors:\n{errors}",
}
_BATCH = (
    "Added {added}.",
    "Deleted {deleted}.",
    "Changed {changed}.",
    "Locked {locked}.",
    "Unlocked {unlocked}.",
    "Connectors removed: {disconnected}.",
    "Connected:\n{links}",
    "Also ran: {others}.",
    "Not all done. {error}",
)

WORDING: Wording = {
    "greeting": 'I draw single-line diagrams. Try "add a source, a main switch and an HTPN", or "help".',
    "what_next": 'What shall I draw next? "Show" lists what is there.',
    "help": (
        "You can say:",
        '- add an 8 way SPN DB called "Kitchen DB"; add 3 bulbs to the switch board',
        "- connect the source to the main switch; connect them; disconnect the geyser",
        "- set the fan to 60 W; set the cable to the geyser to 12 m",
        "- delete the second bulb; move, rotate, lock, unlock, copy or rename an item",
        "- add a sheet called First floor; go to sheet 1",
        "- show; library; options for the HTPN; validate; tidy up; undo",
        "With a model (--model or TURNCHART_MODEL), ask for anything in your own words.",
        "For the drawing, run: turnchart export sld --format svg",
    ),
    "needs_model": (
        'That isn\'t a command that I know, so nothing has changed. "Help" lists them. '
        "Requests in your own words need a model: set --model or TURNCHART_MODEL.",
        "A message of commands holds at most {characters:,} characters and {commands} commands.",
    ),
    "error.no_model": "That request needs a model: set --model or TURNCHART_MODEL.",
    "problem": (
        'I couldn\'t do "{command}". {problem}',
        "So I also left: {left}.",
        "Requests in your own words need a model: set {setting}.",
    ),
    "pick_it_yourself": "To remove something, I need you to pick it by its number.",
    "undone": "Undone: I took back the last change.",
    "nothing_to_undo": "There is nothing to undo.",
    "nothing_to_retry": "There is nothing to try again.",
    "nowhere_back": 'There is no earlier step. To take back the last change, say "undo".',
    "drawing_kept": 'The drawing is kept. For a clean page, say "add a sheet".',
    "stopped": "Stopped.",
    "question_dropped": "All right, I have dropped that request.",
    "tool.error": "Not done: {error}",
    "tool.batch": (*_BATCH, *_WARNINGS),
    "tool.empty_batch": "The batch had no operations.",
    # A line is dropped when one of its parameters is empty.
    **{f"tool.{name}": (text, *_WARNINGS) for name, text in _RESULTS.items()},
}
