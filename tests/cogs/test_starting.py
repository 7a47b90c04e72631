"""A table that has read nothing: from /help to a first fight, in each system."""

import json
import re

import pytest

from bot.commands import CATALOG
from bot.game.examples import examples_for, style_of
from bot.rulesets import SYSTEMS, ruleset_for
from tests.support.table import GM, HERE, OWNER


def fields_of(form):
    return {row["label"]: row["component"] for row in form.modal["components"]}


@pytest.mark.parametrize("system", SYSTEMS)
async def test_help_asks_for_the_system_and_its_steps_play_a_fight(server, system):
    gm, title = server.gm, ruleset_for(system).title
    asked = await server.say(gm, "help")
    assert (asked.ephemeral, "What does your table play?" in server.text(asked)) == (True, True)
    await server.restart()
    steps = await server.click(gm, asked, title)
    assert (steps.ephemeral, f"System: {title}" in server.text(steps)) == (False, True)
    lines = re.findall("`/(.+?)`", server.text(steps))
    assert len(lines) == 5
    for line in lines:
        played = await server.say(gm, *CATALOG.split(line))
        assert not played.ephemeral, server.text(played)
    assert f"playing {title}" in server.text(await server.say(gm, "help"))
    assert "before this campaign began" in server.text(await server.click(gm, asked, "Injury"))


async def test_only_someone_who_can_choose_is_asked(table):
    await table.play("campaign gm me", GM)
    assert (await table.play("help", OWNER)).buttons == []
    asked = await table.play("help", GM)
    assert (await table.click(asked, "True20", OWNER)).status == "refused"
    await table.click(asked, "True20", GM)
    assert (await table.play("help", GM)).title == "Toughness, playing True20"


async def test_the_list_of_systems_has_buttons_in_a_channel_that_has_saved_nothing(server):
    listing = await server.say(server.gm, "campaign system")
    assert "System: True20" in server.text(await server.click(server.gm, listing, "True20"))
    assert "System: Injury" in server.text(await server.click(server.gm, listing, "Injury"))


@pytest.mark.parametrize(
    ("typed", "stats"),
    [
        ("12 10 6 8 7", {"dodge": 12, "parry": 10, "fort": 6, "toughness": 8, "will": 7}),
        ("12/10/-/8/+7", {"dodge": 12, "parry": 10, "toughness": 8, "will": 7}),
        ("Toughness 8, Dodge 12", {"toughness": 8, "dodge": 12}),
        ("Dodge 12 Parry 10 Fortitude 6 Toughness 8", {"dodge": 12, "parry": 10, "fort": 6, "toughness": 8}),
        ("12 10 8", None),
        ("12 10 immune 8 7", None),
        (",", None),
    ],
)
async def test_a_superheros_form_asks_for_the_five_defenses(server, typed, stats):
    await server.say(server.gm, "campaign system", "mm3e")
    await server.restart()
    form = await server.say(server.gm, "character add")
    key = fields_of(form)["Dodge, Parry, Fortitude, Toughness, Will"]["custom_id"]
    added = await server.gm.submit_modal(form, {"text": "Owl", key: typed})
    [(body,)] = (await server.game.store._rows("SELECT body FROM characters")) or [(None,)]
    if stats:
        assert json.loads(body)["sheet"]["stats"] == stats
    else:
        assert (body, added.ephemeral, "Give 5 numbers" in server.text(added)) == (None, True, True)


async def test_a_new_sheet_offers_a_weapon_and_an_import(server):
    gm, ann, bob = server.gm, server.member("ann"), server.member("bob")
    await server.say(gm, "campaign gm", "me")
    await server.say(gm, "campaign system", "mm3e")
    added = await server.say(ann, "character add", "Owl toughness 6")
    await server.say(ann, "character edit", 'Owl name "Death by Owl"')
    await server.restart()
    assert "not yours" in server.text(await server.click(bob, added, "Add a weapon"))
    form = await server.click(ann, added, "Add a weapon")
    who, weapon = fields_of(form).values()
    armed = await ann.submit_modal(form, {"who": who["value"], "text": weapon["placeholder"]})
    assert "Armed Death by Owl" in server.text(armed)
    assert "Damage 8, hit +12" in server.text(armed)
    assert "Paste a stat block" in fields_of(await server.click(bob, added, "Import"))
    await server.say(gm, "character remove", '"Death by Owl"')
    assert "no longer here" in server.text(await server.click(ann, added, "Add a weapon"))


async def test_a_group_is_armed_together(table):
    await table.play("character add Imp x2 toughness 1", GM)
    added = await table.play("character add Imp x2", GM)
    assert (await table.click(added, "Add a weapon", GM)).form.who == "Imp 3, Imp 4"


@pytest.mark.parametrize("system", SYSTEMS)
async def test_the_examples_of_each_system_play_in_it(table, system):
    ruleset, refused = ruleset_for(system), []
    hero, weapon, foes, _ = style_of(ruleset).start
    others = ["Ogre", "Troll", "Ghoul", "Bruiser"]
    await table.play(f"campaign system {system}\ncharacter add {hero} mine\nweapon add {weapon}", OWNER)
    await table.play("\n".join(f"character add {each}" for each in (foes, *others)), OWNER)
    for command in set(style_of(ruleset).examples) - {"simulate", "save"}:
        for example in examples_for(ruleset, command):
            before = (await table.store.load(HERE)).last_entry
            reply = await table.send(f"{command} {example.replace('@player', f'<@{GM}>')}", OWNER)
            if reply.status != "ok" and not re.search(
                "already here|to heal|no condition called|is not dazed|nothing to", reply.text
            ):
                refused.append(f"{command} {example}: {reply.text}")
            if (await table.store.load(HERE)).last_entry > before:
                await table.play("undo", OWNER)
    assert refused == []


async def test_help_refusals_and_autocomplete_follow_the_system(table):
    await table.play("campaign system mm3e")
    assert "lethal" not in (await table.play("help attack")).text
    assert "Damage 8" in await table.refusal("weapon add")
    offered = await table.suggest("character add", "Owl ")
    assert (offered[1:3], "Owl defense" in offered) == (["Owl dodge", "Owl parry"], False)


async def test_a_table_that_chose_the_usual_system_is_not_asked_again(server):
    await server.click(server.gm, await server.say(server.gm, "help"), "Damage save")
    steps = await server.say(server.gm, "help")
    assert "playing Damage save" in server.text(steps) and "1. Add the heroes" in server.text(steps)
    assert "System: True20" in server.text(await server.click(server.gm, steps, "True20"))
