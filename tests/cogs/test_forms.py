"""The forms that pick a user or a channel, the form for a new character, and forwarded messages."""

from pathlib import Path

import pytest

LURKER = Path(__file__).parents[1].joinpath("formats/samples/d20-3.5.txt").read_text("utf-8")


async def test_a_gm_is_picked_and_removed(server):
    gm, ann = server.gm, server.member("ann")
    await server.say(gm, "campaign gm", "me")
    assert f"GM: {gm.mention}, {ann.mention}" in server.text(await server.fill(gm, "campaign gm", user=[ann]))
    assert ann.mention not in server.text(await server.fill(gm, "campaign gm", user=[ann], remove=True))
    assert (await server.fill(ann, "campaign gm", user=[ann])).ephemeral


async def test_an_owner_is_picked_even_beside_a_note_or_after_a_restart(server):
    gm, ann, bob = server.gm, server.member("ann"), server.member("bob")
    added = await server.fill(gm, "character add", text="Kit toughness 4 # the scout", owner=[ann])
    assert f"played by {ann.mention}" in server.text(added)
    form = await server.say(gm, "character edit")
    await server.restart()
    assert f"played by {bob.mention}" in server.text(await gm.submit_modal(form, {"text": "Kit", "owner": [bob]}))
    assert (await server.fill(gm, "character edit", text="Kit mine", owner=[bob])).ephemeral


async def test_a_channel_is_picked_to_share_its_campaign(server):
    gm, other = server.gm, server.guild.create_text_channel("other")
    await server.say(gm, "character add", "Wolf", channel=other)
    await server.say(gm, "campaign new", "Side Quest")
    assert (await server.fill(gm, "campaign use", text="Side Quest", channel=[other])).ephemeral
    assert (await server.fill(gm, "campaign use")).ephemeral
    await server.fill(gm, "campaign use", channel=[other])
    assert "Wolf" in server.text(await server.say(gm, "status"))


async def test_the_import_form_takes_one_source_and_keeps_the_keywords_typed_before_it(server):
    gm, file = server.gm, ("lurker.txt", LURKER.encode())
    for fields in ({}, {"hidden": True}, {"text": LURKER, "file": file}):
        assert "but not both" in server.text(await server.fill(gm, "import", **fields))
    await server.fill(gm, "import", file=file)
    copied = await gm.submit_modal(await server.say(gm, "import", "Copy"), {"text": LURKER})
    assert "Imported Marsh Lurker 2" in server.text(copied)


@pytest.mark.parametrize("line", ["hidden {}", "{} hidden", "copy secret {}"])
async def test_hidden_counts_beside_a_block_that_is_pasted_into_the_line(server, line):
    imported = await server.say(server.gm, "import", line.format(LURKER.replace("\n", " ")))
    assert (imported.ephemeral, "Imported Marsh Lurker" in server.text(imported)) == (True, True)


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        (
            {"text": "Man from Uncle", "toughness": "+6", "stats": "Defense 15 will +3 mine"},
            ["Added Man from Uncle", "Toughness 6 · Defense 15", "Will +3", "played by"],
        ),
        ({"text": "Goblin X3", "stats": "Stealth 7"}, ["Added Goblin 1–3", "Stealth +7", "morningstar"]),
        ({"text": '"Iron Will 2"', "toughness": "3"}, ["Added Iron Will 2**"]),
        ({"text": "Ogre", "hidden": True}, ["Added Ogre", "hidden"]),
        ({"text": "Kit toughness 4"}, ["Added Kit**", "Toughness 4"]),
        ({"text": "Kit", "toughness": "high"}, ["high"]),
        ({"text": "Kit", "stats": "defense 15"}, ["needs toughness"]),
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
