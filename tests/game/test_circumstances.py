"""What a d20 table says of one attack or one spell, beyond the manual's own spellings."""

import pytest


@pytest.fixture
async def fight(table):
    await table.play("""
        character add Ivo toughness 40 defense 17 dodge 3 saves +4/+2/+5 level 6 wis 16 bab 4
        character add Tess toughness 40 defense 15 dodge 2 listen 3
        character add Troll
        weapon add Tess: rapier 1d6 hit +5 range 5
    """)
    return table


async def offers(table, line):
    reply = await table.send(line)
    assert reply.status == "refused"
    return reply.data["choices"]


@pytest.mark.parametrize(
    ("words", "needs"),
    [("", 12), ("flat-footed", 9), ("target is prone", 8), ("while prone", 16), ("while invisible", 7), ("pa 2", 14)],
)
async def test_a_circumstance_counts_for_one_attack_and_is_not_kept(fight, words, needs):
    reply = await fight.play(f"attack rapier by Tess vs Ivo {words}", dice=[1])
    assert reply.data["results"][0]["needs"] == needs
    assert not (await fight.sheet("Ivo"))["conditions"]


async def test_a_circumstance_that_is_set_already_counts_once(fight):
    await fight.play("condition add Tess: prone\ncondition add Ivo: prone")
    reply = await fight.play("attack rapier by Tess vs Ivo while prone, prone target", dice=[1])
    assert reply.data["results"][0]["needs"] == 12


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("attack rapier by Tess vs flat-footed Ivo", "/attack rapier by Tess vs Ivo, flat-footed target"),
        ("attack rapier by Tess vs Ivo, Ivo has cover", "/attack rapier by Tess vs Ivo, cover"),
        ("attack rapier by Tess vs Ivo as he flees north", "/attack rapier by Tess vs Ivo # as he flees north"),
        ("attack rapier by Tess vs Ivo with true strike", "/attack rapier by Tess vs Ivo # with true strike"),
        ("attack claws by Troll vs Ivo", "/attack claw x2 by Troll vs Ivo"),
        ("cast bless Tess by Ivo", "/cast bless on Tess by Ivo"),
        ("attack rapier by Tess vs Ivo, nonlethal, -4 to hit", "/attack rapier nonlethal by Tess vs Ivo"),
        ("character Tess hide +9", "/character edit Tess hide +9"),
        ("heal Tess potion of cure light wounds", "/heal Tess 1d8+1"),
        ("cast sleep by Ivo on Tess will dc 14", "/attack will 14 or asleep by Ivo vs Tess"),
        ("character add Pip small rogue 4 toughness 2", '/character add "Pip" small rogue 4 toughness 2'),
        ("damage Tess 3 str", "/condition add Tess: 3 str damage"),
        ("Tess is prone", "/condition add Tess is prone"),
    ],
)
async def test_a_line_that_is_nearly_right_is_one_tap_away(fight, line, offer):
    assert offer in await offers(fight, line)


async def test_an_offer_that_only_leads_to_another_command_is_not_shown(fight):
    assert await offers(fight, "Ivo casts bless on Tess") == ["/cast Ivo casts bless on Tess"]


async def test_a_line_whose_every_meaning_is_refused_says_why(fight):
    assert "needs Tess's level" in await fight.refusal("attack rapier by Tess vs Ivo smite +2 hit +5 damage")


async def test_a_bonus_after_touch_is_to_hit_even_behind_the_target(fight):
    reply = await fight.play("attack 3d6 fire ray vs Ivo ranged touch +4", dice=[1])
    assert "hit +4" in reply.data["line"]


async def test_a_spell_takes_the_dice_and_the_duration_that_the_line_gives(fight):
    reply = await fight.play("cast fireball 2d6 fire by Ivo on Tess, reflex 30 half rolled 1/20")
    assert reply.data["results"][0]["bonus"] == 7
    reply = await fight.play("cast haste by Ivo on Tess for 2 rounds")
    assert "2 rounds" in reply.text
    assert "is no part of fireball" in await fight.refusal("cast fireball by Ivo on Tess will 15")
    assert "no dice in haste" in await fight.refusal("cast haste 1d4 by Ivo on Tess")


async def test_three_saves_are_given_in_a_stat_blocks_order(fight):
    stats = (await fight.sheet("Ivo"))["stats"]
    assert (stats["fort"], stats["ref"], stats["will"]) == (4, 2, 5)


async def test_a_group_can_leave_some_out(fight):
    reply = await fight.play("attack 1d6 stun vs everyone except Troll and Ivo")
    assert [each["target"] for each in reply.data["results"]] == ["Tess"]
    assert "left out too" in await fight.refusal('attack 1d6 stun vs everyone but Troll, "Ivo"')


async def test_the_fallen_of_a_group_make_saves_and_no_skill_checks(fight):
    await fight.play("mark Troll unconscious")
    assert "Troll" not in (await fight.play("check everyone: listen 10")).text
    assert "Troll" in (await fight.play("check everyone: fort 10")).text


async def test_a_stance_ends_with_the_fight(fight):
    await fight.play("initiative start Tess 20, Ivo 10\nattack rapier charge by Tess vs Ivo")
    assert (await fight.sheet("Tess"))["conditions"]
    await fight.play("initiative end")
    assert not (await fight.sheet("Tess"))["conditions"]


@pytest.mark.parametrize(
    ("words", "needs"),
    [("at 60 ft", 12), ("at 61 ft", 14), ("600 feet away", 30), ("point blank", 11), ("firing into melee", 16)],
)
async def test_range_counts_in_the_weapons_own_increments(fight, words, needs):
    await fight.play("weapon add Tess: shortbow 1d6 hit +5 range 60")
    reply = await fight.play(f"attack shortbow by Tess vs Ivo {words}", dice=[1])
    assert reply.data["results"][0]["needs"] == needs


async def test_a_distance_needs_an_increment_and_is_within_ten_of_them(fight):
    assert "out of range" in await fight.refusal("attack rapier by Tess vs Ivo at 51 ft")
    assert '/attack 1d6 "sling", hit +2, -2 to hit vs Ivo' in await offers(
        fight, "attack 1d6 sling hit +2 vs Ivo at 90 ft"
    )


async def test_a_range_increment_is_shown_and_survives_a_spreadsheet(fight):
    sheets = (await fight.play("export csv")).file.content
    await fight.play("character remove Tess")
    await fight.play("import skip", file=sheets)
    assert "range 5 ft" in (await fight.play("status Tess")).text


async def test_precise_shot_on_the_sheet_spares_the_penalty_for_melee(fight):
    await fight.play("character edit Tess: precise shot")
    reply = await fight.play("attack 1d6 shortbow hit +5 into melee by Tess vs Ivo", dice=[1])
    assert reply.data["results"][0]["needs"] == 12


async def test_nobody_is_still_prone_or_grappling_after_a_rest(fight):
    await fight.play(
        "condition add Tess: prone\ncondition add Tess: grappling\ncondition add Tess: blinded\nrest 1 hour"
    )
    assert (await fight.sheet("Tess"))["conditions"] == ["blinded"]


async def test_a_second_hand_on_a_saved_weapon_asks_about_strength(fight):
    await fight.play("character edit Tess str +5")
    more, as_saved = await offers(fight, "attack rapier two-handed by Tess vs Ivo")
    assert (more, as_saved) == ("/attack rapier, +2 damage, two-handed by Tess vs Ivo", "/attack rapier by Tess vs Ivo")
    assert "has its saved Strength" in (await fight.play("attack rapier two-handed pa 1 by Tess vs Ivo")).text


async def test_a_maneuver_is_made_with_the_saved_weapon_that_its_noun_names(fight):
    await fight.play("weapon add Ivo: +1 flail 1d8+1 hit +6")
    assert "+1 flail" in (await fight.play("attack disarm by Ivo vs Tess with flail")).data["line"]


async def test_total_defense_ends_with_the_fight_and_a_newcomer_is_told_how_to_join(fight):
    await fight.play("initiative start Tess 20, Ivo 10\naction Tess: defend")
    assert "/initiative add all Orc" in (await fight.play("character add Orc x2")).text
    await fight.play("initiative end")
    assert not (await fight.sheet("Tess"))["conditions"]


async def test_offers_to_lift_another_condition_say_remove(fight):
    await fight.play("condition add Tess: shaken")
    assert await offers(fight, "condition Tess remove prone") == ["/condition remove Tess: shaken"]
