"""Whole turns by taps, through discord.py."""

import pytest

from tests.support.limits import components, faults


class Party:
    def __init__(self, server):
        self.server, self.gm, self.ann, self.bob = server, server.gm, server.member("ann"), server.member("bob")

    async def play(self, user, *lines):
        for command, text in lines:
            result = await self.server.say(user, command, text)
        return result.response.message

    async def tap(self, user, message, *labels, dice=()):
        """A tuple of labels is chosen together. Returns the message that the last tap leads to."""
        for label in labels:
            self.server.dice.load(*dice)
            wanted = label if isinstance(label, tuple) else (label,)
            items = list(components(rows := [each.to_dict() for each in message.components]))
            assert not faults({"components": rows})
            if any(each.get("label") == label for each in items):
                result = await user.click(message, label=label)
            else:
                menu = next(each for each in items if {*wanted} <= {one["label"] for one in each.get("options", ())})
                values = [each["value"] for each in menu["options"] if each["label"] in wanted]
                result = await user.select(message, values, custom_id=menu["custom_id"])
            message = [result.response, *result.followups][-1].message
        return message

    async def card(self, name):
        return self.server.text(await self.server.say(self.gm, "status", name))


def labels(message):
    items = list(components([each.to_dict() for each in message.components]))
    return [each["label"] for item in items for each in item.get("options", [item]) if "label" in each]


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
async def party(server):
    party = Party(server)
    await party.play(server.gm, ("campaign gm", "me"))
    return party


async def start_d20(party, first):
    await party.play(
        party.ann,
        ("character add", "Knight toughness 6 ac 17 bab 4 str 16"),
        ("weapon add", "Knight: sword 1d8+3 hit +7"),
    )
    await party.play(party.bob, ("character add", "Adept toughness 3 ac 12 wis 16 caster level 5 slots 3/0/1"))
    return await party.play(
        party.gm,
        ("character add", "Orc x3"),
        ("character add", "Wolf"),
        (
            "initiative start",
            f"{first} 30, " + ", ".join(f"{each} 5" for each in {"Knight", "Adept", "Wolf"} - {first}),
        ),
    )


async def test_maneuvers_and_several_targets_across_a_restart(server, party):
    turn = await start_d20(party, "Knight")
    asked = await party.tap(party.ann, turn, "Attack", "Flanking", "Power attack", "3")
    assert "Knight, sword, flanking, power attack 3" in asked.content
    assert not {"Flanking", "Total cover", "Coup de grace", "Sneak attack"} & {*labels(asked)}
    await server.restart()
    made = server.text(await party.tap(party.ann, asked, ("Orc 1", "Orc 3"), dice=[10, 20, 11, 20]))
    assert [name in made for name in ("Orc 1", "Orc 2", "Orc 3")] == [True, False, True]
    assert all(words in made for words in ("2 flanking", "3 power attack")), made


async def test_a_grapple_a_pin_and_an_escape(party):
    turn = await start_d20(party, "Wolf")
    await party.tap(party.gm, turn, "Other", "Grapple", "Knight", dice=[19, 20, 1])
    assert "grappling" in await party.card("Knight")
    while "Knight" not in turn.content.splitlines()[0]:
        turn = await party.play(party.gm, ("next", None))
    asked = await party.tap(party.ann, turn, "Other")
    assert labels(asked)[:2] == ["Pin", "Escape"]
    await party.tap(party.ann, asked, "Escape", dice=[20, 1])
    assert "grappling" not in await party.card("Knight")


async def test_a_wolfs_bite_offers_its_trip_and_can_still_be_repeated(server, party):
    bite = await party.tap(party.gm, await start_d20(party, "Wolf"), "Attack", "Knight", dice=[19, 20])
    assert "not yours" in (await party.tap(party.ann, bite, "Trip")).content
    await party.tap(party.gm, bite, "Trip", dice=[20, 1])
    assert "prone" in await party.card("Knight")
    assert "Undo" in labels(await party.tap(party.gm, bite, "Attack again"))


async def test_a_cure_a_buff_and_a_fireball(server, party):
    turn = await start_d20(party, "Adept")
    await party.play(party.gm, ("mark", "Knight 1 lethal"))
    assert "not yours" in (await party.tap(party.ann, turn, "Cast")).content
    asked = await party.tap(party.bob, turn, "Cast", "Cure light wounds")
    assert labels(asked)[:2] == ["Knight", "Adept"]
    await party.tap(party.bob, asked, "Knight")
    await party.tap(party.bob, turn, "Cast", "Bless", "Knight and Adept")
    assert [words in await party.card("Knight") for words in ("1 lethal", "bless")] == [False, True]
    burnt = await party.tap(party.bob, turn, "Cast", "Fireball", ("Orc 1–3", "Orc 2", "Wolf"))
    assert all(name in server.text(burnt) for name in ("Orc 1", "Orc 3", "Wolf"))
    again = labels(await party.tap(party.bob, turn, "Cast"))
    assert (again[:2], "Fireball" in again, "Barkskin" in again) == (["Bless", "Cure light wounds"], False, False)


async def test_a_hero_point_follows_a_tapped_miss_and_shakes_off_a_stun(server, party):
    await party.play(party.gm, ("campaign system", "mm3e"), ("character add", "Thug toughness 2 parry 2"))
    await party.play(
        party.ann, ("character add", "Owl toughness 8 hero 2"), ("weapon add", "Owl: Punch damage 6 hit +5")
    )
    turn = await party.play(party.gm, ("initiative start", "Owl 20, Thug 10"))
    missed = await party.tap(party.ann, turn, "Attack", "Thug", dice=[2])
    await party.tap(party.ann, missed, "Hero point: Owl", dice=[15, 1])
    assert "incapacitated" in await party.card("Thug")
    await party.play(party.gm, ("condition add", "Owl: stunned"))
    asked = await party.tap(party.ann, turn, "Other")
    assert "Defend" not in labels(asked)
    await party.tap(party.ann, asked, "Shake off stunned")
    assert "stunned" not in await party.card("Owl")


async def test_one_roll_button_serves_each_player_that_an_area_leaves_a_save(server, party):
    await start_d20(party, "Wolf")
    blast = await party.play(
        party.gm, ("campaign rule", "saves player"), ("attack", "2d6 fire reflex 14 half, 2 swings vs Knight, Adept")
    )
    assert [each for each in labels(blast) if "Roll" in each] == ["Roll"]
    await party.play(party.gm, ("check", "Wolf: will 10"))
    assert "is yours" in (await party.tap(server.member("eve"), blast, "Roll")).content
    made = server.text(await party.tap(party.bob, blast, "Roll", dice=[20] * 4))
    assert ("Adept" in made, "Knight" in made) == (True, False)
    assert "is yours" in (await party.tap(party.bob, blast, "Roll")).content
    await server.restart()
    assert "Knight" in (await party.tap(party.gm, blast, "Roll", "Roll 2 saves: Knight")).content
    assert "already" in (await party.tap(party.ann, blast, "Roll")).content
