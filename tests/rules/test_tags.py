"""What an attack's tags and its critical's figures do."""

from dataclasses import replace

import pytest

from bot.dice.mean import mean
from bot.game.bounds import check_attack
from bot.odds.attacks import attack_odds
from bot.replies.text import plain
from bot.replies.weapons import saved_line
from bot.rules.actions import Action
from bot.rules.attacks import Attack
from bot.rules.attempts import resolve_attempt
from bot.rules.characters import Condition
from bot.rules.damage import damage_type, make_damage, with_added, with_type
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.rollers import TableRoller
from bot.rules.sheets import Sheet
from bot.rules.stats import defense_terms
from bot.rules.traits import Modifier
from bot.rulesets import ruleset_for
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from tests.support.figures import target

SAVE, INJURY = ruleset_for("save"), ruleset_for("injury")


class LowDice:
    def roll(self, count, sides):
        return [1] * count


def weapon(dice="10", added="", name="", **fields):
    damage = make_damage(parse_expression(dice), mean)
    return Attack(name, (with_added(damage, [parse_expression(added)], mean) if added else damage,), **fields)


def struck(ruleset, attack, victim=None, **circumstances):
    swing = AttackAttempt("swing", with_type(ruleset, attack, "lethal"), **circumstances)
    return resolve_attempt(ruleset, swing, None, victim or target(ruleset), TableRoller(LowDice()))


@pytest.mark.parametrize(
    ("tags", "bypass", "bonus"),
    [
        ((), "", 6),
        (("touch",), "", 10),
        (("force",), "", 10),
        (("cold",), "", 0),
        (("cold iron",), "cold iron", 10),
        (("cold iron",), "cold iron and good", 6),
        (("good",), "cold iron or good", 10),
        (("silver",), "silvered", 10),
        (("bludgeoning",), "blunt", 10),
        (("holy water",), "holy water", 10),
        (("lethal",), "bone", 6),
    ],
)
def test_tags_meet_protections_and_the_name_does_not(tags, bypass, bonus):
    victim = replace(target(SAVE), sheet=Sheet({"toughness": 4, "dr": 4}, ("immune cold",), bypass))
    assert struck(SAVE, weapon(name="cold bone of fire", words="good", tags=tags), victim).resistance.bonus == bonus


def test_a_type_is_implied_only_by_one_tag():
    types = [damage_type(SAVE, weapon(name="sword", tags=tags)) for tags in [(), ("stun",), ("lethal", "stun")]]
    assert types == [None, "stun", None]


@pytest.mark.parametrize(
    ("system", "options", "added"),
    [
        ("save", {}, [5, 10, 15, 7]),
        ("save", {"crit": "2"}, [2, 7, 12, 7]),
        ("track", {}, [3, 4, 5, 7]),
        ("true20", {}, [3, 4, 5, 7]),
        ("mm3e", {}, [5, 5, 5, 7]),
        ("injury", {}, [10, 20, 30, 7]),
        ("injury", {"crit": "2"}, [2, 7, 12, 7]),
    ],
)
def test_what_a_critical_adds(system, options, added):
    weapons = [weapon(), weapon(multiplier=3), weapon(multiplier=4), weapon(multiplier=3, critical=7)]
    blows = [struck(ruleset_for(system, options), each, critical=True).hit for each in weapons]
    assert [each.full_bonus - 10 for each in blows] == added


@pytest.mark.parametrize(
    ("dice", "added", "total"),
    [("2d6+10", "", 36), ("2d6-1", "", 3), ("1d8+10+4d6[fire]", "", 37), ("1d6", "+10+4d6", 37), ("60d6", "", 180)],
)
def test_injury_rolls_a_critical_again_but_not_its_extra_dice(dice, added, total):
    made = struck(INJURY, weapon(dice, added, multiplier=3), critical=True, maneuvers=(("power attack", 2),))
    assert made.hit.full_bonus == total + 3 * 2


def test_the_odds_of_a_multiplied_critical_are_those_of_its_dice():
    def odds(attack, critical):
        swing = AttackAttempt("swing", with_type(INJURY, attack, "lethal"), critical=critical)
        return attack_odds(INJURY, [Action(None, (swing,))], target(INJURY)).outcomes

    assert odds(weapon("1d12+4", multiplier=3), True) == pytest.approx(odds(weapon("3d12+12"), False))


@pytest.mark.parametrize(
    ("ruleset", "stats", "touch"),
    [
        (SAVE, {"ac": 16, "natural": 5, "armor": 3, "touch": 9}, 9),
        (SAVE, {"ac": 19, "natural": 1, "armor": 6, "shield": 2}, 10),
        (INJURY, {"ac": 19, "natural": 1, "armor": 6, "shield": 2}, 10),
        (SAVE, {"dodge": 3, "armor": 6}, 13),
    ],
)
def test_touch_defense(ruleset, stats, touch):
    warded = target(ruleset, stats=stats).bearing(
        [Condition("ward", modifiers=(Modifier("defense", 1), Modifier("natural", 4)))]
    )
    assert sum_of(defense_terms(ruleset, warded, {"close", "touch"})) == touch + 1
    assert struck(ruleset, weapon(tags=("touch",)), warded, hit=0).aim.needs == touch + 1


def test_a_weapons_line_says_what_it_is():
    axe = weapon(name="axe", threat=19, multiplier=3, words="Magic rusty", tags=("lethal", "magic", "slashing"))
    assert plain(saved_line(SAVE, axe, Sheet())) == "axe → +10 lethal, crit 19-20/×3, magic rusty"
    assert plain(saved_line(SAVE, weapon(name="pick", critical=4), Sheet())).endswith("crit +4")


@pytest.mark.parametrize(
    "fields", [{"multiplier": 1}, {"multiplier": 7}, {"critical": -1}, {"critical": 1001}, {"tags": ("x" * 65,)}]
)
def test_its_figures_are_bounded(fields):
    with pytest.raises(Refusal):
        check_attack(weapon(**fields))


async def test_replies_tell_of_a_touch_and_a_critical(table):
    await table.play("character add Knight toughness 50 ac 19 armor 6\ncampaign rule threats on")
    reply = await table.play("attack 10 lethal touch hit +5 crit 19-20/x3 vs Knight", dice=[19, 8, 20])
    assert "vs touch Defense 13 (19 - 6 armor): a critical for +10" in reply.text
    assert "Knight has no touch figure" in reply.text
    assert reply.data["results"][0]["critical"] is True
    missed = await table.play("attack 10 lethal crit hit +5 vs Knight", dice=[2])
    assert missed.data["results"][0]["critical"] is False
    assert (await table.sheet("Knight"))["now"]["touch"] == 13
