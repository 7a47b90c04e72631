"""A printed line reads back as the meaning that it was printed from, and no word of the rules is idle in a line."""

import random

import pytest

from bot.rulesets import ruleset_for
from bot.rulesets.vocabulary import lexicon_of
from grammar.lexicon import _shared
from grammar.parser import parse
from grammar.printer import printed
from grammar.refusal import Refusal
from grammar.scanner import Table
from grammar.text import name_key

CAST = ("Ann", "Old Tom", "Thug", "Thug 2", "Fire Storm")
WEAPONS = ("glaive", "short sword", "+1 axe", "claw")


class Cast(Table):
    def is_here(self, key):
        return key in map(name_key, CAST)

    def mention(self, name):
        return "sure" if self.is_here(name.key) else None

    def weapons(self, attackers, targets):
        return WEAPONS


def read(rule, line, system="save"):
    return parse(rule, line, Cast(lexicon_of(ruleset_for(system))))


def pieces(text):
    return [each.strip() for each in text.split("|")]


D20_HEADS = pieces(
    "glaive | 2 claws | short sword | +1 axe | claw and glaive | 2d6+1 | +4 | 7 | 1d8 rusty scythe | 6d6 fire bolt | "
    '1d8+3 silver rapier | +2 mace 1d8+4 | 3d4 "odd thing" | 1d6 club then 1d4 dagger | damage 5 | will 13 or dazed'
)
D20_PARTS = pieces(
    "lethal | stun | hit +6 | hit +9/+4 | +2 to hit | attack -1 | +3 damage | +1d6 fire | sneak attack 2d6 | cold | "
    "magic | cold iron | flanking | +2 charge | cover | power attack 1 | 20% miss chance | crit | 19-20/x3 | x2 | "
    "crit 18-20/+4 | autohit | ranged | thrown | +5 touch | reflex 14 half | dc 12 will negates | save -2 | -1 | "
    "fort 15 or sickened 1d4 minutes | nat 17 | rolled 4/9 | total 11 | hit 12+3 | anyway | by Old Tom | with"
)
RANKED_HEADS = pieces(
    "glaive | 8 | damage 9 | eye beams 7 | affliction 6 will | weaken dodge 4 fort | Unarmed +7, DC 21 | "
    "affliction 5 fort hindered and vulnerable/immobile/asleep | damage 4 linked weaken str 4 will"
)
RANKED_PARTS = pieces(
    "hit +6 | +2 to hit | area | perception | multiattack | cumulative | penetrating | penetrating 3 | routine | "
    "accurate 2 | all-out 1 | total cover | improved critical 2 | ranged | by Ann | rolled 7 | fire"
)
TARGETS = pieces("vs Ann | vs Thug 2, Fire Storm | vs Old Tom # at last | vs Newt toughness 4 dr 2/magic hidden")
OTHERS = {
    "character_add": (
        pieces('Newt | Iron Will 2 | "Odd, One" | 3 thugs | hidden Lich'),
        pieces(
            "toughness 4 | ac 15 | defense +2 | will -1 | str 14 | sailing +3 | dr 5/good and silver | resist fire 5 | "
            "immune cold | minion | no evasion | x3 | mine | owner none | offstage | from Ann | attack +2 damage +3 | "
            "hero +=1 | stealth none | level 3 halfling rogue | sneak attack 2d6"
        ),
    ),
    "condition": (
        pieces("Ann: prone | Thug 2 shaken and prone | Old Tom: warded | Ann, Thug: mage armor +4 ac"),
        pieces(
            "attack +1 | -2 saves and checks | 3 rounds | for 1d4 minutes | until its next turn | until end of turn | "
            "until the end of Thug 2's next turn | for the rest of the fight | until removed"
        ),
    ),
    "check": (
        pieces("Ann: will | Thug 2 stealth | secret Old Tom: reflex save | sailing"),
        pieces("15 | dc 9 | +2 | vs fear | rolled 12 | total 8 | take 10 | or blinded 2 rounds"),
    ),
    "marks": (pieces("Ann | Thug 2: | Ann, Old Tom"), pieces("2 stun | lethal | 3 lethal hits | dead | 1 hit")),
    "entrants": (pieces("Ann 12, | together Thug 2 7,"), pieces("Old Tom | Fire Storm 3 together | Thug: 2")),
}


def generated(pick, heads, parts, tails=("",)):
    words = [pick.choice(heads), *pick.sample(parts, pick.randint(0, 3)), pick.choice(tails)]
    return pick.choice([" ", ", "]).join(words[:-1]) + f" {words[-1]}".rstrip()


SHAPES = [
    ("attack", "save", D20_HEADS, D20_PARTS, TARGETS),
    ("attack", "mm3e", RANKED_HEADS, RANKED_PARTS, TARGETS),
    ("weapon_add", "save", [f"Ann: pike {each}" for each in D20_HEADS[5:]], D20_PARTS[:-6], [""]),
    ("weapon_add", "mm3e", [f"Ann: trick: {each}" for each in RANKED_HEADS[1:]], RANKED_PARTS, [""]),
    *((rule, "save", heads, parts, [""]) for rule, (heads, parts) in OTHERS.items()),
]


@pytest.mark.parametrize(("rule", "system", "heads", "parts", "tails"), SHAPES, ids=[f"{r}-{s}" for r, s, *_ in SHAPES])
def test_printing_and_reading_a_line_gives_the_same_line(rule, system, heads, parts, tails):
    pick, lines, changed = random.Random(1), set(), {}
    for _ in range(300):
        try:
            lines.add(printed(read(rule, generated(pick, heads, parts, tails), system)))
        except Refusal as refusal:
            lines.update(each.line for each in refusal.choices if "more than one way" in refusal.message)
    for line in lines:
        try:
            again = printed(read(rule, line, system))
        except Refusal as refusal:
            again = refusal.message
        if again != line:
            changed[line] = again
    assert not changed, list(changed.items())[:6]
    assert len(lines) > 15


ACTING = {"UNPLAYED", "CONDITION", "MANEUVER", "TRADE", "SWITCH", "ENERGY", "QUALITY", "TYPE", "REACH", "TOUCH", "SAVE"}


@pytest.mark.parametrize("system", ["save", "mm3e"])
@pytest.mark.parametrize("form", ["glaive {} vs Ann", "glaive vs Ann {}", "damage 8, {} vs Ann"])
def test_a_word_of_the_rules_changes_the_meaning_or_gets_a_question(system, form):
    lexicon = lexicon_of(ruleset_for(system))
    every = _shared("d20" if system == "save" else system).senses | lexicon._own.senses
    words = [key for key, senses in every.items() if any(each.role in ACTING for each in senses)]
    words = [each for each in words if not each.startswith(("toughness", "damage save"))]  # what resists anyway
    plain, idle = read("attack", form.format(""), system), []
    for word in words:
        try:
            line = read("attack", form.format(word), system)
        except Refusal:
            continue
        if line == plain or (line.swings[0].name and not line.swings[0].tags):
            idle.append(word)
    assert idle == []
    assert len(words) > 500
