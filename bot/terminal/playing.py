"""Reads lines, plays them, and prints the replies."""

import json
import sys
from collections.abc import AsyncIterator
from dataclasses import replace

from bot.commands import CATALOG, catalog_for
from bot.config import Policy
from bot.dice.source import seeded
from bot.game.engine import Game
from bot.game.request import Caller, Request, Watcher
from bot.replies.refusals import refusal_reply
from bot.replies.reply import Reply
from bot.storage.location import open_database
from bot.storage.records import Place
from bot.storage.store import Store
from bot.terminal import files
from bot.users import TERMINAL_USER
from grammar.refusal import Refusal

_CALLER = Caller(TERMINAL_USER, is_operator=True)


class Terminal:
    def __init__(self, game: Game, channel: int = 0) -> None:
        self._game = game
        self._place = Place(channel)

    async def answer(self, line: str, watcher: Watcher | None = None) -> Reply:
        request = self._game.read_line(line, self._place, _CALLER)
        if isinstance(request, Reply):
            return request
        try:
            return await self._play(request, watcher or Watcher())
        except Refusal as refusal:
            example = "/import ogre.txt" if request.command == "import" else CATALOG.commands[request.command].example
            return refusal_reply(refusal, request.command, example, spell_out=True)

    async def _play(self, request: Request, watcher: Watcher) -> Reply:
        """Only this front end turns text into paths. The game never opens a file."""
        destination = None
        if request.command == "import":
            upload, text = files.read_upload(request.text)
            request = replace(request, text=text, upload=upload)
        elif request.command == "export":
            text, destination = files.export_target(request.text)
            request = replace(request, text=text)
        reply = await self._game.play(replace(request, has_buttons=False), watcher)
        assert reply  # only a repeated Discord interaction has no reply
        if reply.file and request.command == "export":
            path = files.save(reply.file, destination)
            reply.lines.append([f"Saved as {path}"])
            reply.data["path"] = str(path)
        return reply

    async def suggest(self, line: str) -> list[str]:
        """Whole lines that this one might become."""
        slash = "/" * line.startswith("/")
        commands = [slash + name for name in CATALOG.commands if name.startswith(line.lower().removeprefix("/"))]
        request = self._game.read_line(line, self._place, _CALLER)
        if commands or isinstance(request, Reply):
            return commands
        typed = request.text + " " * bool(request.text and line.endswith(" "))
        lead = line.rstrip()[: len(line.rstrip()) - len(request.text)].rstrip() + " "
        return [lead + text for text in await self._game.suggest(replace(request, text=typed))]


async def _piped_lines() -> AsyncIterator[str]:
    for raw in sys.stdin.buffer:
        yield raw.decode("utf-8-sig", errors="surrogateescape").rstrip("\r\n")


async def play(location: str, channel: int, seed: int | None, as_json: bool, policy: Policy) -> None:
    game = Game(catalog_for(policy), Store(await open_database(location)), None if seed is None else seeded(seed))
    terminal = Terminal(game, channel)
    try:
        if as_json:
            async for line in _piped_lines():
                reply = await terminal.answer(line)
                print(json.dumps({"ok": reply.status == "ok", "text": reply.text, "data": reply.data}), flush=True)
        else:
            await _converse(terminal)
    finally:
        await game.close()


async def _converse(terminal: Terminal) -> None:
    # Imported late: a program that reads JSON should not wait for these.
    from bot.terminal.prompt import typed_lines
    from bot.terminal.screen import Screen

    screen = Screen()
    if sys.stdin.isatty():
        screen.welcome()
    async for line in typed_lines(terminal.suggest) if sys.stdin.isatty() else _piped_lines():
        if line.strip().lower().removeprefix("/") in ("quit", "exit"):
            return
        if line.strip():
            screen.show(await terminal.answer(line, screen))
