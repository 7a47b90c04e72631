"""The options that pick a user or a channel, the form for a new character, and forwarded messages."""

from pathlib import Path

import pytest

LURKER = Path(__file__).parents[1].joinpath("formats/samples/d20-3.5.txt").read_text("utf-8")


async def test_a_gm_is_picked_and_removed(server):
    gm, ann = server.gm, server.member("ann")
    await server.say(gm, "campaign gm", "me")
    assert f"GM: {gm.mention}, {ann.mention}" in server.text(await gm.slash(server.channel, "campaign gm", user=ann))
    assert ann.mention not in server.text(await gm.slash(server.channel, "campaign gm", text="remove", user=ann))
    assert (await ann.slash(server.channel, "campaign gm", user=ann)).ephemeral


async def test_an_owner_is_picked_with_a_line_a_note_or_a_form(server):
    gm, ann, bob = server.gm, server.member("ann"), server.member("bob")
    added = await server.say(gm, "character add", "Kit toughness 4 # the scout", owner=ann)
    assert f"played by {ann.mention}" in server.text(added)
    assert f"played by {bob.mention}" in server.text(await server.say(gm, "character edit", "Kit", owner=bob))
    forms = [await server.say(gm, f"character {verb}", owner=ann) for verb in ("edit", "add")]
    await server.restart()
    assert f"played by {ann.mention}" in server.text(await gm.submit_modal(forms[0], {"text": "Kit"}))
    assert f"played by {ann.mention}" in server.text(await gm.submit_modal(forms[1], {"text": "Lou", "toughness": "2"}))
    assert (await server.say(gm, "character edit", "Kit mine", owner=bob)).ephemeral


async def test_a_channel_is_picked_to_share_its_campaign(server):
    gm, other = server.gm, server.guild.create_text_channel("other")
    await server.say(gm, "character add", "Wolf", channel=other)
    await server.say(gm, "campaign new", "Side Quest")
    assert (await gm.slash(server.channel, "campaign use", text="Side Quest", channel=other)).ephemeral
    await gm.slash(server.channel, "campaign use", channel=other)
    assert "Wolf" in server.text(await server.say(gm, "status"))


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        (
            {"text": "Man from Uncle", "toughness": "+6", "defense": "15", "stats": "Will +3", "roles": ["mine"]},
            ["Added Man from Uncle", "Toughness 6 · Defense 15 · Will +3", "played by"],
        ),
        ({"text": "Goblin X3", "stats": "Stealth 7"}, ["Added Goblin 1–3", "stealth +7", "morningstar"]),
        ({"text": '"Iron Will 2"', "toughness": "3"}, ["Added Iron Will 2**"]),
        ({"text": "Ogre", "roles": ["hidden"]}, ["Added Ogre", "hidden"]),
        ({"text": "Kit toughness 4"}, ["Added Kit**", "Toughness 4"]),
        ({"text": "Kit", "toughness": "high", "defense": "15"}, ["Try"]),
        ({"text": "Kit", "defense": "15"}, ["needs toughness"]),
    ],
)
async def test_the_form_for_a_new_character_has_real_fields(server, fields, shown):
    form = await server.say(server.gm, "character add")
    text = server.text(await server.gm.submit_modal(form, fields))
    assert [words for words in shown if words not in text] == []


@pytest.mark.parametrize("as_file", [False, True])
async def test_a_forwarded_stat_block_is_imported(server, as_file):
    gm, library = server.gm, server.guild.create_text_channel("library")
    posted = await (
        gm.send(library, "", attachments=[("lurker.txt", LURKER.encode())]) if as_file else gm.send(library, LURKER)
    )
    forwarded = await gm.forward(posted, server.channel)
    assert "Imported Marsh Lurker" in server.text(await gm.context_menu(server.channel, "Import stat block", forwarded))
