"""Adjustments to a roll to hit, concealment, threats and defending."""

import pytest

ADJUSTED = {  # the damage bonus, and the die that is needed against Defense 18
    "glaive": (9, 11),
    "glaive +3 to hit": (9, 8),
    "glaive -3 attack": (9, 14),
    "glaive atk +3": (9, 8),
    "glaive hit +3": (9, 15),
    "glaive to hit +3": (9, 15),
    "glaive +3": (12, 11),
    "glaive +3d6 sneak attack": (20, 11),
    "glaive dmg +3 atk +1": (12, 10),
    "glaive +3 damage +1 attack": (12, 10),
    "glaive flanking": (9, 9),
    "glaive +2 flanking": (9, 9),
    "glaive charge": (9, 9),
    "glaive cover": (9, 15),
    "glaive power attack 5": (19, 16),
    "glaive charge flanking cover power attack 1": (11, 12),
    "attack +4 damage +1 stun": (1, 14),
    "2d4 +6 to hit stun": (5, 12),
    "1d20+6 2d4 sword": (5, 12),
    "glaive +3 to hit and damage": (12, 8),
}


async def test_each_number_goes_to_the_word_that_claims_it(either_arena, attack):
    found = {text: (await attack(f"{text} vs Dummy", "bonus", "needs", dice=[19]))[0] for text in ADJUSTED}
    assert found == ADJUSTED


async def test_the_die_that_is_needed_hits_and_one_less_misses(either_arena, attack):
    for text, die, outcome in [
        ("glaive flanking", 9, "none"),
        ("glaive flanking", 8, "miss"),
        ("glaive cover", 15, "none"),
        ("glaive cover", 14, "miss"),
        ("glaive +30 to hit", 1, "miss"),
        ("glaive -30 to hit", 20, "none"),
    ]:
        assert await attack(f"{text} vs Dummy", "outcome", dice=[die]) == [outcome], (text, die)


async def test_concealment_spoils_one_hit_in_five(either_arena, attack):
    assert await attack("glaive concealed vs Dummy", "outcome", "needs", dice=[19, 20]) == [("miss", 11)]
    assert await attack("glaive concealed vs Dummy", "outcome", dice=[19, 21]) == ["none"]


@pytest.mark.parametrize(("line", "needs"), [("attack glaive charge vs Dummy", 6), ("action Paladin: defend", 12)])
async def test_a_stance_lasts_until_its_own_next_turn(either_arena, attack, line, needs):
    await either_arena.play(f"initiative start Paladin 20, Yeti 10\n{line}\nnext")
    assert await attack("claw vs Paladin", "needs", dice=[1]) == [needs]
    await either_arena.play("next")
    assert await attack("claw vs Paladin", "needs", dice=[1]) == [8]


async def test_a_threat_is_only_noted_while_the_option_is_off(either_arena, attack):
    reply = await either_arena.play("attack 2d4 scimitar 18-20 hit +5 vs Dummy", dice=[18, 20])
    assert "threat" in reply.text.lower()
    assert reply.data["results"][0]["bonus"] == 5
    assert await attack("glaive vs Dummy", "bonus", dice=[20, 20]) == [9]


async def test_a_second_roll_that_hits_makes_a_threat_critical(arena, attack):
    await arena.play("campaign rule threats on\nweapon add Paladin: scimitar 2d4 18-20 hit +5")
    for text, dice, critical in [
        ("", [18, 13], True),
        ("", [18, 12], False),
        ("", [17, 20], False),
        ("flanking", [18, 11], True),
        ("-9 to hit", [19, 20], False),
        ("-9 to hit", [20, 20], True),
        ("hit 18+5 confirm 13", [1], True),
        ("hit 18+5 confirm 12", [20], False),
    ]:
        assert await attack(f"scimitar {text} vs Dummy", "bonus", dice=dice) == [5 + 5 * critical], (text, dice)
    assert await attack("glaive vs Dummy", "bonus", dice=[20, 11]) == [14]
    assert await attack("glaive vs Dummy", "bonus", dice=[19, 20]) == [9]


async def test_a_saved_weapon_keeps_attack_and_damage_apart(arena, attack):
    for text in ("+6 attack, +2 damage", "damage +2 atk +6", "+2 dmg +6 to hit", "hit +6 damage +2"):
        await arena.play(f"weapon add Yeti: club {text}")
        assert await attack("club vs Dummy", "bonus", "needs") == [(2, 12)], text
