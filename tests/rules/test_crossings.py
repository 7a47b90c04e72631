"""Where two rules meet: modifiers and their types, abilities, Defense, and what a creature is immune to."""

from itertools import product

import pytest

from bot.rules.characters import Condition
from bot.rules.modifiers import modifier_terms, sum_of
from bot.rules.traits import Modifier
from bot.rulesets import ruleset_for
from tests.support.figures import target

SAVE = ruleset_for("save")
DUMMY = "character add Dummy toughness 500 defense 20"


async def result(table, lines, **options):
    return (await table.play(lines, **options)).data["results"][0]


@pytest.mark.parametrize(
    ("sheet", "attack", "bonus"),
    [
        ("fort 9 evasion", "8d6 acid fort 12 half vs Mark rolled 15/10", 14),
        ("ref 9 evasion", "8d6 acid reflex 12 half vs Mark rolled 15", 0),
        ("ref 0 improved evasion", "8d6 acid reflex 30 half vs Mark rolled 5/10", 14),
        ("resist acid 12 resist sonic 3", "8d6 acid sonic vs Mark", 25),
        ("dr 4/evil and adamantine", "2d6+5 adamantine axe vs Mark", 8),
        ("dr 4/evil and adamantine", "2d6+5 evil adamantine axe vs Mark", 12),
        ("ref 9 vulnerable acid resist acid 5", "8d6 acid reflex 12 half vs Mark rolled 15/10", 16),
        ("vulnerable fire", "10+4[fire] axe vs Mark", 16),
        ("cold", "10 fire vs Mark", 15),
        ("cold", "10 cold vs Mark", 0),
        ("swarm", "2d6+5 axe vs Mark", 6),
        ("swarm", "2d6+5 morningstar vs Mark", 12),
        ("swarm ref 0", "8d6 acid reflex 30 half vs Mark rolled 5/10", 42),
        ("swarm size -3", "10+4[fire] axe vs Mark", 4),
        ("incorporeal", "2d6+5 axe vs Mark", 0),
        ("incorporeal", "2d6+5 axe ghost touch vs Mark", 12),
        ("plant", "2d6+5 axe crit vs Mark", 12),
        ("dragon slayer", "2d6+5 axe crit vs Mark", 17),
        ("construct", "2d6+5 sap vs Mark", 0),
        ("construct", "2d6+5 sap lethal vs Mark", 12),
        ("immune stun immune magic", "2d6+5 magic mace vs Mark", 12),
    ],
)
async def test_what_is_left_of_damage(table, sheet, attack, bonus):
    assert (await result(table, f"character add Mark toughness 500 {sheet}\nattack {attack}"))["bonus"] == bonus


async def test_the_incorporeal_ignore_half_of_what_is_magic(table):
    await table.play("character add Haunt toughness 500 incorporeal")
    outcomes = [(await result(table, "attack 5 magic axe vs Haunt", dice=[face]))["outcome"] for face in (50, 51)]
    assert outcomes == ["miss", "none"]


@pytest.mark.parametrize("kind", ["", *SAVE.bonus_types])
def test_of_one_type_only_the_best_bonus_and_the_worst_penalty_count(kind):
    given = [Condition(f"c{amount}", modifiers=(Modifier("attack", amount, kind),)) for amount in (1, 4, 4, -1, -2)]
    terms = modifier_terms(SAVE, target(SAVE).bearing(given), ["attack"])
    assert sum_of(terms) == (6 if kind in ("", "dodge", "racial", "circumstance") else 2)


async def test_a_stat_and_all_saves_stack_together_in_a_check_and_in_a_roll(table):
    await table.play("character add Ulf toughness 5 will 1\ncondition add Ulf: rage\ncondition add Ulf: heroism")
    reply = await table.play("check Ulf: will rolled 10")
    assert reply.data["results"][0]["total"] == 13
    assert "heroism (+2 morale, suppressed)" in reply.text
    assert "= 13" in (await table.play("roll 1d20+will by Ulf", dice=[10])).text


@pytest.mark.parametrize(
    ("sheet", "conditions", "figures"),
    [
        ("ac 16 natural 5 touch 8 flat-footed 16 dex -1", "flat-footed", (11, 8)),
        ("ac 16 natural 5 touch 8 flat-footed 16 dex -1", "asleep", (7, 4)),
        ("ac 17 flat-footed 14 dodge 1", "haste and flat-footed", (14, 14)),
        ("ac 17 dex +3", "cat's grace and blinded", (12, 12)),
        ("ac 17 dex +1", "exhausted and flat-footed", (14, 14)),
        ("ac 14 armor 2", "mage armor and shield", (20, 12)),
    ],
)
async def test_defense_and_touch(table, sheet, conditions, figures):
    await table.play(f"character add Mark toughness 5 {sheet}\ncondition add Mark: {conditions}")
    now = (await table.sheet("Mark"))["now"]
    assert (now["ranged"], now["touch"]) == figures


async def test_only_the_best_opening_counts_against_one_with_no_dexterity(table):
    await table.play(f"{DUMMY}\ncondition add Dummy: stunned and asleep")
    assert (await result(table, "attack 1d6 axe hit +3 vs Dummy"))["needs"] == 20 - 5 - 4 - 3


async def test_mage_armor_stops_only_an_incorporeal_touch(table):
    await table.play(f"{DUMMY}\ncondition add Dummy: mage armor")
    await table.play("character add Haunt toughness 1 incorporeal\ncharacter add Imp toughness 1")
    needs = [
        (await result(table, f"attack 4 cold hit +5 touch by {who} vs Dummy"))["needs"] for who in ("Haunt", "Imp")
    ]
    assert needs == [19, 15]


@pytest.mark.parametrize(
    ("weapon", "needs", "bonus"),
    [
        ("10 greatsword", 13, 13),
        ("10 longsword", 13, 12),
        ("10 longsword two-handed", 13, 13),
        ("10 rapier finesse", 14, 12),
        ("10 javelin", 14, 12),
        ("10 longbow", 14, 10),
        ("10 fire touch", 13, 10),
    ],
)
async def test_what_strength_and_dexterity_move(table, weapon, needs, bonus):
    await table.play(f"{DUMMY}\ncharacter add Ulf toughness 5 str 16\ncondition add Ulf: potion str +4, dex +2")
    made = await result(table, f"attack +{weapon} hit +5 by Ulf vs Dummy")
    assert (made["needs"], made["bonus"]) == (needs, bonus)


@pytest.mark.parametrize(("score", "total"), [(17, 13), (16, 12)])
async def test_an_odd_change_needs_the_score_and_an_export_keeps_it(table, score, total):
    await table.play(f"character add Ulf toughness 5 str {score}\ncondition add Ulf: sore str -1")
    exported = (await table.play("export")).file.content
    await table.play("character remove Ulf")
    await table.play("import", file=exported)
    assert (await result(table, "check Ulf: str rolled 10"))["total"] == total


async def test_each_creature_type_against_each_condition(table):
    immune = {
        "undead": {"shaken", "asleep", "paralysed", "stunned", "fatigued"},
        "ooze": {"shaken", "asleep", "paralysed", "stunned", "blinded"},
        "elemental": {"asleep", "paralysed", "stunned"},
        "dragon": {"asleep", "paralysed"},
        "vermin": {"shaken"},
        "giant": set(),
    }
    for kind in immune:
        await table.play(f"character add My{kind} toughness 5 {kind}")
    for kind, condition in product(immune, sorted(set().union(*immune.values()))):
        made = await result(table, f"attack will 90 or {condition} vs My{kind}", dice=[5])
        assert (made["outcome"] == "resisted") == (condition in immune[kind]), (kind, condition)
    assert (await result(table, "attack fort 90 or prone vs Myundead"))["checks"] == []


async def test_the_undead_take_stun_as_lethal_are_never_stunned_and_are_destroyed(table):
    await table.play("character add Bones toughness 0 undead")
    assert (await result(table, "attack +0 mace vs Bones rolled 8"))["outcome"] == "hit"
    assert (await table.sheet("Bones"))["hits"] == {"stun": 0, "lethal": 1}
    assert (await result(table, "attack +0 mace vs Bones rolled 1"))["outcome"] == "dead"


async def test_an_ooze_cannot_be_flanked(table):
    reply = await table.play(f"{DUMMY} ooze\nattack 1d6 axe hit +5 flanking vs Dummy")
    assert (reply.data["results"][0]["needs"], "immune to flanking" in reply.text) == (15, True)


@pytest.mark.parametrize(
    ("sheet", "weapon", "bonus"),
    [("evil outsider", "axe", 10), ("evil", "axe", 5), ("dr 5/magic", "claw", 10), ("dr 5/magic", "axe", 5)],
)
async def test_what_a_creature_makes_of_its_weapons(table, sheet, weapon, bonus):
    await table.play(f"character add Mark toughness 500 dr 5/evil or magic\ncharacter add Foe toughness 1 {sheet}")
    assert (await result(table, f"attack +10 {weapon} by Foe vs Mark"))["bonus"] == bonus


async def test_everyone_is_flat_footed_until_their_first_turn_or_the_end_of_the_fight(table):
    async def defenses():
        cast = (await table.play("status")).data["characters"]
        assert not any(each["conditions"] for each in cast)
        return {each["name"]: each["now"]["close"] for each in cast}

    for name in ("Ash", "Birch", "Cedar uncanny dodge", "Elm"):
        await table.play(f"character add {name.replace(' ', ' toughness 1 ', 1)} defense 14 dodge 4 fort 1")
    await table.play("initiative start Ash 20, Birch 10, Cedar 5")
    assert await defenses() == {"Ash": 14, "Birch": 10, "Cedar": 14, "Elm": 14}
    await table.play("next\ninitiative add Elm 1")
    assert await defenses() == {"Ash": 14, "Birch": 14, "Cedar": 14, "Elm": 10}
    await table.play("initiative end")
    assert set((await defenses()).values()) == {14}


async def test_true20_meets_the_better_of_dodge_and_parry(table):
    await table.play("campaign system true20\ncharacter add Kai toughness 5 dodge +3 parry +2")
    assert (await table.sheet("Kai"))["now"]["close"] == 13
    await table.play("condition add Kai: bull's strength")
    assert [(await table.sheet("Kai"))["now"][reach] for reach in ("close", "ranged")] == [14, 13]


@pytest.mark.parametrize(
    ("condition", "words", "reason"),
    [
        ("", "bow flanking", "close attack"),
        ("", "axe full charge", "one swing"),
        ("fatigued", "axe charge", "fatigued"),
        ("slow", "axe full", "one swing"),
        ("disabled", "axe full", "one swing"),
        ("nauseated", "axe", "cannot attack"),
    ],
)
async def test_what_is_forbidden_is_refused_until_the_gm_overrules_it(table, condition, words, reason):
    await table.play(f"{DUMMY}\ncharacter add Ulf toughness 5")
    await table.play("weapon add Ulf: axe 1d8 hit +9/+4\nweapon add Ulf: bow 1d8 hit +9")
    await table.play(f"condition add Ulf: {condition or 'dazzled'}")
    assert reason in await table.refusal(f"attack {words} by Ulf vs Dummy")
    await table.play(f"attack {words} by Ulf vs Dummy anyway")


@pytest.mark.parametrize(("minutes", "left"), [(4, ["invisible"]), (5, [])])
async def test_a_rest_takes_only_its_time_from_invisibility(table, minutes, left):
    await table.play(f"{DUMMY}\ncast invisibility level 5 on Dummy\nrest {minutes} minutes")
    assert (await table.sheet("Dummy"))["conditions"] == left


async def test_a_short_condition_does_not_cut_short_one_for_the_fight(table):
    await table.play(f"{DUMMY}\ncondition add Dummy: blinded for the rest of the fight")
    await table.play("attack will 90 or blinded 1 round vs Dummy rolled 5\nnext")
    assert (await table.sheet("Dummy"))["conditions"] == ["blinded"]


@pytest.mark.parametrize(("buff", "total"), [("enlarge person", 10 + 6 - 1 - 4), ("reduce person", 10 + 6 + 1 + 4)])
async def test_a_change_of_size_moves_hide(table, buff, total):
    await table.play(f"{DUMMY} hide +6\ncondition add Dummy: {buff}")
    assert (await result(table, "check Dummy: hide rolled 10"))["total"] == total


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("check Dummy: str", True),
        ("check Dummy: str 90 or prone", True),
        ("attack Ulf trips Dummy autohit", True),
        ("check Dummy: climb", False),
        ("action Dummy: feint Ulf", False),
        ("action Dummy: aid Ulf against Ulf hit +2", False),
        ("attack will 10 or prone vs Dummy", False),
    ],
)
async def test_guidance_is_spent_only_by_a_roll_that_it_counts_on(table, line, is_kept):
    await table.play(f"{DUMMY} str +1\ncharacter add Ulf toughness 1\ncondition add Dummy: guidance and shaken\n{line}")
    assert ("guidance" in (await table.sheet("Dummy"))["conditions"]) == is_kept


@pytest.mark.parametrize("spell", ["bear's endurance", "bestow curse con dc 90"])
async def test_no_spell_moves_the_constitution_that_the_undead_lack(table, spell):
    assert (await result(table, f"{DUMMY} undead\ncast {spell} on Dummy"))["outcome"] == "resisted"


async def test_a_coup_de_grace_with_a_bow_has_its_sneak_attack_and_the_reply_gives_the_sum(table):
    await table.play(f"{DUMMY}\ncharacter add Ulf toughness 1 sneak attack 2d6\ncondition add Dummy: asleep")
    assert "1d8+2d6" in (await table.play("odds 1d8 bow coup de grace by Ulf vs Dummy")).text
    reply = await table.play("attack 1d8 bow coup de grace by Ulf vs Dummy")
    assert reply.data["results"][0]["bonus"] == 16 and "Sneak attack adds 2d6, for +16 in all." in reply.text


@pytest.mark.parametrize("line", ["attack will 90 or turned vs Dummy", "check Dummy: will 90 or turned"])
async def test_a_failed_save_gives_a_condition_for_its_own_time(table, line):
    await table.play(f"{DUMMY} undead\n{line} rolled 5\nrest 1 minute")
    assert (await table.sheet("Dummy"))["conditions"] == []


@pytest.mark.parametrize("system", ["save", "track", "injury"])
async def test_a_rest_does_not_wake_one_who_is_drugged_for_longer(table, system):
    await table.play(
        f"campaign system {system}\n{DUMMY}\nattack poison fort 90 or unconscious 3 hours once vs Dummy rolled 5"
    )
    for left in (["unconscious"], []):
        await table.play("rest 2 hours")
        assert (await table.sheet("Dummy"))["conditions"] == left


@pytest.mark.parametrize(("sheet", "left"), [("dr 10/silver", ["negative level"]), ("incorporeal", [])])
async def test_reduction_stops_a_poison_and_not_an_energy_drain(table, sheet, left):
    await table.play(f"{DUMMY} {sheet}\nattack 1d4 slam fort 90 or 2 str damage, 1 negative level vs Dummy")
    assert (await table.sheet("Dummy"))["conditions"] == left


async def test_a_save_avoids_all_of_a_bombardier_beetles_spray(table):
    made = await result(table, f"{DUMMY}\nattack acid spray by Giant Bombardier Beetle vs Dummy rolled 20")
    assert made["bonus"] == 0


@pytest.mark.parametrize(("spell", "bonus"), [("attack 4d6 axe", 12), ("cast scorching ray level 3", 14)])
async def test_the_sickened_do_less_with_weapons_and_not_with_spells(table, spell, bonus):
    await table.play(f"{DUMMY}\ncharacter add Ulf toughness 1\ncondition add Ulf: sickened")
    assert (await result(table, f"{spell} by Ulf vs Dummy"))["bonus"] == bonus
