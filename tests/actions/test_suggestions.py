"""A line that a refusal suggests can be played."""

import re

import pytest

from tests.support.table import GM

ATTACKS = """
    glaive bless 3 vs Dummy | glaive 3 vs Dummy | glaive vs Dummy +3 | glaive vs Guard 2 -3 | glaive atk 3 vs Dummy
    glaive +4 flanking vs Dummy | glaive flankng vs Dummy | glaive flanking flanking vs Dummy | glaive vs Dumy
    glaive power attack vs Dummy | glaive power attack 3 +1 vs Dummy | glaive no cover vs Dummy | glave vs Dummy
    glaive to hit +3 damage vs Dummy | glaive stun lethal vs Dummy | glaive vs Guard 1 2
    glaive vs Dummy toughness 3 | glaive vs Fen Hag | glaive vs prone Dummy | glaive Dummy | glaive vs | vs Dummy
    glaive vs me | glaive vs Guard 3-9 | glaive vs Guard 1, Guard 1 | glaive vs Guard 2 -2 to hit | by Yeti vs Dummy
    longbow full attack +3 vs Dummy | longbow -2 range vs Dummy | spear vs Dummy | spear by Guard vs Dummy
    2 claws 1 bite vs Dummy | 2 claws +1 bite vs Dummy | claw + bite vs Dummy | claw and 1d6 fire vs Dummy
    claw or bite vs Dummy | 30 claws vs Dummy | claw and glaive vs Dummy | claw vs Guard 1 and bite
    claw fort 12 or paralised vs Dummy | claw fort 12 or prone 3 vs Dummy | claw fort 12 or half vs Dummy
    sunburst reflex 15 vs Dummy | sunburst dc 15 vs Dummy | sunburst dc 15 half vs Dummy | sunburst half vs Dummy
    sunburst vs Guard 3 half | sunburst vs Dummy reflex 15 | sunburst reflx 15 half vs Dummy | sunburst will vs Dummy
    will 13 vs Dummy | will 13 shaken vs Dummy | will 13 half vs Dummy | will or shaken vs Dummy
    2d6 vs Dummy | 2d6 letal vs Dummy | 2d6 sword hit 6 vs Dummy | sword +6 2d6 vs Dummy | 1d20+6 2d4 sword vs Dummy
    2d6 sword x3 vs Dummy | 2d6+ stun vs Dummy | 3 darts 1d4 stun vs Dummy | 2d6 sword and 1d6 fire vs Dummy
"""
WEAPONS = """
    Yeti: club +6 2d6 | Yeti: club 2d6+1 +6 | Yeti: club 2d6 attack 6 | Yeti: roar 2d6 sonic fort 13 | Yeti: club
    Yeti: gaze will 13 | Yeti: 2 horns 1d6 hit +6
    Yetti: club 2d6 | Guard: club 2d6 | club 2d6
"""
ROLLS = "5d8 t6 | 9 % 4 | 3 ^ 2 | 4d4 ! Darts | d20+2 without advantage | d20 7 | 2d6+ | 2d6 fire 1d6 cold | 3d0"
LINES = {"attack": ATTACKS, "odds": ATTACKS, "weapon add": WEAPONS, "roll": ROLLS, "action": "defend | Yetti: defend"}


def suggestions(reply):
    return re.findall(r"^(?:Try|Or): (/.*)$", reply.text, re.MULTILINE)


async def dead_ends(table, reply, questions=1):
    """The suggestions that are refused. One may lead to a further question, if all the answers to that work."""
    found, before = [], await table.state()
    for line in suggestions(reply):
        answer = await table.send(line)
        if answer.status == "ok":
            if await table.state() != before:
                await table.play("undo")
        elif not (questions and suggestions(answer)[1:]) or await dead_ends(table, answer, questions - 1):
            found.append(line)
    return found


@pytest.mark.parametrize("command", LINES)
async def test_every_suggested_line_is_accepted(arena, command):
    await arena.play("character add Knight toughness 5")  # whom the stock examples name
    texts, offered, faults = re.split(r"\s*[|\n]\s*", LINES[command].strip()), 0, {}
    for text in texts:
        reply = await arena.send(f"{command} {text}")
        assert reply.status != "failed", text
        offered += bool(suggestions(reply))
        if refused := await dead_ends(arena, reply):
            faults[text] = refused
    assert faults == {}
    assert offered >= len(texts) / 2


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("sunburst reflex 15 vs Dummy", ["sunburst reflex 15 half vs Dummy", "sunburst reflex 15 negates vs Dummy"]),
        ("will 13 shaken vs Dummy", ["will 13 or shaken vs Dummy"]),
        ("glaive flankng vs Guard 2", ["glaive flanking vs Guard 2"]),
    ],
)
async def test_the_suggestion_is_the_same_line_mended(arena, text, mended):
    assert suggestions(await arena.send(f"attack {text}")) == [f"/attack {line}" for line in mended]


async def test_no_suggestion_adds_a_junk_character_or_a_dc_to_the_damage(arena):
    for text in ("sunburst vs Guard 3 half", "glaive vs prone Dummy", "sunburst 15 reflex vs Dummy"):
        reply = await arena.send(f"attack {text}")
        assert reply.status == "refused"
        assert [line for line in suggestions(reply) if "toughness" in line or "+15" in line] == []


async def test_each_button_of_a_question_plays_its_reading(arena):
    for place, figures in enumerate([(9, 8), (12, 11)]):
        question = await arena.send("attack glaive 3 vs Dummy", GM)
        [result] = (await arena.click(question, question.buttons[place].label, GM)).data["results"]
        assert (result["bonus"], result["needs"]) == figures
