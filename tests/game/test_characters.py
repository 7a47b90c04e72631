import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A fort +6 natural +5 ac 16", {"toughness": 11, "defense": 11}),
        ("A toughness 3 fort +6 natural +5", {"toughness": 3, "defense": None}),
        ("A Toughness: 4, Defence +4, dodge 2, init −1", {"toughness": 4, "defense": 14, "dodge": 2, "initiative": -1}),
        ("A toughness 4 defense 4", {"defense": 4}),
        ("A from Hill Giant fort 1", {"toughness": 10, "defense": 11}),
        ("ogre", {"name": "Ogre", "toughness": 11}),
        ("Ogre toughness 2", {"toughness": 2, "weapons": []}),
        ("Fort Knox fort +5", {"name": "Fort Knox"}),
        ("Will toughness 1", {"name": "Will"}),
        ("Guard #2 toughness 1 # by the door", {"name": "Guard #2"}),
        ("“Rock, the vs  Master” toughness 1", {"name": "Rock, the vs Master"}),
        ('Bob "The Axe" Ray toughness 1', {"name": 'Bob "The Axe" Ray'}),
        ("🐉 Ember toughness 1", {"name": "🐉 Ember"}),
    ],
)
async def test_adding(table, text, expected):
    [sheet] = (await table.play(f"character add {text}\nstatus")).data["characters"]
    assert sheet.items() >= expected.items()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("character add Knight defense 12", "toughness or a fort"),
        ("character add Ogrr", "Did you mean Ogre"),
        ("character add Knight tougness 4 fort 3", "Did you mean toughness"),
        ("character add Knight toughness 4 defnse 3", "Did you mean defense"),
        ("character add Knight fort 3 toughnes 30", "Did you mean toughness"),
        ("character add Knight hiden fort 3", "Did you mean hidden"),
        ("character add Knight toughness 1001", "1,000"),
        ("character add Knight toughness 1 toughness 2", "repeats"),
        ("character add toughness 4", "before anything else"),
        (f"character add {'x' * 65} toughness 4", "64"),
        ("character add ADEPT toughness 4", "already here"),
        ("character add Goblin x500", "at most 500"),
        ("character edit Adept", "what to change"),
        ("character edit Adept tougness 3", "Did you mean toughness"),
        ("character edit Adept toughness none", "needs toughness"),
        ("charcter add Ogre", "/character add Ogre"),
        ("character ad Ogre", "/character add Ogre"),
        ("weapon add Adept: sword", "then its damage"),
        ("weapon add Adept: sword 1d8 lehtal", "Did you mean lethal"),
        ("weapon remove Adept: sword", "no weapon called"),
        ("mark Adept hurt", "In Damage save, damage is stun"),
        ("mark Adept 2", "Say what kind"),
        ("mark Adept -1 stun", "1 or more"),
        ("mark Adept 2 disabled", "no count"),
        ("heal Adept lethal", "no lethal to heal"),
        ("rest 3 huors", "Did you mean hours"),
        ("rest Adept", "minutes, hours or days"),
        ("condition add Adept: asleep 0 rounds", "1 to 10,000"),
        ("condition remove Adept: asleep", "no condition called"),
        ("campaign system trak", "Did you mean track"),
        ("campaign rule boxes 3/0", "boxes 3/2/1/1"),
        ("next please", "takes nothing"),
    ],
)
async def test_refusals(table, line, words):
    await table.play("character add Adept toughness 4")
    assert words in await table.refusal(line)


async def test_a_low_unsigned_defense_gets_a_hint(table):
    assert "defense +4" in (await table.play("character add Adept toughness 4 defense 4")).text


async def test_groups_carry_their_numbering_on(table):
    await table.play("character add Thug x2 toughness 2\ncharacter add thug x1\ncharacter add Wolf x1")
    assert await table.names() == ["Thug 1", "Thug 2", "thug 3", "Wolf 1"]
    await table.play("character remove all Thug")
    assert await table.names() == ["Wolf 1"]


async def test_renaming_keeps_damage_and_cannot_take_a_name(table):
    await table.play(
        "character add Ogre\ncharacter add Orc\nmark Ogre 2 stun\ncharacter edit Ogre name Grok the Big ac 20"
    )
    sheet = await table.sheet("grok the big")
    assert (sheet["hits"]["stun"], sheet["defense"]) == (2, 15)
    assert "already here" in await table.refusal("character edit Orc name GROK THE BIG")


async def test_weapons_are_replaced_by_name_and_removed(table):
    await table.play("character add A toughness 1\nweapon add A stun baton 1d4\nweapon add A: Stun Baton 2d4 hit -1")
    assert (await table.sheet("A"))["weapons"] == [{"name": "Stun Baton", "hit": -1, "bonus": 5, "type": "stun"}]
    await table.play("weapon remove A stun baton")
    assert (await table.sheet("A"))["weapons"] == []


async def test_mark_heal_and_rest(table):
    await table.play("character add Ogre\ncharacter add Orc\nmark Ogre, Orc 4 stun hits, 3 lethal\nheal Ogre 2 lethal")
    await table.play("condition add Ogre: asleep 15 rounds\nrest Ogre 1 minute")
    ogre, orc = await table.sheet("Ogre"), await table.sheet("Orc")
    assert (ogre["hits"], ogre["conditions"]) == ({"stun": 3, "lethal": 1}, ["asleep"])
    assert orc["penalty"] == {"stun": -7, "lethal": -3}
    await table.play("rest 1h 30m")
    assert ((await table.sheet("Ogre"))["conditions"], (await table.sheet("Orc"))["hits"]) == (
        [],
        {"stun": 0, "lethal": 2},
    )
    await table.play("heal all")
    assert (await table.sheet("Orc"))["hits"] == {"stun": 0, "lethal": 0}


async def test_each_system_keeps_its_own_damage(table):
    await table.play("character add Ogre\nmark Ogre 2 lethal stunned\ncampaign system track\nmark Ogre 4 hurt\nnext")
    assert (await table.sheet("Ogre"))["conditions"] == ["hurt", "wounded"]
    await table.play("heal Ogre\ncampaign system save")
    sheet = await table.sheet("Ogre")
    assert (sheet["hits"]["lethal"], sheet["conditions"]) == (2, ["stunned"])
