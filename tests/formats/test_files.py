import csv
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from bot.formats.decoding import decode
from bot.formats.reading import read_file
from bot.storage.records import Place
from grammar.refusal import Refusal
from tests.support.table import HERE, OWNER

SAMPLES = Path(__file__).with_name("samples")
PARTY, CAMPAIGN, CAMPAIGN_3 = (
    (SAMPLES / name).read_text("utf-8") for name in ("party.csv", "campaign-v1.json", "campaign-v3.json")
)
ROWS = list(csv.reader(io.StringIO(PARTY)))
CLEAN = read_file(PARTY.encode()).characters


def as_csv(rows, separator=",", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue().encode(encoding)


def as_xlsx(*tabs):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append([int(cell) if cell.lstrip("+-").isdigit() else cell or None for cell in row])
    book.save(out)
    return out.getvalue()


def zipped(size):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", b"")
        package.writestr("xl/sharedStrings.xml", b" " * size)
    return out.getvalue()


def test_the_clean_file():
    figures = [(each.name, each.sheet.toughness, each.sheet.defense, len(each.sheet.weapons)) for each in CLEAN]
    assert figures == [("Zoë", 4, 14, 2), ("Brute, the Elder", 11, 11, 0)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_separators_and_encodings(separator, encoding):
    assert read_file(as_csv(ROWS, separator, encoding)).characters == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["name,fort\nZoë,1", "name,fort\nAl,10", "name,fort\nИван,1", "½ling\nFort +1", "name,fort\n" + "ÉLÈVE,1\n" * 300],
    ids=lambda text: text[:16],
)
def test_short_and_odd_looking_text_is_not_taken_for_another_encoding(text, encoding):
    content = text.encode(encoding, errors="ignore")
    assert decode(content) == (content.decode(encoding), encoding == "cp1252" and not content.isascii())


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    "rows",
    [
        [["Our party, 2nd night"], [], ROWS[0], [""] * 7, ROWS[1], [], ROWS[2]],
        [
            ["CHARACTER", " tough ", "Fortitude save", "natural_armour", "Armor Class", "Initiative bonus", "attacks"],
            *ROWS[1:],
        ],
        [
            ROWS[0],
            ["Zoë", "4.0", "-", "n/a", "14,00", "+1", ROWS[1][6]],
            ["Brute, the Elder", "", "6", "+5", "16", "–1"],
        ],
        [["", *row[::-1], note] for row, note in zip(ROWS, ["Notes", "tall", ""], strict=True)],
        [*ROWS, ["Total", "4", "6", "5", "30", "0"]],
    ],
    ids=["title and gaps", "synonyms", "numbers", "other columns", "totals"],
)
def test_as_people_lay_them_out(save, rows):
    assert read_file(save(rows)).characters == CLEAN


def test_every_tab_with_a_header_is_read():
    imported = read_file(as_xlsx(ROWS[:2], [["Loot"]], [ROWS[0], ROWS[2]]))
    assert imported.characters == CLEAN
    assert len(imported.left_out) == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"name,fort\nA,1\n\nB,1.5", "Row 4, column “fort”, holds “1.5”"),
        (b'name,fort\nA,"1,000"', "one or a thousand"),
        (b"name,fort\nA,5000", "1,000"),
        (b"name,fort\nBrute, the Elder,6", "under no heading"),
        (b"name,fort,ac\nA,,12", "neither Toughness nor Fort"),
        (b"name,fort\n,3", "Row 2"),
        (b"name,fort,Fortitude\nA,1,2", "both mean fort"),
        (b"name,fort\nA,1\na,2", "two characters"),
        (b"name,fort,weapons\nA,1,sword", "column “weapons”"),
        (b"name,fort\n", "no characters under it"),
        (b"name,fort\n" + b"A,1\n" * 501, "500 characters"),
        ("name,fort\nИван,1".encode("cp1251"), "UTF-8"),
        (as_xlsx([["name", "fort"], ["A", "=1+1"]]), "holds “=1+1”"),
        (zipped(17 << 20), "unpacks"),
        (zipped(10), "not an .xlsx"),
        (b"x" * (2 << 20 | 1), "2 MiB"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (bytes(range(256)), "not text"),
        (b"%PDF-1.7", "PDF"),
        (b" \n", "nothing in that"),
        (b"Once upon a time", "no characters"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a": 1', "line 1"),
        (b'{\n  "format": 1, // which\n  "a": 2}', "comment at line 2"),
        (b'// my game\n{"format": 1}', "comment at line 1"),
        (b'/* my\ngame */ {"format": 1}', "comment at line 1"),
        (b"name,fort\nA,1\nB\0,2\n", "NUL byte in line 3"),
        (b"name,fort\nAb,1\n" + b"\0" * 41, "NUL byte in line 3"),
        (b'{"characters": []}', "not a campaign file"),
        (CAMPAIGN.replace('"version": 1', '"version": 4').encode(), "newer version"),
        (CAMPAIGN.replace('"toughness": 4', '"toughness": "four"').encode(), "characters → 1 → toughness holds"),
        (CAMPAIGN.replace('"dodge"', '"doge"').encode(), "doge"),
        (CAMPAIGN.replace('"dodge"', '"defense"').encode(), "twice"),
        (CAMPAIGN.replace('"turn": "Brute"', '"turn": "Nobody"').encode(), "not among its characters"),
        (CAMPAIGN.replace('"hurt"', '"tickled"').encode(), "track does not have"),
        (CAMPAIGN.replace("3/2/1/1", "0").encode(), "rule boxes"),
        (CAMPAIGN.replace("2d8+7", "2d").encode(), "weapons cannot be read"),
        (CAMPAIGN_3.replace("2d8+7", "2d").encode(), "weapons cannot be read"),
        (CAMPAIGN_3.replace('"bonus": 16', '"bonsu": 16').encode(), "bonsu"),
        (
            CAMPAIGN_3.replace('"system": "save"', '"system": "mm3e"', 1).encode(),
            "Masterminds 3e lacks",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, words):
    with pytest.raises(Refusal) as caught:
        read_file(content)
    assert words in caught.value.message


async def test_a_format_1_file_opens_whole(either_table):
    table = either_table
    await table.play("import", file=CAMPAIGN)
    assert json.loads((await table.play("export")).file.content) == json.loads(CAMPAIGN_3)
    assert (await table.play("roll stealth", OWNER, dice=[3])).title == "stealth: 10"
    assert (await table.play("save rolled 20", OWNER)).title.startswith("Zoë fails to resist Brute's attack: stunned")
    assert (await table.play("next")).data == {"round": 4, "turn": "Brute"}


async def test_an_import_is_all_or_nothing_and_one_undo_takes_it_back(table):
    await table.play("character add Goblin x499")
    assert "at most 500" in await table.refusal("import", file=PARTY)
    await table.play("undo")
    before = await table.state()
    await table.play("import", file=CAMPAIGN)
    await table.play("undo")
    assert await table.state() == before


@pytest.mark.parametrize(
    ("answer", "names", "toughness"),
    [("Replace", ["Zoë"], 4), ("Keep both", ["Zoë", "Zoë 2"], 9), ("Skip those", ["Zoë"], 9)],
)
async def test_a_name_in_use_is_asked_about(table, answer, names, toughness):
    await table.play("character add Zoë toughness 9\nmark Zoë stun")
    question = await table.send("import", OWNER, file=PARTY)
    assert await table.names() == ["Zoë"]
    await table.restart()
    await table.click(question, answer, OWNER)
    sheet = await table.sheet("Zoë")
    assert (sorted(await table.names())[1:], sheet["toughness"], sheet["hits"]["stun"]) == (names, toughness, 1)


async def test_a_name_like_a_formula_stays_text_in_csv(table):
    names = ["=1+1", "+cmd", "-2", "@SUM(A1)", "'=x", "'Tis"]
    for name in names:
        await table.play(f'character add "{name}" toughness 1')
    content = (await table.play("export csv")).file.content
    assert [row[0][0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))][1:] == ["'"] * 6
    assert [each.name for each in read_file(content).characters] == names


@pytest.mark.parametrize("kind", ["json", "csv"])
@pytest.mark.parametrize("flags", [["immune critical", "immune fire", "undead"], ["immune fire", "sonic"]])
async def test_words_on_a_sheet_come_back_as_they_were(table, kind, flags):
    """Format 2 took an immunity to any word."""
    character = {"name": "Ulf", "stats": {"toughness": 4, "stealth": 2}, "flags": flags}
    head = {"format": "toughness-campaign", "version": 2, "name": "Old", "system": "save", "options": {}}
    await table.play("import", file=json.dumps(head | {"characters": [character]}))
    [read] = read_file((await table.play(f"export {kind}")).file.content).characters
    assert (read.sheet.stats, list(read.sheet.flags)) == (character["stats"], flags)


def test_a_cell_keeps_an_immunity_that_a_line_would_not_take_and_says_so():
    imported = read_file(b'name,fort,otherstats\nUlf,1,"immune critical, immune undead, dr 5"')
    assert imported.characters[0].sheet.flags == ("immune critical", "immune undead")
    assert "“immune critical”" in imported.remarks[0]


async def test_a_stat_of_the_tables_own_that_spells_another_survives_an_export(table):
    await table.play('character add Ulf toughness 4 touch 12 "touch ac" 3')
    [read] = read_file((await table.play("export")).file.content).characters
    assert read.sheet.stats == {"toughness": 4, "touch": 12, "touch ac": 3}


D20_GAME = f"""
    campaign rule saves player
    character add Knight toughness 6 defense 15 will +3 stealth -1 owner <@{OWNER}>
    character add Golem fort 10 natural 2 ac 20 dr 5/magic resist fire 10 immune poison hidden
    character add Spare toughness 1 offstage
    weapon add Knight: greatsword 2d6+6+1d6[fire] magic hit +11/+6 19-20
    weapon add Golem: slam 2d8 stun hit +9 fort 14 or paralysed 1d4 rounds
    weapon add Golem: breath 6d6 fire lethal reflex 17 half
    weapon add Golem: frenzy = 2 slam and breath
    macro add sneak 1d20+stealth
    initiative start Knight 20, Golem 5
    condition add Knight: force field toughness +4 10 rounds
    mark Golem 3 lethal
    action Knight: defend
    attack slam autohit by Golem vs Knight
    attack breath +1d6 by Golem vs Knight
    check Knight: will 15"""
HERO_GAME = f"""
    campaign system mm3e
    character add Ace toughness 7 dodge 7 parry 5 fort 4 will 6 hero 2 impervious 2 owner <@{OWNER}>
    character add Thug toughness 2 minion
    weapon add Thug: dread: Burst Area Affliction 10 will impaired/stunned/paralyzed
    weapon add Ace: volley: Ranged Multiattack Damage 8 hit +9 penetrating 3
    initiative start Thug 20, Ace 5
    attack weaken toughness 9 fort vs Ace rolled 12
    attack affliction 9 will fatigued/immobile/transformed vs Ace rolled 12
    campaign rule saves player
    attack dread by Thug vs Ace"""


@pytest.mark.parametrize(("game", "waiting"), [(D20_GAME, 3), (HERO_GAME, 1)], ids=["save", "mm3e"])
async def test_an_export_holds_the_whole_game_and_it_plays_on_alike(table, game, waiting):
    async def kept(place):
        (charter, open_rolls), fight, characters, macros = await table.state(place)
        cast = [replace(each, id=0) for each in characters.values()]
        owed = [(characters[each.target].name, each.task, each.secret) for each in open_rolls.owed]
        return charter, cast, owed, [seat.place for seat in fight.seats], macros

    copy = Place(11, guild=1)
    await table.play(game, dice=[10] * 8)
    exported = (await table.play("export")).file.content
    await table.play("import", place=copy, file=exported)
    assert (await table.play("export", place=copy)).file.content == exported
    assert await kept(copy) == await kept(HERE)
    for line in ["save"] * waiting + ["next", "next", "status"]:
        here, there = [(await table.play(line, place=place, dice=[4] * 8)).text for place in (HERE, copy)]
        assert here == there
