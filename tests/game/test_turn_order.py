"""Groups, delays, new scores, and saves that are owed."""

import pytest

from tests.support.starting import played_once
from tests.support.table import GM, OWNER, STRANGER

starting_file = played_once("\n".join(f"character add {name} toughness 4" for name in ("Ann", "Bo", "Cy", "Thug x3")))


@pytest.fixture
async def trio(table):
    await table.play("initiative start Ann 20, Bo 15, Cy 10")


async def up(table):
    data = (await table.play("status")).data
    return f"{'+'.join(data['acting'])}/{data['round']}".replace("Thug ", "")


async def turns(table, count):
    return " ".join([await table.play("next") and await up(table) for _ in range(count)])


async def conditions(table, name):
    return (await table.sheet(name))["conditions"]


@pytest.mark.parametrize(
    ("line", "dice", "order"),
    [
        ("Ann 20, all Thug 10 together", [], "Ann/1 1+2+3/1 Ann/2"),
        ("Ann 5, thugs together 10", [], "1+2+3/1 Ann/1 1+2+3/2"),
        ("Thug 1-2 as a group, Thug 3", [4, 9], "3/1 1+2/1 3/2"),
        ("together", [4, 3, 2, 9], "1+2+3/1 Ann/1 Bo/1"),
        ("all together", [4, 3, 2, 9], "1+2+3/1 Ann/1 Bo/1"),
        ("Cy 3, Ann, Bo 12 together", [], "Ann+Bo/1 Cy/1 Ann+Bo/2"),
        ("all Thug 10", [], "1/1 2/1 3/1"),
    ],
)
async def test_a_group_has_one_score_and_one_turn(table, line, dice, order):
    await table.play(f"initiative start {line}", dice=dice)
    assert f"{await up(table)} {await turns(table, 2)}" == order


async def test_together_at_the_end_asks_which_groups_it_means(table):
    await table.play("character add Wolf x2")
    for choice, order in (("Every group", "1+2+3/1"), ("Only all Wolf", "1/1")):
        asked = await table.send("initiative start all Thug 12, all Wolf 8 together", GM)
        await table.click(asked, choice, GM)
        assert await up(table) == order


async def test_a_group_stays_together_through_fresh_scores_and_losses(table):
    await table.play("initiative start Ann 20, all Thug 10 together")
    await table.play("initiative add Ann, all Thug", dice=[2, 17])
    assert await up(table) == "1+2+3/1"
    await table.play("character remove Thug 1\nmark Thug 3 unconscious")
    assert f"{await up(table)} {await turns(table, 2)}" == "2/1 Ann/1 2/2"


async def test_a_groups_weapon_asks_who_attacks(table):
    await table.play("weapon add all Thug: club 1d6\ninitiative start all Thug 10 together, Ann 5")
    asked = await table.send("attack club vs Ann", GM)
    assert len((await table.click(asked, "all Thug", GM, dice=[20] * 3)).data["results"]) == 3


async def test_fresh_scores_give_everyone_one_turn_in_the_round(table, trio):
    await turns(table, 3)
    await table.play("initiative add Bo 25, Cy 22, Ann 3")
    assert f"{await up(table)} {await turns(table, 3)}" == "Bo/2 Cy/2 Ann/2 Bo/3"


@pytest.mark.parametrize("action", ["attack +1 stun vs Cy rolled 20", "action Ann: defend"])
async def test_once_someone_has_acted_a_higher_score_waits_for_the_next_round(table, trio, action):
    await table.play(f"{action}\ninitiative add Thug 1 30")
    assert await up(table) == "Ann/1"
    await table.play("undo 2\ninitiative add Thug 1 30")
    assert await up(table) == "1/1"


async def test_fresh_scores_neither_shorten_an_effect_nor_give_back_a_lost_turn(table, trio):
    await table.play("condition add Cy: blessed attack +1 3 rounds\nnext\nmark Ann stunned\nnext\nnext")
    assert await up(table) == "Bo/2"
    await table.play("initiative add Cy 30, Bo 25, Ann 3")
    assert f"{await up(table)} {await turns(table, 2)}" == "Cy/2 Bo/2 Cy/3"
    assert "2 rounds" in (await table.play("status Cy")).text


@pytest.mark.parametrize(("score", "order"), [(25, "Bo/1 Cy/1 Bo/2"), (14, "Bo/1 Cy/1 Ann/2"), (5, "Cy/1 Bo/1 Ann/2")])
async def test_a_new_score_for_whoever_is_up_repeats_and_ends_nothing(table, trio, score, order):
    await table.play("campaign system mm3e\ncharacter edit Bo regeneration 10\nmark Bo 5 bruised\nmark Bo dazed\nnext")
    before = await table.sheet("Bo")
    await table.play(f"initiative add Bo {score}")
    seen = [await up(table)]
    while seen[-1] != "Bo/1":
        seen.append(await turns(table, 1))
    assert await table.sheet("Bo") == before
    assert " ".join([*seen, await turns(table, 3 - len(seen))]) == order


async def test_a_delayed_turn_goes_just_before_whoever_is_up_and_stays_there(table):
    await table.play("initiative start Ann 20, Bo 10, Cy 10, Thug 1 10\ninitiative delay\nnext\ninitiative act")
    assert f"{await up(table)} {await turns(table, 6)}" == "Ann/1 Cy/1 1/1 Bo/2 Ann/2 Cy/2 1/2"


async def test_an_interrupted_turn_does_not_start_twice(table, trio):
    await table.play("character edit Bo regeneration 5\nmark Bo 3 stun\ninitiative ready if Bo moves")
    assert "ready: if Bo moves" in (await table.play("initiative show")).text
    await table.play("initiative act Ann\nnext")
    assert (await up(table), (await table.sheet("Bo"))["hits"]["stun"]) == ("Bo/1", 2)


async def test_a_delayed_turn_is_lost_when_its_place_comes_round(table, trio):
    assert "loses the turn that was put off" in (await table.play("initiative delay\nnext\nnext")).text
    assert "has not delayed" in await table.refusal("initiative act Ann")


async def test_harm_that_ends_with_a_turn_waits_until_the_delayed_has_acted(table, trio):
    await table.play("campaign system mm3e\nattack +0 vs Bo total 9\nnext\ninitiative delay\ninitiative act Bo")
    assert await conditions(table, "Bo") == ["dazed"]
    await table.play("next")
    assert await conditions(table, "Bo") == []


async def test_one_of_a_group_can_delay_alone(table):
    await table.play("initiative start all Thug 12 together, Ann 5\ninitiative delay Thug 1")
    assert f"{await up(table)} {await turns(table, 1)}" == "2+3/1 Ann/1"
    await table.play("initiative act Thug 1")
    assert f"{await up(table)} {await turns(table, 3)}" == "1/1 Ann/1 2+3/2 1/2"


async def test_only_whoever_is_up_delays_and_only_by_its_owner(table, trio):
    await table.play(f"campaign gm {GM}\ncharacter edit Ann owner {OWNER}")
    assert "not Bo's turn" in await table.refusal("initiative delay Bo")
    assert "not yours" in await table.refusal("initiative delay", STRANGER)
    delayed = await table.play("initiative delay", OWNER)
    assert "not yours" in (await table.click(delayed, "Act now: Ann", STRANGER)).text
    assert (await table.click(delayed, "Act now: Ann", OWNER)).data["turn"] == "Ann"
    assert (await table.click(delayed, "Act now: Ann", OWNER)).status == "refused"


async def test_an_export_keeps_groups_delays_and_an_interrupted_turn(table):
    await table.play("initiative start Ann 20, Bo 15, all Thug 10 together\ninitiative delay\ninitiative delay")
    saved = (await table.play("initiative act Ann\nexport")).file.content
    await table.play("campaign new Again")
    await table.play("import", file=saved)
    await table.play("initiative act Bo")
    assert f"{await up(table)} {await turns(table, 2)}" == "Bo/1 Ann/1 1+2+3/1"


@pytest.fixture
async def owing(table, trio):
    """Cy has struck Bo, whose save waits."""
    await table.play(f"campaign rule saves player\ncharacter edit Bo owner {OWNER}\nnext\nnext\nattack +0 stun vs Bo")


@pytest.mark.parametrize("line", ["attack +1 stun by Bo vs Ann", "action Bo: defend", "exert Bo", "initiative delay"])
async def test_nobody_acts_while_owing_a_save(table, owing, line):
    assert "a save to roll first" in (await table.play("next\nnext")).text
    assert "/save Bo" in await table.refusal(line)
    await table.play(f"save Bo rolled 20\n{line}")


async def test_a_skill_check_holds_nobody_up(table, trio):
    await table.play(f"campaign rule saves player\ncharacter edit Ann owner {OWNER} stealth 3\ncheck Ann: stealth 15")
    assert (await table.play("attack +1 stun by Ann vs Cy")).data["results"]


@pytest.mark.parametrize(("wait", "order"), [(0, "Ann/2 Cy/2 Ann/3 Bo/3"), (2, "Cy/2 Ann/3 Bo/3")])
async def test_a_late_stun_costs_the_turn_that_a_prompt_one_would(table, owing, wait, order):
    await turns(table, wait)
    await table.play("save Bo total 9")
    assert "Bo" not in await up(table)
    assert await turns(table, len(order.split())) == order


async def test_a_stun_whose_round_has_gone_by_has_worn_off(table, owing):
    await turns(table, 3)
    assert "worn off" in (await table.play("save Bo total 9")).text
    assert (await conditions(table, "Bo"), (await table.sheet("Bo"))["hits"]["stun"]) == ([], 1)


async def test_a_late_daze_ends_with_the_turn_in_which_it_is_rolled(table, trio):
    await table.play(f"campaign system mm3e\ncampaign rule saves player\ncharacter edit Bo owner {OWNER}")
    await table.play("attack +0 vs Bo\nnext\nsave Bo total 9")
    assert await conditions(table, "Bo") == ["dazed"]
    await table.play("next")
    assert await conditions(table, "Bo") == []


async def test_starting_over_a_running_fight_says_so_and_offers_it_back(table, trio):
    await turns(table, 4)
    reply = await table.play("initiative start all Thug", GM)
    assert "replaces the fight that was in round 2, with Ann, Bo and Cy" in reply.text
    await table.click(reply, "Put the old fight back", GM)
    assert await up(table) == "Bo/2"


async def test_a_shared_turn_calls_each_of_its_owners(table):
    for name, owner in (("Wren", 700_000_011), ("Yew", 700_000_012)):
        await table.play(f"character add {name} toughness 4 owner {owner}")
    assert (await table.play("initiative start Wren, Yew 12 together")).pings == (700_000_011, 700_000_012)
