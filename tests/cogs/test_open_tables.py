"""A table with no set-up keeps its game from other channels, its secrets from players, and its work from undo."""

import pytest


@pytest.fixture
def tell(server):
    async def tell(user, command, text=None, **where):
        return server.text(await server.say(user, command, text, **where))

    return tell


async def test_a_campaign_with_no_gm_is_reached_only_by_its_players_and_by_managers(server, tell):
    player, stranger, other = server.gm, server.member("stranger"), server.guild.create_text_channel("other")
    await tell(player, "campaign rename", "Tuesday")
    await tell(player, "roll", f"1d20 # named, but never here: {stranger.id}")
    assert await stranger.autocomplete(other, "campaign use", "text", "Tu") == []
    for command in ("campaign use", "campaign delete"):
        for which in ("Tuesday", server.channel.mention):
            assert "no campaign" in await tell(stranger, command, which, channel=other)
    assert "Did you mean" not in await tell(stranger, "campaign use", "Tusday", channel=other)

    for user in (player, server.member("mod", manage_channels=True)):
        assert "Tuesday" in [each["value"] for each in await user.autocomplete(other, "campaign use", "text", "Tu")]
        assert f"belongs to {server.channel.mention}" in await tell(user, "campaign use", "Tuesday", channel=other)
        await tell(user, "undo", channel=other)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("character add", "Lich toughness 757 hidden"),
        ("character edit", "Imp toughness 757 hidden"),
        ("import", "hidden Lich Hit Dice: 4d8 Armor Class: 15 Saves: Fort +757, Ref +1, Will +1"),
        ("attack", "+9 lethal vs Shade"),
    ],
)
async def test_whoever_hides_a_character_at_a_table_with_no_gm_becomes_the_gm(server, tell, command, text):
    gm, player, home = server.gm, server.member("player"), server.guild.create_text_channel("home")
    await tell(gm, "character add", "Shade toughness 757 hidden", channel=home)
    await tell(gm, "library save", "Shade", channel=home)
    await tell(player, "character add", "Imp")
    hiding = await server.say(gm, command, text)
    [told] = hiding.followups
    assert (hiding.ephemeral, told.ephemeral, "757" in server.text(told)) == (True, False, False)
    assert all(f"{gm.mention} is now the GM" in server.text(each) for each in (hiding, told))
    assert "757" not in await tell(player, "status")
    assert "only your own" in await tell(player, "undo")
    await tell(gm, "undo")
    assert "No GM is set" in await tell(player, "campaign show")


async def test_a_player_who_hides_their_own_character_is_asked_first(server, tell):
    player = server.member("player")
    await tell(player, "character add", "Kit toughness 4 mine")
    question = await server.say(player, "character edit", "Kit hidden")
    assert (question.ephemeral, "Try" in server.text(question)) == (True, False)
    assert "No GM is set" in await tell(player, "campaign show")
    await server.restart()
    assert "is now the GM" in server.text(await server.click(player, question, "Hide it, and be the GM"))
    assert f"GM: {player.mention}" in await tell(player, "campaign show")


async def test_an_undo_stops_before_a_change_of_campaign_and_can_be_redone(server, tell):
    await tell(server.gm, "campaign new", "Side")
    for name in ("Wolf", "Orc"):
        await tell(server.gm, "character add", name)
    undone = await server.say(server.gm, "undo", "3")
    assert "Undid 2 changes" in server.text(undone)
    assert "stopped before `#1`" in server.text(undone)
    await server.click(server.gm, undone, "Redo")
    status = await tell(server.gm, "status")
    assert ("Wolf" in status, "Orc" in status) == (True, True)


async def test_a_deleted_campaign_is_restored_after_other_changes(server, tell):
    await tell(server.gm, "campaign rename", "Harbour")
    await tell(server.gm, "character add", "Wolf")
    assert "/campaign restore Harbour" in await tell(server.gm, "campaign delete", "confirm")
    await tell(server.gm, "character add", "Orc")
    assert "Harbour" in await tell(server.gm, "campaign show")
    assert "Restored Harbour" in await tell(server.gm, "campaign restore", "Harbour")
    assert "Orc" in await tell(server.gm, "status")
    await tell(server.gm, "campaign use", "Harbour")
    assert "Wolf" in await tell(server.gm, "status")


async def test_the_question_about_a_campaign_file_says_all_that_replace_changes(server, tell):
    gm = server.gm
    await tell(gm, "character add", "Wolf")
    await tell(gm, "macro add", "bite 1d6")
    file = ("main.json", await (await server.say(gm, "export")).response.attachments[0].read())
    assert "system" not in server.text(await server.fill(gm, "import", file=file))
    await tell(gm, "campaign system", "track")
    await tell(gm, "campaign rule", "saves player")
    await tell(gm, "macro add", "bite 1d8")
    await tell(gm, "character edit", "Wolf mine")
    await tell(gm, "initiative start")
    await tell(gm, "attack", "1d6 fire reflex 12 half vs Wolf")
    question = server.text(await server.fill(gm, "import", file=file))
    changes = (
        "damage",
        "owner",
        "track to Damage save",
        "house rules",
        "ends the fight",
        "waiting",
        "1 macro",
    )
    assert [each for each in changes if each not in question] == []
