"""One Roll button for a check that is called for the party."""

import pytest

from tests.support.table import GM, OWNER, STRANGER

BOB = 700_000_004


async def test_one_message_fills_in_as_each_player_taps(server):
    gm, ann, bob, eve = server.gm, *map(server.member, ("ann", "bob", "eve"))
    await server.say(gm, "campaign gm", "me")
    await server.say(gm, "campaign rule", "saves player")
    await server.say(ann, "character add", "Knight toughness 6 will +2")
    await server.say(bob, "character add", "Adept toughness 2 will +7")
    call = await server.say(gm, "save", "party: will 15")
    assert "Will DC 15: 2 to roll" in server.text(call)
    message = call.response.message
    assert "None of those rolls is yours" in server.text(await eve.click(message, label="Roll"))
    server.dice.load(9)
    first = await bob.click(message, label="Roll")
    assert (first.response.message.id, "Adept** succeeds with 16" in server.text(first)) == (message.id, True)
    await server.restart()
    assert server.text(await bob.click(message, label="Roll")) == server.text(first)
    server.dice.load(3)
    last = await ann.click(message, label="Roll")
    for words in ("all done", "Knight** fails with 5", "Adept** succeeds with 16", "d20 (3) + 2 Will"):
        assert words in server.text(last).replace("\\", "")
    assert last.response.message.components == []


@pytest.fixture
async def call(table):
    await table.play(
        f"""
        campaign gm me
        campaign system true20
        campaign rule saves player
        character add Owl toughness 6 will 2 conviction 1 owner <@{OWNER}>
        character add Lynx toughness 6 will 7 owner <@{BOB}>
        character add Dog toughness 1 will 1
        """,
        GM,
    )
    return await table.play("check Owl, Lynx, Dog: will 15 or shaken", GM, dice=[19])


async def test_the_players_are_called_and_the_gms_own_roll_at_once(call):
    assert ([each.label for each in call.buttons], call.owing) == (["Roll", "Undo"], (OWNER, BOB))
    assert "Dog succeeds with 20" in call.text


async def test_a_spent_point_replaces_the_failure(table, call):
    failed = await table.click(call, "Roll", OWNER, dice=[3])
    assert "Owl fails with 5, and is shaken" in failed.text
    assert (await table.click(failed, "Conviction point: Owl", BOB)).status == "refused"
    saved = await table.click(failed, "Conviction point: Owl", OWNER, dice=[18])
    assert (saved.turns_page, "Owl succeeds with 20 on a reroll" in saved.text) == (True, True)
    assert [each.label for each in saved.buttons] == ["Roll"]


async def test_it_catches_up_with_what_was_typed_or_undone(table, call):
    await table.play("check Lynx: will 15", BOB, dice=[1])  # another check altogether
    await table.play("save rolled 1\nreroll rolled 19", OWNER)
    shown = (await table.click(call, "Roll", OWNER)).text
    assert ("Owl succeeds with 21 on a reroll" in shown, "Lynx waits" in shown) == (True, True)
    assert "(19, entered)" in shown
    await table.play("undo", GM)
    assert "Owl fails with 3" in (await table.click(call, "Roll", OWNER)).text
    await table.play("undo", GM)
    assert "Owl waits" in (await table.click(call, "Roll", BOB, dice=[10])).text
    await table.play("undo 3", GM)
    assert (await table.click(call, "Roll", BOB)).status == "refused"


async def test_the_gm_is_asked_whose_roll_to_make(table, call):
    before, asked = await table.state(), await table.click(call, "Roll", GM)
    assert (asked.private, await table.state()) == (True, before)
    assert (await table.click(call, "Roll", STRANGER)).status == "refused"
    await table.click(asked, "Roll save: Lynx", GM, dice=[10])
    assert "Lynx succeeds with 17" in (await table.click(call, "Roll", OWNER, dice=[20])).text


async def test_it_shows_no_number_of_someone_who_has_been_hidden(table, call):
    await table.play("character edit Lynx hidden\ncharacter edit Dog hidden offstage", GM)
    assert "17" not in (await table.click(call, "Roll", BOB, dice=[10])).text
    await table.play("character edit Lynx visible", GM)
    shown = (await table.click(call, "Roll", OWNER, dice=[20])).text
    assert ("Lynx has rolled" in shown, "17" in shown, "Dog" in shown) == (True, False, False)
