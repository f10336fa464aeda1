"""The story assistant's words. To translate it, replace these values, and add chip labels as keys."""

from turnchart.engine import Wording

_NAME_A_MODEL = "Name one with --model or TURNCHART_MODEL."
_DICTATE = "Put your text after a colon, as in “add to chapter 2: The rain had stopped.”"

_NOT_UNDERSTOOD: Wording = {
    "chat": (
        "I didn't find a request in that. Say “help” to see what I can do.",
        f"Free conversation takes a language model. {_NAME_A_MODEL}",
    ),
    "unclear": "I'm not sure what you'd like. Shall I open, write, improve or restructure something?",
    "unread": "Say it another way, or say “help” to see what I can do.",
}

WORDING: Wording = {
    "greeting": "Hello! Say “create a novel called …”, “list my documents” or “help”.",
    "help": (
        "Here is what you can say.",
        "Documents: “create a screenplay called Low Tide”, “open the novel”, “rename it to …”, “delete the report”.",
        "Formats: novel, short story, screenplay, report, article, essay, podcast.",
        "Sections: “go to chapter 2”, “read it”, “add a scene called …”, “move chapter 3 up”, “remove the epilogue”.",
        "Your own text: “add to chapter 2: The rain had stopped.”, “replace chapter 2 with: …”.",
        "Questions: “what documents do I have?”, “how long is the novel?”, “which chapters are there?”.",
        "With a model: “continue”, “polish chapter 1”, “fix the continuity”, “who is Mara?”.",
        "At any time: “undo”, “redo”, “restore the report”, “go back”, “quit”.",
    ),
    "greet": "I'm here when you need me. Say “help” to see what I can do.",
    **_NOT_UNDERSTOOD,  # Stored conversations may hold the bare keys.
    **{f"not_understood.{key}": words for key, words in _NOT_UNDERSTOOD.items()},
    "no_question": "I have no question open just now. Say “help” to see what I can do.",
    "decline": "All right, nothing has changed.",
    "hold_back": "I won't delete on a guess. Name what should go, as in “delete the report”.",
    "left_over": "I haven't done “{text}”. Say it again if you still want it.",
    "stopped": "Stopped. Your text is as it was.",
    "kept": "All right, I've kept it.",
    "dropped": "All right, I've left that.",
    "yes_or_no": "I need a yes or a no.",
    "nothing_to_repeat": "No question is waiting. To hear your text, say “read it back”.",
    "nothing_to_cancel": "There is nothing to cancel. Say “quit” to leave.",
    "nothing_to_retry": "There is nothing to try again.",
    "needs_model": (f"That takes a language model. {_NAME_A_MODEL}",),
    "forced_without_model": f"No language model is set, so my patterns read that. {_NAME_A_MODEL}",
    "analysis_failed": ("The model gave no usable reading of that, so I went by my patterns.", "{advice}"),
    "how_to_delete": (
        "Say “delete” and the document's title or format, or “remove chapter 2”. "
        "I ask before any text goes, and “undo” brings it back."
    ),
    "how.rename": "Give the new name too, as in “rename chapter 2 to The Storm”.",
    "how.move": "Say where it goes, as in “move chapter 3 before chapter 1”, “… up” or “… to the end”.",
    "how.dictate": _DICTATE,
    "how.replace": _DICTATE,
    # Asking first
    "partly_read": "I'm not sure what to make of “{words}”.",
    "confirm.create": "Create a new {kind} called “{value}”?",
    "confirm.create_unnamed": "Create a new {kind}?",
    "confirm.add": "Add “{value}” to “{label}”?",
    "confirm.add_unnamed": "Add a new {kind} to “{label}”?",
    "confirm.rename": "Rename “{name}” to “{value}”?",
    "confirm.move": "Move “{name}” ({place})?",
    "confirm.remove": "Remove “{name}” from “{label}”?",
    "confirm.dictate": "Add “{value}” to the text of “{name}”?",
    "confirm.replace": "Replace the text of “{name}” with “{value}”?",
    "confirm.compose": "Have the model write that into “{name}”?",
    "confirm.undo": "Undo the last change?",
    "confirm.redo": "Redo the change that was undone?",
    "confirm.restore": "Restore the deleted document?",
    # A model's outline
    "outlining": "Asking the model for an outline…",
    "approve_outline": ("The model suggests this for “{label}”:", "{outline}", "Use this outline?"),
    "outlined": ("“{label}” has the new outline. “Undo” brings the first one back.", "{outline}"),
    "outline_declined": "All right, it keeps the outline that it has.",
    "outline_failed": ("The model gave no usable outline, so “{label}” keeps the one that it has.", "{advice}"),
    # Documents
    "empty_canvas": "Your canvas is empty. Start with “create a novel called …”.",
    "no_match": ("I looked for “{wanted}”.", "Your canvas holds:", "{documents}"),
    "found": "I found {found}.",
    "found_many": "I found {found}. These are the first {shown}; cancel and give a title for any other.",
    "none_listed": "You have none yet. To start one, say “create a novel called …”.",
    "listed": ("You have {found}, with {words} in all.", "{documents}"),
    "listed.one": "You have {found}: {documents}.",
    "first_listed": ("You have {found}. These are the first.", "{documents}"),
    "opened": ("Opened {document}.", "{outline}"),
    "created": ("Created the {kind} “{label}”, and opened it.", "{outline}"),
    "confirm_deletion": "Delete the {kind} “{label}” ({words})?",
    "deleted": "Deleted “{label}”. “Undo” brings it back.",
    "closed": "Closed the document.",
    "nothing_open": "No document is open.",
    "where": ("You are in {document}.", "Selected: {section}"),
    "length": "“{name}” has {words}.",
    # Sections
    "outline": ("“{name}” has {sections}.", "{outline}"),
    "selected": "Selected “{name}” ({words}).",
    "left_section": "No section is selected now. To take back a change, say “undo”.",
    "text": ("{name} ({words})", "{text}"),
    "no_text": "“{name}” has no text yet.",
    "no_sections": "“{label}” has no sections yet. Say “add a section called …”.",
    "no_such_section": ("I can't find that section in “{label}”. It has these:", "{outline}"),
    "several_sections": (
        "Several sections fit. Say it again with the full name, or with the part it is in:",
        "{outline}",
    ),
    "which_section": ("Which section of “{label}”? Say it again with one of these, or go to one first:", "{outline}"),
    "done.add": ("Added {count} sections to “{label}”.", "{outline}"),
    "done.add.one": ("Added “{new}” to “{label}”.", "{outline}"),
    "done.rename": "Renamed “{old}” to “{new}”.",
    "done.move": ("Moved “{old}”.", "{outline}"),
    "done.remove": "Removed “{old}” from “{label}”. “Undo” brings it back.",
    "confirm_removal": "Remove “{section}” ({words}) from “{label}”?",
    # Text
    "composing": "Writing “{name}” ({number} of {count})…",
    "composing.one": "Writing “{name}”…",
    "draft": ("{name}", "{text}"),
    "cut_short": "The model ran out of room there. Say “continue” for more.",
    "written": "Added {words} to “{name}”.",
    "rewritten": "“{name}” now has {words} in place of {was}. “Undo” brings the old text back.",
    "nothing_to_rewrite": "“{label}” has no text there to rewrite.",
    "nothing_to_fill": "“{label}” has no empty sections there to write.",
    "answer": "{data[payload][content]}",
    # History
    "undone": "Undid {what}. “{label}” has {words}.",
    "redone": "Redid {what}. “{label}” has {words}.",
    "creation_stands": "The last change created “{label}”, and undo never deletes a document. Say “delete it” for "
    "that, or “undo” again to go further back.",
    "nothing_to_undo": "There is nothing to undo.",
    "nothing_to_redo": "There is nothing to redo.",
    "nothing_to_restore": "No deleted document fits that. For a section or some text, say “undo”.",
    # Errors
    "error.no_match": "No document matches that.",
    "error.not_found": "Nothing has changed.",
    "error.impossible": "I can't do that.",
    "error.conflict": "That section was changed while I was writing, so I've left it as it is.",
    "error.too_long": "That section is too long to rewrite in one piece, so I've changed nothing.",
    "error.unfinished": "The model didn't finish, so your text is as it was.",
    "error.needs_model": f"That takes a language model. {_NAME_A_MODEL}",
    "error.server_error": "Something failed on my side, and your text is as it was.",
}
