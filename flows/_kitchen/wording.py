"""All that the kitchen assistant says."""

from turnchart.engine import Wording

_MORE = "… and {more} more."
_CHANGES = {
    "would.add": "Add to your {place}: {names}",
    "would.change": "Change in your {place}, to: {names}",
    "would.delete": "Delete from your {place}: {names}",
    "did.add": "Back in your {place}: {names}",
    "did.change": "Now in your {place}: {names}",
    "did.delete": "Gone from your {place}: {names}",
    "ticked": "Ticked off your {place}: {names}",
    "removed": "Deleted from your {place}: {names}",
}
_RECIPE = ("{title}", "{description}", "Ingredients:\n{ingredients}", "Steps:\n{steps}")
_SO_FAR = ("Ingredients: {ingredients}.", "Steps:\n{steps}")

WORDING: Wording = {
    "greeting": (
        'I keep your pantry, shopping list, recipes, meal plan and tasks. Try "add 2 litres of milk", or "help".'
    ),
    "help": (
        "Look: what's in my fridge? · do I have milk? · show my recipes · what can I cook?",
        "Shop: add eggs and 2 kg of rice to my list · tick off eggs · put the groceries away",
        "Stock: add 500 g of flour to the pantry · I used 2 eggs · move the bread to the freezer",
        "Cook: show the second one · add its missing ingredients to my list · plan it for dinner on Friday",
        "Recipes: add a recipe · paste one, with its ingredients and steps · use cod instead of salmon · plan a meal",
        "Take back: undo (the last change) · redo · no, I meant 5",
        "Remember: remind me to defrost the cod tomorrow · I'm allergic to peanuts · no dairy · never mind",
        "With a model (--model): invent a recipe, plan a week, or ask for advice.",
    ),
    # Reading
    "rows": ("Your {place}:", "{rows}", _MORE),
    "expiring": ("To use within a week:", "{rows}", _MORE),
    "matching": ('Recipes for "{name}":', "{rows}", _MORE),
    "cookable": ("Closest to what you have:", "{rows}"),
    "recipe": _RECIPE,
    "draft": (*_RECIPE, 'A model drafted this, so check it against your allergies. Say "save it" to keep it.'),
    "found": "Yes, in your {place}: {rows}.",
    "found_row": "In your {place}: {rows}.",
    "not_found": 'I find no "{name}" in your {place}.',
    "empty": "There is nothing in your {place}.",
    "nothing_then": "Your {place} has nothing for then.",
    "nothing_expiring": "Nothing expires within a week.",
    "nothing_cookable": (
        "None of your recipes both lists its ingredients and suits your diet. Inventing one needs a model: pass "
        "--model, or set TURNCHART_MODEL."
    ),
    "missing": "For {name} you lack: {names}.",
    "nothing_missing": "You have everything for {name}.",
    "no_ingredients": "{name} lists no ingredients.",
    # Writing
    "added": "Added to your {place}: {names}.",
    "topped_up": "Topped up in your {place}, now: {names}.",
    "already_there": "Already in your {place}: {names}.",
    "in_stock": "You have {name}, so I haven't added it.",
    "changed": "Now in your {place}: {names}.",
    "moved": "Moved from your shopping list to your {place}: {names}.",
    **{key: f"{sentence}." for key, sentence in _CHANGES.items()},
    **{f"{key}.many": f"{sentence}, and {{more:,}} more." for key, sentence in _CHANGES.items()},
    "still_to_buy": "Still to buy: {names}.",
    "unticked": "Back on your {place}: {names}.",
    "saved": "Saved {name} to your recipes.",
    "same_name": "You already have a recipe called {name}.",
    "replaced": "{name} now has {new} in place of {old}.",
    "substituted": "For {name}, I'm using {new} in place of {old}.",
    "not_substituted": "I'm not using {new}, which your preferences rule out.",
    "retracted": "I've taken the last change back.",
    "to_put_away": 'To stock what is ticked off, say "put the groceries away".',
    "not_put_away": 'It is ticked off your shopping list, though. To stock it, say "put it away".',
    "undo.done": "Undone.",
    "redo.done": "Redone.",
    "undo.nothing": "There is nothing to undo.",
    "redo.nothing": "There is nothing to redo.",
    "undo.overtaken": "I can't undo that, because the same rows have been changed since.",
    "redo.overtaken": "I can't redo that, because the same rows have been changed since.",
    "undo.import": 'There is nothing to undo since your last import. To take that back too, say "undo the import".',
    "not_an_import": "The next change to {way} is not an import, so I've done nothing.",
    "already_saved": "{name} is already among your recipes.",
    "preferred": "Noted under {column}: {name}.",
    "unpreferred": "Taken off your {column}: {name}.",
    "preferences_set": ("Your preferences are now:", "{rows}"),
    "nothing_ticked": "Nothing in your {place} is ticked off.",
    "nothing_to_tick": "Nothing in your {place} is left to tick off.",
    "clash": "Take care: {name} has {names}, which your preferences rule out.",
    "spared": "I left {count} rows that have come since I asked.",
    "spared.one": "I left one row that has come since I asked.",
    "overtaken": "Your kitchen changed while I was asking, so I've done nothing. Please say it again.",
    # Asking, and doing nothing
    "which": 'Which do you mean by "{phrase}"? I\'ve done nothing yet. Give me its name.',
    "what_to_add": "What shall I add to your {place}?",
    "what_to_remove": "What shall I remove from your {place}?",
    "change_to_what": 'What shall I change "{phrase}" to?',
    "what_to_change": (
        'What shall I change in your {place}? Say, for example, "I\'m vegetarian" or "set the rice to 1 kg".'
    ),
    "not_followed": 'I didn\'t follow "{text}".',
    "would": "I've changed nothing yet. This is what I would do:",
    "would.summary": "Delete {summary}.",
    "plan_alone": 'I\'ve done nothing. Give the meal its day, or say "plan a meal" on its own.',
    "write_down_alone": "I've done nothing. Say \"add a recipe\" on its own, and I'll ask for it.",
    "go_ahead": "Shall I go ahead?",
    "problem": "I've done nothing. {cause}",
    "needs_model": (
        "I can't do \"{text}\" by my rules, so I've done nothing. Inventing recipes, planning and advice need a "
        'model: pass --model, or set TURNCHART_MODEL. Say "help" for what works without one.'
    ),
    "too_long": "Without a model I read messages of at most {limit} characters, so I've done nothing.",
    "afresh": "Starting afresh. Your kitchen and your preferences are as they were.",
    "constraints": "Noted. Recipes will keep to: {constraints}.",
    "no_constraints": "Noted. No constraints are left.",
    "set_aside": "All right, I've set that aside. Nothing is deleted.",
    "nothing_pending": "Nothing is waiting for an answer, so I've done nothing.",
    "nothing_to_retry": "There is nothing to try again.",
    "courtesy": "At your service.",
    "remark": "That is no food or entry that I know, so nothing has changed.",
    "no_next": 'Nothing comes next: a recipe is shown with all its steps. To see one, say "show" and its name.',
    "unchanged": "All right, nothing has changed.",
    "declined": "All right, I've left that undone.",
    "stopped": "Stopped.",
    "yes_or_no": "A plain yes or no, please. Or ask for something else, and I'll drop this.",
    # Dictation
    "dictate.title": "What is the recipe called?",
    "dictate.ingredients": (
        "Ingredients so far: {ingredients}.",
        'What goes into {title}? Give one or several at a time, then say "done".',
    ),
    "dictate.steps": (*_SO_FAR, 'How is it made? Give one step or several at a time, then say "done".'),
    "dictate.review": (*_SO_FAR, "Save {title}? Yes or no."),
    "dictate.how": 'Give another line, or say "go back" to drop the last, "no, 3 eggs", "call it …" or "cancel".',
    # With a model
    "nothing_read": "Nothing in your {place} fits that.",
    "error.no_model": "That needs a model: pass --model, or set TURNCHART_MODEL.",
    "no_plan": "I found nothing to do for that.",
    "plan_too_long": "That would take more than {limit} steps, so I've done nothing. Ask for it in parts.",
    "unchanged_by_plan": "Nothing was changed.",
    "draft_refused": "I discarded a draft. {cause}",
    "blocked": "I had to stop. {cause}",
}
