"""Lines as a GM says them, rather than as the help shows them."""

import pytest


@pytest.fixture
async def party(table):
    await table.play(
        """
        character add Brenna Ironhand fort +7 ac 18
        character add Zel the Wise fort +2 ac 13
        character add Troll
        character add Goblin x3
        weapon add Brenna: rapier 1d6+1 hit +8
        """
    )


@pytest.fixture
async def supers(table):
    await table.play("campaign system mutants & masterminds\ncharacter add Owl toughness 8 dodge 10 fort 5 hero 2")
    await table.play("character add Gorgon toughness 14 parry 8")


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("a troll", ["Troll"]),
        ("2 goblins", ["Goblin 1", "Goblin 2"]),
        ("two wolves", ["Wolf 1", "Wolf 2"]),
        ("2 henchmen minions toughness 2", ["Henchman 1", "Henchman 2"]),
        ("2 Thugs minions toughness 2", ["Thug 1", "Thug 2"]),
        ("2 minions toughness 2", ["Minion 1", "Minion 2"]),
        ("Three Fingers toughness 2", ["Three Fingers"]),
        ('"2 thugs" toughness 2', ["2 thugs"]),
        ("Gorgon PL 11 toughness 14 (impervious 8)", ["Gorgon"]),
    ],
)
async def test_a_new_name_may_say_how_many(table, words, names):
    await table.play(f"character add {words}")
    assert await table.names() == names


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("character add 12 Monkeys toughness 2", "Monkey: x12"),
        ("attack 1d4 dagger fort 13 or 1d4 vs Zel", "Extra dice"),
        ("attack 1d6 lethal on Zel at Troll", "could not read"),
        ("roll Zel hide", "use /check"),
        ("check Zel fort vs Troll wibble", "opposed check"),
        ("attack rapier to hit +2 damage vs Troll", "to hit, or damage"),
        ("attack rapier -2 range vs Troll", "-2 to hit"),
        ("attack 2 claws +1 bite vs Zel", "+1 and bite"),
        ("attack rapier vs Goblin 1 -2", "rapier, -2 to hit"),
        ("attack 3x 2d6 stun vs Troll", "3 swings 2d6"),
        ("attack 2 goblins javelin vs Troll", "which of them"),
        ("attack three goblins 1d6 lethal vs Troll", "which of them"),
        ("attack Goblin 1 and 2 javelins vs Troll", "by Goblin 1, Goblin 2 vs"),
        ("attack Goblin 1, 2 and 3 javelins vs Troll", "javelin x3 by"),
        ("attack 3 orcs axe vs Troll", "“orcs”"),
        ("attack 30 ft cone lethal vs Troll", "Who is in an area"),
        ("attack level 5 fireball lethal vs Troll", "a size or a level"),
        ("attack rapier and shield bash vs Troll", "no saved weapon called “shield bash”"),
        ("roll 8d6 half", "arithmetic"),
        ("roll 2d20 take the best", "4d6kh3"),
        ("roll 3d6 reroll ones", "3d6ro1"),
        ("roll 1d6 exploding", "1d6!"),
        ("roll d20+5 twice", "To repeat"),
        ("roll 4d6dl1 six times", "To repeat"),
        ("roll 8d6 fireball, halved", "arithmetic"),
        ("odds 3d6 at least 15", "write vs"),
        ("condition add Zel: no longer prone", "no condition called"),
    ],
)
async def test_a_doubt_is_put_to_the_gm(table, party, line, question):
    assert question in await table.refusal(line)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("roll 1d1 twice shy", "twice shy: 1"),
        ("roll 1d1 # twice", "twice: 1"),
        ("roll 1d1 fireball, save for half", "for half: 1"),
        ("roll 1d1 drop kick", "drop kick: 1"),
        ("attack Goblin 1 and Goblin 3 javelin vs Troll", "Goblin 1 and Goblin 3 hit"),
        ("weapon add Brenna: axe 1d12+6 x3", "+12 lethal, crit ×3"),
        ("weapon add Brenna: bow +3 damage 20/+4 hit +6", "hit +6, crit +4"),
        ("condition add Zel: shaken for two rounds", "shaken (2 rounds)"),
        ("rest ten minutes", "rests for 10 minutes"),
        ("mark Troll takes 2 lethal hits", "2 lethal"),
        ("mark Troll 2 stun\nheal Troll fully", "unharmed"),
        ("character edit Zel fort +12\ncharacter edit Zel fort -2", "write -=2"),
        ("character add Ogre toughness 9", "add from Ogre"),
    ],
)
async def test_what_is_plain_is_played(table, party, lines, said):
    assert said in (await table.play(lines)).text


async def test_a_gain_is_not_said_to_have_set_the_stat(table, party):
    text = (await table.play("character edit Brenna +1 fort")).text
    assert ("7 → +8" in text, "That set" in text) == (True, False)


@pytest.mark.parametrize("words", ["6 punches +1 stun", "6 attacks 1d3 stun", "6 swings zaps +1 stun"])
async def test_a_count_of_blows_is_never_added_to_their_damage(table, party, words):
    assert (
        await table.play(f"attack {words} vs Troll", dice=[20] * 6)
    ).title == "The attack hits Troll 6 times: no harm"


@pytest.mark.parametrize(
    ("words", "saved"),
    [
        ("axe +11/+6 1d12+6 crit x3", "+12 lethal, hit +11/+6"),
        ("sword +8 (1d8+1, 19-20)", "+5 lethal, hit +8, crit 19-20"),
        ("pick +8 melee (1d6+1/x4)", "+4 lethal, hit +8, crit ×4, close"),
    ],
)
async def test_a_weapon_reads_as_a_stat_block_gives_it(table, party, words, saved):
    assert saved in (await table.play(f"weapon add Zel: {words}")).text


@pytest.mark.parametrize(
    ("words", "results"),
    [
        ("Zel casts magic missile 3d4+3 lethal at Goblin 2", [("Zel the Wise", "Goblin 2", 10)]),
        ("Zel ray ranged touch +5 4d6 fire vs Troll", [("Zel the Wise", "Troll", 14)]),
        ("rapier +2 to hit and damage vs Troll", [("Brenna Ironhand", "Troll", 6)]),
        ("1d20+5 1d8+3 sword vs Troll", [(None, "Troll", 7)]),
        ("Ironhand hurls a 2d6 rock at Troll", [("Brenna Ironhand", "Troll", 7)]),
        ("Troll hits Ironhand for 9 lethal", [("Troll", "Brenna Ironhand", 9)]),
        ("rapier vs Troll, he has cover", [("Brenna Ironhand", "Troll", 4)]),
        ("Troll takes 2d6 fire", [(None, "Troll", 7)]),
        ("Brenna stabs Troll with her rapier", [("Brenna Ironhand", "Troll", 4)]),
        ("goblins 2-3 javelin vs Troll", [(f"Goblin {number}", "Troll", 2) for number in (2, 3)]),
        ("Brenna vs Troll with rapier", [("Brenna Ironhand", "Troll", 4)]),
        ("Brenna rapier vs Troll, sneak attack 3d6", [("Brenna Ironhand", "Troll", 15)]),
        ("Troll bites Brenna Ironhand", [("Troll", "Brenna Ironhand", 6)]),
        ("Troll claw claw bite vs Brenna", [("Troll", "Brenna Ironhand", bonus) for bonus in (9, 9, 6)]),
        ("the goblins javelin on Troll", [(f"Goblin {number}", "Troll", 2) for number in (1, 2, 3)]),
    ],
)
async def test_an_attack_reads_as_a_sentence(table, party, words, results):
    data = (await table.play(f"attack {words}")).data
    assert [(each["attacker"], each["target"], each["bonus"]) for each in data["results"]] == results


async def test_a_bonus_on_someone_elses_weapon_is_pointed_out(table, party):
    assert "has no saved rapier" in (await table.play("attack rapier +2 by Zel vs Troll")).text


@pytest.mark.parametrize(
    ("words", "bonus"), [("smash +8 damage 13", 13), ("pinch +8 affliction 6 fort", None)], ids=["damage", "affliction"]
)
async def test_the_bonus_before_a_powers_rank_is_to_hit(table, supers, words, bonus):
    await table.play(f"weapon add Gorgon: {words}")
    landed = [(await table.play("attack by Gorgon vs Owl", dice=[face, 20])).data["results"][0] for face in (11, 12)]
    assert [(each["outcome"] == "miss", each["bonus"]) for each in landed] == [(True, bonus), (False, bonus)]


@pytest.mark.parametrize(
    ("words", "points"),
    [("+1 hero point", 3), ("gains a hero point", 3), ("spends 2 hero points", 0), ("will 3, 5 hero points", 5)],
)
async def test_hero_points_come_and_go(table, supers, words, points):
    await table.play(f"character edit Owl {words}")
    assert (await table.sheet("Owl"))["stats"]["hero"] == points


async def test_a_signed_number_of_points_could_set_them_or_change_them(table, supers):
    assert "hero +=1" in await table.refusal("character edit Owl hero point +1")


async def test_the_working_says_which_of_two_defenses_was_used(table, supers):
    await table.play("character edit Owl parry 6")
    assert "vs Defense 16 (Parry)" in (await table.play("attack 5 close hit +3 vs Owl")).text
    assert "vs Defense 20 (Dodge)" in (await table.play("attack 5 ranged hit +3 vs Owl", dice=[2])).text


async def test_groups_and_titles_as_people_say_them(table, supers):
    await table.play(
        "character add 3 thugs toughness 2 will 0\ncharacter add Dr. Vex toughness 5\nmark Thug 1 incapacitated"
    )
    assert len((await table.play("check all thugs will vs 22")).data["results"]) == 3
    results = (await table.play("attack Owl area damage 5 on the remaining thugs")).data["results"]
    assert [each["target"] for each in results] == ["Thug 2", "Thug 3"]
    [result] = (await table.play("attack Owl jabs Dr Vex, affliction 5 resisted by will")).data["results"]
    assert result["target"] == "Dr. Vex"
    await table.play("condition add Owl: dazed\naction Owl spends a hero point to remove dazed")
    assert (await table.sheet("Owl"))["stats"]["hero"] == 1


async def test_a_toughness_check_says_that_it_is_no_damage_save(table, supers):
    assert "use /attack" in (await table.play("save Owl toughness dc 25")).text


@pytest.mark.parametrize("ending", ["rest 1 minute", "initiative end"])
async def test_a_condition_that_waits_for_a_turn_ends_with_the_fight(table, supers, ending):
    reply = await table.play("initiative start\ncondition add Owl impaired until the end of her next turn")
    assert "until its next turn ends" in reply.text
    await table.play(ending)
    assert (await table.sheet("Owl"))["conditions"] == []


async def test_a_night_is_eight_hours(table, supers):
    assert (await table.play("rest overnight")).title == "Everyone rests for 8 hours"


async def test_other_commands_read_as_sentences(table, supers):
    await table.play("condition add Owl: dazed and prone\naction Owl takes the defend action")
    assert set((await table.sheet("Owl"))["conditions"]) == {"dazed", "prone", "defending"}
    assert (await table.play("check Owl rolls fort 18", dice=[3])).data["results"][0]["total"] == 8
    assert (await table.play("reroll Owl spends a hero point", dice=[15])).data["results"][0]["success"]


async def test_a_condition_may_end_with_a_turn(table, supers):
    await table.play(
        "initiative start Gorgon 20, Owl 10\ncondition add Owl is vulnerable until the end of her next turn"
    )
    defenses = []
    for _ in range(3):
        defenses.append((await table.sheet("Owl"))["now"]["ranged"])
        await table.play("next")
    assert defenses == [15, 15, 20]


async def test_a_point_can_still_be_spent_once_the_heros_turn_has_started(table, supers):
    await table.play("initiative start Gorgon 20, Owl 10\nattack 11 by Gorgon vs Owl rolled 9\nnext")
    assert (await table.play("reroll Owl rolled 1")).data["results"][0]["outcome"] == "dazed"
    await table.play("next")
    assert (await table.sheet("Owl"))["conditions"] == []
