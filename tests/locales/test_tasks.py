import re
from datetime import UTC, date, datetime

import pytest
from attrs import frozen

from support.german import is_german
from turnchart.engine import ChartError, Effect, Write
from turnchart.engine.testing import Driver, VirtualClock, explore
from turnchart.flows.values import Amount, Choice, Date, Money, YesNo
from turnchart.machines.tasks import Slot, Task, assistant


@frozen
class Pay(Write[str]):
    payee: str
    amount: Amount
    on: date


@frozen
class Known(Effect[str | None]):
    payee: str


@frozen
class Block(Write[None]):
    card: str


@frozen
class Unlock(Write[None]):
    pin: str


SLOTS = [
    Slot("payee", "Who should get it?", check=Known),
    Slot("amount", "How much?", Money("EUR", max=5000)),
    Slot("on", "When?", Date(), default="today"),
]
CARD = [Slot("card", "Which card?", Choice("debit", "credit")), Slot("replace", "A new one?", YesNo())]
TASKS = [
    Task("pay", "Send money", ["pay Ana 50 euros"], SLOTS, confirm="Send {amount} to {payee} on {on}?", effect=Pay),
    Task("block", "Block a card", ["I lost my card"], CARD, effect=Block, done="Your {card} card is blocked."),
    Task("unlock", "Unlock the app", slots=[Slot("pin", "Your PIN?", secret=True)], effect=Unlock, confirm=False),
]
GERMAN = {
    "Send money": "Geld überweisen",
    "pay Ana 50 euros": "überweise Ana 50 Euro",
    "Who should get it?": "An wen?",
    "How much?": "Wie viel?",
    "When?": "Wann?",
    "Send {amount} to {payee} on {on}?": "{amount} am {on} an {payee} überweisen?",
    "{payee} is not a contact.": "{payee} ist kein Kontakt.",
    "Payee": "Empfänger",
    "Block a card": "Eine Karte sperren",
    "I lost my card": "ich habe meine Karte verloren",
    "Which card?": "Welche Karte?",
    "A new one?": "Möchtest du eine neue?",
    "Card": "Karte",
    "Replace": "Ersatz",
    "debit": "Girokarte",
    "credit": "Kreditkarte",
    "Your {card} card is blocked.": "Deine {card} ist gesperrt.",
    "Unlock the app": "Die App entsperren",
    "Your PIN?": "Deine PIN?",
    "Pin": "PIN",
}
BANK = assistant("bank", TASKS, locales={"de": GERMAN})


@pytest.fixture
def chat():
    def known(check, call):
        return None if check.payee in ("Ana", "Jan") else f"{check.payee} is not a contact."

    clock = VirtualClock(datetime(2026, 6, 10, tzinfo=UTC))
    return Driver(BANK, {Known: known, Block: lambda *_: None}, clock=clock, facts={"locale": "de-DE"})


def test_a_payment_is_asked_for_corrected_and_confirmed(chat):
    said = chat.say("Ich möchte 1.250 Euro an Otto überweisen").text
    assert said == "Otto ist kein Kontakt.\nAn wen?"
    assert chat.say("an Jan").text.startswith("1.250,00\xa0€ am 10. Juni 2026 an Jan überweisen?")
    assert chat.say("ja, aber erst morgen").text.startswith("1.250,00\xa0€ am 11. Juni 2026")
    assert chat.say("nein, mach 12,50 € daraus").text.startswith("12,50\xa0€ am 11. Juni")
    for doubt in ("ok?", "ja, wenn das geht", "super, will ich aber nicht"):
        assert (chat.say(doubt).state, chat.pending) == ("tasks.pay.confirming", None)
    chat.say("ja, bitte")
    assert (chat.pending.payee, str(chat.pending.amount.amount), chat.pending.on.day) == ("Jan", "12.50", 11)


@pytest.mark.parametrize(
    "text", ["auf gar keinen Fall", "keine Lust mehr", "ich hab's mir anders überlegt", "lass mal"]
)
def test_a_refusal_is_no_name(chat, text):
    chat.say("überweise Ana 20 Euro")
    assert chat.say(text).state in ("idle", "tasks.pay.changing")
    assert chat.data("task")[-1]["values"]["payee"] == "Ana"


def test_another_task_breaks_in_with_its_options_in_german(chat):
    chat.say("überweise Ana 20 Euro")
    chat.say("ich habe meine Karte verloren")
    assert chat.labels == ["Girokarte", "Kreditkarte"]
    chat.say("die Kreditkarte bitte")
    assert chat.say("nee").text.startswith("Eine Karte sperren.\nKarte: Kreditkarte\nErsatz: nein\nSoll ich das")
    assert chat.say("jawohl").text.startswith("Deine Kreditkarte ist gesperrt.\nZurück zu deinem Anliegen: Geld über")
    assert chat.say("nein danke").text.startswith("In Ordnung, ich habe das abgebrochen.")


def test_a_command_is_not_taken_for_a_secret(chat):
    chat.tap("Die App entsperren")
    assert (chat.say("ja").state, chat.pending) == ("tasks.unlock.asking", None)
    assert (chat.say("abbrechen").state, chat.pending) == ("idle", None)


@frozen
class LogIn(Write[None]):
    tip: Amount
    password: str


LOG_IN = [Slot("tip", "How much?", Money("EUR")), Slot("password", "Your password?", secret=True)]
PORTAL = assistant(
    "portal",
    [Task("log_in", "Log in", slots=LOG_IN, effect=LogIn)],
    locales={"de": {"Log in": "Anmelden", "Password": "Losung"}},
)


@pytest.mark.parametrize(
    ("lines", "secret"),
    [
        (["mein Passwort ist 739184", "5 €"], "739184"),
        (["739184 ist mein Kennwort", "5 €"], "739184"),
        (["5 €, die Losung für das Portal lautet 739184"], "739184"),
        (["5 € und mein Passwort ist Tulpe", "Tulpe"], "Tulpe"),
        (["mein neues Passwort soll Tulpe sein", "Tulpe", "5 €"], "Tulpe"),
        (["5 €", "mein Passwort ist Tulpe"], "Tulpe"),
        (["5 €", "alt", "ändere das Passwort auf 739184"], "739184"),
        (["mein Passwort ist gesperrt", "5 €", "Tulpe"], "Tulpe"),
        (["5 €", "der Mond ist die Tulpe"], "der Mond ist die Tulpe"),
        (["5 €", "Passwort: die!739184"], "die!739184"),
        (["5 €", '"mein Passwort ist Tulpe"'], "mein Passwort ist Tulpe"),
    ],
)
def test_a_secret_is_found_beside_its_german_name_and_is_never_translated(lines, secret):
    got = []
    chat = Driver(
        PORTAL, {LogIn: lambda it, call: got.append((it.tip.amount, call.secret(it.password)))}, facts={"locale": "de"}
    )
    for line in ["Anmelden", *lines, "ja"]:
        chat.say(line)
    assert got == [(5, secret)]
    assert not re.search("739184|Tulpe", repr(chat.store.journal("test")))


def test_a_write_with_no_read_back_still_asks_in_german():
    task = Task("block", "Block a card", slots=CARD[:1], effect=Block, confirm=False)
    chat = Driver(assistant("cards", [task], locales={"de": GERMAN}))
    assert chat.send("Kreditkarte: Karte vielleicht sperren", facts={"locale": "de"}).state.endswith("confirming")


def test_a_translated_read_back_must_show_every_value():
    with pytest.raises(ChartError, match=r"leaves out \{payee\}"):
        assistant("bank", TASKS, locales={"de": {"Send {amount} to {payee} on {on}?": "{amount} am {on}?"}})


def test_what_a_locale_lacks_is_listed():
    assert BANK.untranslated() == {"de": []}
    dropped = ["When?", "debit", "Payee", "Block a card"]
    partial = {key: it for key, it in GERMAN.items() if key not in dropped}
    lacking = assistant("bank", TASKS, locales={"de": partial, "de-AT": {"When?": "Wann?"}, "fr": {}}).untranslated()
    assert (set(lacking["de"]), set(lacking["de-at"])) == (set(dropped), set(dropped[1:]))
    assert {"stale", "task.menu", "Yes", "It must be at most {max}.", "words.yes"} < set(lacking["fr"])


@pytest.mark.slow
def test_nothing_is_left_in_english():
    texts = ["überweise Ana 9000 Euro", "Ana", "20", "31. September", "Hilfe", "zurück", "überspringen", "ja", "1234"]
    results = {Known: [None, "Ana is not a contact."], Pay: ["T-1"], Block: [None], Unlock: [None]}
    found = explore(BANK, texts=texts, results=results, rules=[is_german(BANK)], facts={"locale": "de"}, limit=120)
    assert not found.violations
    assert found.snapshots > 100
