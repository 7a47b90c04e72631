from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grammar.dice_nodes import Roll
from grammar.refusal import Refusal
from grammar.rolls import parse, parse_expression, parse_saved_roll
from grammar.text import checked_line
from tests.support.strategies import garbled_line, rolls


def read(text):
    return parse("roll", checked_line(text)).roll


@pytest.mark.parametrize(
    ("typed", "echo"),
    [
        ("1d20−2", "1d20-2"),
        ("1d20 — 2", "1d20-2"),
        ("1d20+1D4", "1d20+1d4"),
        ("４Ｄ６＋２", "4d6+2"),
        ("4d6 kh3", "4d6kh3"),
        ("4d6 kh 3", "4d6kh3"),
        ("4d6 drop lowest", "4d6dl1"),
        ("4d6d1", "4d6dl1"),
        ("4d6pl", "4d6dl1"),
        ("4d6ph2", "4d6dh2"),
        ("2d20k", "2d20kh1"),
        ("d%", "1d100"),
        ("4df", "4dF"),
        ("2d6x10", "2d6*10"),
        ("6×2d6", "6*2d6"),
        ("6x 2d6", "6x 2d6"),
        ("6#2d6", "6x 2d6"),
        ("3d6e6", "3d6!=6"),
        ("3d6!≥5", "3d6!>=5"),
        ("2d6 min 2 max5", "2d6mi2ma5"),
        ("1d8[Fire]+2", "1d8[Fire]+2"),
        ("1d20+3 ADVANTAGE Dodge check", "1d20+3 adv # Dodge check"),
        ("1d20 dragon kick", "1d20 # dragon kick"),
        ("1d20 **big** hit", "1d20 # **big** hit"),
        ("2 *d6*2", "2*1d6*2"),
        ("1d20 disarm", "1d20 # disarm"),
        ("2d6 max damage", "2d6 # max damage"),
        ("1d20+5 Will vs 15", "1d20+5 vs 15 # Will"),
        ("1d20+5 vs. AC 15", "1d20+5 vs 15"),
        ("1d20 attack on R2D2", "1d20 # attack on R2D2"),
        ("1d20 # aided, +2 later", "1d20 # aided, +2 later"),
        ("1d20+2 secret", "secret 1d20+2"),
    ],
)
def test_a_roll_is_echoed_as_it_was_read(typed, echo):
    assert str(read(typed)) == echo


@pytest.mark.parametrize(
    ("typed", "words", "place"),
    [
        ("4d6zz", "zz", "zz"),
        ("1d20+?", "dice or a number", "?"),
        ("1d20 5", "not joined", "5"),
        ("1d20 d6", "not joined", "d6"),
        ("1d20 stealth +5", "not joined", "+5"),
        ("1d20 stealth - 5", "not joined", "- 5"),
        ("1d20 fire 2d6", "not joined", "2d6"),
        ("2d6 fire x2", "not joined", "x2"),
        ("1d20+5 kh1", "not joined", "kh1"),
        ("1d20 vs 15+2", "not joined", "vs 15+2"),
        ("1d20 vs", "not joined", "vs"),
        ("2d6r2", "ro2 to reroll once, or rr2", "r2"),
        ("4d6>4", "cs>4 or cs>=4", ">4"),
        ("1.5d6", "whole numbers", ".5d6"),
        ("1d20d6", "drops more dice", "1d20"),
        ("3d1!", "never end", "3d1"),
        ("1d6!>0", "never end", "1d6"),
        ("1d4rr<5", "never end", "1d4"),
        ("1d6!!", "One “!”", "1d6"),
        ("4d6cs>3kh1", "must come last", "4d6"),
        ("1d6" + "ro1" * 11, "10 modifiers", "1d6"),
        ("1d0", "1,000,000 sides", "1d0"),
        ("1d1000001", "1,000,000 sides", "1d1000001"),
        ("101x 1d6", "100 times", "101x"),
        ("1d20 adv dis", "clashes", "dis"),
        ("(1d6", "never closed", ""),
        ("10001d6", "10,000 dice", None),
        ("100x 101d6", "10,000 dice", None),
        ("2d6 adv", "no such die", None),
        ("(" * 51 + "1" + ")" * 51, "50 deep", None),
        ("1+" * 500 + "1", "1,000 characters", None),
        ("1d6\x00", "cannot be shown", None),
    ],
)
def test_a_refusal_says_what_is_wrong_and_where(typed, words, place):
    with pytest.raises(Refusal) as caught:
        read(typed)
    assert words in caught.value.message
    assert (caught.value.at and caught.value.at.text) == place


@pytest.mark.parametrize("typed", ["10000d6", "100x 100d6", "1d1000000", "(" * 50 + "1" + ")" * 50, "1+" * 499 + "1"])
def test_a_roll_at_a_limit_is_read(typed):
    assert isinstance(read(typed), Roll)


def test_the_cache_does_not_confuse_lines_that_differ_in_spaces():
    assert str(read("10")) == "10"
    with pytest.raises(Refusal):
        read("1 0")


@settings(max_examples=400)
@given(rolls)
def test_an_echo_parses_back_to_the_same_roll(typed):
    try:
        roll = read(typed)
    except Refusal:
        assume(False)
    assert parse("roll", str(roll)).roll == roll


@settings(max_examples=600)
@given(
    st.text(max_size=30)
    | st.text("0123456789dkhlro!<>=+-*/()x#[] %fmicsv", max_size=14)
    | st.randoms(use_true_random=True).map(garbled_line)
)
def test_any_text_is_read_or_cleanly_refused(typed):
    try:
        read(typed)
    except Refusal as refusal:
        assert refusal.message.endswith((".", "?"))
        assert not any(leak in refusal.message for leak in ("Token", "$END", "LPAR", "lark"))


def test_the_commonest_damage_is_built_as_the_parser_builds_it():
    firsts = ["7", "99", "1d6", "99d99", "100d6", "2d100", "0"]
    for text in map("".join, product(["", "+", "-"], firsts, ["", "+3", "-12", "+0", "+007"])):
        assert parse_expression(text) == parse_saved_roll(text).written, text
