"""The bank, with a PIN for each transfer and a webhook that announces money coming in. In this folder:

WEBHOOK_KEY=choose-one uvicorn payments:create --factory

The PIN is 0420. The payment provider posts {"id", "conversation", "payer", "cents"} to /webhook, with the HMAC-SHA256
of the body, in hex, as X-Signature.
"""

import hmac
import os

import bank
from attrs import evolve, frozen
from pydantic import BaseModel, PositiveInt, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from turnchart.engine import ConversationError, Effect, Engine, InputError, Options, Signal, State, Transition
from turnchart.flows.values import Integer
from turnchart.hosts.web import create_app
from turnchart.machines.tasks import Slot, with_tasks


class PaymentArrived(Signal):
    payer: str
    cents: int


class Delivery(BaseModel):
    id: str
    conversation: str
    payer: str
    cents: PositiveInt


@frozen
class RightPin(Effect[str | None]):
    pin: str  # A reference, which is all that is stored or logged.


def right_pin(check, call):
    """A real bank would also count the wrong tries."""
    return None if hmac.compare_digest(call.secret(check.pin).encode(), b"0420") else "That PIN is wrong."


def announce(turn):
    amount = f"${turn.event.cents / 100:,.2f}"
    return turn.say("{payer} has sent you {amount}.", payer=turn.event.payer, amount=amount).ask_again()


pin = Slot("pin", "What is your PIN?", Integer(), check=RightPin, secret=True)
tasks = [evolve(bank.transfer, slots=[*bank.transfer.slots, pin]), bank.balance, bank.block_card, bank.add_contact]
menu = Options("start_task", lambda turn: [(task.description, {"task": task.name}) for task in tasks])
chart = with_tasks(
    "payments",
    [State("idle", prompt="What can I do for you?", chips=[menu])],
    [Transition("payment_arrived", "*", None, before=announce)],
    tasks=tasks,
    signals=[PaymentArrived],
    services=lambda setup: {**bank.services(setup), RightPin: right_pin},
)


def create(engine=None):
    key, engine = os.environ["WEBHOOK_KEY"].encode(), engine or Engine(chart, store="payments.db")

    async def webhook(request):
        body, signature = await request.body(), request.headers.get("x-signature", "")
        if not hmac.compare_digest(signature.encode(), hmac.new(key, body, "sha256").hexdigest().encode()):
            return JSONResponse({"error": "The signature is wrong."}, 401)
        try:
            it = Delivery.model_validate_json(body)
            signal = PaymentArrived(payer=it.payer, cents=it.cents)
            # With its id, a delivery that the provider repeats counts once.
            reply = await run_in_threadpool(engine.signal, it.conversation, signal, id=it.id, wait=False)
        except (ValidationError, InputError, ConversationError) as error:
            return JSONResponse({"error": str(error)}, 400)
        return JSONResponse({"outcome": reply.outcome}, 200 if reply.outcome in ("accepted", "duplicate") else 503)

    chat = create_app(engine, owner=lambda request: "local")  # Your own sign-in goes here.
    return Starlette(routes=[Route("/webhook", webhook, methods=["POST"]), Mount("/", chat)], lifespan=chat.lifespan)
