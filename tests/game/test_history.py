from tests.support.table import GM, OWNER


async def test_undo_takes_many_steps_in_public_and_the_log_shows_it(either_table):
    table = either_table
    await table.play(
        "character add Ogre\nmark Ogre stun\nattack +0 stun vs Ogre rolled 20\nroll 5\nmark Ogre lethal", GM
    )
    reply = await table.play("undo 2", GM)
    assert (reply.private, reply.data["undone"]) == (False, [5, 3])
    assert (await table.sheet("Ogre"))["hits"] == {"stun": 1, "lethal": 0}
    assert [entry["undone"] for entry in (await table.play("log")).data["entries"]] == [
        False,
        False,
        True,
        False,
        True,
        False,
    ]
    assert "Only 2 changes" in await table.refusal("undo 3")
    await table.play("undo 2")
    assert "nothing to undo" in await table.refusal("undo")


async def test_a_stale_undo_button_undoes_nothing(table):
    mine = await table.play("character add Ogre", GM)
    theirs = await table.play("mark Ogre stun", OWNER)
    assert "#2 (Ogre is marked" in (await table.click(mine, "Undo", GM)).text
    assert (await table.click(theirs, "Undo", OWNER)).status == "ok"
    assert "undone already" in (await table.click(theirs, "Undo", OWNER)).text
    assert await table.names() == ["Ogre"]


async def test_long_lists_are_paged(table):
    first = await table.play("character add Goblin x45\nstatus", GM)
    last = await table.click(await table.click(first, "More", GM), "More", GM)
    assert (last.turns_page, [button.label for button in last.buttons]) == (True, ["Previous"])
    assert "Goblin 45" in last.text
    assert "Goblin 40" not in last.text
    older = await table.click(await table.play("roll 2\nroll 3\nroll 4\nlog 2", GM), "Older", GM)
    assert [entry["number"] for entry in older.data["entries"]] == [1, 2]
