"""A heavy command is stopped in the middle, and other tables play on. Nothing here is timed."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from bot.game import recording
from bot.game.undoing import Patcher
from bot.storage.records import Place
from tests.support.table import GM, STRANGER

ELSEWHERE = Place(77, guild=2)


@asynccontextmanager
async def stopped(table, monkeypatch, line, owner, name):
    """Plays the line as far as its call of that function, and lets it finish afterwards."""
    reached, go, real = threading.Event(), threading.Event(), getattr(owner, name)

    def wait_once(*arguments):
        if not reached.is_set():
            reached.set()
            assert threading.current_thread() is not threading.main_thread(), "this would have held the event loop"
            go.wait()
        return real(*arguments)

    monkeypatch.setattr(owner, name, wait_once)
    command = asyncio.create_task(table.play(line, GM))
    try:
        while not reached.is_set() and not command.done():
            await asyncio.sleep(0.001)
        yield
        assert not command.done()
    finally:
        go.set()
        await command


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("character add Goblin x40", "mark all stun"),
        ("character add Ogre", "character add Goblin x40"),
        ("character add Goblin x5", "attack 10 punches +1 stun vs all Goblin"),
        ("character add Ogre", "mark Ogre" + " 1 stun" * 30),
    ],
    ids=["a large campaign", "many newcomers", "many swings", "a long line"],
)
async def test_another_table_is_answered_in_the_middle_of_a_heavy_command(table, monkeypatch, setup, line):
    await table.play(setup, GM)
    before = await table.state()
    async with stopped(table, monkeypatch, line, recording, "patch_back"):
        await table.play("attack 4d6+2 lethal vs Ogre", STRANGER, ELSEWHERE)
    assert await table.state() != before


async def test_another_large_campaign_is_answered_in_the_middle_of_an_undo(table, monkeypatch):
    await table.play("character add Goblin x40\nmark all stun\ncharacter remove all", GM)
    async with stopped(table, monkeypatch, "undo 2", Patcher, "finish"):
        await table.play("character add Orc x40\nmark all stun\nundo", STRANGER, ELSEWHERE)
    assert len(await table.names()) == 40


async def test_a_heavy_attack_uses_each_die_once(table):
    await table.play("character add Goblin x33")
    reply = await table.play("attack +1 stun vs all Goblin", dice=[1] + [20] * 32)
    hurt = [each.name for each in (await table.state())[2].values() if each.conditions]
    assert hurt == ["Goblin 1"], reply.text
