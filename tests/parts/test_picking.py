import pytest

from turnchart.engine import Chart, Chip, State
from turnchart.engine.testing import Driver
from turnchart.engine.text import pick

TRAINS = ["Coast Express, 7:00 am, $1,200", "Night Owl, 11:30 pm, $85.50", "Coast Local, 9:15 am, $40"]


@pytest.mark.parametrize(
    ("picked", "texts"),
    [
        ((0,), "the first|express|the 7am one|seven am please|1200 dollars|the most expensive|the dearer coast one"),
        ((1,), "2|the middle one|owl|the night owl sounds lovely|the one at 11:30|could I have the second one?"),
        ((2,), "last one|the cheaper one|the forty dollar one|the second coast one|let's go with the local, thanks"),
        ((0, 2), "coast|the coast one|the am one"),
        ((), "not the express|anything but the owl|the owl?|is the owl quiet|how about the last one|express or local"),
        ((), "I am|could you get one for me|one of those"),
        ((), "I saw an owl|last night was awful|just a second|one second|that one|sounds good|the fourth|no|7:30"),
        ((), "the cheapest is too slow|maybe the owl|the owl if it is quiet|my wife said local|owl " + "x" * 100_000),
    ],
    ids=range(8),
)
def test_a_pick_accounts_for_every_word(picked, texts):
    assert {text: pick(text, TRAINS) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), picked)


@pytest.mark.parametrize("exact", [True, False])
def test_a_number_means_the_label_that_holds_it_and_is_asked_about_if_it_is_also_a_place(exact):
    sizes = ["2 seats", "4 seats", "6 seats", "10 seats"]
    assert [pick(text, sizes, exact=exact) for text in ("6", "10", "4", "4 seats", "5")] == [
        (2,),
        (3,),
        (1, 3),
        (1,),
        (),
    ]
    narrowed = [sizes[index] for index in pick("2", sizes, exact=exact)]
    assert [narrowed[index] for index in pick("2", narrowed, exact=exact)] == ["2 seats"]


def test_a_place_is_plain_when_it_is_called_one():
    assert [pick(text, ["2 seats", "4 seats"]) for text in ("option 2", "the second", "four")] == [(1,)] * 3
    assert pick("the second", ["May 2nd", "May 9th"]) == (0, 1)


@pytest.mark.parametrize(
    "labels",
    [
        ("F", "F#", "F++"),
        ("🙂", "🙁"),
        ("$", "$$", "$$$"),
        ("B+", "B", "B-"),
        ("< 18", "> 18"),
        ("-5", "5"),
        ("1.5 l", "15 l"),
        ("是", "否"),
        ("हाँ", "नहीं"),
    ],
)
def test_signs_tell_labels_apart(labels):
    for form in ("{}", "{}!", "{} please"):
        assert [pick(form.format(label.lower()), labels) for label in labels] == [(n,) for n in range(len(labels))]


def test_a_sign_may_be_left_out_but_not_changed():
    assert [pick(text, ["✅ Keep", "👍", "C"]) for text in ("keep", "✅", "👍🏽", "❌ keep", "c#")] == [
        (0,),
        (0,),
        (1,),
        (),
        (),
    ]


def test_the_word_that_decides_must_be_said():
    labels = ["Don't save", "Delete my notes", "No, search online"]
    assert [pick(text, labels) for text in ("save", "my notes", "delete notes", "search online")] == [
        (),
        (),
        (1,),
        (2,),
    ]
    assert pick("photos", ["Delete notes", "Delete photos"]) == (1,)


def test_praise_may_be_a_label():
    assert [pick(text, ["Nice", "Lyon"]) for text in ("nice please", "lyon sounds nice", "sounds nice")] == [
        (0,),
        (1,),
        (),
    ]


def test_an_answer_may_repeat_the_question():
    assert [pick("the second train", TRAINS, about=about) for about in ("", "Which train?")] == [(), (1,)]
    assert pick("not the owl", TRAINS, about="Which, if not these?") == ()


def test_prices_compare_only_if_all_are_shown_in_one_currency():
    assert [pick("the cheapest", labels) for labels in (["A $5", "B €4"], ["A $5", "B"], ["A 12,50 €", "B 9 €"])] == [
        (),
        (),
        (1,),
    ]


def test_exact_takes_only_a_whole_label_or_a_number():
    assert [pick(text, ["Café Noir", "Tea"], exact=True) for text in ("cafe noir!", "2", "noir", "tea?")] == [
        (0,),
        (1,),
        (),
        (),
    ]


def test_chips_are_picked_and_narrowed_by_typing():
    chips = [Chip(label, f"take{at}") for at, label in enumerate(TRAINS)]
    states = [State("asking", prompt="Which train?", chips=chips), "on0", "on1", "on2"]
    chat = Driver(Chart("c", states, [[f"take{at}", "asking", f"on{at}"] for at in range(3)]))
    assert [chip.label for chip in chat.say("the coast train").chips] == [TRAINS[0], TRAINS[2]]
    assert chat.say("the second").state == "on2"
