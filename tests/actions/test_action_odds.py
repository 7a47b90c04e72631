"""`/odds` and `/simulate` follow the rules that `/attack` plays."""

from collections import Counter

import pytest


async def odds(table, text):
    outcomes = (await table.play(f"odds {text}")).data["outcomes"]
    return {outcome: chance for outcome, chance in outcomes.items() if chance}


async def test_the_chance_of_a_miss_counts_every_adjustment(either_arena):
    for text, misses in [
        ("glaive flanking", 8 / 20),
        ("glaive cover power attack 2", 16 / 20),
        ("glaive concealed", 1 - 10 / 20 * 4 / 5),
        ("2 claws and bite", 9 / 20 * 9 / 20 * 14 / 20),
        ("spear by Guard 1-2", 15 / 20 * 15 / 20),
    ]:
        assert (await odds(either_arena, f"{text} vs Dummy"))["miss"] == pytest.approx(misses), text
    assert (await odds(either_arena, "will 14 or shaken vs Dummy"))["affected"] == pytest.approx(9 / 20)


async def test_the_odds_are_what_every_pair_of_dice_gives(either_arena, attack):
    """The first die matters only as a save made or failed, which Reflex +4 against DC 12 does on 13 faces and 7."""
    await either_arena.play("character edit Paladin ref 4 resist fire 3")
    line, chances = "sunburst reflex 12 half vs Paladin", Counter()
    for first, faces in ((8, 13), (7, 7)):
        for second in range(1, 21):
            [outcome] = await attack(line, "outcome", dice=[first, second])
            chances[outcome] += faces / 400
            await either_arena.play("undo")
    assert await odds(either_arena, line) == pytest.approx(dict(chances))


async def test_simulated_battles_agree_with_the_exact_figures(either_arena):
    text = "2 claws and bite flanking vs Paladin battles 4000 seed 5"
    found = (await either_arena.play(f"simulate {text}")).data
    for measure in ("hits", "attacks"):
        assert found["per_battle"][measure] == pytest.approx(found["exact"][measure], rel=0.05)
    assert found["exact"]["attacks"] > found["exact"]["hits"]
