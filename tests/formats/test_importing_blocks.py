"""A pasted block at the table: what the reply says, and how the creature then plays."""

import pytest

from bot.formats import spreadsheet
from bot.formats.reading import read_file
from bot.game.request import Caller, Request
from bot.replies.reply import File
from tests.formats.blocks import sample
from tests.support.table import GM, HERE, STRANGER

SAMPLES = ("d20-3.5", "pathfinder", "dragon", "true20", "mm3e")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_spreadsheet_carries_all_that_a_block_brought(name):
    cast = read_file(sample(name).encode()).characters
    assert read_file(spreadsheet.write_csv(cast)).characters == cast


def test_a_spreadsheet_carries_a_touch_ac_below_zero():
    cast = read_file(sample("d20-3.5").replace("touch 11", "touch -1").encode()).characters
    assert read_file(spreadsheet.write_csv(cast)).characters[0].sheet.stats["touch"] == -1


async def test_the_reply_names_who_came_and_what_did_not(table):
    reply = await table.play("import", file=sample("d20-3.5"))
    assert reply.data["names"] == ["Marsh Lurker"]
    assert "tongue (pull), which does no damage" in reply.data["left_out"]
    assert "tongue (pull)" in reply.text


@pytest.mark.parametrize(
    ("block", "game"),
    [
        ("Fen Ox\nArmor Class 13\nHit Points 45 (6d10 + 12)\nChallenge 2 (450 XP)", "fifth edition"),
        ("Fen Ox Creature 2\nAC 13; Fort +8, Ref +5, Will +4\nHP 30\nMelee horn +9, Damage 1d8+4", "second edition"),
    ],
)
async def test_another_game_is_refused_with_a_line_that_works(table, block, game):
    text = await table.refusal("import", file=block)
    assert game in text
    await table.play(text.rpartition("help: /")[2])
    assert await table.names() == ["Fen Ox"]


@pytest.mark.parametrize(("weapon", "bonus"), [("longsword", 2), ("warhammer", 7), ("claws", 2), ("slam", 7)])
async def test_a_blunt_weapon_gets_past_a_reduction_that_names_bludgeoning(table, weapon, bonus):
    await table.play("import", file="Bones\nAC: 10\nSpecial Qualities: DR 5/bludgeoning\nSaves: Fort +99")
    reply = await table.play(f"attack 2d6 {weapon} vs Bones")
    assert reply.data["results"][0]["bonus"] == bonus


async def test_a_file_of_900000_columns_is_refused(table):
    assert "16,384 columns" in await table.refusal("import", file="name,toughness" + ",x" * 900_000 + "\nAnn,1")


@pytest.mark.parametrize("line", ["import", "import hidden"])
async def test_a_block_of_another_game_says_so_and_the_gm_can_switch(table, line):
    await table.play("campaign gm me", GM)
    reply = await table.play(line, GM, file=sample("mm3e"))
    assert "Mutants & Masterminds 3e figures do not suit Damage save" in reply.text
    assert "/campaign system mm3e" in reply.text
    assert [button.label for button in reply.buttons] == ["Switch to Mutants & Masterminds 3e", "Undo"]
    assert (await table.click(reply, "Switch to Mutants & Masterminds 3e", STRANGER)).status == "refused"
    assert (await table.click(reply, "Switch to Mutants & Masterminds 3e", GM)).status == "ok"
    assert (await table.store.load(HERE)).charter.system == "mm3e"


@pytest.mark.parametrize(("system", "name"), [("save", "d20-3.5"), ("injury", "pathfinder"), ("track", "true20")])
async def test_a_block_that_suits_the_system_offers_no_switch(table, system, name):
    await table.play(f"campaign system {system}")
    reply = await table.play("import", GM, file=sample(name))
    assert [button.label for button in reply.buttons] == ["Undo"]


async def test_a_doubt_is_not_lost_among_many(table):
    block = "Thing {}\nInit +0\nAC 15 (+2 natural)\nFort +1, Ref +1, Will +1\n"
    reply = await table.play("import", file="\n".join(map(block.format, "ABCDEFG")))
    assert "Thing E: AC 15 is not the sum" in reply.text
    assert "2 more remarks" in reply.text


async def test_the_replace_button_keeps_the_name_of_the_file(table):
    await table.play("character add Fen Ox toughness 1")
    upload = File("fen-ox.txt", b"Initiative: +0\nArmor Class: 10\nSaves: Fort +6, Ref +1, Will +0")
    question = await table.game.play(Request(HERE, Caller(GM), "import", upload=upload, has_buttons=True))
    await table.restart()
    assert "Imported Fen Ox" in (await table.click(question, "Replace", GM)).text
    assert (await table.sheet("Fen Ox"))["toughness"] == 6
