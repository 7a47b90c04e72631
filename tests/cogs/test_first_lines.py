"""What a phone shows of a fight, even with link previews off."""


async def test_the_deed_and_its_deciding_roll_are_the_messages_own_text(server):
    gm, say = server.gm, server.say
    await say(gm, "character add", "Hild toughness 4 defense 14")
    await say(gm, "weapon add", "Hild: mace +5 lethal hit +6")
    await say(gm, "character add", "Yeti toughness 5 defense 12")
    blow = (await say(gm, "attack", "mace by Hild vs Yeti", dice=[10, 13])).response
    assert blow.content.split("\n") == [
        "🔶 **Hild hits Yeti: a lethal wound, now -1 on saves**",
        "Yeti's save: d20 (13) + 5 Toughness = **18** vs **DC 20**: fails by 2",
    ]
    assert all(row.startswith("-# ") for row in blow.embeds[0].description.split("\n"))
    check = (await say(gm, "check", "Yeti: will 9", dice=[9])).response
    assert check.content == "✅ **Yeti passes a Will save**\nWill: d20 (9) + 0 = **9** vs **DC 9**: succeeds exactly"
    await say(gm, "condition add", "Yeti: blinded")
    rows = (await say(gm, "status")).response.content.split("\n")
    assert rows[-2:] == ["**Yeti** · 1 lethal wound · blinded", "-# Toughness 5, Defense 10"]
    card = (await say(gm, "status", "Yeti")).response.content.split("\n")
    assert card[1] == "**Defenses:** Toughness 5 · Defense 12, now 10"
    healed = (await say(gm, "heal", "Yeti")).response
    assert healed.content.startswith("✅ **Yeti is healed: 1 lethal wound and blinded removed**")


async def test_the_table_reads_no_hidden_figure_and_the_gm_reads_them_under_details(server):
    gm, say, player = server.gm, server.say, server.member("player")
    await say(gm, "campaign gm", "me")
    await say(gm, "character add", "Yeti toughness 37 hidden")
    await say(gm, "mark", "Yeti 26 lethal")
    blow = await say(player, "attack", "+5 lethal vs Yeti", dice=[8])
    assert blow.response.content == "🔶 **The attack hits Yeti: a wound**"
    assert not any(figure in server.text(blow) for figure in ("37", "26", "27", "19"))
    details = await server.click(gm, blow, "Details")
    assert (details.ephemeral, "a lethal wound (27 in all), now -27 on saves" in server.text(details)) == (True, True)
