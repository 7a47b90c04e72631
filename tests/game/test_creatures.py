"""`/bestiary`, and creatures that are brought in by name."""

import pytest

from bot.replies.reply import Button, ButtonKind, number_for
from tests.support.table import GM, OWNER


async def found(table, text):
    return (await table.play(f"bestiary {text}")).data["names"]


@pytest.mark.parametrize(
    ("text", "among", "absent"),
    [
        ("wolves", "Werewolf", "Worg"),
        ("cr 3", "Ogre", "Troll"),
        ("3", "Ogre", "Troll"),
        ("CR ½", "Orc", "Goblin"),
        ("cr 1/4 to 1/3", "Goblin", "Orc"),
        ("giants cr 8-9", "Frost Giant", "Hill Giant"),
        ("challenge rating 20+ dragon", "Wyrm Gold Dragon", "Balor"),
        ("dragon, red", "Young Red Dragon", "Young Blue Dragon"),
        ("hamatula", "Barbed Devil", "Bone Devil"),
        ("extras", "Police Officer", "Ogre"),
    ],
)
async def test_searching(table, text, among, absent):
    names = await found(table, text)
    assert among in names
    assert absent not in names


@pytest.mark.parametrize(("text", "words"), [("drgon", "Dragon"), ("cr lots", "challenge"), ("cr 1/0", "challenge")])
async def test_a_search_that_finds_nothing_says_why(table, text, words):
    assert words in await table.refusal(f"bestiary {text}")


async def test_add_works_in_a_new_channel_again_and_after_a_restart(table):
    shown = await table.play("bestiary dire wolf", GM)
    assert shown.private
    await table.restart()
    for _ in range(2):
        assert not (await table.click(shown, "Add", GM)).private
    assert await table.names() == ["Dire Wolf", "Dire Wolf 1"]


async def test_add_gives_what_was_shown_though_the_library_has_its_name(table):
    await table.play("character add Ogre toughness 1\nlibrary save Ogre\ncharacter remove Ogre", GM)
    await table.click(await table.play("bestiary Ogre", GM), "Add", GM)
    assert (await table.sheet("Ogre"))["toughness"] == 11


@pytest.mark.parametrize(
    ("here", "typed", "target"),
    [
        ("Hawkeye", "Hawk", "Hawkeye"),
        ("Old Man Rook", "Rook", "Old Man Rook"),
        ("Ogre", "Ogre Mage rolled 3", "Ogre Mage"),
        ("Fire Lord", "the fire giant", "Fire Giant"),
        ("Knight", "will o wisp", "Will-o'-Wisp"),
        ("Barbed Devil", "Hamatula", "Barbed Devil"),
    ],
)
async def test_a_target_is_the_campaigns_before_it_is_the_bestiarys(table, here, typed, target):
    reply = await table.play(f"character add {here} toughness 3\nattack +1 stun vs {typed}")
    assert reply.data["results"][0]["target"] == target
    assert set(await table.names()) == {here, target}


async def test_an_old_button_for_an_srd_twin_adds_the_creature(table):
    shown = await table.play("bestiary Troll", GM)
    shown.buttons[0] = Button("Add", ButtonKind.CREATURE, (number_for("SRD Troll"),))
    assert (await table.click(shown, "Add", GM)).data == {"names": ["Troll"]}


async def test_a_creatures_name_does_not_swallow_the_words_after_a_character(table):
    await table.play("character add Troll\ncharacter add Fire Lord toughness 3")
    await table.play("condition add Troll hunter\nweapon add Fire giant sword 2d6")
    assert (await table.sheet("Troll"))["conditions"] == ["hunter"]
    assert (await table.sheet("Fire Lord"))["weapons"][0]["name"] == "giant sword"


async def test_a_campaigns_own_guards_stay_its_own(table):
    await table.play("character add 2 guards toughness 9\ncharacter add Guard x1\nattack +1 stun vs Ninja fort 8")
    assert await table.names() == ["Guard 1", "Guard 2", "Guard 3", "Ninja"]
    assert [(await table.sheet(name))["toughness"] for name in ("Guard 3", "Ninja")] == [9, 8]


@pytest.mark.parametrize("name", ["Young Red Dragon", "Shadow of the Void", "Ogre"])
async def test_an_attacker_joins_with_its_attack_and_leaves_with_the_undo(table, name):
    reply = await table.play(f"attack +1 stun by {name} vs Ogre")
    assert f"{name} was added from the bestiary" in reply.text
    assert set(await table.names()) == {name, "Ogre"}
    await table.play("undo")
    assert await table.names() == []


async def test_a_question_adds_nobody(table):
    await table.play("odds bite by Dire Wolf vs Frost Giant defense 10", OWNER)
    assert await table.names() == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("attack +1 stun vs Dire Wolff", "Did you mean Dire Wolf?"),
        ("attack +1 stun vs Knight", "give their Toughness"),
        ("attack +1 stun vs Red Dragon", "/bestiary red dragon"),
        ("character add Naga", "Did you mean Dark Naga"),
        ("mark Dire Wolf 2 stun", "/character add Dire Wolf"),
    ],
)
async def test_a_name_that_is_nobodys_gets_a_way_on(table, line, words):
    assert words in await table.refusal(line)
