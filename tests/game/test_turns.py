import pytest

from tests.support.table import GM


@pytest.fixture(autouse=True)
async def fight(table):
    for name in "ABC":
        await table.play(f"character add {name} toughness 4 init {'ABC'.index(name)}")
    await table.play("initiative start A 20, B 15, C 10")


async def turns(table, count):
    replies = [await table.play("next") for _ in range(count)]
    return " ".join(f"{reply.data['turn']}{reply.data['round']}" for reply in replies)


async def test_rolls_add_the_bonus_and_ties_go_to_the_higher_bonus_then_the_first_named(table):
    await table.play("character add D toughness 4\ncharacter add E toughness 4 offstage")
    assert (await table.play("initiative start", dice=[10, 9, 1, 10])).data["turn"] == "B"
    assert await turns(table, 4) == "A1 D1 C1 B2"


@pytest.mark.parametrize(
    ("lead", "victim", "expected"), [(0, "B", "C1 A2 B2"), (1, "A", "C1 B2 C2 A3"), (2, "B", "A2 C2 A3 B3")]
)
async def test_the_stunned_lose_exactly_one_turn(table, lead, victim, expected):
    await turns(table, lead)
    await table.play(f"attack +0 stun vs {victim} total 9")
    assert await turns(table, len(expected.split())) == expected


async def test_next_says_who_is_passed_over_and_what_has_ended(table):
    await table.play("mark B stunned")
    assert "B is passed over (stunned)" in (await table.play("next")).text
    assert "B is no longer stunned" in (await table.play("next")).text


async def test_a_round_ends_on_time_when_the_one_who_began_it_has_left(table):
    reply = await table.play("next\nmark A stunned\ncharacter remove B")
    assert reply.data == {"round": 1, "turn": "C"}
    assert await turns(table, 2) == "C2 A3"


async def test_a_timed_condition_counts_from_the_turn_on_which_it_began(table):
    await table.play("next\ncondition add C: asleep 2 rounds")
    assert await turns(table, 5) == "A2 B2 A3 B3 C3"


async def test_a_second_stun_starts_the_round_afresh(table):
    await table.play("mark B stunned\nnext\nmark B stunned")
    assert await turns(table, 4) == "A2 C2 A3 B3"


async def test_late_joiners_take_their_place_and_a_mover_gives_up_the_turn(table):
    await table.play("next\ncharacter add D toughness 4\ncharacter add E toughness 4\ninitiative add D 18, E 12")
    assert await turns(table, 4) == "E1 C1 A2 D2"
    assert (await table.play("initiative add D 1")).data["turn"] == "B"
    assert await turns(table, 3) == "E2 C2 D2"


async def test_when_nobody_can_act_one_round_passes(table):
    assert (await table.play("mark all unconscious\nnext")).title == "Round 2: nobody can act"


async def test_the_last_to_leave_ends_initiative(table):
    assert (await table.play("initiative remove all\nstatus")).data["turn"] is None


async def test_effects_carry_into_and_out_of_initiative(table):
    await table.play("next\ncondition add A: asleep 3 rounds\ninitiative end\nnext")
    assert (await table.play("initiative start A 5, B 1")).data == {"round": 1, "turn": "B"}
    assert await turns(table, 2) == "B2 A3"


@pytest.mark.parametrize(("victim", "lasts"), [("B", 2), ("A", 4)])
async def test_dazed_lasts_until_the_end_of_the_targets_next_turn(table, victim, lasts):
    await table.play(f"campaign system mm3e\nattack +0 vs {victim} total 9")
    await turns(table, lasts - 1)
    assert (await table.sheet(victim))["conditions"] == ["dazed"]
    await turns(table, 1)
    assert (await table.sheet(victim))["conditions"] == []


async def test_the_dying_check_on_each_of_their_turns(table):
    await table.play("campaign system mm3e\nmark B dying")
    assert "2 of 3 degrees" in (await table.play("next", dice=[9])).text
    assert "B is dead" in (await table.play("next\nnext", dice=[14])).text
    await table.play("undo\ninitiative end")
    assert "stabilises" in (await table.play("next", dice=[20])).text
    assert (await table.sheet("B"))["conditions"] == ["incapacitated"]


async def test_an_old_fights_button_does_not_advance_a_new_one(table):
    old = await table.play("initiative start A 20, B 15")
    new = await table.play("initiative start A 9, C 5")
    assert "over already" in (await table.click(old, "Next turn", GM)).text
    assert (await table.click(new, "Next turn", GM)).data["turn"] == "C"
