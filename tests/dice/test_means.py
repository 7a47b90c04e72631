"""Means and distributions, against the real roller run over every possible sequence of faces."""

from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings

from bot.dice.mean import mean, quick_mean
from bot.dice.rolling import roll
from bot.dice.source import seeded
from bot.odds.rolls import roll_odds
from grammar.dice_nodes import Roll
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from tests.support import strategies


class _OutOfFaces(Exception):
    pass


class _Script:
    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, count, sides):
        if count > len(self.faces):
            raise _OutOfFaces(sides)
        return [self.faces.pop(0) for _ in range(count)]


def brute_force(expression):
    chances, open_paths = defaultdict(Fraction), [((), Fraction(1))]
    while open_paths:
        faces, chance = open_paths.pop()
        try:
            chances[roll(Roll(expression), _Script(faces))[0].total] += chance
        except _OutOfFaces as wanted:
            open_paths += [((*faces, face + 1), chance / wanted.args[0]) for face in range(wanted.args[0])]
    return chances


def assert_matches_brute_force(expression):
    chances = brute_force(expression)
    assert mean(expression) == sum(total * chance for total, chance in chances.items())
    odds = roll_odds(expression, 3)
    assert (odds.low, odds.high) == (min(chances), max(chances))
    assert odds.mean == pytest.approx(float(mean(expression)))
    assert odds.success == pytest.approx(float(sum(chance for total, chance in chances.items() if total >= 3)))


_finite = strategies.modifiers.filter(lambda step: not step.startswith(("!", "e", "rr")))


@settings(max_examples=150)
@given(strategies.dice(counts=(0, 1, 2), sides=(2, 4, "F"), steps=_finite))
def test_any_finite_pool_matches_brute_force(text):
    try:
        expression = parse_expression(text)
    except Refusal:
        assume(False)
    assert_matches_brute_force(expression)


@pytest.mark.parametrize(
    "text", ["2d4+1", "1d4-1d6-2+1d3", "3-(1d4+2)", "-1d4+5", "2dF+1d4[fire]", "1d4*3+1", "1+1d4/2"]
)
def test_the_quick_mean_of_a_sum_is_the_true_one(text):
    expression = parse_expression(text)
    exact = sum(total * chance for total, chance in brute_force(expression).items())
    assert quick_mean(expression) == (None if "/" in text else exact)


@pytest.mark.parametrize("text", ["4d6kh3", "1d6/2", "1d6*1d4-2d3", "(1d6-4)/1d3", "-1d4*3", "4d4dl1dh1", "4d4kh3cs>2"])
def test_arithmetic_matches_brute_force(text):
    assert_matches_brute_force(parse_expression(text))


@pytest.mark.parametrize(
    "text", ["3d6!kh2", "3d6rr<3kh2", "3d6kh2!", "2d6!ro1", "2d6mi2!>4cs>3", "3d4kl2rr1", "2d6!/2"]
)
def test_endless_pools_match_a_long_seeded_run(text):
    expression, dice = parse_expression(text), seeded(5)
    average = sum(roll(Roll(expression), dice)[0].total for _ in range(20_000)) / 20_000
    odds = roll_odds(expression, None)
    assert odds.mean == pytest.approx(float(mean(expression)))
    assert average == pytest.approx(odds.mean, abs=4 * odds.spread / 20_000**0.5)


@pytest.mark.parametrize(
    ("text", "exact"), [("1d6!", Fraction(21, 5)), ("5d6!", 21), ("1d6rr<3", Fraction(9, 2)), ("5d6!/1", 21)]
)
def test_known_means(text, exact):
    assert mean(parse_expression(text)) == exact


def test_a_mean_a_hair_under_a_whole_number_stays_under_it():
    assert int(mean(parse_expression("300d6kh1"))) == 5


def test_only_cheap_means_are_called_quick():
    texts = ["10000d1000000", "4d6kh3", "1000d1000kh500", "1d1000000!", "1d6/2"]
    assert [quick_mean(parse_expression(text)) is not None for text in texts] == [True, True, False, False, False]
