"""A bank in four tasks, with one account in memory. In this folder, run `turnchart run bank:chart`."""

from datetime import date

from attrs import frozen

from turnchart.engine import Effect, Write
from turnchart.flows.values import Amount, Choice, Date, Money
from turnchart.machines.tasks import Slot, Task, assistant


@frozen
class Transfer(Write[str]):
    payee: str
    amount: Amount
    on: date


@frozen
class KnownPayee(Effect[str | None]):
    payee: str


@frozen
class Affordable(Effect[str | None]):
    amount: Amount


@frozen
class Balance(Effect[Amount]): ...


@frozen
class BlockCard(Write[None]):
    card: str


@frozen
class AddContact(Write[None]):
    name: str


transfer = Task("transfer", "Send money to someone", ["pay Ana 50 dollars", "make a transfer", "wire Bob $20"], [
    Slot("payee", "Who should get it?", check=KnownPayee),
    Slot("amount", "How much?", Money("USD"), check=Affordable),
    Slot("on", "When?", Date(upcoming=True), default="today"),
], confirm="Send {amount} to {payee} on {on}?", effect=Transfer, done="Sent. Your reference is {result}.")
balance = Task("balance", "Check your balance", ["what's my balance", "how much do I have", "money left"],
               effect=Balance, done="You have {result}.")
block_card = Task("block_card", "Block a card", ["I lost my card", "my card was stolen", "freeze or cancel my card"], [
    Slot("card", "Which card?", Choice("debit", "credit")),
], confirm="Block your {card} card?", effect=BlockCard, done="Your {card} card is blocked.")
add_contact = Task("add_contact", "Add a contact", ["add Ana to my contacts", "set up a new payee"], [
    Slot("name", "What is their name?"),
], confirm="Add {name} to your contacts?", effect=AddContact, done="You can now pay {name}.")


def services(setup):
    contacts, blocked, sent = {"ana", "bob"}, set(), {}

    def left():
        return 320 - sum(amount for _, amount in sent.values())

    def affordable(check, call):
        if check.amount.currency not in (None, "USD"):
            return "I can only send dollars."
        return None if 0 < check.amount.amount <= left() else f"You can send up to ${left():.2f}."

    return {
        KnownPayee: lambda check, call: None if check.payee.lower() in contacts else f"{check.payee} isn't a contact.",
        Affordable: affordable,
        # A second run with the same key finds the first, so the money leaves once.
        Transfer: lambda it, call: sent.setdefault(call.key, (f"T-{1041 + len(sent)}", it.amount.amount))[0],
        Balance: lambda _, call: Amount(left(), "USD"),
        BlockCard: lambda block, call: blocked.add(block.card),
        AddContact: lambda contact, call: contacts.add(contact.name.lower()),
    }


chart = assistant("bank", [transfer, balance, block_card, add_contact], services=services)
