"""A chart as a Telegram bot, here the bank. It needs python-telegram-bot, and a token from @BotFather.

From the folder above this one, so that this file does not hide the library of the same name:

    TELEGRAM_TOKEN=... python -m examples.telegram
"""

import asyncio
import os
from collections import defaultdict

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Update
from telegram.constants import MessageLimit
from telegram.ext import Application, ApplicationBuilder, CallbackQueryHandler, CommandHandler, MessageHandler, filters

from turnchart.engine import AsyncEngine, Committed, Event, Reply


class Channel:
    """Each private chat is one conversation, and its owner. Whatever a step says is pushed, whoever caused it."""

    def __init__(self, engine: AsyncEngine, builder: ApplicationBuilder) -> None:
        self.engine = engine
        self.application: Application = builder.post_init(self.start).post_stop(self.stop).build()
        self.application.add_handler(CommandHandler("start", self.on_start, filters.ChatType.PRIVATE))
        self.application.add_handler(
            MessageHandler(filters.UpdateType.MESSAGE & filters.TEXT & filters.ChatType.PRIVATE, self.on_text)
        )
        self.application.add_handler(CallbackQueryHandler(self.on_tap, pattern=r"^\d+ \d+$"))
        self.shown: dict[str, int] = {}
        self.locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def start(self, application: Application) -> None:
        loop = asyncio.get_running_loop()

        def hear(event: Event) -> None:
            if isinstance(event, Committed) and event.conversation == f"telegram-{event.owner}":
                asyncio.run_coroutine_threadsafe(self.push(event), loop).result()

        self.engine.listen(hear)
        await self.engine.__aenter__()

    async def stop(self, application: Application) -> None:
        await self.engine.close()

    async def on_start(self, update: Update, context: object) -> None:
        await self.act(update, {"type": "submit_text", "text": "help"})

    async def on_text(self, update: Update, context: object) -> None:
        await self.act(update, {"type": "submit_text", "text": update.message.text})

    async def on_tap(self, update: Update, context: object) -> None:
        """A button holds only 64 bytes, so it names its question and its place, and the action is looked up."""
        chat, (asked, place) = str(update.effective_chat.id), map(int, update.callback_query.data.split())
        chips = (await self.engine.open(f"telegram-{chat}", owner=chat, wait=False)).chips
        is_live = place < len(chips) and chips[place].action["turn"] == asked
        await update.callback_query.answer(None if is_live else "That button belongs to an earlier question.")
        if is_live:
            await self.act(update, chips[place].action)

    async def act(self, update: Update, action: dict) -> None:
        """Telegram delivers an update again after a crash. As the turn's id, it counts once."""
        chat, facts = str(update.effective_chat.id), {"locale": update.effective_user.language_code}
        action = {**action, "id": update.update_id}
        async with self.locks[chat]:
            reply = await self.engine.send(
                f"telegram-{chat}", action, owner=chat, facts=facts, since=self.shown.get(chat)
            )
            if reply.outcome != "duplicate":
                await self.show(chat, reply)

    async def push(self, event: Committed) -> None:
        """What a timer or a signal said. A step that `act` has shown is passed over."""
        async with self.locks[event.owner]:
            if event.turn > (since := self.shown.get(event.owner, event.turn - 1)):
                await self.show(event.owner, await self.engine.read(event.conversation, owner=event.owner, since=since))

    async def show(self, chat: str, reply: Reply) -> None:
        self.shown[chat] = reply.turn
        text = "\n".join(it.text for it in reply.messages if it.role != "user" and it.category != "chips")
        buttons = [
            [InlineKeyboardButton(chip.label, callback_data=f"{chip.action['turn']} {place}")]
            for place, chip in enumerate(reply.chips)
        ]
        # With no parse mode, a user's text stays text. The limit counts UTF-16 units, of which a character may be two.
        size = MessageLimit.MAX_TEXT_LENGTH // 2
        for start in range(0, len(text), size):
            keyboard = InlineKeyboardMarkup(buttons) if buttons and start + size >= len(text) else None
            await self.application.bot.send_message(chat, text[start : start + size], reply_markup=keyboard)


if __name__ == "__main__":
    from examples.bank import chart

    builder = ApplicationBuilder().token(os.environ["TELEGRAM_TOKEN"])
    Channel(AsyncEngine(chart, store="telegram.db"), builder).application.run_polling()
