"""Trip, grapple and the other maneuvers that are opposed checks."""

import pytest

from tests.support.starting import played_once
from tests.support.table import GM, OWNER

CAST = """
    character add Hild toughness 400 defense 16 touch 12 dodge 2 str +4 dex +2 bab +5 bluff +3
    character add Orm toughness 400 defense 18 touch 14 dodge 4 str +1 dex +3 bab +3 escape artist +9 sense motive +1
    character add Tove toughness 400 defense 12 bab +2
    weapon add Hild: greataxe 1d12+6 hit +10
    weapon add Hild: dagger 1d4+4 hit +9
    weapon add Orm: rapier 1d6+1 hit +7
    weapon add Tove: club 1d6 hit +2
"""


starting_file = played_once(CAST)


async def result(table, line):
    return (await table.play(line)).data["results"][0]


async def conditions(table, *names):
    return [(await table.sheet(name))["conditions"] for name in names]


async def needs(table, by, target, weapon="1d6 sword hit +0"):
    return (await result(table, f"attack {weapon} by {by} vs {target} nat 1"))["needs"]


@pytest.mark.parametrize(
    ("change", "maneuver", "totals"),
    [
        ("", "trip autohit", (4, 3)),
        ("character edit Orm stable", "trip autohit", (4, 7)),
        ("character edit Hild improved trip", "trip autohit", (8, 3)),
        ("character edit Orm improved trip", "trip autohit", (4, 3)),
        ("character edit Orm size -1", "trip autohit", (4, -1)),
        ("condition add Hild: enlarge person", "trip autohit", (9, 3)),
        ("", "grapple autohit", (9, 4)),
        ("character edit Orm grapple +11", "grapple autohit", (9, 11)),
        ("character edit Orm grapple +11\ncondition add Orm: enlarge person", "grapple autohit", (9, 16)),
        ("character edit Orm improved grapple", "grapple autohit", (9, 8)),
        ("condition add Hild: shaken", "grapple autohit", (7, 4)),
        ("", "bull rush", (4, 1)),
        ("", "bull rush charge", (6, 1)),
        ("", "greataxe disarm", (14, 7)),
        ("", "dagger disarm", (5, 7)),
        ("", "disarm", (14, 7)),
        ("", "dagger disarm flanking, +1 to hit", (8, 7)),
        ("weapon add Orm: rapier 1d6 hit +7 two-handed\ncondition add Hild: bless", "dagger disarm", (6, 11)),
        ("", "feint", (3, 4)),
    ],
)
async def test_what_each_side_adds(table, change, maneuver, totals):
    await table.play(change or "status")
    [check] = (await result(table, f"attack {maneuver} by Hild vs Orm rolled 10/10"))["checks"]
    ours, theirs = totals
    assert (check["dc"], check["total"]) == (10 + ours + (ours > theirs), 10 + theirs)


async def test_a_trip_touches_with_the_weapons_bonus_or_else_base_attack_and_does_no_harm(table):
    assert await needs(table, "Hild", "Orm", "trip") == 14 - 9
    assert await needs(table, "Hild", "Orm", "greataxe trip") == 14 - 10
    lost = await table.play("attack Hild trips Orm nat 20 rolled 2/19")
    assert "trip back" in lost.text and not lost.data["results"][0]["critical"]
    await table.play("attack greataxe trip by Hild vs Orm nat 15 rolled 19/2")
    assert (await table.sheet("Orm"))["hits"] == {"stun": 0, "lethal": 0}
    assert await conditions(table, "Orm") == [["prone"]]
    await table.play("action Orm: stand up")
    assert await conditions(table, "Orm") == [[]]


async def test_with_no_bonus_to_hit_the_reply_says_that_the_touch_was_not_rolled(table):
    await table.play("character add Ivo toughness 1")
    assert "none was rolled" in (await table.play("attack Ivo trips Orm")).text
    assert "none was rolled" not in (await table.play("attack Ivo trips Tove autohit")).text


async def test_a_grapple_holds_both_and_leaves_each_open_only_to_others(table):
    await table.play("attack Hild grapples Orm nat 15 rolled 15/5")
    assert await conditions(table, "Hild", "Orm") == [["grappling"]] * 2
    assert await needs(table, "Tove", "Orm") == 14
    assert await needs(table, "Hild", "Orm", "dagger") == 18 - 9 + 4
    assert "two hands" in await table.refusal("attack greataxe by Hild vs Orm")
    await table.play("undo 3")
    assert await conditions(table, "Hild", "Orm") == [[], []]


async def test_a_second_grapple_pins_and_it_takes_two_escapes_to_be_free(table):
    await table.play("attack Hild grapples Orm nat 15 rolled 15/5")
    assert "needs" not in await result(table, "attack Hild grapples Orm rolled 15/5")
    assert await needs(table, "Tove", "Orm") == 10
    assert "only try to escape" in await table.refusal("attack rapier by Orm vs Hild")
    await table.play("action Orm: escape rolled 11/10")
    assert await conditions(table, "Hild", "Orm") == [["grappling"]] * 2
    await table.play("action Orm: escape rolled 11/10")
    assert await conditions(table, "Hild", "Orm") == [[], []]


async def test_a_grapple_keeps_its_opponent_through_export_and_import(table):
    await table.play("attack Hild grapples Orm nat 15 rolled 15/5")
    exported = (await table.play("export")).file
    await table.play("campaign new Again\ncharacter add First toughness 1")
    await table.play("import", file=exported.content)
    assert (await needs(table, "Tove", "Orm"), await needs(table, "Hild", "Orm", "dagger")) == (14, 13)


async def test_a_grapple_that_waits_for_its_player_holds_both_once_it_is_lost(table):
    await table.play(f"campaign rule saves player\ncharacter edit Orm owner {OWNER}")
    assert (await result(table, "attack Hild grapples Orm nat 15"))["outcome"] == "pending"
    await table.play("save Orm", dice=[15, 5])
    assert await conditions(table, "Hild", "Orm") == [["grappling"]] * 2


async def test_a_feint_waits_for_a_close_attack_and_ends_with_the_feinters_next_turn(table):
    await table.play("initiative start Hild 20 Orm 10\nnext\nnext\naction Hild: feint Orm rolled 18/2")
    assert await needs(table, "Hild", "Orm", "1d8 bow hit +0") == 18
    odds = await table.play("odds 1d6 sword hit +0 by Hild vs Orm")
    assert odds.data["outcomes"]["miss"] == pytest.approx(13 / 20) and "vs Defense 14" in odds.text
    await table.play("next\nnext")
    assert await conditions(table, "Orm") == [["feinted"]]
    await table.play("next")
    assert await conditions(table, "Orm") == [[]]


async def test_aid_adds_up_and_counts_only_against_that_foe(table):
    await table.play("character add Ivo toughness 1\naction Ivo: aid Hild against Orm hit 9+1")
    line = (await table.play("action Tove: aid Hild against Orm nat 8")).data["line"]
    assert line == "/action Tove: aid another Hild vs Orm nat 8"
    assert await needs(table, "Hild", "Tove") == 12
    assert await needs(table, "Hild", "Orm") == 14
    assert await needs(table, "Hild", "Orm") == 18


async def test_a_bull_rush_says_how_far_and_a_disarm_that_the_weapon_drops(table):
    assert "pushed 15 feet" in (await table.play("attack Hild bull rushes Orm rolled 12/5")).text
    assert "dropped" in (await table.play("attack Hild disarms Orm rolled 19/2")).text
    assert await conditions(table, "Orm") == [[]]


@pytest.mark.parametrize(
    ("change", "line", "reason"),
    [
        ("character edit Orm size 2", "attack Hild trips Orm", "two sizes"),
        ("", "attack 1d6 trip by Hild vs Orm", "no damage"),
        ("", "attack trip vs Orm", "Say who"),
        ("", "attack Hild pins Orm", "opponent"),
        ("", "attack Hild disarms Orm nat 12", "no roll to hit"),
        ("", "attack trip and dagger by Hild vs Orm", "line of its own"),
        ("", "attack Hild shoves Orm +2 to hit", "change nothing"),
        ("", "action Orm: stand up", "prone"),
        ("", "action Orm: escape", "in no hold"),
        ("", "action Hild: aid Tove", "against a foe"),
    ],
)
async def test_what_cannot_be_done_gets_its_reason(table, change, line, reason):
    await table.play(change or "status")
    assert reason in await table.refusal(line)


@pytest.mark.parametrize(("trait", "maneuver"), [("swarm", "trip"), ("incorporeal", "grapple"), ("vermin", "feint")])
async def test_the_immune_roll_nothing(table, trait, maneuver):
    await table.play(f"character edit Orm {trait}")
    made = await result(table, f"attack {maneuver} autohit by Hild vs Orm")
    assert (made["outcome"], made["checks"]) == ("resisted", [])


async def test_a_hidden_foes_totals_stay_hidden(table):
    await table.play(f"campaign gm me\ncharacter edit Orm grapple +77 hidden\ncharacter edit Hild owner {OWNER}", GM)
    reply = await table.play("attack Hild grapples Orm", OWNER, dice=[15, 15, 5])
    assert reply.title == "Hild fails to grapple Orm" and not {"77", "82"} & set(reply.text.split())


@pytest.mark.parametrize("line", ["action Hild: escape rolled 18/2", "condition remove Hild: grappling"])
async def test_a_pin_ends_when_the_pinner_escapes_or_lets_go(table, line):
    await table.play("attack Hild grapples Orm nat 15 rolled 15/5\nattack Hild grapples Orm rolled 15/5")
    pinned = await table.state()
    told = (await table.play(line)).text.replace("Orm is no longer grappling and pinned.", "")
    assert "pinned" not in told.replace("who was pinned", "")
    assert await conditions(table, "Hild", "Orm") == [[], []]
    await table.play("undo")
    assert await table.state() == pinned


async def test_anyway_is_suggested_only_where_it_can_be_typed(table):
    await table.play("condition add Tove: paralysed")
    assert "anyway" in await table.refusal("attack club by Tove vs Orm")
    refusal = await table.refusal("check Hild: bluff 15 helped by Tove")
    assert ("cannot help" in refusal, "anyway" in refusal) == (True, False)


async def test_two_can_hold_one_who_must_escape_from_each(table):
    await table.play("attack Hild grapples Orm autohit rolled 15/5\nattack Tove grapples Orm autohit rolled 15/5")
    await table.play("character add Ivo toughness 1")
    assert await conditions(table, "Hild", "Orm", "Tove") == [["grappling"]] * 3
    assert [await needs(table, by, "Orm", "1d4 dagger hit +4") for by in ("Hild", "Tove", "Ivo")] == [18, 18, 10]
    await table.play("attack Tove pins Orm rolled 15/5")
    assert "with Hild and Tove. Which one?" in await table.refusal("action Orm: escape")
    for foe, left in (("Tove", ["Hild", "Orm", "Tove"]), ("Hild", ["Orm", "Tove"]), ("", [])):  # first from the pin
        await table.play(f"action Orm: escape {foe} rolled 19/2")
        assert [name for name in ("Hild", "Orm", "Tove") if (await table.sheet(name))["conditions"]] == left


async def test_two_can_grab_one_and_each_hold_has_its_own_dc(table):
    await table.play("campaign system mm3e\ncharacter edit Tove str 6")
    await table.play("attack Hild grabs Orm autohit rolled 8\nattack Tove grabs Orm autohit rolled 12")
    assert await conditions(table, "Hild", "Tove") == [["holding"]] * 2
    assert "vs DC 14" in (await table.play("action Orm: escape Hild rolled 19")).text
    assert await conditions(table, "Hild", "Orm", "Tove") == [[], ["grabbed", "restrained"], ["holding"]]


@pytest.mark.parametrize(("dies", "left"), [("Hild", [["dead"], []]), ("Orm", [[], ["dead"]])])
async def test_a_death_ends_a_grapple(table, dies, left):
    await table.play(f"attack Hild grapples Orm autohit rolled 15/5\nmark {dies} dead")
    assert await conditions(table, "Hild", "Orm") == left


async def test_the_helpless_cannot_keep_a_hold(table):
    await table.play("attack Hild grapples Orm autohit rolled 15/5\nmark Hild unconscious")
    await table.play("action Orm: escape", dice=[1, 20])
    assert await conditions(table, "Hild", "Orm") == [["unconscious"], []]


async def test_strength_counts_once_in_true20s_grapple(table):
    await table.play("campaign system true20\ncondition add Hild: bull's strength")
    assert f"= {10 + 5 + 4 + 2}" in (await table.play("attack Hild grapples Orm autohit rolled 10/10")).text
