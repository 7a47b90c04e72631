"""The files of character builders. Every sample is the same character, as that program would write her."""

import io
import json
import random
import re
import zipfile
from pathlib import Path

import pytest

from bot.formats import spreadsheet
from bot.formats.reading import read_file
from grammar.refusal import Refusal
from tests.formats.blocks import arsenal, changed
from tests.support.table import GM

NAMES = ("hero-lab.xml", "hero-lab.txt", "myth-weavers.json", "pcgen.xml", "pcgen.htm", "obsidian.md")
TEXTS = {name: Path(__file__).with_name("samples").joinpath(name).read_text("utf-8") for name in NAMES}
BLOCK = TEXTS["hero-lab.txt"]
TEXTS["plain.por"] = (
    '<?xml version="1.0" encoding="ISO-8859-1"?><document signature="Hero Lab Portfolio"><portfolio>'
    f'<hero heroname="Tamsin Véy" playername="Private Person"><statblock>Private note. AC 30\n{"-" * 20}\n{BLOCK}'
    "</statblock><container><pick><minion><statblock>A notice.</statblock></minion></pick></container>"
    "</hero></portfolio></document>"
)
ENTRY = (
    '<character name="{}"><statblocks><statblock format="text" folder="text" filename="{}"/></statblocks></character>'
)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as package:
        for name, content in members.items():
            package.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def portfolio(entries=ENTRY.format("Tamsin Véy ", "1.txt"), block=BLOCK, **more):  # noqa: B008
    return zipped(
        {"index.xml": f"<document><characters>{entries}</characters></document>", "text/1.txt": block, **more}
    )


FILES = {name: text.encode() for name, text in TEXTS.items()} | {"zipped.por": portfolio()}


def first(content):
    return read_file(content.encode() if isinstance(content, str) else content).characters[0]


def weavers(**boxes):
    return read_file(json.dumps(json.loads(TEXTS["myth-weavers.json"]) | boxes).encode())


@pytest.mark.parametrize("name", FILES)
def test_every_builder_gives_the_same_character(name):
    tamsin = first(FILES[name])
    stats = {"fort": 5, "ref": 7, "will": -1, "ac": 18, "touch": 14, "flat-footed": 14, "dodge": 4, "initiative": 4}
    stats |= {"str": 1, "dex": 4, "con": 1, "level": 5, "size": 0, "stealth": 12}
    if name != "pcgen.htm":  # which does not give them
        stats |= {"natural": 1, "armor": 3, "bab": 3, "dr": 2}
    assert tamsin.name == "Tamsin Véy"
    assert {key: tamsin.sheet.stats.get(key) for key in stats} == stats
    assert arsenal(tamsin)[0] == "rapier 1d6+2, hit +8, crit 18-20, magic"
    assert "composite longbow 1d8+1, hit +7, crit 20/x3" in arsenal(tamsin)
    assert tamsin.sheet.stats.get("caster level") == 2 or name.startswith("pcgen")
    assert "evasion" in tamsin.sheet.flags or name == "myth-weavers.json"
    assert read_file(spreadsheet.write_csv([tamsin])).characters == (tamsin,)


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")]
)
def test_a_file_saved_again_reads_the_same(name, encoding, ending):
    resaved = TEXTS[name].replace("\n", ending).encode(encoding)
    assert read_file(resaved).characters == read_file(FILES[name]).characters


def test_hero_lab_brings_traits_thrown_weapons_and_companions():
    tamsin, burr = read_file(FILES["hero-lab.xml"]).characters
    assert tamsin.sheet.flags == ("elf", "evasion", "humanoid", "immune sleep", "sneak attack 2d6")
    assert [tamsin.sheet.stats.get(key) for key in ("caster level", "resist cold", "linguistics")] == [2, 5, None]
    assert tamsin.sheet.saved("moonthorn").tags == ("lethal", "piercing", "slashing")
    assert tamsin.sheet.saved("ranged moonthorn").hit == (6,)
    assert arsenal(burr)[-1] == "full = bite and claw x2"


def test_only_natural_weapons_strike_together_in_hero_labs_older_text():
    lines = "Bite (Elf) +5 (1d6/20/x2) and\n   Dagger +5 (1d4/19-20/x2) and\n   Claw x2 (Elf) +3 x2 (1d3/20/x2)\n"
    tamsin = first(re.sub(r"(?<=Melee ).*\n.*\n", lines, BLOCK))
    assert arsenal(tamsin)[-1] == "full = bite and claw x2"
    assert tamsin.sheet.saved("dagger")


def test_hero_labs_second_line_is_never_the_name():
    assert first(changed(BLOCK, "Female elf rogue 3/druid 2", "Elf, Wild")).name == "Tamsin Véy"


def test_companions_with_no_figures_are_named():
    assert "Burr" in read_file(FILES["pcgen.xml"]).left_out[0]
    assert "a companion" in read_file(FILES["plain.por"]).left_out[0]


def test_a_two_handed_weapon_from_pcgen():
    assert "darkwood greatclub 1d10+1, hit +4" in arsenal(first(FILES["pcgen.xml"]))


@pytest.mark.parametrize(
    ("bonus", "damage", "saved", "named"),
    [
        ("+9/+4 (-2 TWF)", "2d10+14+3", "whip 2d10+14+3, hit +9/+4", "“(-2 TWF)” on whip"),
        ("+2 touch", "1d6+1+1d6 fire", "whip 1d6+1+1d6[fire], hit +2, touch", None),
        ("-", "3d6 (Reflex DC 18 negates)", "whip 3d6, ref 18 negates", None),
        ("+6+2", "1d6", None, "whip, whose bonus is “+6+2”"),
        ("+6", "1d6+Str", None, "whip (“1d6+Str”), which I could not read"),
    ],
)
def test_whatever_a_player_typed_for_a_weapon(bonus, damage, saved, named):
    imported = weavers(Weapon3="Whip", Weapon3AB=bonus, Weapon3Damage=damage)
    assert [each for each in arsenal(imported.characters[0]) if each.startswith("whip")] == [saved] * bool(saved)
    assert imported.left_out[:-1] == [named] * bool(named)


@pytest.mark.parametrize(
    ("boxes", "named"),
    [
        ({"Reflex": "5+2"}, "Ref (“5+2”), which I could not read"),
        ({"Size": "Big"}, "Size (“Big”), which I could not read"),
        ({"Will": ""}, "Will (none found)"),
        ({"AC": "18 (22 with shield)"}, "the rest of ac, “18 (22 with shield)”"),
    ],
)
def test_a_doubtful_box_is_named(boxes, named):
    assert weavers(**boxes).left_out[:-1] == [named]


def test_myth_weavers_older_wrapper():
    assert first(json.dumps({"sheet_data": {"jsondata": TEXTS["myth-weavers.json"]}})).name == "Tamsin Véy"


ACTOR = json.dumps({"name": "Ann", "type": "npc", "items": [], "system": {}, "prototypeToken": {}})
REFUSED = {
    "Foundry actor": ACTOR,
    "a Foundry": f"{ACTOR}\n{ACTOR}\n",
    r"\.pcg": "PCGVERSION:2.0\nCHARACTERNAME:Ann\n",
    "Humans & Heroes": 'var json = {"Hero": {}, "Abilities": {}, "Defenses": {}, "ruleset": "3.0"};',
    "full character sheets": "<html><body>Created using PCGen 6<table><tr><td>Ann Fort +2</td></tr></table></html>",
    "game other than d20": '<document><public><character name="Ann"><defenses/></character></public></document>',
    "not for 3.5": '{"_meta_sheet_data_version": 1, "name": "Ann", "armor_class": "12"}',
    "needs a name, and saves": "```statblock\nname: Ann\nac: 12\n```",
    "not valid YAML": changed(TEXTS["obsidian.md"], "melee: +1", "melee: *+1"),
    "cannot be sure": changed(TEXTS["myth-weavers.json"], '"ACNat": "1"', '"ACNat": "1+2"'),
    "XML is not from.*Hero Lab": f"<statblock>{BLOCK}</statblock>",
    "not a campaign file.*Hero Lab": '{"name": "Ann", "text": "Fort +2"}',
    "among its text": f"Here she is\n{TEXTS['pcgen.xml']}",
    "broken or cut off": TEXTS["pcgen.xml"][:900],
    "DOCTYPE": '<!DOCTYPE character [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><character>&b;</character>',
    "nested more than 50": "<node>" * 51,
    "300,000 elements": "<node>" + "<x/>" * 300_000,
    "500,000 attributes": "<node" + ' a=""' * 500_001 + "/>",
    "200 weapons": changed(TEXTS["hero-lab.xml"], "<ranged>", "<ranged>" + "<weapon/>" * 200),
    "5,000 files": portfolio() + b"PK\x01\x02" * 5_000,
    "part of that zip": portfolio(block=" " * (2 << 20 | 1)),
    "come to over 2 MiB": portfolio(ENTRY.format("Ann", "1.txt") * 3, " " * (1 << 20)),
    "unusual way": zipped({"index.xml": "<document/>"}, zipfile.ZIP_BZIP2),
    "holds no stat blocks": portfolio(ENTRY.format("Ann", "../text/1.txt")),
    "or a Hero Lab portfolio": zipped({"ann.txt": BLOCK}),
    "damaged": portfolio()[:-30],
    "over 10 MiB": b"PK\x03\x04" + bytes(10 << 20),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        first(REFUSED[cause])


@pytest.mark.parametrize(("size", "cause"), [(129 << 20, "more than 128 MiB"), (10, "damaged")])
def test_a_member_that_lies_about_its_size(size, cause):
    content = bytearray(portfolio())
    entry = content.rindex(b"PK\x01\x02")
    content[entry + 24 : entry + 28] = size.to_bytes(4, "little")
    with pytest.raises(Refusal, match=cause):
        read_file(bytes(content))


def mutated(content, dice):
    """With a few stretches cut, doubled, moved or overwritten."""
    for _ in range(dice.randint(1, 3)):
        start, other = dice.randrange(len(content)), dice.randrange(len(content))
        end = start + dice.choice([0, 1, 2, 5, 40])
        noise = dice.choice([b"-", b"+", b"9" * 12, b"0", b"(", b")", b"/", b" x9", b", ", b"\n", b"d", "²٣".encode()])
        pieces = [b"", content[start:end] * 2, content[other : other + 12], noise, noise]
        content = content[:start] + dice.choice(pieces) + content[end:]
    return content


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_refused_or_gives_a_sheet_with_a_plain_name(name):
    dice, read = random.Random(name), 0
    for _ in range(150):
        try:
            cast = read_file(mutated(FILES[name], dice)).characters
        except Refusal:
            continue
        read += 1
        assert all(each.sheet.is_playable and not re.search(r"<\?|</\w+>", each.name) for each in cast)
    assert read


async def test_a_portfolio_with_a_portrait(table):
    file = portfolio(**{"images/1.jpg": random.Random(1).randbytes(3 << 20)})
    await table.play("import", GM, file=file)
    question = await table.send("import", GM, file=file)
    assert "nothing changed" in (await table.click(question, "Replace", GM)).text


async def test_a_level_up_shows_what_changed_and_keeps_the_rest(table):
    await table.play("import", file=TEXTS["myth-weavers.json"])
    await table.play("character edit Tamsin owner <@77>\nmark Tamsin 2 stun\ncondition add Tamsin prone")
    (before,) = (await table.state())[2].values()
    text = changed(changed(TEXTS["myth-weavers.json"], '"Fort": "5"', '"Fort": "6"'), 'AB": "8"', 'AB": "9"')
    question = await table.send("import", GM, file=changed(text, "Longbow, Composite", "Sling"))
    [(kept,)] = await table.store._rows("SELECT upload FROM questions")
    assert b"Private" not in kept

    reply = await table.click(question, "Replace", GM)
    for words in ("Myth-Weavers", "Toughness 7", "Fort +5 → +6", "changed: rapier", "new: sling", "has composite"):
        assert words in reply.text
    (after,) = (await table.state())[2].values()
    assert (after.sheet.stats["fort"], after.owner, after.conditions) == (6, 77, before.conditions)
    assert len(after.conditions) == 2
