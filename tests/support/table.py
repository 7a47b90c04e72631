"""The game on a real database, with no front end."""

import asyncio
from contextlib import contextmanager
from dataclasses import replace

from bot.commands import CATALOG
from bot.game.engine import Game
from bot.game.request import Caller, Click, Request
from bot.replies.reply import File, Reply
from bot.storage.location import open_database
from bot.storage.records import Place
from bot.storage.store import Store
from bot.users import TERMINAL_USER
from bot.workers.pool import Workers
from tests.support.dice import LoadedDice

GM, OWNER, STRANGER = 700_000_001, 700_000_002, 700_000_003
HERE = Place(10, guild=1)
SLOW_SIMULATION = "Troll x50 vs Ogre x50 battles 20000"  # many minutes of work


class Table:
    def __init__(self, url, workers):
        self.url, self.workers, self.dice, self.now = url, workers, LoadedDice(), 1_800_000_000

    async def __aenter__(self):
        self.store = Store(await open_database(self.url), lambda: self.now)
        self.game = Game(CATALOG, self.store, self.dice, self.workers)
        return self

    async def __aexit__(self, *error):
        await self.store.database.close()

    async def restart(self):
        await self.__aexit__()
        await self.__aenter__()

    async def send(self, line, user=TERMINAL_USER, place=HERE, *, dice=(), manager=False, file=None, interaction=None):
        self.dice.load(*dice)
        request = self.game.read_line(line, place, Caller(user, manager, user == TERMINAL_USER))
        if isinstance(request, Reply):
            return request
        upload = None if file is None else File("", file.encode() if isinstance(file, str) else file)
        return await self.game.play(
            replace(request, upload=upload, interaction=interaction, has_buttons=user != TERMINAL_USER)
        )

    async def play(self, lines, *arguments, **options):
        """Each line must succeed. Returns the last reply."""
        for line in lines.strip().split("\n"):
            reply = await self.send(line.strip(), *arguments, **options)
            assert reply.status == "ok", f"{line}: {reply.text}"
        return reply

    async def refusal(self, line, user=TERMINAL_USER, place=HERE, **options):
        """The line must be refused, in private, and change nothing. Returns the text."""
        before = await self.state(place)
        reply = await self.send(line, user, place, **options)
        assert (reply.status, reply.private) == ("refused", True), f"{line}: {reply.text}"
        assert await self.state(place) == before
        return reply.text

    async def click(self, reply, label, user, place=HERE, *, dice=()):
        """A tuple of labels is chosen together, from a menu that takes several."""
        self.dice.load(*dice)
        labels = label if isinstance(label, tuple) else (label,)
        clicks = [(each.kind, each.numbers) for each in reply.buttons if each.label == label]
        for menu in reply.menus:
            values = {each.label: each.value for each in menu.options}
            if values.keys() >= {*labels} and (menu.several or not labels[1:]):
                clicks.append((menu.kind, (*menu.numbers, *map(values.get, labels))))
        assert clicks, f"{label} is not on: {reply}"
        kind, numbers = clicks[0]
        return await self.game.play(Request(place, Caller(user), click=Click(kind, reply.campaign, numbers)))

    async def suggest(self, command, text, user=TERMINAL_USER):
        return await self.game.suggest(Request(HERE, Caller(user, False, user == TERMINAL_USER), command, text))

    async def sheet(self, name, place=HERE):
        [character] = (await self.play(f'status "{name}"', place=place)).data["characters"]
        return character

    async def names(self, place=HERE):
        return [character["name"] for character in (await self.play("status", place=place)).data["characters"]]

    async def state(self, place=HERE):
        """What the database holds of the game, read afresh."""
        saved = await self.store.load(place)
        return (saved.charter, saved.open_rolls), saved.encounter, saved.characters, saved.macros


@contextmanager
def blocking_table(url):
    """For Hypothesis, whose tests cannot be coroutines. Gives a table, and a function that runs one."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        table = runner.run(Table(url, Workers()).__aenter__())
        try:
            yield table, runner.run
        finally:
            runner.run(table.game.close())
