"""Impatient users. They tap twice, cancel, answer at the deadline or walk away, and resend whatever got no reply."""

import asyncio
import itertools
import json
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from orders import PATIENCE

ORDERS_EACH = 2
GIVE_UP_AFTER = 180.0


class Users:
    def __init__(self, ports: Sequence[int], seed: int) -> None:
        self.acknowledged: set[tuple[str, str]] = set()
        """The conversation and id of each action that was answered as accepted, or as already had."""
        self.payments: set[str] = set()
        """The items whose signal was acknowledged."""
        self.gave_up: set[str] = set()
        self.outcomes: Counter[str] = Counter()
        self.orders_ended = 0
        self._ports, self._seed, self._ids = ports, seed, itertools.count()

    async def converse(self, conversation: str) -> None:
        chance = random.Random(f"{self._seed}/{conversation}")
        for number in range(1, ORDERS_EACH + 1):
            try:
                async with asyncio.timeout(GIVE_UP_AFTER):
                    await self._order(conversation, f"{conversation}/{number}", chance, number == ORDERS_EACH)
            except TimeoutError:
                self.gave_up.add(conversation)
            self.orders_ended += 1

    async def _order(self, conversation: str, item: str, chance: random.Random, is_last: bool) -> None:
        habit = chance.choices(["buys", "cancels", "dithers"], [8, 1, 1])[0]
        reply = await self._send(conversation, {"type": "submit_text", "text": item}, wait=habit != "cancels")
        if habit == "cancels":
            reply = await self._send(conversation, {"type": "cancel_request"})
        elif habit == "dithers" and is_last:
            return
        elif habit == "dithers":
            await asyncio.sleep(PATIENCE + chance.uniform(-0.1, 0.05))
        while reply["state"] != "idle":
            if reply["chips"]:
                yes, no = (chip["action"] for chip in reply["chips"])
                burst = [yes, yes, chance.choice([yes, no, {"type": "help"}])]
                payments = (self._pay(conversation, item, chance.uniform(0, 0.05)) for _ in range(2))
                await asyncio.gather(*(self._send(conversation, action) for action in burst), *payments)
            reply = await self._send(conversation, None)

    async def _pay(self, conversation: str, item: str, delay: float) -> None:
        """As a payment provider does: under one id, until it is acknowledged. It often meets the write."""
        await asyncio.sleep(delay)
        line = json.dumps([conversation, {"type": "paid", "item": item, "id": item}, False])
        while (await self._ask(line) or {}).get("outcome") not in ("accepted", "duplicate"):
            await asyncio.sleep(0.05)
        self.payments.add(item)

    async def _send(self, conversation: str, action: dict | None, *, wait: bool = True) -> dict:
        """With no action, it opens the conversation."""
        action = action and {**action, "id": f"a{next(self._ids)}"}
        while True:
            reply = await self._ask(json.dumps([conversation, action, wait]))
            outcome = reply["outcome"] if reply else "no reply"
            self.outcomes[outcome] += bool(action)
            if action and outcome in ("accepted", "duplicate"):
                self.acknowledged.add((conversation, action["id"]))
            if reply and outcome != "failed":
                return reply
            await asyncio.sleep(0.05)

    async def _ask(self, line: str) -> dict | None:
        with suppress(OSError, ValueError):
            reader, writer = await asyncio.open_connection("127.0.0.1", random.choice(self._ports))
            try:
                writer.write(line.encode() + b"\n")
                return json.loads(await reader.readline())
            finally:
                writer.close()
        return None
