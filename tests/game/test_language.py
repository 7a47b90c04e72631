"""A line is played only when every word has one meaning. What is offered instead is that line, mended."""

import pytest

from bot.game.request import Caller
from tests.support.table import GM, HERE, OWNER

CAST = """
    character add Ysolde toughness 6 ac 17 will 4 stealth +5
    character add Target toughness 400 defense 20 dr 4/magic resist fire 6
    character add Rat x3 toughness 300
    weapon add Ysolde: falchion 2d4+3 hit +8
    weapon add Ysolde: heavy mace 1d8+2 hit +6
"""


@pytest.fixture(autouse=True)
async def cast(table):
    await table.play(CAST)


async def choices(table, line):
    reply = await table.send(line)
    assert reply.status == "refused", reply.text
    return reply.data["choices"]


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("3D6 + 1 Lethal against tar", "3d6+1 lethal vs Target"),
        ("Ysolde's falchion at Target", "falchion by Ysolde vs Target"),
        ("Ysolde hits rat 2 with her mace", "heavy mace by Ysolde vs Rat 2"),
        ("Ysolde stabs the target with her falchion", "falchion by Ysolde vs Target"),
        ("Ysolde clubs Target with heavy mace", "heavy mace by Ysolde vs Target"),
        ("Ysolde charges Target w/ falchion", "falchion, charge by Ysolde vs Target"),
        ("d6 acid > Target", "1d6, acid vs Target"),
        ("falchion twice, +2 flanking vs Rat 1, 3", "falchion x2, flanking by Ysolde vs Rat 1, Rat 3"),
        ("falchion fire +1d6 vs Target", "falchion, +1d6[fire] damage by Ysolde vs Target"),
        ("falchion vs Target 50% miss chance", "falchion, total concealment by Ysolde vs Target"),
        ("falchion rolled 16 to hit vs Target", "falchion by Ysolde vs Target nat 16"),
        ("5d6 cold +7 ranged touch vs Target", "5d6, hit +7, ranged, cold, touch vs Target"),
        ("axe +4 damage +6 vs Target", 'damage +6 "axe", hit +4 vs Target'),
        ("+2 axe 1d8+5 vs Target", '1d8+5 "+2 axe" vs Target'),
        ("2d8 AK-47 lethal hit+4 vs Target", '2d8 "AK-47" lethal, hit +4 vs Target'),
        ("Ysolde falchion crit on Target", "falchion, crit by Ysolde vs Target"),
        ("1d8 axe hit +4 crits on 19-20 v Target", '1d8 "axe", hit +4, crit 19-20 vs Target'),
        ("Ysolde shoots Target 1d8 lethal hit +4", "1d8 lethal, hit +4, ranged by Ysolde vs Target"),
        ("falchion vs Target (PA 2)", "falchion, power attack 2 by Ysolde vs Target"),
        (
            "falchion pa2, +2 to hit flanking vs Target",
            "falchion, +2 to hit, flanking, power attack 2 by Ysolde vs Target",
        ),
        ("total 21 to hit falchion vs Target rolled 4", "falchion by Ysolde vs Target total 21 to hit rolled 4"),
        ("falchion vs Target total 9 hit +5", "falchion, hit +5 by Ysolde vs Target total 9"),
        ("2d6 falchion vs Target", '2d6 "falchion" vs Target'),
        ("+7 falchion by Ysolde vs Target", 'damage +7 "falchion" by Ysolde vs Target'),
        ("2d6 fire at Target", "2d6, fire vs Target"),
        ("falchion vs rat2 + Target", "falchion by Ysolde vs Rat 2, Target"),
        ("Ysolde w falchion at Target, rolled 9 on its save", "falchion by Ysolde vs Target rolled 9"),
        ("Ysolde 2d6 acid at Target rolled 9", "2d6, acid by Ysolde vs Target rolled 9"),
        ("Target takes 3d6 acid, dc 14 reflex half", "3d6, ref 14 half, acid vs Target"),
    ],
)
async def test_an_attack_gives_back_a_line_that_plays_the_same(table, typed, understood):
    first = await table.play(f"attack {typed}", dice=[15] * 12)
    await table.play("undo")
    assert first.data["line"] == f"/attack {understood}"
    assert (await table.play(first.data["line"], dice=[15] * 12)).data == first.data


@pytest.mark.parametrize(
    ("typed", "bonus"),
    [
        ("4d6 fire bolt", 8),
        ("4d6 hellfire", 8),
        ('4d6 "fire sale" lethal', 10),
        ('4d6 "flame pick"', 10),
        ("4d6 magic axe", 14),
        ("+1 axe 4d6", 14),
        ('4d6 "magic show" lethal', 10),
    ],
)
async def test_what_an_attack_is_comes_from_its_words_and_not_from_a_name(table, typed, bonus):
    assert (await table.play(f"attack {typed} vs Target")).data["results"][0]["bonus"] == bonus


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("attack falchion merrily vs Target", ["/attack falchion vs Target # merrily"]),
        ("attack falchion vs Target merrily", ["/attack falchion vs Target # merrily"]),
        ("attack falchion vs Target flnking", ["/attack falchion vs Target flanking"]),
        ("attack falchion while squeezing vs Target", ["/attack falchion, -4 to hit vs Target"]),
        ("attack falchion vs Target -4 squeezed", ["/attack falchion vs Target, -4 to hit"]),
        ("attack falchion squeezing -4 vs Target", ["/attack falchion, -4 to hit vs Target"]),
        (
            "attack 23 to hit, 2d6 lethal vs Target",
            [f"/attack {each}, 2d6 lethal vs Target" for each in ("+23 to hit", "autohit")],
        ),
        ("attack flaming falchion vs Target", ["/attack falchion vs Target, +1d6 fire"]),
        (
            "attack falchion -2 fog vs Target",
            [f"/attack falchion -2 {each} vs Target # fog" for each in ("to hit", "damage")],
        ),
        (
            "attack falchion 2d4+3 vs Target",
            ["/attack falchion, +2d4+3 damage vs Target", '/attack 2d4+3 "falchion" vs Target'],
        ),
        ("attack 1d8 +3 axe vs Target", ['/attack 1d8+3 "axe" vs Target', '/attack 1d8 "+3 axe" vs Target']),
        ("attack 1d6 ice pick vs Target", ['/attack 1d6 "ice pick" vs Target', "/attack 1d6 pick, ice vs Target"]),
        ("attack 2d6 lethal vs Target and Nobody", []),
        ("attack 2d6 not fire vs Target", []),
        ("attack Target 2d6 lethal", ["/attack vs Target 2d6 lethal"]),
        ("attack Ysolde falchion", []),
        (
            "attack falchion vs Target rolled a 9",
            [f"/attack falchion vs Target {each} 9" for each in ("nat", "rolled")],
        ),
        (
            "attack Ysolde falchion at Target, rolled 9",
            [f"/attack falchion by Ysolde vs Target {each} 9" for each in ("nat", "rolled")],
        ),
        ("attack falchion fire at Target", [f"/attack falchion {each} at Target" for each in ("fires", "fire,")]),
        ("attack 1d8 axe hit +9/+4 two weapons vs Target", []),
        ("attack falchion vs rats 1 and 4", []),
        ("attack 2d6 lethal vs Rat 1 and 4", []),
        ("attack rats 2 lethal vs Target", []),
        ("attack falchion rolled 9 vs Target", [f"/attack falchion vs Target {each} 9" for each in ("nat", "rolled")]),
        (
            "attack Ysolde falchion vs Target total 24",
            [f"/attack falchion by Ysolde vs Target total 24{each}" for each in (" to hit", "")],
        ),
        ("attack falchion nat 12 total 20 to hit vs Target", ["/attack falchion nat 12 vs Target"]),
        ("attack falchion total 20 to hit vs all Rat", []),
        (
            "attack falchion vs Target 23 to hit",
            [f"/attack falchion vs Target {each}" for each in ("total 23 to hit", "+23 to hit", "autohit")],
        ),
        ("attack falchion vs Target (merrily)", ["/attack falchion vs Target # merrily"]),
        ("condition Ysolde is fine", []),
        (
            "weapon add Target: +1 frost axe 1d8 +1d6 cold",
            [f"/weapon add Target: {each} 1d8 +1d6 cold" for each in ('"+1 frost axe"', "+1 axe, frost,")],
        ),
        ("character edit Target defense +4", [f"/character edit Target defense {each}" for each in ("+=4", 14)]),
        (
            "attack falchion +2 to hit for flanking vs Target",
            [f"/attack falchion {each} flanking vs Target" for each in ("for", "+2 to hit for,")],
        ),
        (
            "attack 1d8 bow hit +4 vs Target +1 hit +1 dmg point blank",
            [f"/attack 1d8 bow hit +4 vs Target{each} point blank" for each in ("", " +1 hit +1 dmg,")],
        ),
        ("character add Shark toughness 4, bite +4 hit +5", ['/character add Shark toughness 4, bite +4 "hit" +5']),
        ("character add orc, bugbear", []),
        ("weapon add Target: quarterstaff 1d6+1/1d6 hit +2", []),
        ("character edit Ysolde +2 str", ["/character edit Ysolde str +=2", "/character edit Ysolde str +=1"]),
        ("character edit Ysolde falchion +9", ['/character edit Ysolde "falchion" +9']),
        ("character edit Ysolde: increase will 2", []),
        (
            "cast Ysolde acid arrow level 3 hit +4 on Target rolled 17",
            [f"/cast acid arrow level 3 hit +4 by Ysolde on Target {each} 17" for each in ("nat", "rolled")],
        ),
        ("condition Ysolde +2 ac against Target", ["/condition add Ysolde +2 ac # against Target"]),
        ("check Ysolde will plus 2", [f"/check Ysolde will {each}2" for each in ("rolled ", "+", "dc ")]),
        ("check Ysolde stealth, got a 17", [f"/check Ysolde stealth, {each}17" for each in ("rolled ", "+", "dc ")]),
        ("check Ysolde will 15 twice", []),
        ("condition add Ysolde: gleeful and prone", ["/condition add Ysolde: prone # gleeful"]),
        ("condition Ysolde wakes up", []),
        (
            "attack falchion power attack 2 +4 damage vs Target",
            ["/attack falchion power attack 2 vs Target", "/attack falchion, power attack 2, +4 damage vs Target"],
        ),
        ("check Ysolde toughness vs damage 12", ["/attack 12 damage vs Ysolde"]),
        ("attack Ysolde punches Nobody", []),
        ("weapon add Target: 2 claws +9 (1d6+6) and bite +4 (1d6+3)", []),
        ("attack zorch 2d6 fort falchion vs Target", []),
        ("attack falchion sunder vs Target", []),
        ("attack falchion full vs Target", ["/attack falchion vs Target"]),
        ("check Ysolde: stelth 12", ["/check Ysolde: stealth 12"]),
        ("check Ysolde: will 12 with advantage", []),
        ("character edit Ysolde ac +2", ["/character edit Ysolde ac +=2", "/character edit Ysolde ac 12"]),
        ("character edit Ysolde dodg 2", ["/character edit Ysolde dodge 2"]),
        ("character edit Ysolde str 5", ["/character edit Ysolde str +5", "/character edit Ysolde str -3"]),
        ("condition add Ysolde: prine", ["/condition add Ysolde: prone"]),
        ("condition add Ysolde: dazed 2", ["/condition add Ysolde: dazed 2 rounds"]),
        ("mark Ysolde 2 hits", ["/mark Ysolde: 2 stun", "/mark Ysolde: 2 lethal"]),
        ("character rename Ysolde to Isa", ["/character edit Ysolde name Isa"]),
        ("character rename Nobody to Isa", []),
        ("atack falchion vs Target", ["/attack falchion vs Target"]),
        ("roll 1d4/0", []),
    ],
)
async def test_what_is_offered_is_the_users_own_line_and_works(table, typed, offered):
    assert await choices(table, typed) == offered
    assert ("Try:" in await table.refusal(typed)) == bool(offered)


@pytest.mark.parametrize(
    ("typed", "pairs"),
    [
        ("rats 1 and 3 1d4 bite vs Target", [("Rat 1", "Target"), ("Rat 3", "Target")]),
        ("1d4 bite by rats 2 & 3 vs Target", [("Rat 2", "Target"), ("Rat 3", "Target")]),
        ("falchion vs rats 3, 1, and 2", [("Ysolde", "Rat 1"), ("Ysolde", "Rat 2"), ("Ysolde", "Rat 3")]),
        ("Rat 1 and 2 1d4 bite vs Target", [("Rat 1", "Target"), ("Rat 2", "Target")]),
        ("rats 1+3 1d4 bite vs Target", [("Rat 1", "Target"), ("Rat 3", "Target")]),
        ("2d6 lethal by Ysolde vs Rat 1-2 and 3", [("Ysolde", "Rat 1"), ("Ysolde", "Rat 2"), ("Ysolde", "Rat 3")]),
        ("rat2 1d4 bite vs Target", [("Rat 2", "Target")]),
    ],
)
async def test_numbers_after_a_plural_pick_its_members(table, typed, pairs):
    results = (await table.play(f"attack {typed}")).data["results"]
    assert [(each["attacker"], each["target"]) for each in results] == pairs


async def test_the_start_of_a_name_and_its_number_pick_one_of_a_group(table):
    await table.play("character add Crocodile x2\ncharacter add Damaged Robot x2 toughness 9")
    assert (await table.play("attack croc 1 bite vs dam 2")).data["line"] == (
        "/attack bite by Crocodile 1 vs Damaged Robot 2"
    )
    assert (await table.play("attack damage 1 lethal vs croc2")).data["line"] == "/attack 1 lethal vs Crocodile 2"
    await table.refusal("mark croc 3 stun")


async def test_a_missing_member_of_a_group_is_not_one_of_another(table):
    await table.play('character remove Rat 1\ncharacter add "Rat King 1" toughness 9')
    await table.refusal("attack 2d6 lethal vs Rat 1")


async def test_an_endless_number_beside_a_maneuver_is_refused(table):
    assert "at most" in await table.refusal(f"attack falchion flanking +{'9' * 400} to hit vs Target")


async def test_a_high_number_in_a_second_attackers_name_is_no_count(table):
    await table.play("character add Goblin x6")
    reply = await table.play("attack Goblin 5 and Goblin 6 morningstar vs Target")
    assert reply.data["line"] == "/attack morningstar by Goblin 5, Goblin 6 vs Target"


async def test_both_is_a_group_only_of_two(table):
    await table.refusal("attack falchion vs both rats")
    await table.play("character remove Rat 1")
    results = (await table.play("attack falchion vs both rats")).data["results"]
    assert [each["target"] for each in results] == ["Rat 2", "Rat 3"]


@pytest.mark.parametrize(
    ("typed", "misses"),
    [
        ("Ysolde crits Target with her falchion", False),
        ("falchion crit flanking vs Target", False),
        ("falchion crit hit +8 vs Target", True),
        ("falchion crit +1 to hit vs Target", True),
        ("falchion crit nat 2 vs Target", True),
        ("falchion x2 crit vs Target", True),
    ],
)
async def test_a_declared_critical_has_hit_unless_the_line_asks_for_a_roll(table, typed, misses):
    reply = await table.play(f"attack {typed}", dice=[2, 2])
    assert (reply.data["results"][0]["outcome"] == "miss") == misses


@pytest.mark.parametrize(("total", "misses"), [(19, True), (20, False)])
async def test_a_total_to_hit_meets_defense_as_it_is(table, total, misses):
    reply = await table.play(f"attack falchion flanking total {total} to hit vs Target", dice=[10])
    assert (reply.data["results"][0]["outcome"] == "miss") == misses
    assert f"To hit: {total} (entered by the terminal) vs Defense 20" in reply.text


async def test_a_miss_says_that_rolled_was_not_its_die(table):
    assert "write nat 17" in (await table.play("attack falchion vs Target rolled 17", dice=[2])).text
    assert "write nat" not in (await table.play("attack falchion nat 2 vs Target rolled 17")).text


async def test_an_action_is_never_taken_for_a_new_condition(table):
    await table.play("condition add Ysolde: prone")
    assert await choices(table, "condition Ysolde gets up") == ["/action Ysolde: stand"]


@pytest.mark.parametrize("words", ["not stunned any more", "recovers from stunned", "snaps out of stunned"])
async def test_a_condition_is_lifted_in_plain_words(table, words):
    await table.play(f"condition add Ysolde: stunned\ncondition Ysolde {words}")
    assert (await table.sheet("Ysolde"))["conditions"] == []


@pytest.mark.parametrize(("words", "condition"), [("drop prone", "prone"), ("knocked out", "unconscious")])
async def test_a_condition_is_given_in_plain_words(table, words, condition):
    await table.play(f"condition Ysolde {words}")
    assert (await table.sheet("Ysolde"))["conditions"] == [condition]


async def test_a_die_that_was_rolled_at_the_table_is_never_added_to_a_weapon(table):
    assert "“17” is not joined to the damage" in await table.refusal("attack falchion vs Target, d20 17")


async def test_any_flag_can_be_cleared_in_quotes(table):
    await table.play("character edit Ysolde immune poison")
    reply = await table.play('character edit Ysolde not "immune poison"')
    assert "poison" not in (await table.play("status Ysolde")).text, reply.text


async def test_healing_all_of_one_kind_never_heals_just_one(table):
    await table.play("mark Ysolde 3 stun\nmark Ysolde 2 lethal")
    [line] = await choices(table, "heal Ysolde all stun")
    assert "3 stun wounds" in (await table.play(line)).text
    assert "2 lethal wounds" in (await table.play("heal Ysolde all")).text


async def test_nat_gives_the_die_of_a_check(table):
    assert (await table.play("check Ysolde stealth nat 17")).data["results"][0]["total"] == 22


async def test_remove_takes_a_flag_off_a_sheet(table):
    await table.play("character edit Ysolde evasion\ncharacter edit Ysolde: remove evasion")
    assert "evasion" not in (await table.play("status Ysolde")).text.lower()


async def test_a_spell_needs_no_on_after_its_caster(table):
    assert (await table.play("cast Ysolde haste Rat 2 level 5")).data[
        "line"
    ] == "/cast haste level 5 by Ysolde on Rat 2"


async def test_a_poisoned_weapon_keeps_its_whole_name(table):
    await table.play("weapon add Target: poisoned dagger 1d4 hit +6, fort 13 or sickened")
    assert [each["name"] for each in (await table.sheet("Target"))["weapons"]] == ["poisoned dagger"]


@pytest.mark.parametrize("dice", ["1d8+1d6[fire]", "1d8 +1d6 fire"])
async def test_a_flaming_weapon_with_its_dice_is_saved_and_found_by_that_name(table, dice):
    await table.play(f"weapon add Ysolde: +1 flaming axe {dice}")
    reply = await table.play("attack Ysolde flaming axe vs Rat 1")
    assert (reply.data["bonus"], reply.data["line"]) == (8, '/attack "+1 flaming axe" by Ysolde vs Rat 1')


@pytest.mark.parametrize("line", ["Ysolde falchion Target", "falchion on Target"])
async def test_odds_need_no_vs(table, line):
    reply = await table.play(f"odds {line}")
    assert reply.data == (await table.play("odds falchion by Ysolde vs Target")).data


async def test_a_spell_takes_the_die_that_confirms_it(table):
    reply = await table.play("cast acid arrow level 3 hit +4 by Ysolde on Target nat 20 confirm 19", dice=[1] * 5)
    assert "d20 (19, entered" in reply.text


@pytest.mark.parametrize("shape", ["cone", "burst", "cloud"])
async def test_a_shape_alone_is_not_played_as_a_plain_hit(table, shape):
    await table.play("campaign new Capes\ncampaign system mm3e\ncharacter add Husk toughness 9 dodge 2")
    assert await choices(table, f"attack damage 8 {shape} vs Husk") == ["/attack damage 8, area vs Husk"]


async def test_a_button_can_answer_with_another_command(table):
    await table.click(await table.send("action Ysolde drops prone", GM), "Prone", GM)
    assert (await table.sheet("Ysolde"))["conditions"] == ["prone"]


async def test_trying_a_choice_rolls_none_of_the_games_dice(table):
    table.dice.load(3, 19)
    await table.game.play(table.game.read_line("attack falchion flnking vs Target", HERE, Caller(GM)))
    assert table.dice.roll(1, 20) == [3]


@pytest.mark.parametrize("words", ["+1 attack ", "1d6 and ", "2 +3 ", "Rat 1, 2 "])
async def test_a_line_with_too_many_readings_is_refused(table, words):
    await table.refusal(f"attack falchion {words * (950 // len(words))} vs Target")


async def test_a_swing_of_endless_parts_is_refused_at_once(table):
    assert "at most 60 words" in await table.refusal(f"attack falchion {'+1 ' * 61}vs Target")


async def test_lifting_a_condition_that_is_not_there_offers_those_that_are(table):
    await table.play("condition add Ysolde: invisible and prone")
    assert await choices(table, "condition remove Ysolde: invis") == ["/condition remove Ysolde: invisible"]
    await table.play((await choices(table, "condition remove Ysolde: all"))[-1])
    assert (await table.sheet("Ysolde"))["conditions"] == []


async def test_a_saved_weapon_may_state_its_range(table):
    await table.play("weapon add Target: sling 1d4 hit +2 range 50ft")
    assert (await table.sheet("Target"))["weapons"] == [{"name": "sling", "hit": 2, "bonus": 2, "type": "stun"}]


async def test_a_bonus_after_an_affliction_is_not_taken_for_damage(table):
    await table.play("campaign new Capes\ncampaign system mm3e\ncharacter add Husk toughness 9")
    assert await choices(table, "attack affliction 7 will +5 vs Husk") == [
        "/attack affliction 7 will, hit +5 vs Husk",
        "/attack damage +5, affliction 7 will vs Husk",
    ]


async def test_a_large_bonus_to_a_missing_skill_is_not_added_to_its_ability(table):
    await table.play("character edit Ysolde dex +3")
    assert await choices(table, "check Ysolde: tumble +10") == [
        "/check Ysolde: tumble +10 in all",
        "/character edit Ysolde tumble +10",
    ]
    assert (await table.play("check Ysolde: tumble +2 rolled 10")).data["results"][0]["total"] == 15


async def test_a_second_colon_closes_a_weapons_name(table):
    await table.play("weapon add Target: Grave Touch: 1d6 lethal")
    assert [each["name"] for each in (await table.sheet("Target"))["weapons"]] == ["Grave Touch"]


async def test_the_party_is_whoever_has_an_owner_unless_that_is_a_name(table):
    assert "no party" in await table.refusal("check party: will 10")
    await table.play("character add Kit toughness 2 mine", OWNER)
    assert [each["target"] for each in (await table.play("check the party: will 10")).data["results"]] == ["Kit"]
    await table.play("character add Heroes toughness 2")
    assert [each["target"] for each in (await table.play("check heroes: will 10")).data["results"]] == ["Heroes"]


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        (["Éowyn"], "eowyn", "Éowyn"),
        (["Zoë", "Zoe"], "zoe", "Zoe"),
        (["Captain Storm"], "Storm", "Captain Storm"),
        (["Captain Storm", "Stormcrow"], "Storm", None),
        (["Wolfram"], "Wolf", "Wolfram"),
        (["Wolf Rider"], "Wolf", None),
    ],
)
async def test_which_name_is_meant(table, names, typed, meant):
    await table.play("\n".join(f"character add {name} toughness 400" for name in names))
    reply = await table.send(f"attack +1 stun vs {typed}")
    assert (reply.data["results"][0]["target"] if meant else len(reply.data["choices"])) == (meant or 2)


@pytest.mark.parametrize(
    ("system", "typed", "stats"),
    [
        ("save", "toughness 1 strength +3 wis 17 cha 7", {"str": 3, "wis": 3, "cha": -2}),
        ("true20", "toughness 1 str 3", {"str": 3}),
        ("mm3e", "toughness 1 str 17", {"str": 17}),
        ("save", "level 4 elf ranger, toughness 1 touch 12 SR 15", {"level": 4, "touch": 12, "sr": 15}),
        ("save", "toughness 1, elf rogue 3, wizard 2", {"elf rogue": 3, "wizard": 2, "level": 5}),
        ("save", "size small, toughness 1", {"size": -1}),
        ("save", "toughness 1 resist fire 5, cold 3", {"resist fire": 5, "resist cold": 3}),
    ],
)
async def test_a_sheet_is_read_as_its_system_writes_it(table, system, typed, stats):
    await table.play(f"campaign system {system}\ncharacter add Fenn {typed}")
    assert (await table.sheet("Fenn"))["stats"] == {"toughness": 1} | stats


@pytest.mark.parametrize(
    "line",
    [
        "character add hidden Wraithling toughness 717",
        "character add Wraithling toughness 717 secret",
        "attack +9 lethal vs Wraithling toughness 717 hidden",
        "attack +9 lethal vs secret Wraithling toughness 717",
    ],
)
async def test_hidden_hides_wherever_it_stands(table, line):
    reply = await table.play(line, GM)
    assert reply.private and "717" not in reply.announcement.text
    assert (await table.sheet("Wraithling"))["hidden"]


async def test_a_known_name_that_starts_with_secret_is_not_hidden(table):
    await table.play("character add Secret Agent")
    assert not (await table.sheet("Secret Agent"))["hidden"]


async def test_a_secret_check_leaves_only_a_stub(table):
    reply = await table.play("check secret Ysolde: stealth 15", GM, dice=[13])
    assert reply.private and "18" in reply.text
    assert "18" not in reply.announcement.text and "Ysolde" not in reply.announcement.text
    assert "Stealth" not in (await table.play("log", OWNER)).text


async def test_taking_ten_needs_no_die_and_is_no_save(table):
    assert (await table.play("check Ysolde takes 10 on stealth")).data["results"][0]["total"] == 15
    assert "take 10" in await table.refusal("check Ysolde: take 10 on will")


async def test_a_condition_lasts_until_the_turn_that_is_named(table):
    await table.play("initiative start Ysolde 20 Rat 1 10 Rat 2 5\ncondition Rat 1: dazzled until Rat 2's next turn")
    await table.play("condition Rat 2: dazzled until end of turn\nnext")
    assert [(await table.sheet(name))["conditions"] for name in ("Rat 1", "Rat 2")] == [["dazzled"], []]
    await table.play("next")
    assert (await table.sheet("Rat 1"))["conditions"] == []


async def test_a_hit_that_is_healed_is_a_lethal_one_first(table):
    await table.play("mark Ysolde 2 stun, 1 lethal\nheal Ysolde 2 hits")
    assert (await table.sheet("Ysolde"))["hits"] == {"stun": 1, "lethal": 0}


async def test_a_bare_initiative_starts_a_fight_only_once(table):
    await table.play("initiative\nnext\nnext\nnext\nnext\nnext\ninitiative")
    assert (await table.play("status")).data["round"] == 2
