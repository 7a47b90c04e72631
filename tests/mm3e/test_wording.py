"""Powers as a character sheet words them."""

import pytest


@pytest.mark.parametrize(
    ("power", "needs", "dc", "checks"),
    [
        ("Ranged Multiattack Damage 7 hit +9", 5, 27, []),
        ("Ranged Multiattack Damage 7", None, 22, []),
        ("Unarmed +7, DC 21", 9, 21, []),
        ("+7 damage 13", 9, 28, []),
        ("+12 affliction 8 fort", 4, 18, [("fort", 18)]),
        ("Cone Area Damage 12", None, 21, [("dodge", 22)]),
        ("Cloud Area Affliction 11, resisted by Fortitude", None, 15, [("dodge", 21), ("fort", 15)]),
        ("Affliction 7 (Resisted by Will; Dazed, Compelled, Controlled)", None, 17, [("will", 17)]),
        ("Affliction, Will DC 16", None, 16, [("will", 16)]),
    ],
)
async def test_a_power_plays_the_same_typed_or_saved(fight, power, needs, dc, checks):
    await fight.play(f"weapon add Ace: trick: {power}")
    for line in (power, "trick by Ace"):
        result = await fight.attack(f"{line} vs Slab", 19, 19)
        assert (result.get("needs"), result["dc"]) == (needs, dc)
        assert [(each["stat"], each["dc"]) for each in result["checks"]] == checks


@pytest.mark.parametrize(
    ("power", "named"),
    [
        ("Healing 6", "Healing"),
        ("Move Object 6", "Move Object"),
        ("Mental Blast 6", "I do not play"),
        ("Damage 6 linked Snare 6", "“Snare” is"),
        ("Luck Control 3", "Luck Control"),
        ("Insubstantial 4", "Insubstantial"),
        ("Homing Damage 6", "Homing"),
        ("Progressive Affliction 6 will", "Progressive"),
        ("affliction 6", "will"),
        ("weaken 6", "which stat"),
        ("6 flanking hit +2", "flanking"),
        ("6 area hit +2", "no roll to hit"),
        ("6 perception hit +2", "no roll to hit"),
    ],
)
async def test_what_cannot_be_played_is_refused_by_name(fight, power, named):
    assert named.lower() in (await fight.refusal(f"attack {power} vs Slab")).lower()


async def test_a_power_that_cannot_be_played_cannot_be_saved_but_its_word_can_be_a_name(fight):
    assert "Homing" in await fight.refusal("weapon add Ace: dart: Homing Damage 6")
    assert (await fight.attack('"homing pigeon" 6 vs Slab'))["dc"] == 21
