"""`/cast`, and spell slots."""

import json

import pytest

from bot.rulesets import ruleset_for
from bot.rulesets.vocabulary import lexicon_of
from grammar.parser import parse
from grammar.printer import printed
from grammar.scanner import Table
from tests.support.starting import played_once
from tests.support.table import GM, OWNER, STRANGER

CAST = """
    character add Wren toughness 3 ac 12 level 9 int +3 wis +1 dex +2 bab +4 size -1
    character add Tor toughness 6 ac 16 will 1 str +3
    character add Wall x3 toughness 300 ac 14 touch 9 ref 2 will 2 fort 2
"""
RULES = 'format = "toughness-rules"\nversion = 2\nname = "ours"\nextends = "save"\n'
SPELLS = ruleset_for("save").spells


starting_file = played_once(CAST)


async def results(table, line, key, **options):
    return [each.get(key) for each in (await table.play(f"cast {line}", **options)).data["results"]]


async def conditions(table, name):
    return (await table.sheet(name))["conditions"]


@pytest.mark.parametrize("system", ["save", "track", "true20", "injury"])
async def test_every_spell_can_be_cast_undone_and_cast_again_from_its_line(table, system):
    await table.play(f"campaign system {system}\ncharacter edit Tor sr 11\nweapon add Tor: axe 1d8 hit +3")
    before = await table.state()
    for name in SPELLS:
        table.dice.reseed()
        first = await table.play(f"cast {name}{' cold' * (name == 'resist energy')} by Wren on Tor")
        await table.play("undo")
        table.dice.reseed()
        assert (await table.play(first.data["line"])).data == first.data
        await table.play("undo")
    assert await table.state() == before


@pytest.mark.parametrize(
    ("line", "bonuses"),
    [
        ("lightning bolt by Wren on Wall 1 rolled 2", [31]),
        ("cone of cold level 20 by Wren on Wall 1 rolled 19", [26]),
        ("magic missile by Wren on Wall 1, Wall 2", [10, 7]),
        ("scorching ray level 11 autohit by Wren on Wall 1, Wall 2", [14, 14, 14]),
        ("inflict serious wounds autohit by Wren on Wall 1 rolled 2", [22]),
        ("inflict minor wounds autohit by Wren on Wall 1 rolled 19", [0]),
    ],
)
async def test_damage_grows_with_level_up_to_its_cap(table, line, bonuses):
    assert await results(table, line, "bonus") == bonuses


async def test_figures_follow_the_casters_sheet_and_conditions(table):
    assert await results(table, "scorching ray level 3 by Wren on Wall 1", "needs") == [9 - (4 + 2 + 1)]
    await table.play("character edit Wren wis +3\ncast owl's wisdom by Wren")
    [[check]] = await results(table, "slow by Wren on Tor", "checks")
    assert check["dc"] == 10 + 3 + 5
    assert "dc 15" in await table.refusal("cast slow level 5 by Tor on Wren")
    assert "one ray" in await table.refusal("cast scorching ray level 3 by Wren on Wall 1, Wall 2")


async def test_resistance_is_rolled_once_for_all_the_rays(table):
    await table.play("character edit Wall 1 sr 20")
    line = "scorching ray autohit by Wren on Wall 1 rolled"
    assert await results(table, f"{line} 10", "outcome") == ["resisted"]
    assert await results(table, f"{line} 11/2/3", "total") == [302, 303]
    assert await results(table, "glitterdust by Wren on Wall 1 rolled 2", "outcome") == ["affected"]


async def test_acid_burns_as_so_many_of_the_targets_turns_start(table):
    await table.play("initiative start Wall 1: 20, Wren: 10\nnext\ncast acid arrow autohit by Wren on Wall 1")
    file = (await table.play("export")).file
    await table.play("campaign new Other")
    await table.play("import", file=file.content)
    burns = ["acid arrow again" in (await table.play("next")).text for _ in range(8)]
    assert burns == [True, False] * 3 + [False] * 2


async def test_a_hold_is_thrown_off_by_a_later_save(table):
    await table.play("cast hold person by Wren on Tor rolled 3")
    await table.play("next", dice=[14])
    assert await conditions(table, "Tor") == ["paralysed"]
    await table.play("next", dice=[15])
    assert await conditions(table, "Tor") == []


async def test_fear_mounts_and_spares_the_mighty_and_the_mindless(table):
    await table.play("cast cause fear by Wren on Tor rolled 19\ncast doom by Wren on Tor rolled 2")
    assert "frightened" in await conditions(table, "Tor")
    await table.play("character edit Wall 1 level 6\ncharacter edit Wall 2: vermin")
    assert await results(table, "cause fear by Wren on Wall 1, Wall 2", "outcome") == ["resisted"] * 2


async def test_help_ends_no_invisibility_and_harm_does(table):
    await table.play("cast invisibility by Wren\ncast true strike by Wren\ncast blur by Wren on Tor")
    assert await conditions(table, "Wren") == ["invisible", "true strike"]
    await table.play("cast shocking grasp by Wren on Wall 1")
    assert await conditions(table, "Wren") == []


async def test_a_score_is_lowered_by_the_dice_and_never_below_one(table):
    assert "str -7" in (await table.play("cast ray of enfeeblement autohit by Wren on Tor", dice=[3])).text
    await table.play("character edit Wall 1 dex -3")
    assert "dex -3" in (await table.play("cast bestow curse dex autohit by Wren on Wall 1 rolled 2")).text


async def test_a_spell_brings_no_score_to_nothing_even_with_damage_to_it(table):
    await table.play("cast ray of enfeeblement autohit by Wren on Tor\ncondition add Tor: 13 str damage")
    assert "str -2" in (await table.play("cast bestow curse str autohit by Wren on Tor rolled 2")).text
    assert "helpless" not in await conditions(table, "Tor")


async def test_prayer_hinders_the_other_side(table):
    await table.play("character edit Wren, Tor mine\ncast prayer by Wren on Tor, Wall 1")
    assert [await conditions(table, each) for each in ("Tor", "Wall 1")] == [["prayer"], ["hostile prayer"]]


async def test_a_construct_is_neither_cured_nor_harmed(table):
    await table.play("character edit Tor: construct\nmark Tor 2 lethal")
    assert await results(table, "heal by Wren on Tor", "outcome") == ["resisted"]
    assert await results(table, "inflict critical wounds autohit by Wren on Tor rolled 2", "outcome") == ["none"]
    assert (await table.sheet("Tor"))["hits"]["lethal"] == 2


async def test_slots_are_spent_even_on_a_failure_and_survive_both_exports(table):
    await table.play("character edit Wren slots 9/9\ncharacter edit Wren slots 1/2/1")
    await table.play("cast doom by Wren on Tor rolled 20\ncast guidance by Wren\ncast slow slot 2 by Wren on Tor")
    refused = await table.send("cast shield by Wren")
    assert refused.data["choices"][:2] == [f"/cast shield slot {level} by Wren on Wren" for level in (2, 3)]
    files = [(await table.play(f"export {kind}")).file.content for kind in ("json", "csv")]
    for place, (file, left) in enumerate(zip(files, ([0, 1, 1], [1, 2, 1]), strict=True)):
        await table.play(f"campaign new Copy{place}")
        await table.play("import", file=file)
        assert (await table.sheet("Wren"))["slots"] == left
    await table.play("character edit Wren no slots")
    assert (await table.sheet("Wren"))["slots"] == []


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("cast web by Wren on Tor", "reflex 14 or entangled"),
        ("cast finger of death by Wren on Tor", "by hand"),
        ("cast mass haste by Wren on Tor", "mass haste"),
        ("cast maximized fireball by Wren on Tor", "/attack"),
        ("cast fierball by Wren on Tor", "/cast fireball by Wren on Tor"),
        ("cast fireball by Wren", "whom"),
        ("cast I cast cure light wounds CL5 on Tor rolled 5", "/heal"),
        ("cast fireball level 0 by Wren on Tor", "from 1"),
        ("cast fireball hit +3 by Wren on Tor", "no roll to hit"),
        ("cast haste dc 12 by Wren on Tor", "no DC"),
        ("cast haste and bless by Wren on Tor", "and"),
        ("cast fireball charge by Wren on Tor", "no part"),
        ("cast resist energy by Wren", "which energy"),
        ("cast slow by Wren on all Wall rolled 4", "single target"),
        ("character edit Wren slots 1/1/1/1/1/1/1/1/1/1", "nine"),
        ("attack fireball by Wren vs Tor", "/cast fireball by Wren on Tor"),
        ("attack Wren casts cure light wounds on Tor", "/cast cure light wounds by Wren on Tor"),
    ],
)
async def test_refusals(table, line, said):
    assert said in await table.refusal(line)


async def test_who_may_cast_and_what_stays_secret(table):
    await table.play(f"campaign gm add me\ncharacter edit Wren owner <@{OWNER}>", GM, manager=True)
    await table.play("cast haste on Tor\ncondition add Wren: nauseated", OWNER)
    assert "cannot cast" in await table.refusal("cast bless", OWNER)
    await table.refusal("cast bless anyway", OWNER)
    await table.refusal("cast bless by Wren", STRANGER)
    await table.play("character add Hag toughness 40 sr 77 level 13 cha +27 slots 6/6/6 hidden\nheal Wren", GM)
    told = (await table.play("cast lightning bolt by Hag on Wall 1", GM)).announcement.text
    assert not [each for each in ("10d6", "DC 40", "13", "lots") if each in told]
    assert "77" not in (await table.play("cast magic missile on Hag", OWNER)).text


async def test_a_players_own_save_waits_and_keeps_the_casters_level(table):
    await table.play(f"campaign rule saves player\ncharacter edit Tor owner <@{OWNER}>", GM)
    assert await results(table, "slow by Wren on Tor", "outcome", user=GM) == ["pending"]
    await table.restart()
    assert "9 rounds" in (await table.play("save Tor rolled 2", OWNER)).text


async def test_odds_count_resistance_and_spend_nothing(table):
    await table.play("character edit Tor sr 20\ncharacter edit Wren slots 1/1/1")
    odds = (await table.play("odds slow by Wren vs Tor")).data
    assert odds["conditions"] == {"slow": pytest.approx(0.5 * 0.7)}
    await table.play("weapon add Wren: fireball 2d6 fire")
    assert (await table.play("odds fireball by Wren vs Tor")).data["bonus"] == 7
    assert (await table.sheet("Wren"))["slots"] == [1, 1, 1]


async def test_spells_are_suggested(table):
    assert await table.suggest("cast", "cure se") == ["cure serious wounds"]
    assert "haste on Tor" in await table.suggest("cast", "haste on T")


async def test_a_rule_file_adds_a_spell(table):
    spell = """
        [spells."frost nova"]
        level = 2
        tags = ["cold", "area"]
        dice = "1d8"
        times = { every = 2, after = 1, most = 4 }
        save = "fort"
        success = { damage_percent = 50 }
    """
    await table.play("import", file=RULES + spell)
    [result] = (await table.play("cast frost nova by Wren on Wall 1 rolled 2")).data["results"]
    assert (result["bonus"], result["checks"][0]["dc"]) == (18, 15)
    assert "Fortitude for half" in (await table.play("help frost nova")).text


@pytest.mark.parametrize(
    "row",
    [
        "",
        'dice = "2d6kh1"',
        'gives = "nonesuch"',
        'dice = "1d6"\nsave = "ref"',
        'gives = "prone"\nrepeats = { every = 1 }',
    ],
)
async def test_a_spell_that_could_not_be_played_is_refused(table, row):
    assert "spells.zap" in await table.refusal("import", file=f"{RULES}[spells.zap]\nlevel = 1\n{row}")


async def test_a_file_of_version_1_has_spells_and_mm3e_has_none(table):
    await table.play("import", file=RULES.replace("version = 2", "version = 1"))
    await table.play("cast haste by Wren on Tor\ncampaign system mm3e")
    assert "no spells" in await table.refusal("cast haste by Wren on Tor")


async def test_an_imported_slot_is_bounded(table):
    document = json.loads((await table.play("export")).file.content)
    document["characters"][0]["spent"] = [{"slot": 12}]
    await table.play("campaign new Other")
    assert "slot" in await table.refusal("import", file=json.dumps(document))


@pytest.mark.parametrize(
    "line",
    [
        "scorching ray level 7 slot 3 lethal hit -1 +2 to hit cover crit on self nat 20 rolled 3/4 anyway # note",
        "bestow curse wisdom dc 19 autohit total 12",
    ],
)
def test_a_printed_line_reads_back_the_same(line):
    words = Table(lexicon_of(ruleset_for("save")))
    meaning = parse("cast", line, words)
    assert parse("cast", printed(meaning), words) == meaning
