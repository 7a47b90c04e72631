"""The bestiary's creatures in play: their types, their powers, and what they say is left out."""

from dataclasses import replace
from itertools import chain

import pytest

from bot import bestiary
from bot.dice.source import seeded
from bot.formats.reading import read_file
from bot.formats.spreadsheet import write_csv
from bot.replies.action_result import ActionResult
from bot.replies.attacks import attack_reply
from bot.replies.viewer import GM_VIEW
from bot.rules.actions import Action, foreign_word, resolve, routine_steps, swings_of
from bot.rules.damage import with_type
from bot.rules.rollers import TableRoller
from bot.rulesets import ruleset_for
from tests.support.table import GM

POST = "character add Post toughness 400 defense 10 fort 0 ref 0 will 0 str +0 dex +0 con +0 level 9"


async def first(table, line):
    return (await table.play(line)).data["results"][0]


def test_every_creature_has_its_type_and_its_defenses():
    types = {
        *("aberration", "animal", "construct", "dragon", "elemental", "fey", "giant", "humanoid", "magical beast"),
        *("monstrous humanoid", "ooze", "outsider", "plant", "undead", "vermin"),
    }
    for listing in bestiary.listings():
        sheet = bestiary.creature_of(listing).sheet
        assert len(types.intersection(sheet.flags)) == 1, listing.name
        assert listing.challenge is None or {"touch", "flat-footed", "wis", "cha", "bab"} <= sheet.stats.keys()


@pytest.fixture(scope="module")
def everyone():
    return [replace(bestiary.creature_of(each), id=1) for each in bestiary.listings()]


@pytest.mark.parametrize("system", ["save", "track", "true20", "injury"])
def test_every_creature_uses_each_of_its_attacks(everyone, system):
    ruleset, roller = ruleset_for(system), TableRoller(seeded(7))
    victim = replace(bestiary.creature("ogre"), id=2)
    for creature in everyone:
        assert not any(foreign_word(ruleset, each) for each in creature.sheet.weapons), creature.name
        attacks = [[(each, 1, False)] for each in creature.sheet.weapons]
        for steps in attacks + [routine_steps(creature, each) for each in creature.sheet.routines]:
            swings = [swings_of(with_type(ruleset, each, None), full=full) * count for each, count, full in steps]
            made = resolve(ruleset, [Action(creature, tuple(chain(*swings)))], [victim], roller)
            reply = attack_reply(ActionResult(ruleset, made.results, made.cast, 0), GM_VIEW.among(made.cast))
            assert reply.data["results"], creature.name


async def test_every_name_of_a_weapon_can_be_typed_as_it_stands(table, everyone):
    holders = {each.name: creature.name for creature in everyone for each in creature.sheet.arsenal}
    await table.play(POST)
    for weapon, holder in holders.items():
        await table.play(f'attack {weapon} by "{holder}" vs Post\nundo')


@pytest.mark.parametrize(
    ("line", "bonus"),
    [
        ("+12 sword vs Locust Swarm", 0),
        ("+12 sword vs Rat Swarm", 6),
        ("+12 sword vs Spectre", 0),
        ("+12 cold vs Fire Giant", 18),
        ("+12 fire vs Fire Giant", 0),
    ],
)
async def test_what_it_is_decides_what_harms_it(table, line, bonus):
    assert (await first(table, f"attack {line}"))["bonus"] == bonus


async def test_a_ghast_paralyses_after_its_damage(table):
    await table.play(POST)
    result = await first(table, "attack claw autohit by Ghast vs Post rolled 10/14")
    assert [(each["stat"], each["dc"], each["success"]) for each in result["checks"]] == [("fort", 15, False)]
    assert (await table.sheet("Post"))["conditions"] == ["paralysed"]


async def test_a_dragons_two_breaths_share_their_recharge(table):
    await table.play(f"{POST}\nattack sleep breath by Young Brass Dragon vs Post rolled 2")
    assert (await table.sheet("Post"))["conditions"] == ["asleep"]
    assert "breath" in await table.refusal("attack breath by Young Brass Dragon vs Post")
    await table.play("rest 1 minute\nattack breath by Young Brass Dragon vs Post")
    await table.refusal("attack sleep breath by Young Brass Dragon vs Post")


async def test_what_is_left_out_is_named_wherever_the_creature_is_shown(table):
    for line in (
        "bestiary Basilisk",
        "attack +1 lethal vs Basilisk",
        "status Basilisk",
        "character add Rex from Basilisk",
    ):
        assert "petrifying gaze (Fort DC 13)" in (await table.play(line)).text
    exported = (await table.play("export")).file.content
    await table.play("character remove Rex")
    await table.play("character remove Basilisk")
    await table.play("import", file=exported)
    assert (await table.sheet("Rex"))["left_out"] == ["petrifying gaze"]


async def test_a_hidden_creature_keeps_its_powers_secret(table):
    reply = await table.play("attack +1 lethal vs Basilisk hidden", GM)
    assert "gaze" in reply.text
    assert "gaze" not in reply.announcement.text


@pytest.mark.parametrize(("text", "is_said"), [("Lich", True), ("giant", True), ("Ogre", False), ("cr 3", False)])
async def test_a_search_with_no_exact_match_says_so(table, text, is_said):
    assert ("No creature is called" in (await table.play(f"bestiary {text}")).text) == is_said


async def test_a_poison_is_in_the_one_attack_and_has_its_own_second_effect(table):
    await table.play(POST)
    assert (await first(table, "attack claw autohit by Bone Devil vs Post"))["checks"] == []
    await table.play("attack sting autohit by Bone Devil vs Post rolled 10/2", dice=[4])
    assert (await first(table, "check Post: str 10 rolled 10"))["total"] == 8
    await table.play("rest 1 minute", dice=[2, 1, 1])
    assert (await first(table, "check Post: str 10 rolled 10"))["total"] == 7


async def test_a_spectre_gives_two_negative_levels_with_no_save(table):
    await table.play(POST)
    assert (await first(table, "attack incorporeal touch autohit by Spectre vs Post"))["checks"] == []
    assert (await first(table, "check Post: will 10 rolled 10"))["total"] == 8


@pytest.mark.parametrize(("face", "bonus", "conditions"), [(11, 2, ["tormented"]), (12, 1, [])])
async def test_one_save_decides_both_parts_of_a_mephits_breath(table, face, bonus, conditions):
    await table.play(POST)
    result = await first(table, f"attack breath by Ice Mephit vs Post rolled {face}/10")
    assert (result["bonus"], len(result["checks"])) == (bonus, 1)
    assert (await table.sheet("Post"))["conditions"] == conditions


def test_a_spreadsheet_carries_a_creature_whole(everyone):
    cast = tuple(replace(each, id=0) for each in everyone if each.sheet.left_out)[::3]
    assert read_file(write_csv(cast)).characters == cast


@pytest.mark.parametrize("swing", ["incorporeal touch by Shadow", "shock by Will-o'-Wisp", "light ray by Ghaele"])
async def test_a_touch_passes_armor(table, swing):
    await table.play("character add Post toughness 400 defense 90 touch 12")
    assert (await first(table, f"attack {swing} vs Post natural 19"))["outcome"] != "miss"


@pytest.mark.parametrize(("spell", "bonus"), [("lightning bolt dc 15", 0), ("acid arrow", 5)])
async def test_a_golem_ignores_the_spells_that_resistance_would_stop(table, spell, bonus):
    await table.play("character add Vex toughness 2 caster level 5")
    assert (await first(table, f"cast {spell} by Vex on Stone Golem"))["bonus"] == bonus


async def test_rules_that_have_no_ability_damage_say_so(table):
    await table.play("import", file='format = "toughness-rules"\nversion = 1\nname = "old"\nextends = "save"')
    reply = await table.play(f"{POST}\nattack incorporeal touch autohit by Shadow vs Post")
    assert "have no str damage" in reply.text
