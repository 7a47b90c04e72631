import random
from collections import Counter

import pytest

from bot.dice.rolling import Fate, roll
from bot.dice.source import ByteSource, seeded
from bot.odds.statistics import chi_square
from grammar.refusal import Refusal
from grammar.rolls import parse
from tests.support.dice import LoadedDice


def rolled(text, *faces):
    dice = LoadedDice(*faces)
    outcome = roll(parse("roll", text).roll, dice)[0]
    assert not dice.faces
    return outcome


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2+3*4", [], 14),
        ("20-5-3", [], 12),
        ("100/10/5", [], 2),
        ("7/2*2", [], 6),
        ("10-7/2", [], 7),
        ("-7/2", [], -4),
        ("(1-8)/2", [], -4),
        ("2*-3", [], -6),
        ("1d6-10", [3], -7),
        ("-1d4+1", [3], -2),
        ("4dF", [1, 2, 3, 3], 1),
        ("4d6kh3", [1, 6, 3, 4], 13),
        ("4d6kl1", [2, 6, 3, 4], 2),
        ("4d6dh1", [2, 6, 3, 4], 9),
        ("4d6dl1", [3, 3, 3, 3], 9),
        ("5d6kh3dl1", [1, 2, 3, 4, 5], 9),
        ("5d6dl1dl1", [1, 1, 1, 4, 5], 10),
        ("2d6kh5", [2, 3], 5),
        ("2d6!", [6, 2, 6, 1], 15),
        ("2d6!>=5", [5, 2, 3], 10),
        ("2d6!kh2", [6, 2, 5], 11),
        ("2d6kl1!", [6, 2], 2),
        ("2d6ro1", [1, 4, 1], 5),
        ("2d6ro<3", [3, 2, 6], 9),
        ("1d6rr<=2", [1, 2, 1, 5], 5),
        ("3d6mi3", [1, 3, 5], 11),
        ("3d6ma3", [1, 3, 5], 7),
        ("4d10cs>=7", [6, 7, 8, 1], 2),
        ("4d10cs>7", [6, 7, 8, 1], 1),
        ("1d4+1d20+1d20 adv", [1, 5, 15, 2], 18),
        ("1d20+3 dis", [5, 15], 8),
    ],
)
def test_totals(text, faces, total):
    assert rolled(text, *faces).total == total


def test_every_die_is_kept_with_its_fate():
    [pool] = rolled("3d6ro1!kh3", 1, 6, 2, 4, 5).pools
    assert pool.values == [1, 6, 2, 4, 5]
    assert pool.fates == {0: Fate.REROLLED, 1: Fate.EXPLODED, 2: Fate.DROPPED}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("9999d6!>1", "10,000 dice"),
        ("100x 99d1000000rr>1", "10,000 dice"),
        ("1d6/(1d1-1)", "zero"),
        ("999999999*999999999", "too large"),
    ],
)
def test_a_roll_that_cannot_finish_is_refused(text, words):
    with pytest.raises(Refusal, match=words):
        roll(parse("roll", text).roll, seeded(1))


@pytest.mark.parametrize("sides", [2, 6, 20, 100, 129, 255, 256, 1000])
def test_faces_from_seeded_bytes_pass_a_chi_square_test(sides):
    counts = Counter(ByteSource(random.Random(7).randbytes).roll(200 * sides, sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert chi_square(list(counts.values()))[1] > 0.001


@pytest.mark.parametrize("sides", [3, 6, 20, 100, 200])
def test_each_face_gets_the_same_number_of_byte_values(sides):
    faces = ByteSource(lambda size: bytes(range(256)) * 16).roll(2 * (256 - 256 % sides), sides)
    assert set(Counter(faces).values()) == {2 * (256 // sides)}


def test_a_wide_draw_from_the_uneven_top_is_thrown_away():
    assert ByteSource(lambda size: b"\xff\xff\xff\xff\x00\x00\x00\x07").roll(1, 1_000_000) == [8]
