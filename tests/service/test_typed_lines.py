"""Whole lines, sent to the installed program as a client sends them."""

from pathlib import Path

from tests.support import limits
from tests.support.standin import CHANNEL, USER

LURKER = Path(__file__).parents[1].joinpath("formats/samples/d20-3.5.txt").read_text("utf-8")
ANN = USER + 1


def fields(form):
    return {each["custom_id"]: each for each in limits.components(form.data["components"]) if "custom_id" in each}


async def test_no_command_loses_the_text_typed_after_it(discord, bot):
    assert "Added Knight" in (await discord.typed("/character add Knight toughness 6")).text
    assert "Defense 15" in (await discord.typed("/character edit Knight defense 15")).text
    assert f"<@{ANN}>" in (await discord.typed(f"/campaign gm me {ANN}")).text
    assert f"<@{ANN}>" not in (await discord.typed(f"/campaign gm remove {ANN}")).text
    await discord.typed("/campaign new Side")
    assert "Now playing Main" in (await discord.typed("/campaign use Main")).text
    assert "DC 31" in (await discord.typed("/attack 4d6+2 lethal vs Ogre")).text

    leaves = [each for top in discord.commands for each in (top, *top.get("options", ())) if each["type"] == 1]
    shapes = {tuple(option["name"] for option in each.get("options", ()) if option["type"] != 1) for each in leaves}
    assert (shapes, discord.rejected) == ({(), ("text",)}, [])


async def test_users_channels_and_files_are_picked_in_forms(discord, bot):
    await discord.submit(await discord.typed("/campaign gm"), user=[USER, ANN])
    assert f"GM: <@{USER}>, <@{ANN}>" in (await discord.typed("/campaign show")).text
    assert f"<@{ANN}>" not in (await discord.submit(await discord.typed("/campaign gm remove"), user=[ANN])).text

    form = await discord.typed("/import hidden")
    assert {key: (each["type"], each.get("required", False)) for key, each in fields(form).items()} == {
        "text": (4, False),
        "file": (19, False),
        "hidden": (23, False),
    }
    imported = await discord.submit(form, file=("lurker.txt", LURKER.encode()))
    assert (imported.private, "Toughness 13" in imported.text) == (True, True)

    await discord.submit(await discord.typed("/campaign use", channel=CHANNEL + 1), channel=[CHANNEL])
    assert "Marsh Lurker" in (await discord.typed("/status", channel=CHANNEL + 1)).text
    assert discord.rejected == []


async def test_a_secret_line_is_never_the_line_behind_a_public_message(discord, bot):
    for line in ("/roll secret 1d20+8 vs 25 # does she spot him", "/roll 1d20+4 hidden"):
        roll = await discord.typed(line)
        assert roll.private
        await roll.until(lambda roll=roll: len(roll.shown) == 2)
        stub = roll.shown[1]
        assert (stub["flags"], "A secret roll" in stub["content"], "d20" in str(stub)) == (0, True, False)
        assert "d20" in (await discord.click(stub, "Look")).text
        assert "d20" not in (await discord.click(stub, "Look", user=ANN)).text
    slip = await discord.typed("/roll 1d20+4 secert")
    assert (slip.private, (await discord.click(slip, "Secret")).private, discord.rejected) == (True, True, [])
