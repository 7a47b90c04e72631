from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Damage
from bot.rules.checks import degrees
from bot.rules.hits import resist
from bot.rules.options import chosen_values
from bot.rules.pending import Hit, Recovery
from bot.rules.recovery import recovery_check, rested
from bot.rules.rollers import Entered, TableRoller
from bot.rulesets import SYSTEMS, ruleset_for
from tests.support.dice import LoadedDice
from tests.support.figures import target

SAVE, TRACK, MM3E = (ruleset_for(name, {}) for name in ("save", "track", "mm3e"))


LETHAL_ROW, STUN_ROW = TRACK.roll.results["lethal"], TRACK.roll.results["stun"][:-1]


def marks_of(system, character):
    return active_conditions(system, character).marks


def struck(system, character, bonus=0, kind="lethal", *, face=None, total=None, penetrating=0):
    blow = Hit("blow", (Damage("damage", str(bonus), Fraction(bonus), kind, penetrating=penetrating),), bonus)
    entered = Entered(faces=(face,) if face else (), total=total)
    return resist(system, blow, character, TableRoller(LoadedDice(), entered), None)


@pytest.mark.parametrize("kind", ["stun", "lethal"])
@pytest.mark.parametrize(
    ("short", "band"),
    [(-1, "none"), (0, "none"), (1, "hit"), (5, "hit"), (6, "stunned"), (10, "stunned"), (11, "out"), (40, "out")],
)
def test_save_band_edges(kind, short, band):
    result = struck(SAVE, target(SAVE), 12, kind, total=27 - short)
    out = "unconscious" if kind == "stun" else "disabled"
    marks = {"none": {}, "hit": {kind: 1}, "stunned": {kind: 1, "stunned": 1}, "out": {out: 1}}[band]
    assert (result.rolls[0].check.dc, result.outcome, marks_of(SAVE, result.after)) == (
        27,
        out if band == "out" else band,
        marks,
    )


def test_lethal_hits_count_against_both_types_and_stun_hits_against_stun():
    battered = target(SAVE, 8, stun=4, lethal=3)
    assert [struck(SAVE, battered, kind=kind, face=10).rolls[0].total for kind in ("stun", "lethal")] == [11, 15]


def test_the_fallen_still_save_and_conditions_stand_side_by_side():
    result = struck(SAVE, target(SAVE, disabled=1), kind="stun", total=0)
    assert list(active_conditions(SAVE, result.after).gained) == ["unconscious", "disabled"]


@pytest.mark.parametrize(
    ("setting", "bonus", "face", "outcome"),
    [
        ("off", 50, 20, "disabled"),
        ("on", 50, 20, "none"),
        ("off", -50, 1, "none"),
        ("on", -50, 1, "hit"),
        ("on", 50, 1, "disabled"),
    ],
)
def test_naturals(setting, bonus, face, outcome):
    assert struck(ruleset_for("save", {"naturals": setting}), target(SAVE), bonus, face=face).outcome == outcome


@pytest.mark.parametrize(
    ("totals", "lethal", "stun"),
    [
        ((-5, 8), "none", "none"),
        ((9, 13), "hurt", "bruised"),
        ((14, 18), "wounded", "dazed"),
        ((19, 23), "disabled", "staggered"),
        ((24, 28), "dying", "unconscious"),
        ((29, 99), "dead", "unconscious"),
    ],
)
def test_track_threshold_edges(totals, lethal, stun):
    for total in totals:
        assert [struck(TRACK, target(TRACK), kind=kind, total=total).outcome for kind in ("lethal", "stun")] == [
            lethal,
            stun,
        ]


def outcomes(system, character, totals, kind="lethal", bonus=0):
    found = []
    for total in totals:
        result = struck(system, character, bonus, kind, total=total)
        found.append(result.outcome)
        character = result.after
    return " ".join(found)


def test_the_worked_example():
    played = outcomes(TRACK, target(TRACK), [13, 4, 12, 15, 7, 9, 11, 15, 16])
    assert played == "hurt none hurt wounded none hurt wounded wounded disabled"


def test_the_stun_row_overflows_to_unconscious_and_then_stun_is_lethal():
    played = outcomes(TRACK, target(TRACK), [9] * 9, "stun")
    assert played == "bruised bruised bruised dazed dazed dazed staggered unconscious hurt"


def test_the_boxes_option_counts_for_both_rows():
    system = ruleset_for("track", {"boxes": "1/2/1/1"})
    assert outcomes(system, target(system), [9] * 6) == "hurt wounded wounded disabled dying dead"
    assert outcomes(system, target(system), [9] * 4, "stun") == "bruised dazed dazed staggered"


@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from(["stun", "lethal"])), max_size=25))
def test_a_mark_never_moves_down_or_overfills_a_level(blows):
    character = target(TRACK)
    for total, kind in blows:
        before, result = marks_of(TRACK, character), struck(TRACK, character, kind=kind, total=total)
        character, after = result.after, marks_of(TRACK, result.after)
        assert all(before[level] <= after[level] <= TRACK.levels[level].room for level in TRACK.levels)
        assert (result.outcome == "none") == (total < 9)
        if total >= 9 and not before["dead"]:
            row = LETHAL_ROW if result.outcome in LETHAL_ROW else STUN_ROW
            assert row.index(result.outcome) >= min((total - 9) // 5, len(row) - 1)
            assert after == before + Counter([result.outcome])


@pytest.mark.parametrize(
    ("shortfalls", "outcome", "penalty"),
    [
        ((-1, 0), "none", 0),
        ((1, 5), "bruised", 1),
        ((6, 10), "dazed", 1),
        ((11, 15), "staggered", 1),
        ((16, 40), "incapacitated", 0),
    ],
)
def test_mm3e_band_edges(shortfalls, outcome, penalty):
    for short in shortfalls:
        result = struck(MM3E, target(MM3E), 10, None, total=25 - short)
        assert (result.outcome, marks_of(MM3E, result.after)["bruised"]) == (outcome, penalty)


def test_mm3e_from_staggered_to_dead():
    played = outcomes(MM3E, target(MM3E), [10, 24, 10, 25, 24, 24], None, 10)
    assert played == "staggered bruised incapacitated none dying dead"


def test_a_minion_falls_to_any_failure():
    assert outcomes(MM3E, target(MM3E, flags=("minion",)), [15, 14], None) == "none incapacitated"


@pytest.mark.parametrize(
    ("impervious", "rank", "penetrating", "dc"),
    [
        (11, 6, 0, None),
        (11, 7, 0, 22),
        (10, 5, 0, None),
        (10, 6, 0, 21),
        (11, 6, 4, 19),
        (11, 3, 9, 18),
        (11, 7, 2, 22),
        (0, 0, 0, 15),
    ],
)
def test_impervious_and_penetrating(impervious, rank, penetrating, dc):
    result = struck(MM3E, target(MM3E, stats={"impervious": impervious}), rank, None, face=1, penetrating=penetrating)
    assert [roll.check.dc for roll in result.rolls] == [dc] * bool(dc)
    assert (result.outcome == "none") == (dc is None)


@pytest.mark.parametrize(
    ("face", "failures", "after"),
    [
        (18, 2, {}),
        (17, 0, {"dying": 1}),
        (13, 0, {"dying": 1}),
        (12, 0, {"dying": 1, "failures": 1}),
        (8, 0, {"dying": 1, "failures": 1}),
        (7, 0, {"dying": 1, "failures": 2}),
        (3, 0, {"dying": 1, "failures": 2}),
        (2, 0, {"dead": 1}),
        (12, 2, {"dead": 1}),
    ],
)
def test_the_dying_check_with_fort_2(face, failures, after):
    dying = target(MM3E, stats={"fort": 2}, incapacitated=1, dying=1, failures=failures)
    check = recovery_check(MM3E, dying, Recovery("recovery", "dying"), TableRoller(LoadedDice(face)), None)
    assert marks_of(MM3E, check.after) == {"incapacitated": 1, **after}


def test_degrees():
    assert [degrees(margin) for margin in (0, 4, 5, -1, -5, -6)] == [1, 1, 2, -1, -1, -2]


@pytest.mark.parametrize(
    ("system", "marks", "minutes", "left"),
    [
        (SAVE, {"stun": 4, "lethal": 2, "stunned": 1, "unconscious": 1}, 1, {"stun": 3, "lethal": 2}),
        (SAVE, {"lethal": 3, "disabled": 1}, 179, {"lethal": 1, "disabled": 1}),
        (SAVE, {"disabled": 1}, 1439, {"disabled": 1}),
        (SAVE, {"disabled": 1}, 1440, {}),
        (TRACK, {"hurt": 3, "bruised": 2, "dazed": 1, "unconscious": 1}, 2, {"hurt": 1, "bruised": 2}),
        (TRACK, {"wounded": 2, "disabled": 1}, 60, {"wounded": 1, "disabled": 1}),
        (TRACK, {"wounded": 2, "disabled": 1}, 1440, {}),
        (TRACK, {"hurt": 1, "dying": 1}, 9999, {"hurt": 1, "dying": 1}),
        (MM3E, {"bruised": 3, "staggered": 1, "incapacitated": 1}, 3, {"bruised": 2}),
        (MM3E, {"bruised": 1, "dead": 1}, 9999, {"bruised": 1, "dead": 1}),
    ],
)
def test_rest(system, marks, minutes, left):
    assert marks_of(system, rested(system, target(system, **marks), minutes)) == left


@pytest.mark.parametrize("name", SYSTEMS)
@given(totals=st.lists(st.integers(-10, 40), max_size=15), kind=st.sampled_from(["stun", "lethal"]))
def test_every_system_keeps_to_its_own_words(name, totals, kind):
    system = ruleset_for(name, {})
    character = target(system)
    for total in totals:
        result = struck(system, character, kind=kind if system.typed_damage else None, total=total)
        character = result.after
        assert result.outcome in system.outcomes
        assert marks_of(system, character).keys() <= system.levels.keys()


def test_an_option_belongs_to_its_own_system():
    options = {"boxes": "many", "crit": "7", "naturals": "on"}
    assert chosen_values(ruleset_for("track", options)).items() >= {"boxes": "3/3/1/1", "crit": "7"}.items()
    assert (ruleset_for("mm3e", options).roll.naturals, ruleset_for("save").attacks.critical) == ("improve", 5)


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_ruleset_refers_only_to_its_own_conditions(name):
    system = ruleset_for(name, {"injuries": "on"})
    levels = [*system.fallen, *(level for rule in system.rest for level in rule.levels)]
    levels += [level for row in (*system.roll.results.values(), *system.regeneration.rows) for level in row]
    conditions = [*system.attacks.affliction, *(action.gives for action in system.actions.values())]
    for rule in system.rules.values():
        conditions += rule.becomes
        assert {*rule.includes, *rule.superseded_by} <= system.all_traits.keys()
    for level in system.levels.values():
        levels += [level.overflow, level.brings, level.clears, level.needs, level.exertion_marks]
        levels += [*level.also_marks.values(), *level.worsens_to.values()]
        conditions.append(level.gives)
    assert set(filter(None, levels)) <= system.levels.keys()
    assert set(filter(None, conditions)) <= system.rules.keys()
