"""Each condition's numbers. Ace has Toughness 7, Dodge 7 and Parry 13."""

import pytest

WHOLE, HALVED, LOST = (23, 17), (17, 14), (10, 10)
SHOWN = ["dazed", "hindered", "immobile", "fatigued", "compelled", "controlled", "transformed", "unaware", "staggered"]


@pytest.mark.parametrize(
    ("conditions", "defenses", "checks", "attack"),
    [
        (" ".join(SHOWN), WHOLE, 0, 0),
        ("stunned", WHOLE, 0, None),
        ("impaired", WHOLE, -2, -2),
        ("disabled", WHOLE, -5, -5),
        ("vulnerable", HALVED, 0, 0),
        ("defenseless", LOST, 0, 0),
        ("asleep", LOST, 0, None),
        ("incapacitated", LOST, 0, None),
        ("blind", HALVED, 0, -5),
        ("bound", LOST, -2, -2),
        ("entranced", WHOLE, 0, None),
        ("exhausted", WHOLE, -2, -2),
        ("paralyzed", LOST, 0, None),
        ("restrained", HALVED, 0, 0),
        ("surprised", HALVED, 0, None),
        # The worse supersedes the milder, and one that comes twice counts once.
        ("impaired disabled", WHOLE, -5, -5),
        ("exhausted disabled", WHOLE, -5, -5),
        ("vulnerable defenseless", LOST, 0, 0),
        ("exhausted impaired bound", LOST, -2, -2),
        ("restrained vulnerable blind", HALVED, 0, -5),
        # These belong to the d20 systems.
        ("helpless shaken flat-footed", WHOLE, 0, 0),
    ],
)
async def test_what_a_condition_changes(fight, conditions, defenses, checks, attack):
    """An `attack` of None cannot act."""
    await fight.play("character edit Ace defensive roll 3")
    await fight.play("\n".join(f"condition add Ace: {name}" for name in conditions.split()))
    assert await fight.conditions("Ace") == set(conditions.split())
    assert await fight.now("Ace") == ((7 if defenses == WHOLE else 4) + checks, *defenses)
    for stat, rank in (("will", 6), ("stealth", 3), ("dodge", defenses[1] - 10)):
        assert (await fight.check(f"Ace: {stat} rolled 10"))["total"] == 10 + rank + checks
    line = "3 hit +0 by Ace vs Slab"
    if attack is None:
        assert f"Ace is {conditions}" in await fight.refusal(f"attack {line}")
    else:
        assert (await fight.attack(line))["needs"] == 16 - attack


@pytest.mark.parametrize(("dodge", "defense"), [(0, 10), (1, 11), (2, 11), (3, 12)])
async def test_a_halved_defense_rounds_up(fight, dodge, defense):
    await fight.play(f"character edit Ace dodge {dodge}\ncondition add Ace: vulnerable")
    assert (await fight.now("Ace"))[2] == defense


async def test_impairment_counts_on_the_toughness_save(fight):
    await fight.play("condition add Ace: impaired")
    assert (await fight.attack("1 vs Ace rolled 10"))["total"] == 15


@pytest.mark.parametrize(("prone", "close", "ranged"), [("Ace", 21, 14), ("Slab", 11, 19)])
async def test_prone(fight, prone, close, ranged):
    await fight.play(f"condition add {prone}: prone")
    needs = [(await fight.attack(f"3 {reach} hit +0 by Ace vs Slab"))["needs"] for reach in ("close", "ranged")]
    assert needs == [close, ranged]


async def test_the_stunned_are_no_easier_to_hit_and_lose_their_turn(fight):
    await fight.play("condition add Slab: stunned\ninitiative start Ace 20, Slab 10")
    assert (await fight.attack("3 hit +0 vs Slab"))["needs"] == 16
    assert "Round 2: Ace" in (await fight.play("next")).text


@pytest.mark.parametrize(
    ("milder", "worse"),
    [
        ("dazed", "stunned"),
        ("impaired", "disabled"),
        ("vulnerable", "defenseless"),
        ("hindered", "immobile"),
        ("fatigued", "exhausted"),
        ("compelled", "controlled"),
    ],
)
async def test_a_superseded_condition_is_not_explained_until_the_worse_one_goes(fight, milder, worse):
    text = (await fight.play(f"condition add Ace: {milder}\ncondition add Ace: {worse}\nstatus Ace")).text
    assert (f"{milder.title()}:" in text, f"{worse.title()}:" in text) == (False, True)
    assert f"{milder.title()}:" in (await fight.play(f"condition remove Ace: {worse}\nstatus Ace")).text
