"""The house rule `convert true20`."""

import pytest

from bot.rules.conversion import toughness_in
from bot.rules.sheets import SIZES, Sheet
from bot.rulesets import ruleset_for

SETUP = """
    campaign system track
    campaign rule convert true20
    character add Brute fort 6 natural 5 ac 16 str +5 con +2 size 1
    weapon add Brute: club 2d8+7
    weapon add Brute: ram +9
    weapon add Brute: torch 1d8+1d6[fire]
    character add Post toughness 4 resist fire 20
"""


@pytest.mark.parametrize(
    ("typed", "bonus"),
    [
        ("2d8+7", 13),
        ("1d4", 1),
        ("3d2+1", 1),
        ("2d3", 1),
        ("4d6kh3", 6),
        ("(2d6+3)*2", 14),
        ("(4d8+2)/2", 7),
        ("+12", 12),
        ("d20+7", 7),
        ("d20+7 +2d6", 11),
        ("10d10cs>=6", 5),
        ("club by Brute", 11),
        ("club +2 by Brute", 13),
        ("club +1d6 by Brute", 13),
        ("2d8+7 club by Brute", 13),
        ("ram by Brute", 9),
    ],
)
async def test_damage_is_converted(table, typed, bonus):
    await table.play(SETUP)
    assert (await table.play(f"attack {typed} vs Post total 1")).data["bonus"] == bonus


async def test_immunity_takes_only_the_converted_energy(table):
    await table.play(f"{SETUP.strip()}\ncharacter edit Post immune fire")
    assert (await table.play("attack torch by Brute vs Post total 1")).data["results"][0]["bonus"] == 3


def test_each_size_has_its_toughness():
    ruleset = ruleset_for("track", {"convert": "true20"})
    found = [toughness_in(ruleset, Sheet({"fort": 9, "size": steps})) for steps in SIZES]
    assert found == [-8, -4, -2, -1, 0, 2, 4, 6, 8]


async def test_toughness_is_shown_played_and_edited_as_converted(table):
    await table.play(SETUP)
    assert "Toughness 6 (Con +2, half natural +2, size +2)" in (await table.play("status Brute")).text
    assert (await table.play("attack +0 vs Brute total 11")).data["results"][0]["outcome"] == "hurt"
    assert "Toughness 6 → 7" in (await table.play("character edit Brute toughness +=1")).text


async def test_the_rule_changes_no_sheet(table):
    await table.play(SETUP + "campaign rule convert average")
    brute = await table.sheet("Brute")
    assert (brute["toughness"], brute["weapons"][0]["bonus"]) == (11, 16)


async def test_a_sheet_without_constitution_or_size_keeps_its_toughness(table):
    await table.play(SETUP + "character add Old fort 6 natural 5")
    assert (await table.sheet("Old"))["toughness"] == 11


async def test_an_ability_score_is_asked_about(table):
    await table.play(SETUP)
    assert "Or: /character add Bolt fort 5 con +3" in await table.refusal("character add Bolt fort 5 con 16")


async def test_averaged_dice_offer_the_rule_until_it_is_set(table):
    offer, attack = "/campaign rule convert true20", "attack 2d6 vs Post total 1"
    assert offer not in (await table.play(SETUP + attack)).text
    assert offer in (await table.play(f"campaign rule convert average\n{attack}")).text
    assert offer not in (await table.play(f"campaign system mm3e\n{attack}")).text
