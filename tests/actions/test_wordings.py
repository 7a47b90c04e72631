"""However an action is worded, it is played as it was meant or not at all."""

import random
import re
from typing import NamedTuple

import pytest

LINES = 250
TO_HIT = {"flanking": 2, "charge": 2, "cover": -4}
SPELLINGS = {
    "flanking": ["flanking", "+2 flanking", "flanking +2", "FLANKING"],
    "charge": ["charge", "charging", "+2 charge"],
    "cover": ["cover", "with cover"],
}


class Worded(NamedTuple):
    line: str
    results: list  # for each swing: attacker, target, bonus, the die needed, and the saves with their DCs


def weapon(pick):
    """Its phrases, its owner, and each swing's bonuses to damage and to hit."""
    if pick.random() < 0.3:
        count, flat, hit = pick.randint(1, 4), pick.randint(1, 9), pick.randint(1, 14)
        damage = pick.choice(["{}", "{} damage", "damage {}", "dmg {}"]).format(f"{count}d6+{flat}")
        aim = pick.choice(["hit +{}", "+{} to hit", "attack +{}", "+{} atk", "to hit +{}"]).format(hit)
        return (
            [damage, aim, pick.choice(["lethal", "stun", "sword"]), "by Yeti"],
            "Yeti",
            [(count * 7 // 2 + flat, hit)],
        )
    names, owner, swings = pick.choice(
        [
            (["glaive", "with glaive", "Glaive"], "Paladin", [(9, 7)]),
            (["longbow full", "full longbow"], "Paladin", [(5, 12), (5, 7), (5, 2)]),
            (["2 claws", "two claws", "claw x2"], "Yeti", [(8, 8), (8, 8)]),
            (["spear by Guard 2", "by Guard 2 spear"], "Guard 2", [(5, 2)]),
        ]
    )
    named = [f"by {owner}"] * (owner != "Guard 2" and pick.random() < 0.5)
    return [pick.choice(names), *named], owner, swings


def adjustments(pick, saved, hands):
    """Their phrases, and what they add to damage and to hit."""
    chosen = [name for name in TO_HIT if pick.random() < 0.25]
    phrases, damage, hit = [pick.choice(SPELLINGS[name]) for name in chosen], 0, sum(map(TO_HIT.get, chosen))
    if pick.random() < 0.3:
        power = pick.randint(1, 5)
        phrases.append(pick.choice(["power attack {}", "power attack for {}"]).format(power))
        damage, hit = damage + power * hands, hit - power
    if saved and pick.random() < 0.5:
        more = pick.choice([-3, -1, 1, 3, 4])
        phrases.append(pick.choice(["{:+} to hit", "{:+} attack", "attack {:+}", "atk {:+}"]).format(more))
        hit += more
    if saved and pick.random() < 0.5:
        more = pick.choice([-1, 1, 3, 5])
        phrases.append(pick.choice(["{:+} damage", "damage {:+}", "{:+} dmg", "dmg {:+}"]).format(more))
        damage += more
    return phrases, damage, hit


def saves(pick):
    """Their phrases, and each one's stat and DC. A save for half is set so high that only a natural 20 makes it."""
    phrases, checks = [], []
    if pick.random() < 0.3:
        dc = pick.randint(26, 35)
        forms = ["reflex {} half", "ref dc {} half", "dc {} reflex half", "(Reflex DC {} for half)"]
        phrases.append(pick.choice(forms).format(dc))
        checks.append(("ref", dc))
    if pick.random() < 0.3:
        dc = pick.randint(10, 20)
        forms = ["fort {} or dazzled", "fortitude dc {} or dazzled 2 rounds", "DC {} Fort save or dazzled for 1 round"]
        phrases.append(pick.choice(forms).format(dc))
        checks.append(("fort", dc))
    return phrases, checks


def worded(pick):
    phrases, owner, swings = weapon(pick)
    hands = 2 if re.search("glaive|spear", phrases[0].lower()) else 1
    adjusting, damage, hit = adjustments(pick, not any("d6" in phrase for phrase in phrases), hands)
    saving, checks = saves(pick)
    target, defense = pick.choice([("Dummy", 18), ("Guard 1", 13)])
    phrases += [*adjusting, *saving, f"{pick.choice(['vs', 'vs.', 'against'])} {target}"]
    pick.shuffle(phrases)
    line = phrases[0] + "".join(pick.choice([" ", " ", ", "]) + phrase for phrase in phrases[1:])
    return Worded(line, [(owner, target, bonus + damage, defense - aim - hit, checks) for bonus, aim in swings])


def as_played(result, meant):
    """A swing that misses rolls no saves, so it says nothing about them."""
    checks = meant[-1] if result["outcome"] == "miss" else [(each["stat"], each["dc"]) for each in result["checks"]]
    return result["attacker"], result["target"], result["bonus"], result.get("needs"), checks


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_shuffled_action_is_played_as_meant_or_questioned(arena, seed):
    pick, played, misread = random.Random(seed), 0, {}
    for action in (worded(pick) for _ in range(LINES)):
        reply = await arena.send(f"attack {action.line} anyway", dice=[19] * 12)
        assert reply.status != "failed", action.line
        if reply.status == "ok":
            played += 1
            found = [as_played(result, action.results[0]) for result in reply.data["results"]]
            if found != action.results:
                misread[action.line] = found, action.results
            if any(result["checks"] and not result["checks"][-1]["success"] for result in reply.data["results"]):
                await arena.play("undo")
    assert misread == {}
    assert played > LINES * 0.7


DOUBTFUL = [
    "glaive bless 3 vs Dummy",
    "glaive vs Dummy +3",
    "glaive +1 attack +3 vs Dummy",
    "glaive to hit +3 damage vs Dummy",
    "glaive +4 flanking vs Dummy",
    "glaive not flanking vs Dummy",
    "glaive max damage vs Dummy",
    "longbow -2 range vs Dummy",
    "longbow 60 ft vs Dummy",
    "2 claws +1 bite vs Dummy",
    "claw and 1d6 fire vs Dummy",
    "claw fort 12 or 1d4 poison vs Dummy",
    "sunburst reflex 15 vs Dummy",
    "sunburst dc 15 vs Dummy",
    "sunburst vs Guard 1 -2",
    *(f"sunburst {word} vs Dummy" for word in ("area", "affliction 6", "half", "negates", "will", "flanking")),
]


async def test_a_number_or_a_rule_word_that_does_nothing_is_never_played(either_arena):
    for command in ("attack", "odds"):
        played = [text for text in DOUBTFUL if (await either_arena.send(f"{command} {text}")).status != "refused"]
        assert played == [], command


async def test_the_label_of_a_roll_swallows_no_part_of_it(table):
    for text in ("5d8 t6", "5d8 ie8", "9 % 4", "3 ^ 2", "4d4 ! Darts", "d20+2 without advantage", "2d6 fire 1d6 cold"):
        assert (await table.send(f"roll {text}")).status == "refused", text
    assert (await table.play("roll 1d8 minus 2", dice=[7])).data["totals"] == [5]
    assert (await table.play("roll d20+2 (advantage)", dice=[4, 15])).data["totals"] == [17]
