"""A crowd's action is one Discord message, which leads with who fell."""

import pytest

from bot.cogs.messages import messages
from tests.support.limits import as_json, faults

NAMES = ["Mook", "Sworn Brother of the Most Ancient Order of the Ashen Star"]


def heading_of_only_message(reply):
    [message] = messages(reply)
    assert faults(as_json(message)) == []
    return message["content"].split("**")[1]


@pytest.mark.parametrize("name", NAMES, ids=["short", "long"])
async def test_twelve_attackers_make_one_message(either_arena, name):
    await either_arena.play(
        f"""
        character add "{name}" x12 toughness 2
        weapon add all {name}: dart +16 lethal hit +5 fort 12 or sickened 2 rounds
        """
    )
    last_one_hits = [2] * 11 + [15, 1 if "hits" in await either_arena.sheet("Paladin") else 12]
    reply = await either_arena.play(f"attack dart by all {name} vs Paladin", dice=last_one_hits)
    assert len(reply.data["results"]) == 12
    assert heading_of_only_message(reply).startswith(f"{name} 1–12 hit Paladin 1 of 12 times: d")
    reply = await either_arena.play(f"attack 2 darts by all {name} vs Dummy", dice=[19] * 72)
    assert "fall" not in heading_of_only_message(reply)


@pytest.mark.parametrize("name", NAMES, ids=["short", "long"])
async def test_twenty_targets_make_one_message(either_arena, name):
    await either_arena.play(
        f"""
        character add "{name}" x20 toughness 90 ref 2 fort 1
        character edit "{name} 17" toughness -40
        """
    )
    reply = await either_arena.play(f"attack sunburst reflex 14 half fort 12 or dazzled 3 rounds vs all {name}")
    assert len(reply.data["results"]) == 20
    assert heading_of_only_message(reply).endswith(f": {name} 17 falls, six are affected, 13 are unharmed")
