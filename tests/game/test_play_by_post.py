"""What someone who has been away is told."""

import pytest

from bot.cogs.messages import messages
from bot.replies.markdown import pages
from tests.support.table import GM, OWNER, STRANGER


@pytest.fixture(autouse=True)
async def fight(table):
    await table.play(
        f"""
        campaign gm me
        campaign rule saves player
        character add Kit toughness 4 owner <@{OWNER}>
        character add Pup toughness 4 owner <@{OWNER}>
        character add Lou toughness 4 owner <@{STRANGER}>
        initiative start Kit 20, Lou 10
        """,
        GM,
    )


async def test_a_recap_starts_at_your_last_turn_and_offers_what_you_owe(table):
    await table.play("mark Pup stun\nnext\ncharacter add Lurker toughness 1 hidden offstage\nmark Lou lethal", GM)
    await table.play("attack +3 stun vs Kit, Lou\nnext", GM)
    await table.play("roll 1d6", OWNER)
    reply = await table.play("recap", OWNER)
    assert (reply.private, reply.data["owed"]) == (True, ["Kit"])
    assert [each["number"] for each in reply.data["entries"]] == list(range(8, 14))
    assert "Waiting for Lou" in reply.text
    assert "Lurker" not in reply.text
    await table.click(reply, "Roll save", OWNER, dice=[20])
    assert (await table.play("recap", OWNER)).data["owed"] == []
    assert "Nothing has happened" in (await table.play("roll 2\nrecap", GM)).text


async def test_each_player_who_owes_a_save_is_mentioned_once(table):
    [message] = messages(await table.play("attack +3 stun vs Kit, Pup, Lou", GM), None)
    assert message["content"].count("<@") == 2
    assert [user.id for user in message["allowed_mentions"].users] == [OWNER, STRANGER]
    assert (await table.play("attack +3 stun vs Lou", STRANGER)).owing == ()
    assert (await table.play("save Pup", GM)).owing == ()


async def test_the_log_has_times_and_turns_do_not_crowd_it(table):
    await table.play("mark Kit stun" + "\nnext" * 5 + "\nmark Lou stun", GM)
    reply = await table.play("log 2", GM)
    first, turn, last = pages(reply.lines)[0].split("\n")
    assert (first[:4], turn, last[:5]) == ("`#7`", "*Round 3: Lou's turn*", "`#13`")
    assert last.endswith(f"<t:{table.now}:R>")
    assert "Jan 15 08:00Z" in reply.text
    assert (await table.click(await table.click(reply, "Older", GM), "Newer", GM)).text == reply.text
