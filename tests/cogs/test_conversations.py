import logging
from pathlib import Path

import discord

from bot.cogs.interactions import RateLimit
from bot.commands import CATALOG, rolls

LURKER = Path(__file__).parents[1].joinpath("formats/samples/d20-3.5.txt").read_text("utf-8")


async def test_the_headline_attack_is_remembered_by_channel(server):
    gm = server.gm
    first = await server.say(gm, "attack", "4d6+2 lethal vs Ogre", dice=[17])
    assert not first.ephemeral
    assert first.response.content.split("\n")[:2] == [
        "🔶 **The attack hits Ogre: a lethal wound, now -1 on saves**",
        "Ogre's save: d20 (17) + 11 Toughness = **28** vs **DC 31**: fails by 3",
    ]
    assert first.response.embeds[0].description == "-# Damage: `4d6+2` → **+16 lethal**"
    await server.restart()
    assert "- 1 wound penalty" in server.text(await server.say(gm, "attack", "4d6+2 lethal vs Ogre"))
    elsewhere = server.guild.create_text_channel("other")
    assert "from the bestiary" in server.text(await server.say(gm, "attack", "4d6+2 lethal vs Ogre", channel=elsewhere))


async def test_threads_and_forum_posts_share_their_parent_and_a_category_shares_nothing(server):
    guild, gm = server.guild, server.gm
    category, forum = guild.create_category("games"), guild.create_forum_channel("forum")
    left, right = (guild.create_text_channel(name, category=category) for name in ("left", "right"))
    await server.env.settle()
    await (await server.bot.fetch_channel(left.id)).create_thread(name="scene", type=discord.ChannelType.public_thread)
    for title in ("one", "two"):
        await (await server.bot.fetch_channel(forum.id)).create_thread(name=title, content="A post")
    for added_in, seen_in, shared in ((left.threads[0], left, True), (*forum.threads, True), (left, right, False)):
        await server.say(gm, "character add", "Wolf x1", channel=added_in)
        assert ("Wolf" in server.text(await server.say(gm, "status", channel=seen_in))) == shared


async def test_direct_messages(server):
    user = server.env.create_user("solo")
    await user.slash("attack", text="+1 stun vs Ogre")
    assert "Ogre" in server.text(await user.slash("status"))


async def test_every_command_answers_when_sent_alone_and_forms_run_it(server):
    for command in CATALOG.commands.values():
        result = await server.say(server.gm, command.name, "1" if command.requires_text else None)
        assert bool(result.modal) == (bool(command.asks) and not command.requires_text), command.name
        assert result.acknowledged
    form = await server.say(server.gm, "character add")
    assert "Added Troll" in server.text(await server.gm.submit_modal(form, {"text": "Troll"}))


async def test_bad_input_is_private_and_its_buttons_finish_the_command_in_public(server):
    question = await server.say(server.gm, "attack", "1d6 vs Ogre")
    assert question.ephemeral
    await server.restart()
    answer = await server.click(server.gm, question, "Lethal")
    assert not answer.ephemeral
    assert "+3 lethal" in server.text(answer)


async def test_a_bug_gives_an_apology_and_a_traceback(server, monkeypatch, caplog):
    monkeypatch.setattr(rolls, "rolls_reply", lambda *arguments: 1 / 0)
    with caplog.at_level(logging.ERROR):
        result = await server.say(server.gm, "roll", "1d6")
    assert result.ephemeral
    assert "Sorry" in server.text(result)
    assert "ZeroDivisionError" in caplog.text


async def test_autocomplete_keeps_to_25_whole_lines(server):
    await server.say(server.gm, "character add", "Goblin x40")
    await server.say(server.gm, "character add", f"G{'r' * 60} toughness 1")
    assert len(await server.gm.autocomplete(server.channel, "attack", "text", "+1 stun vs g")) == 25
    lead = "1+" * 20 + "1 stun vs "
    assert await offered(server, "attack", lead + "grr") == [lead + "grr"]


async def offered(server, command, text):
    return [choice["value"] for choice in await server.gm.autocomplete(server.channel, command, "text", text)]


async def test_a_flood_of_keystrokes_goes_unanswered_and_costs_no_command(server):
    server.bot.interactions.keystrokes = RateLimit(2, lambda: 0)
    assert [bool(await offered(server, "attack", "+1 stun vs Og")) for _ in range(3)] == [True, True, False]
    assert "Ogre" in server.text(await server.say(server.gm, "attack", "+1 stun vs Ogre"))


async def test_autocomplete_leads_with_what_was_typed_and_needs_no_trailing_space(server):
    await server.say(server.gm, "character add", "Orc")
    assert (await offered(server, "roll", "1d20"))[:2] == ["1d20", "1d20+5"]
    assert (await offered(server, "attack", "2d6 stun"))[:2] == ["2d6 stun", "2d6 stun vs"]
    assert (await offered(server, "attack", "2d6 stun vs"))[:2] == ["2d6 stun vs", "2d6 stun vs Orc"]


async def test_nothing_drastic_leads_an_empty_line(server):
    await server.say(server.gm, "character add", "Orc")
    assert [await offered(server, command, "") for command in ("heal", "forget", "undo")] == [["Orc", "all"], [], []]


async def test_a_card_has_alt_text_and_pages_turn_in_place(server):
    await server.say(server.gm, "character add", "Goblin x21")
    card = await server.say(server.gm, "status", "Goblin 3")
    assert card.response.attachments[0].description.startswith("Goblin 3; Toughness 3")
    table = await server.say(server.gm, "status")
    await server.click(server.gm, table, "More")
    assert "page 2 of 2" in server.text(table)


async def test_someone_with_manage_channels_can_take_the_table_back(server):
    await server.say(server.gm, "campaign gm", "me")
    assert (await server.say(server.member("player"), "campaign gm", "me")).ephemeral
    assert not (await server.say(server.member("mod", manage_channels=True), "campaign gm", "me")).ephemeral


async def test_every_way_in_for_a_stat_block(server, tmp_path):
    gm = server.gm
    posted = await gm.send(server.channel, LURKER)
    ways = [
        lambda: server.fill(gm, "import", file=("lurker.txt", LURKER.encode())),
        lambda: server.say(gm, "import", LURKER.replace("\n", " ")),
        lambda: gm.context_menu(server.channel, "Import stat block", posted),
    ]
    for way in ways:
        assert "Imported Marsh Lurker" in server.text(await way())
        await server.say(gm, "undo")
    pasted = await gm.submit_modal(await server.say(gm, "import", "hidden"), {"text": LURKER, "hidden": True})
    assert pasted.ephemeral
    assert "Toughness 13" in server.text(pasted)
    assert (await server.say(gm, "export")).response.attachments[0].filename == "main.json"

    path = tmp_path / "lurker.txt"
    path.write_text(LURKER, "utf-8")
    assert "found no characters" in server.text(await server.say(gm, "import", str(path)))
    assert "2 MiB" in server.text(await server.fill(gm, "import", file=("big.txt", b"x" * (3 << 20))))


async def test_a_game_night_from_first_roll_to_rest(server):
    gm, say, click, text = server.gm, server.say, server.click, server.text
    players = {name: server.member(name.lower()) for name in ("Knight", "Adept", "Rogue", "Monk")}
    await say(gm, "campaign gm", "me")
    await say(gm, "campaign rule", "saves player")
    for name, player in players.items():
        await say(player, "character add", f"{name} toughness 6 defense 14")
        await say(player, "weapon add", f"{name}: sword 1d8+3 hit +6")
    assert (await say(gm, "character add", "Ogre hidden")).ephemeral
    await say(gm, "character add", "Goblin x6")
    assert "**17**" in text(await say(players["Rogue"], "roll", "1d20+5 Stealth", dice=[12]))

    turn = await say(gm, "initiative start", "Knight 20, Ogre, Adept 14, Rogue 13, Monk 12, all Goblin 5", dice=[17])
    assert f"Knight's turn** {players['Knight'].mention}" in turn.response.content
    blow = await say(players["Knight"], "attack", "sword vs Ogre", dice=[15, 3])
    assert "Ogre: stunned" in text(blow)
    assert "Toughness" not in text(blow)
    assert "d20 (3) + 11 Toughness" in text(await click(gm, blow, "Details"))

    assert (await click(players["Monk"], turn, "Next turn")).ephemeral
    adepts_turn = await click(players["Knight"], turn, "Next turn")
    assert "**Ogre** is passed over (stunned)" in text(adepts_turn)
    assert players["Adept"].mention in adepts_turn.response.content
    assert "over already" in text(await click(players["Knight"], turn, "Next turn"))
    fireball = await say(players["Adept"], "attack", "6d6 fire vs all Goblin # fireball", dice=[1] * 6)
    assert "Goblin 1–6: unconscious" in text(fireball)
    for name in ("Adept", "Rogue", "Monk", "Knight"):
        turn = await say(players[name], "next")
    assert "Round 2: Ogre's turn" in text(turn)
    club = await say(gm, "attack", "greatclub vs Knight", dice=[15])
    assert club.ephemeral
    [announced] = club.followups
    assert (announced.ephemeral, "16" in text(announced)) == (False, False)

    await server.restart()
    server.dice.load(20)
    assert "Knight fails to resist Ogre's attack: a stun wound" in text(
        await players["Knight"].click(announced.message, label="Roll save")
    )
    await click(gm, turn, "Next turn")
    assert "Ogre with a critical: disabled" in text(
        await say(players["Adept"], "attack", "sword crit vs Ogre", dice=[1])
    )
    await say(gm, "initiative end")
    await say(gm, "rest", "1 hour")
    status = text(await say(players["Monk"], "status"))
    assert (status.count("Toughness"), "wound" in status, "**Ogre** · disabled" in status) == (10, False, True)


async def test_discord_py_stores_no_view_for_a_message_with_buttons(server):
    result = await server.say(server.gm, "attack", "4d6+2 lethal vs Ogre")
    assert result.response.message.components
    assert not server.bot.persistent_views
