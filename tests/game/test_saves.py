"""Saves that wait for their player, and hero points."""

import pytest

from tests.support.table import GM, OWNER


@pytest.fixture(autouse=True)
async def game(table):
    await table.play(
        f"""
        character add Knight toughness 6 hero 2 owner <@{OWNER}>
        character add Adept toughness 6 hero 1 owner <@{OWNER}>
        character add Ogre
        """
    )


async def test_a_waiting_save_resolves_once_against_the_state_at_the_click(table):
    attack = await table.play("campaign rule saves player\nattack +5 lethal vs Knight, Ogre", GM, dice=[20])
    assert [each["outcome"] for each in attack.data["results"]] == ["pending", "none"]
    await table.play("mark Knight 2 lethal")
    await table.restart()
    assert (
        "d20 (15) + 6 Toughness - 2 wound penalty = 19"
        in (await table.click(attack, "Roll save", OWNER, dice=[15])).text
    )
    assert (await table.click(attack, "Roll save", OWNER)).status == "refused"
    await table.play("undo")
    assert (await table.play("save rolled 16", OWNER)).title == "Knight resists the attack: no harm"


async def test_nothing_waits_on_a_miss_an_entered_die_or_the_track(table):
    await table.play("campaign rule saves player\ncharacter edit Knight defense 15")
    for lines in (
        "attack +5 stun hit 2+0 vs Knight",
        "attack +5 stun vs Knight rolled 9",
        "campaign system track\nattack +5 vs Knight",
    ):
        assert (await table.play(lines)).data["results"][0]["outcome"] != "pending"


@pytest.mark.parametrize("cancel", ["undo\nattack +9 stun vs Knight", "character remove Knight"])
async def test_the_button_of_a_cancelled_attack_does_nothing(table, cancel):
    attack = await table.play("campaign rule saves player\nattack +5 stun vs Knight", GM)
    await table.play(cancel)
    assert (await table.click(attack, "Roll save", GM)).status == "refused"


@pytest.mark.parametrize(
    ("first", "reroll", "outcome", "penalty"),
    [(2, 9, "none", 0), (2, 10, "none", 0), (2, 11, "dazed", -1), (2, 4, "bruised", -1), (18, 1, "bruised", -1)],
)
async def test_a_hero_point_adds_ten_to_a_low_reroll_and_keeps_the_better_die(table, first, reroll, outcome, penalty):
    attack = await table.play("campaign system mm3e\nattack +10 vs Knight", GM, dice=[first])
    reply = await table.click(attack, "Hero point: Knight", OWNER, dice=[reroll])
    sheet = await table.sheet("Knight")
    assert (reply.data["results"][0]["outcome"], sheet["penalty"], sheet["traits"]) == (outcome, penalty, {"hero": 1})
    assert sheet["conditions"] == ["dazed"] * (outcome == "dazed")
    assert (await table.click(attack, "Hero point: Knight", OWNER)).status == "refused"


async def test_each_target_has_its_own_reroll_until_it_changes_again(table):
    attack = await table.play("campaign system mm3e\nattack +10 vs Knight, Adept, Ogre", GM, dice=[2, 2, 2])
    assert [button.label for button in attack.buttons] == [
        "Hero point: Knight",
        "Hero point: Adept",
        "Attack again",
        "Undo",
    ]
    await table.click(attack, "Hero point: Knight", OWNER, dice=[20])
    await table.play("heal Ogre\nmark Adept bruised")
    assert (await table.click(attack, "Hero point: Adept", OWNER)).status == "refused"
    await table.play("undo")
    assert (await table.play("reroll Adept rolled 20")).title == "Adept resists the attack: no harm"
    assert (await table.sheet("Knight"))["conditions"] == []
    assert [button.label for button in (await table.play("attack +10 vs Adept", GM, dice=[2])).buttons] == [
        "Attack again",
        "Undo",
    ]
