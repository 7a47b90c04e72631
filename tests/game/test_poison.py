"""Ability damage, drain, negative levels and poison."""

import pytest

from tests.support.table import GM, OWNER, STRANGER

WREN = "character add Wren toughness 300 fort 2 will 1 ac 13 str 15 dex 16 con 12 wis 9 level 4"


async def total(table, stat):
    return (await table.play(f"check Wren: {stat} 5 rolled 10")).data["results"][0]["total"]


async def conditions(table, name="Wren"):
    return (await table.sheet(name))["conditions"]


@pytest.mark.parametrize(
    ("loss", "condition"), [("15 str damage", "helpless"), ("40 dex drain", "paralysed"), ("9 wis dmg", "unconscious")]
)
async def test_a_score_of_0_lasts_until_a_point_returns(table, loss, condition):
    await table.play(f"{WREN}\ncondition add Wren: {loss}")
    assert condition in await conditions(table)
    await table.play(f"heal Wren 1 {loss.partition(' ')[2]}")
    assert condition not in await conditions(table)


async def test_a_buff_holds_a_score_above_0_only_while_it_lasts(table):
    await table.play(f"{WREN}\ncondition add Wren: bull's strength 1 round\ncondition add Wren: 16 str damage")
    assert "helpless" not in await conditions(table)
    await table.play("next")
    assert "helpless" in await conditions(table)


@pytest.mark.parametrize("system", ["save", "injury"])
@pytest.mark.parametrize("loss", ["12 con damage", "4 negative levels"])
async def test_death_outlasts_its_cause(table, system, loss):
    await table.play(f"campaign system {system}\n{WREN}\ncondition add Wren: {loss}\nheal Wren {loss}")
    assert await conditions(table) == ["dead"]


async def test_rest_returns_damage_and_not_drain(table):
    await table.play(f"{WREN}\ncondition add Wren: 6 str damage, 2 dex drain\nrest 7 hours")
    assert "5 str damage" in (await table.play("rest overnight")).text
    text = (await table.play("rest 2 days")).text
    assert "1 str damage" in text and "2 dex drain" in text


async def test_on_the_track_a_loss_is_of_the_modifier_unless_it_says(table):
    await table.play("campaign system track\ncharacter add Wren toughness 3 str +3\ncondition add Wren: 2 str damage")
    assert await total(table, "str") == 11
    await table.play("attack 4 str score damage vs Wren")
    assert await total(table, "str") == 9


@pytest.mark.parametrize(("first", "second", "dex"), [(3, 3, 9), (19, 3, 10), (3, 19, 12), (19, 19, 13)])
async def test_the_second_save_comes_ten_rounds_later_whatever_the_first_was(table, first, second, dex):
    await table.play(f"{WREN}\nattack fort 15 or 2 dex damage then 6 dex damage vs Wren rolled {first}")
    await table.play("next\n" * 9)
    assert "poison" in (await table.play("next", dice=[second])).text
    assert await total(table, "dex") == dex


async def test_the_second_save_can_wait_for_its_player(table):
    await table.play(f"{WREN} mine", OWNER)
    await table.play("campaign rule saves player\nattack fort 15 or 2 str damage vs Wren rolled 20" + "\nnext" * 10)
    await table.play("save rolled 2", OWNER)
    assert await conditions(table) == ["str damage"]


async def test_a_hidden_attackers_dc_stays_secret_a_minute_later(table):
    await table.play(f"campaign gm me\n{WREN}\ncharacter add Asp toughness 1 hidden", GM)
    await table.play("weapon add Asp: fangs fort 37 or 1d2 str damage\nattack fangs by Asp vs Wren", GM)
    await table.play(f"character edit Wren owner <@{OWNER}>", GM)
    text = (await table.play("rest Wren 1 minute", OWNER)).text
    assert "second save" in text and "37" not in text and "1d2" not in text


@pytest.mark.parametrize(
    ("trait", "effect", "gained"),
    [
        ("undead", "2 str damage", []),
        ("undead", "2 wis damage", ["wis damage"]),
        ("undead", "2 wis drain", []),
        ("undead", "1 negative level", []),
        ("construct", "2 wis damage", []),
        ("plant", "fort 90 or 2 str damage", []),
        ("plant", "fort 90 or 2 str damage once", ["str damage"]),
        ("dr 30/magic", "1d4 bite, 2 str damage", []),
    ],
)
async def test_immunities(table, trait, effect, gained):
    await table.play(f"{WREN} {trait}")
    await table.play(f"attack {effect} vs Wren", dice=[2] * ("fort" in effect and bool(gained)))
    assert await conditions(table) == gained


async def test_a_critical_doubles_negative_levels_alone(table):
    await table.play(f"{WREN}\nattack 1d4 claw crit, 1 negative level, 1 str damage vs Wren")
    assert (await total(table, "will"), await total(table, "str")) == (9, 10)


@pytest.mark.parametrize("system", ["save", "true20"])
@pytest.mark.parametrize("kind", ["json", "csv"])
async def test_weapons_survive_an_export(table, system, kind):
    effects = [
        "1d4 lethal fort 12 or 1d3 str damage and 1d3 con damage then 2d3 str damage",
        "1d4 lethal poison fort 12 or asleep 1 minute then asleep 1d3 hours",
        "poison fort 12 then dead",
        "poison fort 12 or asleep once",
        "fort 12 or 2d4 str damage once",
        "fort 12 or 3 cha drain halved",
        "1d6 wis drain, 2 negative levels",
    ]
    await table.play(f"campaign system {system}\ncharacter add Asp toughness 1")
    for letter, effect in zip("bcdefgh", effects, strict=True):
        await table.play(f'weapon add Asp: "{letter * 3}" {effect}')
    before, file = (await table.play("status Asp")).text, (await table.play(f"export {kind}")).file
    await table.play("character remove Asp")
    await table.play("import", file=file.content)
    assert (await table.play("status Asp")).text == before


async def test_a_dose_survives_an_export(table):
    await table.play(f"{WREN}\nattack fort 15 or 4 dex damage vs Wren rolled 2")
    await table.play("import replace", file=(await table.play("export")).file.content)
    await table.play("rest 1 minute", dice=[2])
    assert await total(table, "dex") == 9


@pytest.mark.parametrize(
    "line",
    [
        "attack 1d6 bite poison vs Wren",
        "attack 1d6 bite fort 14 or str damage vs Wren",
        "attack 1d6 bite fort 14 or paralysed and 1 negative level vs Wren",
        "attack 1d6 bite fort 14 or stunned then dead vs Wren",
        "attack 1d6 bite, 1d4 str vs Wren",
        "condition add Wren: 0 str damage",
        "condition add Wren: 2 str damage 3 rounds",
        "heal Wren 2 str",
    ],
)
async def test_what_is_unclear_is_refused(table, line):
    await table.play(WREN)
    await table.refusal(line)


async def test_only_the_owner_or_the_gm_gives_or_heals_a_loss(table):
    await table.play(f"campaign gm me\n{WREN} owner <@{OWNER}>\ncondition add Wren: 2 str damage", GM)
    for line in ("condition add Wren: 1 str damage", "condition add Wren: bless, 1 str damage", "heal Wren 1 str"):
        assert "not yours" in await table.refusal(line, STRANGER)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("attack 1d6 bite, 1d4 str damage, fort 14 negates vs Wren", "1d6 bite, fort 14 or 1d4 str damage vs"),
        ("attack fort dc 14 half 2 cha drain vs Wren", "fort 14 or 2 cha drain halved vs"),
        ("attack fort 14 or 1d4 dex / 2d4 dex vs Wren", "or 1d4 dex then 2d4 dex vs"),
        ("attack fort 14 or 1d4 dex damage, 2d4 dex damage vs Wren", "damage then 2d4 dex damage vs"),
        ("attack fort 14 or dazed and 1 negative level vs Wren", "or dazed, 1 negative level vs"),
        ("condition add Wren: str damage 3", "Wren: 3 str damage"),
        ("condition add Wren: -3 str damage", "Wren: 3 str damage"),
    ],
)
async def test_a_stat_blocks_order_of_words_gets_the_line_that_it_means(table, line, meant):
    await table.play(WREN)
    [choice] = (await table.send(line)).data["choices"]
    assert meant in choice
