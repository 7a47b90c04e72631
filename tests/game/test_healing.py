"""Cures by dice or points, and regeneration."""

import pytest

from tests.support.table import GM, OWNER, STRANGER


async def hits(table, name):
    return (await table.sheet(name))["hits"]


@pytest.mark.parametrize(("system", "dice", "left"), [("save", [], 3), ("injury", [1, 1, 2], 5)])
async def test_only_injury_rolls_a_cure(table, system, dice, left):
    await table.play(f"campaign system {system}\ncharacter add Wren fort 3\nmark Wren 6 lethal")
    await table.play("heal Wren 3d8+2", dice=dice)
    assert (await hits(table, "Wren"))["lethal"] == left


async def test_a_cure_is_its_plain_mean_where_damage_is_converted(table):
    await table.play("campaign system true20\ncharacter add Wren toughness 3\nmark Wren 6 hurt\nheal Wren 4d8+2")
    assert (await table.sheet("Wren"))["boxes"]["hurt"] == 2


async def test_a_player_may_cure_any_players_character(table):
    await table.play(f"campaign gm me\ncharacter add Wren fort 3 owner <@{OWNER}>\ncharacter add Orc fort 3", GM)
    await table.play("mark Wren, Orc 3 lethal", GM)
    await table.play("heal Wren 7 points", STRANGER)
    assert (await hits(table, "Wren"))["lethal"] == 2
    for line in ("heal Orc 7 points", "heal Wren", "heal Wren 1 hit"):
        assert "not yours" in await table.refusal(line, STRANGER)


async def test_undead_need_negative_energy_and_constructs_are_left_out(table):
    await table.play("character add Husk fort 3 undead\ncharacter add Cog fort 3 construct\ncharacter add Wren fort 3")
    await table.play("mark all 2 lethal")
    assert "harms Husk" in await table.refusal("heal Husk 1d8+1")
    assert "harms Wren" in await table.refusal("heal Wren 1d8+1 negative")
    assert "No cure mends Cog" in (await table.play("heal all 1d8+1\nheal Husk, Cog 2d8+1 negative")).text
    assert [(await hits(table, name))["lethal"] for name in ("Husk", "Cog", "Wren")] == [0, 2, 1]


@pytest.mark.parametrize("line", ["heal Wren 7", "heal Wren 1d8 fire", "heal Wren 1d8, 1 lethal", "mark Wren 1d8"])
async def test_what_is_unclear_is_refused(table, line):
    await table.play("character add Wren fort 3\nmark Wren 2 lethal")
    await table.refusal(line)


@pytest.mark.parametrize(
    ("stopped_by", "attack", "kind"),
    [
        ("cold or acid", "9 axe", "stun"),
        ("cold or acid", "9 fire", "stun"),
        ("cold or acid", "9 cold", "lethal"),
        ("cold or acid", "5+4[acid] axe", "lethal"),
        ("good and silver", "9 silver axe", "stun"),
        ("good and silver", "9 good silver axe", "lethal"),
        ("bludgeoning", "9 mace", "lethal"),
        ("bludgeoning", "9 mace nonlethal", "stun"),
        ("none", "9 acid", "stun"),
    ],
)
async def test_only_what_stops_regeneration_is_lethal_and_stays(table, stopped_by, attack, kind):
    await table.play(f"character add Hob toughness 5 regeneration 6/{stopped_by}\nattack {attack} vs Hob total 23")
    assert (await hits(table, "Hob"))[kind] == 1
    await table.play("next")
    assert await hits(table, "Hob") == {"stun": 0, "lethal": kind == "lethal"}


async def test_regeneration_mends_stun_hits_before_it_wakes(table):
    await table.play("character add Hob toughness 5 regeneration 10/fire\nmark Hob 2 stun, unconscious\nnext")
    assert (await table.sheet("Hob"))["conditions"] == ["unconscious"]
    await table.play("next")
    assert (await table.sheet("Hob"))["conditions"] == []


async def test_on_the_track_a_sword_cannot_kill_what_regenerates(table):
    await table.play("campaign system track\ncharacter add Hob toughness 0 regeneration 5/fire")
    await table.play("attack +30 sword vs Hob\n" * 3)
    assert (await table.sheet("Hob"))["conditions"] == ["unconscious"]


@pytest.mark.parametrize(("healing", "lives"), [("fast healing 4", True), ("regeneration 4/fire", False)])
async def test_in_injury_fast_healing_helps_the_dying(table, healing, lives):
    await table.play(f"campaign system injury\ncharacter add Hob fort 0 {healing}\nmark Hob dying")
    await table.play("next", dice=[7])
    assert (await table.sheet("Hob"))["conditions"] == ["dying" if lives else "dead"]


@pytest.mark.parametrize("kind", ["json", "csv"])
async def test_what_stops_regeneration_survives_an_export(table, kind):
    await table.play("character add Hob toughness 5 dr 2/silver regeneration 5/cold or acid")
    file = (await table.play(f"export {kind}")).file
    await table.play("character remove Hob")
    await table.play("import", file=file.content)
    assert "Regeneration 5/cold or acid" in (await table.play("status Hob")).text


@pytest.mark.parametrize(
    ("entry", "meant"),
    [
        ("regeneration 5 (fire or acid)", "/character edit Hob regeneration 5/fire or acid"),
        ("3 str damage", "/condition add Hob: 3 str damage"),
    ],
)
async def test_a_sheet_offers_the_spelling_that_is_played(table, entry, meant):
    await table.play("character add Hob toughness 5")
    assert (await table.send(f"character edit Hob {entry}")).data["choices"] == [meant]
