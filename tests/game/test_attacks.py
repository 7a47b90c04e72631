import pytest

from tests.support.starting import played_once

starting_file = played_once(
    """
    character add Wall toughness 500 defense 15 dodge 2
    character add Knight toughness 6
    weapon add Knight: short sword 1d6+2 hit +5
    """
)


async def test_the_headline_attack_shows_its_working_and_is_remembered(table):
    reply = await table.play("/attack 4d6+2 lethal vs Ogre", dice=[17])
    assert reply.text.split("\n")[:4] == [
        "The attack hits Ogre: a lethal wound, now -1 on saves",
        "Ogre's save: d20 (17) + 11 Toughness = 28 vs DC 31: fails by 3",
        "Ogre was added from the bestiary: Toughness 11 · Defense 11.",
        "Damage: 4d6+2 → +16 lethal",
    ]
    await table.restart()
    assert (
        "d20 (17) + 11 Toughness - 1 wound penalty = 27"
        in (await table.play("attack 4d6+2 lethal vs ogre", dice=[17])).text
    )


@pytest.mark.parametrize(
    ("text", "bonus", "kind"),
    [
        ("1d6+1d8 stun vs Wall", 8, "stun"),
        ("1d2-4 lethal vs Wall", -3, "lethal"),
        ("d20+7 stun vs Wall", 17, "stun"),
        ("4d6kh3 stun vs Wall", 12, "stun"),
        ("1d6/2+1d6/2 stun vs Wall", 3, "stun"),
        ("LETHAL 4D6 + 2 damage VS. wall # with feeling", 16, "lethal"),
        ("1d6 subdual against Wall", 3, "stun"),
        ("1d6 versus Wall nonlethal", 3, "stun"),
        ("vs Wall 2d6 claws", 7, "lethal"),
        ("1d10 with a warhammer vs Wall", 5, "stun"),
        ("1d8 sword stun vs Wall", 4, "stun"),
        ("3d4+3 magic missile stun vs Wall", 10, "stun"),
        ("1d6 lethal +1d6 fire vs Wall", 7, "lethal"),
        ("short sword vs Wall", 5, "lethal"),
        ("short sword +1d6 vs Wall", 9, "lethal"),
        ("by Knight short sword stun crit vs Wall", 10, "stun"),
        ("+3 lethal vs Wall by Knight", 3, "lethal"),
        ("1d4 short sword vs Wall", 2, "lethal"),
    ],
)
async def test_bonus_and_type(table, text, bonus, kind):
    data = (await table.play(f"attack {text}")).data
    assert (data["bonus"], data["type"], data["results"][0]["target"]) == (bonus, kind, "Wall")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1d6 vs Wall", "stun or lethal"),
        ("1d6 fire sword vs Wall", "only a name"),
        ("1d6 stun lethal vs Wall", "not both"),
        ("1d6 lehtal vs Wall", "Did you mean lethal"),
        ("1d6 stun crti vs Wall", "Did you mean crit"),
        ("1d6 stun vs Wall roled 5", "Did you mean rolled"),
        ("1d6 stun va Wall", "Did you mean vs"),
        ("1d6 stun", "add vs"),
        ("stun vs Wall", "Give the damage"),
        ("shrot sword vs Wall", "Try: /attack short sword vs Wall"),
        ("1d6 2 stun vs Wall", "not joined"),
        ("1d6 stun x2 vs Wall", "2 swings"),
        ("1d6 stun adv vs Wall", "I do not play"),
        ("1d6 stun Knight vs Wall", "write by"),
        ("+5 stun hit 17 vs Wall", "bonus or a roll"),
        ("+5 stun hit 21+3 vs Wall", "1 to 20"),
        ("+5 stun hit +3 autohit vs Wall", "contradicts"),
        ("+5 stun vs Wall rolled 0", "1 to 20"),
        ("+5 stun vs Wall rolled 5 total 9", "contradicts"),
        ("+5 stun vs Wall, Knight rolled 5", "single target"),
        ("+5 stun vs Wall, Wall", "twice"),
        ("+5 stun vs Wall, Troll, Nobody", "Nobody here"),
        ("+1001 stun vs Troll", "1,000"),
        ("+5 stun penetrating 3 vs Wall", "only in Mutants & Masterminds 3e"),
        ("+5 stun vs Wall toughness 3", "belongs on a sheet"),
        ("1d6/0 stun vs Wall", "zero"),
    ],
)
async def test_refusals(table, text, words):
    assert words in await table.refusal(f"attack {text}")


@pytest.mark.parametrize(
    ("setup", "hit", "lands"),
    [
        ("status", "9+5", False),
        ("status", "10+5", True),
        ("status", "1+50", False),
        ("status", "20-50", True),
        ("mark Wall stunned", "5+5", False),
        ("mark Wall stunned", "6+5", True),
        ("condition add Wall: paralyzed", "2+1", False),
        ("condition add Wall: asleep", "3+1", True),
        ("condition add Wall: prone", "5+5", False),
        ("condition add Wall: prone", "6+5", True),
        ("character edit Wall defense none", "6+5", False),
        ("character edit Wall defense none dodge none", "1+0", True),
    ],
)
async def test_to_hit(table, setup, hit, lands):
    reply = await table.play(f"{setup}\nattack +0 stun hit {hit} vs Wall")
    assert reply.data["results"][0]["outcome"] == ("none" if lands else "miss")


async def test_hit_replaces_a_weapons_bonus_and_autohit_skips_the_roll(table):
    assert "+ 9 = " in (await table.play("attack short sword hit +9 vs Wall")).text
    assert "To hit" not in (await table.play("attack short sword autohit vs Wall")).text


async def test_crit_follows_the_house_rule_and_save_adds_to_toughness(table):
    reply = await table.play("campaign rule crit 10\nattack +1 stun crit save +2 vs Knight rolled 10")
    [result] = reply.data["results"]
    assert result.items() >= {"target": "Knight", "outcome": "stunned", "total": 18, "dc": 26}.items()
    assert "entered by the terminal" in reply.text


async def test_a_group_leaves_out_the_dead_and_the_offstage_and_each_rolls(table):
    await table.play(
        "campaign system track\ncharacter add Goblin x4\nmark Goblin 2 dead\ncharacter edit Goblin 3 offstage"
    )
    reply = await table.play("attack +0 vs all goblins", dice=[1, 8])
    assert [(each["target"], each["outcome"]) for each in reply.data["results"]] == [
        ("Goblin 1", "none"),
        ("Goblin 4", "hurt"),
    ]
    await table.play("attack +0 vs Goblin 3")
    assert "dead" in await table.refusal("attack +0 vs Goblin 2")


async def test_at_most_fifty_targets(table):
    await table.play("character add Goblin x50\nattack +0 stun vs all Goblin")
    assert "50 targets" in await table.refusal("attack +0 stun vs all Goblin, Wall")


@pytest.mark.parametrize(
    ("damage", "bonus", "converted"),
    [
        ("d20+7", 7, False),
        ("4+1d20-1", 3, False),
        ("+7", 7, False),
        ("2d8+7", 16, True),
        ("d20+1d6", 3, True),
        ("20-d20", 9, True),
    ],
)
async def test_on_the_track_one_plain_d20_is_the_roll_itself(table, damage, bonus, converted):
    reply = await table.play(
        f"campaign system track\ncampaign rule convert average\nattack {damage} club vs Knight", dice=[1]
    )
    assert (reply.data["bonus"], reply.data["type"], "converted" in reply.text) == (bonus, "lethal", converted)
    assert f"d20 (1) + {bonus} damage" in reply.text


async def test_whose_weapon_it_is(table):
    await table.play("character add Goblin x2")
    assert "Who attacks" in await table.refusal("attack javelin vs Wall")
    assert "Goblin 2 hits" in (await table.play("initiative start Goblin 2 9, Goblin 1 3\nattack javelin vs Wall")).text
    assert "Knight hits" in (await table.play("character edit Knight mine\nattack +1 stun vs Wall")).text
    assert "Knight hits" not in (await table.play("attack +1 stun vs Knight")).text


async def test_an_attacker_who_cannot_act_needs_anyway(table):
    await table.play("mark Knight stunned")
    assert "stunned" in await table.refusal("attack short sword vs Wall")
    await table.play("attack short sword anyway vs Wall")


@pytest.mark.parametrize("action", ["attack short sword hit 1+0 vs Wall", "exert Knight"])
@pytest.mark.parametrize(("system", "after"), [("save", ["disabled", "unconscious"]), ("track", ["disabled"])])
async def test_the_disabled_fall_after_acting_only_in_save(table, action, system, after):
    await table.play(f"campaign system {system}\nmark Knight disabled\n{action}")
    assert (await table.sheet("Knight"))["conditions"] == after


@pytest.mark.parametrize(("hit", "dc"), [("hit 20+0", 28), ("hit 20-6", 23), ("hit 19+9", 23), ("crit hit 20+0", 28)])
async def test_mm3e_crits_on_a_natural_20_that_reaches_defense(table, hit, dc):
    assert (await table.play(f"campaign system mm3e\nattack +8 {hit} vs Wall")).data["results"][0]["dc"] == dc


async def test_another_systems_words_get_a_sentence(table):
    assert "counts only in Mutants & Masterminds 3e" in (await table.play("character edit Wall impervious 8")).text
    assert "counts only in Damage track" in (await table.play("campaign rule boxes 2/2/1/1")).text
    reply = await table.play("campaign system mm3e\nattack +4 lethal vs Wall")
    assert "no damage types" in reply.text
    assert "Impervious 8 stops rank 4" in reply.text
    assert "no damage types" in (await table.play("weapon add Knight: fist +2 stun")).text
