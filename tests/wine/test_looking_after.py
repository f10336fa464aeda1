"""Living with a cellar, by typing."""

from datetime import UTC, datetime

import pytest

from support.assistants import Assistant, heard, triggers
from support.wine_chat import ACTIONS, leaf
from turnchart.engine import Call, ServiceError
from turnchart.engine.testing import Driver, VirtualClock
from turnchart.machines.wine import AddBottle, Bottle, Wine, chart

ChangeBottles = chart.effects["ChangeBottles"]
STOCK = [
    (Wine("Ridge", "Monte Bello", "2012", "California", None, "United States", "Red", ("Cabernet Sauvignon",)),
     Bottle("Magnum", "Bin 1", "Tanners", "310", "USD", "2025-03-02"), 1),
    (Wine("Ridge", "Monte Bello", "2015", "California", None, "United States", "Red", ("Cabernet Sauvignon",)),
     Bottle("Standard", "Bin 2"), 1),
    (Wine("Fèlsina", "Rancia", "2019", "Tuscany", "Chianti Classico", None, "Red", ("Sangiovese",)),
     Bottle("Standard", "Shed", None, "41.50", "EUR"), 3),
    (Wine("Dönnhoff", "Tonschiefer", "2021", "Nahe", None, "Germany", "White", ("Riesling",)),
     Bottle("Standard", "Kitchen fridge", None, "19", "EUR"), 2),
    (Wine("Jamet", "Côte-Rôtie", "1998", "Rhône", None, "France", "Red", ("Syrah",)), Bottle("Standard", "Bin 2"), 1),
]  # fmt: skip


class Collector(Driver):
    def __init__(self, stock=STOCK):
        self.assistant = Assistant(chart)
        services = self.assistant.services()
        for number, (wine, bottle, count) in enumerate(stock):
            services[AddBottle](AddBottle(str(number), wine, bottle, wine.region, quantity=count), Call("key"))
        super().__init__(chart, services)

    def tell(self, *lines):
        return [self.say(line) for line in lines][-1]

    def export(self):
        return self.assistant.export()

    def held(self, name, *fields):
        return [tuple(one[f] for f in fields) for one in self.export()["bottles"] if one["wine_name"] == name]


@pytest.fixture(scope="module")
def idle():
    return Driver(chart, clock=VirtualClock(datetime(2026, 6, 10, 12, tzinfo=UTC)))


@pytest.fixture
def chat():
    return Collector()


def test_bottles_are_found_by_any_of_their_facts(chat):
    totals = {
        "what do I own?": 8,
        "Italian reds": 3,
        "tot up my whites": 2,
        "any felsina?": 3,
        "have we got any Donhoff left": 2,
        "how many rieslings are there?": 2,
        "do I have a shiraz?": 1,
        "any Chianti?": 3,
        "show me my Californians": 2,
        "what's in bin 2?": 2,
        "what's in bin 3?": 0,
        "anything in the fridge?": 2,
        "any reds in the attic?": 0,
        "which wines are from Germany or France?": 3,
        "have I got a Monte Bello 2012 or 2019?": 1,
        "list the reds that are not Italian": 3,
        "anything older than 2015?": 2,
        "any bottles from the nineties?": 1,
        "which bottles cost over €40?": 3,
        "what's my youngest bottle?": 2,
        "where are the magnums?": 1,
        "what did I buy last year?": 1,
        "is there any Sancerre?": 0,
        "tell me where the Rancia is": 3,
        "show the things in the shed": 3,
        "what did the Jamet set me back?": 1,
        "what have I got that is twenty years or older?": 1,
    }
    found = {text: chat.say(text) and [data["total"] for data in chat.data("cellar")] for text in totals}
    assert found == {text: [total] for text, total in totals.items()}


def test_a_list_has_the_exports_bottles_and_a_total_for_each_currency(chat):
    assert "Paid in all: €162.50, $310.00\n2 of the bottles have no price." in chat.say("what have I spent?").text
    assert all(bottle in chat.export()["bottles"] for bottle in chat.data("cellar")[0]["bottles"])


def test_a_long_list_is_paged_and_counts_all():
    chat = Collector([(Wine("Hill", "Top", str(2000 + n), "Kent"), Bottle(), 1) for n in range(12)])
    chat.say("list my wines")
    assert (len(chat.data("cellar")[0]["bottles"]), chat.data("cellar")[0]["total"]) == (10, 12)
    assert "Hill Top 2011" in chat.say("more").text
    assert "1 × Hill Top 2011" in chat.say("I drank the second one").text


@pytest.mark.parametrize(
    ("text", "kind", "count", "texts"),
    [
        ("we got through two bottles of Rancia on Monday", "drink", 2, {"consumed_on": "2026-06-08"}),
        ("last night Jo and I opened the Rancia, it was superb", "drink", None, {"consumed_on": "2026-06-09"}),
        ("found the Rancia and drank it", "drink", None, {}),
        ("a Rancia was drunk at lunch", "drink", 1, {}),
        ("Rancia goes in bin 4", "move", None, {"location": "bin 4"}),
        ("gave Jo a Rancia", "give", 1, {}),
        ("could you put the Rancia under the stairs?", "move", None, {"location": "under the stairs"}),
        ("the price of the Rancia should be €45", "correct", None, {"price": "45", "currency": "EUR"}),
        ("I don't have the Rancia any more", "remove", None, {}),
        ("bought half a case of Rancia for £30 each", "add", 6, {"price": "30", "currency": "GBP"}),
        ("add two more Rancia", "restock", 2, {}),
        ("picked up another three Rancia", "restock", 3, {}),
        ("bought a second case of the Rancia", "restock", 12, {}),
        ("Rancia has moved to bin 4", "move", None, {"location": "bin 4"}),
        ("we opneed the Rancia", "drink", None, {}),
        ("I let Jo have a couple of the Rancia", "give", 2, {}),
        ("took a Rancia round to Jo's", "give", 1, {}),
        ("the Rancia isn't a magnum, it's a half", "correct", None, {"size": "Demi"}),
    ],
)
def test_a_change_is_read_in_many_shapes(idle, text, kind, count, texts):
    request = heard(idle, text).snapshot.context.errand
    assert (request.kind, request.words.removeprefix("the "), request.count, request.fields) == (
        kind,
        "Rancia",
        count,
        texts,
    )


def test_a_remark_is_no_request(idle):
    remarks = ["I almost opened the Jamet", "we might drink the Jamet", "I never gave the Jamet away"]
    remarks += ["move the Jamet to the shed if it gets cold", "I'd like to drink the Jamet", "did I sell the Jamet?"]
    remarks += ["I'm opening the Jamet tomorrow", "Jo says I drank the Jamet", "the Jamet isn't finished"]
    remarks += ["I hope the Jamet is finished", "maybe the Jamet goes in the shed", "I dreamt about the Jamet"]
    assert [text for text in remarks if "change_cellar" in triggers(heard(idle, text))] == []


def test_a_verbs_other_uses_ask_for_no_change(chat):
    remarks = ["I had a look at the Jamet", "I had a question about the Jamet", "we opened the fridge"]
    remarks += ["I broke the corkscrew on the Jamet", "I've had the Jamet for ten years", "I had a glass of Riesling"]
    remarks += ["the shop sold the Jamet", "the Jamet has gone up", "we moved house", "I know more about it now"]
    asking = ("checking", "choosing", "asking")
    assert [text for text in remarks if chat.tell("start over", text) and leaf(chat) in asking] == []


def test_each_wine_of_a_sentence_has_its_own_count(chat):
    chat.tell("we drank two Rancia and a Riesling", "yes")
    assert sorted(one["wine_name"] for one in chat.export()["consumed"]) == ["Rancia", "Rancia", "Tonschiefer"]


def test_a_bottle_with_details_is_found_and_changed(chat):
    chat.tell("Opus One 2017", "tell me more", "add it", "skip", "loft", "skip", "skip", "skip", "where's the Opus?")
    [found] = chat.data("cellar")[0]["bottles"]
    assert found["enrichment"]["sources"]
    assert found in chat.export()["bottles"]
    assert "Marked 1 bottle" in chat.tell("I drank it", "yes").text


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["magnum in bin 12 from Tanners"], {"size": "Magnum", "location": "bin 12", "source": "Tanners"}),
        (["a half, top shelf"], {"size": "Demi", "location": "top shelf"}),
        (["skip", "it was a gift from Jo"], {"size": "Standard", "source": "gift from Jo"}),
        (["skip", "bought it at Tanners"], {"size": "Standard", "source": "Tanners"}),
        (["skip", "in the cupboard under the sink"], {"size": "Standard", "location": "cupboard under the sink"}),
        (["skip", "loft", "sorry, I meant the shed"], {"size": "Standard", "location": "shed"}),
        (["skip", "loft", "yesterday"], {"size": "Standard", "location": "loft", "purchase_date": "2026-01-14"}),
        (["skip", "loft", "The Wine Rack"], {"size": "Standard", "location": "loft", "source": "The Wine Rack"}),
        (["skip", "it's a 2016 actually"], {"size": "Standard"}),
        (["skip", "I drank the Jamet Côte-Rôtie", "no"], {"size": "Standard"}),
    ],
)
def test_an_answer_goes_to_the_field_that_it_is_about(chat, lines, values):
    chat.tell("Opus One 2017", "add it", *lines)
    assert chat.data("form")[-1]["form_data"] == values


def test_only_a_plain_yes_makes_a_change_and_only_once(chat):
    before = chat.export()
    chat.tell("I drank a Monte Bello", "is the magnum better?", "the magnum", "hmm, maybe", "yes, if it is the 2015")
    assert (leaf(chat), chat.export()) == ("checking", before)
    yes = chat.last.chips[0].action
    assert [chat.send(yes).outcome, chat.send(yes).outcome, leaf(chat)] == ["accepted", "stale", "browsing"]
    chat.say("yes")
    assert [(one["vintage"], one["consumed_on"]) for one in chat.export()["consumed"]] == [("2012", "2026-01-15")]


def test_a_question_at_the_read_back_drops_the_change(chat):
    before = chat.export()
    chat.tell("remove the Jamet", "how many reds do I have?", "yes")
    assert chat.export() == before


def test_a_read_back_can_be_corrected(chat):
    chat.tell("move the Rancia to the loft", "no, just two", "no, into bin 1", "yes")
    assert chat.held("Rancia", "location") == [("Bin 1",), ("Bin 1",), ("Shed",)]


def test_it_means_the_bottles_last_mentioned(chat):
    chat.tell("where's the Jamet?", "it's actually a 1999", "yes", "another bottle of that", "yes")
    assert chat.held("Côte-Rôtie", "vintage", "location") == [("1999", "Bin 2")] * 2


def test_a_save_whose_answer_was_lost_is_not_made_twice(chat):
    real = chat.services[ChangeBottles]

    def lose_the_answer(effect, call):
        real(effect, call)
        raise ServiceError("timeout", retryable=True)

    chat.services[ChangeBottles] = lose_the_answer
    chat.tell("I bought one more Jamet", "yes")
    chat.services[ChangeBottles] = real
    chat.say("yes")
    assert len(chat.held("Côte-Rôtie")) == 2


def test_a_case_is_added_with_what_the_sentence_said(chat):
    chat.tell("I bought a case of Opus One 2017 for $300 each", "yes", "yes", "halves, in the loft")
    chat.tell("skip", "skip", "skip", "skip", "no")
    assert chat.held("Opus One", "size", "location", "price", "currency") == [("Demi", "loft", "300", "USD")] * 12


def test_remembered_wines_are_listed_added_and_forgotten(chat):
    assert "Opus One 2017" in chat.tell("Opus One 2017", "remember it", "what's on my wishlist?").text
    assert (chat.say("add it to my cellar") and leaf(chat), chat.context.wine.title) == ("step1", "Opus One 2017")
    chat.tell("start over", "forget the Opus One", "yes")
    assert chat.export()["remembered"] == []


def test_a_wine_is_entered_by_hand(chat):
    chat.say("let me enter it manually")
    assert chat.data("form")[0]["form_type"] == "manual_entry"
    chat.tell("it's made by Low Farm", "skip", "it's called Top Field", "2019")
    chat.tell("it's from Kent", "it's a white", "skip")
    assert (chat.context.wine, chat.labels) == (Wine("Low Farm", "Top Field", "2019", "Kent", type="White"), ACTIONS)


def test_what_is_said_of_the_wine_in_the_form_is_not_its_place(chat):
    chat.tell("Opus One 2017", "add it", "skip", "vintage is 2016")
    assert (chat.context.wine.vintage, chat.data("form")[-1]["form_data"]) == ("2016", {"size": "Standard"})


def test_a_cancelled_form_is_dead_and_quitting_keeps_it(chat):
    chat.tell("Opus One 2017", "add it", "quit")
    assert leaf(chat) == "step1"
    chat.say("cancel")
    assert (chat.labels, chat.do("bottle_next", location="Loft").outcome) == (ACTIONS, "rejected")


def test_an_owned_wine_is_known_with_a_word_left_out(chat):
    for text in ("Ridge Monte 2015", "Ridge Bello 2015"):
        assert "already lists Ridge Monte Bello 2015" in chat.tell("start over", text, "yes", "add it").text
