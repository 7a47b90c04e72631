import re
import textwrap
from pathlib import Path

import pytest

from bot.formats.reading import read_file
from bot.rules.damage import damage_bonus, damage_type
from bot.rulesets import ruleset_for
from grammar.refusal import Refusal

SAVE = ruleset_for("save", {})
LAYOUTS = {
    name: Path(__file__).with_name("samples").joinpath(f"{name}.txt").read_text("utf-8")
    for name in ("d20-3.5", "d20-3.0", "d20-modern", "pathfinder")
}
LURKER = ("Marsh Lurker", 13, 11, 2, -1, [("claw", 8, 7, "lethal"), ("tail slap", 3, 6, "stun")])


def read(text):
    return [
        (
            each.name,
            each.sheet.toughness,
            each.sheet.defense,
            each.sheet.stats.get("dodge", 0),
            each.sheet.stats.get("initiative", 0),
            [
                (arm.name, next(iter(arm.hit), None), damage_bonus(SAVE, arm.damage), damage_type(SAVE, arm))
                for arm in each.sheet.weapons
            ],
        )
        for each in read_file(text.encode()).characters
    ]


def wrapped(width):
    return lambda text: "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


MANGLES = {
    "as it is": str,
    "tabs": lambda text: text.replace(": ", ":\t"),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "one line": lambda text: text.replace("\n", " "),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "capital dice": lambda text: re.sub(r"(?<=\d)d(?=\d)", "D", text),
    "no colons": lambda text: text.replace(":", ""),
    "capital ranges": lambda text: text.replace(" melee (", " Melee ("),
    "true minus": lambda text: text.replace("–", "−"),
    "ligatures": lambda text: text.replace("fl", "ﬂ").replace(" +", "\u00a0+"),
    "bold labels": lambda text: re.sub(r"(?m)^([\w /]+:)", r"**\1**", text),
    "fenced": lambda text: f"```\n{text}```",
    "after some chat": lambda text: f"Here is tonight's monster!\n\n{text}",
    **{f"wrapped at {width}": wrapped(width) for width in range(24, 60, 5)},
}


@pytest.mark.parametrize("mangle", MANGLES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_creature_however_it_is_pasted(layout, mangle):
    assert read(MANGLES[mangle](LAYOUTS[layout])) == [LURKER]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_blocks_one_after_another(gap):
    text = gap.join(re.sub("(?i)lurker", f"Beast {place}", block) for place, block in enumerate(LAYOUTS.values()))
    assert [(name[-1], *rest) for name, *rest in read(text)] == [(str(place), *LURKER[1:]) for place in range(4)]


def side_by_side(gap):
    rows = ["Lurkers", f"{gap}Marsh Lurker{gap}Lurker, Elder", f"{gap}Large Magical Beast{gap}Huge Magical Beast"]
    for line in LAYOUTS["d20-3.5"].strip().split("\n")[2:]:
        label, value = line.split(": ")
        rows.append(gap.join([f"{label}:", value, value.replace("Fort +7", "Fort +9")]))
    return "\n".join(rows)


@pytest.mark.parametrize("gap", ["\t", "    "])
def test_creatures_side_by_side(gap):
    assert read(side_by_side(gap)) == [LURKER, ("Lurker, Elder", 15, *LURKER[2:])]


def test_columns_that_have_run_together_are_refused():
    with pytest.raises(Refusal, match="several creatures"):
        read(side_by_side(" "))


@pytest.mark.parametrize(
    ("line", "weapons"),
    [
        ("+1 greataxe +9/+4 melee (3d6+7/×3)", [("greataxe", 9, 17, "lethal")]),
        ("Mwk composite longbow (+2 Str bonus) +5 ranged (1d8+2/x3)", [("composite longbow", 5, 6, "lethal")]),
        ("Whip +2 melee (1d3 nonlethal)", [("whip", 2, 2, "stun")]),
        ("Swarm (2d6 plus poison)", [("swarm", None, 7, "lethal")]),
        ("2 hooves –2 melee (1d4+1*)", [("hoof", -2, 3, "stun")]),
        ("Bite +4 melee (1 plus 1d2 Con)", [("bite", 4, 1, "lethal")]),
        (
            "Dagger +1 melee (1d4) or dagger +3 ranged (1d4)",
            [("dagger", 1, 2, "lethal"), ("ranged dagger", 3, 2, "lethal")],
        ),
        ("Touch +7 melee (attach)", []),
        ("Bite +4 melee (2d10000)", []),
        ("—", []),
    ],
)
def test_attack_lines(line, weapons):
    assert read(f"Thing\nInitiative: +0\nArmor Class: 10\nAttack: {line}\nSaves: Fort +1")[0][5] == weapons


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Bandit\nFeats: Tough\nCombat: Attack +3, Damage +4 (sword) or +1 (unarmed), Defense Dodge/Parry +2/+3, "
            "Initiative +2\nSaving Throws: Toughness +3 (+1 Con, +2 armor), Fortitude +4, Reflex +2",
            ("Bandit", 3, 12, 2, 2, [("sword", 3, 4, "lethal"), ("unarmed", 3, 1, "stun")]),
        ),
        (
            "Iron Comet PL 10\nSaves: Toughness +12 (8 Impervious), Fortitude +9, Reflex +4\n"
            "Combat: Attack +8, Damage +12 (blast), Defense +8 (+4 flat-footed), Initiative –1",
            ("Iron Comet", 12, 18, 4, -1, [("blast", 8, 12, "stun")]),
        ),
        (
            "Guard\nToughness +2, Defense 13\nAttack: Rifle +4 (Damage +5)",
            ("Guard", 2, 13, 0, 0, [("rifle", 4, 5, "lethal")]),
        ),
        (
            "Paragon PL10\nOffense: Initiative +1, Unarmed +8 (Close, Damage 12).\n"
            "Defense: Dodge 8, Parry 8, Fortitude 12, Toughness 12, Will 8.",
            ("Paragon", 12, 18, 8, 1, [("unarmed", 8, 12, "stun")]),
        ),
    ],
)
def test_blocks_that_state_their_toughness(text, expected):
    assert read(text) == [expected]


def test_a_feat_called_toughness_is_not_a_score():
    assert read(LAYOUTS["d20-3.5"].replace("Toughness (2)", "Toughness +3")) == [LURKER]
    with pytest.raises(Refusal, match="no Fort save"):
        read(LAYOUTS["d20-3.5"].replace("Toughness (2)", "Toughness +3").replace("Fort +7", "Fort —"))


def test_what_is_left_out_is_reported():
    assert "tongue (pull), which does no damage" in read_file(LAYOUTS["d20-3.5"].encode()).left_out
