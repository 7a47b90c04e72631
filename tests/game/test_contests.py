"""Untrained, opposed and helped checks."""

import pytest

from tests.support.table import GM, OWNER


@pytest.fixture(autouse=True)
async def cast(table):
    await table.play("character add Wren toughness 3 hide +7 dex 16 knowledge arcana +6 mine", OWNER)
    await table.play("character add Sentry x2 toughness 4 spot +3 str 14 size 1")


def verdicts(reply):
    return [(each["target"], each["total"], each["dc"], each["success"]) for each in reply.data["results"]]


@pytest.mark.parametrize(
    "line",
    [
        "Wren: hide vs Sentry 1 spot",
        "Wren: hide vs Sentry 1's spot",
        "Wren hide opposed by Sentry 1: spot",
        "Wren: hide vs spot by Sentry 1",
        "Wren: hide vs Sentry 1",
    ],
)
async def test_a_tie_goes_to_the_higher_modifier(table, line):
    reply = await table.play(f"check {line} rolled 6/10")
    assert verdicts(reply) == [("Wren", 13, 13, True), ("Sentry 1", 13, 13, False)]
    assert reply.title.startswith("Wren wins a Hide check against") and "a tie, won on the modifiers" in reply.text


@pytest.mark.parametrize(("toss", "wins"), [(1, False), (2, True)])
async def test_equal_modifiers_are_tossed_for(table, toss, wins):
    reply = await table.play("check Sentry 1: str vs Sentry 2", dice=[9, 9, toss])
    assert [each[3] for each in verdicts(reply)] == [wins, not wins]


async def test_the_starter_must_beat_every_opponent(table):
    reply = await table.play("check Wren: hide vs all Sentry", dice=[8, 2, 13])
    assert verdicts(reply) == [("Wren", 15, 16, False), ("Sentry 1", 5, 15, False), ("Sentry 2", 16, 15, True)]


async def test_the_passive_roll_no_die(table):
    assert verdicts(await table.play("check Wren: take 10 on hide vs Sentry 1 spot passive"))[0][1:3] == (17, 13)


async def test_a_hidden_opponents_total_is_not_shown(table):
    await table.play("character edit Sentry 1 hidden spot +41", GM)
    reply = await table.play("check hide vs Sentry 1 spot", OWNER, dice=[5, 16])
    assert "loses" in reply.title
    assert not {"57", "41", "45"} & set(reply.text.replace(":", " ").split())
    assert "enter its die" in await table.refusal("check hide vs Sentry 1 spot rolled 5/16", OWNER)


async def test_each_helper_who_reaches_ten_adds_two(table):
    reply = await table.play("check Wren: climb 12 helped by all Sentry rolled 8/7/10")
    assert verdicts(reply)[0] == ("Wren", 12, 12, True)


@pytest.mark.parametrize(
    ("line", "total", "is_noted"),
    [
        ("Wren: tumble +4 dc 15", 17, True),
        ("Wren: balance", 13, False),
        ("Wren: knowledge", 16, False),
        ("Wren: knowledge religion", 10, True),
        ("Sentry 1: hide", 6, False),
    ],
)
async def test_a_skill_that_the_sheet_lacks(table, line, total, is_noted):
    reply = await table.play(f"check {line}", dice=[10])
    assert (reply.data["results"][0]["total"], "needs training" in reply.text) == (total, is_noted)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Wren: hide 15 vs Sentry 1 spot", "give no other"),
        ("Wren: hide vs Sentry 1 spot +2", "Whose is +2"),
        ("Wren: hide vs Wren spot", "only one part"),
        ("Wren: climb vs Sentry 1", "what the other side rolls"),
        ("Wren: hide vs Sentry 1 spot rolled 3/4/5", "2 d20s"),
        ("Wren: will 12 helped by Sentry 1", "Nobody else"),
        ("Wren: hide 12 extra effort", "no extra effort"),
    ],
)
async def test_refusals(table, line, reason):
    assert reason in await table.refusal(f"check {line}")
