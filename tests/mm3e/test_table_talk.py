"""Lines as the book prints them and as a table types them, and the powers that are rolled against a figure."""

import pytest

from tests.support.table import GM, OWNER


async def tapped(fight, line):
    """The line, or else the first choice that its refusal gives."""
    reply = await fight.send(line)
    return reply if reply.status == "ok" else await fight.play(reply.data["choices"][0])


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("PL9 Tou 6 • Dodge 5", "pl 9 toughness 6 dodge 5"),
        ("fort 2 impervious toughness 11", "fort 2 toughness 11 impervious 11"),
        ("STR 4, STA -, Fortitude Immune, Toughness 9, Will —", "str 4 toughness 9 immune fortitude, immune will"),
        ("Toughness 7/3* | Will 2", "toughness 7 defensive roll 4 will 2"),
        ("toughness 7 (3 without Defensive Roll)", "toughness 7 defensive roll 4"),
        ("toughness 11 impervious, will 2", "toughness 11 impervious 11 will 2"),
        (
            "tou 3 Powers: Flight 4 (30 MPH), Immunity 7 (Heat, Poison, Acid Damage)",
            'toughness 3 flight 4 "immunity" 7 immune poison, immune acid',
        ),
    ],
)
async def test_a_sheet_as_it_is_printed(fight, printed, plain):
    await tapped(fight, f"character add Moth {printed}")
    await fight.play(f"character add Wren {plain}")
    assert await fight.sheet("Moth") | {"name": "Wren"} == await fight.sheet("Wren")


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("Ranged Damage 7, Accurate 2, hit +9", "ranged damage 7 hit +9"),
        ("Ranged Damage 7, Indirect 2, Subtle • 17 points", "ranged damage 7"),
        ("Damage 7, Area (Cone)", "area damage 7"),
        ("60-foot Burst Area 2 Damage 7", "area damage 7"),
        ("Damage 7 +9 to hit, Crit. 18-20", "damage 7 hit +9 crit 18-20"),
        ("Affliction 6 (Will; 1st: Dazed, 2nd: Prone), Limited Degree", "affliction 6 will dazed/prone"),
        ("Mental Blast 7", '"Mental Blast" perception damage 7 resisted by will'),
        ("Sleep 5", '"Sleep" ranged affliction 5 fort fatigued/exhausted/asleep'),
        ("Perception Move Object 7, Damaging", '"Move Object" perception damage 7'),
    ],
)
async def test_a_power_as_it_is_printed(fight, printed, plain):
    first = await tapped(fight, f"weapon add Ace: trick: {printed}")
    assert (await fight.play(f"undo\nweapon add Ace: trick: {plain}")).text == first.text


async def test_a_name_in_quotes_is_kept_in_a_choice(fight):
    assert "Snare 4" in (await tapped(fight, 'weapon add Ace: "Snare 4" damage 3, Homing')).text


@pytest.mark.parametrize(
    ("line", "choice"),
    [
        ("weapon add Ace: dart: Damage 5, Homing 2, Limited to Metal, Tiring", "/weapon add Ace: dart: Damage 5"),
        ("weapon add Ace: wings: Flight 5", "/character edit Ace: Flight 5"),
        ("give Ace a hero point", "/character edit Ace hero +=1"),
        ("mark Ace -2 toughness", "/mark Ace 2 bruised"),
        ("save Ace vs damage 9", "/attack 9 damage vs Ace"),
        ("save Ace will vs affliction 9", "/attack affliction 9 will vs Ace"),
        ("action Ace aids Slab", "/action Ace: aid another Slab vs Imp"),
        ("Ace defends", "/action Ace defends"),
        ("trip Slab by Ace", "/action trip Slab by Ace"),
        ("action Ace feints Slab using acrobatics", "/action Ace agile feint Slab"),
        ("mark bruise on Ace", "/mark Ace bruise"),
        ("attack grab by Ace vs Slab +8", "/attack hit +8, grab by Ace vs Slab"),
        ("check Ace intimidation +7 to demoralize Slab", "/action Ace: demoralize Slab own bonus +7"),
        ("check Ace acrobatics to feint Slab", "/action Ace: agile feint Slab"),
        ("rest Ace", "/rest Ace 1 minute"),
    ],
)
async def test_one_tap_mends_it(fight, line, choice):
    await fight.play("character add Imp toughness 1 hero 1")
    assert (await fight.send(line)).data["choices"][0] == choice


async def test_extra_effort_gives_what_it_is_for(fight):
    await fight.play("character edit Ace hero 1\nexert Ace for +1 rank")
    assert (await fight.attack("5 by Ace vs Slab"))["dc"] == 21
    assert (await fight.attack("5 extra effort by Ace vs Slab"))["dc"] == 21
    await fight.play("next\nheal Ace\nexert Ace +2 on a check, with a hero point")
    assert [(await fight.check("Ace stealth rolled 10"))["total"] for _ in range(2)] == [15, 13]
    await fight.play("next")
    assert "fatigued" not in await fight.conditions("Ace")
    assert "hero +=1" in await fight.refusal("action Ace hint")


async def test_a_point_to_recover_is_not_the_recover_action(fight):
    await fight.play("character edit Ace hero 1\nmark Ace bruised\ncondition add Ace stunned")
    await fight.play("action Ace spends a hero point to recover")
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == (set(), -1)


async def test_a_reroll_is_of_the_roll_that_it_names(fight):
    await fight.play("character edit Ace hero 1\ncheck Ace will 40")
    assert "not of toughness" in await fight.refusal("reroll Ace toughness")
    await fight.play("reroll Ace's will save")


async def test_a_dc_may_follow_vs_and_a_count_its_damage(fight):
    await fight.play("mark Ace bruise x3")
    result = await fight.check("Ace toughness vs DC 18 rolled 10")
    assert (result["dc"], result["total"]) == (18, 14)


async def test_a_maneuver_may_name_its_own_skill_and_no_other(fight):
    await fight.play("action Ace feints Slab with deception")
    assert "stealth" in await fight.refusal("action Ace feints Slab with stealth")


async def test_a_whole_bonus_takes_the_place_of_the_sheets(fight):
    await fight.play("character edit Ace str 4\ncharacter edit Slab awe 3")
    reply = await tapped(fight, "check Ace technology +11 dc 20 +2 rolled 10")
    assert reply.data["results"][0]["total"] == 23
    reply = await tapped(fight, "check Ace stealth rolled 10/10 vs Slab perception +9")
    assert [each["total"] for each in reply.data["results"]] == [13, 19]


@pytest.mark.parametrize("words", ["remove prone", "no longer prone", "prone removed"])
async def test_a_condition_is_lifted_by_the_line_that_would_give_it(fight, words):
    await fight.play(f"condition Ace prone, hindered\ncondition Ace {words}")
    assert await fight.conditions("Ace") == {"hindered"}


async def test_effort_for_one_power_is_paid_for_before_it_tires(fight):
    await fight.play(
        "weapon add Ace: gust 6\nweapon add Ace: jab 6\ncharacter edit Ace hero 1\nexert Ace +1 rank on gust"
    )
    assert [(await fight.attack(f"{each} by Ace vs Slab"))["dc"] for each in ("gust", "jab")] == [22, 21]
    await tapped(fight, "Ace spends a hero point to shake off the fatigue")
    await fight.play("next")
    assert await fight.conditions("Ace") == set()
    assert "gust" in (await fight.play("recap")).text


@pytest.mark.parametrize(("words", "outcome"), [("+9", "affected"), ("deception +7", "resisted"), ("+2", "affected")])
async def test_a_maneuver_takes_a_bonus_that_is_not_on_the_sheet(fight, words, outcome):
    await fight.play("character edit Ace pre 7\ncharacter edit Slab insight 8")
    choice = (await fight.send(f"action Ace feints Slab {words}")).data["choices"][0]
    assert (await fight.play(f"{choice} rolled 10/10")).data["results"][0]["outcome"] == outcome


async def test_with_no_owners_those_with_points_are_offered_as_the_heroes(fight):
    await fight.play("character edit Ace add 1 hero point")
    assert (await fight.send("check all heroes stealth")).data["choices"] == ["/check Ace stealth"]


async def test_a_bare_save_offers_the_check_against_an_affliction(fight):
    await fight.play("attack affliction 4 will vs Ace rolled 5")
    assert (await fight.send("save Ace")).data["choices"] == ["/save Ace: will"]


@pytest.mark.parametrize("lines", ["condition Slab surprised\n{}", "{}\ncondition Slab surprised"])
async def test_surprise_lasts_for_the_first_round(fight, lines):
    await fight.play(lines.format("initiative start Ace 20, Slab 10") + "\nnext")
    await fight.play("next")
    assert "surprised" not in await fight.conditions("Slab")


async def test_extra_effort_is_paid_for_as_the_fight_ends(fight):
    await fight.play("initiative start Ace 20, Slab 10\nexert Ace\ninitiative end")
    assert await fight.conditions("Ace") == {"fatigued"}


async def test_a_second_effort_in_a_turn_is_noted(fight):
    assert ["once a turn" in (await fight.play("exert Ace")).text for _ in range(2)] == [False, True]


async def test_a_strength_based_power_shows_its_whole_rank(fight):
    reply = await fight.play("character edit Ace str 6\nweapon add Ace: maul: strength-based damage 3")
    assert "rank 9 in all" in reply.text


async def test_a_weaken_of_a_power_is_left_to_the_gm(fight):
    assert "left to the GM" in (await fight.play("attack weaken abilities 5 will vs Ace")).text


async def test_a_hidden_foes_powers_are_not_told_to_one_who_counters(fight):
    await fight.play(
        "campaign gm me\nweapon add Slab: Doom Ray: damage 37\ncharacter edit Slab hidden", GM, manager=True
    )
    await fight.play(f"character edit Ace owner <@{OWNER}>", GM)
    told = [await fight.refusal(f"action Ace counter Slab{words} rank 5", OWNER) for words in ("", "'s ray")]
    assert not any("Doom" in each or "37" in each for each in told)


async def test_a_waiting_smash_survives_export_and_import(fight):
    await fight.play(
        f"campaign gm me\ncharacter edit Ace owner <@{OWNER}>\ncampaign rule saves player", GM, manager=True
    )
    await fight.play("attack Slab smash autohit vs Ace object toughness 4", GM)
    file = (await fight.play("export", GM)).file
    await fight.play("campaign new Copy", GM, manager=True)
    await fight.play("import", GM, manager=True, file=file.content)
    assert (await fight.play("save Ace rolled 9", GM)).data["results"][0]["checks"][0]["total"] == 13


async def test_a_holder_lets_go(fight):
    await fight.play("action grab by Slab vs Ace nat 20 rolled 1\naction Slab lets go")
    assert await fight.conditions("Ace") == await fight.conditions("Slab") == set()


async def test_each_of_a_team_uses_its_own_power(fight):
    await fight.play("character add Imp toughness 1 str 6\nweapon add Imp: maul: strength-based damage 3")
    reply = await fight.play("weapon add Ace: ray 7\nattack team attack ray by Ace and maul by Imp vs Slab")
    assert reply.data["results"][0]["dc"] == 15 + 9 + 2
    assert (await fight.play("attack Ace and Imp team attack Slab")).data["line"] == reply.data["line"]


@pytest.mark.parametrize(("face", "outcome"), [(6, "affected"), (8, "resisted")])
async def test_a_counter_is_rank_against_rank(fight, face, outcome):
    await fight.play("character edit Ace hero 1\nweapon add Ace: gust 6 hit +3\nweapon add Slab: Fire Jet: damage 9")
    reply = await fight.play(f"action Ace spends a hero point to counter Slab's Fire Jet with gust rolled 10/{face}")
    assert (reply.data["results"][0]["outcome"], (await fight.sheet("Ace"))["traits"].get("hero", 0)) == (outcome, 0)


async def test_nullify_meets_the_higher_of_rank_and_will_or_lifts_an_affliction(fight):
    for rank, outcome in ((2, "affected"), (9, "resisted")):
        assert (await fight.attack(f"Slab nullify 8 autohit vs Ace effect rank {rank} rolled 10/10"))[
            "outcome"
        ] == outcome
    await fight.play("attack affliction 3 fort dazed/stunned vs Ace rolled 1")
    await fight.play("attack Slab nullify 4 autohit vs Ace's stunned rolled 10/10")
    assert await fight.conditions("Ace") == set()


@pytest.mark.parametrize(("face", "told"), [(17, "dented"), (12, "broken"), (7, "destroyed")])
async def test_a_smashed_object_resists_the_damage(fight, face, told):
    await fight.play("character edit Ace str 5\nweapon add Ace: maul: strength-based damage 3 hit +30")
    reply = await fight.play(f"attack maul smash by Ace vs Slab's shield object toughness 5 nat 9 rolled {face}")
    assert f"its object is {told}" in reply.text


async def test_a_saved_healing_power_heals(fight):
    await fight.play("weapon add Slab: Mend: Healing 7\nmark Ace 3 bruised\nattack Mend by Slab on Ace rolled 8")
    assert await fight.penalty("Ace") == -1
    await fight.play("heal Ace by Slab rolled 3")
    assert await fight.penalty("Ace") == 0


async def test_improved_critical_on_a_sheet_counts_for_its_attack(fight):
    await fight.play("weapon add Ace: jab 4 hit +9")
    await tapped(fight, "character edit Ace Advantages: Improved Critical 2 (Jab)")
    assert [(await fight.attack(f"jab by Ace vs Slab nat {face}"))["dc"] for face in (17, 18)] == [19, 24]
