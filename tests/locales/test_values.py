from datetime import UTC, datetime

import pytest

from turnchart.engine import Action, Chart, Transition
from turnchart.engine.testing import Driver, VirtualClock
from turnchart.flows.values import Choice, Date, Integer, Money, Text, Time, YesNo
from turnchart.machines.parts import Field, FillField, Form, form_step


class Send(Action):
    answer: str | None = None


def answered(kind, text, locale="de"):
    form = Form("form", (Field("answer", "Answer", kind=kind),), "send")
    chart = Chart(
        "form",
        [form_step("asking", form), "sent"],
        [Transition("send", "asking", "sent", before=form.save)],
        actions=[Send, FillField],
        wording={"form.answer": "Well?"},
        locales={"de": {"Answer": "Antwort", "small": "klein"}},
    )
    chat = Driver(chart, clock=VirtualClock(datetime(2026, 6, 10, tzinfo=UTC)), facts={"locale": locale})
    reply = chat.say(text)
    return chat.steps[-1].snapshot.notes.get("form", {}).get("answer", "") if reply.state == "sent" else reply


@pytest.mark.parametrize(
    ("kind", "text", "stored"),
    [
        (Date(), "3. März 2024", "2024-03-03"),
        (Date(), "dritter März", "2027-03-03"),
        (Date(), "03.04.2027", "2027-04-03"),
        (Date(past=True), "gestern", "2026-06-09"),
        (Date(past=True), "vor zwei Wochen", "2026-05-27"),
        (Date(), "nicht Montag, sondern Dienstag", "2026-06-16"),
        (Time(), "halb acht abends", "19:30"),
        (Time(), "um 7 Uhr am Abend", "19:00"),
        (Time(), "18.30 Uhr", "18:30"),
        (Money(), "12,50 €", "12.50 EUR"),
        (Money(), "1.250 Euro", "1250 EUR"),
        (Money(), "zwölf Euro fünfzig", "12.50 EUR"),
        (Integer(), "einundzwanzig", "21"),
        (YesNo(), "nein", "no"),
        (YesNo(), "ja gerne", "yes"),
        (Choice("small", "large"), "klein bitte", "small"),
        (Choice("gut", "schlecht"), "gut", "gut"),
        (Text(), "Weingut am Stein", "Weingut am Stein"),
        (Text(), "Von der Fels", "Von der Fels"),
        (Text(), "Mai Nguyen", "Mai Nguyen"),
        (Text(), "Super", "Super"),
        (Text(), "„Weiter“", "Weiter"),
        (Text(), "überspringen", ""),
        (Date(), "keine Ahnung", ""),
    ],
)
def test_german_answers(kind, text, stored):
    assert answered(kind, text) == stored


@pytest.mark.parametrize(
    "text", ["Montag nicht", "Montag geht nicht", "vor Montag", "nach dem 3. März", "Montag oder Dienstag", "31.9."]
)
def test_a_day_in_doubt_is_asked_again_in_german(text):
    reply = answered(Date(), text)
    assert reply.outcome == "rejected"
    assert reply.text.startswith(("Antwort: Nenn einen Tag", "Antwort: Ich kann nur eine", "Antwort: Diesen Tag"))


def test_a_complaint_has_its_values_in_german():
    assert answered(Money(max=12500), "20.000").text.startswith("Antwort: Der Wert darf höchstens 12.500 sein.")
    assert answered(Choice("small", "XL"), "mittel").text.startswith("Antwort: Zur Auswahl stehen: klein, XL.")


def test_a_point_is_no_thousands_mark_in_switzerland():
    assert answered(Money(), "1.250", "de-CH").outcome == "rejected"
