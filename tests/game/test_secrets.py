"""Shade's numbers are all between 700 and 999, so any such number in what a player sees is a leak."""

import re

import pytest

from bot.rulesets import SYSTEMS
from tests.support.starting import played_once
from tests.support.table import GM, HERE, OWNER, STRANGER


def leaks(reply):
    seen = [reply.text, *(button.label for button in reply.buttons), repr(reply.picture)]
    seen += [reply.file.content.decode()] if reply.file else []
    return re.findall(r"(?<![\d#])[789]\d\d(?!\d)|nightblade", " ".join(seen))


starting_file = played_once(
    f"""
    campaign gm me
    character add Knight toughness 6 defense 12 owner <@{OWNER}>
    character add Shade toughness 777 defense 888 dodge 3 init 733 hero 744 hidden
    weapon add Shade: nightblade +811 lethal hit +822
    """,
    GM,
)


@pytest.mark.parametrize("system", SYSTEMS)
async def test_no_number_of_a_hidden_character_reaches_a_player(table, system):
    script = [
        (GM, f"campaign system {system}"),
        (GM, "initiative start"),
        (OWNER, "attack +5 lethal hit 20+3 vs Shade"),
        (OWNER, "attack +5 lethal hit +3 vs Shade, Knight"),
        (GM, f"attack +5 lethal vs Shade total {10 if system == 'track' else 790}"),
        (GM, "undo"),
        (GM, "initiative add Shade 755"),
        (GM, "character edit Shade toughness 778"),
        (GM, "character add Twin from Shade"),
        (GM, "attack nightblade hit 20+822 by Shade vs Knight"),
        (GM, "undo 3"),
        (GM, "campaign rule saves player"),
        (GM, "attack nightblade by Shade vs Knight"),
        (OWNER, "export json"),
        (OWNER, "save"),
        (GM, "status Shade"),
        (GM, "odds +5 lethal vs Shade"),
        (GM, "simulate Knight vs Shade battles 2 seed 1"),
        (GM, "export json"),
        (GM, "log full"),
        *((user, line) for user in (GM, OWNER) for line in ("status", "log 25", "next", "rest 1 day")),
        *((OWNER, line) for line in ("status Shade", "log 25 full", "export json", "export csv", "export log")),
        *(
            (OWNER, line)
            for line in ("attack nightblad vs Knight", "weapon remove Shade: x", "odds nightblad vs Knight")
        ),
    ]
    confided = 0
    for user, line in script:
        reply = await table.send(line, user)
        assert reply.status != "failed", line
        if user == GM and reply.private:
            confided += bool(leaks(reply))
            reply = reply.announcement
        assert reply is None or not leaks(reply), f"{line}: {reply.text}"
    assert confided >= 8
    for command, text in [("attack", ""), ("attack", "by Shade n"), ("weapon remove", "Shade: ")]:
        assert not [line for line in await table.suggest(command, text, OWNER) if "nightblade" in line]
        assert [line for line in await table.suggest(command, text, GM) if "nightblade" in line]


async def test_players_see_the_outcome_and_their_own_dice_and_the_gm_opens_the_rest(table):
    reply = await table.play("attack +5 lethal hit +3 vs Shade", OWNER, dice=[20, 2, 13])
    assert not reply.private
    assert "d20 (20) + 3 = 23: hits" in reply.text
    assert "(13)" not in reply.text
    details = await table.click(reply, "Details", GM)
    assert details.private
    assert "d20 (13) + 777 Toughness = 790 vs DC 20" in details.text


@pytest.mark.parametrize(
    "line",
    [
        "attack +5 lethal by Shade vs Knight",
        "attack +5 stun vs Shade rolled 3",
        "mark Shade 2 stun",
        "initiative start Shade 12",
    ],
)
async def test_a_line_that_holds_hidden_numbers_is_answered_in_private_and_the_table_is_told(table, line):
    reply = await table.play(line, GM)
    assert reply.private
    assert not reply.announcement.private


async def test_hiding_a_character_hides_its_past_in_the_log(table):
    await table.play("character add Imp toughness 950\nattack +1 stun vs Imp", GM)
    assert leaks(await table.play("log", OWNER))
    await table.play("character edit Imp hidden", GM)
    assert not leaks(await table.play("log", OWNER))


async def test_a_secret_roll_stays_secret_even_at_an_open_table(table):
    await table.play("campaign gm clear", GM)
    stub = (await table.play("roll secret 1d20+900", OWNER, dice=[7])).announcement
    assert not stub.private
    assert not leaks(stub)
    assert (await table.click(stub, "Look", OWNER)).title == "907"
    assert (await table.click(stub, "Look", STRANGER)).status == "refused"
    for line in ("log full", "export log"):
        assert "907" not in str(leaks(await table.play(line, STRANGER)))
    assert (await table.play("fairness", STRANGER)).data["rolls"] == 0
    assert (await table.play("fairness")).data["rolls"] == 1


async def test_a_table_that_has_lost_its_gm_is_warned_that_nothing_is_hidden(table):
    assert "anyone can see" in (await table.play("campaign gm clear", GM)).text
    assert "anyone can see" in (await table.play("character edit Shade hidden", OWNER)).text
    await table.play("character add Imp hidden")
    assert (await table.store.load(HERE)).charter.gms == ()


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("save", "attack fort 765 or 1 dex damage then 2 dex damage by Shade vs Knight"),
        ("mm3e", "attack damage 765 secondary effect autohit by Shade vs Knight"),
    ],
)
async def test_a_players_export_leaves_out_what_a_hidden_attack_has_still_to_do(table, system, line):
    await table.play(f"campaign system {system}\n{line}", GM)
    assert "765" in (await table.play("export", GM)).file.content.decode()
    assert "765" not in leaks(await table.play("export", OWNER))


async def test_a_reroll_cannot_take_back_what_a_later_secret_check_did(table):
    await table.play("campaign system true20\ncharacter edit Knight conviction 2", GM)
    await table.play("attack +5 lethal vs Knight rolled 12", GM)
    await table.play("check Knight: will 30 or prone secret", GM, dice=[2])
    assert "nothing to reroll" in await table.refusal("reroll Knight", GM)
