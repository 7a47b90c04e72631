"""Seeded properties of rule files that nobody wrote."""

import itertools
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from random import Random

import pytest
import tomlkit

from bot.cogs.messages import messages
from bot.dice.mean import mean
from bot.formats import rule_file
from bot.odds.attacks import attack_odds
from bot.replies.pictures import draw
from bot.rules.actions import Action
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack
from bot.rules.attempts import resolve_attempt
from bot.rules.characters import Character
from bot.rules.damage import make_damage
from bot.rules.pending import AttackAttempt
from bot.rules.rollers import TableRoller
from bot.rules.sheets import Sheet
from bot.rulesets import ruleset_for
from bot.storage.records import Place
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from tests.support import limits
from tests.support.dice import LoadedDice
from tests.support.rule_files import generated, mutated
from tests.support.table import GM, OWNER

DEPTH = 4


@pytest.mark.parametrize("seed", range(24))
def test_exact_odds_agree_with_brute_force(seed):
    random = Random(seed)
    ruleset = ruleset_for("made", None, rule_file.read(tomlkit.dumps(generated(random))))
    kind = random.choice(["stun", "lethal"]) if ruleset.typed_damage else None
    damage = make_damage(parse_expression(f"1d4+{random.randint(1, 6)}"), mean, kind)
    swing = AttackAttempt("swing", Attack("", (damage,)))
    target = Character(1, "Target", Sheet({"toughness": 4, "fort": 2, "dr": random.choice([0, 0, 3])}))
    faces = [range(1, 5)] * (ruleset.roll.damage_dice == "rolled") + [range(1, 21)]

    @cache
    def every_strike(conditions):
        rollers = (TableRoller(LoadedDice(*dice)) for dice in itertools.product(*faces))
        return [resolve_attempt(ruleset, swing, None, target.bearing(conditions), roller) for roller in rollers]

    @cache
    def onward(conditions):
        strikes = every_strike(conditions)
        up = (each.after for each in strikes if not active_conditions(ruleset, each.after).marks["felled"])
        lasting = Counter(frozenset(each for each in after.conditions if not each.ends_by_itself) for after in up)
        return {state: count / len(strikes) for state, count in lasting.items()}

    odds, first = attack_odds(ruleset, [Action(None, (swing,))], target), every_strike(frozenset())
    outcomes = Counter(each.outcome for each in first)
    assert odds.outcomes == pytest.approx({name: count / len(first) for name, count in outcomes.items()})
    standing_yet, felled = {frozenset(): 1.0}, []
    for _ in range(DEPTH):
        before, standing_yet = standing_yet, defaultdict(float)
        for state, share in before.items():
            for after, chance in onward(state).items():
                standing_yet[after] += share * chance
        felled.append(1 - sum(standing_yet.values()))
    curve = odds.within["out"][:DEPTH]
    assert curve == pytest.approx(felled[: len(curve)], abs=1e-9)
    # The hits that remain after the first are those of each state that it leaves, weighed by its chance.
    rest = {
        state: attack_odds(ruleset, [Action(None, (swing,))], target.bearing(state)).expected_hits["out"]
        for state in onward(frozenset())
    }
    expected = None if None in rest.values() else 1 + sum(onward(frozenset())[each] * rest[each] for each in rest)
    assert odds.expected_hits["out"] == pytest.approx(expected)


CAST = f"""
    character add Ann toughness 4 fort 2 grit 6 ac 14 natural 1 regeneration 5 dr 2 hero 2 conviction 2 owner <@{OWNER}>
    character add Bob fort 3 defense 12 minion hidden
    weapon add Ann: sword 1d4+4 lethal hit +5
    weapon add Bob: club 1d4+2 stun hit +4
"""
FIGHT = """
    initiative start
    attack 1d6+3 lethal vs Ann
    attack 2 club by Bob vs Ann anyway
    next
    attack 2d6 fire stun reflex 14 half vs Ann, Bob
    status Ann
    attack sword by Ann vs Bob anyway
    next
    next
    rest 1 hour
    status
"""


async def transcript(table, place, lines):
    table.dice.reseed()
    replies = [await table.send(line.strip(), place=place) for line in lines.strip().split("\n")]
    assert "failed" not in {each.status for each in replies}
    return [(each.text, each.data) for each in replies]


@pytest.mark.parametrize("seed", range(3))
async def test_rules_play_the_same_after_either_export(table, seed):
    first, by_rules, by_campaign = (Place(channel, 1) for channel in (11, 12, 13))
    await table.play("import", place=first, file=tomlkit.dumps(generated(Random(seed))))
    await table.play("campaign rule crit 7", place=first)
    await table.play("import", place=by_rules, file=(await table.play("export rules", place=first)).file.content)
    await table.play("import", place=by_campaign, file=(await table.play("export", place=first)).file.content)
    played = await transcript(table, first, CAST + "attack 2 lethal crit vs Ann" + FIGHT)
    for place in (by_rules, by_campaign):
        assert await transcript(table, place, CAST + "attack 2 lethal crit vs Ann" + FIGHT) == played


EVERYTHING = f"""{FIGHT}
    odds 1d4+3 lethal hit +4 vs Ann
    simulate +9 stun vs toughness 2 battles 50
    simulate Ann vs Bob battles 3
    help rules
    help conditions
    campaign show
    heal all
    action Ann: defend
    action Ann: effort
    action Ann: recover
    attack 6 lethal hit +9 power attack 2 charge cover by Bob vs Ann anyway
    reroll Ann
    attack affliction 9 will vs Ann
    attack 4 lethal area linked weaken toughness 4 fort vs Ann
    campaign rule saves player
    attack 12 lethal vs Ann
    save Ann
    exert Ann anyway
    next
    next
    undo 3
"""


async def exercise(table, place, text, random):
    """Nothing that is played under the file may fail, or be too large to send."""
    own_rules = rule_file.read(text)
    assert (await table.send("import", GM, place, file=text)).status == "ok"
    levels = list(ruleset_for(tomlkit.loads(text)["name"], None, own_rules).levels)
    lines = [*CAST.split("\n"), "campaign gm me", *EVERYTHING.split("\n")]
    for level in random.sample(levels, len(levels)):
        given = [f"mark Ann {level}", f"mark Bob 1000 {level}", f"condition add Ann: {level} 2 rounds"]
        lines += [random.choice(given), "next", random.choice(["status Ann", "attack 3 stun vs Ann", "heal all"])]
    lines += ["rest 2 days", "export rules", "export"]
    for line in filter(None, map(str.strip, lines)):
        reply = await table.send(line, GM, place)
        assert reply.status != "failed", f"{line}\n{text}"
        for message in messages(reply):
            assert not limits.faults(limits.as_json(message)), line
        if reply.picture:
            draw(reply.picture.subject)
        if reply.file and line.startswith("export"):
            elsewhere = Place(place.channel + 1, 1)
            assert (await table.send("import replace", GM, elsewhere, file=reply.file.content)).status == "ok", text


def survivor(random):
    """The first damaged file that is let in. Those before it must be refused, and not crash the reader."""
    while True:
        with suppress(Refusal):
            rule_file.read(text := mutated(random))
            return text


@pytest.mark.parametrize("seed", range(2))
async def test_no_file_that_is_let_in_can_break_a_command(table, seed):
    await exercise(table, Place(100, 1), survivor(Random(seed)), Random(seed))
