"""The tracker, and a fight that is played by tapping, with the installed program."""

import asyncio
import re

import pytest

from tests.support import limits
from tests.support.standin import PIN_MESSAGES, PRIVATE, READ_HISTORY, USER, VIEW_CHANNEL

PLAYER = USER + 1


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


async def shows(message, words):
    await until(lambda: words in message["content"])


@pytest.fixture
async def party(discord, bot):
    """Every blow of the Knight's fells, and none of the rats' can hurt, so no die decides anything."""
    for command, text in (
        ("campaign system", "mm3e"),
        ("campaign gm", "me"),
        ("character add", f"Knight toughness 90 owner {PLAYER}"),
        ("character add", "Rat x10 toughness 0 minion"),
        ("weapon add", "Knight: sword 60"),
        ("weapon add", "Knight: bomb 60 area"),
        ("weapon add", "all Rat: bite 1"),
    ):
        assert not (await discord.slash(command, text)).private


async def start(discord):
    turn = await discord.slash("initiative start", "Knight 20, all Rat 10 together")
    await until(lambda: discord.posted or turn.shown[1:])
    return turn


async def tap(discord, message, user, *labels):
    """Returns the public message that the last tap leads to."""
    for label in labels:
        exchange = await discord.click(message, label, user=user)
        message = exchange.shown[0]
    await exchange.until(lambda: not exchange.shown[-1]["flags"] & PRIVATE)
    return exchange.shown[-1]


async def test_a_fight_by_controls_alone_through_a_restart_and_a_deleted_tracker(discord, bot, party):
    turn = (await start(discord)).shown[0]
    [tracker] = discord.posted
    await until(lambda: discord.pins == {tracker["id"]})

    blow = await tap(discord, turn, PLAYER, "Attack", "sword", "Rat 9")  # past the buttons, so from the menu
    await shows(tracker, "~~Rat 9~~")
    rats = await tap(discord, blow, PLAYER, "Next turn")

    await bot.stop()
    assert "Round 1: Rat 1–8 and Rat 10" in tracker["content"]  # the edit that was waiting was made first
    await bot.start()
    bites = await tap(discord, rats, USER, "Attack", "Knight")
    assert "Knight" in bites["content"]
    await tap(discord, tracker, USER, "Condition", "Knight", "Prone", "3 rounds")
    await shows(tracker, "prone (3 rounds)")

    del discord.messages[tracker["id"]]
    requests = len(discord.channel_requests)
    turn = await tap(discord, bites, USER, "Next turn")
    await until(lambda: discord.channel_requests[requests:])
    assert discord.posted == [tracker]
    own = await discord.click(turn, "Tracker", user=PLAYER)
    assert (own.private, "Round 2" in own.text) == (True, True)
    await until(lambda: discord.posted[1:])
    tracker = discord.posted[1]

    await tap(discord, tracker, PLAYER, "Attack", "bomb", "Rat 1–8 and Rat 10")
    await tap(discord, tracker, USER, "End fight", "End it")
    await shows(tracker, "The fight is over, after 2 rounds")
    assert ("**Fell:** Rat 1–10" in tracker["content"], tracker["components"]) == (True, [])
    await until(lambda: tracker["id"] not in discord.pins)
    assert not discord.rejected


async def test_a_burst_of_changes_is_one_edit_and_a_new_fight_closes_the_old_tracker(discord, party):
    await start(discord)
    for _ in range(12):
        await discord.slash("mark", "Knight 1 bruised")
    await shows(discord.posted[0], "12")
    assert discord.channel_requests.count("PATCH") < 6
    await discord.slash("initiative start", "Rat 1 5")
    await until(lambda: discord.posted[1:])
    assert "fight is over" in discord.posted[0]["content"]


async def test_with_no_permission_the_tracker_is_a_follow_up_that_refreshes(discord, party):
    discord.permissions &= ~(VIEW_CHANNEL | PIN_MESSAGES)
    tracker = (await start(discord)).shown[1]
    assert "I need View Channel" in tracker["content"]
    await discord.slash("mark", "Rat 2 incapacitated")
    await discord.click(tracker, "Refresh", user=PLAYER)
    assert ("~~Rat 2~~" in limits.text_of(tracker), discord.channel_requests, discord.rejected) == (True, [], [])


async def test_play_goes_on_when_an_edit_is_refused_and_it_is_not_tried_again_at_once(discord, bot, party):
    await start(discord)
    await until(lambda: discord.pins)
    discord.channel_failure = 400, 50083  # an archived thread
    await discord.slash("next")
    await bot.logged("tracker not edited")
    assert "Round 2" in (await discord.slash("next")).text
    await bot.stop()
    assert discord.channel_requests.count("PATCH") == 1


async def test_the_invite_allows_pinning_and_no_pin_is_tried_with_less(discord, bot):
    invited = int(re.search(r"permissions=([0-9]+)", bot.log)[1])
    for channel, discord.permissions in ((11, invited & ~READ_HISTORY), (12, invited)):
        await discord.slash("character add", "Ogre", channel=channel)
        await discord.slash("initiative start", channel=channel)
    await bot.stop()  # which waits for the trackers
    assert ([discord.messages[key]["channel_id"] for key in discord.pins], discord.rejected) == (["12"], [])
