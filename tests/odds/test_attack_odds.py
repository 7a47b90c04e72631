from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

import pytest

from bot.odds import battles
from bot.odds.attacks import attack_odds
from bot.odds.statistics import chi_square, estimate, proportion
from bot.rules.active_conditions import active_conditions
from bot.rules.attempts import resolve_attempt
from bot.rules.rollers import TableRoller
from bot.rulesets import ruleset_for
from tests.support.dice import LoadedDice
from tests.support.figures import one_swing, target

CASES = [
    ("save", {}, one_swing(8, "lethal"), {}, {}),
    ("save", {"naturals": "on", "threats": "off"}, one_swing(-9, "stun", save=2, hit=3), {"stun": 1}, {}),
    ("track", {"threats": "off"}, one_swing(4, "lethal", hit=0), {}, {}),
    ("track", {"boxes": "2/1/1/1"}, one_swing(6, "stun"), {"hurt": 1}, {}),
    ("mm3e", {}, one_swing(3, hit=2), {"bruised": 1}, {}),
    ("mm3e", {}, one_swing(2, hit=8), {}, {"stats": {"impervious": 6}}),
    ("mm3e", {}, one_swing(1), {}, {"flags": ("minion",)}),
]


@pytest.fixture(params=CASES, ids=lambda case: case[0])
def case(request):
    name, options, actions, marks, traits = request.param
    system, stats = ruleset_for(name, options), {"defense": 14, "dodge": 2, **traits.get("stats", {})}
    return system, actions, target(system, 4, stats, traits.get("flags", ()), **marks)


def every_strike(system, actions, victim):
    """Real attacks, one for each way that the dice can fall."""
    [swing] = actions[0].swings
    hit_dice = [[]] if swing.hit is None else [[face] for face in range(1, 21)]
    rollers = [TableRoller(LoadedDice(*first, face)) for first in hit_dice for face in range(1, 21)]
    return [resolve_attempt(system, swing, None, victim, roller) for roller in rollers]


def test_exact_odds_match_brute_force_over_real_attacks(case):
    system, actions, victim = case
    odds, strikes = attack_odds(*case), every_strike(*case)
    outcomes = defaultdict(float)
    for each in strikes:
        outcomes[each.outcome] += 1 / len(strikes)
    assert odds.outcomes == pytest.approx(outcomes)

    @cache
    def successors(marks):
        landed = [each.after for each in every_strike(system, actions, victim.bearing(marks)) if each.resistance]
        return Counter(frozenset(each for each in after.conditions if not each.ends_by_itself) for after in landed)

    for milestone, levels in system.milestones.items():

        def reached(marks, levels=levels):
            return active_conditions(system, victim.bearing(marks)).has_any(levels)

        @cache
        def expected(marks, reached=reached):
            if reached(marks):
                return 0
            ways = successors(marks)
            later = sum(count * expected(after) for after, count in ways.items() if after != marks)
            return Fraction(ways.total() + later, ways.total() - ways[marks])

        @cache
        def within(marks, hits, reached=reached):
            if reached(marks) or not hits:
                return reached(marks)
            ways = successors(marks)
            return sum(count * within(after, hits - 1) for after, count in ways.items()) / ways.total()

        start = frozenset(victim.conditions)
        assert odds.expected_hits[milestone] == pytest.approx(float(expected(start)))
        assert odds.within[milestone][:3] == pytest.approx([within(start, hits) for hits in (1, 2, 3)])


def test_seeded_battles_agree_with_the_exact_values(case):
    result = battles.simulate(*case, 5_000, seed=11)
    assert result == battles.simulate(*case, 5_000, seed=11)
    assert result.hits.exact == pytest.approx(list(attack_odds(*case).expected_hits.values())[-1])
    for found in (result.hits, result.attacks, *result.marks.values(), *result.outright.values()):
        assert found.mean == pytest.approx(found.exact, abs=2 * found.margin + 0.002)


async def test_the_figures_that_the_manual_gives_for_the_posts_battle(table):
    data = (await table.play("campaign system track\nsimulate 1d20+4 vs toughness 4 battles 100")).data
    exact = [round(data["exact"][name], 3) for name in ("hits", "hurt", "wounded", "disabled")]
    assert exact == [8.379, 1.760, 1.966, 0.977]
    assert [data["outright"][name]["exact"] for name in ("dying", "dead")] == pytest.approx([0.05, 0])


async def test_never_is_a_proper_answer(table):
    reply = await table.play("odds +3 lethal vs toughness 20")
    assert (reply.data["outcomes"], reply.data["expected_hits"], reply.picture) == ({"none": 1}, {"out": None}, None)
    assert (await table.play("simulate +3 lethal vs toughness 20")).data["battles"] == 0
    assert (await table.play("campaign rule naturals on\nodds +3 lethal vs toughness 900")).data["expected_hits"][
        "out"
    ] > 900


async def test_compare_puts_every_system_on_one_chart(table):
    reply = await table.play("odds 4d6+2 lethal vs Ogre compare")
    names = [series.name for series in reply.picture.subject.series]
    assert [name.split()[-1] for name in names] == ["(out)", "(dying)", "(out)", "(out)", "(out)"]
    assert names[:2] == ["Damage save (out)", "Damage track (dying)"]
    assert await table.names() == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4d6kh3", {"mean": 15869 / 1296, "min": 3, "max": 18}),
        ("1d20+7 Will vs 15", {"success": 0.65}),
        ("1d20 adv vs DC 11", {"success": 0.75}),
        ("1d6!", {"mean": 4.2, "explosions": 16}),
        ("900d100", {"mean": 45450, "min": 900, "max": 90000, "spread": (900 * 9999 / 12) ** 0.5}),
        ("2d1000000", {"mean": 1000001}),
    ],
)
async def test_odds_of_dice(table, text, expected):
    reply = await table.play(f"odds {text}")
    assert {key: reply.data[key] for key in expected} == pytest.approx(expected)
    assert ("tail was cut" in reply.text) == ("!" in text)


@pytest.mark.parametrize("system", ["save", "track", "mm3e"])
async def test_whole_fights_are_even_between_equals_and_change_nothing(table, system):
    await table.play(f"campaign system {system}\ncharacter add Orc x2")
    before = await table.state()
    data = (await table.play("simulate Orc 1 vs Orc 2 battles 600 seed 1")).data
    assert data["wins"] == pytest.approx([0.5, 0.5], abs=0.07)
    assert data["falls"]["Orc 1"] == data["wins"][1]
    assert (await table.play("simulate all Orc vs Iron Golem x2 battles 50")).data["wins"] == [0, 1]
    assert await table.state() == before


async def test_stalemates_end_and_are_counted(table):
    await table.play("character add Wall x2 toughness 99\nweapon add all Wall: fist +0")
    data = (await table.play("simulate Wall 1 vs Wall 2 battles 10")).data
    assert (data["stalemates"], data["rounds"], data["wins"]) == (10, 50, [0, 0])


def test_statistics_against_published_table_values():
    assert chi_square([60, 40]) == pytest.approx((4, 0.0455), abs=1e-4)
    assert chi_square([30, 20, 10]) == pytest.approx((10, 0.00674), abs=1e-5)
    assert chi_square([20, 0, 15, 5, 15, 5] + [10] * 14) == pytest.approx((30, 0.0518), abs=1e-4)
    assert estimate([(0, 50), (2, 50)])[:2] == pytest.approx((1, 0.197), abs=1e-3)
    assert proportion(0, 100).margin == pytest.approx(0.037, abs=1e-3)
