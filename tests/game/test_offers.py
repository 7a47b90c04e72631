"""Follow-ups that a hit earns: offered as a line and a button, and played only if someone asks."""

from dataclasses import replace

import pytest

from bot.dice.mean import mean
from bot.formats.weapon_lines import read_cell
from bot.odds.fights import simulate
from bot.rules.characters import Character
from bot.rules.sheets import Sheet
from bot.rulesets import ruleset_for
from tests.support.table import GM, STRANGER

REND = "/attack rend by Yeti vs Post"


@pytest.fixture
async def den(table):
    await table.play(
        """character add Yeti toughness 8 str +4 bab +4
        character add Post toughness 400 defense 15 str +0
        weapon add Yeti: claw 1d6+4 hit +8 rending
        weapon add Yeti: bite 1d8+2 hit +3
        weapon add Yeti: rend 2d6+6""",
        GM,
    )
    return table


async def test_two_hits_offer_a_rend_once(den):
    reply = await den.play("attack 2 claws autohit by Yeti vs Post", GM)
    assert REND in reply.text
    rent = await den.click(reply, "Rend", GM)
    assert (rent.data["type"], rent.data["bonus"], rent.data["results"][0]["target"]) == ("lethal", 13, "Post")
    assert "done already" in (await den.click(reply, "Rend", GM)).text


@pytest.mark.parametrize("swings", ["claw autohit", "claw autohit then bite autohit", "2 bites autohit"])
async def test_less_than_two_hits_with_that_weapon_offer_nothing(den, swings):
    assert REND not in (await den.play(f"attack {swings} by Yeti vs Post", GM)).text


async def test_a_miss_does_not_count(den):
    reply = await den.play("attack 2 claws by Yeti vs Post", GM, dice=[15, 10, 2])
    assert [each["outcome"] for each in reply.data["results"]] == ["none", "miss"]
    assert REND not in reply.text


async def test_an_offer_goes_with_the_attack_that_is_undone(den):
    reply = await den.play("attack 2 claws autohit by Yeti vs Post", GM)
    await den.play("undo", GM)
    assert "no longer stands" in (await den.click(reply, "Rend", GM)).text


async def test_a_hidden_attackers_offer_is_the_gms_alone(den):
    await den.play("character edit Yeti hidden", GM)
    reply = await den.play("attack 2 claws autohit by Yeti vs Post", GM)
    assert REND in reply.text
    assert "rend" not in reply.announcement.text.lower()
    assert "Rend" not in [each.label for each in reply.announcement.buttons]
    assert (await den.click(reply, "Rend", STRANGER)).status == "refused"


async def test_a_bite_offers_a_trip_that_is_not_returned(den):
    reply = await den.play("attack bite autohit by Worg vs Post", GM)
    assert (await den.sheet("Post"))["conditions"] == []
    resisted = await den.click(reply, "Trip", GM, dice=[2, 19])
    assert (resisted.data["results"][0]["outcome"], "trip back" in resisted.text) == ("resisted", False)
    await den.play("undo", GM)
    await den.click(reply, "Trip", GM, dice=[19, 2])
    assert (await den.sheet("Post"))["conditions"] == ["prone"]


@pytest.mark.parametrize("target", ["Storm Giant", "Rat Swarm"])
async def test_a_trip_that_could_not_work_is_not_offered(den, target):
    assert "/attack trip" not in (await den.play(f"attack bite autohit by Worg vs {target}", GM)).text


async def test_only_a_grapple_that_is_won_offers_to_constrict(den):
    reply = await den.play("attack claw autohit by Chuul vs Post", GM)
    assert "constrict" not in (await den.click(reply, "Grapple", GM, dice=[1, 20])).text
    await den.play("undo", GM)
    held = await den.click(reply, "Grapple", GM, dice=[15, 5])
    assert (await den.click(held, "Constrict", GM)).data["bonus"] == 15


async def test_a_grapple_whose_player_rolls_later_offers_to_constrict_then(den):
    await den.play("character add Pia toughness 400 mine", STRANGER)
    await den.play("campaign rule saves player", GM)
    assert "/attack grapple" in (await den.play("attack claw autohit by Chuul vs Pia", GM)).text
    assert "/attack grapple" not in (await den.play("save Pia", STRANGER)).text
    assert "constrict" not in (await den.play("attack grapple autohit by Chuul vs Pia", GM)).text
    assert "/attack constrict" in (await den.play("save Pia", STRANGER, dice=[15, 5])).text


@pytest.mark.parametrize(("claw", "wins"), [("hit +50 rending", True), ("hit +50", False)])
def test_a_simulated_fighter_rends_only_when_it_has_earned_it(claw, wins):
    sheet = read_cell(f"claw 1 {claw}; rend 900; full = claw x2", mean)
    yeti, post = (
        Character(1, "Yeti", replace(sheet, stats={"toughness": 5})),
        Character(2, "Post", Sheet({"toughness": 90})),
    )
    fights = simulate(ruleset_for("track"), ([yeti], [post]), 3, 1)
    assert fights.stalemates == (0 if wins else 3)
