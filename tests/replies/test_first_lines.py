"""The first line says who did what to whom, in words with one meaning, and keeps secrets."""

import re

import pytest

from bot.replies.text import plain
from bot.rulesets import SYSTEMS, ruleset_for
from tests.support.table import GM, OWNER

D20_CAST = """
    character add Hild toughness 4 defense 14 str 14 bab 3 level 5 wis 16 int 14 will 1 fort 2
    weapon add Hild: mace +5 lethal hit +6
    character add Yeti toughness 5 defense 12 str 12 will 0 ref 0 fort 3
    character add Imp x3 toughness 0 defense 12 ref 0
"""
HEROES = """
    campaign system mm3e
    character add Moth toughness 4 dodge 6 parry 6 str 3 will 4 hero 2
    character add Slab toughness 9 dodge 2 parry 2 str 6 will 1
"""


@pytest.mark.parametrize(
    ("line", "dice", "title"),
    [
        ("attack mace by Hild vs Yeti", [10, 13], "Hild hits Yeti: a lethal wound, now -1 on saves"),
        ("attack mace by Hild vs Yeti", [10, 15], "Hild hits Yeti: no harm"),
        ("attack mace by Hild vs Yeti", [10, 8], "Hild hits Yeti: stunned, a lethal wound, now -1 on saves"),
        ("attack mace by Hild vs Yeti", [20, 10, 1], "Hild hits Yeti with a critical: disabled"),
        ("attack mace by Hild vs Yeti", [2], "Hild misses Yeti"),
        ("attack 3 maces by Hild vs Yeti", [2, 3, 4], "Hild misses Yeti 3 times"),
        (
            "attack 3 maces by Hild vs Yeti",
            [10, 14, 2, 10, 14],
            "Hild hits Yeti 2 of 3 times: 2 lethal wounds, now -2 on saves",
        ),
        ("attack +1 stun hit +0 by all Imp vs Yeti", [2, 2, 2], "Imp 1–3 miss Yeti 3 times"),
        ("attack mace by Hild vs Yeti, Imp 1", [2, 10, 1], "Hild attacks Yeti and Imp 1: Imp 1 falls, Yeti is missed"),
        (
            "attack +8 fire reflex 12 half by Hild vs all Imp",
            [1, 1, 1, 1, 20, 20],
            "Hild's attack catches Imp 1–3: two fall, one is unharmed",
        ),
        ("attack trip by Hild vs Yeti", [15, 15, 2], "Hild trips Yeti: prone"),
        ("attack trip by Hild vs Yeti", [15, 2, 15], "Hild fails to trip Yeti"),
        ("attack trip by Hild vs Yeti", [2], "Hild fails to trip Yeti: a miss"),
        ("cast hold person by Hild vs Yeti", [2], "Hild casts hold person on Yeti: paralysed (5 rounds)"),
        ("cast hold person by Hild vs Yeti", [19], "Hild casts hold person on Yeti: resisted"),
        ("cast bull's strength by Hild on Yeti", [], "Hild casts bull's strength on Yeti (5 minutes)"),
        ("mark Yeti 2 stun", [], "Yeti is marked: 2 stun wounds, now -2 vs stun"),
        ("condition add all Imp: prone 2 rounds", [], "Imp 1–3 are prone (2 rounds)"),
        ("condition add Hild: bull's strength", [], "Hild gains bull's strength"),
        ("check Hild: will 12", [11], "Hild passes a Will save"),
        ("check Yeti: fort 12 or shaken", [3], "Yeti fails a Fortitude save, and is shaken"),
        ("check will 12 by Hild, Yeti", [3, 15], "Hild fails a Will save, and Yeti passes"),
        ("check Hild: str", [9], "Hild rolls 11 on a Str check"),
        ("action Hild: defend", [], "Hild takes the defend action: defending (until its turn)"),
    ],
)
async def test_who_did_what_to_whom(table, line, dice, title):
    await table.play(D20_CAST)
    assert (await table.play(line, dice=dice)).title == title


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("heal Yeti 1 wound", "Yeti is healed: 1 lethal wound removed, now -2 vs stun, -1 vs lethal"),
        ("heal Yeti 9 stun", "Yeti is healed: 1 stun wound removed, now -2 on saves"),
        ("heal Yeti", "Yeti is healed: 2 lethal wounds, 1 stun wound and disabled removed"),
        ("heal Yeti 5 points", "Yeti is cured: 1 lethal wound, 1 stun wound and disabled removed, now -1 on saves"),
        (
            "cast cure serious wounds by Hild on Yeti",
            "Hild casts cure serious wounds on Yeti: 2 lethal wounds, 1 stun wound and disabled removed",
        ),
        ("rest Yeti 1 minute", "Yeti rests for 1 minute: 1 stun wound removed, now -2 on saves"),
    ],
)
async def test_a_cure_says_what_it_removed(table, line, title):
    await table.play(f"{D20_CAST}mark Yeti 2 lethal, 1 stun, disabled")
    assert (await table.play(line)).title == title


async def test_each_system_keeps_its_own_terms(table):
    await table.play(HEROES)
    punch = "attack damage 6 hit +8 by Moth vs Slab"
    assert (await table.play(punch, dice=[10, 10])).title == "Moth hits Slab: bruised, now -1 vs damage"
    assert (await table.play(punch, dice=[10, 5])).title == "Moth hits Slab: dazed, now -2 vs damage"
    assert "dazed removed" in (await table.play("action Slab: recover")).title
    await table.play("campaign system true20")
    assert (await table.play("attack +6 lethal vs Slab", dice=[10])).title.startswith("The attack hits Slab: hurt, now")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_hit_only_ever_means_that_an_attack_landed(table, system):
    await table.play(f"campaign system {system}\ncharacter add Yeti toughness 5 defense 12")
    attack = f"attack {'damage 3' if system == 'mm3e' else '+3 lethal'} vs Yeti"
    for face in (12, 8, 11):
        text = (await table.play(attack, dice=[face])).text.replace("attack hits Yeti", "")
        text += (await table.play("status Yeti")).text
        assert not re.search(r"(?<!to )(?<!to be )\bhits?\b", text)


async def test_the_deciding_roll_is_in_the_message_and_the_rest_is_below(table):
    await table.play(D20_CAST)
    landed = await table.play("attack mace by Hild vs Yeti", dice=[10, 15])
    assert list(map(plain, landed.lines)) == ["Yeti's save: d20 (15) + 5 Toughness = 20 vs DC 20: saves exactly"]
    assert plain(landed.working[-1]) == "To hit: d20 (10) + 6 = 16 vs Defense 12: hits"
    missed = await table.play("attack mace by Hild vs Yeti", dice=[2])
    assert list(map(plain, missed.lines)) == ["To hit: d20 (2) + 6 = 8 vs Defense 12: misses"]
    both = await table.play("attack 2 maces by Hild vs Yeti", dice=[2, 10, 16])
    assert list(map(plain, both.lines)) == [
        "Mace 1: miss · 8 to hit vs Defense 12",
        "Mace 2: no harm · save 21 vs DC 20",
    ]
    tripped = await table.play("attack trip by Hild vs Imp 1", dice=[15, 9, 4])
    assert "Imp 1 rolls: d20 (4) + 0 = 4: loses by 7" in map(plain, tripped.lines)


@pytest.mark.parametrize(
    ("line", "dice", "title"),
    [
        ("attack mace by Hild vs Yeti", [10, 20], "Hild hits Yeti: a wound"),
        ("attack 2 maces by Hild vs Yeti", [10, 20, 10, 20], "Hild hits Yeti twice: 2 wounds"),
        ("mark Yeti 3 lethal", [], "Yeti is marked"),
        ("heal Yeti 2 lethal", [], "Yeti is healed"),
        ("cast cure light wounds by Hild on Yeti", [], "Hild casts cure light wounds on Yeti: healed"),
        ("check Yeti: will", [7], "Yeti rolls a Will save in secret"),
        ("cast hold person level 9 dc 12 by Yeti vs Hild", [19], "Yeti casts a spell on Hild: resisted"),
    ],
)
async def test_a_hidden_characters_numbers_are_in_no_first_line_and_not_in_the_log(table, line, dice, title):
    await table.play(f"campaign gm me{D20_CAST}mark Yeti 7 lethal\ncharacter edit Yeti hidden", GM)
    reply = await table.play(line, GM, dice=dice)
    assert (reply.announcement or reply).title == title
    [entry] = (await table.play("log 1", OWNER)).data["entries"]
    assert not re.search(r"lethal|on saves|hold person|in all", entry["summary"])


async def test_a_card_is_grouped_and_shows_what_conditions_change(table):
    card = await table.play(
        """
        character add Nim toughness 3 defense 15 fort 2 will 5 str 12 bab 2 spot 4 slots 3/1 immune fire evil
        weapon add Nim: wand +4 lethal 2/day
        condition add Nim: bull's strength
        condition add Nim: prone
        status Nim
        """
    )
    rows = [plain(line) for line in card.lines if line[0] != ("small", "")]
    assert rows == [
        "Defenses: Toughness 3 · Defense 15, now 11 close, 19 ranged · immune fire",
        "Saves: Fort +2 · Will +5",
        "Abilities: Str +1, now +3",
        "Attacks: BAB +2",
        "• wand → +4 lethal",
        "Skills: Spot +4",
        "Traits: evil",
        "Conditions: bull's strength · prone",
        "Uses: Slots 3/1 · wand 2/day",
    ]
    assert "Toughness 3, Defense 11 close, 19 ranged" in (await table.play("status")).text
    assert (await table.sheet("Nim"))["defense"] == 15


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("save", "mark Yeti hurt"),
        ("save", "reroll Yeti"),
        ("mm3e", "cast bless on Yeti"),
        ("true20", "mark Yeti frazzled"),
    ],
)
async def test_a_refusal_calls_a_system_by_its_title(table, system, line):
    await table.play(f"campaign system {system}\ncharacter add Yeti toughness 5")
    text = await table.refusal(line)
    assert any(ruleset_for(each).title in text for each in SYSTEMS) and not re.search("mm3e|true20|In save", text)


async def test_the_ruleset_decides_which_words_on_a_sheet_are_played(table):
    added = await table.play("character add Yeti toughness 5 undead minion woolly")
    assert "left to the GM: “woolly”." in added.text
    assert "“minion” is kept, but it counts only in Mutants & Masterminds 3e and True20" in added.text
    own = (
        'format = "toughness-rules"\nversion = 2\nname = "arctic"\nextends = "save"\n[traits.woolly]\nmeaning = "Warm."'
    )
    await table.play("import", file=own)
    assert "left to the GM" not in (await table.play("character add Ox toughness 5 woolly")).text


@pytest.mark.parametrize("line", ["rest Ghost, Moth 1 minute", "heal Moth healing 30 by Ghost"])
async def test_one_who_is_offstage_is_not_named_for_what_it_does_to_another(table, line):
    await table.play(f"campaign gm me{HEROES}character add Ghost toughness 1 hidden offstage\nmark Moth 1 bruised", GM)
    reply = await table.play(line, GM)
    assert "Ghost" not in (reply.announcement or reply).text + (await table.play("log 1", OWNER)).text


async def test_help_explains_the_words_that_replies_use(table):
    assert "Each stun wound is -1" in (await table.play("help wounds")).text
    assert "A condition" in (await table.play("campaign system true20\nhelp reeling")).text


@pytest.mark.parametrize(
    ("line", "dice", "reason"),
    [
        ("attack 1d4 sword vs Yeti", [], "DR takes off"),
        ("attack fort 14 or 1d4 con damage poison vs Yeti", [], "It is immune (construct)"),
        ("attack mace concealment by Hild vs Yeti", [15, 3], "d100 (3), over 20 needed: misses"),
        ("cast fireball by Hild vs Yeti, Imp 1", [1] * 9, "6 vs SR 30"),
    ],
)
async def test_whatever_spared_the_target_a_roll_is_in_ordinary_type(table, line, dice, reason):
    await table.play(f"{D20_CAST}character edit Yeti construct dr 20/silver sr 30")
    assert reason in "".join(map(plain, (await table.play(line, dice=dice)).lines))


async def test_a_maneuver_has_a_verb_of_its_own(table):
    await table.play(D20_CAST)
    assert (await table.play("attack bull rush by Hild vs Yeti", dice=[15, 2])).title.startswith(
        "Hild bull-rushes Yeti"
    )
    await table.play("attack grapple by Yeti vs Hild hit +9", dice=[15, 19, 2])
    assert (await table.play("action Hild: escape", dice=[19, 2])).title == "Hild escapes from Yeti"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("character edit Yeti undead\nattack mace sneak attack 2d6 by Hild vs Yeti", "With mace. Damage: +5 lethal"),
        ("heal Hild 1d8", "Hild has nothing to heal"),
        ("condition add Hild: bless\nheal Hild", "Hild gains nothing from the healing"),
        ("character edit Hild druid 4", "Druid 4"),
        ("campaign system mm3e\ncondition add Hild: dazed until end of next turn", "dazed (until its next turn ends)"),
    ],
)
async def test_a_reply_claims_no_more_and_no_less_than_happened(table, lines, said):
    await table.play(D20_CAST)
    assert said in (await table.play(lines, dice=[15] * ("attack" in lines))).text


async def test_a_defense_that_is_lower_says_why(table):
    await table.play(f"{D20_CAST}condition add Yeti: haste\ninitiative start Hild 20, Yeti 3")
    assert "Defense 12 (flat-footed)" in (await table.play("status")).text
    assert "(+1 dodge, suppressed: flat-footed)" in (await table.play("attack mace by Hild vs Yeti")).text


async def test_a_line_may_use_the_words_of_a_reply(table):
    await table.play("character add Yeti toughness 5\nmark Yeti 3 lethal wounds\nmark Yeti takes a stun wound")
    await table.play("heal Yeti a lethal wound")
    assert (await table.sheet("Yeti"))["hits"] == {"stun": 1, "lethal": 2}


async def test_a_death_is_all_that_the_first_line_tells(table):
    await table.play("character add Bones toughness 0 construct")
    reply = await table.play("attack 1d8+1 sword and 1d8+1 axe vs Bones", dice=[18, 1])
    assert reply.title == "The attack hits Bones twice: dead"


@pytest.mark.parametrize(
    ("energy", "name", "is_told"), [("negative", "Ghoul", True), ("positive", "Orc", True), ("negative", "Orc", False)]
)
async def test_an_attack_says_when_its_energy_could_have_cured(table, energy, name, is_told):
    text = (await table.play(f"attack 2d8 {energy} vs {name}")).text
    assert (f"{energy.capitalize()} energy would mend {name}" in text) == is_told


@pytest.mark.parametrize(
    ("system", "words"), [("save", "Flat-footed 11 (16 less natural)"), ("injury", "Flat-footed 16")]
)
async def test_a_sheet_shows_the_flat_footed_defense_that_is_played(table, system, words):
    assert words in (await table.play(f"campaign system {system}\ncharacter add Ogre")).text


@pytest.mark.parametrize("typed", ["crossbow", "light crosbow"])
async def test_removing_a_weapon_offers_the_one_that_may_be_meant(table, typed):
    await table.play("character add Elf fort 1\nweapon add Elf: light crossbow: 1d8\nweapon add Elf: dagger 1d4")
    assert "/weapon remove Elf: light crossbow" in (await table.refusal(f"weapon remove Elf: {typed}")).replace('"', "")
