"""The d20 options that change one attack."""

import pytest

CAST = """
    character add Wren toughness 5 defense 15 bab +3 level 6 cha +2 sneak attack 2d6
    character add Mark toughness 400 defense 20 dodge 3 fort +4
    weapon add Wren: longsword 1d8+2 hit +8
    weapon add Wren: dagger 1d4+2 hit +8
    weapon add Wren: scimitar 1d6+2 hit +8
    weapon add Wren: shortbow 1d6 hit +8
"""


@pytest.fixture(autouse=True)
async def cast(table):
    await table.play(CAST)


async def results(table, words):
    return (await table.play(f"attack {words} by Wren vs Mark", dice=[18] * 8)).data["results"]


@pytest.mark.parametrize(
    ("change", "words", "needs", "bonus"),
    [
        ("", "longsword", 12, 6),
        ("", "longsword sneak attack", 12, 13),
        ("", "longsword sneak attack 4d6", 12, 20),
        ("", "longsword flanking", 10, 13),
        ("", "longsword flanking sneak attack 1d6", 10, 10),
        ("condition add Mark: flat-footed", "longsword", 9, 13),
        ("condition add Mark: flat-footed", "shortbow", 9, 3),
        ("condition add Wren: invisible", "longsword", 7, 13),
        ("character edit Mark improved uncanny dodge", "longsword flanking", 12, 6),
        ("character edit Mark: plant", "longsword sneak attack 4d6", 12, 6),
        ("", "longsword sneak attack concealed", 12, 6),
        ("condition add Mark: blur", "longsword flanking", 10, 6),
        ("", "longsword smite evil", 12, 6),
        ("character edit Mark evil", "longsword smite evil", 10, 12),
        ("character edit Mark evil\ncharacter edit Wren cha -1", "longsword smite evil", 12, 12),
        ("", "longsword combat expertise 3", 15, 6),
        ("", "longsword improved cover", 20, 6),
        ("", "longsword nonlethal", 16, 6),
        ("", "1d8+2 sword nonlethal hit +8", 12, 6),
    ],
)
async def test_what_an_option_does_to_the_roll_and_the_damage(table, change, words, needs, bonus):
    await table.play(change or "status")
    [made] = await results(table, words)
    assert (made["needs"], made["bonus"]) == (needs, bonus)


async def test_a_sheets_sneak_attack_is_left_to_the_gm_only_where_it_is_not_played(table):
    assert "left to the GM" not in (await table.play("character edit Mark sneak attack 1d6")).text
    await table.play("campaign system mm3e")
    assert "counts only in" in (await table.play("character edit Mark sneak attack 1d6")).text


async def test_the_working_says_why_a_sneak_attack_counts_or_does_not(table):
    assert "Sneak attack adds 2d6" in (await table.play("attack dagger flanking by Wren vs Mark nat 18")).text
    await table.play("character edit Mark: ooze")
    assert "sneak attack (ooze)" in (await table.play("attack dagger sneak attack by Wren vs Mark nat 18")).text


@pytest.mark.parametrize(
    ("trait", "off_hand", "penalties"),
    [
        ("", "scimitar", [6, 10]),
        ("", "dagger", [4, 8]),
        ("two-weapon fighting", "scimitar", [4, 4]),
        ("two-weapon fighting", "dagger", [2, 2]),
    ],
)
async def test_two_weapons(table, trait, off_hand, penalties):
    await table.play(f"character edit Wren level 7 {trait}")
    assert [each["needs"] - 12 for each in await results(table, f"longsword and {off_hand} two weapons")] == penalties


async def test_a_stance_is_a_dodge_bonus_until_the_next_turn(table):
    await results(table, "longsword combat expertise 2 fighting defensively")
    assert (await table.sheet("Wren"))["now"]["close"] == 19
    await table.play("condition add Wren: flat-footed")
    assert (await table.sheet("Wren"))["now"]["close"] == 15


@pytest.mark.parametrize(
    ("change", "words", "dc"),
    [
        ("", "", 28),
        ("character edit Mark dr 4/-", "", 24),
        ("", "nonlethal", None),
        ("character edit Mark regeneration 2/fire", "", None),
    ],
)
async def test_a_coup_de_grace_calls_for_fortitude_unless_it_cannot_kill(table, change, words, dc):
    await table.play(f"condition add Mark: paralysed\n{change}".strip())
    [made] = await results(table, f"longsword coup de grace {words}")
    assert made["critical"] and "needs" not in made
    assert [each["dc"] for each in made["checks"]] == [dc] * bool(dc)


async def test_in_injury_a_coup_de_grace_is_one_step_worse(table):
    await table.play("campaign system injury\ncondition add Mark: asleep")
    [made] = (await table.play("attack 2 lethal coup de grace vs Mark rolled 19")).data["results"]
    assert (made["outcome"], made["checks"]) == ("hit", [])


@pytest.mark.parametrize(
    ("change", "words", "reason"),
    [
        ("", "longsword power attack 4", "bab"),
        ("", "shortbow combat expertise 1", "close attack"),
        ("", "shortbow total cover", "no line"),
        ("", "longsword two weapons", "two weapons"),
        ("", "longsword coup de grace", "helpless"),
        ("condition add Mark: asleep\ncharacter edit Mark undead", "longsword coup de grace", "criticals"),
        ("character edit Wren level none", "longsword smite evil", "level"),
    ],
)
async def test_what_the_rules_forbid_gets_its_reason(table, change, words, reason):
    await table.play(change or "status")
    assert reason in await table.refusal(f"attack {words} by Wren vs Mark")


async def test_the_odds_count_an_unasked_sneak_attack(table):
    await table.play("character edit Mark toughness 5\ncondition add Mark: flat-footed\ncharacter add Twin toughness 1")
    unasked = (await table.play("odds longsword by Wren vs Mark")).data["outcomes"]
    assert unasked == (await table.play("odds 1d8+2+2d6 sword hit +8 by Twin vs Mark")).data["outcomes"]
