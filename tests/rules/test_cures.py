import pytest

from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.marks import marked
from bot.rules.recovery import cured, mended_by, rested
from bot.rules.sheets import Sheet
from bot.rulesets import ruleset_for


def bearing(ruleset, marks, *flags, **stats):
    character = Character(1, "Wren", Sheet({"toughness": 4, **stats}, flags))
    for level, count in marks.items():
        character = marked(ruleset, character, level, count, None)
    return character


@pytest.mark.parametrize(
    ("system", "before", "points", "after"),
    [
        ("save", {"stun": 4, "lethal": 5, "disabled": 1, "unconscious": 1}, 19, {"stun": 1, "lethal": 2}),
        ("save", {"lethal": 2}, 1, {"lethal": 1}),
        ("injury", {"lethal": 2, "disabled": 1}, 4, {"lethal": 2, "disabled": 1}),
        ("injury", {"stun": 3, "lethal": 2, "staggered": 1, "unconscious": 1}, 5, {"stun": 2, "lethal": 1}),
        ("track", {"hurt": 3, "disabled": 1, "dying": 1, "bruised": 3}, 10, {"hurt": 3, "bruised": 1}),
        ("track", {"hurt": 1, "dead": 1}, 50, {"hurt": 1, "dead": 1}),
        ("true20", {"hurt": 2, "dying": 1}, 9, {"hurt": 2}),
    ],
)
def test_a_cure_removes_marks_for_each_five_points(system, before, points, after):
    ruleset = ruleset_for(system)
    assert active_conditions(ruleset, cured(ruleset, bearing(ruleset, before), points)).marks == after


@pytest.mark.parametrize(("flag", "energy"), [("fey", "positive"), ("undead", "negative"), ("construct", None)])
def test_what_mends_a_creature_follows_its_type(flag, energy):
    ruleset = ruleset_for("save")
    character = bearing(ruleset, {"lethal": 1}, flag)
    assert mended_by(ruleset, character) == energy
    assert bool(rested(ruleset, character, 600).conditions) == (energy is None)


@pytest.mark.parametrize(("level", "minutes", "after"), [(7, 60, (27, 9)), (7, 480, (6, 6)), (1, 480, (22, 8))])
def test_in_injury_rest_removes_a_hit_for_each_two_levels(level, minutes, after):
    ruleset = ruleset_for("injury")
    character = rested(ruleset, bearing(ruleset, {"stun": 30, "lethal": 9}, level=level), minutes)
    marks = active_conditions(ruleset, character).marks
    assert (marks["stun"], marks["lethal"]) == after
