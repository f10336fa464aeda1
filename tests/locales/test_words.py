import pytest

from turnchart.engine import Chart, Transition, say
from turnchart.engine.testing import Driver
from turnchart.flows.parts import read_commands
from turnchart.machines.parts import global_commands, yes_no

CHART = Chart(
    "bin",
    [yes_no("asking", "Delete the invoices?"), "deleted", "kept", "home"],
    [
        Transition("yes", "asking", "deleted"),
        Transition("no", "asking", "kept"),
        Transition("retry", "asking", None, before=say("Once more.")),
        *global_commands(help="Some help.", home="home", back={"asking": "kept"}),
    ],
    commands=read_commands,
    locales={"de": {"words.yes": "hau rein"}, "fr": {"words.yes": "oui, d'accord", "words.cancel": "annuler"}},
)


def after(text, locale="de"):
    return Driver(CHART, facts={"locale": locale}).say(text)


@pytest.mark.parametrize(
    "text", ["ja", "Ja, bitte!", "jawohl", "ok", "ja, sehr gerne, danke", "das ist richtig", "Hau rein", "yes", "👍"]
)
def test_a_plain_yes_is_consent(text):
    assert after(text).state == "deleted"


@pytest.mark.parametrize(
    "text", ["nein", "nein danke", "Nein, danke.", "lieber nicht", "das stimmt nicht", "nicht ok", "nein, zu früh"]
)
def test_a_no_declines(text):
    assert after(text).state == "kept"


@pytest.mark.parametrize(
    "text",
    [
        *["ja, aber...", "ja aber nicht heute", "ja, wenn sie bezahlt sind", "ok?", "ja?", "ok...", "ja 🤔", "ja ja"],
        *["perfekt, am Montag", "super, will ich aber nicht", "ok, nie", "sicher?", "nicht sicher", "ja, nein"],
        *["passt schon", "schon gut, danke", "danke", "bitte", "ja, nur die alten", "vielleicht", "ja, Moment"],
        *["klar nicht", "gut, dann nicht", "ja, abbrechen", "nicht abbrechen", "ok tschüss", "ja " * 100],
    ],
)
def test_anything_else_is_no_consent(text):
    assert after(text).state == "asking"


@pytest.mark.parametrize(
    ("text", "state", "said"),
    [
        ("bitte abbrechen", "home", "ich habe das abgebrochen"),
        ("nein, abbrechen", "home", "ich habe das abgebrochen"),
        ("zurueck", "kept", ""),
        ("nochmal von vorne", "home", "von vorn"),
        ("Hilfe!", "asking", "Some help."),
        ("wie bitte?", "asking", "Delete the invoices?"),
        ("nochmal", "asking", "Once more."),
        ("ja, aber nur die alten", "asking", "Ein Ja oder Nein genügt."),
    ],
)
def test_commands(text, state, said):
    reply = after(text)
    assert (reply.outcome, reply.state) == ("accepted", state)
    assert said in reply.text


def test_any_language_can_have_words_and_they_count_only_there():
    assert [after(text, "fr-CA").state for text in ("D’accord", "annuler", "oui ?")] == ["deleted", "home", "asking"]
    assert [after("d'accord", locale).state for locale in ("de", "en")] == ["asking", "asking"]
