"""Where two rules meet."""

import pytest

from tests.support.table import GM, OWNER

HULK = "character add Hulk str 12 fgt 8 toughness 12 dodge 6 parry 8 will 5 hero 1"
GRAB = "attack Hulk grabs Ace autohit rolled 12"


async def test_a_natural_20_does_not_win_a_contest_with_the_lower_total(fight):
    await fight.play(f"{HULK}\ncharacter edit Ace athletics 6")
    assert (await fight.attack("Hulk trips Ace autohit rolled 15/20"))["outcome"] == "affected"  # 27 against 26


@pytest.mark.parametrize(("skills", "bonus"), [("", 1), ("acrobatics 4", 4), ("jack-of-all-trades", 6)])
async def test_acrobatics_counts_in_a_maneuver_only_for_the_trained(fight, skills, bonus):
    await fight.play(f"{HULK}\ncharacter edit Ace str 1 agl 6 awe 1 {skills}")
    assert (await fight.attack("Hulk trips Ace autohit rolled 1/15"))["total"] == 15 + bonus
    assert (await fight.attack("agile feint by Hulk vs Ace rolled 1/15"))["total"] == 15 + bonus
    await fight.play(GRAB)
    assert f"= {10 + bonus} vs DC 22" in (await fight.play("action Ace: escape rolled 10")).text


@pytest.mark.parametrize("line", ["action Ace: escape Hulk rolled 20", "action Hulk: release Ace"])
async def test_a_grab_that_was_given_by_hand_ends_as_any_other(fight, line):
    await fight.play(f"{HULK}\ncharacter edit Ace athletics 9\ncondition add Ace: grabbed\ncondition add Hulk: holding")
    await fight.play(line)
    assert await fight.conditions("Ace") == await fight.conditions("Hulk") == set()


@pytest.mark.parametrize(
    "line", ["attack affliction 8 will vs Hulk rolled 5", "condition add Hulk: stunned", "mark Hulk incapacitated"]
)
async def test_a_reply_tells_of_the_hold_that_it_ends(fight, line):
    await fight.play(f"{HULK}\n{GRAB}")
    text = (await fight.play(line)).text
    assert "Ace is no longer grabbed." in text
    assert "also: holding" not in text


async def test_a_reroll_says_that_it_brings_back_no_hold(fight):
    await fight.play(f"{HULK}\n{GRAB}\nattack affliction 8 will vs Hulk rolled 5")
    assert "Hulk is no longer holding." in (await fight.play("reroll Hulk rolled 9")).text


async def test_multiattack_adds_nothing_to_a_maneuver(fight):
    await fight.play("weapon add Slab: darts: Ranged Multiattack Damage 6 hit +12")
    assert (await fight.attack("darts grab by Slab vs Ace nat 19 rolled 20"))["dc"] == 16
    assert "Multiattack adds" not in (await fight.play("attack darts disarm by Slab vs Ace nat 19")).text


async def test_a_hidden_slammers_recoil_keeps_its_rank_secret(fight):
    await fight.play(f"campaign gm me\n{HULK} hidden", GM, manager=True)
    reply = await fight.play("attack 9 slam attack hit +30 by Hulk vs Ace", GM, dice=(10, 10, 10))
    assert "rank 5" in reply.text
    assert "rank" not in reply.announcement.text


@pytest.mark.parametrize(
    ("line", "remark"),
    [
        ("attack Ace grabs Slab autohit", "Ace has no Str on its sheet, so it counts as +0."),
        ("attack Ace disarms Slab autohit", "Ace and Slab have no Str on their sheets"),
        ("action Ace: feint Slab", "Ace has no Deception on its sheet"),
        ("check Slab: stealth +14", "Slab has no Stealth on its sheet, so the +14 in the line is the whole bonus."),
    ],
)
async def test_a_missing_stat_is_told(fight, line, remark):
    assert remark in (await fight.play(line)).text


@pytest.mark.parametrize("line", ["attack 6 grab by Ace vs Slab autohit", "action Ace: feint Slab own bonus +5"])
async def test_a_stat_that_the_line_replaces_is_not_missed(fight, line):
    assert "Ace has no" not in (await fight.play(line)).text


async def test_a_rank_has_no_sign(fight):
    await fight.play("character edit Ace evasion 2 luck 1")
    assert "Evasion 2 · Luck 1" in (await fight.play("status Ace")).text


async def test_any_cast_is_told_that_there_are_no_spells(fight):
    assert "has no spells" in await fight.refusal("cast blah blah 33 xx")


async def saves_wait(fight):
    await fight.play(f"campaign gm me\ncampaign rule saves player\n{HULK}", GM, manager=True)
    await fight.play(f"character edit Ace owner {OWNER}", GM)


async def test_a_players_die_in_a_waiting_contest_is_their_own(fight):
    await saves_wait(fight)
    await fight.play("attack Hulk trips Ace autohit", GM)
    assert "Hulk is not yours" in await fight.refusal("save rolled 1/20", OWNER)
    text = (await fight.play("save rolled 3", OWNER, dice=[18])).text
    assert "Hulk rolls: d20 (18)" in text
    assert "Ace rolls: d20 (3, entered" in text


async def test_a_waiting_secondary_effect_is_no_poison(fight):
    await saves_wait(fight)
    await fight.play("initiative start Hulk 20, Ace 10\nattack 5 secondary effect by Hulk vs Ace rolled 20", GM)
    assert "Ace is struck again." in (await fight.play("next\nnext\nnext", GM)).text


@pytest.mark.parametrize(
    ("purpose", "dc"), [("+1 speed", 21), ("+1 rank of speed", 21), ("+1 rank on speed punch", 22)]
)
async def test_effort_for_speed_adds_no_damage(fight, purpose, dc):
    await fight.play(f'weapon add Ace: "speed punch" 6\nexert Ace {purpose}')
    assert (await fight.attack("speed punch by Ace vs Slab"))["dc"] == dc


async def test_with_two_holders_an_escape_asks_from_which(fight):
    await fight.play(f"{HULK}\n{GRAB}\ncharacter add Brute toughness 9 str 12\n{GRAB.replace('Hulk', 'Brute')}")
    text = await fight.refusal("action Ace: escape")
    assert "Hulk" in text
    assert "Brute" in text


@pytest.mark.parametrize("die", [1, 12])
@pytest.mark.parametrize("who", ["", "Ace", "Hulk"])
async def test_a_rest_ends_any_hold(fight, who, die):
    reply = await fight.play(f"{HULK}\nattack Hulk grabs Ace autohit rolled {die}\nrest {who} 1 minute")
    assert await fight.conditions("Ace") == await fight.conditions("Hulk") == set()
    assert "still" not in reply.text


async def test_healing_does_not_claim_to_lift_an_affliction(fight):
    await fight.play("attack affliction 8 will vs Ace rolled 10")
    assert "no damage to heal. An Affliction is lifted by /save." in await fight.refusal("heal Ace healing 30")


@pytest.mark.parametrize("purpose", ["+1 strength", "str", "+1 strength for club"])
async def test_extra_effort_for_strength_raises_only_what_rests_on_it(fight, purpose):
    await fight.play(f"{HULK}\nweapon add Hulk: ray: Ranged Damage 8\nweapon add Hulk: club: strength-based damage 2")
    await fight.play(f"exert Hulk {purpose}")
    ranks = [(await fight.attack(f"{each} autohit by Hulk vs Slab"))["bonus"] for each in ("ray", "club", "unarmed")]
    assert ranks == [8, 15, 13]


async def test_a_construct_makes_no_fortitude_check(fight):
    assert (await fight.attack("affliction 30 fort vs Robot"))["outcome"] == "resisted"


async def test_editing_a_weapon_is_explained_in_the_systems_own_terms(fight):
    text = await fight.refusal("weapon edit Ace")
    assert "/weapon add with the same name replaces a weapon" in text
    assert "longsword" not in await fight.refusal("weapon edit")
