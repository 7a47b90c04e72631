"""The immunities that stat blocks name, typed on a sheet."""

import pytest

from bot.formats import spreadsheet
from bot.formats.reading import read_file
from bot.rules.characters import Character
from bot.rules.sheets import Sheet


@pytest.mark.parametrize("words", ["immune critical hits", "immune to crits", "immune fire and critical hits"])
async def test_an_immunity_to_criticals_leaves_a_plain_hit(table, words):
    await table.play(f"character add Slag toughness 300 {words}")
    assert "immune critical hits" in (await table.sheet("Slag"))["flags"]
    assert (await table.play("attack +6 lethal crit vs Slag")).data["results"][0]["dc"] == 21


@pytest.mark.parametrize(
    ("words", "condition"),
    [
        ("immune mind affecting", "shaken"),
        ("immune to mind-affecting effects", "confused"),
        ("immune petrification", "petrified"),
    ],
)
async def test_the_immune_roll_no_save(table, words, condition):
    await table.play(f"character add Slag toughness 3 {words}")
    [result] = (await table.play(f"attack will 40 or {condition} vs Slag")).data["results"]
    assert (result["outcome"], result["checks"]) == ("resisted", [])


def test_a_spreadsheet_carries_them_with_what_is_left_out():
    flags = ("immune critical hits", "immune energy drain", "immune mind affecting", "sneak attack 2d6")
    cast = (Character(0, "Slag", Sheet({"fort": 3}, flags, left_out=("gaze (Will DC 12)", "split"))),)
    assert read_file(spreadsheet.write_csv(cast)).characters == cast
