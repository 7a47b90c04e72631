"""A reply leads with its result, and says each thing once."""

import pytest

from bot.cogs.messages import messages
from bot.replies.text import name_list, plain
from tests.support.table import GM, OWNER


def result(reply):
    """What someone with link previews off reads, less the small print."""
    rows = messages(reply)[0]["content"].replace("**", "").split("\n")
    return [row for row in rows if not row.startswith("-# ")]


@pytest.mark.parametrize(
    ("system", "attack", "face", "heading"),
    [
        ("save", "+15 lethal", 1, "🛑 The attack hits Yeti: disabled"),
        ("save", "+0 lethal", 20, "🛡️ The attack hits Yeti: no harm"),
        ("track", "+0 lethal", 10, "🔶 The attack hits Yeti: hurt ■□□"),
        ("track", "+15 lethal", 10, "🛑 The attack hits Yeti: dying"),
        ("mm3e", "affliction 14 will", 2, "🛑 The attack hits Yeti: incapacitated (1 minute)"),
    ],
)
async def test_one_result_is_one_line_with_a_sign_and_then_its_roll(table, system, attack, face, heading):
    await table.play(f"campaign system {system}\ncharacter add Yeti toughness 5 will 0")
    reply = await table.play(f"attack {attack} vs Yeti", dice=[face])
    first, roll = result(reply)
    assert (first, f"d20 ({face})" in roll) == (heading, True)
    assert "d20" not in messages(reply)[0]["embed"].description
    word = heading.split(": ")[1].split()[0]
    assert reply.text.lower().replace(f"/{word}", "").count(f"{word} " if word == "no" else word) == 1


async def test_the_state_adds_only_what_the_result_leaves_out(table):
    await table.play("character add Yeti toughness 5\ncondition add Yeti: prone")
    disabled = await table.play("attack +15 lethal vs Yeti", dice=[1])
    assert result(disabled)[::2] == ["🛑 The attack hits Yeti: disabled", "Yeti also: prone"]
    hit = await table.play("attack +0 stun vs Yeti", dice=[9])
    assert result(hit)[::2] == ["🔶 The attack hits Yeti: a stun wound, now -1 vs stun", "Yeti also: disabled · prone"]
    assert result(await table.play("heal Yeti\ncondition add Yeti: prone")) == ["🔶 Yeti is prone"]


async def test_targets_to_whom_the_same_happened_share_a_line(table):
    await table.play("character add Imp x6 toughness 0")
    mixed = await table.play("attack +0 stun vs all Imp", dice=[20, 14, 14, 14, 20, 1])
    assert result(mixed) == [
        "🛑 The attack hits Imp 1–6: Imp 6 falls, three are harmed, two are unharmed",
        "Imp 1 and Imp 5: no harm",
        "Imp 2–4: a stun wound, now -1 vs stun",
        "Imp 6: unconscious",
    ]
    several = await table.play("undo\nattack +0 stun vs all Imp", dice=[1, 1, 14, 20, 20, 20])
    assert result(several)[:2] == [
        "🛑 The attack hits Imp 1–6: two fall, one is harmed, three are unharmed",
        "Imp 1 and Imp 2: unconscious",
    ]
    assert result(await table.play("undo\nattack +0 stun vs all Imp", dice=[1] * 6)) == [
        "🛑 The attack hits Imp 1–6: unconscious"
    ]
    assert result(await table.play("heal all Imp")) == [
        "✅ Imp 1–6 are healed: unconscious removed",
        "Imp 1–6 now: unharmed",
    ]


async def test_a_missing_save_is_remarked_on_once(table):
    reply = await table.play("character add Imp x3 toughness 0\nattack 2d6 fire reflex 12 half vs all Imp")
    assert reply.text.count("no Reflex") == 1


@pytest.mark.parametrize(("system", "mark"), [("save", "2 lethal"), ("mm3e", "2 bruised")])
async def test_the_table_learns_that_a_hidden_character_has_been_hit_but_not_how_often(table, system, mark):
    await table.play(f"campaign gm me\ncampaign system {system}\ncharacter add Yeti toughness 5 hidden", GM)
    assert "Yeti · unharmed · hidden" in (await table.play("status", OWNER)).text
    await table.play(f"mark Yeti {mark}", GM)
    assert "Yeti · has taken damage · hidden" in (await table.play("status", OWNER)).text
    assert result(await table.play("status Yeti", OWNER)) == ["Yeti: has taken damage"]


async def test_only_the_card_draws_the_whole_track(table):
    reply = await table.play("campaign system track\ncharacter add Yeti toughness 5\nmark Yeti 2 hurt\nstatus Yeti")
    assert result(reply) == ["Yeti: hurt ■■□", "Defenses: Toughness 5", "Conditions: hurt ■■□"]
    assert len(reply.picture.subject.gauges) == 5
    assert "10, 15, 20, 25, 30" in reply.text


async def test_rolls_and_checks_carry_their_verdicts(table):
    roll = await table.play("roll 1d20+5 Stealth vs 15", dice=[20])
    assert result(roll) == ["✅ Stealth: 25, succeeds by 10, natural 20"]
    assert list(map(plain, roll.working)) == ["1d20 (20) + 5 = 25 vs 15"]
    assert result(await table.play("roll 3x 1d20 vs 9", dice=[4, 9, 12])) == ["4, 9, 12, with 2 of 3 succeeding"]
    await table.play("character add Imp x3 toughness 0 will 0")
    check = await table.play("check will 10 by all Imp", dice=[3, 15, 4])
    assert result(check)[:2] == [
        "🔶 Imp 1–3 roll a Will save: two fail, one passes",
        "Imp 1: d20 (3) + 0 = 3 vs DC 10: fails by 7",
    ]


@pytest.mark.parametrize(
    ("names", "told"),
    [
        ("Imp 1,Imp 2", "Imp 1 and Imp 2"),
        ("Imp 9,Imp 10,Imp 11,Imp 13,Orc 14", "Imp 9–11, Imp 13 and Orc 14"),
        ("Imp 3,Imp 2,Imp 1", "Imp 3, Imp 2 and Imp 1"),
        ("A,B,C,D,Imp 1,Imp 2,Imp 3", "A, B, C and 4 more"),
    ],
)
def test_only_an_unbroken_run_of_names_is_a_range(names, told):
    assert name_list(names.split(",")) == told


async def test_a_table_of_one_lists_its_weapons_unless_they_are_secret(table):
    await table.play("campaign gm me\ncharacter add Ogre\ncharacter add Troll hidden offstage", GM)
    assert "greatclub" in (await table.play("status", GM)).text
    await table.play("character edit Ogre hidden", GM)
    assert "greatclub" not in (await table.play("status", GM)).text
    await table.play("character edit Ogre visible\ncharacter add Wolf", GM)
    assert "greatclub" not in (await table.play("status", GM)).text
