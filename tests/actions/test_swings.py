"""Several swings, attackers and targets in one command."""

from tests.support.table import GM, OWNER

CLAW, BITE = (8, 10), (6, 15)
SWINGS = {
    "claw and bite": [CLAW, BITE],
    "3 claws": [CLAW] * 3,
    "bite and two claws": [BITE, CLAW, CLAW],
    "2 claws and bite flanking": [(8, 8), (8, 8), (6, 13)],
    "maul": [BITE, CLAW, CLAW],
    "maul power attack 2": [(8, 17), (10, 12), (10, 12)],
    "full by Yeti": [CLAW, BITE],
    "longbow": [(5, 6)],
    "longbow full": [(5, 6), (5, 11), (5, 16)],
    "longbow full -2 to hit": [(5, 8), (5, 13), (5, 18)],
    "1d6 mace hit +9/+4": [(3, 9), (3, 14)],
    "by Guard 3": [(5, 16)],
}


async def test_each_swing_has_its_own_figures(either_arena, attack):
    await either_arena.play("weapon add Yeti: maul = bite and 2 claws\nweapon add Yeti: full = claw and bite")
    assert {text: await attack(f"{text} vs Dummy", "bonus", "needs") for text in SWINGS} == SWINGS
    assert [weapon["name"] for weapon in (await either_arena.sheet("Yeti"))["weapons"]] == ["claw", "bite"]


async def test_groups_and_ranges_attack_and_are_attacked_in_order(either_arena, attack):
    guards = [f"Guard {number}" for number in (1, 2, 3, 4)]
    assert await attack("spear by all Guard vs Dummy", "attacker") == guards
    assert await attack("spear by Guard 2-3 vs Dummy", "attacker") == guards[1:3]
    assert await attack("sunburst vs Guard 2-4", "target") == guards[1:]
    assert await attack("sunburst vs Guard 1, Guard 4", "target") == [guards[0], guards[3]]


async def test_a_swing_meets_the_state_that_the_last_one_left(arena, attack):
    found = await attack("3 claws vs Paladin", "needs", "total", "outcome", dice=[8, 10, 6, 17, 5])
    assert found == [(8, 16, "stunned"), (6, 22, "hit"), (6, None, "miss")]


async def test_swings_at_the_dead_are_not_made(arena, attack):
    await arena.play("campaign system track")
    assert await attack("3 claws +9 damage vs Paladin", "outcome", dice=[15, 20]) == ["dead"]


async def test_a_disabled_attacker_falls_after_the_whole_action(arena, attack):
    await arena.play("mark Yeti disabled")
    assert await attack("2 claws and bite vs Dummy anyway", "bonus", "needs") == [CLAW, CLAW, BITE]
    assert "unconscious" in (await arena.sheet("Yeti"))["conditions"]


async def test_one_undo_takes_back_a_whole_action(either_arena):
    before = await either_arena.state()
    await either_arena.play("attack 2 claws and bite charge vs Paladin, Guard 1 anyway", dice=[15, 8] * 6)
    assert await either_arena.state() != before
    await either_arena.play("undo")
    assert await either_arena.state() == before


async def test_a_group_attacks_without_those_who_cannot_act(arena, attack):
    await arena.play("condition add Guard 2: stunned")
    assert await attack("spear by all Guard vs Dummy", "attacker") == ["Guard 1", "Guard 3", "Guard 4"]


async def test_an_action_with_one_bad_part_does_nothing(arena):
    assert "kick" in await arena.refusal("attack claw and kick vs Paladin", dice=[19, 1])
    assert "Nobody" in await arena.refusal("attack sunburst vs Paladin, Zanzibar", dice=[1])


async def test_the_limits_on_swings_and_results_are_stated(arena, attack):
    await arena.play("character add Post x11 toughness 400")
    assert len(await attack("20 claws vs Post 1-10", "outcome")) == 200
    assert "20 swings" in await arena.refusal("attack 21 claws vs Dummy")
    assert "200" in await arena.refusal("attack 20 claws vs all Post")


async def test_a_newcomer_joins_with_its_stats_and_leaves_on_undo(either_arena, attack):
    assert await attack("glaive vs Fen Hag toughness 7 defense 12 dr 2", "target", "needs", "bonus") == [
        ("Fen Hag", 5, 7)
    ]
    assert (await either_arena.sheet("Fen Hag"))["toughness"] == 7
    await either_arena.play("undo")
    assert "Fen Hag" not in await either_arena.names()


async def test_a_later_word_finds_a_name_and_me_is_your_character(table):
    await table.play("character add Baron Blight toughness 50", GM)
    await table.play("character add Pip toughness 50 mine", OWNER)
    for name, found in [("Blight", "Baron Blight"), ("me", "Pip")]:
        reply = await table.play(f"attack +1 stun vs {name}", OWNER)
        assert reply.data["results"][0]["target"] == found


async def test_of_two_characters_the_one_whose_turn_it_is_attacks(table, attack):
    await table.play(
        """
        character add Ash toughness 3 mine
        character add Birch toughness 3 mine
        character add Stump toughness 90
        initiative start Ash 15, Birch 5
        """
    )
    assert await attack("+1 stun vs Stump", "attacker") == ["Ash"]
    await table.play("next")
    assert await attack("+1 stun vs Stump", "attacker") == ["Birch"]
