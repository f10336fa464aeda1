"""Carrying out a request. A model only drafts; the document changes in `saving`, all at once."""

from turnchart.engine import State, Transition, say
from turnchart.flows._story import execution as run
from turnchart.flows._story import outlining, planning, questions
from turnchart.flows._story.jobs import asked_to
from turnchart.flows._story.request import DICTATING, RESTRUCTURING, REVERTING
from turnchart.flows.parts import has_model

CANCELLABLE = ["execution.locating", "execution.composing", "execution.answering", "execution.outlining"]

EXECUTION = State(
    "execution",
    children=[
        State("routing"),
        State("locating", effect=run.locate),
        State("creating", effect=run.create),
        State("outlining", on_enter=say("outlining", variant="info"), effect=outlining.draft),
        State("saving_outline", effect=outlining.save),
        State("deleting", effect=run.delete),
        State("restructuring", effect=run.restructure),
        State("dictating", effect=run.dictate),
        State("composing", on_enter=run.announce_section, effect=run.compose),
        State("saving", effect=run.save_drafts),
        State("answering", effect=run.answer),
        State("reverting", effect=run.revert),
    ],
    transitions=[
        Transition("next", "routing", "ready", planning.lacks_a_detail, before=planning.ask_for_detail),
        Transition("next", "routing", "change_confirmation", [asked_to("create", *REVERTING), questions.is_in_doubt]),
        Transition("next", "routing", "creating", asked_to("create")),
        Transition("next", "routing", "reverting", asked_to(*REVERTING)),
        Transition("next", "routing", "locating", planning.has_one_document),
        Transition("next", "routing", "answering", [asked_to("ask", "chat"), has_model]),
        Transition("next", "routing", "ready", before=planning.reply_by_rule),
        # Within one document
        Transition("done", "locating", "ready", run.misses_its_section, before=[run.keep_place, run.tell_problem]),
        Transition("done", "locating", "ready", run.only_looks, before=[run.keep_place, run.tell_what_is_there]),
        Transition("done", "locating", "delete_confirmation", run.would_lose_text, before=run.keep_place),
        Transition("done", "locating", "change_confirmation", questions.is_in_doubt, before=run.note_place),
        Transition("done", "locating", "restructuring", asked_to(*RESTRUCTURING), before=run.keep_place),
        Transition("done", "locating", "dictating", asked_to(*DICTATING), before=run.keep_place),
        Transition("done", "locating", "ready", unless=has_model, before=[run.keep_place, planning.tell_needs_model]),
        Transition("done", "locating", "answering", asked_to("ask"), before=run.keep_place),
        Transition("done", "locating", "composing", before=run.keep_place),
        Transition("done", "composing", "composing", run.more_to_compose, before=run.keep_draft),
        Transition("done", "composing", "saving", before=run.keep_draft),
        # A model's outline
        Transition("done", "creating", "outlining", outlining.wants_an_outline, before=run.tell_created),
        Transition("done", "outlining", "outline_approval", before=outlining.keep),
        Transition("failed", "outlining", "ready", before=outlining.tell_failure),
        Transition("done", "saving_outline", "ready", before=run.tell_outlined),
        # Finished
        Transition("done", "creating", "ready", before=run.tell_created),
        Transition("done", "deleting", "ready", before=run.tell_deleted),
        Transition("done", "restructuring", "ready", before=run.tell_restructured),
        Transition("done", ["dictating", "saving"], "ready", before=run.tell_written),
        Transition("done", "answering", "ready", before=run.tell_answer),
        Transition("done", "reverting", "ready", before=run.tell_reverted),
    ],
)
