"""Pools too large for brute force: against icepool, against known values, and refused when they are hopeless."""

from fractions import Fraction

import pytest
from icepool import d

from bot.dice import hands, keeps
from bot.dice.budget import Budget
from bot.dice.mean import mean, quick_mean
from bot.dice.pools import distribution
from bot.odds.rolls import roll_odds
from grammar.refusal import Refusal
from grammar.rolls import parse_expression


def chances_of(text):
    spread = distribution(parse_expression(text), Budget())
    return dict(zip(spread.totals.tolist(), spread.chances.tolist(), strict=True))


def assert_alike(ours, theirs):
    assert max(abs(ours.get(total, 0) - theirs.get(total, 0)) for total in {*ours, *theirs}) < 1e-10


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("20d10kh7", lambda: d(10).highest(20, 7)),
        ("20d10kl7", lambda: d(10).lowest(20, 7)),
        ("15d8dl3dh5", lambda: d(8).pool(15)[3:10].sum()),
        ("9d50dl4dh4", lambda: d(50).middle(9)),
        ("12d6rr1kh5mi4", lambda: (d(5) + 1).clip(4).highest(12, 5)),
        ("12d6kh5cs=4", lambda: d(6).pool(12).highest(5).keep_outcomes([4]).size()),
        ("1d30!>20", lambda: d(30).explode(range(21, 31), depth=30)),
        ("2d40kh1ro>35", lambda: d(40).highest(2).map(lambda face: d(40) if face > 35 else face)),
    ],
)
def test_distributions_match_icepool(text, oracle):
    die = oracle()
    assert_alike(chances_of(text), {total: float(die.probability(total)) for total in die})
    assert mean(parse_expression(text)) == pytest.approx(die.mean())


@pytest.mark.parametrize("text", ["5d6!kh3", "3d6!kl4", "4d4!dl1", "3d4!dh2", "4d6!kh3cs>4", "3dF!mi0kh2", "3d6kh1!"])
def test_quick_methods_match_following_every_hand(text):
    assert_alike(chances_of(text), hands.totals_by_hands(parse_expression(text), Budget()))


@pytest.mark.parametrize(
    ("text", "average"),
    [
        ("1d40601k1", 20301),
        ("1000d1000kh1000", 500_500),
        ("1000d1000!kh0", 0),
        ("50d100dl0!", 50 * 50.5 * 100 / 99),
        ("1d40601k1ro<20000", 20301 + 19999 / 40601 * (20301 - 10000)),
        ("1d100!>1", 5050),
        ("2d10000kh1", 6667.16665),
        ("10000d100000kh1", 100_000.5 - 100_000 / 10_001),
    ],
)
def test_large_dice_are_answered(text, average):
    assert roll_odds(parse_expression(text), None).mean == pytest.approx(average, rel=1e-6)
    assert mean(parse_expression(text)) == pytest.approx(average, rel=1e-6)


def test_a_keep_of_everything_costs_nothing():
    assert quick_mean(parse_expression("1d40601k1")) == 20301


@pytest.mark.parametrize(("text", "exact"), [("(1d6/2)*2", 3), ("100d6/2", Fraction(699, 4)), ("7d7/1", 28)])
def test_a_mean_from_floats_is_exact_when_it_is_a_simple_fraction(text, exact):
    assert mean(parse_expression(text)) == exact


def test_a_mean_from_floats_stays_a_hair_under_a_whole_number():
    assert int(mean(parse_expression("300d6kh1/1"))) == 5


@pytest.mark.parametrize(
    "text", ["1000d1000kh500", "1000d1000kh500/2", "100d100!kh50", "30d10!>8kh5", "10000d1000000ro1!dl1"]
)
def test_a_hopeless_pool_is_refused_before_any_of_the_work(text, monkeypatch):
    monkeypatch.delattr(hands, "_thrown")
    monkeypatch.delattr(keeps.Slice, "total")
    for solve in (mean, lambda expression: roll_odds(expression, None)):
        with pytest.raises(Refusal, match="too many ways"):
            solve(parse_expression(text))


def test_a_pool_that_outgrows_its_estimate_is_refused_too(monkeypatch):
    monkeypatch.setattr("bot.dice.budget._STEPS", 20_000)
    monkeypatch.setattr(hands, "_least_throws", lambda dice: 0)
    with pytest.raises(Refusal, match="too many ways"):
        chances_of("6d6!>4dl1")


def test_the_pools_of_one_roll_share_a_budget(monkeypatch):
    monkeypatch.setattr("bot.dice.budget._STEPS", 1_000)
    assert chances_of("4d6kh3")
    with pytest.raises(Refusal, match="too many ways"):
        chances_of("4d6kh3+4d6kh3+4d6kh3")


async def test_players_get_the_answer_or_the_sentence(table):
    assert (await table.play("odds 1d40601k1")).data["mean"] == 20301.0
    assert (await table.play("odds 20d6e6k10")).title == "Mean 51.10"
    for line in ("odds 1000d1000kh500", "attack 1000d1000kh500 stun vs Ogre"):
        assert "“1000d1000kh500” can fall in too many ways" in await table.refusal(line)
